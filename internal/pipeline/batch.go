// Package pipeline anonymizes files and folders without a review.
//
// A name found in a subject's last row must be masked in the first, so a run
// takes two passes. The first examines every record and spools it with its
// findings, which are then resolved against all that is known of its subject.
// The second replaces them and writes the files. Both work in parallel and keep
// the input's order, so the result does not depend on the number of jobs.
package pipeline

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"nanashi/internal/detect"
	"nanashi/internal/format"
	"nanashi/internal/format/column"
)

// Input says what to read and how to examine it.
type Input struct {
	// Paths are files and folders. None, or "-", means Stdin.
	Paths    []string
	Stdin    io.Reader
	Format   string
	Encoding string
	Rules    column.Rules
	Detector *detect.Detector
	Jobs     int
	// Progress, if set, is told how far a pass has come.
	Progress func(pass Pass, done, total int64)
}

// A Pass is a sweep over the records. Matching takes only those that share a subject.
type Pass string

// The passes, in order.
const (
	Examining Pass = "examining"
	Matching  Pass = "matching"
	Writing   Pass = "writing"
)

// A Failure is a file that was left out or, if Err is a *format.RecordError, a record of it.
type Failure struct {
	Path string
	Err  error
}

func (f Failure) Error() string {
	cause := f.Err
	if pathError, ok := cause.(*fs.PathError); ok && pathError.Path == f.Path { //nolint:errorlint // A wrapper's words must stay.
		cause = pathError.Err
	}
	return f.Path + ": " + cause.Error()
}

// A run holds what the first pass leaves for the second.
type run struct {
	Input
	*inputs
	// open is format.Open, or stands in for it.
	open  func(name string, r io.Reader, o format.Options) (format.Reader, error)
	spool *spool
}

var errNoFiles = errors.New("there is no file to read")

// start does all that comes before the second pass. The caller must call
// finish, also after an error.
func (r *run) start(ctx context.Context) error {
	if len(r.sources) == 0 {
		return errNoFiles
	}
	var err error
	if r.spool, err = newSpool(); err != nil {
		return err
	}
	lastEntries, err := r.examine(ctx)
	if err != nil {
		return err
	}
	return r.resolveSubjects(ctx, lastEntries)
}

// readable lists the sources that have not failed so far.
func (r *run) readable() []*source {
	var readable []*source
	for _, s := range r.sources {
		if s.err == nil {
			readable = append(readable, s)
		}
	}
	return readable
}

func (r *run) finish() {
	if r.spool != nil {
		r.spool.file.Discard()
	}
}

func (r *run) report(pass Pass, done, total int64) {
	if r.Progress != nil {
		r.Progress(pass, done, total)
	}
}

func (r *run) formatOptions() format.Options {
	return format.Options{Format: r.Format, Encoding: r.Encoding, IsHeader: column.IsHeader}
}

func (r *run) failures() []Failure {
	var failures []Failure
	for _, s := range r.sources {
		if s.err != nil {
			failures = append(failures, Failure{s.path, s.err})
			continue
		}
		for _, bad := range s.bad {
			failures = append(failures, Failure{s.path, bad})
		}
	}
	return failures
}
