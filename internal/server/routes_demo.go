package server

import (
	"context"
	"net/http"

	"nanashi/internal/store"
	"nanashi/internal/workbench/demo"
)

func (s *Server) demoRoutes() {
	route(s, http.MethodGet, "/projects/{project}/exercises", "List the mistakes that the demo has planted, and none outside it", func(ctx context.Context, actor store.Actor, in *OfProject) (*jsonBody[[]demo.Exercise], error) {
		return respond(append([]demo.Exercise{}, s.options.Exercises[in.Project]...), s.Store.Require(ctx, actor, in.Project, store.Reviewer))
	})
}
