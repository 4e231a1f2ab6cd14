package store

import (
	"context"
	"database/sql"

	"github.com/riverqueue/river/riverdriver"
)

// A peekingDriver looks into a queue before River fetches from it. On SQLite a fetch compiles a
// long statement and takes the write lock, which would cost an idle server a tenth of a core.
type peekingDriver struct {
	riverdriver.Driver[*sql.Tx]
	hasJob *sql.Stmt
}

func newPeekingDriver(db *sql.DB) (peekingDriver, error) {
	// The statement is closed with the database.
	hasJob, err := db.Prepare(`SELECT EXISTS (SELECT 1 FROM river_job WHERE state = 'available' AND queue = ?)`)
	return peekingDriver{jobDriver(false, db), hasJob}, err
}

func (d peekingDriver) GetExecutor() riverdriver.Executor {
	return peekingExecutor{d.Driver.GetExecutor(), d.hasJob}
}

type peekingExecutor struct {
	riverdriver.Executor
	hasJob *sql.Stmt
}

func (e peekingExecutor) JobGetAvailable(ctx context.Context, params *riverdriver.JobGetAvailableParams) (*riverdriver.JobGetAvailableResult, error) {
	var found bool
	if err := e.hasJob.QueryRowContext(ctx, params.Queue).Scan(&found); err == nil && !found {
		return &riverdriver.JobGetAvailableResult{}, nil
	}
	return e.Executor.JobGetAvailable(ctx, params)
}
