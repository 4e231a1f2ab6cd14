package labelled

import (
	"cmp"
	"slices"
	"unicode"

	"nanashi/internal/record"
)

// The kinds of Error.
const (
	// Leak is an identifier with a character left unmasked.
	Leak = "leak"
	// False is a mask that touches no identifier.
	False = "false"
	// Lost is a protected term with a character masked.
	Lost = "lost"
)

// An Error is one mistake in a prediction.
type Error struct {
	Kind string
	Span record.Span
}

// A Scorer compares predictions with labelled documents, one at a time.
type Scorer struct {
	labels        []record.Label
	total, caught map[record.Label]int

	chars, masked, right   int
	labelled, exact, spans int
	documents, clean       int
	terms, lost            int
}

// NewScorer scores the identifiers of the given labels, or all if there are
// none. Identifiers of other labels count neither way.
func NewScorer(labels []record.Label) *Scorer {
	if len(labels) == 0 {
		labels = record.IdentifierLabels
	}
	return &Scorer{labels: labels, total: map[record.Label]int{}, caught: map[record.Label]int{}}
}

// Add counts one document and returns its leaks, false masks and lost terms,
// in that order. The predicted spans must lie within the text.
func (s *Scorer) Add(gold Document, predicted []record.Span) []Error {
	isScored := func(l record.Label) bool { return slices.Contains(s.labels, l) }
	isUnscored := func(l record.Label) bool { return l == record.Ignore || l.IsIdentifier() && !isScored(l) }
	wanted := distinct(gold.Spans, isScored)
	claimed := distinct(predicted, record.Label.IsIdentifier)

	text := characters(gold.Text)
	text.mark(secret, wanted...)
	text.mark(unscored, distinct(gold.Spans, isUnscored)...)
	text.mark(masked, claimed...)
	for _, span := range claimed {
		text.mark(maskedAs(span.Label), span)
	}

	s.countCharacters(text)
	errs := s.countIdentifiers(text, wanted)
	for _, span := range claimed {
		if !text.any(span, mark.counts) {
			continue
		}
		s.spans++
		if _, found := slices.BinarySearchFunc(wanted, span, compareSpans); found {
			s.exact++
		}
		if !text.any(span, func(m mark) bool { return m&secret != 0 }) {
			errs = append(errs, Error{False, span})
		}
	}
	for _, term := range distinct(gold.Spans, record.Label.IsProtected) {
		s.terms++
		if text.any(term, func(m mark) bool { return m&(masked|secret) == masked }) {
			s.lost++
			errs = append(errs, Error{Lost, term})
		}
	}
	return errs
}

func (s *Scorer) countCharacters(text marks) {
	s.chars += len(text)
	for _, m := range text {
		if m&space == 0 && m&masked != 0 && m.counts() {
			s.masked++
			if m&secret != 0 {
				s.right++
			}
		}
	}
}

func (s *Scorer) countIdentifiers(text marks, wanted []record.Span) (leaks []Error) {
	for _, span := range wanted {
		s.spans++
		s.total[span.Label]++
		if text.any(span, func(m mark) bool { return m&masked == 0 }) {
			leaks = append(leaks, Error{Leak, span})
			continue
		}
		s.caught[span.Label]++
		if text.any(span, func(m mark) bool { return m&maskedAs(span.Label) != 0 }) {
			s.labelled++
		}
	}
	if len(wanted) > 0 {
		s.documents++
		if len(leaks) == 0 {
			s.clean++
		}
	}
	return leaks
}

// distinct returns the spans whose label is kept, sorted and each once.
func distinct(spans []record.Span, keep func(record.Label) bool) []record.Span {
	kept := slices.DeleteFunc(slices.Clone(spans), func(s record.Span) bool { return !keep(s.Label) })
	slices.SortFunc(kept, compareSpans)
	return slices.CompactFunc(kept, func(a, b record.Span) bool { return compareSpans(a, b) == 0 })
}

func compareSpans(a, b record.Span) int {
	return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End), cmp.Compare(a.Label, b.Label))
}

// A mark is the set of things that are true of one character.
type mark uint32

const (
	space mark = 1 << iota
	secret
	unscored
	masked
	maskedAsFirstLabel
)

func maskedAs(l record.Label) mark {
	i := slices.Index(record.IdentifierLabels, l)
	if i < 0 {
		return 0
	}
	return maskedAsFirstLabel << i
}

// counts reports whether masking the character counts for or against precision.
func (m mark) counts() bool { return m&secret != 0 || m&unscored == 0 }

type marks []mark

func characters(text string) marks {
	all := make(marks, 0, len(text))
	for _, r := range text {
		var m mark
		if unicode.IsSpace(r) || r >= 0x1C && r <= 0x1F { // ASCII's separators are blank too
			m = space
		}
		all = append(all, m)
	}
	return all
}

func (text marks) mark(m mark, spans ...record.Span) {
	for _, s := range spans {
		for i := s.Start; i < s.End; i++ {
			text[i] |= m
		}
	}
}

// any reports whether a character of s, other than a space, passes the test.
func (text marks) any(s record.Span, test func(mark) bool) bool {
	return slices.ContainsFunc(text[s.Start:s.End], func(m mark) bool { return m&space == 0 && test(m) })
}
