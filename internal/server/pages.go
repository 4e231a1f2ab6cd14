package server

import (
	"net/http"

	"nanashi/web"
)

var pageFiles = http.FileServerFS(web.Files)

// servePages adds the browser interface, which holds no data and so needs no sign-in.
func servePages(mux *http.ServeMux, index http.Handler) {
	mux.Handle("GET /{$}", index)
	mux.Handle("GET /{file}", pageFiles)
	mux.HandleFunc("/api/", serveNoRoute)
}

func serveNoRoute(w http.ResponseWriter, _ *http.Request) {
	writeProblem(w, newProblem(http.StatusNotFound, "no-route", "there is no such route: /api/openapi.json lists them"))
}
