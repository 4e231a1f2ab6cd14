package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	_ "github.com/ncruces/go-sqlite3/driver"

	"nanashi/internal/fault"
)

const (
	databaseFile = "nanashi.db"
	lockFile     = "nanashi.lock"
)

// A Folder is where a SQLite workspace is kept.
type Folder struct {
	Path string
	// Key is nil for a workspace that is not encrypted.
	Key *Key
}

func (f Folder) database() sqliteFile { return sqliteFile{filepath.Join(f.Path, databaseFile), f.Key} }

// Open opens the workspace, bringing it up to this version.
func (f Folder) Open(ctx context.Context, p Pipeline) (*Store, error) {
	if _, err := os.Stat(f.database().path); errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.NotFound, "no-workspace", "there is no workspace in %s: import or serve makes one, and --workspace names another", f.Path)
	}
	return f.Create(ctx, p)
}

// Create is like Open, but first makes a workspace that only its owner can read if there is none.
func (f Folder) Create(ctx context.Context, p Pipeline) (*Store, error) {
	if err := os.MkdirAll(f.Path, 0o700); err != nil {
		return nil, err
	}
	// Commands that start at once take turns to make and upgrade the database.
	turn := flock.New(filepath.Join(f.Path, lockFile))
	if _, err := turn.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, fmt.Errorf("workspace %s: %w", f.Path, err)
	}
	defer turn.Unlock() //nolint:errcheck // Closing the file ends the lock.
	database := f.database()
	if err := database.createIfAbsent(ctx); err != nil {
		return nil, fmt.Errorf("workspace %s: %w", f.Path, err)
	}
	if err := f.Key.checkKey(database.path); err != nil {
		return nil, fmt.Errorf("workspace %s: %w", f.Path, err)
	}
	s, err := database.open("_pragma=journal_mode(wal)&_pragma=synchronous(full)&_pragma=secure_delete(on)")
	if err != nil {
		return nil, err
	}
	s.pipeline = p
	// A move holds the database until it has left its note, so the note is sought afterwards.
	if err = s.migrate(ctx); err == nil {
		err = f.checkNotMoved()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("workspace %s: %w", f.Path, err), s.Close())
	}
	return s, nil
}

// A sqliteFile is a workspace's database, or a copy of it.
type sqliteFile struct {
	path string
	key  *Key
}

// createIfAbsent gives a new database its name only once it has its tables. So an empty
// file is a damaged workspace, and must not pass for a new one that a backup would then copy.
func (f sqliteFile) createIfAbsent(ctx context.Context) error {
	info, err := os.Stat(f.path)
	if err == nil && info.Size() == 0 {
		return fault.New(fault.Conflict, "empty-database", "its database is empty, as after a failed copy: restore a backup into a new folder, or delete %s to start again", databaseFile)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	draft := sqliteFile{f.path + ".new", f.key}
	defer draft.remove()
	if err := os.WriteFile(draft.path, nil, 0o600); err != nil {
		return err
	}
	if err := errors.Join(draft.edit(ctx, func(*Store) error { return nil }), draft.sync()); err != nil {
		return err
	}
	return os.Rename(draft.path, f.path)
}

func (f sqliteFile) sync() error {
	file, err := os.OpenFile(f.path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// open gives the writer the settings. Nothing is read yet.
func (f sqliteFile) open(settings string) (s *Store, err error) {
	s = emptyStore()
	if s.writer, err = f.connect("_txlock=immediate&"+settings, 1); err != nil {
		return nil, err
	}
	if s.readers, err = f.connect("_pragma=query_only(on)", maxReaders); err != nil {
		return nil, errors.Join(err, s.writer.Close())
	}
	return s, nil
}

func (f sqliteFile) connect(settings string, connections int) (*sql.DB, error) {
	address, err := f.address("_pragma=busy_timeout(60000)&_pragma=foreign_keys(on)&" + settings)
	if err != nil {
		return nil, err
	}
	db, err := sql.Open("sqlite3", address)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

// address has the log take over the database's permissions.
func (f sqliteFile) address(settings string) (string, error) {
	path, err := filepath.Abs(f.path)
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: f.key.parameters() + "&modeof=" + strings.ReplaceAll(url.QueryEscape(path), "+", "%20") + "&" + settings}
	return address.String(), err
}
