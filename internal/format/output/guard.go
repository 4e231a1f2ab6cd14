package output

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A Guard says which paths may be written. Its zero value allows only new files.
type Guard struct {
	// Overwrite allows earlier output to be replaced, but never an input.
	Overwrite bool
	// Files can only be compared in pairs, so they are grouped by what two names
	// of one file have in common.
	inputs map[stamp][]fs.FileInfo
}

type stamp struct{ size, modified int64 }

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

// AddInput protects a file or folder, under all its names and links.
func (g *Guard) AddInput(info fs.FileInfo) {
	if g.inputs == nil {
		g.inputs = map[stamp][]fs.FileInfo{}
	}
	g.inputs[stampOf(info)] = append(g.inputs[stampOf(info)], info)
}

func (g *Guard) checkNotInput(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return nil //nolint:nilerr // What is not there is no input.
	}
	for _, input := range g.inputs[stampOf(info)] {
		if os.SameFile(info, input) {
			return fmt.Errorf("%s is an input and is never overwritten: choose another output", path)
		}
	}
	return nil
}

// CheckFile returns an error if no file may be written at path.
func (g *Guard) CheckFile(path string) error {
	if err := g.checkNotInput(path); err != nil {
		return err
	}
	return checkVacant(path, g.Overwrite)
}

// CheckFolder returns an error if path cannot be an output folder.
func (g *Guard) CheckFolder(path string) error {
	if err := g.checkNotInput(path); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file, but this output needs a folder", path)
	}
	return nil
}

// CheckEmpty returns an error if the folder at path may hold earlier output. It
// is for a run that does not know the names of its files yet.
func (g *Guard) CheckEmpty(path string) error {
	entries, err := os.ReadDir(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return writeError(path, err)
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), partPrefix) && strings.HasSuffix(entry.Name(), partEnding) {
			return fmt.Errorf("%s holds %s, which another command is writing or has left unfinished, and which may hold raw text: wait for it, or delete it", path, entry.Name())
		}
		if !g.Overwrite && !strings.HasPrefix(entry.Name(), ".") {
			return fmt.Errorf("%s is not empty: pass --force to overwrite files in it", path)
		}
	}
	return nil
}

func checkVacant(path string, overwrite bool) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s exists and is not a regular file", path)
	}
	_, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return writeError(path, err)
	case !overwrite:
		return fmt.Errorf("%s exists: pass --force to overwrite it", path)
	}
	return nil
}

// IsWithin reports whether a path is another or lies below it, under any name or link. Neither need exist.
func IsWithin(outer, path string) bool {
	outer, path = resolved(outer), resolved(path)
	info, _ := os.Stat(outer)
	for ; compared(path) != compared(outer); path = filepath.Dir(path) {
		if other, err := os.Stat(path); err == nil && info != nil && os.SameFile(info, other) {
			return true
		} else if path == filepath.Dir(path) {
			return false
		}
	}
	return true
}

// resolved follows the links in as much of a path as exists.
func resolved(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	} else if path == filepath.Dir(path) {
		return path
	}
	return filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path))
}
