package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"nanashi/internal/fault"
	"nanashi/internal/format/column"
	"nanashi/internal/text"
	"nanashi/internal/workbench/release/rareterm"
)

// RareList holds the terms that count as rare however many subjects have them.
// Unlike the other dictionaries, it does not reach the detector.
const RareList Dictionary = "rare"

// A RareAnalysis describes a project's latest count of rare terms.
type RareAnalysis struct {
	ID int64 `json:"id"`
	At int64 `json:"at"`
	K  int   `json:"k"`
	// Unreviewed and Records say which release it was made for.
	Unreviewed bool `json:"unreviewed"`
	Records    int  `json:"records"`
	// Stale is set once a record, a dictionary or a setting has changed.
	Stale  bool                    `json:"stale"`
	Counts map[rareterm.Status]int `json:"counts"`
	// Plan is a digest of the release's records.
	Plan string `json:"-"`
}

// RareSettings returns what a project counts, for its managers.
func (s *Store) RareSettings(ctx context.Context, a Actor, project int64) (settings rareterm.Settings, err error) {
	err = s.View(ctx, a, project, Manager, func(v *View) error {
		settings, _, err = v.RareSettings()
		return err
	})
	return settings, err
}

// RareSettings also returns a number that rises when they or a decision change.
func (v *View) RareSettings() (s rareterm.Settings, revision int64, err error) {
	err = v.t.row(`SELECT rare_k, rare_columns, rare_revision FROM projects WHERE id = $1`, v.project).scan(&s.K, asJSON(&s.Columns), &revision)
	return s, revision, err
}

// SetRareSettings changes what a project counts.
func (s *Store) SetRareSettings(ctx context.Context, a Actor, project int64, to rareterm.Settings) error {
	const leastK, mostK = 2, 1000
	return s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		if to.K < leastK || to.K > mostK {
			return fault.New(fault.Invalid, "bad-request.k", "k must be from %d to %d", leastK, mostK)
		}
		columns, err := t.columns(project)
		if err != nil {
			return err
		}
		headers := rareterm.Columns{}
		for i, header := range to.Columns {
			at := slices.IndexFunc(columns, func(c column.Column) bool { return text.Key(c.Header) == text.Key(header) })
			if at < 0 || text.Key(header) == "" {
				return fault.New(fault.Invalid, "no-such-column.rarity", "the project has no column with header number %d of those given", i+1)
			}
			if !slices.Contains(headers, columns[at].Header) {
				headers = append(headers, columns[at].Header)
			}
		}
		t.audit(a, "change-rarity", project, 0, fmt.Sprintf("k=%d columns=%d", to.K, len(headers)))
		return t.exec(`UPDATE projects SET rare_k = $2, rare_columns = $3, rare_revision = rare_revision + 1 WHERE id = $1`, project, to.K, asJSON(headers))
	})
}

func (v *View) texts(query string, args ...any) ([]string, error) {
	return list(v.t, textColumn, query, args...)
}

// AcceptedTerms returns the terms that a manager accepted as rare.
func (v *View) AcceptedTerms() ([]string, error) {
	return v.texts(`SELECT term FROM rare_decisions WHERE project_id = $1 AND status = $2 ORDER BY term_key`, v.project, rareterm.Accept)
}

// RareListTerms returns the project's rare list.
func (v *View) RareListTerms() ([]string, error) {
	return v.texts(`SELECT term FROM terms WHERE project_id = $1 AND dictionary = $2 ORDER BY id`, v.project, RareList)
}

// BySubject visits every examined record, with those of a subject together.
func (v *View) BySubject(visit func(Stored) error) error {
	return viewEach(v, storedInto, visit, `SELECT `+storedColumns+storedTables+`WHERE r.project_id = $1 AND r.state <> 'detecting' ORDER BY r.subject, r.id`, v.project)
}

// rareBasis is a digest of all that an analysis depends on.
func (v *View) rareBasis() (string, error) {
	digest := sha256.New()
	var setup [5]string
	if err := v.t.row(`SELECT revision, lessons_added, lessons_dropped, rare_k, rare_columns FROM projects WHERE id = $1`, v.project).
		scan(&setup[0], &setup[1], &setup[2], &setup[3], &setup[4]); err != nil {
		return "", err
	}
	groupPlan, err := v.GroupPlan()
	if err != nil {
		return "", err
	}
	if err := json.NewEncoder(digest).Encode([]any{setup, groupPlan}); err != nil {
		return "", err
	}
	withheld, err := v.withheldRecords()
	if err != nil {
		return "", err
	}
	_, _ = fmt.Fprintln(digest, withheld) // A hash takes all.
	// Sums stand for the records: each that comes, goes, moves or is examined again changes one of them.
	err = each(v.t, func(r *[5]string) []any { return []any{&r[0], &r[1], &r[2], &r[3], &r[4]} },
		func(r [5]string) error { _, err := fmt.Fprintln(digest, r); return err },
		`SELECT state, COUNT(*), SUM(id), SUM(updated_at % 1000000007), SUM(model * (id % 1009 + 1)) FROM records WHERE project_id = $1 GROUP BY state ORDER BY state`, v.project)
	return hex.EncodeToString(digest.Sum(nil)), err
}

// RareAnalysis returns the latest analysis, for a manager, or nil if there was none.
func (s *Store) RareAnalysis(ctx context.Context, a Actor, project int64) (analysis *RareAnalysis, err error) {
	err = s.View(ctx, a, project, Manager, func(v *View) error {
		analysis, err = v.RareAnalysis()
		return err
	})
	return analysis, err
}

// RareAnalysis returns the latest analysis, or nil if there was none.
func (v *View) RareAnalysis() (*RareAnalysis, error) {
	var analysis RareAnalysis
	var basis string
	err := v.t.row(`SELECT id, created_at, k, unreviewed, records, basis, plan FROM rare_analyses WHERE project_id = $1`, v.project).
		scan(&analysis.ID, &analysis.At, &analysis.K, &analysis.Unreviewed, &analysis.Records, &basis, &analysis.Plan)
	if errors.Is(err, errNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	now, err := v.rareBasis()
	if err != nil {
		return nil, err
	}
	analysis.Stale, analysis.Counts = now != basis, map[rareterm.Status]int{}
	type count struct {
		status rareterm.Status
		terms  int
	}
	return &analysis, viewEach(v, func(c *count) []any { return []any{&c.status, &c.terms} },
		func(c count) error { analysis.Counts[c.status] = c.terms; return nil },
		`SELECT `+rareStatus+`, COUNT(*)`+rareTables+`WHERE t.project_id = $1 GROUP BY 1`, v.project)
}

// SaveRareAnalysis replaces the stored analysis with one made of this view, and returns it
// with its counts. Those go by the view's decisions, which are the ones that its output follows.
func (v *View) SaveRareAnalysis(analysis RareAnalysis, terms []rareterm.Term) (*RareAnalysis, error) {
	basis, err := v.rareBasis()
	if err != nil {
		return nil, err
	}
	decided := map[string]rareterm.Status{}
	err = viewEach(v, func(d *[2]string) []any { return []any{&d[0], &d[1]} },
		func(d [2]string) error { decided[d[0]] = rareterm.Status(d[1]); return nil },
		`SELECT term_key, status FROM rare_decisions WHERE project_id = $1`, v.project)
	if err != nil {
		return nil, err
	}
	analysis.Counts = map[rareterm.Status]int{}
	err = v.write(func(t *tx) error {
		for _, table := range []string{"rare_terms", "rare_analyses"} {
			t.exec(`DELETE FROM `+table+` WHERE project_id = $1`, v.project)
		}
		// The text of a record that was erased meanwhile must not come back.
		const insert = `INSERT INTO rare_terms (project_id, number, term, term_key, kind, reason, status, subjects, released, record_id, field, span_start, span_end)
			SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, id, $11, $12, $13 FROM records WHERE id = $10`
		for i, term := range terms {
			key, at := rareterm.Key(term.Text), term.Example
			t.exec(insert, v.project, i+1, term.Text, key, term.Kind, term.Reason, term.Status,
				term.Subjects, term.Released, at.Record, at.Field, at.Start, at.End)
			analysis.Counts[cmp.Or(decided[key], term.Status)]++
		}
		t.audit(v.actor, "count-rare", v.project, 0, fmt.Sprintf("k=%d listed=%d", analysis.K, len(terms)))
		return t.row(`INSERT INTO rare_analyses (project_id, k, unreviewed, records, basis, plan, created_at) VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING id, created_at`,
			v.project, analysis.K, analysis.Unreviewed, analysis.Records, basis, analysis.Plan, t.now).scan(&analysis.ID, &analysis.At)
	})
	return &analysis, err
}
