package batch

import (
	"context"
	"sync"

	"nanashi/internal/detect"
	"nanashi/internal/record"
	"nanashi/internal/replace"
)

// A row is a record on its way through the second pass, or the end of a file.
type row struct {
	source    *source
	endOfFile bool
	entry     entry
	// subject is nil unless other records have the same subject.
	subject *subject
	record  record.Record
	spans   [][]record.Span
	err     error
}

// A subject is the state that the records of one patient share. It exists from
// their first record to their last.
type subject struct {
	lastEntry int64
	gather    sync.Once
	known     detect.Known
	err       error
	scope     *replace.Scope
}

// resolve is the second pass. It gives consume the rows of the readable files.
func (r *run) resolve(ctx context.Context, consume func(*row) error) error {
	// Consume may mark a file as failed while the next ones are being scanned.
	readable := r.readable()
	return inBatches(ctx, r.Jobs,
		func(row *row) int { return len(row.entry.body) },
		func(emit func(*row) bool) error { return r.scan(readable, emit) },
		r.resolveRow,
		func(row *row) error {
			if row.err != nil {
				return row.err
			}
			if !row.endOfFile {
				r.report(Writing, row.entry.end(), r.spool.size)
			}
			return consume(row)
		})
}

func (r *run) readable() []*source {
	var readable []*source
	for _, s := range r.sources {
		if s.err == nil {
			readable = append(readable, s)
		}
	}
	return readable
}

func (r *run) scan(sources []*source, emit func(*row) bool) error {
	open := map[string]*subject{}
	for _, s := range sources {
		err := r.spool.scan(s.start, s.end, func(e entry) bool {
			next := &row{source: s, entry: e}
			key := decodeSubject(e.body)
			if last, several := r.lastEntry[key]; several {
				if open[key] == nil {
					open[key] = &subject{lastEntry: last}
				}
				next.subject = open[key]
				if e.offset == last {
					delete(open, key)
				}
			}
			return emit(next)
		})
		if err != nil || !emit(&row{source: s, endOfFile: true}) {
			return err
		}
	}
	return nil
}

func (r *run) resolveRow(row *row) {
	if row.endOfFile {
		return
	}
	rec, findings := decode(row.entry.body)
	var known *detect.Known
	if s := row.subject; s != nil {
		s.gather.Do(func() { s.err = r.learnChain(&s.known, s.lastEntry) })
		known, row.err = &s.known, s.err
	} else {
		known = new(detect.Known)
		known.Learn(rec, findings)
	}
	row.record, row.spans = rec, r.Detector.Resolve(rec, findings, known)
}

// learnChain learns from the entry at offset and all earlier ones of its subject.
func (r *run) learnChain(known *detect.Known, offset int64) error {
	for offset != noEntry {
		e, err := r.spool.at(offset)
		if err != nil {
			return err
		}
		known.Learn(decode(e.body))
		offset = e.previous
	}
	return nil
}
