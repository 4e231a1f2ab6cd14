package server

import (
	"context"
	"net/http"

	"nanashi/internal/store"
	"nanashi/internal/workbench/release/rareterm"
)

type (
	rarityState struct {
		Settings rareterm.Settings   `json:"settings"`
		Analysis *store.RareAnalysis `json:"analysis,omitempty" doc:"Absent until the terms are counted."`
	}
	rareSearch struct {
		store.RareFilter
		After int64 `json:"after,omitempty"`
	}
	rareDecided struct {
		Decided int `json:"decided"`
	}
)

func (s *Server) rarityRoutes() {
	const path = "/projects/{project}/rarity"
	route(s, http.MethodGet, path, "Get the settings and the state of the count of rare terms", func(ctx context.Context, actor store.Actor, in *OfProject) (*jsonBody[rarityState], error) {
		settings, err := s.Store.RareSettings(ctx, actor, in.Project)
		if err != nil {
			return nil, err
		}
		analysis, err := s.Store.RareAnalysis(ctx, actor, in.Project)
		return respond(rarityState{settings, analysis}, err)
	})
	route(s, http.MethodPut, path+"/settings", "Set k and the columns whose values are counted", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Body rareterm.Settings
	}) (*struct{}, error) {
		return nil, s.Store.SetRareSettings(ctx, actor, in.Project, in.Body)
	})
	route(s, http.MethodPost, path+"/count", "Count the terms, unless the last count still holds", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Unreviewed bool `query:"unreviewed" doc:"Count for a release that also holds pending records."`
	}) (*jsonBody[*store.RareAnalysis], error) {
		return respond(s.Release.CountRare(ctx, actor, in.Project, in.Unreviewed))
	})
	route(s, http.MethodPost, path+"/search", "Search the listed terms", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Body rareSearch
	}) (*jsonBody[store.RarePage], error) {
		return respond(s.Store.SearchRareTerms(ctx, actor, in.Project, in.Body.RareFilter, in.Body.After))
	})
	route(s, http.MethodPost, path+"/decide", "Accept or clear listed terms, or take that back", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Body store.RareDecision
	}) (*jsonBody[rareDecided], error) {
		decided, err := s.Store.DecideRare(ctx, actor, in.Project, in.Body)
		return respond(rareDecided{decided}, err)
	})
}
