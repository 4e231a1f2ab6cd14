// Package release turns a project's records and results into output. Preview and
// export share this code, so that a reviewer sees what will be written.
package release

import (
	"context"

	"nanashi/internal/detect"
	"nanashi/internal/project"
	"nanashi/internal/record"
	"nanashi/internal/replace"
	"nanashi/internal/review"
	"nanashi/internal/store"
)

// A Service is safe for concurrent use.
type Service struct {
	store    *store.Store
	projects *project.Cache
}

// New returns a Service.
func New(st *store.Store, projects *project.Cache) *Service { return &Service{st, projects} }

// render runs work on one view of a project.
func (s *Service) render(ctx context.Context, actor store.Actor, projectID int64, needed store.Role, work func(*renderer) error) error {
	if err := s.store.Require(ctx, actor, projectID, needed); err != nil {
		return err
	}
	tools, err := s.projects.Get(ctx, projectID)
	if err != nil {
		return err
	}
	return s.store.View(ctx, actor, projectID, needed, func(view *store.View) error {
		return work(&renderer{Tools: *tools, view: view})
	})
}

// Candidates settles a record's findings against what is known of its subject and
// the project's dictionaries as they are now. It checks nobody's access.
func (s *Service) Candidates(ctx context.Context, projectID int64, rec record.Record, findings detect.Findings) (result review.Result, err error) {
	err = s.render(ctx, store.Local, projectID, store.Reviewer, func(r *renderer) error {
		result, err = r.candidates(rec, findings)
		return err
	})
	return result, err
}

// Preview returns what an export would write for a record if it were confirmed
// now with that result. A nil table is the project's.
func (s *Service) Preview(ctx context.Context, actor store.Actor, projectID, recordID int64, rec record.Record, result review.Result, table *replace.Table) (outputs []replace.Output, err error) {
	err = s.render(ctx, actor, projectID, store.Reviewer, func(r *renderer) error {
		if table != nil {
			r.Table = table
		}
		scope, err := r.newScope(rec.Subject, recordID, result.Overrides)
		if err != nil {
			return err
		}
		if rec.Subject != "" {
			err := r.view.Earlier(rec.Subject, recordID, func(earlier store.Stored) error {
				result, err := r.resultOf(earlier)
				scope.Apply(earlier.Record, result.Spans)
				return err
			})
			if err != nil {
				return err
			}
		}
		outputs = scope.Apply(rec, result.Spans)
		return r.err
	})
	return outputs, err
}
