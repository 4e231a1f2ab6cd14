package server

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"io/fs"
	"log/slog"
	"net/http"
	"sync/atomic"

	"nanashi/internal/fault"
	"nanashi/internal/store"
	"nanashi/web"
)

// An admission lets in one browser: the first that brings the link's token.
type admission struct {
	token, cookie string
	used          atomic.Bool
}

func isSecret(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

func (a *admission) check(cookie string) error {
	if !isSecret(cookie, a.cookie) {
		return fault.New(fault.SignedOut, "signed-out.alone", "use the browser that opened the link, or run nanashi open again")
	}
	return nil
}

// NewAlone returns a server of the page for one document, with no workspace and no accounts,
// and the token of its link, /#/enter/TOKEN. It is for loopback, and takes only the options Model and Log.
func NewAlone(options Options) (s *Server, token string) {
	s = &Server{
		alone: &admission{token: rand.Text(), cookie: rand.Text()}, gates: newGates(),
		options: Options{Model: options.Model}, log: cmp.Or(options.Log, slog.New(slog.DiscardHandler)),
	}
	mux := http.NewServeMux()
	s.api = newAPI(mux)
	s.api.UseMiddleware(s.admit)
	servePages(mux, http.HandlerFunc(serveAloneIndex))
	s.handler = s.guard(mux)

	route(s, http.MethodPost, "/enter", "Come in with the link", func(ctx context.Context, _ store.Actor, in *jsonBody[entryRequest]) (*struct{}, error) {
		call := exchangeOf(ctx)
		// The browser that has used the link may open it again.
		if s.alone.check(s.signInSecret(call.request)) == nil {
			return nil, nil
		}
		if !isSecret(in.Body.Token, s.alone.token) || s.alone.used.Swap(true) {
			return nil, fault.New(fault.Forbidden, "bad-link.alone", "this link has been used, or is not this program's: run nanashi open again")
		}
		http.SetCookie(call.writer, s.signInCookie(call.request, s.alone.cookie))
		return nil, nil
	}, public)
	s.revealRoutes()
	s.documentRoutes()
	return s, s.alone.token
}

// serveAloneIndex tells the interface that there is nobody to sign in.
func serveAloneIndex(w http.ResponseWriter, _ *http.Request) {
	index, _ := fs.ReadFile(web.Files, "index.html") // It is embedded.
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = w.Write(bytes.Replace(index, []byte("<body"), []byte("<body data-alone"), 1))
}
