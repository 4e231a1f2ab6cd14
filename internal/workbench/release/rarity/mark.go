package rarity

import (
	"slices"

	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/text"
	"nanashi/internal/workbench/release/rareterm"
)

// Accepted holds the terms that a manager accepted as rare. It is safe for concurrent use.
type Accepted struct {
	index    *index
	isChosen func(record.Field) bool
}

// NewAccepted indexes terms for a project whose chosen columns are given.
func NewAccepted(terms []string, chosen rareterm.Columns) *Accepted {
	return &Accepted{newIndex(terms), chooser(chosen)}
}

// Mark returns copies of a record and its spans in which the terms are RARE. A
// kept field that holds one has become free text, so that its spans are replaced.
func (a *Accepted) Mark(r record.Record, spans [][]record.Span) (record.Record, [][]record.Span) {
	marked, copied := make([][]record.Span, len(r.Fields)), false
	for i, f := range r.Fields {
		if i < len(spans) && f.Treatment != record.Keep {
			marked[i] = Unmarked(spans[i])
		}
		if len(a.index.entries) == 0 || !isWritten(f) {
			continue
		}
		rare := a.find(f.Text, !r.Heading && a.isChosen(f), marked[i])
		if len(rare) == 0 {
			continue
		}
		marked[i] = settle(rare, marked[i])
		if f.Treatment == record.Keep {
			if !copied {
				r.Fields, copied = slices.Clone(r.Fields), true
			}
			r.Fields[i].Treatment = record.FreeText
		}
	}
	return r, marked
}

// Find returns the terms in a text that is no field, such as a file's name.
func (a *Accepted) Find(s string) []record.Span { return settle(a.find(s, false, nil), nil) }

// Unmarked drops the marks that an earlier Mark gave to a reviewer, so that a
// decision that is taken back leaves nothing behind.
func Unmarked(spans []record.Span) []record.Span {
	return slices.DeleteFunc(slices.Clone(spans), func(s record.Span) bool { return s.Reason == record.ByRarity && s.Label == record.Rare })
}

// find returns the matches, and the longer terms that they are part of: what is
// left of 遺伝性ATTRアミロイドーシス without its last word would give it away.
func (a *Accepted) find(s string, chosen bool, spans []record.Span) []record.Span {
	folded := text.Fold(s)
	var found []record.Span
	a.index.find(folded.Runes, chosen, func(int32) bool { return true }, func(_ int32, span record.Span) { found = append(found, span) })
	if len(found) == 0 {
		return nil
	}
	matched := coverOf(len(folded.Runes), found)
	identifiers, protected := foldedSpans(folded, spans)
	for _, term := range slices.Concat(protected, lexicon.Protected(folded.Runes), byForm(folded.Runes, identifiers)) {
		if matched.touches(term) {
			found = append(found, term)
		}
	}
	for i, span := range found {
		start, end := folded.Original(span.Start, span.End)
		found[i] = record.Span{Start: start, End: end, Label: record.Rare, Score: 1, Reason: record.ByRarity}
	}
	return found
}

// settle is the order of precedence between rare terms and a field's other spans.
// An identifier that is longer and contains the term stays, as 川崎病院 does.
// Otherwise the term wins, and takes in every span that it overlaps.
func settle(rare, others []record.Span) []record.Span {
	all := slices.Concat(rare, others)
	record.SortSpans(all)
	var settled []record.Span
	for _, span := range all {
		if len(settled) == 0 || !settled[len(settled)-1].Overlaps(span) {
			settled = append(settled, span)
			continue
		}
		last := &settled[len(settled)-1]
		if last.Label.IsIdentifier() && last.Label != record.Rare && last.Contains(span) {
			continue
		}
		// An identifier that is taken in keeps its reason, and so stays masked without the term.
		if !last.Label.IsIdentifier() {
			last.Reason = record.ByRarity
		}
		if span.Label.IsIdentifier() && span.Reason != record.ByRarity {
			last.Reason = span.Reason
		}
		last.End, last.Label, last.Score = max(last.End, span.End), record.Rare, 1
	}
	return settled
}

// foldedSpans sorts a field's spans by kind, with offsets into its folded text.
func foldedSpans(folded text.Folded, spans []record.Span) (identifiers, protected []record.Span) {
	for _, span := range spans {
		span.Start, span.End = folded.Index(span.Start), folded.Index(span.End)
		if span.Len() > 0 && span.Label.IsIdentifier() {
			identifiers = append(identifiers, span)
		} else if span.Len() > 0 {
			protected = append(protected, span)
		}
	}
	return identifiers, protected
}

// A cover says of each rune whether some span holds it.
type cover []bool

func coverOf(length int, spans []record.Span) cover {
	c := make(cover, length)
	for _, span := range spans {
		for i := span.Start; i < span.End; i++ {
			c[i] = true
		}
	}
	return c
}

func (c cover) touches(span record.Span) bool { return slices.Contains(c[span.Start:span.End], true) }

func (c cover) holds(span record.Span) bool { return !slices.Contains(c[span.Start:span.End], false) }
