package store

import (
	"context"
	"errors"
	"slices"

	"nanashi/internal/record"
)

// MatchCounts counts what a sweep looked for, and its matches.
type MatchCounts struct {
	// Sought counts distinct identifiers, and the others count places.
	Sought int `json:"sought"`
	// Masked matches are replaced: at a manager's word, or in text that no person reviewed.
	Masked int `json:"masked"`
	// Cleared matches are no identifiers, says a manager.
	Cleared int `json:"cleared"`
	// Open matches block the release.
	Open int `json:"open"`
}

// A MatchGroup is all the sweep's matches on one string or, for a date, on one string in one subject's records.
type MatchGroup struct {
	// ID names the group in a decision.
	ID    string       `json:"id"`
	Text  string       `json:"text"`
	Label record.Label `json:"label"`
	// Decision is "none" until a manager gives one.
	Decision MatchDecision `json:"verdict" enum:"none,cleared,masked"`
	Matches  int           `json:"hits"`
	// Decided counts the matches in confirmed records and kept columns, which block a release
	// for want of a decision. The others are then masked.
	Decided int `json:"decided"`
	// Examples has the first few matches in records. Headings and file names give none.
	Examples []MatchExample `json:"examples" nullable:"false"`
}

// IsOpen reports whether the group blocks a release.
func (g *MatchGroup) IsOpen() bool { return g.Decision == Undecided && g.Decided > 0 }

// A MatchExample shows one match, and says where it is.
type MatchExample struct {
	Excerpt Excerpt `json:"excerpt"`
	Field   int     `json:"field"`
	Start   int     `json:"start"`
	End     int     `json:"end"`
	// Markable is set in the free text of a confirmed record, and Kept in a kept column.
	Markable bool `json:"markable"`
	Kept     bool `json:"kept"`
}

// A MatchPlace is where a record has one of a group's matches.
type MatchPlace struct {
	Group string       `json:"group"`
	Field int          `json:"field"`
	Start int          `json:"start"`
	End   int          `json:"end"`
	Label record.Label `json:"label"`
}

// RecordMatches are those in the free text of a confirmed record, whose content has the Digest.
type RecordMatches struct {
	Record int64
	Digest string
	Places []MatchPlace
}

// A Sweep is all that one found, with the groups in the order of the list.
type Sweep struct {
	Unreviewed bool
	// Detector names the program and the base model.
	Detector string
	Sought   int
	Groups   []MatchGroup
	Records  []RecordMatches
}

// A MatchQuery chooses among the groups, of which those with the most matches come first.
type MatchQuery struct {
	// Unreviewed is as for an export.
	Unreviewed bool
	// Settled asks for the groups that do not block a release, in place of those that do.
	Settled bool
	// After is that of the page before, and a Limit of 0 is none.
	After, Limit int
}

// A SweepStatus describes the stored list of matches.
type SweepStatus struct {
	Figures MatchCounts `json:"figures"`
	At      int64       `json:"at" doc:"When the list was made, or 0 if there is none."`
	Current bool        `json:"current" doc:"Nothing in the project has changed since."`
}

// A MatchPage is part of the sweep's matches.
type MatchPage struct {
	SweepStatus
	Groups []MatchGroup `json:"groups" nullable:"false"`
	// After asks for the next page, whatever decisions are given meanwhile. It is 0 on the last.
	After int `json:"after"`
}

// outdateSweeps ends every write in a project that does not say keepsSweep. So a
// new kind of change can cause a needless sweep, but never a list that is wrongly clean.
func (t *tx) outdateSweeps(project int64) error {
	return t.exec(`UPDATE sweeps SET changes = changes + 1 WHERE project_id = $1`, project)
}

// writeAside is writeAs for work that changes nothing that a sweep reads.
func (s *Store) writeAside(ctx context.Context, a Actor, project int64, work func(*tx) error) error {
	return s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		t.keepsSweep = true
		return work(t)
	})
}

// WatchForSweep has the project's changes counted. It comes before the view that SaveSweep is called on.
func (s *Store) WatchForSweep(ctx context.Context, a Actor, project int64, unreviewed bool) error {
	return s.writeAside(ctx, a, project, func(t *tx) error {
		return t.exec(`INSERT INTO sweeps (project_id, unreviewed) VALUES ($1, $2) ON CONFLICT DO NOTHING`, project, unreviewed)
	})
}

// A Revision is equal in two views only if nothing that a sweep reads has changed between them.
type Revision struct{ sweep, changes int64 }

// Revision is not counted until WatchForSweep has been called, nor after an erasure or an undo.
func (v *View) Revision(unreviewed bool) (r Revision, counted bool, err error) {
	err = v.t.row(`SELECT id, changes FROM sweeps WHERE project_id = $1 AND unreviewed = $2`, v.project, unreviewed).scan(&r.sweep, &r.changes)
	if errors.Is(err, errNotFound) {
		return r, false, nil
	}
	return r, err == nil, err
}

// SaveSweep stores what was found in this view, unless a later view's list is there.
// It fails with ErrRecordsRemoved after an erasure or an undo, whose text must not come back.
func (v *View) SaveSweep(found Sweep) error {
	r, counted, err := v.Revision(found.Unreviewed)
	if counted {
		err = v.write(func(t *tx) error { return t.saveSweep(v.project, r.sweep, r.changes, found) })
	}
	if !counted && err == nil || errors.Is(err, errNotFound) {
		return ErrRecordsRemoved
	}
	return err
}

func (t *tx) saveSweep(project, id, changes int64, found Sweep) error {
	var stored int64
	if err := t.row(`SELECT swept_changes FROM sweeps WHERE id = $1`, id).scan(&stored); err != nil || stored > changes {
		return err
	}
	t.exec(`UPDATE sweeps SET swept_changes = $2, swept_at = $3, detector = $4, sought = $5 WHERE id = $1`, id, changes, t.now, found.Detector, found.Sought)
	t.exec(`DELETE FROM sweep_groups WHERE sweep_id = $1`, id)
	t.exec(`DELETE FROM sweep_records WHERE sweep_id = $1`, id)
	var groups, records []any
	for number, g := range found.Groups {
		groups = append(groups, id, g.ID, number, g.Decision, g.IsOpen(), g.Matches, g.Decided, g.Text, g.Label, asJSON(g.Examples))
	}
	for _, r := range found.Records {
		records = append(records, id, r.Record, r.Digest, asJSON(r.Places))
	}
	t.insertRows(`sweep_groups (sweep_id, digest, number, verdict, blocks, hits, decided, term, label, examples)`, 10, groups)
	t.insertRows(`sweep_records (sweep_id, record_id, digest, places)`, 4, records)
	// Decisions may have been given while the sweep ran.
	const now = `COALESCE((SELECT verdict FROM sweep_verdicts v WHERE v.project_id = $2 AND v.digest = sweep_groups.digest), 'none')`
	t.exec(`UPDATE sweep_groups SET verdict = `+now+`, blocks = (decided > 0 AND `+now+` = 'none') WHERE sweep_id = $1 AND verdict <> `+now, id, project)
	return t.countMatches(project)
}

func (t *tx) insertRows(into string, width int, values []any) {
	for part := range slices.Chunk(values, width*rowsPerInsert) {
		t.exec(`INSERT INTO `+into+` VALUES `+placeholderRows(len(part), width), part...)
	}
}

// listDecision brings the stored lists into line with a decision. countMatches must follow.
func (t *tx) listDecision(project int64, digest string, decision MatchDecision) {
	t.exec(`UPDATE sweep_groups SET verdict = $3, blocks = (decided > 0 AND $4) WHERE sweep_id IN (SELECT id FROM sweeps WHERE project_id = $1) AND digest = $2`,
		project, digest, decision, decision == Undecided)
}

func (t *tx) countMatches(project int64) error {
	return t.exec(`UPDATE sweeps SET (open_hits, masked_hits, cleared_hits) = (SELECT
			COALESCE(SUM(decided) FILTER (WHERE blocks), 0),
			COALESCE(SUM(CASE verdict WHEN 'masked' THEN hits WHEN 'none' THEN hits - decided END), 0),
			COALESCE(SUM(hits) FILTER (WHERE verdict = 'cleared'), 0)
		FROM sweep_groups WHERE sweep_id = sweeps.id) WHERE project_id = $1`, project)
}

// sweepStatus gives an id of 0 if the project was never swept.
func (t *tx) sweepStatus(project int64, unreviewed bool, detector string) (id int64, s SweepStatus, err error) {
	err = t.row(`SELECT id, swept_at, changes = swept_changes AND detector = $3, sought, open_hits, masked_hits, cleared_hits FROM sweeps WHERE project_id = $1 AND unreviewed = $2`,
		project, unreviewed, detector).scan(&id, &s.At, &s.Current, &s.Figures.Sought, &s.Figures.Open, &s.Figures.Masked, &s.Figures.Cleared)
	if errors.Is(err, errNotFound) {
		err = nil
	}
	return id, s, err
}

// SweepStatus is for managers. A list that another detector made is not current.
func (s *Store) SweepStatus(ctx context.Context, a Actor, project int64, unreviewed bool, detector string) (SweepStatus, error) {
	return valueAs(ctx, s, a, project, Manager, func(t *tx) (SweepStatus, error) {
		_, status, err := t.sweepStatus(project, unreviewed, detector)
		return status, err
	})
}

// StoredMatches returns a page of the stored list, however old that is, and writes the audit log.
func (s *Store) StoredMatches(ctx context.Context, a Actor, project int64, detector string, q MatchQuery) (page MatchPage, err error) {
	page.Groups = []MatchGroup{}
	var shown []Excerpt
	err = s.readAs(ctx, a, project, Manager, func(t *tx) (err error) {
		var id int64
		if id, page.SweepStatus, err = t.sweepStatus(project, q.Unreviewed, detector); err != nil {
			return err
		}
		type numbered struct {
			MatchGroup
			number int
		}
		query, args := `SELECT number, digest, term, label, verdict, hits, decided, examples FROM sweep_groups
			WHERE sweep_id = $1 AND blocks = $2 AND number >= $3 ORDER BY number`, []any{id, !q.Settled, q.After}
		if q.Limit > 0 {
			query, args = query+` LIMIT $4`, append(args, q.Limit+1)
		}
		return each(t, func(g *numbered) []any {
			return []any{&g.number, &g.ID, &g.Text, &g.Label, &g.Decision, &g.Matches, &g.Decided, asJSON(&g.Examples)}
		}, func(g numbered) error {
			if q.Limit > 0 && len(page.Groups) == q.Limit {
				page.After = g.number
				return nil
			}
			page.Groups = append(page.Groups, g.MatchGroup)
			for _, example := range g.Examples {
				shown = append(shown, example.Excerpt)
			}
			return nil
		}, query, args...)
	})
	if err != nil || len(shown) == 0 {
		return page, err
	}
	return page, s.auditExcerpts(ctx, a, project, shown)
}

// OpenMatchesIn returns the places of all the open matches that the stored list has
// in a record's free text, and none if an import has changed the text since.
func (s *Store) OpenMatchesIn(ctx context.Context, a Actor, project, recordID int64, unreviewed bool) ([]MatchPlace, error) {
	return valueAs(ctx, s, a, project, Manager, func(t *tx) ([]MatchPlace, error) {
		if err := t.row(`SELECT id FROM records WHERE project_id = $1 AND id = $2`, project, recordID).scan(new(int64)); err != nil {
			return nil, err
		}
		var sweep int64
		var places []MatchPlace
		open := []MatchPlace{}
		err := t.row(`SELECT s.id, m.places FROM sweeps s JOIN sweep_records m ON m.sweep_id = s.id JOIN records r ON r.id = m.record_id AND r.digest = m.digest
			WHERE s.project_id = $1 AND s.unreviewed = $2 AND m.record_id = $3`, project, unreviewed, recordID).scan(&sweep, asJSON(&places))
		if errors.Is(err, errNotFound) {
			return open, nil
		}
		for i := 0; i < len(places) && err == nil; i++ {
			var blocks bool
			if err = t.row(`SELECT blocks FROM sweep_groups WHERE sweep_id = $1 AND digest = $2`, sweep, places[i].Group).scan(&blocks); blocks {
				open = append(open, places[i])
			}
		}
		return open, err
	})
}
