package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"golang.org/x/sync/semaphore"

	"nanashi/internal/fault"
)

const (
	maxWriters     = 8
	connectTimeout = 10 * time.Second
	// patience is how long a transaction waits to begin while the database is away.
	patience = time.Minute
	// lockClass, "nana", keeps our advisory locks apart from River's.
	lockClass = 0x6e616e61
)

// Connect opens the workspace in a PostgreSQL database, bringing it up to this
// version. Only with create does it make one in an empty database.
func Connect(ctx context.Context, address string, create bool, p Pipeline) (*Store, error) {
	config, err := postgresConfig(address)
	if err != nil {
		return nil, err
	}
	s := emptyStore()
	s.pipeline = p
	s.postgres, s.readers = true, openPostgres(config, maxReaders, "")
	// A process that freezes while it writes must not keep its lock.
	s.writer = openPostgres(config, maxWriters, `SET idle_in_transaction_session_timeout = '1min'`)
	if err = s.checkPostgres(ctx, create); err == nil {
		err = s.migrateAlone(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("database %s on %s: %w", config.Database, config.Host, err), s.Close())
	}
	return s, nil
}

// postgresConfig never quotes the address, which may hold a password.
func postgresConfig(address string) (*pgx.ConnConfig, error) {
	bad := fault.New(fault.Invalid, "bad-database", "the database is not a URL such as postgres://USER@HOST/NAME; write special characters of a password as %%XX")
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || parsed.Scheme != "postgres" && parsed.Scheme != "postgresql" {
		return nil, bad
	}
	config, err := pgx.ParseConfig(parsed.String())
	// PostgreSQL's own default would send records in the clear to whoever answers.
	if settings := parsed.Query(); err == nil && !settings.Has("sslmode") && os.Getenv("PGSSLMODE") == "" && !isLocal(config) {
		parsed.RawQuery = strings.TrimPrefix(parsed.RawQuery+"&sslmode=verify-full", "&")
		config, err = pgx.ParseConfig(parsed.String())
	}
	if cause := errors.Unwrap(err); cause != nil {
		return nil, fault.New(fault.Invalid, "bad-database", "the database's URL has a bad setting: %v", cause)
	} else if err != nil {
		return nil, bad
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	for name, value := range map[string]string{"application_name": "nanashi", "client_encoding": "UTF8"} {
		if config.RuntimeParams[name] == "" {
			config.RuntimeParams[name] = value
		}
	}
	return config, nil
}

func isLocal(config *pgx.ConnConfig) bool {
	local := func(host string) bool {
		address, err := netip.ParseAddr(host)
		return strings.HasPrefix(host, "/") || strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
	}
	for _, other := range config.Fallbacks {
		if !local(other.Host) {
			return false
		}
	}
	return local(config.Host)
}

func openPostgres(config *pgx.ConnConfig, connections int, settings string) *sql.DB {
	// PgBouncer refuses these as parameters of the start-up. A merge join reads the
	// joined table from its start for every page of a long list.
	db := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, `SET jit = off; SET enable_mergejoin = off; `+settings)
		return err
	}))
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	db.SetConnMaxIdleTime(time.Minute)
	return db
}

func (s *Store) checkPostgres(ctx context.Context, create bool) error {
	var encoding string
	var ours, others bool
	err := s.readers.QueryRowContext(ctx, `SELECT current_setting('server_encoding'), to_regclass('credentials') IS NOT NULL AND to_regclass('id_numbers') IS NOT NULL,
		EXISTS (SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename <> 'goose_db_version')`).Scan(&encoding, &ours, &others)
	switch {
	case err != nil:
		return err
	case encoding != "UTF8":
		return fault.New(fault.Invalid, "bad-database", "its encoding is %s: create it with ENCODING 'UTF8'", encoding)
	case !ours && others:
		return fault.New(fault.Invalid, "bad-database", "it holds another program's tables: give nanashi an empty database")
	case !ours && !create:
		return fault.New(fault.NotFound, "no-workspace", "it holds no workspace: import or serve makes one")
	}
	return nil
}

// migrateAlone lets processes that start together migrate one after another.
func (s *Store) migrateAlone(ctx context.Context) error {
	holder, err := s.readers.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer holder.Rollback() //nolint:errcheck // It only holds the lock.
	if _, err := holder.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1, -1)`, lockClass); err != nil {
		return err
	}
	return s.migrate(ctx)
}

// takeTurn queues this process's writers for a lock here, where they use up no connections.
func (s *Store) takeTurn(ctx context.Context, lock writeLock) (done func(), err error) {
	if !s.postgres || lock == noLock {
		return func() {}, nil
	}
	// Projects share a queue at this distance, so that numbers from outside cannot fill the map.
	const queues = 1024
	found, _ := s.turns.LoadOrStore(lock%queues, semaphore.NewWeighted(1))
	turn := found.(*semaphore.Weighted)
	return func() { turn.Release(1) }, turn.Acquire(ctx, 1)
}

// beginOnPostgres waits for a database that is restarting, since nothing is done yet.
func (s *Store) beginOnPostgres(ctx context.Context, db *sql.DB, lock writeLock) (*sql.Tx, error) {
	const pause = 200 * time.Millisecond
	// A writer sees what was committed while it waited for its lock.
	options := &sql.TxOptions{Isolation: sql.LevelReadCommitted}
	if db == s.readers {
		options = &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}
	}
	for began := time.Now(); ; {
		transaction, err := db.BeginTx(ctx, options)
		if err == nil {
			if err = takeLock(ctx, transaction, lock); err == nil {
				s.noteBack()
				return transaction, nil
			}
			_ = transaction.Rollback()
		}
		if err = withoutData(err); !Unavailable(err) || time.Since(began) > patience {
			return nil, err
		}
		if time.Since(began) > time.Second {
			s.noteAway(err)
		}
		select {
		case <-ctx.Done():
			return nil, errors.Join(ctx.Err(), err)
		case <-time.After(pause):
		}
	}
}

func takeLock(ctx context.Context, transaction *sql.Tx, lock writeLock) (err error) {
	switch lock {
	case noLock:
	case wholeWorkspace:
		_, err = transaction.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1, 0)`, lockClass)
	default:
		// A number too large for a lock is no project's, and so may share any.
		_, err = transaction.ExecContext(ctx, `SELECT pg_advisory_xact_lock_shared($1, 0), pg_advisory_xact_lock($1, $2)`, lockClass, min(int64(lock), 1<<31-1))
	}
	return err
}

// forPostgres gives each argument the type of its value, as SQLite does. Left to guess,
// PostgreSQL takes the $1 of "$1 = 0" for 32 bits, and fails on "SELECT $1".
func forPostgres(query string, args []any) (string, []any) {
	plain, casts := make([]any, len(args)), make([]string, len(args))
	for i, arg := range args {
		plain[i], casts[i] = storable(arg)
	}
	var typed strings.Builder
	for i, part := range strings.Split(query, "$") {
		rest := strings.TrimLeft(part, "0123456789")
		digits := part[:len(part)-len(rest)]
		if i > 0 {
			typed.WriteByte('$')
		}
		typed.WriteString(digits)
		if n, _ := strconv.Atoi(digits); i > 0 && n >= 1 && n <= len(casts) {
			typed.WriteString(casts[n-1])
		}
		typed.WriteString(rest)
	}
	return typed.String(), plain
}

// storable also takes out of text what PostgreSQL cannot hold. Records are stored as JSON, which escapes it.
func storable(arg any) (value any, cast string) {
	if _, isOption := arg.(pgx.QueryExecMode); isOption {
		return arg, ""
	}
	value, err := driver.DefaultParameterConverter.ConvertValue(arg)
	if err != nil {
		return arg, ""
	}
	switch v := value.(type) {
	case string:
		return strings.ToValidUTF8(strings.ReplaceAll(v, "\x00", "\uFFFD"), "\uFFFD"), "::text"
	case int64:
		return v, "::bigint"
	case bool:
		return v, "::boolean"
	case []byte:
		return v, "::bytea"
	}
	return value, ""
}

// rowsPerFetch bounds what a cursor holds in memory.
const rowsPerFetch = 250

// eachByCursor is each for a visit that uses the transaction, which PostgreSQL
// allows only between queries. name is that of no other open cursor.
func eachByCursor[T any](t *tx, name string, columns func(*T) []any, visit func(T) error, query string, args ...any) (err error) {
	t.exec(`DECLARE `+name+` NO SCROLL CURSOR FOR `+query, args...)
	defer func() {
		if closed := t.exec(`CLOSE ` + name); err == nil {
			err = closed
		}
	}()
	for {
		// The driver would remember the columns of an earlier cursor of this name.
		page, err := list(t, columns, fmt.Sprintf(`FETCH %d FROM %s`, rowsPerFetch, name), pgx.QueryExecModeExec)
		for i := 0; i < len(page) && err == nil; i++ {
			err = visit(page[i])
		}
		if err != nil || len(page) < rowsPerFetch {
			return err
		}
	}
}
