// Package erasure works out which strings were an erased subject's alone, and
// where else they stand. It does no I/O.
package erasure

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/lang"
	"nanashi/internal/record"
	"nanashi/internal/text"
	"nanashi/internal/workbench/review"
)

// Traces are the identifiers of erased records, by text.Key. The zero value is empty.
type Traces struct {
	labels map[string]record.Label
	// byStart lets one pass over a text seek any number of them.
	byStart map[string][]string
}

// startBytes is one Japanese character, or three of ASCII.
const startBytes = 3

func startOf(key string) string { return key[:min(len(key), startBytes)] }

// Add takes in one identifier. Of a name it also takes the parts.
func (t *Traces) Add(value string, label record.Label) {
	if label == record.Age || !label.IsIdentifier() || lang.IsPlaceholder(value) {
		return
	}
	if parts := strings.Fields(value); label == record.Name && len(parts) > 1 {
		for _, part := range parts {
			t.Add(part, label)
		}
	}
	key := text.Key(value)
	if _, known := t.labels[key]; known {
		return
	}
	if t.labels == nil {
		t.labels, t.byStart = map[string]record.Label{}, map[string][]string{}
	}
	t.labels[key], t.byStart[startOf(key)] = label, append(t.byStart[startOf(key)], key)
}

// AddRecord takes in a record's identifier columns, and what the results mark in it.
func (t *Traces) AddRecord(rec record.Record, results ...review.Result) {
	for i, f := range rec.Fields {
		if label := cmp.Or(f.Dropped, record.Label(f.Treatment)); label.IsIdentifier() {
			t.Add(f.Text, label)
		}
		runes := []rune(f.Text)
		for _, result := range results {
			if i >= len(result.Spans) {
				continue
			}
			for _, span := range result.Spans[i] {
				t.Add(string(runes[min(span.Start, len(runes)):min(span.End, len(runes))]), span.Label)
			}
		}
	}
}

// AddListed takes in those of a dictionary's terms that stand in a record's keyed text.
func (t *Traces) AddListed(listed *Traces, keyed string) {
	listed.each(keyed, func(_ int, key string) { t.Add(key, listed.labels[key]) })
}

// each visits the traces in a text that is already a text.Key.
func (t *Traces) each(keyed string, visit func(at int, key string)) {
	for i := range keyed {
		for length := 1; length <= startBytes && i+length <= len(keyed); length++ {
			for _, key := range t.byStart[keyed[i:i+length]] {
				if strings.HasPrefix(keyed[i:], key) {
					visit(i, key)
				}
			}
		}
	}
}

// Spare forgets the traces that stand in the keyed text of a record that stays,
// since they are somebody else's too.
func (t *Traces) Spare(keyed string) {
	var shared []string
	t.each(keyed, func(_ int, key string) { shared = append(shared, key) })
	for _, key := range shared {
		t.forget(key)
	}
}

func (t *Traces) forget(key string) {
	if _, known := t.labels[key]; known {
		delete(t.labels, key)
		t.byStart[startOf(key)] = slices.DeleteFunc(t.byStart[startOf(key)], func(other string) bool { return other == key })
	}
}

// isPersonal leaves out what is too short or too general to point at anybody from inside another text.
func (t *Traces) isPersonal(key string) bool {
	const shortestJapanese, shortestOther = 2, 4
	length := utf8.RuneCountInString(key)
	return slices.Contains([]record.Label{record.Name, record.ID, record.Phone, record.Email}, t.labels[key]) &&
		(length >= shortestOther || length >= shortestJapanese && strings.ContainsFunc(key, text.IsJapanese))
}

// Empty reports whether no trace is left.
func (t *Traces) Empty() bool { return len(t.labels) == 0 }

// Keys yields the traces in no order.
func (t *Traces) Keys() iter.Seq[string] { return maps.Keys(t.labels) }

// All yields the traces with their labels, in no order.
func (t *Traces) All() iter.Seq2[string, record.Label] { return maps.All(t.labels) }

// Is reports whether a term is one of the traces.
func (t *Traces) Is(term string) bool {
	_, found := t.labels[text.Key(term)]
	return found
}

// In reports whether a text holds a trace that points at a person.
func (t *Traces) In(s string) bool { return len(t.find(s)) > 0 }

// A match is a trace in a text, from code point start to end.
type match struct {
	key        string
	start, end int
}

// find lists in order the traces that point at a person, but not within a longer number, Latin word or given name.
func (t *Traces) find(s string) (found []match) {
	folded := text.Fold(s)
	var keyed strings.Builder
	var runeAt []int // of each byte of keyed
	for i, r := range folded.Runes {
		if !unicode.IsSpace(r) {
			n, _ := keyed.WriteRune(unicode.ToLower(r))
			runeAt = append(runeAt, slices.Repeat([]int{i}, n)...)
		}
	}
	joins := func(i int) bool {
		if i == 0 || i == len(folded.Runes) {
			return false
		}
		a, b := folded.Runes[i-1], folded.Runes[i]
		return text.IsDigit(a) && text.IsDigit(b) || text.IsLatin(a) && text.IsLatin(b) ||
			text.IsKanji(a) && text.IsKanji(b) && (b == '子' || text.Kinds(string([]rune{a, b}))&text.GivenName != 0)
	}
	t.each(keyed.String(), func(at int, key string) {
		if first, last := runeAt[at], runeAt[at+len(key)-1]; t.isPersonal(key) && !joins(first) && !joins(last+1) {
			start, end := folded.Original(first, last+1)
			found = append(found, match{key, start, end})
		}
	})
	return found
}
