package store

import (
	"context"
	"database/sql"

	"nanashi/internal/workbench/review"
)

// Ready checks that the database answers, and that no newer nanashi has upgraded it meanwhile.
func (s *Store) Ready(ctx context.Context) error { return s.read(ctx, (*tx).checkFormat) }

// Pools returns the pools of connections by name, for their statistics alone.
func (s *Store) Pools() map[string]*sql.DB {
	return map[string]*sql.DB{"read": s.readers, "write": s.writer}
}

// Totals are the figures of the whole workspace.
type Totals struct {
	Records map[review.State]int
	Queues  []JobQueue
}

// Totals reads no record, and of the jobs only those that have not completed.
func (s *Store) Totals(ctx context.Context) (totals Totals, err error) {
	err = s.read(ctx, func(t *tx) error {
		totals.Records, err = t.countsOf(`SELECT state, CAST(SUM(records) AS BIGINT) FROM state_counts
			WHERE project_id IN (SELECT id FROM projects) GROUP BY state`)
		if err == nil {
			totals.Queues, err = t.jobQueues()
		}
		return err
	})
	return totals, err
}
