package groups

import (
	"cmp"
	"encoding/binary"
	"hash/maphash"
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/fault"
	"nanashi/internal/record"
)

// longestValue, in characters, keeps free text out of memory.
const longestValue = 500

// Data holds who has which values in the chosen columns. Once a Counter has
// returned it, it does not change and is safe for concurrent use.
type Data struct {
	columns  []*column
	subjects map[string]int32
	// records counts each subject's.
	records []int32
	// facts are the distinct rows over the plain columns, and the items of histories.
	facts [][]atom
	// holdings are in order of subject.
	holdings []holding
	seed     maphash.Seed
}

type column struct {
	Choice
	values []value
	index  map[value]int32
	// met says that a record has the column, and isAge that it is treated as an age.
	met, isAge bool
	// label is set for a column that the table replaces whole.
	label record.Label
}

// An atom is a value of a column.
type atom struct{ column, value int32 }

// A holding says that a subject has a fact so many times.
type holding struct{ subject, fact, times int32 }

// A Counter gathers Data from records.
type Counter struct {
	data   *Data
	finder finder
	facts  map[string]int32
	key    []byte
	// compactAt is the number of holdings at which equal ones are next joined.
	compactAt int
	err       error
}

// NewCounter counts those columns. Their levels do not matter to it.
func NewCounter(choices []Choice) *Counter {
	d := &Data{subjects: map[string]int32{}, seed: maphash.MakeSeed()}
	for _, choice := range choices {
		choice.Level = ""
		d.columns = append(d.columns, &column{Choice: choice, index: map[value]int32{}})
	}
	return &Counter{data: d, finder: newFinder(choices), facts: map[string]int32{}}
}

// Add counts a record of a subject, as the table writes it.
func (c *Counter) Add(subject string, r record.Record, outputs []record.Output) error {
	if c.finder.isNobodys(r) {
		return nil
	}
	d := c.data
	s, met := d.subjects[subject]
	if !met {
		s = int32(len(d.records))
		d.subjects[strings.Clone(subject)], d.records = s, append(d.records, 0)
	}
	d.records[s]++
	var row []atom
	for i, f := range r.Fields {
		o, at := outputs[i], c.finder.column(f)
		if at < 0 {
			c.addFacilities(s, f, o)
			continue
		}
		in := d.columns[at]
		in.met, in.isAge = true, in.isAge || f.Treatment == record.Treatment(record.Age)
		if label, whole := f.Treatment.Label(); whole {
			in.label = label
		}
		if !in.isHistory() {
			row = append(row, c.atom(at, value{o.Text, formOf(f)}))
			continue
		}
		found, _ := items(o.Text, formOf(f))
		for _, item := range found {
			c.hold(s, c.atom(at, value{item, formOf(f)}))
		}
	}
	if len(row) > 0 {
		// Files may have their columns in different orders.
		slices.SortStableFunc(row, func(a, b atom) int { return cmp.Compare(a.column, b.column) })
		c.hold(s, row...)
	}
	return c.err
}

func (c *Counter) addFacilities(subject int32, f record.Field, o record.Output) {
	if !c.finder.namesFacilities(f, o) {
		return
	}
	runes := []rune(o.Text)
	for _, r := range o.Replacements {
		if isFacility(r) {
			c.hold(subject, c.atom(c.finder.facilities, value{text: string(runes[r.Start:r.End])}))
		}
	}
}

func (c *Counter) atom(at int, v value) atom {
	in := c.data.columns[at]
	i, met := in.index[v]
	if !met {
		if utf8.RuneCountInString(v.text) > longestValue {
			c.err = fault.New(fault.Conflict, "group-column-long", "column %d of the group plan has a value of more than %d characters: free text cannot be grouped", at+1, longestValue)
		}
		v.text, i = strings.Clone(v.text), int32(len(in.values))
		in.index[v], in.values = i, append(in.values, v)
	}
	return atom{int32(at), i}
}

func (c *Counter) hold(subject int32, fact ...atom) {
	d := c.data
	c.key = c.key[:0]
	for _, a := range fact {
		c.key = binary.AppendUvarint(append(c.key, byte(a.column)), uint64(a.value))
	}
	id, met := c.facts[string(c.key)]
	if !met {
		id = int32(len(d.facts))
		c.facts[string(c.key)], d.facts = id, append(d.facts, slices.Clone(fact))
	}
	if d.holdings = append(d.holdings, holding{subject, id, 1}); len(d.holdings) > c.compactAt {
		d.compact()
		c.compactAt = 2*len(d.holdings) + 1024
	}
}

func (d *Data) compact() {
	slices.SortFunc(d.holdings, func(a, b holding) int {
		return cmp.Or(cmp.Compare(a.subject, b.subject), cmp.Compare(a.fact, b.fact))
	})
	joined := d.holdings[:0]
	for _, h := range d.holdings {
		if last := len(joined) - 1; last >= 0 && joined[last].subject == h.subject && joined[last].fact == h.fact {
			joined[last].times += h.times
		} else {
			joined = append(joined, h)
		}
	}
	d.holdings = joined
}

// Met reports whether a record so far had the column in that place.
func (c *Counter) Met(at int) bool { return c.data.columns[at].met }

// Data ends the count. It refuses a column that no record had, unless it is among
// the elsewhere headers: those of the project's files, whose records may yet be confirmed.
func (c *Counter) Data(elsewhere []string) (*Data, error) {
	for _, header := range elsewhere {
		if at := c.finder.column(record.Field{Column: header}); at >= 0 {
			c.data.columns[at].met = true
		}
	}
	for i, in := range c.data.columns {
		if !in.met && !in.Facilities {
			return nil, fault.New(fault.Conflict, "group-column-missing", "column %d of the group plan is in none of the project's files, or is dropped: change the plan or withdraw it", i+1)
		}
	}
	c.data.compact()
	return c.data, nil
}

// Counts reports whether d was gathered for the columns of a plan.
func (d *Data) Counts(p Plan) bool {
	return slices.EqualFunc(d.columns, p.Columns, func(c *column, choice Choice) bool {
		choice.Level = ""
		return c.Choice == choice
	})
}

// eachValue visits the values that subjects have in a column, in order of subject.
// out marks the subjects to pass over, and may be nil.
func (d *Data) eachValue(at int, out []bool, visit func(h holding, value int32)) {
	for _, h := range d.holdings {
		if out != nil && out[h.subject] {
			continue
		}
		for _, a := range d.facts[h.fact] {
			if int(a.column) == at {
				visit(h, a.value)
			}
		}
	}
}

// holders counts, for each value of a column, the subjects that have it.
func (d *Data) holders(at int, out []bool) []int {
	counts, last := make([]int, len(d.columns[at].values)), make([]int32, len(d.columns[at].values))
	d.eachValue(at, out, func(h holding, v int32) {
		if last[v] != h.subject+1 {
			last[v] = h.subject + 1
			counts[v]++
		}
	})
	return counts
}
