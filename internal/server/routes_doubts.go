package server

import (
	"context"
	"net/http"

	"nanashi/internal/store"
)

type doubtUnsettling struct {
	ID int64 `json:"id" doc:"Of a settled string."`
}

func (s *Server) doubtRoutes() {
	const path = "/projects/{project}/doubts"
	type page struct {
		OfProject
		After int64 `query:"after"`
	}
	route(s, http.MethodGet, path, "List the strings that the machine is unsure of, the most frequent first", func(ctx context.Context, actor store.Actor, in *page) (*jsonBody[store.DoubtPage], error) {
		return respond(s.Store.Doubts(ctx, actor, in.Project, in.After))
	})
	route(s, http.MethodGet, path+"/count", "Get the state of the count of doubtful strings", func(ctx context.Context, actor store.Actor, in *OfProject) (*jsonBody[store.DoubtCount], error) {
		return respond(s.Store.DoubtCount(ctx, actor, in.Project))
	})
	route(s, http.MethodPost, path+"/count", "Start to count the doubtful strings of the unopened records", func(ctx context.Context, actor store.Actor, in *OfProject) (*struct{}, error) {
		return nil, s.Store.CountDoubts(ctx, actor, in.Project)
	})
	route(s, http.MethodPost, path+"/settle", "Mask a doubtful string, or leave it readable, in all unopened records", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Body store.Settlement
	}) (*struct{}, error) {
		return nil, s.Store.SettleDoubt(ctx, actor, in.Project, in.Body)
	})
	route(s, http.MethodGet, path+"/settled", "List the settled strings", func(ctx context.Context, actor store.Actor, in *page) (*jsonBody[store.SettlementPage], error) {
		return respond(s.Store.Settlements(ctx, actor, in.Project, in.After))
	})
	route(s, http.MethodPost, path+"/unsettle", "Take back the decision on a doubtful string", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Body doubtUnsettling
	}) (*struct{}, error) {
		return nil, s.Store.UnsettleDoubt(ctx, actor, in.Project, in.Body.ID)
	})
}
