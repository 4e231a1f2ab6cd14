package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"nanashi/internal/store"
)

type jobsCommand struct {
	List  jobsListCommand  `cmd:"" help:"Show the queues, and the jobs that failed."`
	Retry jobsRetryCommand `cmd:"" help:"Have failed jobs tried again by a running serve or worker."`
}

type jobsListCommand struct {
	workspaceFlags
	JSON bool `name:"json" help:"Print JSON."`
}

func (c jobsListCommand) Run(ctx context.Context, st *store.Store) error {
	all, err := st.Jobs(ctx, store.Local)
	if err != nil {
		return err
	}
	if c.JSON {
		return json.NewEncoder(os.Stdout).Encode(all)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	row := func(format string, cells ...any) { _, _ = fmt.Fprintf(table, format+"\n", cells...) } // Flush reports a failure.
	row("kind\twaiting\trunning\tfailing\tdiscarded\tlongest wait")
	for _, q := range all.Queues {
		row("%s\t%d\t%d\t%d\t%d\t%s", q.Kind, q.Waiting, q.Running, q.Failing, q.Discarded, time.Duration(q.WaitedMillis/1000)*time.Second)
	}
	if len(all.Failed) > 0 {
		row("\njob\tkind\tproject\tstate\tattempts\tlast attempt\tcause")
	}
	for _, job := range all.Failed {
		state := "failing"
		if job.Discarded {
			state = "discarded"
		}
		row("%d\t%s\t%s\t%s\t%d\t%s\t%s", job.ID, job.Kind, job.Project, state, job.Attempts, time.UnixMilli(job.At).Format(time.DateTime), cmp.Or(job.Cause, "unknown"))
	}
	return table.Flush()
}

type jobsRetryCommand struct {
	workspaceFlags
	Job int64 `arg:"" optional:"" help:"The job's number. The default is every failed job."`
}

func (c jobsRetryCommand) Run(ctx context.Context, st *store.Store) error {
	retried, err := st.RetryJobs(ctx, store.Local, c.Job)
	switch {
	case err != nil:
		return err
	case retried == 0 && c.Job != 0:
		return fmt.Errorf("job %d is not among the failed ones: nanashi jobs list shows them", c.Job)
	}
	_, err = fmt.Println(count(int(retried), "job"), "will be tried again")
	return err
}
