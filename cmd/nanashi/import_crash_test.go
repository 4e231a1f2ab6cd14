package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nanashi/internal/pipeline"
	"nanashi/internal/store"
	"nanashi/internal/workbench/review"
)

func TestImportSurvivesKill(t *testing.T) {
	t.Parallel()
	const total = 4000
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	var content, want strings.Builder
	for i := range total {
		fmt.Fprintf(&content, "%08d,著変なし\n", 10000+i/2)
		fmt.Fprintf(&want, "[ID-%06d],著変なし\n", 1+i/2)
	}
	const header = "患者ID,所見\n"
	folder := t.TempDir()
	check(os.WriteFile(filepath.Join(folder, "notes.csv"), []byte(header+content.String()), 0o600))
	st, err := (store.Folder{Path: filepath.Join(folder, "w")}).Create(ctx, pipeline.Facts{})
	check(err)
	defer st.Close() //nolint:errcheck // Only read.
	p, err := st.CreateProject(ctx, store.Local, "p")
	check(err)
	command := func(args ...string) *exec.Cmd {
		// TestMain has put this binary on the path under that name.
		c := exec.CommandContext(ctx, "nanashi", append(args, "--workspace=w", "--project=p", "--fast")...) //nolint:gosec // Fixed arguments.
		c.Dir = folder
		return c
	}
	imports := func() []store.Import {
		all, err := st.Imports(ctx, store.Local, p.ID)
		check(err)
		return all
	}

	first := command("import", "notes.csv")
	check(first.Start())
	for all := imports(); len(all) == 0 || all[0].Added < total/3; all = imports() {
		time.Sleep(time.Millisecond)
	}
	check(first.Process.Kill())
	_ = first.Wait()
	if added := imports()[0].Added; added == total {
		t.Fatal("the import ended before it was killed")
	}

	for _, args := range [][]string{{"import", "notes.csv"}, {"export", "--unreviewed", "-o", "out"}} {
		if output, err := command(args...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	p, err = st.Project(ctx, store.Local, p.ID)
	check(err)
	if all := imports(); len(all) != 1 || all[0].Added != total || all[0].Present != 0 || p.Counts[review.Pending] != total {
		t.Errorf("got %+v and %v", all, p.Counts)
	}
	got, err := os.ReadFile(filepath.Join(folder, "out", "notes.csv")) //nolint:gosec // The test's own.
	check(err)
	if string(got) != header+want.String() {
		t.Error("the export does not hold each record once, in order")
	}
}
