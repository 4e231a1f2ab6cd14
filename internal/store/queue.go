package store

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"nanashi/internal/workbench/review"
)

// leasedByOthers counts the people but user $2 who hold record r at time $3.
const leasedByOthers = `(SELECT COUNT(*) FROM reviews other WHERE other.record_id = r.id AND other.user_id <> $2 AND other.leased_until > $3)`

// The parts of the queue. Each walks an index and passes over leased records only.
// With = for BETWEEN, PostgreSQL would walk the ids instead, past every confirmed record.
const (
	queued        = `SELECT r.id, r.state, r.reviewed_by, ` + leasedByOthers + ` FROM `
	ownReviews    = queued + `reviews own CROSS JOIN records r WHERE own.project_id = $1 AND own.user_id = $2 AND r.id = own.record_id `
	ownDisputes   = ownReviews + `AND own.asked = TRUE ORDER BY own.record_id`
	ownDrafts     = ownReviews + `AND own.closed = FALSE AND r.state IN ('pending', 'escalated') ORDER BY own.record_id`
	escalations   = queued + `records r WHERE r.project_id = $1 AND r.state BETWEEN 'escalated' AND 'escalated' ORDER BY r.state, r.id`
	pendingOf     = queued + `records r WHERE r.project_id = $1 AND r.state = 'pending' AND r.reviewed_by BETWEEN $4 AND $4 ORDER BY r.reviewed_by, `
	oldestPending = pendingOf + `r.id`
	leastSure     = pendingOf + `r.uncertainty DESC, r.id`

	nextReviewerSet = `SELECT reviewed_by FROM records WHERE project_id = $1 AND state = 'pending' AND reviewed_by > $2 ORDER BY reviewed_by LIMIT 1`
)

// NextRecord returns the record that the actor should review now, or 0, and the
// project's counts. The record is not theirs until OpenRecord says so.
func (s *Store) NextRecord(ctx context.Context, a Actor, project int64, skip []int64) (id int64, counts map[review.State]int, err error) {
	if _, err := s.advanceSomeCases(ctx); err != nil {
		return 0, nil, err
	}
	err = s.readAs(ctx, a, project, Reviewer, func(t *tx) error {
		q := queue{t: t, project: project, user: a.UserID, skip: slices.Sorted(slices.Values(skip))}
		if counts, err = t.counts(project); err != nil {
			return err
		}
		if q.settings, err = t.settings(project); err != nil {
			return err
		}
		if q.manager, err = t.manages(a, project); err != nil {
			return err
		}
		id, err = q.next()
		return err
	})
	return id, counts, err
}

// A queue is a project's records as they wait for one person.
type queue struct {
	t             *tx
	project, user int64
	manager       bool
	settings      review.Settings
	skip          []int64
}

// next prefers differences, then the person's own drafts, then records that
// others have reviewed, and then new ones.
func (q queue) next() (int64, error) {
	if err := q.t.keepToIndexes(); err != nil {
		return 0, err
	}
	parts := []string{ownDisputes, ownDrafts}
	if q.manager {
		parts = []string{ownDisputes, escalations, ownDrafts}
	}
	for _, part := range parts {
		if id, err := q.first(part); id != 0 || err != nil {
			return id, err
		}
	}
	// Going from one set of reviewers to the next passes all of a person's own reviews in one step.
	for set := ""; ; {
		switch err := q.t.row(nextReviewerSet, q.project, set).scan(&set); {
		case errors.Is(err, errNotFound):
			return q.firstUnreviewed()
		case err != nil:
			return 0, err
		case strings.Contains(set, reviewedBy(q.user)):
			continue
		}
		if id, err := q.first(oldestPending, set); id != 0 || err != nil {
			return id, err
		}
	}
}

// keepToIndexes has PostgreSQL read in the order of an index, whatever its statistics
// say. They lag behind an import, and would have it sort a million records for one.
func (t *tx) keepToIndexes() error {
	if !t.postgres {
		return nil
	}
	return t.exec(`SELECT set_config(name, 'off', TRUE) FROM unnest(ARRAY['enable_sort', 'enable_incremental_sort', 'enable_seqscan']) name`)
}

func (q queue) firstUnreviewed() (int64, error) {
	if q.settings.UncertainFirst {
		return q.first(leastSure, "")
	}
	return q.first(oldestPending, "")
}

// first returns the first record of a part that has room for the person, or 0.
func (q queue) first(part string, args ...any) (int64, error) {
	type waiting struct {
		id     int64
		state  review.State
		set    string
		leased int
	}
	// The first few nearly always hold one, even with dozens of reviewers at work.
	for limit := 64; ; limit *= 4 {
		head, err := list(q.t, func(w *waiting) []any { return []any{&w.id, &w.state, &w.set, &w.leased} },
			part+` LIMIT `+strconv.Itoa(limit), append([]any{q.project, q.user, q.t.now}, args...)...)
		for _, w := range head {
			_, skipped := slices.BinarySearch(q.skip, w.id)
			if !skipped && (q.manager || w.state != review.Escalated) && review.HasRoom(w.state, q.settings.Needed(w.id), strings.Count(w.set, "<"), w.leased) {
				return w.id, nil
			}
		}
		if err != nil || len(head) < limit {
			return 0, err
		}
	}
}

func (t *tx) manages(a Actor, project int64) (bool, error) {
	role, err := t.roleIn(a, project)
	return role.Includes(Manager), err
}
