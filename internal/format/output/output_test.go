package output

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestFileHasItsNameOnlyOnceCommitted(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "out.txt")
	f := must(Create(path, false))
	must(f.Write([]byte("whole")))
	if _, err := os.Stat(path); err == nil {
		t.Fatal("the file has its name before Commit")
	}
	if err := f.Commit(); err != nil {
		t.Fatal(err)
	}
	f.Discard()
	if got := string(must(os.ReadFile(path))); got != "whole" {
		t.Errorf("content = %q", got)
	}
	if mode := must(os.Stat(path)).Mode().Perm(); runtime.GOOS != "windows" && mode != 0o600 {
		t.Errorf("mode = %o", mode)
	}
}

func TestCommitSparesAFileThatAppearedMeanwhile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "out.txt")
	f := must(Create(path, false))
	must(f.Write([]byte("ours")))
	if err := os.WriteFile(path, []byte("theirs"), 0o600); err != nil {
		t.Fatal(err)
	}
	if f.Commit() == nil {
		t.Error("Commit overwrote a file")
	}
	f.Discard()
	if got := string(must(os.ReadFile(path))); got != "theirs" || len(must(os.ReadDir(folder))) != 1 {
		t.Errorf("content = %q, folder = %v", got, must(os.ReadDir(folder)))
	}
}

func TestGuardKnowsAnInputUnderAnotherName(t *testing.T) {
	folder := t.TempDir()
	input, link := filepath.Join(folder, "in.txt"), filepath.Join(folder, "link.txt")
	if err := os.WriteFile(input, []byte("original"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Link(input, link); err != nil {
		t.Skip("no hard links here:", err)
	}
	guard := Guard{Overwrite: true}
	if err := guard.CheckFile(link); err != nil {
		t.Errorf("a file that is no input: %v", err)
	}
	guard.AddInput(must(os.Stat(input)))
	if guard.CheckFile(link) == nil {
		t.Error("a link to the input may be overwritten")
	}
}

func TestClaim(t *testing.T) {
	var names Names
	for _, c := range []struct{ folder, stem, extension, want string }{
		{"", "note", ".txt", "note.txt"},
		{"", "note-2", ".txt", "note-2.txt"},
		{"", "NOTE", ".TXT", "NOTE-3.TXT"},
		{"sub", "note", ".txt", "sub/note.txt"},
		{"", "が", "", "が"},
		{"", "か\u3099", "", "か\u3099-2"},
		{"", `2024/4: a*b?`, ".csv", "2024_4_ a_b_.csv"},
		{"", "", ".txt", "unnamed.txt"},
		{"", "..", "", "unnamed"},
		{"", "nul", ".txt", "_nul.txt"},
		{"", "COM1.old", ".txt", "_COM1.old.txt"},
		{"", "ends. ", "", "ends"},
	} {
		if got := filepath.ToSlash(names.Claim(c.folder, c.stem, c.extension)); got != c.want {
			t.Errorf("Claim(%q, %q, %q) = %q, want %q", c.folder, c.stem, c.extension, got, c.want)
		}
	}
	if long := names.Claim("", strings.Repeat("記", 200), ".txt"); len(long) > 255 || !utf8.ValidString(long) {
		t.Errorf("a long name became %q", long)
	}
}
