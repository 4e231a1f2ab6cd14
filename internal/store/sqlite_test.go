package store_test

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sync/errgroup"

	"nanashi/internal/fault"
	"nanashi/internal/pipeline"
	"nanashi/internal/store"
)

func TestCommandsCanMakeAWorkspaceAtOnce(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new")
	var commands errgroup.Group
	for range 4 {
		commands.Go(func() error {
			st, err := (store.Folder{Path: folder}).Create(t.Context(), pipeline.Facts{})
			if err != nil {
				return err
			}
			return st.Close()
		})
	}
	if err := commands.Wait(); err != nil {
		t.Error(err)
	}
}

func TestAnEmptiedDatabaseIsNotMadeAnew(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "nanashi.db"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := (store.Folder{Path: folder}).Open(t.Context(), pipeline.Facts{}); !fault.Is(err, fault.Conflict) {
		t.Errorf("got %v", err)
	}
}
