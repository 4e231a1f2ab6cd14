package server

import (
	"context"
	"net/http"

	"nanashi/internal/store"
	"nanashi/internal/workbench/release"
)

// matchesPerPage is large, since each page takes a sweep of the whole project.
const matchesPerPage = 100

type matchDecision struct {
	Groups   []string            `json:"groups" maxItems:"10000" doc:"The IDs of groups of matches."`
	Decision store.MatchDecision `json:"verdict" enum:"cleared,masked,none" doc:"none takes a decision back."`
}

func (s *Server) sweepRoutes() {
	const sweep = "/projects/{project}/sweep"
	route(s, http.MethodGet, sweep, "List the known identifiers that an export would leave readable", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Unreviewed bool `query:"unreviewed" doc:"Also sweep pending records."`
		Settled    bool `query:"settled" doc:"List the matches that are cleared or masked, in place of those that block a release."`
		After      int  `query:"after"`
	}) (*jsonBody[release.MatchPage], error) {
		return respond(s.Release.Matches(ctx, actor, in.Project, release.MatchQuery{Unreviewed: in.Unreviewed, Settled: in.Settled, After: in.After, Limit: matchesPerPage}))
	})
	route(s, http.MethodPost, sweep+"/verdict", "Clear or mask all the matches on some strings", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Body matchDecision
	}) (*struct{}, error) {
		return nil, s.Store.DecideMatches(ctx, actor, in.Project, in.Body.Groups, in.Body.Decision)
	})
}
