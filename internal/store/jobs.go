package store

import (
	"context"
	"database/sql"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
)

// The job queues. Reading has its own, so that detection goes on beside it.
const (
	DetectQueue = "detect"
	ReadQueue   = "read"
)

// A DetectJob examines those of a project's records from First to Last that have no findings.
type DetectJob struct {
	Project int64 `json:"project"`
	First   int64 `json:"first"`
	Last    int64 `json:"last"`
}

// A ReadJob reads the uploads of an import.
type ReadJob struct {
	Project int64 `json:"project"`
	Import  int64 `json:"import"`
}

// A TreatJob completes a change of columns whose request was broken off.
type TreatJob struct {
	Project int64 `json:"project"`
}

// Kind names the job for River.
func (DetectJob) Kind() string { return "detect" }

// Kind names the job for River.
func (ReadJob) Kind() string { return "read" }

// Kind names the job for River.
func (TreatJob) Kind() string { return "treat" }

func jobDriver(postgres bool, db *sql.DB) riverdriver.Driver[*sql.Tx] {
	if postgres {
		return riverdatabasesql.New(db)
	}
	return riversqlite.New(db)
}

// A jobInserter has no database of its own: a job is only ever inserted in the
// transaction that makes it necessary.
func jobInserter(postgres bool) func() (*river.Client[*sql.Tx], error) {
	return sync.OnceValues(func() (*river.Client[*sql.Tx], error) {
		return river.NewClient(jobDriver(postgres, nil), &river.Config{Logger: slog.New(slog.DiscardHandler)})
	})
}

var jobInserters = map[bool]func() (*river.Client[*sql.Tx], error){false: jobInserter(false), true: jobInserter(true)}

func (t *tx) enqueue(job river.JobArgs, options river.InsertOpts) error {
	client, err := jobInserters[t.postgres]()
	if err == nil {
		_, err = client.InsertTx(t.ctx, t.sql, job, &options)
	}
	return withoutData(err)
}

// JobClient returns a River client that works on this database.
func (s *Store) JobClient(config *river.Config) (*river.Client[*sql.Tx], error) {
	// Only an idle queue waits this long. Dozens of processes may be asking one PostgreSQL.
	config.PollOnly, config.FetchPollInterval = true, 100*time.Millisecond
	if s.postgres {
		config.FetchPollInterval = 500 * time.Millisecond
		return river.NewClient(jobDriver(true, s.writer), config)
	}
	driver, err := newPeekingDriver(s.writer)
	if err != nil {
		return nil, err
	}
	return river.NewClient[*sql.Tx](driver, config)
}

// A Backlog is the work that the machine has left in a project.
type Backlog struct {
	// Records counts those that wait for detection.
	Records int64
	// Reading says that uploads are still to be read.
	Reading bool
	// Failing says that a job has failed several times, or that none is left to do the work.
	Failing bool
}

// Backlog is for the background jobs and the command line.
func (s *Store) Backlog(ctx context.Context, project int64) (b Backlog, err error) {
	err = s.read(ctx, func(t *tx) error {
		return t.row(`SELECT COALESCE((SELECT records FROM state_counts WHERE project_id = $1 AND state = 'detecting'), 0),
			EXISTS (SELECT 1 FROM imports WHERE project_id = $1 AND state = 'reading' AND command = ''),
			NOT EXISTS (SELECT 1 FROM river_job WHERE state IN ('available', 'running', 'retryable', 'scheduled'))
			OR EXISTS (SELECT 1 FROM river_job WHERE state IN ('available', 'retryable') AND attempt >= 3 AND errors IS NOT NULL)`,
			project).scan(&b.Records, &b.Reading, &b.Failing)
	})
	return b, err
}
