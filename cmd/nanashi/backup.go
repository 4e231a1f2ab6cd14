package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"nanashi/internal/format/output"
	"nanashi/internal/store"
	"nanashi/internal/workbench/release"
)

type backupCommand struct {
	workspaceFlags
	Output string `short:"o" required:"" placeholder:"FILE" help:"The file to write. It is encrypted if --key-file is given."`
	Force  bool   `help:"Overwrite the file."`
}

func (c backupCommand) Run() error {
	if err := c.checkOutput(); err != nil {
		return err
	}
	key, err := c.storageKey()
	if err != nil {
		return err
	}
	if c.Database != "" {
		c.KeyFile = "" // It is the backup's alone.
	}
	return c.inWorkspace(func(ctx context.Context, st *store.Store) error {
		file, err := output.Create(c.Output, c.Force)
		if err != nil {
			return err
		}
		defer file.Discard()
		if err := st.Backup(ctx, file.TemporaryPath(), key); err != nil {
			return fmt.Errorf("cannot back up to %s: %w", c.Output, err)
		}
		if err := file.Commit(); err != nil {
			return err
		}
		if key == nil {
			fmt.Fprintf(os.Stderr, "wrote %s, which is NOT encrypted and holds the original records\n", c.Output)
		} else {
			fmt.Fprintf(os.Stderr, "wrote %s, encrypted: it cannot be restored without the key file\n", c.Output)
		}
		return nil
	})
}

func (c backupCommand) checkOutput() error {
	if c.Output == "-" {
		return errors.New("a backup is written to a file: pass -o FILE")
	}
	if err := release.CheckOutside(c.Workspace, c.Output); err != nil {
		return err
	}
	guard := output.Guard{Overwrite: c.Force}
	if info, err := os.Stat(c.KeyFile); err == nil {
		guard.AddInput(info)
	}
	return guard.CheckFile(c.Output)
}

type restoreCommand struct {
	File string `arg:"" help:"A file made by backup. --key-file names its key."`
	workspaceFlags
	NewKeyFile string `xor:"key" placeholder:"FILE" help:"Encrypt the restored workspace with this key, instead of the backup's."`
	Decrypt    bool   `xor:"key" help:"Restore an encrypted backup as a workspace that is not encrypted."`
}

func (c restoreCommand) Run(ctx context.Context) error {
	key, err := c.storageKey()
	if err != nil {
		return err
	}
	backup := store.Backup{Path: c.File, Key: key}
	if c.Database != "" {
		if c.NewKeyFile != "" {
			return errKeyWithDatabase("--new-key-file")
		}
		if err = backup.RestoreToDatabase(ctx, c.Database); err == nil {
			fmt.Fprintf(os.Stderr, "restored %s into the database\n", c.File)
		}
		return err
	}
	to := store.Folder{Path: c.Workspace, Key: key}
	if c.NewKeyFile != "" || c.Decrypt {
		if to.Key, err = c.readStorageKey("--new-key-file", c.NewKeyFile); err != nil {
			return err
		}
	}
	if err = backup.RestoreTo(ctx, to); err == nil {
		how := map[bool]string{true: "not encrypted", false: "encrypted"}[to.Key == nil]
		fmt.Fprintf(os.Stderr, "restored %s into %s, which is %s\n", c.File, c.Workspace, how)
	}
	return err
}

type moveCommand struct{ workspaceFlags }

func (c moveCommand) Run(ctx context.Context) error {
	if c.Database == "" {
		return errors.New("move needs --database URL, an empty PostgreSQL database")
	}
	key, err := c.storageKey()
	if err != nil {
		return err
	}
	rows, err := store.Folder{Path: c.Workspace, Key: key}.MoveTo(ctx, c.Database)
	if err == nil {
		fmt.Fprintf(os.Stderr, "moved %s into the database: from now on pass --database or set NANASHI_DATABASE\n", count(int(rows), "row"))
		fmt.Fprintf(os.Stderr, "%s is closed to use, but still holds the original records: delete it once you have checked the database\n", c.Workspace)
	}
	return err
}
