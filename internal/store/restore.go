package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"nanashi/internal/fault"
	"nanashi/internal/format/output"
)

// A Backup is a file that Store.Backup wrote.
type Backup struct {
	Path string
	// Key is nil for a backup that is not encrypted.
	Key *Key
}

// RestoreTo makes a workspace in a folder that has none. The folder's key need
// not be the backup's. After an error the folder is as it was.
func (b Backup) RestoreTo(ctx context.Context, to Folder) (err error) {
	if err := to.checkVacant(); err != nil {
		return err
	}
	unmake, err := makeFolder(to.Path)
	defer func() {
		if err != nil {
			unmake()
		}
	}()
	if err != nil {
		return err
	}
	draft, err := b.unpack(ctx, to.Path, to.Key)
	defer draft.remove()
	if err != nil {
		return err
	}
	err = draft.edit(ctx, func(s *Store) error {
		return s.write(ctx, func(t *tx) error { return t.audit(Local, "restore", 0, 0, "") })
	})
	if err != nil {
		return err
	}
	if err := errors.Join(draft.sync(), to.checkVacant()); err != nil {
		return err
	}
	return os.Rename(draft.path, to.database().path)
}

// RestoreToDatabase fills an empty PostgreSQL database, wholly or not at all.
func (b Backup) RestoreToDatabase(ctx context.Context, address string) error {
	if _, err := postgresConfig(address); err != nil {
		return err
	}
	draft, err := b.unpack(ctx, os.TempDir(), NewKey(rand.Text(), ""))
	defer draft.remove()
	if err != nil {
		return err
	}
	return draft.edit(ctx, func(s *Store) error {
		return s.read(ctx, func(from *tx) error {
			_, err := copyToDatabase(from, address, "restore", func() error { return nil })
			return err
		})
	})
}

// unpack makes a checked copy of this version in folder. The caller removes it, also after an error.
func (b Backup) unpack(ctx context.Context, folder string, key *Key) (draft sqliteFile, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("backup %s: %w", b.Path, err)
		}
	}()
	original := sqliteFile{b.Path, b.Key}
	if err := original.checkSeal(ctx); err != nil {
		return draft, err
	}
	file, err := output.CreatePart(folder)
	if err != nil {
		return draft, err
	}
	draft = sqliteFile{file.Name(), key}
	if err := file.Close(); err != nil {
		return draft, err
	}
	reader, err := original.connect("immutable=1", 1)
	if err != nil {
		return draft, err
	}
	if err := errors.Join(copyFile(ctx, reader, draft), reader.Close()); err != nil {
		return draft, err
	}
	return draft, draft.edit(ctx, func(s *Store) error { return s.read(ctx, (*tx).checkIntegrity) })
}

func (f sqliteFile) remove() { _ = os.Remove(f.path) }

func (t *tx) checkIntegrity() error {
	var decision string
	var orphans bool
	err := t.row(`PRAGMA integrity_check(1)`).scan(&decision)
	if err == nil {
		err = t.row(`SELECT EXISTS (SELECT 1 FROM pragma_foreign_key_check)`).scan(&orphans)
	}
	if err == nil && (decision != "ok" || orphans) {
		return badBackup("it fails the integrity check: the workspace was already damaged when it was backed up")
	}
	return err
}

// checkVacant also refuses what is left of a workspace: its log would be applied to the new one.
func (f Folder) checkVacant() error {
	for _, name := range []string{databaseFile, databaseFile + "-wal", databaseFile + "-journal", movedFile} {
		if _, err := os.Lstat(filepath.Join(f.Path, name)); err == nil {
			return fault.New(fault.Conflict, "not-empty", "%s already holds a workspace, which is never overwritten: name a new folder with --workspace", f.Path)
		}
	}
	return nil
}

// makeFolder returns a function that removes the folders that it made, if they are empty.
func makeFolder(path string) (unmake func(), err error) {
	var made []string
	for p := filepath.Clean(path); p != filepath.Dir(p); p = filepath.Dir(p) {
		if _, err := os.Lstat(p); errors.Is(err, fs.ErrNotExist) {
			made = append(made, p)
		}
	}
	return func() {
		for _, p := range made {
			_ = os.Remove(p)
		}
	}, os.MkdirAll(path, 0o700)
}
