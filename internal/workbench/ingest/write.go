package ingest

import (
	"context"
	"fmt"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format"
	"nanashi/internal/format/column"
	"nanashi/internal/pipeline/naming"
	"nanashi/internal/record"
	"nanashi/internal/store"
)

// A writer gathers rows, of one large file or many small ones, into batches.
type writer struct {
	store       *store.Store
	run         *store.ImportRun
	parts       []*store.FilePart
	rows, bytes int
}

// storeFiles stores what is still missing of the files that passed their check, and ends the import.
func (s *Service) storeFiles(ctx context.Context, run *store.ImportRun, files []File, checks []check) error {
	expected := 0
	for _, c := range checks {
		if c.err == nil {
			expected += c.records
		}
	}
	if err := s.store.ExpectRecords(ctx, run, expected); err != nil {
		return err
	}
	w := &writer{store: s.store, run: run}
	// Text files of one name, from different folders, count as repeats of one another.
	var texts ledger
	defer texts.close()
	for i, file := range files {
		if err, stored := checks[i].err, run.Files[i]; err != nil {
			switch {
			case stored.Done:
			case stored.Position > 0:
				return fmt.Errorf("file %d is imported in part and can no longer be read, so mend it or undo import %d: %w", i+1, run.Import, err)
			default:
				w.parts = append(w.parts, &store.FilePart{File: i, Error: fault.Encode(err)})
			}
			continue
		}
		err := read(file, run.Choices, func(reader *format.Skipper) error {
			var met ledger
			defer met.close()
			id := newIdentifier(file.Path, reader.Layout().Format, run.Choices.Key, &met)
			if id.whole = checks[i].digest; id.isDocument() {
				id.occurrences = &texts
			}
			return w.storeFile(ctx, reader, id, store.FilePart{File: i, Digest: checks[i].digest, Layout: reader.Layout(), Gaps: checks[i].gaps})
		})
		if err != nil {
			return fmt.Errorf("file %d: %w", i+1, err)
		}
	}
	if err := w.flush(ctx); err != nil {
		return err
	}
	return s.store.FinishImport(ctx, run)
}

// storeFile also reads the rows that an earlier run stored, since the identity
// of a repeated row and the plans depend on them.
func (w *writer) storeFile(ctx context.Context, reader format.Reader, id *identifier, part store.FilePart) error {
	stored := w.run.Files[part.File]
	if stored.Digest != part.Digest {
		stored = store.FileProgress{}
	}
	part.Position, part.Plans = stored.Position, map[int]*column.Plan{}
	planner := &column.Planner{Rules: w.run.Choices.Rules, Subject: naming.Subject(strings.Split(id.path, "/"), reader.Layout().IsDocument())}
	var position int64
	planner.Emit = func(rec record.Record) error {
		part.Plans[rec.Sheet] = planner.Plans[len(planner.Plans)-1]
		row, err := id.identify(rec)
		if position++; err != nil || position <= stored.Position {
			return err
		}
		if w.rows >= store.BatchRecords || w.bytes >= store.BatchBytes {
			if len(part.Rows) > 0 {
				w.parts = append(w.parts, &part)
			}
			if err := w.flush(ctx); err != nil {
				return err
			}
			part.Position, part.Rows = position-1, nil
		}
		part.Rows, w.rows, w.bytes = append(part.Rows, row), w.rows+1, w.bytes+rec.Size()
		return nil
	}
	if err := planner.Read(reader.Next); err != nil || stored.Done {
		return err
	}
	part.Last = true
	w.parts = append(w.parts, &part)
	return nil
}

func (w *writer) flush(ctx context.Context) error {
	err := w.store.AddParts(ctx, w.run, w.parts)
	w.parts, w.rows, w.bytes = nil, 0, 0
	return err
}
