package rarity

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"
	"unicode"

	"nanashi/internal/detect"
	"nanashi/internal/lang"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/text"
	"nanashi/internal/workbench/release/rareterm"
)

var kindOf = map[record.Label]rareterm.Kind{record.Disease: rareterm.Disease, record.Drug: rareterm.Drug, record.Facility: rareterm.Facility}

// An Item is a record as it would be written.
type Item struct {
	ID     int64
	Record record.Record
	// Spans are without the marks of accepted terms.
	Spans [][]record.Span
	// Released is set if the release holds the record.
	Released bool
}

// A Census takes two passes over the records: Gather learns the terms, and Count
// seeks all of them everywhere, just as an accepted term would be sought.
type Census struct {
	k        int32
	detector *detect.Detector
	isChosen func(record.Field) bool
	tallies  []tally
	numbers  map[string]int32
	// cells remembers the kept cells that were gathered lately, since they repeat.
	cells map[uint64]bool
	seed  maphash.Seed

	index       *index
	subject     int32
	lastSubject string
}

type tally struct {
	rareterm.Term
	// counted and released are the last subjects that added to the counts.
	counted, released int32
	onList, accepted  bool
}

// NewCensus starts with the project's rare list and the terms accepted so far.
func NewCensus(settings rareterm.Settings, detector *detect.Detector, rareList, accepted []string) *Census {
	c := &Census{
		k: int32(settings.K), detector: detector, isChosen: chooser(settings.Columns),
		numbers: map[string]int32{}, cells: map[uint64]bool{}, seed: maphash.MakeSeed(),
	}
	for _, term := range accepted {
		c.add(term, rareterm.Other).accepted = true
	}
	for _, term := range rareList {
		c.add(term, rareterm.Other).onList = true
	}
	return c
}

func (c *Census) add(term string, kind rareterm.Kind) *tally {
	runes := text.Fold(term).Runes
	key := rareterm.KeyOf(runes)
	number, known := c.numbers[key]
	if !known {
		number = int32(len(c.tallies))
		c.numbers[key], c.tallies = number, append(c.tallies, tally{Term: rareterm.Term{Text: strings.Join(strings.Fields(term), " "), Kind: kind}})
	}
	t := &c.tallies[number]
	if t.Kind == rareterm.Other || kind == rareterm.Value && t.Kind != rareterm.Facility {
		t.Kind = kind
	}
	// GOUT is no abbreviation if gout is met as well.
	if known && len(key) == len(runes) && !isAbbreviation(runes) && isAbbreviation(text.Fold(t.Text).Runes) {
		t.Text = strings.Clone(term)
	}
	return t
}

// Gather learns the terms of a record.
func (c *Census) Gather(item Item) {
	for i, f := range item.Record.Fields {
		isValue := (c.isChosen(f) || f.Treatment == record.Treatment(record.Facility)) && f.Treatment != record.Drop && !lang.IsPlaceholder(f.Text)
		switch {
		case isValue && f.Treatment == record.Treatment(record.Facility):
			c.add(f.Text, rareterm.Facility)
		case isValue:
			c.add(f.Text, rareterm.Value)
		}
		switch {
		case !isWritten(f):
		case f.Treatment.Examined():
			c.gatherText(f.Text, item.spansOf(i), false)
		case strings.ContainsFunc(f.Text, unicode.IsLetter) && c.isNewCell(f.Text):
			cell := record.Record{Fields: []record.Field{{Text: f.Text}}}
			spans := c.detector.Resolve(cell, record.Findings{lexicon.Protected(text.Fold(f.Text).Runes)}, new(detect.Known))[0]
			c.gatherText(f.Text, spans, true)
		}
	}
}

func (item Item) spansOf(field int) []record.Span {
	if field >= len(item.Spans) {
		return nil
	}
	return item.Spans[field]
}

func (c *Census) isNewCell(cell string) bool {
	const remembered = 1 << 16
	hash := maphash.String(c.seed, cell)
	if c.cells[hash] {
		return false
	}
	if len(c.cells) == remembered {
		clear(c.cells)
	}
	c.cells[hash] = true
	return true
}

// gatherText takes a facility by its form only from a kept cell, which the
// detector has not read. In free text, one that is unmarked is 総合病院 or the like.
func (c *Census) gatherText(s string, spans []record.Span, kept bool) {
	folded := text.Fold(s)
	identifiers, protected := foldedSpans(folded, spans)
	forms := slices.DeleteFunc(byForm(folded.Runes, identifiers), func(form record.Span) bool { return form.Label == record.Facility && !kept })
	for _, span := range slices.Concat(identifiers, protected, forms) {
		runes := folded.Runes[span.Start:span.End]
		if span.Label == record.Drug {
			runes = drugName(runes)
		}
		if kind := kindOf[span.Label]; kind != "" && isDistinct(rareterm.KeyOf(runes)) {
			c.add(string(runes), kind)
		}
	}
}

// Count counts a record, once all have been gathered. A subject's records must come together.
func (c *Census) Count(item Item) {
	if c.index == nil {
		terms := make([]string, len(c.tallies))
		for i := range terms {
			terms[i] = c.tallies[i].Text
		}
		c.index, c.numbers, c.cells = newIndex(terms), nil, nil
	}
	if subject := item.Record.Subject; subject == "" || subject != c.lastSubject {
		c.subject, c.lastSubject = c.subject+1, subject
	}
	for i, f := range item.Record.Fields {
		isValue := c.isChosen(f) || f.Treatment == record.Treatment(record.Facility)
		if !isWritten(f) && (!isValue || f.Treatment == record.Drop) {
			continue
		}
		folded := text.Fold(f.Text)
		var masked cover
		c.index.find(folded.Runes, isValue, c.isOpen, func(number int32, span record.Span) {
			if masked == nil && f.Treatment.Examined() {
				identifiers, _ := foldedSpans(folded, item.spansOf(i))
				masked = coverOf(len(folded.Runes), identifiers)
			}
			start, end := folded.Original(span.Start, span.End)
			readable := isWritten(f) && (masked == nil || !masked.holds(span))
			c.tallies[number].count(c.subject, rareterm.Place{Record: item.ID, Field: int32(i), Start: int32(start), End: int32(end)}, readable, item.Released)
		})
	}
}

// isOpen reports whether another occurrence of a term could change the list.
func (c *Census) isOpen(number int32) bool {
	t := &c.tallies[number]
	return t.released != c.subject && (t.Released < c.k || t.onList || t.accepted)
}

// count keeps as the example the first occurrence of those that matter most.
func (t *tally) count(subject int32, place rareterm.Place, readable, released bool) {
	if t.counted != subject {
		t.counted, t.Subjects = subject, t.Subjects+1
	}
	status := rareterm.Replaced
	switch {
	case readable && released:
		status = rareterm.Undecided
		if t.released != subject {
			t.released, t.Released = subject, t.Released+1
		}
	case readable:
		status = rareterm.Unreleased
	}
	if t.Status == "" || t.Status != status && t.Status != rareterm.Undecided && status != rareterm.Replaced {
		t.Status, t.Example = status, place
	}
}

// Listed returns the terms that single someone out: those of the rare list first, then the rarest.
func (c *Census) Listed() []rareterm.Term {
	var listed []rareterm.Term
	for _, t := range c.tallies {
		switch {
		case t.Subjects == 0:
			continue
		case t.onList:
			t.Reason = rareterm.OnList
		case t.Subjects < c.k:
			t.Reason = rareterm.FewInProject
		case t.Released > 0 && t.Released < c.k:
			t.Reason = rareterm.FewInRelease
		case t.accepted:
			t.Reason = rareterm.WasAccepted
		default:
			continue
		}
		listed = append(listed, t.Term)
	}
	rank := func(t rareterm.Term) int32 {
		if t.Reason == rareterm.OnList {
			return 0
		}
		return t.Subjects
	}
	slices.SortFunc(listed, func(a, b rareterm.Term) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Text, b.Text))
	})
	return listed
}
