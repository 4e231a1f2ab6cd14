package store

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"nanashi/internal/fault"
	"nanashi/internal/pipeline"
	"nanashi/internal/testkit/pgtest"
)

// newStore is storetest.New, which this package's own tests cannot import.
func newStore(t testing.TB) (s *Store) {
	t.Helper()
	var err error
	if database := pgtest.Database(t); database != "" {
		s, err = Connect(t.Context(), database, true, pipeline.Facts{})
	} else {
		s, err = (Folder{Path: t.TempDir()}).Create(t.Context(), pipeline.Facts{})
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func TestWorkspaceIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	folder := filepath.Join(t.TempDir(), "作業 #1 50%+?")
	s, err := (Folder{Path: folder}).Create(t.Context(), pipeline.Facts{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close() //nolint:errcheck // A test.
	paths, _ := filepath.Glob(filepath.Join(filepath.Dir(folder), "*", "*"))
	if len(paths) < 2 {
		t.Fatalf("found only %v", paths)
	}
	for _, path := range append(paths, folder) {
		if strings.HasSuffix(path, "-shm") {
			continue // An index of pages, without their content.
		}
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is open to others (%v)", path, err)
		}
	}
}

func TestNewerWorkspaceIsRefused(t *testing.T) {
	folder := t.TempDir()
	s, err := (Folder{Path: folder}).Create(t.Context(), pipeline.Facts{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := s.writer.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)`); err != nil {
		t.Fatal(err)
	}
	_ = s.Close()
	if _, err := (Folder{Path: folder}).Open(t.Context(), pipeline.Facts{}); !fault.Is(err, fault.Conflict) {
		t.Errorf("got %v", err)
	}
}
