package release

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"nanashi/internal/detect"
	"nanashi/internal/pipeline"
	"nanashi/internal/pipeline/naming"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/release/manifest"
)

// A Destination takes the files of an export.
type Destination interface {
	// Expect is told the relative paths of all the files first, and may refuse them.
	Expect(paths []string) error
	// Add has content write one of them. If content fails, the file must not be used.
	Add(path string, content func(io.Writer) error) error
}

// Export makes a release with the default key, and writes its data without its papers.
func (s *Service) Export(ctx context.Context, actor store.Actor, projectID int64, unreviewed bool, to Destination) (Summary, error) {
	made, err := s.Make(ctx, actor, projectID, Options{Unreviewed: unreviewed, DataOnly: true}, to)
	return made.Summary, err
}

// checksummed is a Destination that hands each file's checksum to done, before the file counts as whole.
type checksummed struct {
	Destination
	done func(manifest.File) error
}

func (c checksummed) Add(path string, content func(io.Writer) error) error {
	return c.Destination.Add(path, func(w io.Writer) error {
		sum, size := sha256.New(), new(byteCount)
		if err := content(io.MultiWriter(w, sum, size)); err != nil {
			return err
		}
		return c.done(manifest.File{Path: filepath.ToSlash(path), Bytes: int64(*size), SHA256: hex.EncodeToString(sum.Sum(nil))})
	})
}

type byteCount int64

func (n *byteCount) Write(p []byte) (int, error) {
	*n += byteCount(len(p))
	return len(p), nil
}

// paths anonymizes the paths of the sources, which those of the storages' files follow.
func (e *exporter) paths() ([]string, error) {
	places := make([]naming.Place, len(e.sources))
	for i, source := range e.sources {
		path, _, err := e.view.SourceFile(source)
		if err != nil {
			return nil, err
		}
		known, err := e.knownInFile(source)
		if err != nil {
			return nil, err
		}
		places[i] = e.Place(strings.Split(path, "/"), known).With(e.rare.Find)
	}
	paths := e.Paths(places)
	inStorages, err := e.storagePaths()
	return slices.Concat(paths, inStorages), cmp.Or(e.err, err)
}

// write writes each source as a file of its own format.
func (e *exporter) write(to Destination, paths []string) error {
	for i, source := range e.sources {
		if err := to.Add(paths[i], func(w io.Writer) error { return e.writeSource(w, source) }); err != nil {
			return err
		}
	}
	return e.writeStorages(to)
}

func (e *exporter) writeSource(w io.Writer, source int64) error {
	_, layout, err := e.view.SourceFile(source)
	if err != nil {
		return err
	}
	return pipeline.WriteFile(w, layout, func(emit func(record.Record, []record.Output) error) error { return e.rowsOf(source, emit) })
}

// rowsOf emits a source's headings, records and shared rows, in order and with their outputs.
func (e *exporter) rowsOf(source int64, emit func(record.Record, []record.Output) error) error {
	inFile := sync.OnceValues(func() (*detect.Known, error) { return e.knownInFile(source) })
	shared := e.shared[source]
	writeSharedBefore := func(position int64) error {
		for ; len(shared) > 0 && shared[0].Position < position; shared = shared[1:] {
			known, err := inFile()
			if err != nil {
				return err
			}
			row, outputs, err := e.sharedRow(shared[0], known)
			if err == nil {
				err = emit(row, outputs)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	e.inventory.enter(source)
	err := e.exportable(source, func(s store.Stored) (err error) {
		if err := writeSharedBefore(s.Position); err != nil {
			return err
		}
		var outputs []record.Output
		if s.ID != 0 {
			outputs, err = e.recordOutputs(s)
		} else {
			known, err := inFile()
			if err != nil {
				return err
			}
			outputs = e.Heading(s.Record, nil, known)
			e.inventory.addHeading(s.Record, outputs)
		}
		if err = cmp.Or(err, e.err); err != nil {
			return err
		}
		return emit(s.Record, outputs)
	})
	if err != nil {
		return err
	}
	return writeSharedBefore(math.MaxInt64)
}
