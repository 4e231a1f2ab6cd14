package server

import (
	"context"
	"net/http"

	"nanashi/internal/replace"
	"nanashi/internal/store"
	"nanashi/internal/workbench/project"
)

type tableEdit struct {
	Source   string `json:"source"`
	Language string `json:"language,omitempty" enum:"en,ja" doc:"That of the examples."`
	replace.Changes
}

func (s *Server) tableFormRoutes() {
	route(s, http.MethodPost, "/projects/{project}/tables/form", "Show a replacement table as a form, after any changes; nothing is saved", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Body tableEdit
	}) (*jsonBody[project.TableForm], error) {
		if err := s.Store.Require(ctx, actor, in.Project, store.Reviewer); err != nil {
			return nil, err
		}
		return respond(project.EditTable(in.Body.Source, in.Body.Changes, in.Body.Language == "ja"))
	})
}
