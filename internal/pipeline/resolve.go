package pipeline

import (
	"context"
	"sync"

	"nanashi/internal/detect"
	"nanashi/internal/record"
)

// A subject is what the records of one patient share while they are resolved.
type subject struct {
	lastEntry int64
	gather    sync.Once
	known     detect.Known
	err       error
}

// resolveSubjects spools the final spans of the records whose subject has
// several. It goes subject by subject, because a file in order of date would
// otherwise keep what is known of all its patients in memory at once.
func (r *run) resolveSubjects(ctx context.Context, lastEntries []int64) error {
	type resolution struct {
		subject *subject
		number  int64
		entry   entry
		encoded []byte
		err     error
	}
	err := inBatches(ctx, r.Jobs,
		func(item *resolution) int { return len(item.entry.body) },
		func(emit func(*resolution) bool) error {
			for i, last := range lastEntries {
				s, more := &subject{lastEntry: last}, true
				err := r.spool.chain(last, func(e entry) bool {
					more = emit(&resolution{subject: s, number: int64(i), entry: e})
					return more
				})
				if err != nil || !more {
					return err
				}
			}
			return nil
		},
		func(item *resolution) {
			s := item.subject
			s.gather.Do(func() {
				s.err = r.spool.chain(s.lastEntry, func(e entry) bool {
					s.known.Learn(decode(e.body))
					return true
				})
			})
			rec, findings := decode(item.entry.body)
			item.encoded, item.err = encodeSpans(r.Detector.Resolve(rec, findings, &s.known)), s.err
		},
		func(item *resolution) error {
			if item.err != nil {
				return item.err
			}
			r.report(Matching, item.number, int64(len(lastEntries)))
			return r.spool.attach(item.entry, item.encoded, item.subject.lastEntry)
		})
	if err != nil {
		return err
	}
	return r.spool.flush()
}

// A row is a record on its way through the second pass, or the end of a file.
type row struct {
	source    *source
	endOfFile bool
	entry     entry
	// lastOfSubject locates the subject's last record, and so stands for the
	// subject. It is noEntry if no other record has the same one.
	lastOfSubject int64
	record        record.Record
	spans         [][]record.Span
	err           error
}

// eachRow is the second pass. It gives consume the rows of the readable files,
// with their final spans.
func (r *run) eachRow(ctx context.Context, consume func(*row) error) error {
	// Consume may mark a file as failed while the next ones are being scanned.
	readable := r.readable()
	var total int64
	if len(readable) > 0 {
		total = readable[len(readable)-1].end
	}
	return inBatches(ctx, r.Jobs,
		func(row *row) int { return len(row.entry.body) },
		func(emit func(*row) bool) error {
			for _, s := range readable {
				err := r.spool.scan(s.start, s.end, func(e entry) bool { return emit(&row{source: s, entry: e}) })
				if err != nil || !emit(&row{source: s, endOfFile: true}) {
					return err
				}
			}
			return nil
		},
		r.resolveRow,
		func(row *row) error {
			if row.err != nil {
				return row.err
			}
			if !row.endOfFile {
				r.report(Writing, row.entry.end(), total)
			}
			return consume(row)
		})
}

func (r *run) resolveRow(row *row) {
	if row.endOfFile {
		return
	}
	var findings record.Findings
	row.record, findings = decode(row.entry.body)
	if row.entry.attachment == noEntry {
		var known detect.Known
		known.Learn(row.record, findings)
		row.spans, row.lastOfSubject = r.Detector.Resolve(row.record, findings, &known), noEntry
		return
	}
	var resolved entry
	if resolved, row.err = r.spool.at(row.entry.attachment); row.err == nil {
		_, row.spans = decode(resolved.body)
		row.lastOfSubject = resolved.link
	}
}
