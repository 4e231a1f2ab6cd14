package server

import (
	"context"
	"net/http"

	"nanashi/internal/store"
)

type modelChoice struct {
	Version int64 `json:"version" minimum:"0" doc:"0 is the built-in model."`
}

func (s *Server) modelRoutes() {
	type inProject struct {
		Project int64 `path:"project"`
	}
	route(s, http.MethodGet, "/projects/{project}/model", "Show the live model and the progress to the next training", func(ctx context.Context, actor store.Actor, in *inProject) (*jsonBody[store.Models], error) {
		return respond(s.Store.Models(ctx, actor, in.Project))
	})
	route(s, http.MethodPut, "/projects/{project}/model", "Make an accepted version live", func(ctx context.Context, actor store.Actor, in *struct {
		Project int64 `path:"project"`
		Body    modelChoice
	}) (*struct{}, error) {
		return nil, s.Store.UseModel(ctx, actor, in.Project, in.Body.Version)
	})
	route(s, http.MethodPost, "/projects/{project}/models", "Train a new version", func(ctx context.Context, actor store.Actor, in *inProject) (*jsonBody[modelChoice], error) {
		version, err := s.Store.StartTraining(ctx, actor, in.Project)
		return respond(modelChoice{version}, err)
	})
	route(s, http.MethodGet, "/projects/{project}/models", "List the versions with the gate's reports", func(ctx context.Context, actor store.Actor, in *struct {
		Project int64 `path:"project"`
		Before  int64 `query:"before" doc:"The last version of the page before."`
	}) (*jsonBody[[]store.ModelVersion], error) {
		return respond(s.Store.ModelVersions(ctx, actor, in.Project, in.Before))
	})
	route(s, http.MethodGet, "/projects/{project}/models/{model}/misses", "Show what a version would newly miss", func(ctx context.Context, actor store.Actor, in *struct {
		Project int64 `path:"project"`
		Model   int64 `path:"model"`
	}) (*jsonBody[[]store.MissExcerpt], error) {
		return respond(s.Store.MissExcerpts(ctx, actor, in.Project, in.Model))
	})
}
