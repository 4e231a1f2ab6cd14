// Package pipeline is the one path for data: examine, resolve, sweep, replace, write.
//
// A run keeps its records in a spool between the stages, since a name found in the last
// row must be masked in the first. It examines every record, resolves and sweeps them subject
// by subject, and then replaces and writes them. Each pass works in parallel and keeps the input's
// order, so the result does not depend on the number of jobs. The workbench keeps its records in
// the store instead, with people's decisions for spans, and uses the same Replacer and WriteFile.
package pipeline

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"nanashi/internal/detect"
	"nanashi/internal/format"
	"nanashi/internal/format/column"
	"nanashi/internal/format/output"
	"nanashi/internal/format/ssmix2"
	"nanashi/internal/record"
	"nanashi/internal/replace"
	"nanashi/internal/replace/mapping"
)

// Input says what to read and how to examine it.
type Input struct {
	// Paths are files and folders. None, or "-", means Stdin.
	Paths    []string
	Stdin    io.Reader
	Format   string
	Encoding string
	Rules    column.Rules
	// Plan, if set, was settled from the whole of a table of which the input is a part.
	Plan *column.Plan

	Jobs int
	// Progress, if set, is told how far a pass has come.
	Progress func(pass string, done, total int64)

	// joinGaps is set where nothing refers to a field by its place.
	joinGaps bool
}

// The passes over the records, in order. Matching takes only those that share a subject.
const (
	Examining = "examining"
	Matching  = "matching"
	Writing   = "writing"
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

// A run holds what one pass leaves for the next.
type run struct {
	Replacer
	Input
	Output
	*inputs
	// open is format.Open, or stands in for it.
	open  func(name string, r io.Reader, o format.Options) (format.Reader, error)
	spool *spool
	// index is nil in a run that only detects, and does not sweep.
	index *detect.Index
	// inHeadings locates the last record of each subject that a heading names, as that of a FHIR
	// bundle may. headingOwner is the subject of the heading in hand.
	inHeadings     map[string]int64
	headingOwner   *detect.Owner
	headingSubject string

	tokens *replace.MemoryTokens
	// continued is set in a run with a mapping, and earlier has the rows of the run's subjects until their scopes begin.
	continued *mapping.Run
	earlier   map[string][]mapping.Row
	// mapped has what those rows give to seek.
	mapped map[string][]record.Value
	// withoutSubject counts the records that name none.
	withoutSubject int

	guard    output.Guard
	toFolder bool
	// storagePaths holds the subjects whose last record is still to come.
	storagePaths map[string]*ssmix2.Paths
	summary      Summary
}

func newRun(tools Tools, in Input, sources *inputs) *run {
	return &run{Replacer: Replacer{Tools: tools}, Input: in, inputs: sources, open: format.Open,
		inHeadings: map[string]int64{}, storagePaths: map[string]*ssmix2.Paths{}}
}

var errNoFiles = errors.New("there is no file to read")

// start does all that comes before the last pass. The caller must call
// finish, also after an error.
func (r *run) start(ctx context.Context) error {
	if len(r.sources) == 0 {
		return errNoFiles
	}
	var err error
	if r.spool, err = newSpool(r.inMemory); err != nil {
		return err
	}
	lastEntries, err := r.examine(ctx)
	if err != nil {
		return err
	}
	if err := r.recall(); err != nil {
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
	if r.continued != nil {
		r.continued.End()
	}
	if r.spool != nil && r.spool.file != nil {
		r.spool.file.Discard()
	}
}

func (r *run) report(pass string, done, total int64) {
	if r.Progress != nil {
		r.Progress(pass, done, total)
	}
}

func (in Input) formatOptions() format.Options {
	return format.Options{Format: in.Format, Encoding: in.Encoding, IsHeader: column.IsHeader, JoinGaps: in.joinGaps}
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
