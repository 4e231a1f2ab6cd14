package detect

import (
	"slices"

	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A sweep is the search of one field for the identifiers of an Index.
type sweep struct {
	passage
	index *Index
	owner *Owner
	// marks count runes of the folded text.
	marks []record.Span
	// kept is set for a field that is written as it is, and coded for one of those, or a
	// key, whose words come from a format's vocabulary.
	kept, coded bool
}

// Sweep returns, for each field that is free text or kept, the identifiers of the record's
// owner and of its index that marks leave readable, or nil if there are none. It does not
// run the model, and findings may be nil.
func (d *Detector) Sweep(owner *Owner, r record.Record, findings record.Findings, marks [][]record.Span) (matches [][]record.Span) {
	if owner.index.Len()+owner.Len() == 0 && owner.index.base == nil {
		return nil
	}
	for i, field := range r.Fields {
		kept := field.Treatment == record.Keep
		if field.Text == "" || !kept && !field.Treatment.Examined() {
			continue
		}
		var stored []record.Span
		if !kept && i < len(findings) {
			stored = findings[i]
		}
		s := sweep{passage: *read(field.Text, stored), index: owner.index, owner: owner, kept: kept, coded: kept && field.Typed || field.Kind == record.KindKey || field.Kind == record.KindDisplay}
		if !kept && i < len(marks) {
			for _, mark := range marks[i] {
				mark.Start, mark.End = s.origin.Cover(mark.Start, mark.End)
				s.marks = append(s.marks, mark)
			}
		}
		found := slices.Concat(s.spellings(), s.names(), s.days())
		if len(found) == 0 {
			continue
		}
		if kept || i >= len(findings) {
			s.findings = lexicon.Protected(s.runes)
			record.SortSpans(s.findings)
		}
		if found = d.unprotected(&s.passage, found); len(found) == 0 {
			continue
		}
		if matches == nil {
			matches = make([][]record.Span, len(r.Fields))
		}
		matches[i] = s.unfold(joinNameParts(&s.passage, found))
	}
	return matches
}

func (s *sweep) isExposed(span record.Span) bool { return s.exposes(span, nearby(s.marks, span)) }

// names finds the owner's names as detection does: by their parts too, and in every script.
func (s *sweep) names() []record.Span {
	return slices.DeleteFunc(s.owner.Known.search().matches(&s.passage), func(span record.Span) bool {
		return span.Label != record.Name || !s.isExposed(span) || s.kept && span.Reason != record.BySubject || s.coded && !s.isFullName(span)
	})
}

// spellings finds what the index has a hash of.
func (s *sweep) spellings() (found []record.Span) {
	for start, r := range s.runes {
		if text.SameRun(s.at(start-1), r) || !text.IsWordy(r) {
			continue
		}
		first := emptyHash.then(plain(r))
		lengths := s.index.lengthsAfter(first)&1 | s.index.lengthsAfter(first.then(plain(s.at(s.overGap(start+1)))))&^1
		if lengths == 0 {
			continue
		}
		h, length := emptyHash, 0
		s.walk(start, func(last rune, span record.Span) bool {
			if h, length = h.then(last), length+1; lengths&lengthBit(length) != 0 && !text.SameRun(s.runes[span.End-1], s.at(span.End)) {
				found = s.appendIndexed(found, span, h)
			}
			return lengths>>min(length, 63) != 0 && length < longestValue
		})
	}
	return found
}

func (s *sweep) appendIndexed(found []record.Span, span record.Span, h hash) []record.Span {
	anyone, own := s.index.entry(h), entry(s.owner.spellings.get(h))
	e := anyone
	if own != 0 && own.trust() >= anyone.trust() {
		e = own
	}
	// A code that the machine took for an ID in some note says nothing against a column of such codes.
	if e == 0 || s.kept && e.trust() == ByGuess || !s.isExposed(span) {
		return found
	}
	span.Label = e.label()
	foreign := own == 0 && e.trust() != ByList
	sp := spelling{runes: plainRunes(string(s.runes[span.Start:span.End])), label: span.Label, stated: own.trust() == ByStatement || e.trust() == ByList}
	if s.coded && !s.standsOutInCode(span, sp, e) || foreign && !s.standsOut(span, sp, e.trust()) {
		return found
	}
	return s.appendMatch(found, span.Start, span.End, sp)
}
