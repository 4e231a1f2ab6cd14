package groups

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/record"
)

// An Outcome is a plan worked out on some Data. It is not safe for concurrent use.
type Outcome struct {
	data   *Data
	plan   Plan
	finder finder
	// written holds the text for each value of each column.
	written [][]string
	// mentions has the columns whose values are generalised in free text too.
	mentions []mentioned
	// out marks the suppressed subjects, and sizes has the others' group sizes.
	out   []bool
	sizes []int32
}

// Resolve works out a plan that d Counts, and proposes the levels that it leaves open.
func (d *Data) Resolve(p Plan) *Outcome {
	if slices.ContainsFunc(p.Columns, func(c Choice) bool { return c.Level == "" }) {
		p = d.propose(p)
	}
	o := &Outcome{data: d, plan: p, finder: newFinder(p.Columns), written: make([][]string, len(d.columns)), out: make([]bool, len(d.records))}
	// The values are generalised again among those who stay, so that a release which is
	// repeated with only their records comes out the same. That joins groups rather than
	// splitting them, so the second round is the last.
	for suppressed := true; suppressed; {
		columns := make([]classes, len(d.columns))
		for at, choice := range p.Columns {
			o.written[at] = d.generalise(at, choice.Level, p.K, o.out)
			columns[at] = d.classesOf(at, o.written[at])
		}
		o.sizes, suppressed = d.groupSizes(columns, o.out), false
		for s, size := range o.sizes {
			if size > 0 && int(size) < p.K {
				o.out[s], suppressed = true, true
			}
		}
	}
	o.mentions = o.mentionedColumns()
	return o
}

// LevelOf returns the level to which a field's column is generalised, if it is.
func (o *Outcome) LevelOf(f record.Field) Level {
	if at := o.finder.column(f); at >= 0 && o.plan.Columns[at].Level != Exact {
		return o.plan.Columns[at].Level
	}
	return ""
}

// Suppresses reports whether a subject is left out.
func (o *Outcome) Suppresses(subject string) bool {
	s, counted := o.data.subjects[subject]
	return counted && o.out[s]
}

var errUncounted = errors.New("a value was written that the groups were not counted with")

// Generalise changes the outputs of a subject's record that was counted.
func (o *Outcome) Generalise(subject string, r record.Record, outputs []record.Output) (err error) {
	if o.finder.isNobodys(r) {
		return nil
	}
	own := o.ownValues(subject)
	lookUp := func(at int, v value) string {
		i, counted := o.data.columns[at].index[v]
		if !counted {
			err = errUncounted
			return ""
		}
		return o.written[at][i]
	}
	for i, f := range r.Fields {
		at, cell := o.finder.column(f), outputs[i].Text
		switch {
		case at < 0:
			if o.finder.namesFacilities(f, outputs[i]) {
				outputs[i] = rewriteFacilities(outputs[i], func(name string) string { return lookUp(o.finder.facilities, value{text: name}) })
			}
			outputs[i] = o.inText(own, f, outputs[i])
			continue
		case o.plan.Columns[at].isHistory():
			cell = rewriteItems(cell, formOf(f), func(item string) string { return lookUp(at, value{item, formOf(f)}) })
		default:
			cell = lookUp(at, value{cell, formOf(f)})
		}
		if cell != outputs[i].Text {
			label, whole := f.Treatment.Label()
			if !whole {
				label = record.Rare
			}
			span := record.Span{End: utf8.RuneCountInString(f.Text), Label: label, Score: 1, Reason: record.ByColumn}
			outputs[i] = record.Output{Text: cell, Replacements: []record.Replacement{{Span: span, End: utf8.RuneCountInString(cell), Level: string(o.plan.Columns[at].Level)}}}
		}
	}
	return err
}

// rewriteItems writes equal items once, since their number would tell how many were pooled.
func rewriteItems(cell string, f form, generalise func(string) string) string {
	before, separator := items(cell, f)
	after := make([]string, len(before))
	for i, item := range before {
		after[i] = generalise(item)
	}
	if slices.Equal(before, after) {
		return cell
	}
	slices.Sort(after)
	return strings.Join(slices.Compact(after), separator)
}

func rewriteFacilities(o record.Output, generalise func(string) string) record.Output {
	var changes []change
	runes := []rune(o.Text)
	for _, r := range o.Replacements {
		if isFacility(r) {
			changes = append(changes, change{Replacement: r, text: generalise(string(runes[r.Start:r.End]))})
		}
	}
	return changed(o, changes)
}

// Figures says what a plan costs, in counts alone.
type Figures struct {
	K      int   `json:"k"`
	Before Sizes `json:"before"`
	After  Sizes `json:"after"`

	SuppressedSubjects int `json:"suppressedSubjects"`
	SuppressedRecords  int `json:"suppressedRecords"`
	// Records counts the suppressed ones too.
	Records int `json:"records"`
	// Cells and ChangedCells are those of the subjects who stay. Each item of a history is one.
	Cells        int `json:"cells"`
	ChangedCells int `json:"changedCells"`
}

// A Report adds to the Figures what happens to each column. It holds values.
type Report struct {
	Figures
	Plan    Plan           `json:"plan"`
	Columns []ColumnReport `json:"columns" nullable:"false"`
}

// A ColumnReport goes with the plan's column in the same place.
type ColumnReport struct {
	Ladder []Level `json:"ladder" nullable:"false"`
	// ValuesBefore and ValuesAfter count distinct values.
	ValuesBefore int       `json:"valuesBefore"`
	ValuesAfter  int       `json:"valuesAfter"`
	ChangedCells int       `json:"changedCells"`
	Examples     []Example `json:"examples" nullable:"false"`
}

// An Example is a value as the table writes it, and as the plan does.
type Example struct {
	Before string `json:"before"`
	After  string `json:"after"`
}

// Figures counts the groups before and after.
func (o *Outcome) Figures() Figures {
	d, k := o.data, o.plan.K
	exact := make([]classes, len(d.columns))
	for at := range exact {
		exact[at] = d.classesOf(at, d.generalise(at, Exact, k, nil))
	}
	f := Figures{K: k, Before: describe(d.groupSizes(exact, nil), k), After: describe(o.sizes, k)}
	f.SuppressedSubjects = f.Before.Subjects - f.After.Subjects
	for s, n := range d.records {
		if f.Records += int(n); o.out[s] {
			f.SuppressedRecords += int(n)
		}
	}
	for at := range d.columns {
		cells, changed := o.cells(at)
		f.Cells, f.ChangedCells = f.Cells+cells, f.ChangedCells+changed
	}
	return f
}

func (o *Outcome) cells(at int) (all, changed int) {
	o.data.eachValue(at, o.out, func(h holding, v int32) {
		if all += int(h.times); o.written[at][v] != o.data.columns[at].values[v].text {
			changed += int(h.times)
		}
	})
	return all, changed
}

// Report describes the outcome for the manager who decides on it.
func (o *Outcome) Report() Report {
	r := Report{Figures: o.Figures(), Plan: Plan{K: o.plan.K}}
	for at, choice := range o.plan.Columns {
		c := o.columnReport(at)
		c.Ladder = o.data.offered(at, o.plan.K, choice.Level)
		r.Plan.Columns, r.Columns = append(r.Plan.Columns, choice), append(r.Columns, c)
	}
	return r
}

func (o *Outcome) columnReport(at int) ColumnReport {
	const mostExamples = 3
	values := o.data.columns[at].values
	c, left := ColumnReport{ValuesBefore: len(values)}, map[string]bool{}
	_, c.ChangedCells = o.cells(at)
	changed, kept := []Example{}, []Example{}
	for v, holders := range o.data.holders(at, o.out) {
		example := Example{values[v].text, o.written[at][v]}
		if holders == 0 || left[example.After] {
			continue
		}
		left[example.After] = true
		if example.After != example.Before && len(changed) < mostExamples {
			changed = append(changed, example)
		} else if example.After == example.Before && example.After != "" && len(kept) < mostExamples {
			kept = append(kept, example)
		}
	}
	c.ValuesAfter, c.Examples = len(left), append(changed, kept[:min(len(kept), mostExamples-len(changed))]...)
	return c
}
