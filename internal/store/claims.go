package store

import (
	"context"
	"errors"

	"github.com/riverqueue/river/rivertype"
)

var (
	// ErrNotNow says that a job must wait: for an earlier one, or for its process to be admitted.
	ErrNotNow = errors.New("it is not the job's turn")
	// ErrJobLost says that a job was taken from this process, or erased with its project.
	ErrJobLost = errors.New("the job is no longer this process's")
)

type claimKey struct{}

type claim struct {
	job     int64
	process string
}

// Claim runs work as a job that River has handed to this process. Its context writes only
// while the job is still the process's, so one that was frozen and wakes does no harm.
func (p *Process) Claim(ctx context.Context, job *rivertype.JobRow, work func(context.Context) error) error {
	p.held.Store(job.ID, nil)
	defer p.held.Delete(job.ID)
	ctx = context.WithValue(ctx, claimKey{}, claim{job.ID, p.ID})
	return Persist(ctx, func() error {
		if err := p.store.read(ctx, func(t *tx) error { return p.checkTurn(t, job) }); err != nil {
			return err
		}
		return work(ctx)
	})
}

// checkTurn lets detection run side by side, and a project's other jobs of one kind in order.
// Reading goes by the import's number, since a job that is freed gets a new ID.
func (p *Process) checkTurn(t *tx, job *rivertype.JobRow) error {
	var turn bool
	err := t.row(`SELECT EXISTS (SELECT 1 FROM job_runners WHERE id = $1 AND detector = (SELECT detector FROM job_runners ORDER BY seniority LIMIT 1))`, p.ID).scan(&turn)
	if err == nil && turn && job.Queue != DetectQueue {
		err = t.row(`SELECT NOT EXISTS (SELECT 1 FROM river_job own, river_job other WHERE own.id = $1
			AND other.state IN ('available', 'retryable', 'running', 'scheduled') AND other.queue = $2 AND other.kind = $3
			AND other.args ->> 'project' = own.args ->> 'project'
			AND COALESCE(CAST(other.args ->> 'import' AS BIGINT), other.id) < COALESCE(CAST(own.args ->> 'import' AS BIGINT), own.id))`,
			job.ID, job.Queue, job.Kind).scan(&turn)
	}
	if err == nil && !turn {
		return ErrNotNow
	}
	return err
}

// holder is the process that took a job last.
func (t *tx) holder() string {
	if t.postgres {
		return `attempted_by[cardinality(attempted_by)]`
	}
	return `(attempted_by ->> (json_array_length(attempted_by) - 1))`
}

// mayWrite comes first in every transaction that writes.
func (t *tx) mayWrite() error {
	err := t.checkFormat()
	if c, inJob := t.ctx.Value(claimKey{}).(claim); inJob && err == nil {
		err = t.row(`SELECT id FROM river_job WHERE id = $1 AND state = 'running' AND `+t.holder()+` = $2`, c.job, c.process).scan(new(int64))
		if errors.Is(err, errNotFound) {
			return ErrJobLost
		}
	}
	return err
}

// strayBeats leaves River time to hand over a job that it has fetched, or to note one that is done.
const strayBeats = 5

// freeJobs frees the jobs of dead processes, and those of this one that never reached it
// because the database went away before it could answer. River's own rescuer runs only twice
// a minute, and cannot tell a long job from a dead one.
func (p *Process) freeJobs(t *tx, steady bool) error {
	jobs, err := list(t, func(c *claim) []any { return []any{&c.job, &c.process} }, `SELECT id, `+t.holder()+` FROM river_job
		WHERE state = 'running' AND (`+t.holder()+` = $1 OR $2 AND `+t.holder()+` NOT IN (SELECT id FROM job_runners)) ORDER BY id`, p.ID, steady)
	if err != nil {
		return err
	}
	strays := map[int64]int{}
	for _, c := range jobs {
		own := c.process == p.ID
		if _, held := p.held.Load(c.job); own && held {
			continue
		}
		if strays[c.job] = p.strays[c.job] + 1; own && strays[c.job] < strayBeats {
			continue
		}
		if err := t.freeJob(c, !own); err != nil {
			return err
		}
	}
	p.strays = strays
	return nil
}

// freeJob queues a job anew under another ID: River would let a holder that comes back end the
// job of its successor. A death counts as an attempt, since the job may be what caused it.
func (t *tx) freeJob(c claim, died bool) error {
	var spent bool
	err := t.row(`UPDATE river_job SET attempt = CASE WHEN $3 THEN attempt ELSE attempt - 1 END
		WHERE id = $1 AND state = 'running' AND `+t.holder()+` = $2 RETURNING attempt >= max_attempts`, c.job, c.process, died).scan(&spent)
	switch {
	case errors.Is(err, errNotFound):
		return nil // Another process was quicker.
	case err != nil:
		return err
	case spent:
		return t.exec(`UPDATE river_job SET state = 'discarded', finalized_at = attempted_at WHERE id = $1`, c.job)
	}
	const kept = `args, attempt, created_at, errors, kind, max_attempts, priority, queue, scheduled_at`
	t.exec(`INSERT INTO river_job (state, `+kept+`) SELECT 'available', `+kept+` FROM river_job WHERE id = $1`, c.job)
	return t.exec(`DELETE FROM river_job WHERE id = $1`, c.job)
}
