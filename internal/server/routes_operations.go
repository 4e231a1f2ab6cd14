package server

import (
	"context"
	"net/http"

	"nanashi/internal/fault"
	"nanashi/internal/store"
)

type retriedJobs struct {
	Retried int64 `json:"retried"`
}

func (s *Server) jobRoutes() {
	route(s, http.MethodGet, "/jobs", "List the queues and the failed jobs", func(ctx context.Context, actor store.Actor, _ *struct{}) (*jsonBody[store.Jobs], error) {
		return respond(s.Store.Jobs(ctx, actor))
	})
	route(s, http.MethodPost, "/jobs/retry", "Retry failed jobs", func(ctx context.Context, actor store.Actor, in *struct {
		Job int64 `query:"job" doc:"The default is every failed job."`
	}) (*jsonBody[retriedJobs], error) {
		retried, err := s.Store.RetryJobs(ctx, actor, in.Job)
		return respond(retriedJobs{retried}, err)
	})
	route(s, http.MethodGet, "/projects/{project}/jobs", "Say whether a project's jobs are stuck", func(ctx context.Context, actor store.Actor, in *OfProject) (*jsonBody[store.ProjectJobs], error) {
		return respond(s.Store.ProjectJobs(ctx, actor, in.Project))
	})
	route(s, http.MethodPost, "/projects/{project}/jobs/retry", "Retry a project's failed jobs", func(ctx context.Context, actor store.Actor, in *OfProject) (*jsonBody[retriedJobs], error) {
		retried, err := s.Store.RetryProjectJobs(ctx, actor, in.Project)
		return respond(retriedJobs{retried}, err)
	})
}

// serveMetrics is for administrators, since everyone reaches this port.
func (s *Server) serveMetrics(w http.ResponseWriter, r *http.Request) {
	actor, err := s.actorOf(r)
	if err == nil && !actor.Admin {
		err = fault.New(fault.Forbidden, "forbidden.metrics", "metrics need an administrator's token")
	}
	if err != nil {
		writeProblem(w, s.problemOf(context.WithValue(r.Context(), exchangeKey{}, &exchange{request: r, writer: w}), err))
		return
	}
	s.Monitor.Metrics.ServeHTTP(w, r)
}
