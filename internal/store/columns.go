package store

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"nanashi/internal/fault"
	"nanashi/internal/format/column"
	"nanashi/internal/record"
	"nanashi/internal/workbench/review"
)

type sheetPlans = map[int]*column.Plan

// Columns lists the columns of a project's files in order of appearance. A
// header comes once for each treatment that it has.
func (s *Store) Columns(ctx context.Context, a Actor, project int64) ([]column.Column, error) {
	return valueAs(ctx, s, a, project, Manager, func(t *tx) ([]column.Column, error) { return t.columns(project) })
}

func (t *tx) columns(project int64) ([]column.Column, error) {
	all, err := list(t, func(p *sheetPlans) []any { return []any{asJSON(p)} },
		`SELECT plans FROM sources WHERE project_id = $1 GROUP BY plans ORDER BY MIN(id)`, project)
	columns, listed := []column.Column{}, map[column.Column]bool{}
	for _, plans := range all {
		for _, sheet := range slices.Sorted(maps.Keys(plans)) {
			for _, c := range plans[sheet].Columns {
				if key := (column.Column{Header: c.Header, Treatment: c.Treatment}); !listed[key] {
					listed[key], columns = true, append(columns, c)
				}
			}
		}
	}
	return columns, err
}

// stopImports refuses while an import is being read. A reader that only seemed
// dead must not go on with what it knew before.
func (t *tx) stopImports(project int64) error {
	imports, err := t.imports(project, 0)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(imports, func(i Import) bool { return i.State == ImportReading }) {
		return fault.New(fault.Conflict, "import-running", "an import is still being read: try again when it is done")
	}
	return t.exec(`UPDATE imports SET state = 'interrupted' WHERE project_id = $1 AND state = 'reading'`, project)
}

// ChangeColumns makes all of a project's records, and its later imports, follow
// the rules. It returns how many confirmed records must be read again.
func (s *Store) ChangeColumns(ctx context.Context, a Actor, project int64, rules column.Rules) (reopened int, err error) {
	err = s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		if err := t.stopImports(project); err != nil {
			return err
		}
		revised, err := t.revisedPlans(project, rules)
		if err != nil {
			return err
		}
		if err := t.storePlans(project, revised); err != nil {
			return err
		}
		t.exec(`INSERT INTO choices (project_id, choices) VALUES ($1, $2)`, project, asJSON(Choices{Rules: rules}))
		return t.audit(a, "change-column", project, 0, "")
	})
	if err != nil {
		return 0, err
	}
	return s.TreatRecords(ctx, project)
}

// treatJobDelay lets the caller, who counts the reopened records, get to them first.
const treatJobDelay = 10 * time.Second

// revisedPlans returns, by source, the plans that rules would change.
func (t *tx) revisedPlans(project int64, rules column.Rules) (map[int64]sheetPlans, error) {
	type source struct {
		id    int64
		plans sheetPlans
	}
	revised, headers := map[int64]sheetPlans{}, map[string]bool{}
	err := each(t, func(s *source) []any { return []any{&s.id, asJSON(&s.plans)} }, func(s source) error {
		for _, plan := range s.plans {
			columns, subject := slices.Clone(plan.Columns), plan.Subject
			for _, c := range columns {
				headers[c.Header] = true
			}
			if plan.Revise(rules); subject != plan.Subject || !slices.Equal(columns, plan.Columns) {
				revised[s.id] = s.plans
			}
		}
		return nil
	}, `SELECT id, plans FROM sources WHERE project_id = $1`, project)
	if err == nil && len(rules.Unmatched(slices.Collect(maps.Keys(headers)))) > 0 {
		err = fault.New(fault.Invalid, "no-such-column", "no column of the project has that header")
	}
	return revised, err
}

// storePlans is followed by TreatRecords.
func (t *tx) storePlans(project int64, revised map[int64]sheetPlans) error {
	if len(revised) == 0 {
		return nil
	}
	for source, plans := range revised {
		t.exec(`UPDATE sources SET plans = $2 WHERE id = $1`, source, asJSON(plans))
		for _, table := range []string{"headings", "shared_rows"} {
			if err := t.treatRows(table, source, plans); err != nil {
				return err
			}
		}
	}
	return t.enqueue(TreatJob{project}, river.InsertOpts{Queue: ReadQueue, ScheduledAt: time.Now().Add(treatJobDelay)})
}

// treated returns a copy of rec that follows its plan, and whether it differs.
func treated(rec record.Record, plans sheetPlans) (record.Record, bool) {
	after := rec
	after.Fields = slices.Clone(rec.Fields)
	// A format that types its fields also names the subject, which no plan could find again.
	if !slices.ContainsFunc(rec.Fields, func(f record.Field) bool { return f.Typed }) {
		after.Subject = ""
	}
	// Nor could it find one that the file's path gave.
	if plans[rec.Sheet].Apply(&after); after.Subject == "" && plans[rec.Sheet].Subject == "" {
		after.Subject = rec.Subject
	}
	return after, !reflect.DeepEqual(rec, after)
}

// treatRows treats those of a source that are no records.
func (t *tx) treatRows(table string, source int64, plans sheetPlans) error {
	type heading struct {
		position int64
		body     record.Record
	}
	headings, err := list(t, func(h *heading) []any { return []any{&h.position, asJSON(&h.body)} },
		`SELECT position, body FROM `+table+` WHERE source_id = $1`, source)
	if err != nil {
		return err
	}
	for _, h := range headings {
		if body, differs := treated(h.body, plans); differs {
			t.exec(`UPDATE `+table+` SET body = $3 WHERE source_id = $1 AND position = $2`, source, h.position, asJSON(body))
		}
	}
	return nil
}

// A transaction that writes many records takes at most this many, or stops at
// this many bytes, so that reviewers' saves need not wait long.
const (
	BatchRecords = 200
	BatchBytes   = 256 << 10
)

// TreatRecords brings a project's records into line with their plans, a batch
// at a time, and returns how many confirmed ones it reopened.
func (s *Store) TreatRecords(ctx context.Context, project int64) (reopened int, err error) {
	var id int64
	for more := true; more && err == nil; {
		err = s.writeIn(ctx, project, func(t *tx) error {
			w := &treatWriter{recordWriter: t.recordWriter(project), plans: map[int64]sheetPlans{}}
			for n := 0; more && n < BatchRecords && w.bytes < BatchBytes; n++ {
				if err := w.treatNext(&id); errors.Is(err, errNotFound) {
					more = false
				} else if err != nil {
					return err
				}
			}
			reopened += w.reopened
			return w.finish()
		})
	}
	for stale := 1; stale > 0 && err == nil; {
		err = s.writeIn(ctx, project, func(t *tx) (err error) {
			t.reviseSubjects(project)
			stale, err = t.recordWriter(project).relearn(BatchRecords / 4)
			return err
		})
	}
	return reopened, err
}

type treatWriter struct {
	*recordWriter
	plans           map[int64]sheetPlans
	bytes, reopened int
}

// treatNext treats the record after id, and moves id on.
func (w *treatWriter) treatNext(id *int64) error {
	var (
		source   int64
		state    review.State
		before   record.Record
		findings record.Findings
		unread   []int
	)
	if err := w.t.row(`SELECT r.id, r.source_id, r.state, c.body, c.findings, c.unread FROM records r JOIN contents c ON c.record_id = r.id
		WHERE r.project_id = $1 AND r.id > $2 ORDER BY r.id LIMIT 1`,
		w.project, *id).scan(id, &source, &state, asJSON(&before), asJSON(&findings), asJSON(&unread)); err != nil {
		return err
	}
	w.bytes += before.Size()
	plans, loaded := w.plans[source]
	if !loaded {
		if err := w.t.row(`SELECT plans FROM sources WHERE id = $1`, source).scan(asJSON(&plans)); err != nil {
			return err
		}
		w.plans[source] = plans
	}
	after, differs := treated(before, plans)
	if !differs {
		return nil
	}
	gained := false
	for i, f := range after.Fields {
		if isFreeText(f) && !isFreeText(before.Fields[i]) {
			gained, unread = true, append(unread, i)
		}
		if !f.Treatment.Examined() && findings != nil {
			findings[i] = nil
		}
	}
	var storedFindings any = asJSON(findings)
	if gained || findings == nil {
		storedFindings = nil
		w.needsDetection(*id)
	}
	w.t.exec(`UPDATE contents SET body = $2, findings = $3, unread = $4, revision = revision + 1 WHERE record_id = $1`,
		*id, asJSON(after), storedFindings, asJSON(unread))
	if err := w.moveState(*id, state, undecidedState(w.t.pipeline, after, findings), after, gained); err != nil {
		return err
	}
	// New known values and ID numbers are added at once. The old values are cleared
	// when all the subject's records are treated.
	w.markStale(before.Subject)
	w.markStale(after.Subject)
	w.learn(after.Subject, w.t.pipeline.Known(after, nil))
	w.numberIDs(*id, w.t.pipeline.IDs(after))
	return nil
}

// moveState sends a record that gained free text back to be examined and read.
// One on hold stays there, since it cannot leave without being read.
func (w *treatWriter) moveState(id int64, state, undecided review.State, rec record.Record, gained bool) error {
	if gained {
		if err := w.t.restartCase(w.project, id); err != nil {
			return err
		}
	}
	switch {
	case gained && state == review.Confirmed:
		w.reopened++
		state = review.Detecting
		// The decision stays, as the draft of whoever opens the record next.
		w.t.audit(Local, "reopen", w.project, id, "column")
	case gained && state != review.Held:
		state = review.Detecting
	case state == review.Pending:
		state = undecided
	}
	if err := w.t.stopWithholding(id); err != nil {
		return err
	}
	// A page that still shows the old treatments must not confirm the record.
	w.t.exec(`UPDATE reviews SET version = version + 1 WHERE record_id = $1`, id)
	return w.t.exec(`UPDATE records SET state = $2, subject = $3, updated_at = CASE WHEN state = $2 THEN updated_at ELSE $4 END,
		additions = CASE WHEN additions <> 0 AND $2 = 'confirmed' THEN -1 ELSE 0 END WHERE id = $1`,
		id, state, Indexable(rec.Subject), w.t.now)
}
