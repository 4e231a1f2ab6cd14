package server

import (
	"context"
	"net/http"

	"nanashi/internal/store"
	"nanashi/internal/workbench/review/dashboard"
	"nanashi/internal/workbench/review/estimate"
)

func (s *Server) dashboardRoutes() {
	route(s, http.MethodGet, "/projects/{project}/dashboard", "Measure a project's review", func(ctx context.Context, actor store.Actor, in *struct {
		Project int64 `path:"project"`
	}) (*jsonBody[dashboard.Dashboard], error) {
		return respond(s.Store.Dashboard(ctx, actor, in.Project))
	})
	route(s, http.MethodGet, "/projects/{project}/estimate", "Estimate the identifiers left in the confirmed records", func(ctx context.Context, actor store.Actor, in *OfProject) (*jsonBody[estimate.Result], error) {
		return respond(s.Release.Estimate(ctx, actor, in.Project))
	})
}
