package release

import (
	"cmp"
	"context"
	"slices"

	"nanashi/internal/record"
	"nanashi/internal/replace/mapping"
	"nanashi/internal/store"
	"nanashi/internal/workbench/learning/flagging"
	"nanashi/internal/workbench/release/groups"
	"nanashi/internal/workbench/review"
)

// An exporter goes through the records of a plan, to write them or to look at them first.
type exporter struct {
	*renderer
	plan
	unreviewed bool
	// omit is nil, or in a repeat true of the records that the release did not hold.
	omit func(store.Outline) bool

	// sweeper is nil until prepareSweep or prepareMasking.
	sweeper *sweeper
	// grouping is nil until formGroups has found a plan.
	grouping *groups.Outcome
	// inventory is set while a new release is written.
	inventory *inventory
	// mapping is set while a release is repeated for its mapping.
	mapping *mapping.Writer
}

func newExporter(r *renderer, unreviewed bool) *exporter {
	e := &exporter{renderer: r, unreviewed: unreviewed}
	e.Unread = func(r record.Record, marks [][]record.Span) [][]record.Span {
		return e.toMask(store.Stored{Record: r}, marks)
	}
	return e
}

// catchUp flags what the background job has not got to, or would if a server ran.
func (s *Service) catchUp(ctx context.Context, actor store.Actor, projectID int64) error {
	if err := s.store.Require(ctx, actor, projectID, store.Manager); err != nil {
		return err
	}
	return flagging.Checker{Store: s.store, Projects: s.projects}.Check(ctx, projectID)
}

// planned runs work for a manager, on what an export would hold at this moment.
func (s *Service) planned(ctx context.Context, actor store.Actor, projectID int64, unreviewed bool, work func(*exporter) error) error {
	if err := s.catchUp(ctx, actor, projectID); err != nil {
		return err
	}
	return s.render(ctx, actor, projectID, store.Manager, func(r *renderer) (err error) {
		e := newExporter(r, unreviewed)
		if e.plan, err = newPlan(r.view, unreviewed, nil); err != nil {
			return err
		}
		return work(e)
	})
}

// exportable visits a source's headings and its records of the plan, in order, with what their output needs.
func (e *exporter) exportable(source int64, visit func(store.Stored) error) error {
	return e.eachOfSource(source, nil, visit)
}

// eachOfSource is exportable that reads only some of the records, unless only is nil.
func (e *exporter) eachOfSource(source int64, only func(record int64) bool, visit func(store.Stored) error) error {
	return e.view.Exportable(source, store.Wanted{Pending: e.unreviewed, Only: only}, func(s store.Stored) error {
		if s.ID != 0 && !e.holds(s.ID) {
			return nil
		}
		return visit(s)
	})
}

// eachRecord visits the records of the plan in the order in which they are written.
func (e *exporter) eachRecord(visit func(store.Stored) error) error {
	for _, source := range slices.Concat(e.sources, e.storages) {
		err := e.exportable(source, func(s store.Stored) error {
			if s.ID == 0 {
				return nil
			}
			return visit(s)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// eachOutput is eachRecord with what would be written for each.
func (e *exporter) eachOutput(visit func(store.Stored, []record.Output) error) error {
	e.meter.begin("checking", e.records.Len())
	e.Restart()
	defer e.Restart()
	return e.eachRecord(func(s store.Stored) error {
		outputs, err := e.recordOutputs(s)
		if err = cmp.Or(err, e.err); err != nil {
			return err
		}
		return visit(s, outputs)
	})
}

// reviewedResult returns what people, or for want of them the machine, marked in a record.
func (e *exporter) reviewedResult(s store.Stored) (review.Result, error) {
	result, err := e.resultOf(s)
	if err != nil || s.State != review.Pending {
		return result, err
	}
	if s.Preset != nil {
		addIdentifiers(result, *s.Preset)
	}
	return result, e.view.Drafts(s.ID, func(draft review.Result) { addIdentifiers(result, draft) })
}

func (e *exporter) recordOutputs(s store.Stored) ([]record.Output, error) {
	result, err := e.reviewedResult(s)
	if err != nil {
		return nil, err
	}
	e.meter.step()
	subject := s.Record.Subject
	scope, err := e.scopeOf(subject, e.last.Has(s.ID) && !e.sharing[store.Indexable(subject)], 0)
	if err != nil {
		return nil, err
	}
	if e.mapping != nil {
		e.trace(scope, s)
	}
	marked, spans := e.Swept(s.Record, result.Spans, e.toMask(s, result.Spans))
	outputs, err := applyOwn(scope, result.Overrides, marked, spans)
	if err == nil && e.grouping != nil {
		err = e.grouping.Generalise(ownerOf(subject, s.ID), s.Record, outputs)
	}
	if err != nil {
		return nil, err
	}
	e.inventory.addRecord(s.Record, result.Spans, outputs)
	return outputs, nil
}
