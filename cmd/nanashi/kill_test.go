package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// rawText lists the files that hold a marker, but for those that may.
func (s *office) rawText(marker string, allowed ...string) (found []string) {
	s.check(filepath.WalkDir(s.folder, func(path string, entry fs.DirEntry, err error) error {
		name, _ := filepath.Rel(s.folder, path)
		if err != nil || entry.IsDir() {
			return nil //nolint:nilerr // A running command renames its files.
		}
		for _, pattern := range allowed {
			if matches, _ := filepath.Match(pattern, filepath.ToSlash(name)); matches {
				return nil
			}
		}
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(marker)) { //nolint:gosec // The test's own.
			found = append(found, name)
		}
		return nil
	}))
	return found
}

// killWriting kills a command a random while after it has begun a file, or after it has started if it makes none.
func (s *office) killWriting(random *rand.Rand, folder string, args ...string) {
	command := s.command(args...)
	s.check(command.Start())
	ended := make(chan struct{})
	go func() { _ = command.Wait(); close(ended) }()
	delay := time.Duration(random.IntN(400)) * time.Millisecond
	for waiting := folder != ""; waiting; time.Sleep(200 * time.Microsecond) {
		select {
		case <-ended:
			return
		default:
		}
		parts, _ := filepath.Glob(filepath.Join(s.folder, folder, ".nanashi-*.part"))
		for _, part := range parts {
			if info, err := os.Stat(part); err == nil && info.Size() > 0 {
				waiting, delay = false, delay/200
			}
		}
	}
	time.Sleep(delay)
	_ = command.Process.Kill()
	<-ended
}

func TestAKilledCommandLeavesNoRawText(t *testing.T) {
	t.Parallel()
	const marker = "雲母坂"
	s := &office{T: t, folder: t.TempDir(), flags: []string{"--workspace", "workspace"}}
	s.env = []string{"TMPDIR=" + filepath.Join(s.folder, "tmp"), "XDG_CACHE_HOME=" + filepath.Join(s.folder, "cache"), "HOME=" + s.folder}
	s.write("tmp/keep", "")
	rows, terms := "患者ID,氏名,所見\n", ""
	for i := range 1500 {
		rows += fmt.Sprintf("%08d,%s 蓮華,%sさん%s\n", 10000+i, marker, marker, strings.Repeat("　", 40))
	}
	for i := range 20_000 {
		terms += fmt.Sprintf("%s%d\n", marker, i)
	}
	s.write("in/notes.csv", rows)
	s.write("in/more.csv", strings.ReplaceAll(rows, "0001", "0002"))
	s.write("in/terms.txt", terms)
	s.run("import in/notes.csv --project p --fast")
	s.run("dict import identifiers in/terms.txt")
	s.run("backup -o done/whole.backup")

	random, leftBehind := rand.New(rand.NewPCG(1, 13)), 0
	// Finished backups, labels and dictionaries are what was asked for.
	allowed := []string{"in/*", "done/[a-z]*", "done/*/[a-z]*", "workspace/nanashi.db*"}
	kill := func(folder, line string) {
		s.killWriting(random, folder, strings.Fields(line)...)
		leftBehind += len(s.rawText(marker, allowed...))
		s.nanashi("version")
		if found := s.rawText(marker, allowed...); len(found) > 0 {
			t.Fatalf("%s left %v", line, found)
		}
	}
	for _, c := range []struct{ folder, line string }{
		{"done", "backup -o done/a.backup --workspace workspace"},
		{"done/restored", "restore done/whole.backup --workspace done/restored"},
		{"done/labels", "export --format doccano -o done/labels --workspace workspace"},
		{"done", "dict export identifiers -o done/terms.csv --workspace workspace"},
		{"release", "export --unreviewed --fast -o release --workspace workspace"},
		{"out", "anonymize in/notes.csv --fast -o out/notes.csv"},
		{"", "anonymize in/notes.csv --fast -o out/again.csv"},
		{"", "import in/more.csv --no-wait --workspace workspace"},
		{"", "erase 00010000 --yes --workspace workspace"},
		{"", "import --undo 1 --workspace workspace"},
	} {
		kill(c.folder, c.line)
	}
	// On a busy machine, every command may have finished its file before the signal came.
	for i := 0; leftBehind == 0 && i < 40; i++ {
		kill("done", fmt.Sprintf("backup -o done/b%d.backup --workspace workspace", i))
	}
	if leftBehind == 0 {
		t.Error("no command was killed with raw text in an unfinished file")
	}
}
