// Package output writes files so that no half file stands under a final name
// and nothing is overwritten by accident, and chooses safe, distinct names.
package output

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// syncFrom is the size from which a file is flushed to the disk before it gets
// its name. Flushing each of thousands of notes would take longer than the run.
const syncFrom = 64 << 10

// A File is written under a hidden temporary name, readable by its owner alone,
// and gets its final name on Commit.
type File struct {
	temporary *os.File
	path      string
	overwrite bool
	size      int64
}

// Create starts a file that will be called path, and makes its folders. Defer
// Discard.
func Create(path string, overwrite bool) (*File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	temporary, err := CreatePart(filepath.Dir(path))
	if err != nil {
		return nil, writeError(path, err)
	}
	return &File{temporary: temporary, path: path, overwrite: overwrite}, nil
}

func (f *File) Write(p []byte) (int, error) {
	n, err := f.temporary.Write(p)
	f.size += int64(n)
	return n, writeError(f.path, err)
}

// TemporaryPath is for a writer that opens the file itself, and flushes it before Commit.
func (f *File) TemporaryPath() string { return f.temporary.Name() }

// Sync has even a small file reach the disk before Commit.
func (f *File) Sync() error { return writeError(f.path, f.temporary.Sync()) }

// Commit gives the finished file its final name.
func (f *File) Commit() error {
	if f.size >= syncFrom {
		if err := f.temporary.Sync(); err != nil {
			return writeError(f.path, err)
		}
	}
	if err := f.temporary.Close(); err != nil {
		return writeError(f.path, err)
	}
	if err := checkVacant(f.path, f.overwrite); err != nil {
		return err
	}
	return writeError(f.path, os.Rename(f.temporary.Name(), f.path))
}

// Discard removes the file, unless it was committed.
func (f *File) Discard() {
	_ = f.temporary.Close()
	_ = os.Remove(f.temporary.Name())
}

// writeError reports err under the final name, which the user knows.
func writeError(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// A Scratch is a private temporary file.
type Scratch struct {
	*os.File
	unlinked bool
}

// NewScratch creates a file in the system's temporary folder. Where the system
// allows it, the file has no name from the start, so that not even a killed
// process leaves it behind.
func NewScratch() (*Scratch, error) {
	f, err := os.CreateTemp("", "nanashi-*")
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary file: %w", err)
	}
	return &Scratch{f, os.Remove(f.Name()) == nil}, nil
}

// Discard closes and removes the file.
func (s *Scratch) Discard() {
	_ = s.Close()
	if !s.unlinked {
		_ = os.Remove(s.Name())
	}
}

// WriteFile has content write a file, which appears only once it is whole.
func WriteFile(path string, overwrite bool, content func(io.Writer) error) error {
	file, err := Create(path, overwrite)
	if err != nil {
		return err
	}
	defer file.Discard()
	if err := content(file); err != nil {
		return err
	}
	return file.Commit()
}

// WriteWhole is WriteFile for a stream, which gets nothing unless content succeeds.
func WriteWhole(to io.Writer, content func(io.Writer) error) error {
	held, err := NewScratch()
	if err != nil {
		return err
	}
	defer held.Discard()
	if err := content(held); err != nil {
		return err
	}
	if _, err := held.Seek(0, io.SeekStart); err != nil {
		return err
	}
	_, err = io.Copy(to, held.File)
	return err
}
