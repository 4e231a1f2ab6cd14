package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"nanashi/internal/review"
)

// Lease is how long a record stays with a reviewer after they open or save it.
const Lease = 30 * time.Minute

// queueIsFree is the condition that nobody but user $2 holds record r at time $3.
const queueIsFree = `NOT EXISTS (SELECT 1 FROM reviews other
	WHERE other.record_id = r.id AND other.user_id <> $2 AND other.leased_until > $3)`

// The queue, in order: the reviewer's own unfinished records, then all that wait.
// Each walks an index and passes over leased records only.
var queueQueries = []string{
	`SELECT r.id FROM reviews own CROSS JOIN records r
	WHERE own.project_id = $1 AND own.user_id = $2 AND own.closed = FALSE AND r.id = own.record_id AND r.state = 'pending' AND ` + queueIsFree + `
	ORDER BY own.record_id LIMIT $4`,
	`SELECT r.id FROM records r WHERE r.project_id = $1 AND r.state = 'pending' AND ` + queueIsFree + ` ORDER BY r.id LIMIT $4`,
}

// NextRecord returns the record that the actor should review now, or 0, and the
// project's counts. The record is not theirs until OpenRecord says so.
func (s *Store) NextRecord(ctx context.Context, a Actor, project int64, skip []int64) (id int64, counts map[review.State]int, err error) {
	skip = slices.Sorted(slices.Values(skip))
	err = s.readAs(ctx, a, project, Reviewer, func(t *tx) error {
		if counts, err = t.counts(project); err != nil {
			return err
		}
		for _, query := range queueQueries {
			ids, err := list(t, func(id *int64) []any { return []any{id} }, query, project, a.UserID, t.now, len(skip)+1)
			if err != nil {
				return err
			}
			for _, next := range ids {
				if _, skipped := slices.BinarySearch(skip, next); !skipped {
					id = next
					return nil
				}
			}
		}
		return nil
	})
	return id, counts, err
}

// leaseFor returns when a lease that the actor took now would end, or 0 if someone else has the record.
func (t *tx) leaseFor(a Actor, record int64) (until int64, err error) {
	err = t.row(`SELECT r.id FROM records r WHERE r.id = $1 AND `+queueIsFree, record, a.UserID, t.now).scan(new(int64))
	if errors.Is(err, errNotFound) {
		return 0, nil
	}
	return t.now + Lease.Milliseconds(), err
}

// moveReviewed is the one place where people change a record's state. That ends
// every lease and draft, though the drafts stay stored.
func (t *tx) moveReviewed(record int64, to review.State) error {
	if err := t.exec(`UPDATE reviews SET closed = TRUE, leased_until = 0 WHERE record_id = $1`, record); err != nil {
		return err
	}
	return t.exec(`UPDATE records SET state = $2, updated_at = $3 WHERE id = $1`, record, to, t.now)
}
