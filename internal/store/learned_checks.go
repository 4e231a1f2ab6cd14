package store

import (
	"context"

	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/text"
	"nanashi/internal/workbench/review"
)

// LearnWork is what is left to check in a project.
type LearnWork struct {
	// Identifiers and Protected have not been sought in the other records.
	Identifiers, Protected []Term
	// Records were confirmed since the last check, or have a flag whose learned term may be gone.
	Records []int64

	dropped, dropsChecked int64
}

// Empty reports whether there is nothing to do.
func (w LearnWork) Empty() bool {
	return len(w.Identifiers)+len(w.Protected)+len(w.Records) == 0 && w.dropped == w.dropsChecked
}

// LearnWork is for the machine's own use, as is all of this file. While learning is
// off, new learned terms stay unchecked and flags stay as they are.
func (s *Store) LearnWork(ctx context.Context, project int64) (w LearnWork, err error) {
	const unchecked = `SELECT id, term, label FROM lessons WHERE project_id = $1 AND NOT checked AND dictionary = $2 AND $3 ORDER BY id`
	err = s.read(ctx, func(t *tx) error {
		settings, err := t.settings(project)
		if err != nil {
			return err
		}
		if err := t.row(`SELECT lessons_dropped, drops_checked FROM projects WHERE id = $1`, project).scan(&w.dropped, &w.dropsChecked); err != nil {
			return err
		}
		if !settings.Learning {
			w.dropped = w.dropsChecked
		}
		if w.Identifiers, err = list(t, termColumns, unchecked, project, Identifiers, settings.Learning); err != nil {
			return err
		}
		if w.Protected, err = list(t, termColumns, unchecked, project, Protected, settings.Learning); err != nil {
			return err
		}
		w.Records, err = list(t, integer, `SELECT record_id FROM unchecked_records WHERE project_id = $1
			UNION SELECT record_id FROM flags WHERE project_id = $1 AND dismissed = FALSE AND $2`, project, w.dropped != w.dropsChecked)
		return err
	})
	return w, err
}

// FinishLearnWork notes that the identifiers and flags of w are checked.
func (s *Store) FinishLearnWork(ctx context.Context, project int64, w LearnWork) error {
	if len(w.Identifiers) == 0 && w.dropped == w.dropsChecked {
		return nil
	}
	return s.writeIn(ctx, project, func(t *tx) error {
		for _, learnedTerm := range w.Identifiers {
			t.exec(`UPDATE lessons SET checked = TRUE WHERE id = $1`, learnedTerm.ID)
		}
		return t.exec(`UPDATE projects SET drops_checked = $2 WHERE id = $1 AND drops_checked < $2`, project, w.dropped)
	})
}

// scanPage keeps each read of a scan short, so that the database's log can be emptied.
const scanPage = 200

func (s *Store) scanRecords(ctx context.Context, visit func(Stored) error, condition string, project int64, arg any) error {
	for after := int64(0); ; {
		var page []Stored
		err := s.read(ctx, func(t *tx) (err error) {
			page, err = list(t, storedInto, `SELECT `+storedColumns+storedTables+`WHERE r.project_id = $1 AND r.id > $2 AND c.findings IS NOT NULL
				AND `+condition+` ORDER BY r.id LIMIT $4`, project, after, arg, scanPage)
			return err
		})
		if err != nil || len(page) == 0 {
			return err
		}
		for _, stored := range page {
			if err := visit(stored); err != nil {
				return err
			}
			after = stored.ID
		}
	}
}

// ScanConfirmed visits a project's confirmed records, outside any transaction.
func (s *Store) ScanConfirmed(ctx context.Context, project int64, visit func(Stored) error) error {
	return s.scanRecords(ctx, visit, `r.state = $3`, project, review.Confirmed)
}

// ScanHolding visits the examined records whose text holds a term, outside any transaction.
func (s *Store) ScanHolding(ctx context.Context, project int64, term string, visit func(Stored) error) error {
	return s.scanRecords(ctx, visit, `c.search LIKE $3 ESCAPE '\'`, project, "%"+termPattern.Replace(text.Key(term))+"%")
}

// KnownOf returns what the records of a subject say about them.
func (s *Store) KnownOf(ctx context.Context, project int64, subject string) (known []record.Value, err error) {
	err = s.View(ctx, Local, project, Reviewer, func(v *View) error {
		known, err = v.Known(subject)
		return err
	})
	return known, err
}

// ScanNames visits the names, addresses and facilities that a project knows apart from
// its text, each with the risk of hiding it.
func (s *Store) ScanNames(ctx context.Context, project int64, visit func(lexicon.Entry, Risk)) error {
	type name struct {
		entry lexicon.Entry
		risk  Risk
	}
	const named = ` WHERE project_id = $1 AND label IN ('NAME', 'ADDRESS', 'FACILITY')`
	return s.View(ctx, Local, project, Reviewer, func(v *View) error {
		return viewEach(v, func(n *name) []any { return []any{&n.entry.Term, &n.entry.Label, &n.risk} },
			func(n name) error { visit(n.entry, n.risk); return nil },
			`SELECT value, label, $2 FROM known_values`+named+`
			UNION ALL SELECT term, label, $3 FROM terms`+named+` AND dictionary = 'identifiers'
			UNION ALL SELECT term, label, $3 FROM lessons`+named, project, HidesSubject, HidesDictionary)
	})
}

// CheckRecord sets a confirmed record's flags to what unmarked returns for it, apart from
// what people have dismissed. unmarked runs outside any transaction.
func (s *Store) CheckRecord(ctx context.Context, project, id int64, unmarked func(Stored) ([][]record.Span, error)) error {
	load := func(t *tx) ([]Stored, error) {
		return list(t, storedInto, `SELECT `+storedColumns+storedTables+`WHERE r.id = $1 AND r.state = 'confirmed' AND c.findings IS NOT NULL`, id)
	}
	var before []Stored
	var spans [][]record.Span
	err := s.read(ctx, func(t *tx) (err error) {
		before, err = load(t)
		return err
	})
	if err == nil && len(before) > 0 {
		spans, err = unmarked(before[0])
	}
	if err != nil {
		return err
	}
	return s.writeIn(ctx, project, func(t *tx) error {
		now, err := load(t)
		if err != nil {
			return err
		}
		if len(now) > 0 {
			if len(before) == 0 || !now[0].Decision.Equal(*before[0].Decision) {
				return nil // The new confirmation has asked for a check of its own.
			}
			if err := t.setFlags(project, now[0], spans); err != nil {
				return err
			}
		}
		return t.exec(`DELETE FROM unchecked_records WHERE record_id = $1`, id)
	})
}
