package store

import "nanashi/internal/workbench/review"

// counts returns how many of a project's records are in each state, zeros included.
func (t *tx) counts(project int64) (map[review.State]int, error) {
	return t.countsOf(`SELECT state, records FROM state_counts WHERE project_id = $1`, project)
}

// countsOf takes a query for states and their numbers.
func (t *tx) countsOf(query string, args ...any) (map[review.State]int, error) {
	type count struct {
		state   review.State
		records int
	}
	rows, err := list(t, func(c *count) []any { return []any{&c.state, &c.records} }, query, args...)
	counts := map[review.State]int{review.Detecting: 0, review.Pending: 0, review.Disputed: 0, review.Escalated: 0, review.Confirmed: 0, review.Held: 0, review.Automatic: 0}
	for _, c := range rows {
		counts[c.state] = c.records
	}
	return counts, err
}
