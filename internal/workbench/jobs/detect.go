package jobs

import (
	"context"

	"nanashi/internal/detect"
	"nanashi/internal/store"
	"nanashi/internal/workbench/ops"
	"nanashi/internal/workbench/project"
)

type examiner struct {
	store *store.Store
	cache *project.Cache
}

func (x examiner) work(ctx context.Context, job store.DetectJob) error {
	batch, err := x.store.Unexamined(ctx, job)
	if err != nil || len(batch) == 0 {
		return err
	}
	tools, err := x.cache.Get(ctx, job.Project)
	if err != nil {
		return err
	}
	for i := range batch {
		if err := ctx.Err(); err != nil {
			return err
		}
		e := &batch[i]
		tools.Examine(e)
		if e.Known != nil {
			known := detect.KnownOf(e.Known)
			known.Learn(e.Record, e.Findings)
			e.Candidates = tools.Detector.Resolve(e.Record, e.Findings, known)
		}
	}
	if err = x.store.SaveFindings(ctx, job.Project, batch); err == nil {
		ops.CountDetected(len(batch))
	}
	return err
}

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
