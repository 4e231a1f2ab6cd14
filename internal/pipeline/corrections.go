package pipeline

import (
	"context"
	"errors"
	"slices"
	"unicode/utf8"

	"nanashi/internal/detect"
	"nanashi/internal/record"
	"nanashi/internal/replace"
)

// A Proposal is what the machine would hide in a record, with a list for each field.
type Proposal struct {
	// Spans are resolved, Matches are the sweep's, and NearMisses are doubted but left readable.
	Spans, Matches, NearMisses [][]record.Span
}

// Propose stops short of replacing, so that a person can correct the records first. It leaves a mapping as it was.
func Propose(ctx context.Context, tools Tools, records []record.Record, jobs int, out Output) (proposals []Proposal, err error) {
	r := newRunInMemory(tools, records, jobs)
	defer r.finish()
	err = r.eachRecord(ctx, out, func(row *row) error {
		if err := r.resolveHeading(row); err != nil {
			return err
		}
		p := Proposal{Spans: row.spans, Matches: row.matches}
		for i, field := range row.record.Fields {
			p.NearMisses = append(p.NearMisses, detect.NearMisses(field, row.findings[i], row.spans[i]))
		}
		proposals = append(proposals, p)
		return nil
	})
	return proposals, err
}

// Corrections take the place of the detector in a run over records in memory.
type Corrections struct {
	// Spans has, for each field of each record, spans that are in order, apart and within its text.
	Spans [][][]record.Span
	// Overrides pairs identifiers with replacements that go ahead of the table's.
	Overrides [][2]string
}

// Check refuses corrections that would leave a field undecided, or that were made for another text.
func (c *Corrections) Check(records []record.Record) error {
	fits := func(spans []record.Span, field record.Field) bool {
		end := 0
		for _, s := range spans {
			if s.Start < end || s.End <= s.Start {
				return false
			}
			end = s.End
		}
		return end <= utf8.RuneCountInString(field.Text)
	}
	if !slices.EqualFunc(c.Spans, records, func(spans [][]record.Span, r record.Record) bool { return slices.EqualFunc(spans, r.Fields, fits) }) {
		return errors.New("the corrections need a list for each field of each record, with spans that are in order, apart and within its text")
	}
	return nil
}

// values stands in for examining a record. What the person has marked is still sought in the kept fields.
func (c *Corrections) values(number int, rec record.Record) (record.Findings, []record.Value) {
	sought := make([][]record.Span, len(rec.Fields))
	for i, spans := range c.Spans[number] {
		sought[i] = slices.DeleteFunc(slices.Clone(spans), func(s record.Span) bool { return !s.IsWorthSeeking() })
	}
	return make(record.Findings, len(rec.Fields)), detect.Marked(rec, sought)
}

// overrule gives the person the last word on free text, where the sweep would hide again what they have unmarked.
func (c *Corrections) overrule(row *row, scope *replace.Scope) error {
	row.spans = c.Spans[row.number]
	for i := range row.matches {
		if row.record.Fields[i].Treatment.Examined() {
			row.matches[i] = nil
		}
	}
	for _, o := range c.Overrides {
		if err := scope.Override(o[0], o[1]); err != nil {
			return err
		}
	}
	return nil
}
