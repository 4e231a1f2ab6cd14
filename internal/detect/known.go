package detect

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// Known gathers one subject's identifiers, to be sought in all of the subject's
// text. The zero value is ready. Once learning is over it may be shared.
type Known struct {
	mutex sync.Mutex
	// values are in order and distinct up to sorted. A map would take several times the memory.
	values []record.Value
	sorted int
	cached *search
}

const (
	confident = record.Confident
	// longestValue keeps a paragraph in a name column out of the search.
	longestValue = 100
)

// Learn takes in a record's identifier columns and what was confidently found in its text.
func (k *Known) Learn(r record.Record, findings record.Findings) {
	for _, v := range Values(r, findings) {
		k.Add(v)
	}
}

// Values returns the identifiers that a record states in its columns, and those that the
// machine confidently found in its text. findings may be nil.
func Values(r record.Record, findings record.Findings) []record.Value {
	return append(Marked(r, nil), Guessed(r, findings, nil)...)
}

// KnownOf returns a Known of values.
func KnownOf(values []record.Value) *Known {
	known := new(Known)
	for _, v := range values {
		known.Add(v)
	}
	return known
}

// Add takes in one value. A date is not sought by its spelling, and is left out.
func (k *Known) Add(v record.Value) {
	if v.Text = strings.TrimSpace(v.Text); v.Label == record.Date || !strings.ContainsFunc(v.Text, text.IsWordy) || utf8.RuneCountInString(v.Text) > longestValue {
		return
	}
	if i, found := slices.BinarySearchFunc(k.values[:k.sorted], v, compareValues); found && (k.values[i].Stated || !v.Stated) {
		return
	}
	if k.values, k.cached = append(k.values, v), nil; len(k.values) > 2*k.sorted+8 {
		k.Values()
	}
}

func compareValues(a, b record.Value) int {
	return cmp.Or(cmp.Compare(a.Text, b.Text), cmp.Compare(a.Label, b.Label))
}

// Values returns what k has gathered, in order.
func (k *Known) Values() []record.Value {
	if k.sorted == len(k.values) {
		return k.values
	}
	slices.SortFunc(k.values, compareValues)
	distinct := k.values[:0]
	for _, v := range k.values {
		if last := len(distinct) - 1; last >= 0 && compareValues(distinct[last], v) == 0 {
			distinct[last].Stated = distinct[last].Stated || v.Stated
		} else {
			distinct = append(distinct, v)
		}
	}
	k.values, k.sorted = distinct, len(distinct)
	return distinct
}

func (k *Known) search() *search {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.cached == nil {
		k.cached = newSearch(k.Values())
	}
	return k.cached
}
