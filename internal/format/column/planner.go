package column

import (
	"errors"
	"io"
	"slices"

	"nanashi/internal/fault"
	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

// The columns of a file or sheet are settled from this much of its start.
const (
	sampleRecords = 1000
	sampleBytes   = 8 << 20
)

// A Planner holds back the first records of each sheet of one file until their
// columns are settled, and passes every record on with its treatments.
type Planner struct {
	Rules Rules
	// Settled, if set, is followed in place of a plan from the records, which are only a part of their table.
	Settled *Plan
	// Subject is that of the rows of a sheet without a subject's column, or empty.
	Subject string
	Emit    func(record.Record) error
	// Plans has a plan for each sheet so far. The last is that of the record being emitted.
	Plans []*Plan

	sheet  int
	sample []record.Record
	bytes  int
	plan   *Plan
	// isForm is set if the sheet's header is a form's row of boxes.
	isForm bool
}

// Read takes records from next until io.EOF, or until next or Emit fails.
func (p *Planner) Read(next func() (record.Record, error)) error {
	for {
		rec, err := next()
		if errors.Is(err, io.EOF) {
			return p.flush()
		}
		if err == nil {
			err = p.add(rec)
		}
		if err != nil {
			return err
		}
	}
}

func (p *Planner) add(rec record.Record) error {
	if rec.Sheet != p.sheet {
		if err := p.flush(); err != nil {
			return err
		}
		p.sheet, p.plan, p.isForm = rec.Sheet, nil, false
	}
	if rec = p.withoutBoxes(rec); p.plan != nil {
		return p.pass(rec)
	}
	p.sample = append(p.sample, rec)
	if p.bytes += rec.Size(); len(p.sample) < sampleRecords && p.bytes < sampleBytes {
		return nil
	}
	return p.flush()
}

func (p *Planner) flush() error {
	if len(p.sample) == 0 {
		return nil
	}
	sample := p.sample
	plan := p.Settled
	if plan == nil {
		plan = new(Settle(sample, p.Rules))
	}
	p.sample, p.bytes, p.plan, p.Plans = nil, 0, plan, append(p.Plans, plan)
	for _, rec := range sample {
		if err := p.pass(rec); err != nil {
			return err
		}
	}
	return nil
}

func (p *Planner) pass(rec record.Record) error {
	// A message says itself whom it is about, if anybody. A document's text does not.
	isMessage := slices.ContainsFunc(rec.Fields, isTypedValue)
	if p.plan.Apply(&rec); rec.Subject == "" && p.plan.Subject == "" && !isMessage {
		rec.Subject = p.Subject
	} else if p.Subject != "" && layout.IsFileSubject(rec.Subject) {
		rec.Subject = p.Subject
	}
	if slices.ContainsFunc(rec.Fields, func(f record.Field) bool {
		return f.Kind == record.KindNumbers && f.Treatment != record.Keep && f.Treatment != record.Drop
	}) {
		return fault.Errorf("too-many-numbers", "line %d: it has too many numbers to examine each, in a column that is not kept: split the line, or keep or drop that column", rec.Line)
	}
	return p.Emit(rec)
}

func isTypedValue(f record.Field) bool { return f.Typed && !f.Treatment.Examined() }
