package jobs

import (
	"context"

	"nanashi/internal/store"
)

func (x examiner) refresh(ctx context.Context, job store.RefreshJob) error {
	tools, err := x.cache.Get(ctx, job.Project)
	if err != nil || tools.Version != job.Model {
		return err // A model that went live later has a job of its own.
	}
	batch, err := x.store.Outdated(ctx, job)
	if err != nil {
		return err
	}
	for i := range batch {
		if err := ctx.Err(); err != nil {
			return err
		}
		tools.Examine(&batch[i])
	}
	return x.store.SaveRefreshed(ctx, job, batch)
}
