// Package storetest opens the workspaces of tests, so that one suite runs on both databases.
package storetest

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"nanashi/internal/pipeline"
	"nanashi/internal/store"
	"nanashi/internal/testkit/pgtest"
)

// A Place is where a test's workspace is: in PostgreSQL if pgtest.Variable is set, and otherwise in Folder.
type Place struct{ Folder, Database string }

// NewPlace returns one that is removed after the test.
func NewPlace(t testing.TB) Place {
	t.Helper()
	return Place{t.TempDir(), pgtest.Database(t)}
}

// New returns an empty workspace that is closed after the test.
func New(t testing.TB) *store.Store {
	t.Helper()
	return NewPlace(t).Open(t)
}

// Open opens or makes the workspace, as one more process would, until the end of the test.
func (p Place) Open(t testing.TB) (st *store.Store) {
	t.Helper()
	var err error
	if p.Database != "" {
		st, err = store.Connect(t.Context(), p.Database, true, pipeline.Facts{})
	} else {
		if entries, _ := os.ReadDir(p.Folder); len(entries) == 0 {
			empty, err := emptyDatabase()
			check(t, errors.Join(err, os.MkdirAll(p.Folder, 0o700), os.WriteFile(filepath.Join(p.Folder, "nanashi.db"), empty, 0o600)))
		}
		st, err = (store.Folder{Path: p.Folder}).Create(t.Context(), pipeline.Facts{})
	}
	check(t, err)
	t.Cleanup(func() { _ = st.Close() })
	return st
}

// emptyDatabase spares each test the migrations.
var emptyDatabase = sync.OnceValues(func() ([]byte, error) {
	folder, err := os.MkdirTemp("", "nanashi-test-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // Temporary.
	st, err := (store.Folder{Path: folder}).Create(context.Background(), pipeline.Facts{})
	if err != nil {
		return nil, err
	}
	if err := st.Close(); err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(folder, "nanashi.db")) //nolint:gosec // The test's own.
})

// Copy copies a workspace that is closed.
func (p Place) Copy(t testing.TB) Place {
	t.Helper()
	copied := Place{Folder: t.TempDir()}
	check(t, os.CopyFS(copied.Folder, os.DirFS(p.Folder)))
	if p.Database != "" {
		copied.Database = pgtest.Copy(t, p.Database)
	}
	return copied
}

// SQL is a connection of the test's own, for what the store tells nobody.
func (p Place) SQL(t testing.TB) *sql.DB {
	t.Helper()
	driver, address := "sqlite3", filepath.Join(p.Folder, "nanashi.db")
	if p.Database != "" {
		driver, address = "pgx", p.Database
	}
	db, err := sql.Open(driver, address)
	check(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// Tables lists the workspace's tables.
func (p Place) Tables(t testing.TB) []string {
	t.Helper()
	query := `SELECT group_concat(name, ' ') FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'`
	if p.Database != "" {
		query = `SELECT string_agg(tablename, ' ') FROM pg_tables WHERE schemaname = current_schema()`
	}
	db := p.SQL(t)
	defer db.Close() //nolint:errcheck // An open one keeps PostgreSQL from copying the database.
	var names string
	check(t, db.QueryRowContext(t.Context(), query).Scan(&names))
	return strings.Fields(names)
}

// OnDisk returns those of the texts that the workspace's files hold: all of SQLite's,
// or those of PostgreSQL's tables and indexes, without its write-ahead log.
func (p Place) OnDisk(t testing.TB, texts ...string) (found []string) {
	t.Helper()
	var all []byte
	if p.Database != "" {
		db := p.SQL(t)
		_, err := db.ExecContext(t.Context(), `CHECKPOINT`)
		check(t, err)
		check(t, db.QueryRowContext(t.Context(), `SELECT string_agg(pg_read_binary_file(folder || name, 0, 1 << 28, TRUE), '')
			FROM (SELECT 'base/' || oid || '/' folder FROM pg_database WHERE datname = current_database()) d, pg_ls_dir(folder) name`).Scan(&all))
	}
	files, err := filepath.Glob(filepath.Join(p.Folder, "*"))
	check(t, err)
	for _, file := range files {
		content, err := os.ReadFile(file) //nolint:gosec // The test's own.
		check(t, err)
		all = append(all, content...)
	}
	for _, text := range texts {
		if bytes.Contains(all, []byte(text)) {
			found = append(found, text)
		}
	}
	return found
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
