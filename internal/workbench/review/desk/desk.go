// Package desk serves reviewers: it hands out records with their candidates and
// provisional output, and lists them.
package desk

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"nanashi/internal/detect"
	"nanashi/internal/record"
	"nanashi/internal/replace"
	"nanashi/internal/store"
	"nanashi/internal/workbench/project"
	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/drawing"
)

// A Service is safe for concurrent use.
type Service struct {
	store   *store.Store
	release *release.Service
	// turns has a *sync.Mutex for each project. The store keeps two reviewers from
	// getting one record; taking turns keeps them from all trying for the same.
	turns sync.Map
}

// New returns a Service.
func New(st *store.Store, release *release.Service) *Service {
	return &Service{store: st, release: release}
}

// A Review is all that the review screen shows of one record.
type Review struct {
	ID         int64        `json:"id"`
	File       string       `json:"file"`
	Line       int          `json:"line"`
	State      review.State `json:"state"`
	HoldReason string       `json:"holdReason"`
	// Editable is false for a decided record, and for one that someone else has open.
	Editable   bool            `json:"editable"`
	Fields     []record.Field  `json:"fields" nullable:"false"`
	Version    int64           `json:"version"`
	Result     review.Result   `json:"result"`
	NearMisses [][]record.Span `json:"nearMisses" nullable:"false"`
	Outputs    []record.Output `json:"outputs" nullable:"false"`
	// Submitted is set while the caller's result waits for those of others.
	Submitted bool           `json:"submitted"`
	Dispute   *store.Dispute `json:"dispute,omitempty"`
	// Flagged is set while a confirmed record waits for another look.
	Flagged   bool `json:"flagged"`
	MayReopen bool `json:"mayReopen"`
	// Withholding is set if the project withholds candidates. It says nothing of this record.
	Withholding bool `json:"trials"`
	// Carried has, for each field, the text that the caller has confirmed word for word in the subject's other records.
	Carried [][]review.Stretch `json:"carried" nullable:"false"`
	// Pages has one drawing, for a page of a PDF.
	Pages []drawing.Drawing `json:"pages,omitempty"`
}

// A Feedback tells a reviewer how they did with the candidate that was withheld from a record.
type Feedback struct {
	Record  int64          `json:"record"`
	Outcome review.Outcome `json:"outcome" enum:"caught,partly,missed"`
}

// Next is a reviewer's next record, nil if none is left, and the project's progress.
type Next struct {
	Review *Review              `json:"review"`
	Counts map[review.State]int `json:"counts"`
	// Feedback is on the record that was just confirmed, if a candidate was withheld from it.
	Feedback *Feedback `json:"verdict,omitempty"`
}

// Confirm hands in the actor's work, and then is Next.
func (s *Service) Confirm(ctx context.Context, a store.Actor, projectID, id int64, draft review.Draft, skip []int64) (Next, error) {
	if err := s.store.Confirm(ctx, a, projectID, id, draft); err != nil {
		return Next{}, err
	}
	outcome, err := s.store.Outcome(ctx, a, projectID, id, draft)
	if err != nil {
		return Next{}, err
	}
	next, err := s.Next(ctx, a, projectID, skip)
	if outcome != "" {
		next.Feedback = &Feedback{id, outcome}
	}
	return next, err
}

// Next opens the record that the actor should review now, passing over those in skip.
func (s *Service) Next(ctx context.Context, a store.Actor, projectID int64, skip []int64) (next Next, err error) {
	id, opened, err := s.take(ctx, a, projectID, skip, &next)
	if err == nil && id != 0 {
		next.Review, err = s.present(ctx, a, projectID, id, opened)
	}
	return next, err
}

func (s *Service) take(ctx context.Context, a store.Actor, projectID int64, skip []int64, next *Next) (id int64, opened store.Opened, err error) {
	if err := s.store.Require(ctx, a, projectID, store.Reviewer); err != nil {
		return 0, opened, err
	}
	turn, _ := s.turns.LoadOrStore(projectID, new(sync.Mutex))
	turn.(*sync.Mutex).Lock()
	defer turn.(*sync.Mutex).Unlock()
	for !opened.Editable && err == nil {
		if id, next.Counts, err = s.store.NextRecord(ctx, a, projectID, skip); err != nil || id == 0 {
			break
		}
		opened, err = s.store.OpenRecord(ctx, a, projectID, id, s.proposer(ctx, projectID))
	}
	return id, opened, err
}

// Open shows any record, for editing if it waits for review and is free.
func (s *Service) Open(ctx context.Context, a store.Actor, projectID, id int64) (*Review, error) {
	opened, err := s.store.OpenRecord(ctx, a, projectID, id, s.proposer(ctx, projectID))
	if err != nil {
		return nil, err
	}
	return s.present(ctx, a, projectID, id, opened)
}

// Reopen takes a decided record back into review, or the actor's own waiting result.
func (s *Service) Reopen(ctx context.Context, a store.Actor, projectID, id int64) (*Review, error) {
	opened, err := s.store.ReopenRecord(ctx, a, projectID, id, s.proposer(ctx, projectID))
	if err == nil && opened.Editable {
		var draft review.Draft
		draft, err = s.store.MarkFlags(ctx, a, projectID, id, review.Draft{Version: opened.Version, Result: opened.Result})
		opened.Version, opened.Result = draft.Version, draft.Result
	}
	if err != nil {
		return nil, err
	}
	return s.present(ctx, a, projectID, id, opened)
}

// TakeOver opens a record for a manager, who decides it if it is disputed.
func (s *Service) TakeOver(ctx context.Context, a store.Actor, projectID, id int64) (*Review, error) {
	opened, err := s.store.TakeOver(ctx, a, projectID, id, s.proposer(ctx, projectID))
	if err != nil {
		return nil, err
	}
	return s.present(ctx, a, projectID, id, opened)
}

func (s *Service) proposer(ctx context.Context, projectID int64) store.Propose {
	return func(e store.Examined) (review.Result, error) {
		if e.Preset != nil {
			return *e.Preset, nil
		}
		return s.release.Candidates(ctx, projectID, e.Record, e.Findings)
	}
}

func (s *Service) present(ctx context.Context, a store.Actor, projectID, id int64, o store.Opened) (*Review, error) {
	outputs, err := s.outputs(ctx, a, projectID, id, o.Record, o.Result, nil)
	if err != nil {
		return nil, err
	}
	r := &Review{
		ID: id, File: o.File, Line: o.Record.Line, State: o.State, HoldReason: o.HoldReason, Editable: o.Editable,
		Fields: orEmpty(slices.Clone(o.Record.Fields)), Version: o.Version, Result: o.Result, Outputs: outputs,
		NearMisses: review.Empty(o.Record).Spans, Submitted: o.Submitted, Dispute: o.Dispute, Withholding: o.Withholding,
		Carried: review.Stretches(o.Record, o.Carried), Flagged: o.Flagged, MayReopen: o.MayReopen, Pages: drawing.Of(o.Record),
	}
	// A withheld candidate would otherwise be underlined as a near miss.
	whole := o.Withheld.Restored(o.Record, o.Result)
	for i, field := range r.Fields {
		r.Fields[i].Treatment = cmp.Or(field.Treatment, record.FreeText)
		if field.Treatment.Examined() {
			r.NearMisses[i] = orEmpty(detect.NearMisses(field, o.Findings[i], whole.Spans[i]))
		}
	}
	return r, s.release.WithoutReadable(ctx, projectID, o.Record, o.Findings, r.NearMisses)
}

// Preview returns what an export would write for a result. tableSource, if any, is
// a table to try in place of the project's.
func (s *Service) Preview(ctx context.Context, a store.Actor, projectID, id int64, result review.Result, tableSource *string) ([]record.Output, error) {
	e, err := s.store.ConsultRecord(ctx, a, projectID, id)
	if err != nil {
		return nil, err
	}
	if result, err = result.Clean(e.Record); err != nil {
		return nil, err
	}
	var table *replace.Table
	if tableSource != nil {
		if table, err = project.ParseTable(*tableSource); err != nil {
			return nil, err
		}
	}
	return s.outputs(ctx, a, projectID, id, e.Record, result, table)
}

func (s *Service) outputs(ctx context.Context, a store.Actor, projectID, id int64, rec record.Record, result review.Result, table *replace.Table) ([]record.Output, error) {
	outputs, err := s.release.Preview(ctx, a, projectID, id, rec, result, table)
	for i := range outputs {
		outputs[i].Replacements = orEmpty(outputs[i].Replacements)
	}
	return orEmpty(outputs), err
}

// Occurrences returns, for each field, where a marked string stands as a whole word.
func (s *Service) Occurrences(ctx context.Context, a store.Actor, projectID, id int64, field int, mark record.Span) ([][]record.Span, error) {
	e, err := s.store.ConsultRecord(ctx, a, projectID, id)
	if err != nil {
		return nil, err
	}
	mark.Score, mark.Reason = 1, record.ByReviewer
	marks, err := review.CleanSpans(e.Record, field, []record.Span{mark})
	if err != nil {
		return nil, err
	}
	var found review.Result
	if len(marks) > 0 {
		found.Spans = detect.Occurrences(e.Record, e.Findings, field, marks[0])
	}
	return found.Fitted(e.Record).Spans, nil
}

// orEmpty keeps null out of the JSON.
func orEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
