package detect

import (
	"regexp"
	"slices"

	"nanashi/internal/detect/filename"
	"nanashi/internal/format/column"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// The name of a file, folder or attachment has none of the context that the detector goes by,
// and losing a word of it costs little. So it is read as it is and as words, and whatever
// looks like a person or a long number is marked as well.

var byFileName = record.Rule("file-name")

func spellings(name string) []string {
	return slices.Compact([]string{name, filename.AsWords([]rune(name))})
}

func (d *Detector) examineFileName(name string) (found []record.Span) {
	runes, folded := []rune(name), text.Fold(name)
	var identifiers []record.Span
	for _, spelling := range spellings(name) {
		p := read(spelling, d.examineText(nil, spelling))
		for _, s := range p.unfold(p.settle(nil)) {
			if s.Reason == record.ByModel {
				s = reconsider(s, runes)
			}
			if s.Label.IsIdentifier() {
				identifiers = fillIn(identifiers, s)
			} else if s.Label.IsProtected() {
				found = append(found, s)
			}
		}
	}
	found = append(found, identifiers...)
	for i, s := range found {
		found[i].Start, found[i].End = folded.Cover(s.Start, s.End)
	}
	record.SortSpans(found)
	return slices.Compact(found)
}

// reconsider changes the label of a span of the model, which has learnt from
// sentences and not from file names, or takes it away.
func reconsider(s record.Span, name []rune) record.Span {
	// A capital is a sign of a proper noun in a sentence, but of nothing here.
	const likelyName, likelyOther = 0.4, 0.8
	s.End = s.Start + filename.WithoutKind(name[s.Start:s.End])
	switch words := name[s.Start:s.End]; {
	case bareNumber.MatchString(string(words)):
		s.Label = "" // A short one is a year or a counter, and a long one is marked whole.
	case s.Label == record.Address && filename.IsJapaneseName(string(words)):
		s.Label = record.Name // Many surnames are places too, and files are named after people.
	case !text.IsLatin(words[0]):
	case column.NamesField(string(words)):
		s.Label = "" // A file is called ward for what it holds. If a Ward is in it, that is known from its text.
	case s.Label.IsProtected():
		s.Label, s.Score, s.Reason = record.Name, ruleThreshold, byFileName // Smith alone is a person sooner than a test.
	case s.Score < likelyName, s.Score < likelyOther && s.Label != record.Name:
		s.Label = ""
	}
	return s
}

var bareNumber = regexp.MustCompile(`^[0-9 _-]+$`)

func (d *Detector) resolveFileName(name string, findings []record.Span, search *search) []record.Span {
	var identifiers, terms []record.Span
	settle := func(spelling string, findings []record.Span) {
		p, repeated := d.prepare(spelling, slices.Clone(findings), search)
		for _, s := range p.unfold(p.settle(repeated)) {
			if s.Label.IsIdentifier() {
				identifiers = fillIn(identifiers, s)
			} else {
				terms = append(terms, s)
			}
		}
	}
	// What the file's own text calls a word outranks the model's guess at it alone.
	settle(name, nil)
	for _, spelling := range spellings(name) {
		settle(spelling, findings)
	}
	runes := []rune(name)
	folded := text.Fold(filename.AsWords(runes))
	for _, s := range filename.Identifiers(folded.Runes) {
		s.Start, s.End = folded.Original(s.Start, s.End)
		s.Score, s.Reason = ruleThreshold, byFileName
		if !slices.ContainsFunc(terms, func(term record.Span) bool { return term.Contains(s) && term.Len() > s.Len() }) {
			identifiers = fillIn(identifiers, s)
		}
	}
	identifiers = joinParts(identifiers, runes)
	record.SortSpans(terms)
	spans := append(longest(without(terms, identifiers)), identifiers...)
	record.SortSpans(spans)
	return spans
}

// fillIn adds to sorted spans the parts of another that they do not cover.
func fillIn(spans []record.Span, span record.Span) []record.Span {
	for _, part := range subtract(span, nearby(spans, span)) {
		if part.Len() > 0 {
			spans = slices.Insert(spans, firstFrom(spans, part.Start), part)
		}
	}
	return spans
}

// joinParts makes one span of those of a label that touch, and of yamada_taro.
func joinParts(spans []record.Span, name []rune) (joined []record.Span) {
	for _, s := range spans {
		if last := len(joined) - 1; last >= 0 && joined[last].Label == s.Label {
			if gap := name[joined[last].End:s.Start]; len(gap) == 0 || len(gap) == 1 && s.Label == record.Name && filename.IsSeparator(gap[0]) {
				joined[last].End = s.End
				continue
			}
		}
		joined = append(joined, s)
	}
	return joined
}
