package jobs

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"

	"nanashi/internal/store"
	"nanashi/internal/workbench/ingest"
	"nanashi/internal/workbench/ops"
	"nanashi/internal/workbench/project"
	"nanashi/internal/workbench/release/manifest"
)

const sweepInterval = 10 * time.Minute

// A Runner is a process's part in the background work, until it is stopped.
type Runner struct {
	store   *store.Store
	process *store.Process
	// client is nil in a process that takes no jobs.
	client  *river.Client[*sql.Tx]
	ctx     context.Context
	cancel  context.CancelCauseFunc
	leads   atomic.Bool
	tending sync.WaitGroup
}

// Start examines up to workers batches at once, until ctx ends or Stop is called. With none,
// it takes no job of any kind. It fails with a *store.OtherDetectorError beside processes
// that would find other things.
func Start(ctx context.Context, st *store.Store, cache *project.Cache, reader *ingest.Service, workers int) (*Runner, error) {
	return start(ctx, st, cache, reader, store.Share{Jobs: workers, Lasting: true})
}

// Help is Start for a command that ends with its own work, so that no other relies on it.
func Help(ctx context.Context, st *store.Store, cache *project.Cache, reader *ingest.Service, workers int) (*Runner, error) {
	return start(ctx, st, cache, reader, store.Share{Jobs: workers})
}

// Follow returns a Runner that only waits for the work of others, whatever their model.
func Follow(ctx context.Context, st *store.Store) *Runner {
	r := &Runner{store: st}
	r.ctx, r.cancel = context.WithCancelCause(ctx)
	return r
}

func start(ctx context.Context, st *store.Store, cache *project.Cache, reader *ingest.Service, share store.Share) (*Runner, error) {
	share.Detector = manifest.Program() + " with " + cache.Base().String()
	r := Follow(ctx, st)
	r.process = st.NewProcess(share)
	err := r.join()
	if err == nil && share.Jobs > 0 {
		err = r.takeJobs(cache, reader, share)
	}
	if err != nil {
		r.Stop()
		return nil, err
	}
	r.every(store.Heartbeat, func(context.Context) error {
		_, err := r.tend()
		if store.MustStop(err) {
			r.cancel(err)
		}
		return err
	})
	r.every(time.Minute, cache.ForgetErased)
	r.whileLeading(sweepInterval, st.DeleteAbandonedUploads)
	r.whileLeading(sweepInterval, st.DeleteOldTasks)
	r.whileLeading(time.Minute, st.AdvanceCases)
	r.whileLeading(time.Minute, func(ctx context.Context) error {
		_, err := st.Scrub(ctx)
		return err
	})
	return r, nil
}

// join waits only if a process with another model has left an entry, to see whether it is alive.
func (r *Runner) join() error {
	for {
		if admitted, err := r.tend(); admitted || err != nil {
			return err
		}
		if err := pause(r.ctx, store.Heartbeat/4); err != nil {
			return err
		}
	}
}

func (r *Runner) tend() (admitted bool, err error) {
	err = store.Persist(r.ctx, func() error {
		standing, err := r.process.Tend(r.ctx)
		r.leads.Store(standing.Admitted && standing.Leads)
		admitted = standing.Admitted
		return err
	})
	return admitted, err
}

// every does a chore again and again. Of a run of failures it logs the first.
func (r *Runner) every(interval time.Duration, chore func(context.Context) error) {
	r.tending.Go(func() {
		for failing := false; r.ctx.Err() == nil; _ = pause(r.ctx, interval) {
			err := store.Persist(r.ctx, func() error { return withoutPanic(r.ctx, chore) })
			if err != nil && !failing && r.ctx.Err() == nil {
				slog.Error("tending the jobs failed", "error", err)
			}
			failing = err != nil
		}
	})
}

// withoutPanic logs a chore's panic by its place. The runtime would print its value, which may be record text.
func withoutPanic(ctx context.Context, chore func(context.Context) error) (err error) {
	defer func() {
		if recover() != nil {
			slog.Error("panic", "stack", ops.Stack())
			err = store.ErrPanic
		}
	}()
	return chore(ctx)
}

// whileLeading is every for a chore that one process does for all.
func (r *Runner) whileLeading(interval time.Duration, chore func(context.Context) error) {
	r.every(interval, func(ctx context.Context) error {
		for !r.leads.Load() {
			if err := pause(ctx, store.Heartbeat); err != nil {
				return err
			}
		}
		return chore(ctx)
	})
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
		return nil
	}
}

// Context ends with the Runner: when it is stopped, or for the reason that Err gives.
func (r *Runner) Context() context.Context { return r.ctx }

// Err says why the process had to stop by itself, as after an upgrade of the workspace, or is nil.
func (r *Runner) Err() error {
	if cause := context.Cause(r.ctx); store.MustStop(cause) {
		return cause
	}
	return nil
}

// Stop breaks off the running jobs, which the next Runner takes up again.
func (r *Runner) Stop() {
	r.cancel(nil)
	if r.client != nil {
		<-r.client.Stopped()
	}
	r.tending.Wait()
	if r.process != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.ctx), 2*store.Heartbeat)
		defer cancel()
		_ = r.process.Leave(ctx) // Without it, the missing heartbeat tells.
	}
}

// Wait returns once a project has no upload left to read and no record left to
// examine. progress, which may be nil, is told how many records are left.
func (r *Runner) Wait(ctx context.Context, project int64, progress func(left int64)) error {
	// A job that failed under an earlier Runner gets time to be tried again.
	const patience = 15 * time.Second
	began := time.Now()
	return r.poll(ctx, func() (done bool, err error) {
		backlog, err := r.store.Backlog(ctx, project)
		switch {
		case err != nil:
			return false, err
		case backlog.Records == 0 && !backlog.Reading:
			return true, nil
		case backlog.Failing && time.Since(began) > patience:
			return false, errors.New("a job keeps failing: mend the cause that the log gives and try again, or undo the import and repeat it")
		case progress != nil:
			progress(backlog.Records)
		}
		return false, nil
	})
}

// poll asks until the answer is done, also across a restart of the database. If the work
// is left to others and there are none, it says so once.
func (r *Runner) poll(ctx context.Context, ask func() (done bool, err error)) error {
	const firstPause, longestPause, noticeAfter = 20 * time.Millisecond, 250 * time.Millisecond, 3 * time.Second
	began, told := time.Now(), r.client != nil
	for length := firstPause; ; length = min(length*5/4, longestPause) {
		var done bool
		err := store.Persist(ctx, func() (err error) {
			if !told && time.Since(began) > noticeAfter {
				if found, err := r.store.HasWorkers(ctx); err == nil && !found {
					slog.Warn("no process takes jobs: waiting for nanashi worker")
					told = true
				}
			}
			done, err = ask()
			return err
		})
		if err != nil || done {
			return err
		}
		if err := errors.Join(r.Err(), pause(ctx, length)); err != nil {
			return err
		}
	}
}
