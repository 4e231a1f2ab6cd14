package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime"

	"nanashi/internal/store"
	"nanashi/internal/workbench/ingest"
	"nanashi/internal/workbench/jobs"
	"nanashi/internal/workbench/ops"
	"nanashi/internal/workbench/project"
)

// jobFlags are shared by the commands that take a workspace's jobs.
type jobFlags struct {
	Jobs *uint16 `env:"NANASHI_JOBS" short:"j" placeholder:"N" help:"How many batches of records this process examines at once. The default follows the number of cores. 0 leaves all jobs to other processes."`
}

// share is how many batches to examine at once. By default, spare cores stay free.
func (f jobFlags) share(spare int) int {
	cores := runtime.GOMAXPROCS(0)
	if f.Jobs == nil {
		return max(cores-spare, 1)
	}
	return min(int(*f.Jobs), 4*cores) // More would only take memory.
}

// help gives a command its part in the jobs that it causes. It leaves them to the servers and
// workers of a shared database, and to running processes that use another model, unless it
// was given a model file, which would then go unused.
func (f jobFlags) help(ctx context.Context, st *store.Store, cache *project.Cache, shared, modelFile bool) (*jobs.Runner, error) {
	share := f.share(0)
	if shared && f.Jobs == nil {
		if found, err := st.HasWorkers(ctx); err != nil {
			return nil, err
		} else if found {
			share = 0
		}
	}
	runner, err := jobs.Help(ctx, st, cache, ingest.New(st), share)
	if err == nil && share == 0 && !modelFile {
		runner.Stop() // A command that only waits must not keep out workers with another model.
		return jobs.Follow(ctx, st), nil
	}
	other, differs := errors.AsType[*store.OtherDetectorError](err)
	if !differs || modelFile {
		return runner, err
	}
	if found, failed := st.HasWorkers(ctx); failed != nil || !found && share > 0 {
		return nil, errors.Join(err, failed)
	}
	fmt.Fprintln(os.Stderr, "the work is left to the running processes, which use", other.Theirs)
	return jobs.Follow(ctx, st), nil
}

type workerCommand struct {
	workspaceFlags
	jobFlags
	modelFlags
	opsFlags
}

func (c workerCommand) Run() error {
	c.startLog()
	share := c.share(0)
	if share == 0 {
		return errors.New("a worker with --jobs 0 would do nothing")
	}
	model, err := c.loadModel()
	if err != nil {
		return err
	}
	return c.inWorkspace(func(ctx context.Context, st *store.Store) error {
		return c.operate(ctx, "worker", ops.NewMonitor(st), func() error {
			runner, err := jobs.Start(ctx, st, project.NewCache(st, model), ingest.New(st), share)
			if err != nil {
				return err
			}
			defer runner.Stop()
			slog.Info("Taking jobs", "at_once", share)
			<-runner.Context().Done()
			return runner.Err()
		})
	})
}
