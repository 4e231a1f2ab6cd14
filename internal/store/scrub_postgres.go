package store

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// forgetSamples is for empty tables, whose old samples ANALYZE leaves. Setting a column's type drops them.
const forgetSamples = `DO $$ DECLARE sampled record; BEGIN
	FOR sampled IN SELECT s.tablename, s.attname FROM pg_stats s JOIN pg_class c ON c.oid = to_regclass(quote_ident(s.tablename))
		JOIN pg_attribute a ON a.attrelid = c.oid AND a.attname = s.attname
		WHERE s.schemaname = current_schema() AND s.tablename NOT LIKE 'river%' AND c.reltuples = 0 AND a.atttypid = CAST('text' AS regtype)
	LOOP EXECUTE format('ALTER TABLE %I ALTER %I TYPE TEXT COLLATE "C"', sampled.tablename, sampled.attname); END LOOP;
END $$`

// rewriteTables does what PostgreSQL lets a client do, to all tables or to those of releases.
// The write-ahead log is for the database's administrator.
func (s *Store) rewriteTables(ctx context.Context, all bool) (done bool, err error) {
	var tables []string
	err = s.read(ctx, func(t *tx) (err error) {
		tables, err = list(t, textColumn, `SELECT CAST(CAST(oid AS regclass) AS TEXT) FROM pg_class WHERE relkind = 'r' AND relnamespace = to_regnamespace(quote_ident(current_schema()))
			AND relname NOT LIKE 'river%' AND relname NOT LIKE 'audit%' AND ($1 OR relname LIKE 'export%')`, all)
		return err
	})
	if err != nil {
		return false, err
	}
	// The planner keeps sample values in pg_statistic, which ANALYZE replaces.
	if done, err = s.rewrite(ctx, `VACUUM (FULL, ANALYZE) `+strings.Join(tables, ", "), forgetSamples); err != nil || !done {
		return false, err
	}
	return s.rewrite(ctx, `VACUUM FULL pg_statistic`)
}

// rewrite runs statements that close tables to others, and reports false if others are using them.
func (s *Store) rewrite(ctx context.Context, statements ...string) (done bool, err error) {
	if done, err = s.outwaitTransactions(ctx); err != nil || !done {
		return false, err
	}
	conn, err := s.writer.Conn(ctx)
	if err != nil {
		return false, withoutData(err)
	}
	_, err = conn.ExecContext(ctx, `SET lock_timeout = '2s'; SET statement_timeout = 0`)
	for i := 0; i < len(statements) && err == nil; i++ {
		_, err = conn.ExecContext(ctx, statements[i])
	}
	_, restored := conn.ExecContext(context.WithoutCancel(ctx), `RESET lock_timeout; RESET statement_timeout`)
	const lockNotAvailable, deadlock = "55P03", "40P01"
	if e, ok := errors.AsType[*pgconn.PgError](err); ok && (e.Code == lockNotAvailable || e.Code == deadlock) {
		done, err = false, nil
	}
	return done, errors.Join(withoutData(err), withoutData(restored), conn.Close())
}

// outwaitTransactions waits a while for those that have begun, writers of other
// databases too, since a rewritten table keeps the rows that they might still see.
func (s *Store) outwaitTransactions(ctx context.Context) (ended bool, err error) {
	const longest, pause = 15 * time.Second, 50 * time.Millisecond
	var next string
	err = s.readers.QueryRowContext(ctx, `SELECT pg_snapshot_xmax(pg_current_snapshot())::text`).Scan(&next)
	for began := time.Now(); err == nil && !ended && time.Since(began) < longest; time.Sleep(pause) {
		err = s.readers.QueryRowContext(ctx, `SELECT NOT EXISTS (SELECT 1 FROM pg_stat_activity
			WHERE datname = current_database() AND age(backend_xmin) > age($1::text::xid8::xid))`, next).Scan(&ended)
	}
	return ended, withoutData(err)
}
