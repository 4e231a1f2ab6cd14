package server

import (
	"context"
	"net/http"

	"nanashi/internal/store"
)

type lessonChoice struct {
	Lesson int64 `json:"lesson"`
}

type flagDismissal struct {
	Flag       int64 `json:"flag"`
	Everywhere bool  `json:"everywhere" required:"false" doc:"Also dismiss the other flags for the same string."`
}

func (s *Server) lessonRoutes() {
	const lessons, flags = "/projects/{project}/lessons", "/projects/{project}/flags"
	type choice struct {
		OfProject
		Body lessonChoice
	}
	route(s, http.MethodPost, lessons+"/search", "Search what was learned from reviewers", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Body termSearch
	}) (*jsonBody[store.TermPage], error) {
		return respond(s.Store.SearchLessons(ctx, actor, in.Project, in.Body.Query, in.Body.After))
	})
	route(s, http.MethodGet, lessons+"/waiting", "List the protected terms that wait for a manager", func(ctx context.Context, actor store.Actor, in *OfProject) (*jsonBody[[]store.WaitingTerm], error) {
		return respond(s.Store.WaitingTerms(ctx, actor, in.Project))
	})
	route(s, http.MethodPost, lessons+"/accept", "Accept a waiting term", func(ctx context.Context, actor store.Actor, in *choice) (*struct{}, error) {
		return nil, s.Store.AcceptTerm(ctx, actor, in.Project, in.Body.Lesson)
	})
	route(s, http.MethodPost, lessons+"/remove", "Remove a learned entry, or reject a waiting term", func(ctx context.Context, actor store.Actor, in *choice) (*struct{}, error) {
		return nil, s.Store.RemoveLesson(ctx, actor, in.Project, in.Body.Lesson)
	})
	route(s, http.MethodGet, flags, "List the learned identifiers that confirmed records leave unmarked", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		After int64 `query:"after"`
	}) (*jsonBody[store.FlagPage], error) {
		return respond(s.Store.Flags(ctx, actor, in.Project, in.After))
	})
	route(s, http.MethodPost, flags+"/dismiss", "Dismiss a flag", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Body flagDismissal
	}) (*struct{}, error) {
		return nil, s.Store.DismissFlag(ctx, actor, in.Project, in.Body.Flag, in.Body.Everywhere)
	})
}
