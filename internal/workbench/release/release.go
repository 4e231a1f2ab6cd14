// Package release turns a project's records and results into output. Preview and
// export share this code, so that a reviewer sees what will be written.
package release

import (
	"cmp"
	"context"

	"nanashi/internal/detect"
	"nanashi/internal/pipeline"
	"nanashi/internal/record"
	"nanashi/internal/replace"
	"nanashi/internal/store"
	"nanashi/internal/workbench/project"
	"nanashi/internal/workbench/review"
)

// A Service is safe for concurrent use.
type Service struct {
	store     *store.Store
	projects  *project.Cache
	accepted  acceptedTerms
	lastCount lastCount
	forecasts recent[forecast]
	// These keep a preview's cost from growing with its subject's records.
	numberings recent[numbering]
	wellKnown  recent[wellKnown]
}

// New returns a Service.
func New(st *store.Store, projects *project.Cache) *Service {
	return &Service{store: st, projects: projects}
}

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
		rare, err := s.accepted.of(view, projectID)
		if err != nil {
			return err
		}
		key := replace.Key{Secret: view.Secret, Tokens: replace.Numbered, Today: s.store.Now()}
		r := &renderer{Version: tools.Version, Readable: tools.Readable, project: projectID, view: view, rare: rare, key: key, meter: meterOf(ctx), known: map[string]*detect.Known{}}
		r.Replacer = pipeline.Replacer{Tools: tools.Tools, Tokens: r, Mark: rare.Mark}
		return work(r)
	})
}

// Candidates settles a record's findings against what is known of its subject and
// the project's dictionaries as they are now. It checks nobody's access.
func (s *Service) Candidates(ctx context.Context, projectID int64, rec record.Record, findings record.Findings) (result review.Result, err error) {
	err = s.render(ctx, store.Local, projectID, store.Reviewer, func(r *renderer) error {
		if err := r.recallKnown(rec.Subject, &s.wellKnown); err != nil {
			return err
		}
		if result, err = r.candidates(rec, findings); err == nil {
			err = r.dropReadable(rec, findings, result.Spans)
			_, result.Spans = r.rare.Mark(rec, result.Spans)
			result = result.Fitted(rec)
		}
		return err
	})
	return result, err
}

// Preview returns what an export would write for a record if it were confirmed
// now with that result. A nil table is the project's.
func (s *Service) Preview(ctx context.Context, actor store.Actor, projectID, recordID int64, rec record.Record, result review.Result, table *replace.Table) (outputs []record.Output, err error) {
	err = s.render(ctx, actor, projectID, store.Reviewer, func(r *renderer) error {
		numberings := &s.numberings
		if table != nil {
			r.Table, numberings = table, nil
		}
		if err := r.avoidOnly(rec.Subject); err != nil {
			return err
		}
		scope, err := r.scopeBefore(rec.Subject, recordID, numberings)
		if err != nil {
			return err
		}
		marked, spans := r.rare.Mark(rec, confirmed(result.Spans))
		outputs, err = applyOwn(scope, result.Overrides, marked, spans)
		return cmp.Or(err, r.err)
	})
	return outputs, err
}

// TryTable anonymizes a sample text with a project's dictionaries and a table that need not be saved.
func (s *Service) TryTable(ctx context.Context, actor store.Actor, projectID int64, source, sample string) (record.Output, error) {
	if err := s.store.Require(ctx, actor, projectID, store.Reviewer); err != nil {
		return record.Output{}, err
	}
	tools, err := s.projects.Get(ctx, projectID)
	if err != nil {
		return record.Output{}, err
	}
	table, err := project.ParseTable(source)
	if err != nil {
		return record.Output{}, err
	}
	outputs, err := pipeline.AnonymizeRecords(ctx, tools.WithTable(table), []record.Record{{Fields: []record.Field{{Text: sample}}}}, 1, pipeline.Output{})
	if err != nil {
		return record.Output{}, err
	}
	return record.Output{Text: outputs[0][0].Text, Replacements: append([]record.Replacement{}, outputs[0][0].Replacements...)}, nil
}
