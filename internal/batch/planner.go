package batch

import (
	"fmt"
	"maps"
	"slices"

	"nanashi/internal/column"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// The columns of a file or sheet are settled from this much of its start.
const (
	sampleRecords = 1000
	sampleBytes   = 8 << 20
)

// A planner holds back the first records of each sheet of a file until their
// columns are settled, and passes every record on with its treatments.
type planner struct {
	rules  column.Rules
	emit   func(record.Record) bool
	sheet  int
	sample []record.Record
	bytes  int
	plan   *column.Plan
	plans  []*column.Plan
}

func (p *planner) add(rec record.Record) error {
	if rec.Sheet != p.sheet {
		if err := p.flush(); err != nil {
			return err
		}
		p.sheet, p.plan = rec.Sheet, nil
	}
	if p.plan != nil {
		return p.pass(rec)
	}
	p.sample = append(p.sample, rec)
	if p.bytes += recordSize(rec); len(p.sample) < sampleRecords && p.bytes < sampleBytes {
		return nil
	}
	return p.flush()
}

func (p *planner) flush() error {
	if len(p.sample) == 0 {
		return nil
	}
	sample := p.sample
	plan := column.Settle(sample, p.rules)
	p.sample, p.bytes, p.plan, p.plans = nil, 0, &plan, append(p.plans, &plan)
	for _, rec := range sample {
		if err := p.pass(rec); err != nil {
			return err
		}
	}
	return nil
}

func (p *planner) pass(rec record.Record) error {
	p.plan.Apply(&rec)
	if !p.emit(rec) {
		return errStopped
	}
	return nil
}

func (p *planner) reasons() map[columnKey]string {
	reasons := map[columnKey]string{}
	for _, plan := range p.plans {
		for _, c := range plan.Columns {
			reasons[columnKey{c.Header, c.Treatment}] = c.Why
		}
	}
	return reasons
}

// unusedRules are the user's rules that have met no column yet. One that never
// does is a misspelling, which would leave the column that it meant unprotected.
type unusedRules column.Rules

func newUnusedRules(rules column.Rules) *unusedRules {
	return &unusedRules{Treatments: maps.Clone(rules.Treatments), Subject: rules.Subject}
}

func (u *unusedRules) empty() bool { return len(u.Treatments) == 0 && u.Subject == "" }

// strike takes out the rules that apply to a column of plans.
func (u *unusedRules) strike(plans []*column.Plan) {
	for _, plan := range plans {
		if text.Key(plan.Subject) == u.Subject {
			u.Subject = ""
		}
		for _, c := range plan.Columns {
			if c.Why != column.ByRule {
				continue
			}
			// A plan does not say which rule decided, so each is tried alone.
			probe := []record.Record{{Fields: []record.Field{{Column: c.Header}}}}
			maps.DeleteFunc(u.Treatments, func(header string, treatment record.Treatment) bool {
				alone := column.Rules{Treatments: map[string]record.Treatment{header: treatment}}
				return column.Settle(probe, alone).Columns[0].Why == column.ByRule
			})
		}
	}
}

func (u *unusedRules) err() error {
	flag, header := "--subject", u.Subject
	if len(u.Treatments) > 0 {
		flag, header = "--column", slices.Min(slices.Collect(maps.Keys(u.Treatments)))
	}
	return fmt.Errorf("%s: no column has the header %q, so nothing was written", flag, header)
}
