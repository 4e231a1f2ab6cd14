package pipeline

import (
	"maps"
	"slices"
	"strings"

	"nanashi/internal/detect"
	"nanashi/internal/format/column"
	"nanashi/internal/record"
)

// maxColumns bounds a summary, since the keys of JSON may be data themselves.
const maxColumns = 200

// A Summary says what a run did. Apart from the paths of its failures and omissions, it holds
// no text that was not anonymized.
type Summary struct {
	// Files and Records count what was written.
	Files, Records int
	// Renamed counts the files whose path changed.
	Renamed int
	// Skipped counts the hidden and lock files met in folders.
	Skipped  int
	Replaced map[record.Label]int
	// Doubtful counts the numbers among those that got a tag because they may be measurements.
	Doubtful int
	// Columns is in order of appearance. Equal columns of several files are one.
	Columns []Column
	// MoreColumns says that Columns is cut short.
	MoreColumns bool
	Failures    []Failure
	Omitted     []Omission

	shown map[columnKey]int
}

// An Omission counts the parts of one kind, such as images, that could not be
// examined and so were left out of a file.
type Omission struct {
	Path, Kind string
	Count      int
}

// typedHeader stands for all typed fields, whose captions would fill pages.
const typedHeader = "(typed fields)"

// A Column says how the fields under one header were treated.
type Column struct {
	Header    string
	Treatment record.Treatment
	Why       string
	Replaced  int
}

type columnKey struct {
	header    string
	treatment record.Treatment
}

// A tally counts for one file, and joins the summary once the file is written.
type tally struct {
	records  int
	doubtful int
	replaced map[record.Label]int
	omitted  map[string]int
	columns  []Column
	index    map[columnKey]int
	more     bool
	// hidden pairs the identifiers in headings and keys with their replacements.
	hidden []string
}

func (t *tally) add(r record.Record, outputs []record.Output) {
	if t.index == nil {
		t.index, t.replaced, t.omitted = map[columnKey]int{}, map[record.Label]int{}, map[string]int{}
	}
	for _, kind := range r.Omitted {
		t.omitted[kind]++
	}
	if !r.Heading {
		t.records++
	}
	for i, f := range r.Fields {
		for _, replacement := range outputs[i].Replacements {
			t.replaced[replacement.Span.Label]++
			if replacement.Doubtful {
				t.doubtful++
			}
		}
		switch {
		case f.Typed:
			f.Column = typedHeader
			t.count(f, len(outputs[i].Replacements))
		case r.Heading || f.Kind == record.KindKey:
			if outputs[i].Text != f.Text && !t.more && len(t.hidden) < 20*maxColumns {
				t.hidden = append(t.hidden, strings.TrimSpace(f.Text), strings.TrimSpace(outputs[i].Text))
			}
		case f.Column != "":
			t.count(f, len(outputs[i].Replacements))
		}
	}
}

func (t *tally) count(f record.Field, replaced int) {
	key := columnKey{f.Column, f.Treatment}
	i, seen := t.index[key]
	if !seen {
		if len(t.columns) == maxColumns || len(t.hidden) >= 20*maxColumns {
			t.more = true
			return
		}
		i, t.index[key] = len(t.columns), len(t.columns)
		t.columns = append(t.columns, Column{Header: f.Column, Treatment: f.Treatment})
	}
	t.columns[i].Replaced += replaced
}

func (r *run) addToSummary(s *source, t *tally) {
	sum := &r.summary
	if sum.Replaced == nil {
		sum.Replaced, sum.shown = map[record.Label]int{}, map[columnKey]int{}
	}
	sum.Files++
	sum.Records += t.records
	if r.storages {
		sum.Files = sum.Records
	}
	sum.Doubtful += t.doubtful
	sum.MoreColumns = sum.MoreColumns || t.more
	for label, n := range t.replaced {
		sum.Replaced[label] += n
	}
	for _, kind := range slices.Sorted(maps.Keys(t.omitted)) {
		sum.Omitted = append(sum.Omitted, Omission{s.path, kind, t.omitted[kind]})
	}
	hide := strings.NewReplacer(t.hidden...)
	for _, c := range t.columns {
		key := columnKey{hide.Replace(c.Header), c.Treatment}
		if i, seen := sum.shown[key]; seen {
			sum.Columns[i].Replaced += c.Replaced
		} else if len(sum.Columns) < maxColumns {
			sum.shown[key] = len(sum.Columns)
			if c.Header == typedHeader {
				c.Why = column.ByType
			} else {
				c.Header, c.Why = r.Header(key.header, new(detect.Known)), s.reasons[columnKey{c.Header, c.Treatment}]
			}
			sum.Columns = append(sum.Columns, c)
		} else {
			sum.MoreColumns = true
		}
	}
}
