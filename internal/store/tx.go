package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"nanashi/internal/workbench/audit"
)

// A tx is one transaction. Its statements number their arguments $1, $2, …, and
// keep to the SQL that SQLite and PostgreSQL share.
type tx struct {
	ctx      context.Context
	sql      *sql.Tx
	postgres bool
	pipeline Pipeline
	// now is the time at which it began, in Unix milliseconds.
	now int64
	// compiled holds SQLite's statements, which take longer to compile than to run.
	// PostgreSQL's driver keeps its own.
	compiled map[string]*sql.Stmt
	// entries are for the audit log, and are written just before the commit.
	entries []audit.Entry
	// failed is the error of a statement that changes rows. Every later statement returns it, and
	// so does the commit, so a run of them needs no check in between.
	failed error
	// recentReviews is set by giveWay.
	recentReviews int
	// keepsSweep is set by work that changes nothing that a sweep reads.
	keepsSweep bool
}

// A writeLock says which other writers a transaction excludes: a positive one those
// of that project. Writers that could meet take turns, as all do on SQLite.
type writeLock int64

const (
	wholeWorkspace writeLock = 0
	noLock         writeLock = -1
)

// write runs work while nobody else writes, in a transaction that is on disk when write returns.
func (s *Store) write(ctx context.Context, work func(*tx) error) error {
	return s.transact(ctx, s.writer, wholeWorkspace, work)
}

// writeIn is write for work that stays within one project.
func (s *Store) writeIn(ctx context.Context, project int64, work func(*tx) error) error {
	return s.transact(ctx, s.writer, writeLock(max(project, 1)), work)
}

// writeUnlocked is write for statements that are right whatever else is being written.
func (s *Store) writeUnlocked(ctx context.Context, work func(*tx) error) error {
	return s.transact(ctx, s.writer, noLock, work)
}

// read runs work on one consistent view.
func (s *Store) read(ctx context.Context, work func(*tx) error) error {
	return s.transact(ctx, s.readers, noLock, work)
}

// value is read for work that returns one.
func value[T any](ctx context.Context, s *Store, work func(*tx) (T, error)) (result T, err error) {
	err = s.read(ctx, func(t *tx) error {
		result, err = work(t)
		return err
	})
	return result, err
}

func (s *Store) transact(ctx context.Context, db *sql.DB, lock writeLock, work func(*tx) error) error {
	t := &tx{ctx: ctx, postgres: s.postgres, pipeline: s.pipeline, compiled: map[string]*sql.Stmt{}}
	defer t.rest(time.Now())
	done, err := s.takeTurn(ctx, lock)
	if err != nil {
		return err
	}
	defer done()
	if t.sql, err = s.begin(ctx, db, lock); err != nil {
		return withoutData(err)
	}
	defer t.sql.Rollback() //nolint:errcheck // Fails only after a commit.
	t.now = s.Now().UnixMilli()
	if db == s.writer {
		if err := t.mayWrite(); err != nil {
			return err
		}
	}
	if err := work(t); t.failed != nil && !errors.Is(err, t.failed) {
		return t.failed
	} else if err != nil {
		return err
	}
	if lock > wholeWorkspace && !t.keepsSweep {
		if err := t.outdateSweeps(int64(lock)); err != nil {
			return err
		}
	}
	if _, err := t.writeAudit(); err != nil {
		return err
	}
	return withoutData(t.sql.Commit())
}

func (s *Store) begin(ctx context.Context, db *sql.DB, lock writeLock) (*sql.Tx, error) {
	if s.postgres {
		return s.beginOnPostgres(ctx, db, lock)
	}
	return db.BeginTx(ctx, &sql.TxOptions{ReadOnly: db == s.readers})
}

// compile respells the arguments, since SQLite would number $2 before $1 by their order.
func (t *tx) compile(query string) (statement *sql.Stmt, err error) {
	if statement = t.compiled[query]; statement == nil {
		statement, err = t.sql.PrepareContext(t.ctx, strings.ReplaceAll(query, "$", "?"))
		t.compiled[query] = statement
	}
	return statement, err
}

// query returns rows that must be closed before the same query, or on PostgreSQL any other, is run.
func (t *tx) query(query string, args ...any) (rows *sql.Rows, err error) {
	if t.failed != nil {
		return nil, t.failed
	}
	if t.postgres {
		query, args = forPostgres(query, args)
		rows, err = t.sql.QueryContext(t.ctx, query, args...)
		return rows, withoutData(err)
	}
	statement, err := t.compile(query)
	if err == nil {
		rows, err = statement.QueryContext(t.ctx, args...)
	}
	return rows, err
}

func (t *tx) exec(query string, args ...any) error {
	_, err := t.changed(query, args...)
	return err
}

// changed is exec that counts the rows.
func (t *tx) changed(query string, args ...any) (_ int64, err error) {
	if t.failed != nil {
		return 0, t.failed
	}
	var result sql.Result
	if t.postgres {
		query, args = forPostgres(query, args)
		result, err = t.sql.ExecContext(t.ctx, query, args...)
	} else if statement, failed := t.compile(query); failed != nil {
		err = failed
	} else {
		result, err = statement.ExecContext(t.ctx, args...)
	}
	if t.failed = withoutData(err); err != nil {
		return 0, t.failed
	}
	return result.RowsAffected()
}

// giveWay makes a batch of background work rest after its commit if people are busy in the
// project. They write in many short transactions, each of which would wait for a whole batch.
func (t *tx) giveWay(project int64) error {
	const lately, most = 5 * time.Second, 40
	return t.row(`SELECT COUNT(*) FROM (SELECT 1 FROM reviews WHERE project_id = $1 AND first_at > $2 LIMIT $3) recent`,
		project, t.now-lately.Milliseconds(), most).scan(&t.recentReviews)
}

// rest lasts a tenth of the transaction's time for each recent review, so that one
// reviewer hardly slows an import, and dozens leave it a fifth of the lock.
func (t *tx) rest(began time.Time) {
	const longest = time.Second
	if t.recentReviews == 0 {
		return
	}
	select {
	case <-t.ctx.Done():
	case <-time.After(min(time.Since(began)*time.Duration(t.recentReviews)/10, longest)):
	}
}
