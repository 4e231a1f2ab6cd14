package store

import (
	"context"
	"slices"
	"strings"

	"nanashi/internal/record"
	"nanashi/internal/text"
	"nanashi/internal/workbench/learning"
	"nanashi/internal/workbench/release/manifest"
	"nanashi/internal/workbench/review"
)

const (
	// flagged is true of a record r that waits for another look.
	flagged = `(r.state = 'confirmed' AND EXISTS (SELECT 1 FROM flags WHERE record_id = r.id AND NOT dismissed))`
	// withheld adds the records that were confirmed a moment ago and may yet be flagged.
	withheld = `(` + flagged + ` OR r.state = 'confirmed' AND EXISTS (SELECT 1 FROM unchecked_records WHERE record_id = r.id))`
)

// A Place is a span in one field of a record.
type Place struct {
	Record int64
	Field  int
	Span   record.Span
}

func (p *Place) columns() []any {
	return []any{&p.Record, &p.Field, &p.Span.Start, &p.Span.End, &p.Span.Label}
}

const placeColumns = `record_id, field, span_start, span_end, label`

type flagRow struct {
	Place
	id        int64
	dismissed bool
}

func (t *tx) flagRows(id int64) ([]flagRow, error) {
	return list(t, func(f *flagRow) []any { return append(f.columns(), &f.id, &f.dismissed) },
		`SELECT `+placeColumns+`, id, dismissed FROM flags WHERE record_id = $1 ORDER BY field, span_start`, id)
}

type bounds struct{ field, start, end int }

func (t *tx) setFlags(project int64, s Stored, unmarked [][]record.Span) error {
	rows, err := t.flagRows(s.ID)
	if err != nil {
		return err
	}
	stale := map[bounds]flagRow{}
	for _, row := range rows {
		stale[bounds{row.Field, row.Span.Start, row.Span.End}] = row
	}
	raised := false
	for field, spans := range unmarked {
		runes := []rune(s.Record.Fields[field].Text)
		for _, span := range spans {
			at := bounds{field, span.Start, span.End}
			if _, present := stale[at]; present {
				delete(stale, at)
				continue
			}
			raised = true
			t.exec(`INSERT INTO flags (project_id, `+placeColumns+`, term_key) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
				project, s.ID, field, span.Start, span.End, span.Label, text.Key(string(runes[span.Start:span.End])))
		}
	}
	for _, row := range stale {
		t.exec(`DELETE FROM flags WHERE id = $1 AND NOT dismissed`, row.id)
	}
	if !raised {
		return nil
	}
	// The log names the exports still when the flag is long settled.
	// It is never erased, and so leaves out those whose list of records will be.
	exports, err := list(t, integer, `SELECT e.id FROM exported_records x JOIN exports e ON e.id = x.export_id
		WHERE x.record_id = $1 AND e.kind <> $2 AND e.key_kind <> $3 ORDER BY e.id`, s.ID, LabelExport, manifest.OwnKey)
	if err != nil {
		return err
	}
	var numbers []string
	for _, export := range exports {
		numbers = append(numbers, exportNumber(export))
	}
	return t.audit(Local, "flag", project, s.ID, strings.Join(numbers, " "))
}

// noteSeen dismisses the learned identifiers that a record's reviewers were shown and left unmarked.
func (t *tx) noteSeen(project, id int64, result review.Result) error {
	t.exec(`UPDATE flags SET dismissed = TRUE WHERE record_id = $1
		AND shown_to IN (SELECT user_id FROM reviews WHERE record_id = $1 AND submitted_at IS NOT NULL)`, id)
	// Whoever began from a decision never saw their candidates.
	proposals, err := t.proposals(id, `first_at IS NOT NULL`)
	if err != nil {
		return err
	}
	for _, candidates := range proposals {
		for _, m := range learning.Seen(candidates, result) {
			t.exec(`INSERT INTO flags (project_id, `+placeColumns+`, dismissed) VALUES ($1, $2, $3, $4, $5, $6, TRUE)
				ON CONFLICT (record_id, field, span_start, span_end) DO UPDATE SET dismissed = TRUE`, project, id, m.Field, m.Start, m.End, m.Label)
		}
	}
	return nil
}

// MarkFlags adds a reopened record's flagged occurrences to the actor's draft, and
// returns the draft as it is stored.
func (s *Store) MarkFlags(ctx context.Context, a Actor, project, id int64, draft review.Draft) (review.Draft, error) {
	var rows []flagRow
	err := s.readAs(ctx, a, project, Reviewer, func(t *tx) error {
		e, err := t.examinedRecord(project, id)
		if err != nil {
			return err
		}
		rows, err = t.flagRows(id)
		// A column may have ceased to be free text since it was flagged.
		rows = slices.DeleteFunc(rows, func(f flagRow) bool { return f.dismissed || !e.Record.Fields[f.Field].Treatment.Examined() })
		return err
	})
	if err != nil || len(rows) == 0 {
		return draft, err
	}
	for _, row := range rows {
		row.Span.Score, row.Span.Reason = 1, record.ByLearned
		draft.Result.Spans[row.Field] = review.WithMark(draft.Result.Spans[row.Field], row.Span)
	}
	if draft.Version, err = s.SaveDraft(ctx, a, project, id, draft); err != nil {
		return draft, err
	}
	return draft, s.writeIn(ctx, project, func(t *tx) error {
		for _, row := range rows {
			t.exec(`UPDATE flags SET shown_to = $2 WHERE id = $1`, row.id, a.UserID)
		}
		return nil
	})
}

// An Excerpt shows a span of a record amid its neighbours.
type Excerpt struct {
	Record int64        `json:"record"`
	Before string       `json:"before"`
	Text   string       `json:"text"`
	After  string       `json:"after"`
	Label  record.Label `json:"label"`
}

func (t *tx) excerpt(p Place) (Excerpt, error) {
	var rec record.Record
	if err := t.row(`SELECT body FROM contents WHERE record_id = $1`, p.Record).scan(asJSON(&rec)); err != nil {
		return Excerpt{}, err
	}
	return p.ExcerptOf([]rune(rec.Fields[p.Field].Text)), nil
}

// ExcerptOf shows the place in the text of its field.
func (p Place) ExcerptOf(field []rune) Excerpt {
	const around = 24
	start, end := p.Span.Start, p.Span.End
	return Excerpt{p.Record, string(field[max(0, start-around):start]), string(field[start:end]), string(field[end:min(len(field), end+around)]), p.Span.Label}
}

func (s *Store) auditExcerpts(ctx context.Context, a Actor, project int64, excerpts []Excerpt) error {
	return s.writeUnlocked(ctx, func(t *tx) error {
		for _, e := range excerpts {
			logged, err := t.auditedLately(a, "list", e.Record)
			if err == nil && !logged {
				err = t.audit(a, "list", project, e.Record, "")
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// A PastExport is one that has left the workspace.
type PastExport struct {
	ID int64 `json:"id"`
	At int64 `json:"at"`
	// User is empty for the command line.
	User string `json:"user"`
}

func (t *tx) exportsHolding(id int64) ([]PastExport, error) {
	return list(t, func(e *PastExport) []any { return []any{&e.ID, &e.At, &e.User} },
		`SELECT e.id, e.created_at, COALESCE(u.name, '') FROM exported_records x JOIN exports e ON e.id = x.export_id
		LEFT JOIN users u ON u.id = e.user_id WHERE x.record_id = $1 AND e.kind <> $2 ORDER BY e.id`, id, LabelExport)
}

// A Flag is a learned identifier that a confirmed record leaves unmarked.
type Flag struct {
	ID      int64        `json:"id"`
	Excerpt Excerpt      `json:"excerpt"`
	Exports []PastExport `json:"exports" nullable:"false"`
}

// A FlagPage is part of a project's flags, the oldest first.
type FlagPage struct {
	Flags []Flag `json:"flags" nullable:"false"`
	// After asks for the next page, and is 0 on the last.
	After int64 `json:"after"`
}

const (
	flagsPerPage = 50
	openFlags    = ` FROM flags WHERE project_id = $1 AND dismissed = FALSE AND (SELECT state FROM records WHERE id = record_id) = 'confirmed'`
)

// Flags returns a page of what waits for another look.
func (s *Store) Flags(ctx context.Context, a Actor, project, after int64) (FlagPage, error) {
	return s.flagPage(ctx, a, project, after, openFlags)
}

func (s *Store) flagPage(ctx context.Context, a Actor, project, after int64, among string) (FlagPage, error) {
	page := FlagPage{Flags: []Flag{}}
	var shown []Excerpt
	err := s.readAs(ctx, a, project, Manager, func(t *tx) error {
		rows, err := list(t, func(f *flagRow) []any { return append(f.columns(), &f.id) },
			`SELECT `+placeColumns+`, id`+among+` AND id > $2 ORDER BY id LIMIT $3`, project, after, flagsPerPage+1)
		if err != nil {
			return err
		}
		if len(rows) > flagsPerPage {
			rows, page.After = rows[:flagsPerPage], rows[flagsPerPage-1].id
		}
		for _, row := range rows {
			flag := Flag{ID: row.id}
			if flag.Excerpt, err = t.excerpt(row.Place); err != nil {
				return err
			}
			if flag.Exports, err = t.exportsHolding(row.Record); err != nil {
				return err
			}
			page.Flags, shown = append(page.Flags, flag), append(shown, flag.Excerpt)
		}
		return nil
	})
	if err != nil {
		return page, err
	}
	return page, s.auditExcerpts(ctx, a, project, shown)
}

// DismissFlag says that an occurrence is no identifier or, with everywhere, that none
// now flagged for the same string is. A flag that has gone meanwhile is no fault.
func (s *Store) DismissFlag(ctx context.Context, a Actor, project, id int64, everywhere bool) error {
	return s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		records, err := t.changeFlags(`dismissed = TRUE`, openFlags, project, id, everywhere)
		for _, id := range records {
			t.audit(a, "dismiss-flag", project, id, "")
		}
		return err
	})
}

// changeFlags updates one flag among some or, with everywhere, those for the same string. It returns their records.
func (t *tx) changeFlags(set, among string, project, id int64, everywhere bool) ([]int64, error) {
	records, err := list(t, integer, `UPDATE flags SET `+set+` WHERE id IN (SELECT id`+among+`
		AND (id = $2 OR $3 AND term_key <> '' AND term_key = (SELECT term_key FROM flags WHERE id = $2 AND project_id = $1))) RETURNING record_id`, project, id, everywhere)
	slices.Sort(records)
	return slices.Compact(records), err
}

// attention counts a project's flagged records and waiting terms.
func (t *tx) attention(project int64) (count int, err error) {
	err = t.row(`SELECT (SELECT COUNT(DISTINCT record_id)`+openFlags+`) + (SELECT COUNT(*)`+waitingTerms+`)`, project).scan(&count)
	return count, err
}
