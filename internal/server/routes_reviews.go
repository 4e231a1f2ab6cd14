package server

import (
	"context"
	"net/http"

	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/dashboard"
	"nanashi/internal/workbench/review/desk"
	"nanashi/internal/workbench/review/estimate"
)

type recordPath struct {
	Project int64 `path:"project"`
	Record  int64 `path:"record"`
}

type recordCall[T any] struct {
	Project int64 `path:"project"`
	Record  int64 `path:"record"`
	Body    T
}

type queueCall[T any] struct {
	Project int64 `path:"project"`
	Body    *T
}

// orZero returns the body, which may be left out.
func (in *queueCall[T]) orZero() (body T) {
	if in.Body != nil {
		body = *in.Body
	}
	return body
}

// Skipping names records that the answer's next record must not be.
type Skipping struct {
	Skip []int64 `json:"skip,omitempty" maxItems:"10000"`
}

type confirmation struct {
	review.Draft
	Skipping
}

type holding struct {
	review.Draft
	Skipping
	Reason string `json:"reason"`
}

type leaving struct {
	Project int64 `path:"project"`
	Record  int64 `path:"record"`
	Skipped bool  `query:"skipped" doc:"free it even if its draft has edits"`
}

type settingsCall struct {
	OfProject
	Body review.Settings
}

type draftVersion struct {
	Version int64 `json:"version"`
}

type previewRequest struct {
	Result review.Result `json:"result"`
	Table  *string       `json:"table,omitempty" doc:"TOML to try in place of the project's table"`
}

type previewAnswer struct {
	Outputs []record.Output `json:"outputs" nullable:"false"`
}

type markedString struct {
	Field int          `json:"field"`
	Start int          `json:"start"`
	End   int          `json:"end"`
	Label record.Label `json:"label"`
}

type occurrences struct {
	Spans [][]record.Span `json:"spans" nullable:"false"`
}

func (s *Server) reviewRoutes() {
	const project, one = "/projects/{project}", "/projects/{project}/records/{record}"
	route(s, http.MethodPost, project+"/next", "Open the next record to review", func(ctx context.Context, a store.Actor, in *queueCall[Skipping]) (*jsonBody[desk.Next], error) {
		return respond(s.Desk.Next(ctx, a, in.Project, in.orZero().Skip))
	})
	route(s, http.MethodPost, project+"/records/search", "List or search records", func(ctx context.Context, a store.Actor, in *queueCall[store.RecordFilter]) (*jsonBody[desk.RecordPage], error) {
		return respond(s.Desk.List(ctx, a, in.Project, in.orZero()))
	})
	route(s, http.MethodPost, one+"/open", "Open a record", func(ctx context.Context, a store.Actor, in *recordPath) (*jsonBody[*desk.Review], error) {
		return respond(s.Desk.Open(ctx, a, in.Project, in.Record))
	})
	route(s, http.MethodPost, one+"/leave", "Free an open record for other reviewers", func(ctx context.Context, a store.Actor, in *leaving) (*struct{}, error) {
		return nil, s.Store.LeaveRecord(ctx, a, in.Project, in.Record, in.Skipped)
	})
	route(s, http.MethodPost, one+"/reopen", "Take a decided record back into review", func(ctx context.Context, a store.Actor, in *recordPath) (*jsonBody[*desk.Review], error) {
		return respond(s.Desk.Reopen(ctx, a, in.Project, in.Record))
	})
	route(s, http.MethodPost, one+"/take-over", "Open a disputed record to decide it", func(ctx context.Context, a store.Actor, in *recordPath) (*jsonBody[*desk.Review], error) {
		return respond(s.Desk.TakeOver(ctx, a, in.Project, in.Record))
	})
	route(s, http.MethodGet, project+"/settings", "Get the review settings", func(ctx context.Context, a store.Actor, in *OfProject) (*jsonBody[review.Settings], error) {
		return respond(s.Store.Settings(ctx, a, in.Project))
	})
	route(s, http.MethodPut, project+"/settings", "Change the review settings", func(ctx context.Context, a store.Actor, in *settingsCall) (*jsonBody[review.Settings], error) {
		if err := s.Store.SetSettings(ctx, a, in.Project, in.Body); err != nil {
			return nil, err
		}
		return respond(s.Store.Settings(ctx, a, in.Project))
	})
	route(s, http.MethodPut, one+"/draft", "Save a draft", func(ctx context.Context, a store.Actor, in *recordCall[review.Draft]) (*jsonBody[draftVersion], error) {
		version, err := s.Store.SaveDraft(ctx, a, in.Project, in.Record, in.Body)
		return respond(draftVersion{version}, err)
	})
	route(s, http.MethodPost, one+"/confirm", "Confirm a record and open the next", func(ctx context.Context, a store.Actor, in *recordCall[confirmation]) (*jsonBody[desk.Next], error) {
		return respond(s.Desk.Confirm(ctx, a, in.Project, in.Record, in.Body.Draft, in.Body.Skip))
	})
	route(s, http.MethodPost, one+"/hold", "Hold a record and open the next", func(ctx context.Context, a store.Actor, in *recordCall[holding]) (*jsonBody[desk.Next], error) {
		if err := s.Store.Hold(ctx, a, in.Project, in.Record, in.Body.Draft, in.Body.Reason); err != nil {
			return nil, err
		}
		return respond(s.Desk.Next(ctx, a, in.Project, in.Body.Skip))
	})
	route(s, http.MethodPost, one+"/preview", "Preview a record's output", func(ctx context.Context, a store.Actor, in *recordCall[previewRequest]) (*jsonBody[previewAnswer], error) {
		outputs, err := s.Desk.Preview(ctx, a, in.Project, in.Record, in.Body.Result, in.Body.Table)
		return respond(previewAnswer{outputs}, err)
	})
	route(s, http.MethodPost, one+"/occurrences", "Find a marked string in the rest of its record", func(ctx context.Context, a store.Actor, in *recordCall[markedString]) (*jsonBody[occurrences], error) {
		spans, err := s.Desk.Occurrences(ctx, a, in.Project, in.Record, in.Body.Field, record.Span{Start: in.Body.Start, End: in.Body.End, Label: in.Body.Label})
		return respond(occurrences{spans}, err)
	})
}

func (s *Server) dashboardRoutes() {
	route(s, http.MethodGet, "/projects/{project}/dashboard", "Measure a project's review", func(ctx context.Context, actor store.Actor, in *struct {
		Project int64 `path:"project"`
	}) (*jsonBody[dashboard.Dashboard], error) {
		return respond(s.Store.Dashboard(ctx, actor, in.Project))
	})
	route(s, http.MethodGet, "/projects/{project}/estimate", "Estimate the identifiers left in the confirmed records", func(ctx context.Context, actor store.Actor, in *OfProject) (*jsonBody[estimate.Result], error) {
		return respond(s.Release.Estimate(ctx, actor, in.Project))
	})
}
