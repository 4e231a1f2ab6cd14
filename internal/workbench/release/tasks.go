package release

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"nanashi/internal/fault"
	"nanashi/internal/format/output"
	"nanashi/internal/replace"
	"nanashi/internal/store"
	"nanashi/internal/workbench/ops"
)

// StartSweep has the list of matches made anew in the background.
func (s *Service) StartSweep(ctx context.Context, actor store.Actor, projectID int64, unreviewed bool) (store.Task, error) {
	return s.store.StartTask(ctx, actor, projectID, store.Sweeping(unreviewed), store.TaskChoices{Unreviewed: unreviewed}, true)
}

// WorkSweep does the job of StartSweep.
func (s *Service) WorkSweep(ctx context.Context, job store.SweepJob) error {
	return s.runTask(ctx, job.Project, job.Task, func(ctx context.Context, run *store.TaskRun) error {
		return s.bringSweepUpToDate(ctx, run.Actor, job.Project, run.Unreviewed)
	})
}

// StartRelease has a release made in the background, and its zip kept until it is collected.
// A key file is never stored, so with one this process does the work, and no job.
func (s *Service) StartRelease(ctx context.Context, actor store.Actor, projectID int64, choices store.TaskChoices, key *replace.Key) (store.Task, error) {
	task, err := s.store.StartTask(ctx, actor, projectID, store.MakingRelease, choices, key == nil)
	if err == nil && key != nil {
		go func() {
			if err := s.makeAndKeep(context.WithoutCancel(ctx), projectID, task.ID, key); err != nil {
				slog.Error("a release failed", "project", projectID, "cause", store.Cause(err))
			}
		}()
	}
	return task, err
}

// WorkRelease does the job of StartRelease.
func (s *Service) WorkRelease(ctx context.Context, job store.ReleaseJob) error {
	return s.makeAndKeep(ctx, job.Project, job.Task, nil)
}

func (s *Service) makeAndKeep(ctx context.Context, projectID, task int64, key *replace.Key) error {
	return s.runTask(ctx, projectID, task, func(ctx context.Context, run *store.TaskRun) error {
		zip, err := output.NewSealed()
		if err != nil {
			return err
		}
		defer zip.Discard()
		made, err := s.Make(ctx, run.Actor, projectID, Options{Unreviewed: run.Unreviewed, Key: key, OwnKey: run.OwnKey, Language: run.Language, Zone: run.Zone}, &Download{To: zip})
		if err != nil {
			return err
		}
		return run.KeepZip(ctx, made.Manifest.Release, zip.Reader())
	})
}

// runTask stores the progress of work, and its end. A refusal is the task's result, and no
// failure of the job. A task whose process is stopped stays as it is, for the next to take up.
func (s *Service) runTask(ctx context.Context, projectID, task int64, work func(context.Context, *store.TaskRun) error) error {
	run, err := s.store.RunTask(ctx, projectID, task)
	if err == nil {
		failure := metered(ctx, run, work)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		err = run.End(ctx, failure)
		if _, refused := errors.AsType[*fault.Error](failure); err == nil && !refused {
			err = failure
		}
	}
	if errors.Is(err, store.ErrTaskGone) {
		return nil
	}
	return err
}

// metered reports while work runs, and stops it if the task is no longer wanted.
func metered(ctx context.Context, run *store.TaskRun, work func(context.Context, *store.TaskRun) error) (err error) {
	const reportEvery = time.Second
	progress := new(meter)
	working, stop := context.WithCancel(context.WithValue(ctx, meterKey{}, progress))
	var reporting sync.WaitGroup
	defer reporting.Wait()
	defer stop()
	reporting.Go(func() {
		for {
			select {
			case <-working.Done():
				return
			case <-time.After(reportEvery):
			}
			if errors.Is(run.Report(ctx, progress.read()), store.ErrTaskGone) {
				stop()
			}
		}
	})
	defer func() {
		// The value of a panic may be record text.
		if recover() != nil {
			slog.Error("panic", "stack", ops.Stack())
			err = store.ErrPanic
		}
	}()
	return work(working, run)
}

// Outlook is Store.Outlook with what the project's table requires.
func (s *Service) Outlook(ctx context.Context, actor store.Actor, projectID int64) (store.Outlook, error) {
	outlook, err := s.store.Outlook(ctx, actor, projectID)
	if err != nil || outlook.Release == nil {
		return outlook, err
	}
	return outlook, s.store.View(ctx, actor, projectID, store.Manager, func(view *store.View) error {
		_, table, err := tableOf(view)
		outlook.Release.NeedsRare = err == nil && table.Standard() == replace.Tokumei
		return err
	})
}
