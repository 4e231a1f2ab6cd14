package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A JobQueue counts the jobs of one kind that have not completed.
type JobQueue struct {
	Kind      string `json:"kind" enum:"detect,doubts,lessons,read,refresh,release,sweep,train,treat"`
	Waiting   int64  `json:"waiting"`
	Running   int64  `json:"running"`
	Failing   int64  `json:"failing" doc:"These have failed, and will be tried again."`
	Discarded int64  `json:"discarded" doc:"These have used up their attempts, and wait for a retry."`
	// WaitedMillis is of the job that has been due for longest.
	WaitedMillis int64 `json:"waitedMs"`
}

// A FailedJob is one whose last attempt failed.
type FailedJob struct {
	ID        int64  `json:"id"`
	Kind      string `json:"kind" enum:"detect,doubts,lessons,read,refresh,release,sweep,train,treat"`
	ProjectID int64  `json:"projectId"`
	Project   string `json:"project"`
	Attempts  int    `json:"attempts"`
	Discarded bool   `json:"discarded"`
	At        int64  `json:"at" doc:"When the last attempt began."`
	Cause     string `json:"cause" doc:"Fixed words, or empty if they are not known."`
}

// Jobs is the background work of the workspace.
type Jobs struct {
	Queues []JobQueue  `json:"queues" nullable:"false"`
	Failed []FailedJob `json:"failed" nullable:"false" doc:"The first 100, discarded ones before the others."`
}

// ProjectJobs says whether a project's background work is stuck.
type ProjectJobs struct {
	Failed  int64 `json:"failed" doc:"Jobs that keep failing or were discarded."`
	Stalled bool  `json:"stalled" doc:"Jobs are due, and no process has worked on any for a minute."`
}

const (
	// River leaves a job available, not retryable, if its next attempt is soon.
	jobFailing   = `(state IN ('available', 'retryable', 'scheduled') AND errors IS NOT NULL)`
	jobFailed    = `(state = 'discarded' OR ` + jobFailing + `)`
	projectOfJob = `CAST(args ->> 'project' AS BIGINT)`

	failedJobsListed = 100
	attemptsOfARetry = 3
	stalledAfter     = time.Minute
	// causePrefix tells a Cause from the messages that River stores itself.
	causePrefix = "cause: "
)

// JobError is the error to leave in a job's row.
func JobError(err error) error { return errors.New(causePrefix + Cause(err)) }

// jobMillis turns one of River's times into Unix milliseconds.
func (t *tx) jobMillis(column string) string {
	if t.postgres {
		return `CAST(EXTRACT(EPOCH FROM ` + column + `) * 1000 AS BIGINT)`
	}
	return `CAST(unixepoch(` + column + `, 'subsec') * 1000 AS BIGINT)`
}

// jobQueues has an entry for every kind, so that a metric falls to zero and does not vanish.
// Grouping by an expression keeps SQLite off the index of kinds, which holds the completed jobs too.
func (t *tx) jobQueues() ([]JobQueue, error) {
	queues, err := list(t, func(q *JobQueue) []any {
		return []any{&q.Kind, &q.Waiting, &q.Running, &q.Failing, &q.Discarded, &q.WaitedMillis}
	}, `SELECT kind || '', COUNT(*) FILTER (WHERE state IN ('available', 'retryable', 'scheduled') AND errors IS NULL), COUNT(*) FILTER (WHERE state = 'running'),
			COUNT(*) FILTER (WHERE `+jobFailing+`), COUNT(*) FILTER (WHERE state = 'discarded'),
			COALESCE(CAST($1 AS BIGINT) - `+t.jobMillis(`MIN(scheduled_at) FILTER (WHERE state = 'available')`)+`, 0)
		FROM river_job WHERE state IN ('available', 'retryable', 'scheduled', 'running', 'discarded') GROUP BY kind || ''`, t.now)
	for i := range queues {
		queues[i].WaitedMillis = max(queues[i].WaitedMillis, 0)
	}
	for _, kind := range []string{DetectJob{}.Kind(), DoubtJob{}.Kind(), LearnJob{}.Kind(), ReadJob{}.Kind(), RefreshJob{}.Kind(), ReleaseJob{}.Kind(), SweepJob{}.Kind(), TrainJob{}.Kind(), TreatJob{}.Kind()} {
		if !slices.ContainsFunc(queues, func(q JobQueue) bool { return q.Kind == kind }) {
			queues = append(queues, JobQueue{Kind: kind})
		}
	}
	slices.SortFunc(queues, func(a, b JobQueue) int { return strings.Compare(a.Kind, b.Kind) })
	return queues, err
}

func (t *tx) failedJobs() ([]FailedJob, error) {
	lastError := `errors -> -1`
	if t.postgres {
		lastError = `errors[array_upper(errors, 1)]`
	}
	failed, err := list(t, func(j *FailedJob) []any {
		return []any{&j.ID, &j.Kind, &j.ProjectID, &j.Project, &j.Attempts, &j.Discarded, &j.At, &j.Cause}
	}, fmt.Sprintf(`SELECT id, kind, COALESCE(%[1]s, 0), COALESCE((SELECT name FROM projects p WHERE p.id = %[1]s), ''), attempt, state = 'discarded',
			%s, COALESCE(%s ->> 'error', '')
		FROM river_job WHERE %s ORDER BY state = 'discarded' DESC, id LIMIT %d`,
		projectOfJob, t.jobMillis(`COALESCE(attempted_at, created_at)`), lastError, jobFailed, failedJobsListed))
	for i := range failed {
		cause, isCause := strings.CutPrefix(failed[i].Cause, causePrefix)
		if failed[i].Cause = ""; isCause {
			failed[i].Cause = cause
		}
	}
	return failed, err
}

// Jobs is for an administrator.
func (s *Store) Jobs(ctx context.Context, a Actor) (jobs Jobs, err error) {
	if err := a.requireAdmin(); err != nil {
		return jobs, err
	}
	err = s.read(ctx, func(t *tx) error {
		if jobs.Queues, err = t.jobQueues(); err == nil {
			jobs.Failed, err = t.failedJobs()
		}
		return err
	})
	return jobs, err
}

// ProjectJobs is for a project's managers. Their pages keep asking, so it leaves
// out the first quick retries, which only a scan of the whole queue would find.
func (s *Store) ProjectJobs(ctx context.Context, a Actor, project int64) (jobs ProjectJobs, err error) {
	err = s.readAs(ctx, a, project, Manager, func(t *tx) error {
		return t.row(`SELECT (SELECT COUNT(*) FROM river_job WHERE state IN ('retryable', 'discarded') AND `+projectOfJob+` = $1),
			CASE WHEN EXISTS (SELECT 1 FROM river_job WHERE state = 'running')
				OR (SELECT `+t.jobMillis(`MAX(finalized_at)`)+` FROM river_job WHERE state = 'completed' AND finalized_at IS NOT NULL) > $2 THEN FALSE
			ELSE EXISTS (SELECT 1 FROM river_job WHERE state = 'available' AND `+projectOfJob+` = $1 AND `+t.jobMillis(`scheduled_at`)+` <= $2) END`,
			project, t.now-stalledAfter.Milliseconds()).scan(&jobs.Failed, &jobs.Stalled)
	})
	return jobs, err
}

// RetryJobs has a failed job tried again, or all of them if job is 0. It is for an administrator.
func (s *Store) RetryJobs(ctx context.Context, a Actor, job int64) (retried int64, err error) {
	if err := a.requireAdmin(); err != nil {
		return 0, err
	}
	var projects []int64
	err = s.read(ctx, func(t *tx) error {
		projects, err = list(t, integer,
			`SELECT DISTINCT `+projectOfJob+` FROM river_job WHERE `+jobFailed+` AND CAST($1 AS BIGINT) IN (0, id)`, job)
		return err
	})
	for _, project := range projects {
		err = errors.Join(err, s.writeIn(ctx, project, func(t *tx) error {
			n, err := t.retryJobs(a, project, job)
			retried += n
			return err
		}))
	}
	return retried, err
}

// RetryProjectJobs has all the failed jobs of a project tried again, for its managers.
func (s *Store) RetryProjectJobs(ctx context.Context, a Actor, project int64) (retried int64, err error) {
	err = s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		retried, err = t.retryJobs(a, project, 0)
		return err
	})
	return retried, err
}

// retryJobs is one statement, where River's own retry takes one for each job.
func (t *tx) retryJobs(a Actor, project, job int64) (int64, error) {
	retried, err := t.changed(fmt.Sprintf(`UPDATE river_job SET state = 'available', scheduled_at = CURRENT_TIMESTAMP, finalized_at = NULL, errors = NULL,
			max_attempts = CASE WHEN max_attempts < attempt + %[1]d THEN attempt + %[1]d ELSE max_attempts END
		WHERE %s AND %s = $1 AND CAST($2 AS BIGINT) IN (0, id)`, attemptsOfARetry, jobFailed, projectOfJob), project, job)
	if err != nil || retried == 0 {
		return 0, err
	}
	return retried, t.audit(a, "retry-jobs", project, 0, strconv.FormatInt(retried, 10))
}
