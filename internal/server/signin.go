package server

import (
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"nanashi/internal/store"
)

// maxPublicBodyBytes is all that someone who is signed out can make the server read.
const maxPublicBodyBytes = 8 << 10

// public is the option of a route that needs no sign-in.
func public(operation *huma.Operation) {
	operation.Security, operation.MaxBodyBytes = []map[string][]string{{}}, maxPublicBodyBytes
}

// admit learns who is calling before any of the body is read, and limits the body.
func (s *Server) admit(ctx huma.Context, next func(huma.Context)) {
	r, w := humago.Unwrap(ctx)
	call, operation := &exchange{request: r, writer: w}, ctx.Operation()
	ctx = huma.WithValue(ctx, exchangeKey{}, call)
	var err error
	if isPublic := operation.Security != nil; !isPublic {
		call.actor, err = s.actorOf(r)
	}
	if !s.paced(w, r, call.actor.UserID) {
		return
	}
	if err != nil {
		writeProblem(w, s.problemOf(ctx.Context(), err))
		return
	}
	if r.ContentLength > operation.MaxBodyBytes {
		writeProblem(w, tooLarge(operation.MaxBodyBytes))
		return
	}
	limitBody(w, r, operation.MaxBodyBytes, operation.BodyReadTimeout)
	next(ctx)
}

func limitBody(w http.ResponseWriter, r *http.Request, bytes int64, timeout time.Duration) {
	if r.ContentLength != 0 {
		r.Body = http.MaxBytesReader(w, r.Body, bytes)
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(timeout)) // Only a test's recorder has none.
	}
}

func (s *Server) actorOf(r *http.Request) (store.Actor, error) {
	if s.alone != nil {
		return store.Actor{}, s.alone.check(s.signInSecret(r))
	}
	if s.stateless != nil {
		return s.stateless.actorOf(r)
	}
	if token, given := bearerToken(r); given {
		return s.Store.ActorOfToken(r.Context(), token)
	}
	return s.Store.ActorOfSignIn(r.Context(), s.signInSecret(r), r.Header.Get("X-Background") != "1")
}

// bearerToken leaves other schemes alone, since a proxy may ask for a password of its own.
func bearerToken(r *http.Request) (token string, given bool) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return "", false
	}
	return strings.TrimSpace(token), true
}

// signInCookie lasts until the browser closes. Its name holds the port, since
// browsers would give two servers on one machine the same cookie.
func (s *Server) signInCookie(r *http.Request, secret string) *http.Cookie {
	cookie := &http.Cookie{Name: "nanashi", Value: secret, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: s.isSecure(r)}
	if _, port, err := net.SplitHostPort(r.Host); err == nil {
		cookie.Name += "-" + port
	}
	if cookie.Secure {
		cookie.Name = "__Host-" + cookie.Name
	}
	if secret == "" {
		cookie.MaxAge = -1
	}
	return cookie
}

func (s *Server) signInSecret(r *http.Request) string {
	cookie, err := r.Cookie(s.signInCookie(r, "").Name)
	if err != nil {
		return ""
	}
	return cookie.Value
}
