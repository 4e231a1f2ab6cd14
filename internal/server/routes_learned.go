package server

import (
	"context"
	"net/http"

	"nanashi/internal/store"
)

type learnedTermChoice struct {
	LearnedTerm int64 `json:"lesson"`
}

type flagDismissal struct {
	Flag       int64 `json:"flag"`
	Everywhere bool  `json:"everywhere" required:"false" doc:"Do likewise with the other flags for the same string."`
}

func (s *Server) learnedTermRoutes() {
	const learned, flags = "/projects/{project}/lessons", "/projects/{project}/flags"
	type choice struct {
		OfProject
		Body learnedTermChoice
	}
	route(s, http.MethodPost, learned+"/search", "Search what was learned from reviewers", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Body termSearch
	}) (*jsonBody[store.TermPage], error) {
		return respond(s.Store.SearchLearnedTerms(ctx, actor, in.Project, in.Body.Query, in.Body.After))
	})
	route(s, http.MethodGet, learned+"/waiting", "List the protected terms that wait for a manager", func(ctx context.Context, actor store.Actor, in *OfProject) (*jsonBody[[]store.WaitingTerm], error) {
		return respond(s.Store.WaitingTerms(ctx, actor, in.Project))
	})
	route(s, http.MethodPost, learned+"/accept", "Accept a waiting term", func(ctx context.Context, actor store.Actor, in *choice) (*struct{}, error) {
		return nil, s.Store.AcceptTerm(ctx, actor, in.Project, in.Body.LearnedTerm)
	})
	route(s, http.MethodPost, learned+"/remove", "Remove a learned entry, or reject a waiting term", func(ctx context.Context, actor store.Actor, in *choice) (*struct{}, error) {
		return nil, s.Store.RemoveLearnedTerm(ctx, actor, in.Project, in.Body.LearnedTerm)
	})
	route(s, http.MethodGet, flags, "List the learned identifiers that confirmed records leave unmarked", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		After     int64 `query:"after"`
		Dismissed bool  `query:"dismissed" doc:"List the dismissed ones instead."`
	}) (*jsonBody[store.FlagPage], error) {
		if in.Dismissed {
			return respond(s.Store.DismissedFlags(ctx, actor, in.Project, in.After))
		}
		return respond(s.Store.Flags(ctx, actor, in.Project, in.After))
	})
	route(s, http.MethodPost, flags+"/dismiss", "Dismiss a flag", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Body flagDismissal
	}) (*struct{}, error) {
		return nil, s.Store.DismissFlag(ctx, actor, in.Project, in.Body.Flag, in.Body.Everywhere)
	})
	route(s, http.MethodPost, flags+"/restore", "Bring back a dismissed flag", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Body flagDismissal
	}) (*struct{}, error) {
		return nil, s.Store.RestoreFlag(ctx, actor, in.Project, in.Body.Flag, in.Body.Everywhere)
	})
}
