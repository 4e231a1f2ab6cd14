package store

import "context"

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
			err := t.exec(`INSERT INTO kept_hits (record_id, field, start_at, end_at, label, digest)
				SELECT id, CAST($3 AS BIGINT), CAST($4 AS BIGINT), CAST($5 AS BIGINT), CAST($6 AS TEXT), CAST($7 AS TEXT) FROM records WHERE project_id = $1 AND id = $2
				ON CONFLICT (record_id, field, start_at, end_at) DO UPDATE SET digest = excluded.digest`,
				project, h.Record, h.Field, h.Span.Start, h.Span.End, h.Span.Label, h.Digest)
			if err != nil {
				return err
			}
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
