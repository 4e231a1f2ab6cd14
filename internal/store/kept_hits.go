package store

import "context"

// A KeptHit is a place where the sweep once found a known identifier.
type KeptHit struct {
	Place
	// Digest names the string, and so tells whether the place still holds it.
	Digest string
}

// KeepHits stores hits, for the sweep to find whether or not their strings are still known.
func (s *Store) KeepHits(ctx context.Context, a Actor, project int64, hits []KeptHit) error {
	return s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		for _, h := range hits {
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

// KeptHits returns what KeepHits stored, by record.
func (v *View) KeptHits() (map[int64][]KeptHit, error) {
	hits := map[int64][]KeptHit{}
	return hits, viewEach(v, func(h *KeptHit) []any {
		return []any{&h.Record, &h.Field, &h.Span.Start, &h.Span.End, &h.Span.Label, &h.Digest}
	},
		func(h KeptHit) error { hits[h.Record] = append(hits[h.Record], h); return nil },
		`SELECT k.record_id, k.field, k.start_at, k.end_at, k.label, k.digest FROM kept_hits k JOIN records r ON r.id = k.record_id
		WHERE r.project_id = $1 ORDER BY k.record_id, k.field, k.start_at, k.end_at`, v.project)
}
