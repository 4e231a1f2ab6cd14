package store

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"nanashi/internal/fault"
)

// A process gives a sign of life every Heartbeat, and counts as dead after deadAfter
// without one. Only a process that has itself had no gap of deadAfter/2 for as long may
// say so: the database may have been away for everyone.
const (
	Heartbeat = time.Second
	deadAfter = 8 * time.Second
)

// clock is the time on which all processes agree, in Unix milliseconds. Those of a
// SQLite workspace are on one machine.
func (t *tx) clock() (now int64, err error) {
	if !t.postgres {
		return t.now, nil
	}
	err = t.row(`SELECT CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)`).scan(&now)
	return now, err
}

// A Share says what a process does for a workspace.
type Share struct {
	// Detector names all that findings depend on besides the workspace.
	Detector string
	// Jobs is how many batches it examines at once. With 0 it takes no job.
	Jobs int
	// Lasting is false for a command that ends with its own work.
	Lasting bool
}

// A Process is this one's entry among those of a workspace. All must have the same
// Detector, and the one that joined first decides which.
type Process struct {
	ID    string
	store *Store
	share Share
	// held has the IDs of the jobs at work, and strays counts for how many heartbeats
	// the database has given this process a job that is not among them.
	held   sync.Map
	strays map[int64]int
}

// NewProcess returns a process that joins with its first Tend.
func (s *Store) NewProcess(share Share) *Process {
	return &Process{ID: rand.Text(), store: s, share: share}
}

// A Standing is a process's place among the others.
type Standing struct {
	// Admitted is false while an earlier process with another Detector may still be alive.
	Admitted bool
	// Leads is true for one of the processes that take jobs.
	Leads bool
}

// An OtherDetectorError says that running processes would find other things than this one.
type OtherDetectorError struct{ Theirs, Ours string }

func (e *OtherDetectorError) Error() string {
	return "the workspace's running processes use " + e.Theirs + ", and this one " + e.Ours +
		": give all the same version, --model and --fast, or stop the others first"
}

// Tend gives a sign of life, and frees the jobs that nobody works on. An error for which
// MustStop is true ends the process's part. It is not safe for concurrent use.
func (p *Process) Tend(ctx context.Context) (standing Standing, err error) {
	var joined, watched bool
	err = p.store.read(ctx, func(t *tx) error {
		if err := t.checkFormat(); err != nil {
			return err
		}
		return t.row(`SELECT EXISTS (SELECT 1 FROM job_runners WHERE id = $1),
			EXISTS (SELECT 1 FROM job_runners WHERE id <> $1) OR EXISTS (SELECT 1 FROM river_job WHERE state = 'running')`, p.ID).scan(&joined, &watched)
	})
	switch {
	case err != nil:
		return standing, err
	case !joined:
		if err := p.store.writeUnlocked(ctx, p.join); err != nil {
			return standing, err
		}
	case !watched && !p.store.postgres:
		// A laptop's idle server leaves the disk alone.
		return Standing{Admitted: true, Leads: p.share.Jobs > 0}, nil
	}
	err = p.store.writeUnlocked(ctx, func(t *tx) error {
		steady, err := p.beat(t)
		if errors.Is(err, errNotFound) {
			return nil // It was given up for dead this moment, and joins again with the next.
		}
		if err == nil {
			err = p.freeJobs(t, steady)
		}
		if err == nil {
			standing, err = p.standing(t)
		}
		return err
	})
	return standing, err
}

// join takes turns with other newcomers only, so that it makes no reviewer wait.
func (p *Process) join(t *tx) error {
	if t.postgres {
		t.exec(`SELECT pg_advisory_xact_lock(CAST($1 AS INTEGER), -2)`, lockClass)
	}
	now, err := t.clock()
	if err != nil {
		return err
	}
	return t.exec(`INSERT INTO job_runners (id, seniority, detector, jobs, lasting, alive_at, steady_since)
		VALUES ($1, (SELECT COALESCE(MAX(seniority), 0) + 1 FROM job_runners), $2, $3, $4, $5, $5) ON CONFLICT DO NOTHING`,
		p.ID, p.share.Detector, p.share.Jobs, p.share.Lasting, now)
}

// beat reports whether the process may judge others, and if so removes the dead.
func (p *Process) beat(t *tx) (steady bool, err error) {
	now, err := t.clock()
	if err != nil {
		return false, err
	}
	var since int64
	if err := t.row(`UPDATE job_runners SET steady_since = CASE WHEN alive_at BETWEEN $3 AND $2 THEN steady_since ELSE $2 END, alive_at = $2
		WHERE id = $1 RETURNING steady_since`, p.ID, now, now-deadAfter.Milliseconds()/2).scan(&since); err != nil || now-since < deadAfter.Milliseconds() {
		return false, err
	}
	// A heartbeat far ahead is from before the clock was set back.
	return true, t.exec(`DELETE FROM job_runners WHERE alive_at NOT BETWEEN $1 AND $2`, now-deadAfter.Milliseconds(), now+deadAfter.Milliseconds())
}

func (p *Process) standing(t *tx) (s Standing, err error) {
	var ruling string
	var alive bool
	err = t.row(`SELECT eldest.detector, eldest.alive_at > own.steady_since AND eldest.alive_at <= own.alive_at,
			own.jobs > 0 AND NOT EXISTS (SELECT 1 FROM job_runners WHERE jobs > 0 AND seniority < own.seniority)
		FROM job_runners own, job_runners eldest WHERE own.id = $1 ORDER BY eldest.seniority LIMIT 1`, p.ID).scan(&ruling, &alive, &s.Leads)
	if s.Admitted = ruling == p.share.Detector; err == nil && !s.Admitted && alive {
		err = &OtherDetectorError{Theirs: ruling, Ours: p.share.Detector}
	}
	return s, err
}

// MustStop reports whether an error of Tend says that the process may not go on.
func MustStop(err error) bool {
	_, other := errors.AsType[*OtherDetectorError](err)
	refusal, refused := errors.AsType[*fault.Error](err)
	return other || refused && refusal.Code == newerWorkspace
}

// Leave spares the others from waiting for the process to be found dead.
func (p *Process) Leave(ctx context.Context) error {
	return p.store.writeUnlocked(ctx, func(t *tx) error { return t.exec(`DELETE FROM job_runners WHERE id = $1`, p.ID) })
}

// HasWorkers reports whether a server or worker that takes jobs has lately given a sign of life.
func (s *Store) HasWorkers(ctx context.Context) (found bool, err error) {
	err = s.read(ctx, func(t *tx) error {
		now, err := t.clock()
		if err != nil {
			return err
		}
		return t.row(`SELECT EXISTS (SELECT 1 FROM job_runners WHERE lasting AND jobs > 0 AND alive_at >= $1)`, now-deadAfter.Milliseconds()).scan(&found)
	})
	return found, err
}
