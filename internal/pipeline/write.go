package pipeline

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"iter"

	"nanashi/internal/format"
	"nanashi/internal/format/output"
	"nanashi/internal/record"
)

// WriteFile writes the records that rows emits, each with its outputs, in a file's own format.
func WriteFile(to io.Writer, layout format.Layout, rows func(emit func(record.Record, []record.Output) error) error) error {
	buffer := bufio.NewWriterSize(to, 8<<10) // Small, since there may be a million files.
	writer, err := format.NewWriter(buffer, layout)
	if err != nil {
		return err
	}
	err = rows(func(r record.Record, outputs []record.Output) error {
		r.Put(outputs)
		return writer.Write(r)
	})
	// Closed also after a failure, since a workbook's writer has temporary files.
	if closeErr := writer.Close(); err != nil || closeErr != nil {
		return cmp.Or(err, closeErr)
	}
	return buffer.Flush()
}

// writeFiles is the last pass. A file that cannot be written is left out, and the others go on.
func (r *run) writeFiles(ctx context.Context) error {
	var broken error
	next, stop := iter.Pull(func(yield func(*row) bool) {
		broken = r.eachRow(ctx, func(row *row) error {
			if !yield(row) {
				return errStopped
			}
			return nil
		})
	})
	defer stop()
	sources := r.readable()
	for i, s := range sources {
		var t tally
		ended := false
		rows := func(visit func(*row) error) error {
			for !ended {
				row, more := next()
				if ended = !more || row.endOfFile; !ended {
					if err := visit(row); err != nil {
						return err
					}
				}
			}
			return broken
		}
		if s.err = r.writeSource(s, i == len(sources)-1, &t, rows); s.err == nil {
			r.addToSummary(s, &t)
		} else if r.storages {
			return s.err // The rest would fail alike.
		}
		if err := rows(func(*row) error { return nil }); err != nil {
			return err
		}
		s.known = nil
	}
	return nil
}

func (r *run) writeSource(s *source, isLast bool, t *tally, rows func(func(*row) error) error) error {
	replaced := func(visit func(*row, []record.Output) error) error {
		return rows(func(row *row) error {
			outputs, err := r.outputsOf(row)
			if err != nil {
				return err
			}
			t.add(row.record, outputs)
			return visit(row, outputs)
		})
	}
	if r.storages {
		return replaced(r.writeStorageFile)
	}
	content := func(w io.Writer) error {
		err := WriteFile(w, s.layout, func(emit func(record.Record, []record.Output) error) error {
			return replaced(func(row *row, outputs []record.Output) error { return emit(row.record, outputs) })
		})
		if err == nil && isLast {
			return r.saveMapping() // Before its output appears.
		}
		return err
	}
	if s.target == "" {
		return output.WriteWhole(r.Stdout, content)
	}
	return output.WriteFile(s.target, r.Force, content)
}

func (r *run) outputsOf(row *row) ([]record.Output, error) {
	if err := r.resolveHeading(row); err != nil {
		return nil, err
	}
	subject := row.record.Subject
	if row.record.Heading {
		subject = "" // It belongs to no subject's numbering.
	}
	scope, _ := r.ScopeOf(subject, row.last)
	if r.Corrections != nil {
		if err := r.Corrections.overrule(row, scope); err != nil {
			return nil, err
		}
	}
	return scope.Apply(r.Swept(row.record, row.spans, row.matches)), nil
}

// resolveHeading gives a heading its spans and matches, which other rows have already.
func (r *run) resolveHeading(row *row) (err error) {
	if !row.record.Heading {
		return nil
	}
	if row.source.known == nil {
		if row.source.known, err = r.knownInFile(row.source); err != nil {
			return err
		}
	}
	if r.headingOwner, err = r.ownerOfHeading(row.record.Subject); err != nil {
		return err
	}
	row.spans = r.HeadingSpans(row.record, row.findings, row.source.known)
	row.matches = r.unread(row.record, row.spans)
	return nil
}
