package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/ncruces/go-sqlite3"

	"nanashi/internal/fault"
)

// movedFile closes a folder whose workspace is now in PostgreSQL. Work done in it would be lost.
const (
	movedFile = "MOVED.txt"
	movedNote = "nanashi move copied this workspace into PostgreSQL. It still holds the original records.\n" +
		"nanashi refuses the folder while this file is here.\n"
)

func (f Folder) checkNotMoved() error {
	note := filepath.Join(f.Path, movedFile)
	if _, err := os.Lstat(note); err != nil {
		return nil //nolint:nilerr // There is no note.
	}
	return fault.New(fault.Conflict, "moved-workspace", "it was moved into PostgreSQL: pass --database URL, or delete %s to go back to this copy", note)
}

// MoveTo copies the workspace into an empty PostgreSQL database, wholly or not at
// all, and closes the folder to further use. It returns the number of rows.
func (f Folder) MoveTo(ctx context.Context, address string) (rows int64, err error) {
	s, err := f.Open(ctx, nil)
	if err != nil {
		return 0, err
	}
	if err := s.Close(); err != nil {
		return 0, err
	}
	// Every process that has the workspace open holds a shared lock, even while it is idle.
	if s.readers, err = f.database().connect("_pragma=busy_timeout(1000)&_pragma=locking_mode(exclusive)", 1); err != nil {
		return 0, err
	}
	note, noted := filepath.Join(f.Path, movedFile), false
	err = s.read(ctx, func(from *tx) error {
		// The first read takes the lock.
		if err := from.row(`SELECT COUNT(*) FROM sqlite_schema`).scan(new(int)); err != nil {
			return err
		}
		if err := f.checkNotMoved(); err != nil {
			return err
		}
		rows, err = copyToDatabase(from, address, "move", func() error {
			noted = true
			return os.WriteFile(note, []byte(movedNote), 0o600)
		})
		if err != nil && noted {
			err = errors.Join(err, os.Remove(note))
		}
		return err
	})
	if errors.Is(err, sqlite3.BUSY) {
		err = fault.New(fault.Conflict, "workspace-in-use", "the workspace in %s is in use: stop its server and other commands first, or their work would be left behind", f.Path)
	}
	return rows, errors.Join(err, s.readers.Close())
}

// copyToDatabase logs the action in the copy, and runs beforeCommit once nothing else can fail.
func copyToDatabase(from *tx, address, action string, beforeCommit func() error) (rows int64, err error) {
	target, err := Connect(from.ctx, address, true, nil)
	if err != nil {
		return 0, err
	}
	defer target.Close() //nolint:errcheck // The commit decides.
	err = target.write(from.ctx, func(to *tx) error {
		if rows, err = copyWorkspace(from, to); err != nil {
			return err
		}
		if err := to.audit(Local, action, 0, 0, ""); err != nil {
			return err
		}
		return beforeCommit()
	})
	return rows, err
}
