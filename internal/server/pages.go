package server

import (
	"net/http"

	"nanashi/web"
)

// servePages adds the browser interface, which holds no data and so needs no sign-in.
func servePages(mux *http.ServeMux) {
	files := http.FileServerFS(web.Files)
	mux.Handle("GET /{$}", files)
	mux.Handle("GET /{file}", files)
	mux.HandleFunc("/api/", func(w http.ResponseWriter, _ *http.Request) {
		writeProblem(w, &Problem{http.StatusNotFound, "no-route", "there is no such route: /api/openapi.json lists them"})
	})
}
