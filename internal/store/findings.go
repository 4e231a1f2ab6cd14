package store

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"nanashi/internal/record"
	"nanashi/internal/workbench/review"
)

// An Examination is a record on its way through a detection job.
type Examination struct {
	Record   record.Record
	Findings record.Findings
	// Model is the version that made the findings.
	Model int64
	// Known is not nil if people began on the record before a column became free text.
	// The job then gives Candidates too, of which that column's join their drafts.
	Known      []record.Value
	Candidates [][]record.Span

	id, revision int64
	unread       []int
}

// ID is the number of the record.
func (e Examination) ID() int64 { return e.id }

// Unexamined returns the records of a job that still need it.
func (s *Store) Unexamined(ctx context.Context, job DetectJob) (batch []Examination, err error) {
	err = s.read(ctx, func(t *tx) error {
		batch, err = list(t, func(e *Examination) []any { return []any{&e.id, &e.revision, asJSON(&e.Record), asJSON(&e.unread)} },
			`SELECT record_id, revision, body, unread FROM contents c WHERE record_id BETWEEN $2 AND $3 AND findings IS NULL
			AND (SELECT project_id FROM records WHERE id = c.record_id) = $1 ORDER BY record_id`, job.Project, job.First, job.Last)
		if err != nil {
			return err
		}
		for i := range batch {
			if e := &batch[i]; len(e.unread) > 0 {
				if e.Known, err = t.knownForExamination(job.Project, e.Record.Subject); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return batch, err
}

func (t *tx) knownForExamination(project int64, subject string) ([]record.Value, error) {
	values, err := list(t, func(v *record.Value) []any { return []any{&v.Text, &v.Label, &v.Stated} },
		`SELECT value, label, stated FROM known_values WHERE project_id = $1 AND subject = $2 ORDER BY value, label`, project, Indexable(subject))
	return append([]record.Value{}, values...), err
}

// SaveFindings passes records on to the reviewers. It skips one that was
// examined, treated otherwise or removed in the meantime.
func (s *Store) SaveFindings(ctx context.Context, project int64, batch []Examination) error {
	ready, err := s.readyToSave(batch)
	if err != nil {
		return err
	}
	var counts map[review.State]int
	err = s.writeIn(ctx, project, func(t *tx) error {
		w := t.recordWriter(project)
		saved, err := w.saveFindings(ready, `findings IS NULL`)
		for i := 0; i < len(saved) && err == nil; i++ {
			if len(saved[i].unread) > 0 {
				err = w.proposeInUnread(saved[i])
			}
		}
		if err != nil {
			return err
		}
		if err := w.finish(); err != nil {
			return err
		}
		if counts, err = t.counts(project); err != nil {
			return err
		}
		return t.refreshOutdated(project, batch)
	})
	if err == nil {
		s.noteGrowth(ctx, counts[review.Pending]-len(batch), counts[review.Pending])
	}
	return err
}

// A readyExamination has all that can be worked out before the write lock is taken.
type readyExamination struct {
	Examination
	findings    string
	uncertainty int64
	state       review.State
	known       []record.Value
}

func (s *Store) readyToSave(batch []Examination) ([]readyExamination, error) {
	ready := make([]readyExamination, len(batch))
	for i, e := range batch {
		findings, err := json.Marshal(e.Findings)
		if err != nil {
			return nil, err
		}
		ready[i] = readyExamination{e, string(findings), s.pipeline.Uncertainty(e.Findings), undecidedState(s.pipeline, e.Record, e.Findings), s.pipeline.Known(e.Record, e.Findings)}
	}
	return ready, nil
}

// saveFindings stores the findings of the records whose contents are as they were read
// and meet a condition, with the model that made them. It returns those records.
func (w *recordWriter) saveFindings(batch []readyExamination, condition string) (saved []Examination, err error) {
	contents := given{columns: "given_id, given_revision, given_findings"}
	for _, e := range batch {
		contents.add(e.id, e.revision, e.findings)
	}
	ids, err := w.t.idsGiven(contents, `UPDATE contents SET findings = given_findings, unread = NULL FROM given
		WHERE record_id = given_id AND revision = given_revision AND `+condition+` RETURNING record_id`)
	if err != nil {
		return nil, err
	}
	records := given{columns: "given_id, given_state, given_model, given_uncertainty"}
	for _, e := range batch {
		if _, found := slices.BinarySearch(ids, e.id); found {
			saved = append(saved, e.Examination)
			records.add(e.id, e.state, e.Model, e.uncertainty)
			w.learn(e.Record.Subject, e.known)
		}
	}
	return saved, w.t.execGiven(records, `UPDATE records SET model = given_model, uncertainty = given_uncertainty,
		state = CASE WHEN state = 'detecting' THEN given_state ELSE state END, updated_at = CASE WHEN state = 'detecting' THEN $1 ELSE updated_at END
		FROM given WHERE id = given_id`, w.t.now)
}

// undecidedState is the state of an examined record that nobody has decided.
func undecidedState(p Pipeline, rec record.Record, findings record.Findings) review.State {
	if p.NeedsReading(rec, findings) {
		return review.Pending
	}
	return review.Automatic
}

func isFreeText(f record.Field) bool {
	return f.Treatment.Examined() && strings.TrimSpace(f.Text) != ""
}

// proposeInUnread gives people's work the candidates of the fields that they
// have not seen as free text. A field that has spans from earlier keeps them.
func (w *recordWriter) proposeInUnread(e Examination) error {
	fill := func(result *review.Result) {
		for _, i := range e.unread {
			if i < len(result.Spans) && len(result.Spans[i]) == 0 {
				result.Spans[i] = append([]record.Span{}, e.Candidates[i]...)
			}
		}
	}
	type work struct {
		user              int64
		candidates, draft review.Result
	}
	reviews, err := list(w.t, func(r *work) []any { return []any{&r.user, asJSON(&r.candidates), asJSON(&r.draft)} },
		`SELECT user_id, candidates, draft FROM reviews WHERE record_id = $1`, e.id)
	if err != nil {
		return err
	}
	for _, r := range reviews {
		fill(&r.candidates)
		fill(&r.draft)
		w.t.exec(`UPDATE reviews SET candidates = $3, draft = $4, version = version + 1 WHERE record_id = $1 AND user_id = $2`,
			e.id, r.user, asJSON(r.candidates), asJSON(r.draft))
	}
	d, err := w.t.docket(w.project, e.id)
	if err == nil && d.Agreed != nil {
		fill(&d.Agreed.Result)
		err = w.t.storeCase(d)
	}
	if err != nil {
		return err
	}
	for _, place := range []struct{ table, column string }{{"decisions", "result"}, {"contents", "preset"}} {
		var result review.Result
		err := w.t.row(`SELECT `+place.column+` FROM `+place.table+` WHERE record_id = $1 AND `+place.column+` IS NOT NULL`, e.id).scan(asJSON(&result))
		if err == nil {
			fill(&result)
			err = w.t.exec(`UPDATE `+place.table+` SET `+place.column+` = $2 WHERE record_id = $1`, e.id, asJSON(result))
		}
		if err != nil && !errors.Is(err, errNotFound) {
			return err
		}
	}
	return nil
}
