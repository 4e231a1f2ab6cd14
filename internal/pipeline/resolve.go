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
	owner     *detect.Owner
	err       error
}

// resolveSubjects spools the spans and the sweep's matches of the records whose subject has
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
	return inBatches(ctx, r.Jobs,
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
			s.gather.Do(func() { s.owner, s.err = r.ownerAt(s.lastEntry) })
			rec, findings := decode(item.entry.body)
			spans := r.Detector.Resolve(rec, findings, &s.owner.Known)
			item.encoded, item.err = encodeSpans(append(spans, r.sweep(s.owner, rec, findings, spans)...)), s.err
		},
		func(item *resolution) error {
			if item.err != nil {
				return item.err
			}
			r.report(Matching, item.number, int64(len(lastEntries)))
			return r.spool.attach(item.entry, item.encoded, item.subject.lastEntry)
		})

}

// A row is a record on its way through the last pass, or the end of a file.
type row struct {
	source    *source
	endOfFile bool
	entry     entry
	// number counts records in memory from 0.
	number int
	// last is set unless a later record has the same subject.
	last           bool
	record         record.Record
	findings       record.Findings
	spans, matches [][]record.Span
	err            error
}

// eachRow is the last pass. It gives consume the rows of the readable files,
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
	switch row.record, row.findings = decode(row.entry.body); {
	case row.record.Heading && r.index != nil: // It is resolved as it is written, after those before it.
	case row.entry.attachment == noEntry:
		owner := r.newOwner(row.record.Subject)
		r.learn(owner, row.entry)
		row.spans, row.last = r.Detector.Resolve(row.record, row.findings, &owner.Known), true
		row.matches = r.sweep(owner, row.record, row.findings, row.spans)
	default:
		var resolved entry
		if resolved, row.err = r.spool.at(row.entry.attachment); row.err == nil {
			_, both := decode(resolved.body)
			fields := len(row.record.Fields)
			row.spans, row.matches, row.last = both[:fields], both[fields:], resolved.link == row.entry.offset
		}
	}
	row.spareKept()
}
