package server

import (
	"context"
	"net/http"

	"nanashi/internal/store"
	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/release/groups"
)

type appliedGroups struct {
	Plan *groups.Plan `json:"plan,omitempty" doc:"Left out if none is applied."`
}

type groupColumnsRequest struct {
	OfProject
	Unreviewed bool `query:"unreviewed" doc:"Also look at pending records."`
}

type groupTrialRequest struct {
	OfProject
	Body release.GroupTrial
}

func (s *Server) groupRoutes() {
	route(s, http.MethodGet, "/projects/{project}/groups", "Get the group plan that releases follow", func(ctx context.Context, actor store.Actor, in *OfProject) (*jsonBody[appliedGroups], error) {
		plan, err := s.Store.GroupPlan(ctx, actor, in.Project)
		return respond(appliedGroups{plan}, err)
	})
	route(s, http.MethodGet, "/projects/{project}/groups/columns", "List the columns that a group plan may name", func(ctx context.Context, actor store.Actor, in *groupColumnsRequest) (*jsonBody[[]release.GroupColumn], error) {
		return respond(s.Release.GroupColumns(ctx, actor, in.Project, in.Unreviewed))
	})
	route(s, http.MethodPost, "/projects/{project}/groups/trial", "Count what a group plan would cost", func(ctx context.Context, actor store.Actor, in *groupTrialRequest) (*jsonBody[groups.Report], error) {
		return respond(s.Release.TryGroups(ctx, actor, in.Project, in.Body))
	})
	route(s, http.MethodPut, "/projects/{project}/groups", "Apply a group plan", func(ctx context.Context, actor store.Actor, in *groupTrialRequest) (*jsonBody[groups.Report], error) {
		return respond(s.Release.ApplyGroups(ctx, actor, in.Project, in.Body))
	})
	route(s, http.MethodDelete, "/projects/{project}/groups", "Withdraw the group plan", func(ctx context.Context, actor store.Actor, in *OfProject) (*struct{}, error) {
		return nil, s.Store.WithdrawGroupPlan(ctx, actor, in.Project)
	})
}
