package server

import (
	"cmp"
	"log/slog"
	"net/http"

	"nanashi/internal/fault"
	"nanashi/internal/store"
	"nanashi/internal/workbench/ops"
)

// A sharedToken is what every caller of a stateless server brings. An empty one lets all in.
type sharedToken string

func (t sharedToken) actorOf(r *http.Request) (store.Actor, error) {
	if given, _ := bearerToken(r); t != "" && !isSecret(given, string(t)) {
		return store.Actor{}, fault.New(fault.SignedOut, "signed-out.stateless", "send the server's token as Authorization: Bearer TOKEN")
	}
	// As one user, so that strangers at the same address do not use up the callers' rate.
	return store.Actor{UserID: 1}, nil
}

// NewStateless returns a server of the text calls alone, with no workspace, accounts or pages.
// Without a token it asks nobody who they are, which is only for loopback.
func NewStateless(options Options, token string) *Server {
	s := &Server{
		stateless: new(sharedToken(token)), Monitor: ops.NewStatelessMonitor(), gates: newGates(),
		options: options, log: cmp.Or(options.Log, slog.New(slog.DiscardHandler)),
	}
	s.userRate.perSecond, s.addressRate.perSecond = options.RateLimit, options.RateLimit
	mux := http.NewServeMux()
	s.api = newAPI(mux)
	s.api.UseMiddleware(s.admit)
	mux.HandleFunc("/", serveNoRoute)
	s.handler = s.guard(mux)

	s.textRoutes()
	s.revealRoutes()
	refineSchemas(s.api.OpenAPI())
	return s
}
