package server

import (
	"cmp"
	"crypto/rand"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"nanashi/internal/server/openid"
	"nanashi/internal/workbench/ops"
)

var securityHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
	"Cache-Control":                "no-store",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Referrer-Policy":              "no-referrer",
	"X-Content-Type-Options":       "nosniff",
	"X-Frame-Options":              "DENY",
}

var (
	problemWrongHost   = newProblem(http.StatusMisdirectedRequest, "wrong-host", "the server does not answer to this name: start it with --host")
	problemCrossOrigin = newProblem(http.StatusForbidden, "cross-origin", "requests from other sites are refused")
)

// The ID is always the server's own, since a client's could hold anything.
const (
	requestIDHeader = "X-Request-Id"
	requestIDLength = 12
)

// guard puts the checks that every request must pass in front of the routes.
func (s *Server) guard(routes http.Handler) http.Handler {
	var origins http.CrossOriginProtection
	origins.AddInsecureBypassPattern("POST " + openid.CallbackPath) // It only redirects: see passAnswerOn.
	probes := http.NotFoundHandler()
	if s.Monitor != nil {
		probes = s.Monitor.Probes()
	}
	return http.HandlerFunc(func(plain http.ResponseWriter, r *http.Request) {
		w := &statusWriter{ResponseWriter: plain}
		w.Header().Set(requestIDHeader, rand.Text()[:requestIDLength])
		defer s.finish(w, r, time.Now())
		for name, value := range securityHeaders {
			w.Header().Set(name, value)
		}
		if s.isSecure(r) && !IsLoopback(hostName(r.Host)) {
			w.Header().Set("Strict-Transport-Security", "max-age=31536000")
		}
		switch {
		case r.URL.Path == "/healthz" || r.URL.Path == "/readyz":
			probes.ServeHTTP(w, r) // A load balancer calls by address.
		case !s.answersTo(hostName(r.Host)):
			writeProblem(w, problemWrongHost)
		case origins.Check(r) != nil:
			writeProblem(w, problemCrossOrigin)
		case !isPage(r.URL.Path) || s.paced(w, r, 0):
			routes.ServeHTTP(w, r)
		}
	})
}

// answersTo defeats DNS rebinding, by which another site's name comes to mean this server.
func (s *Server) answersTo(name string) bool {
	return IsLoopback(name) || slices.ContainsFunc(s.options.Hosts, func(host string) bool { return hostName(host) == name })
}

func (s *Server) isSecure(r *http.Request) bool { return r.TLS != nil || s.options.BehindProxy }

// hostName drops the port, brackets and letter case of a host.
func hostName(host string) string {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return strings.ToLower(strings.TrimSuffix(strings.Trim(host, "[]"), "."))
}

// IsLoopback reports whether a host name or address can only mean this machine.
func IsLoopback(name string) bool {
	address, err := netip.ParseAddr(name)
	return strings.EqualFold(name, "localhost") || err == nil && address.IsLoopback()
}

// finish is deferred. It logs a request by its route's pattern, since a URL is the
// client's own text, and a panic by its place, since its value may be a record's.
func (s *Server) finish(w *statusWriter, r *http.Request, began time.Time) {
	id, route := w.Header().Get(requestIDHeader), r.Pattern
	if strings.HasPrefix(route, "/") && route != "/api/" {
		route = "" // For a redirect, ServeMux may give the client's path as the pattern.
	}
	if value := recover(); value != nil {
		if value != http.ErrAbortHandler {
			s.log.Error("panic", "route", route, "request", id, "stack", ops.Stack())
		}
		if w.status != 0 || value == http.ErrAbortHandler {
			panic(http.ErrAbortHandler) // Cuts the connection, so that half an answer cannot pass for a whole one.
		}
		writeProblem(w, internalProblem(id))
	}
	status, took := cmp.Or(w.status, http.StatusOK), time.Since(began)
	ops.CountRequest(route, status, took)
	if s.options.LogRequests {
		s.log.Info("request", "route", route, "request", id, "status", status, "ms", took.Milliseconds())
	}
}

// A statusWriter remembers the status, which is 0 until the answer begins.
type statusWriter struct {
	http.ResponseWriter
	status int
}

func (w *statusWriter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *statusWriter) Write(p []byte) (int, error) {
	w.status = cmp.Or(w.status, http.StatusOK)
	return w.ResponseWriter.Write(p)
}

// Unwrap is for http.ResponseController.
func (w *statusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
