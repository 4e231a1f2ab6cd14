package store

import (
	"context"
	"regexp"
	"slices"
	"strconv"

	"nanashi/internal/fault"
)

// A MatchDecision is what a manager said of all the sweep's matches on one string.
type MatchDecision string

// The decisions.
const (
	Undecided MatchDecision = "none"
	// Cleared matches are no identifiers, and stay readable.
	Cleared MatchDecision = "cleared"
	// Masked matches are replaced in every release, on top of the records' decisions.
	Masked MatchDecision = "masked"
)

var (
	decisionActions = map[MatchDecision]string{Undecided: "undo-hits", Cleared: "clear-hits", Masked: "mask-hits"}
	matchDigest     = regexp.MustCompile(`^[0-9a-f]{16}$`)
)

// DecideMatches gives a decision to strings, named by their digests, or with Undecided takes theirs back.
func (s *Store) DecideMatches(ctx context.Context, a Actor, project int64, digests []string, decision MatchDecision) error {
	return s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		action, known := decisionActions[decision]
		if !known || slices.ContainsFunc(digests, func(d string) bool { return !matchDigest.MatchString(d) }) {
			return fault.New(fault.Invalid, "bad-request.matches", "name the matches by the IDs in their list, and give a decision of cleared, masked or none")
		}
		var changed int64
		for _, digest := range digests {
			query, args := `DELETE FROM sweep_verdicts WHERE project_id = $1 AND digest = $2`, []any{project, digest}
			if decision != Undecided {
				query, args = `INSERT INTO sweep_verdicts (project_id, digest, verdict) VALUES ($1, $2, $3)
					ON CONFLICT (project_id, digest) DO UPDATE SET verdict = excluded.verdict WHERE sweep_verdicts.verdict <> excluded.verdict`, append(args, decision)
			}
			n, err := t.changed(query, args...)
			if err != nil {
				return err
			}
			changed += n
			t.listDecision(project, digest, decision)
		}
		if t.keepsSweep = true; changed == 0 {
			return nil
		}
		if decision == Undecided {
			// A decision also covered the places of dismissed flags, which are now no matches.
			t.exec(`UPDATE sweeps SET changes = changes + 1 WHERE project_id = $1 AND EXISTS (SELECT 1 FROM flags WHERE project_id = $1 AND dismissed)`, project)
		}
		if err := t.countMatches(project); err != nil {
			return err
		}
		return t.audit(a, action, project, 0, strconv.FormatInt(changed, 10))
	})
}

// MatchDecisions returns the project's decisions by digest.
func (v *View) MatchDecisions() (map[string]MatchDecision, error) {
	type row struct {
		digest   string
		decision MatchDecision
	}
	decisions := map[string]MatchDecision{}
	return decisions, viewEach(v, func(r *row) []any { return []any{&r.digest, &r.decision} },
		func(r row) error { decisions[r.digest] = r.decision; return nil },
		`SELECT digest, verdict FROM sweep_verdicts WHERE project_id = $1`, v.project)
}

// A KeptMatch is a place where the sweep once found a known identifier.
type KeptMatch struct {
	Place
	// Digest names the string, and so tells whether the place still holds it.
	Digest string
}

// KeepMatches stores matches, for the sweep to find whether or not their strings are still known.
func (s *Store) KeepMatches(ctx context.Context, a Actor, project int64, matches []KeptMatch) error {
	return s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		for _, h := range matches {
			t.exec(`INSERT INTO kept_hits (record_id, field, start_at, end_at, label, digest)
				SELECT id, CAST($3 AS BIGINT), CAST($4 AS BIGINT), CAST($5 AS BIGINT), CAST($6 AS TEXT), CAST($7 AS TEXT) FROM records WHERE project_id = $1 AND id = $2
				ON CONFLICT (record_id, field, start_at, end_at) DO UPDATE SET digest = excluded.digest`,
				project, h.Record, h.Field, h.Span.Start, h.Span.End, h.Span.Label, h.Digest)
		}
		return nil
	})
}

// KeptMatches returns what KeepMatches stored, by record.
func (v *View) KeptMatches() (map[int64][]KeptMatch, error) {
	matches := map[int64][]KeptMatch{}
	return matches, viewEach(v, func(h *KeptMatch) []any {
		return []any{&h.Record, &h.Field, &h.Span.Start, &h.Span.End, &h.Span.Label, &h.Digest}
	},
		func(h KeptMatch) error { matches[h.Record] = append(matches[h.Record], h); return nil },
		`SELECT k.record_id, k.field, k.start_at, k.end_at, k.label, k.digest FROM kept_hits k JOIN records r ON r.id = k.record_id
		WHERE r.project_id = $1 ORDER BY k.record_id, k.field, k.start_at, k.end_at`, v.project)
}
