package server

import (
	"context"
	"net/http"

	"nanashi/internal/store"
	"nanashi/internal/workbench/release"
)

// A screen has fewer, since each record that it shows gets an entry in the audit log.
const matchesPerPage, matchesPerScreen = 100, 25

type matchesRequest struct {
	OfProject
	Unreviewed bool `query:"unreviewed" doc:"Also sweep pending records."`
	Settled    bool `query:"settled" doc:"List the matches that are cleared or masked, in place of those that block a release."`
	After      int  `query:"after"`
}

func (in *matchesRequest) query(limit int) release.MatchQuery {
	return release.MatchQuery{Unreviewed: in.Unreviewed, Settled: in.Settled, After: in.After, Limit: limit}
}

type matchDecision struct {
	Groups   []string            `json:"groups" maxItems:"10000" doc:"The IDs of groups of matches."`
	Decision store.MatchDecision `json:"verdict" enum:"cleared,masked,none" doc:"none takes a decision back."`
}

func (s *Server) sweepRoutes() {
	const sweep = "/projects/{project}/sweep"
	route(s, http.MethodGet, sweep, "List the known identifiers that an export would leave readable", func(ctx context.Context, actor store.Actor, in *matchesRequest) (*jsonBody[release.MatchPage], error) {
		return respond(s.Release.Matches(ctx, actor, in.Project, in.query(matchesPerPage)))
	})
	route(s, http.MethodPost, sweep+"/task", "Start to sweep in the background", func(ctx context.Context, actor store.Actor, in *exportRequest) (*jsonBody[store.Task], error) {
		return respond(s.Release.StartSweep(ctx, actor, in.Project, in.Unreviewed))
	})
	route(s, http.MethodGet, sweep+"/task", "Say how far the sweep has come, and whether its stored list is current", func(ctx context.Context, actor store.Actor, in *exportRequest) (*jsonBody[release.SweepState], error) {
		return respond(s.Release.SweepState(ctx, actor, in.Project, in.Unreviewed))
	})
	route(s, http.MethodGet, sweep+"/stored", "List the matches of the last sweep, without sweeping", func(ctx context.Context, actor store.Actor, in *matchesRequest) (*jsonBody[release.MatchPage], error) {
		return respond(s.Release.StoredMatches(ctx, actor, in.Project, in.query(matchesPerScreen)))
	})
	route(s, http.MethodGet, sweep+"/stored/{record}", "List the places of a record's open matches", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Record     int64 `path:"record"`
		Unreviewed bool  `query:"unreviewed"`
	}) (*jsonBody[[]store.MatchPlace], error) {
		return respond(s.Store.OpenMatchesIn(ctx, actor, in.Project, in.Record, in.Unreviewed))
	})
	route(s, http.MethodPost, sweep+"/verdict", "Clear or mask all the matches on some strings", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Body matchDecision
	}) (*struct{}, error) {
		return nil, s.Store.DecideMatches(ctx, actor, in.Project, in.Body.Groups, in.Body.Decision)
	})
}
