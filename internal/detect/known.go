package detect

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"nanashi/internal/lang"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// Known gathers one subject's identifiers, to be sought in all of the subject's
// text. The zero value is ready. Once learning is over it may be shared.
type Known struct {
	values []record.Value // sorted, since a map for each subject would take too much memory
	cached atomic.Pointer[search]
}

const (
	// confident is the score from which a finding is sought elsewhere.
	confident = 0.6
	// longestValue keeps a paragraph in a name column out of the search.
	longestValue = 100
)

// Learn takes in a record's identifier columns and what was confidently found in its text.
func (k *Known) Learn(r record.Record, findings record.Findings) {
	for i, field := range r.Fields {
		if label, ok := field.Treatment.Label(); ok && label != record.Age && label != record.Date && !lang.IsPlaceholder(field.Text) {
			k.Add(record.Value{Text: ValueText(field.Text), Label: label, Stated: true})
		}
		if findings == nil || !slices.ContainsFunc(findings[i], isWorthSeeking) {
			continue
		}
		p := read(field.Text, findings[i])
		for _, span := range p.settle(nil) {
			if isWorthSeeking(span) {
				k.Add(record.Value{Text: string(p.runes[span.Start:span.End]), Label: span.Label})
			}
		}
	}
}

// Values returns what Learn would take in from one record. findings may be nil.
func Values(r record.Record, findings record.Findings) []record.Value {
	var known Known
	known.Learn(r, findings)
	return known.values
}

// KnownOf returns a Known of values, in linear time if they are in order of text.
func KnownOf(values []record.Value) *Known {
	known := new(Known)
	for _, v := range values {
		known.Add(v)
	}
	return known
}

func isWorthSeeking(span record.Span) bool {
	return span.Score >= confident && isNamed(span.Label) || span.Score >= record.Sure && (span.Label == record.ID || span.Label == record.Phone)
}

// Add takes in one value.
func (k *Known) Add(v record.Value) {
	if v.Text = strings.TrimSpace(v.Text); !strings.ContainsFunc(v.Text, text.IsWordy) || utf8.RuneCountInString(v.Text) > longestValue {
		return
	}
	i, found := slices.BinarySearchFunc(k.values, v, func(a, b record.Value) int {
		return cmp.Or(cmp.Compare(a.Text, b.Text), cmp.Compare(a.Label, b.Label))
	})
	if found {
		k.values[i].Stated = k.values[i].Stated || v.Stated
	} else {
		k.values = slices.Insert(k.values, i, v)
	}
	k.cached.Store(nil)
}

// Values returns what k has gathered, for storing.
func (k *Known) Values() []record.Value { return k.values }

// search returns the search for k's values. Small ones are made anew each time,
// so that a run does not hold one for every subject.
func (k *Known) search() *search {
	const worthKeeping = 32
	s := k.cached.Load()
	if s == nil {
		if s = newSearch(k.values); len(k.values) >= worthKeeping {
			k.cached.Store(s)
		}
	}
	return s
}
