package ops

import (
	"testing"

	"nanashi/internal/testkit/storetest"
)

// BenchmarkTotals is the database's part of a scrape, with 100,000 jobs waiting.
func BenchmarkTotals(b *testing.B) {
	place := storetest.NewPlace(b)
	st := place.Open(b)
	if _, err := place.SQL(b).ExecContext(b.Context(), `WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 100000)
		INSERT INTO river_job (kind, queue, args, max_attempts) SELECT 'detect', 'detect', '{"project":1}', 25 FROM numbers`); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if totals, err := st.Totals(b.Context()); err != nil || totals.Queues[0].Waiting != 100_000 {
			b.Fatal(totals, err)
		}
	}
}
