package store

import (
	"cmp"
	"context"
	"fmt"

	"nanashi/internal/workbench/review"
)

// Settings returns how a project is reviewed, for its members.
func (s *Store) Settings(ctx context.Context, a Actor, project int64) (review.Settings, error) {
	return valueAs(ctx, s, a, project, Reviewer, func(t *tx) (review.Settings, error) { return t.settings(project) })
}

func (t *tx) settings(project int64) (s review.Settings, err error) {
	err = t.row(`SELECT reviewers, second_share, max_rounds, uncertain_first, learning, train_every, withheld_share FROM projects WHERE id = $1`, project).
		scan(&s.Reviewers, &s.SecondShare, &s.MaxRounds, &s.UncertainFirst, &s.Learning, &s.TrainEvery, &s.WithheldShare)
	return s, err
}

// mostReviews is the largest number of people that any record needs.
func mostReviews(s review.Settings) int {
	if s.SecondShare > 0 {
		return max(s.Reviewers, 2)
	}
	return s.Reviewers
}

// SetSettings changes how a project is reviewed, for its managers. Records that
// now have enough reviews are confirmed or compared.
func (s *Store) SetSettings(ctx context.Context, a Actor, project int64, to review.Settings) error {
	err := s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		if err := to.Check(); err != nil {
			return err
		}
		from, err := t.settings(project)
		if err != nil {
			return err
		}
		// The command line sets a project up before it has members.
		if most := mostReviews(to); a != Local && most > mostReviews(from) {
			if err := t.requireMembers(project, most); err != nil {
				return err
			}
		}
		if to.Reviewers < from.Reviewers || to.SecondShare < from.SecondShare || to.MaxRounds < from.MaxRounds {
			t.exec(`UPDATE cases SET due = 0 WHERE record_id IN (SELECT id FROM records
				WHERE project_id = $1 AND state IN ('pending', 'disputed') AND reviewed_by > '')`, project)
		}
		withheldShare := *cmp.Or(to.WithheldShare, from.WithheldShare)
		t.exec(`UPDATE trials SET state = 'void' WHERE project_id = $1 AND state = 'running' AND $2`, project, withheldShare == 0)
		t.audit(a, "change-settings", project, 0, fmt.Sprintf("reviewers=%d share=%d rounds=%d learning=%t withheld=%d",
			to.Reviewers, to.SecondShare, to.MaxRounds, to.Learning, withheldShare))
		return t.exec(`UPDATE projects SET reviewers = $2, second_share = $3, max_rounds = $4, uncertain_first = $5, learning = $6, train_every = $7, withheld_share = $8 WHERE id = $1`,
			project, to.Reviewers, to.SecondShare, to.MaxRounds, to.UncertainFirst, to.Learning, to.TrainEvery, withheldShare)
	})
	if err != nil {
		return err
	}
	return s.AdvanceCases(ctx)
}
