// Package server is the workbench's HTTP side: the JSON API below /api, the
// pages, and the guards around both. Who may do what is decided in the store.
package server

import (
	"cmp"
	"log/slog"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"nanashi/internal/detect/tagger"
	"nanashi/internal/server/openid"
	"nanashi/internal/store"
	"nanashi/internal/workbench/demo"
	"nanashi/internal/workbench/ingest"
	"nanashi/internal/workbench/ops"
	"nanashi/internal/workbench/project"
	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/review/desk"
)

// Options configure a Server. The zero value suits plain HTTP on loopback.
type Options struct {
	// Hosts are the names that people reach the server by, besides loopback's.
	Hosts []string
	// BehindProxy says that a proxy ends TLS and appends the client to X-Forwarded-For.
	BehindProxy bool
	// Provider, if set, signs people in through OpenID Connect.
	Provider *openid.Provider
	// Model replaces the built-in model.
	Model *tagger.Model
	// Log gets route patterns and numbers, never text. Nil discards them.
	Log *slog.Logger
	// LogRequests logs every request, and not only failures.
	LogRequests bool
	// RateLimit is the requests a second of each user, and of each address before sign-in. 0 is no limit.
	RateLimit int
	// Drain is how long Serve goes on answering, unready, once it is told to stop.
	Drain time.Duration
	// Exercises are those of a demo.
	Exercises map[int64][]demo.Exercise
}

// A Server is the http.Handler of one workspace.
type Server struct {
	Store    *store.Store
	Projects *project.Cache
	Tables   project.Tables
	Release  *release.Service
	Desk     *desk.Service
	Ingest   *ingest.Service
	Monitor  *ops.Monitor

	// alone is set, and all the above are nil, in a server of the page for one document.
	alone *admission
	// stateless is set, and all the above but Monitor are nil, in a server of the text calls alone.
	stateless *sharedToken

	options Options
	log     *slog.Logger
	api     huma.API
	handler http.Handler

	userRate, addressRate rateLimit
	gates                 map[weight]*gate
}

// New returns the server of a workspace.
func New(st *store.Store, options Options) *Server {
	s := &Server{Store: st, Tables: project.Tables{Store: st}, options: options, log: cmp.Or(options.Log, slog.New(slog.DiscardHandler))}

	s.Projects = project.NewCache(st, options.Model)
	s.Release = release.New(st, s.Projects)
	s.Desk = desk.New(st, s.Release)
	s.Ingest = ingest.New(st)
	s.Monitor, s.gates = ops.NewMonitor(st), newGates()
	s.userRate.perSecond, s.addressRate.perSecond = options.RateLimit, options.RateLimit
	mux := http.NewServeMux()
	mux.HandleFunc("GET /metrics", s.serveMetrics)
	s.api = newAPI(mux)
	s.api.UseMiddleware(s.admit)
	servePages(mux, pageFiles)
	s.handler = s.guard(mux)

	s.signInRoutes()
	s.providerRoutes(mux)
	s.accountRoutes()
	s.memberRoutes()
	s.auditRoutes()
	s.textRoutes()
	s.revealRoutes()
	s.documentRoutes()
	s.reviewRoutes()
	s.uploadRoutes()
	s.importRoutes()
	s.projectRoutes()
	s.tableRoutes()
	s.tableFormRoutes()
	s.dictionaryRoutes()
	s.groupRoutes()
	s.exportRoutes()
	s.releaseRoutes()
	s.sweepRoutes()
	s.learnedTermRoutes()
	s.dashboardRoutes()
	s.modelRoutes()
	s.rarityRoutes()
	s.doubtRoutes()
	s.demoRoutes()
	s.erasureRoutes()
	s.jobRoutes()
	refineSchemas(s.api.OpenAPI())
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.handler.ServeHTTP(w, r) }
