package store

import (
	"context"

	"nanashi/internal/review"
)

// Settings returns how a project is reviewed, for its members.
func (s *Store) Settings(ctx context.Context, a Actor, project int64) (settings review.Settings, err error) {
	err = s.readAs(ctx, a, project, Reviewer, func(t *tx) error {
		settings, err = t.settings(project)
		return err
	})
	return settings, err
}

func (t *tx) settings(project int64) (s review.Settings, err error) {
	err = t.row(`SELECT reviewers, second_share, max_rounds, uncertain_first, learning, train_every FROM projects WHERE id = $1`, project).
		scan(&s.Reviewers, &s.SecondShare, &s.MaxRounds, &s.UncertainFirst, &s.Learning, &s.TrainEvery)
	return s, err
}

// SetSettings changes how a project is reviewed, for its managers.
func (s *Store) SetSettings(ctx context.Context, a Actor, project int64, to review.Settings) error {
	return s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		if err := to.Check(); err != nil {
			return err
		}
		return t.exec(`UPDATE projects SET reviewers = $2, second_share = $3, max_rounds = $4, uncertain_first = $5, learning = $6, train_every = $7 WHERE id = $1`,
			project, to.Reviewers, to.SecondShare, to.MaxRounds, to.UncertainFirst, to.Learning, to.TrainEvery)
	})
}
