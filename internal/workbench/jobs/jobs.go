// Package jobs does a workspace's background work: reading uploads, examining
// records, training, sweeps and releases. Several processes may run it on one workspace. A job's arguments are
// ids only, and every job can safely run twice.
package jobs

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/riverqueue/river"

	"nanashi/internal/store"
	"nanashi/internal/workbench/ingest"
	"nanashi/internal/workbench/learning/flagging"
	"nanashi/internal/workbench/ops"
	"nanashi/internal/workbench/project"
	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/review/doubts"
)

const (
	// retryDelay is short, since what fails here is mostly a busy or full disk.
	retryDelay = 2 * time.Second
	// turnDelay is how soon a job that waits for an earlier one looks again.
	turnDelay = 500 * time.Millisecond
)

func (r *Runner) takeJobs(cache *project.Cache, reader *ingest.Service, share store.Share) error {
	all := river.NewWorkers()
	addWorker(all, r.process, examiner{r.store, cache}.work)
	addWorker(all, r.process, examiner{r.store, cache}.refresh)
	addWorker(all, r.process, trainer{r.store, cache}.work)
	addWorker(all, r.process, reader.ReadUploads)
	addWorker(all, r.process, func(ctx context.Context, job store.TreatJob) error {
		_, err := r.store.TreatRecords(ctx, job.Project)
		return err
	})
	addWorker(all, r.process, flagging.Checker{Store: r.store, Projects: cache}.Work)
	addWorker(all, r.process, doubts.Counter{Store: r.store, Projects: cache}.Work)
	releases := release.New(r.store, cache)
	addWorker(all, r.process, releases.WorkSweep)
	addWorker(all, r.process, releases.WorkRelease)
	queues := map[string]river.QueueConfig{
		store.DetectQueue: {MaxWorkers: share.Jobs}, store.ReadQueue: {MaxWorkers: 1}, store.LearnQueue: {MaxWorkers: 1}, store.TrainQueue: {MaxWorkers: 1},
	}
	// A command would break these off when its own work ends.
	if share.Lasting {
		queues[store.SweepQueue], queues[store.ReleaseQueue] = river.QueueConfig{MaxWorkers: 1}, river.QueueConfig{MaxWorkers: 1}
	}
	client, err := r.store.JobClient(&river.Config{
		ID:            r.process.ID,
		Workers:       all,
		Queues:        queues,
		Logger:        slog.New(slog.DiscardHandler),
		FetchCooldown: 5 * time.Millisecond,
		// A large file takes as long as it takes. Process.Tend frees the jobs of a dead process.
		JobTimeout:           -1,
		RescueStuckJobsAfter: 24 * time.Hour,
		// The table holds little more than what is left to do. A job that failed stays until it is retried.
		CompletedJobRetentionPeriod: time.Minute,
		DiscardedJobRetentionPeriod: -1,
	})
	if err == nil {
		err = client.Start(r.ctx)
	}
	if err == nil {
		r.client = client
	}
	return err
}

func addWorker[T river.JobArgs](all *river.Workers, process *store.Process, work func(context.Context, T) error) {
	river.AddWorker(all, &worker[T]{process: process, work: work})
}

type worker[T river.JobArgs] struct {
	river.WorkerDefaults[T]
	process *store.Process
	work    func(context.Context, T) error
}

func (*worker[T]) NextRetry(job *river.Job[T]) time.Time {
	return time.Now().Add(time.Duration(job.Attempt) * retryDelay)
}

// Work keeps the value of a panic and the message of an error, which may be record text, out of the log and the job table.
func (w *worker[T]) Work(ctx context.Context, job *river.Job[T]) (err error) {
	began := time.Now()
	defer func() {
		if recover() != nil {
			slog.Error("panic", "kind", job.Kind, "job", job.ID, "stack", ops.Stack())
			err = store.ErrPanic
		}
		// Being stopped, waiting and losing the job are not attempts.
		switch {
		case err == nil:
			ops.CountJob(job.Kind, time.Since(began), false)
		case ctx.Err() != nil:
			err = river.JobSnooze(0)
		case errors.Is(err, store.ErrNotNow), errors.Is(err, store.ErrJobLost), store.MustStop(err):
			err = river.JobSnooze(turnDelay)
		default:
			slog.Error("a job failed", "kind", job.Kind, "job", job.ID, "attempt", job.Attempt, "cause", store.Cause(err))
			ops.CountJob(job.Kind, time.Since(began), true)
			err = store.JobError(err)
		}
	}()
	return w.process.Claim(ctx, job.JobRow, func(ctx context.Context) error { return w.work(ctx, job.Args) })
}
