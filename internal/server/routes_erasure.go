package server

import (
	"context"
	"net/http"

	"nanashi/internal/store"
)

type projectErasure struct {
	Scrubbed bool `json:"scrubbed" doc:"False while a long read keeps a copy in the database's log."`
}

func (s *Server) erasureRoutes() {
	route(s, http.MethodPost, "/projects/{project}/erase-subjects", "Erase subjects with all their records", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Body store.ErasureRequest
	}) (*jsonBody[store.Erasure], error) {
		return respond(s.Release.Erase(ctx, actor, in.Project, in.Body))
	})
	route(s, http.MethodPost, "/projects/{project}/erase", "Erase the whole project", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Body struct {
			Name string `json:"name" doc:"The project's name, against slips."`
		}
	}) (*jsonBody[projectErasure], error) {
		scrubbed, err := s.Store.EraseProject(ctx, actor, in.Project, in.Body.Name)
		if err == nil {
			s.Projects.Forget(in.Project)
		}
		return respond(projectErasure{scrubbed}, err)
	})
}
