package lexicon

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// Protected returns the built-in terms (record.ByProtected) and the words that
// have the shape of one (record.ByShape). Spans may overlap, and are in the
// order of record.SortSpans. Score is 1, or 0.5 where the same words could also
// be a name or a person's own test, illness or operation.
func Protected(runes []rune) []record.Span {
	s := scan{dictionary: builtin(), runes: runes}
	for start := range runes {
		if isSpace(runes[start]) || splits(runes, start, text.IsLatin) {
			continue
		}
		if !s.listed.mayBegin(runes, start) {
			s.shapes(start)
			continue
		}
		s.listedTerms(start)
		s.listedEponym(start)
		s.abbreviation(start)
		s.shapes(start)
		s.makerPrefix(start)
		s.loneEponym(start)
	}
	slices.SortStableFunc(s.spans, func(a, b record.Span) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End), cmp.Compare(b.Score, a.Score))
	})
	return slices.CompactFunc(s.spans, func(a, b record.Span) bool { return a.Start == b.Start && a.End == b.End })
}

// A scan collects the protected spans of one text.
type scan struct {
	*dictionary
	runes []rune
	spans []record.Span
}

func (s *scan) at(i int) rune { return at(s.runes, i) }

// add keeps a span unless the words around it show that it is something else.
func (s *scan) add(start, end int, meaning sense, reason record.Reason) {
	if s.runsOn(end) || s.isPersonal(start, end) || s.splitsKanji(start, end) {
		return
	}
	// No list of compounds is complete, so 原田病変 must not be sure either.
	if s.joinsKanji(end) && strings.ContainsRune("病法式術型", s.at(end-1)) {
		meaning.score = doubtful
	}
	s.spans = append(s.spans, record.Span{Start: start, End: end, Label: meaning.label, Score: meaning.score, Reason: reason})
}

// A listed term this long is no accident inside a longer katakana word.
const distinctiveLength = 5

func (s *scan) listedTerms(start int) {
	s.terms.match(s.runes, start, func(end int, meaning sense) {
		short := end-start < distinctiveLength
		if short && splits(s.runes, start, text.IsKatakana) {
			return
		}
		if meaning.label == record.Drug {
			if formEnd, form := s.doseForm(end); formEnd > 0 {
				s.add(start, formEnd, sense{record.Drug, max(meaning.score, form.score)}, record.ByProtected)
			}
		}
		if !short || !splits(s.runes, end, text.IsKatakana) {
			s.add(start, end, meaning, record.ByProtected)
		}
	})
}

// Eponyms join at most this many names, as Mayer-Rokitansky-Küster-Hauser does.
const maxNames = 4

// listedEponym finds listed names before a head word, as in Guillain-Barré症候群.
func (s *scan) listedEponym(start int) {
	if splits(s.runes, start, text.IsKatakana) {
		return
	}
	next := start
	for range maxNames {
		end, name := s.eponyms.longest(s.runes, next)
		if end == 0 {
			return
		}
		if headEnd, head := s.head(s.heads, end); headEnd > 0 {
			s.add(start, headEnd, sense{head.label, s.eponymScore(end, headEnd, name, head)}, record.ByProtected)
		}
		// A space joins nothing: the first word could be a patient's name.
		if next = end; isJoiner(s.at(end)) {
			next++
		}
	}
}

// eponymScore weighs a listed name that ends at end against its head word.
func (s *scan) eponymScore(end, headEnd int, name, head sense) float64 {
	switch {
	case text.IsLatin(s.at(end-1)) && text.IsJapanese(s.at(end)):
		// Japanese notes keep Latin letters for eponyms: Hartmann手術.
		return sure
	case s.afterPossessive(end) == end:
		// A rare name makes any head sure, as a technical head does any name.
		return max(name.score, head.score)
	case s.endsIn(headEnd, " syndrome"):
		return sure
	case s.endsIn(headEnd, " disease"), s.endsIn(headEnd, " sign"):
		return name.score
	}
	return min(name.score, head.score)
}

func isJoiner(r rune) bool { return r == '-' || r == '・' || r == '=' }

// head finds a head word after a name that ends at i; end is 0 if there is none.
func (s *scan) head(heads *trie[sense], i int) (end int, meaning sense) {
	i = s.afterPossessive(i)
	if s.at(i) == ' ' {
		i++
	}
	heads.match(s.runes, i, func(e int, m sense) {
		if s.endsWord(i, e) {
			end, meaning = e, m
		}
	})
	return end, meaning
}

func (s *scan) afterPossessive(i int) int {
	switch {
	case s.at(i) != '\'':
		return i
	case text.ToLower(s.at(i+1)) == 's':
		return i + 2
	case text.ToLower(s.at(i-1)) == 's':
		return i + 1
	}
	return i
}

// endsWord reports whether a head word or dose form is a word of its own.
func (s *scan) endsWord(start, end int) bool {
	return !splits(s.runes, end, text.IsKatakana) && (end-start > 1 || !s.joinsKanji(end))
}

// joinsKanji reports whether the kanji at i may make a word with the one before
// it (法律, 散歩), not being a known sequel (陽性, 施行).
func (s *scan) joinsKanji(i int) bool {
	return splits(s.runes, i, text.IsKanji) && !s.sequels.has(s.runes, i)
}

// runsOn reports whether the last word before end belongs with what follows it,
// as in 川崎病院, "Murphy's sign-out" and "have Murphy sign the form".
func (s *scan) runsOn(end int) bool {
	for i := end - 1; i >= max(end-2, 0); i-- {
		if compoundEnd, _ := s.compounds.longest(s.runes, i); compoundEnd > end {
			return true
		}
	}
	last := s.wordBefore(end)
	if compoundEnd, _ := s.compounds.longest(s.runes, last); compoundEnd > end {
		return true
	}
	return s.at(end) == ' ' && s.verbs.has(s.runes, last) && s.objects.has(s.runes, end+1)
}

// wordBefore returns the start of the Latin word that ends at end.
func (s *scan) wordBefore(end int) int {
	for text.IsLatin(s.at(end - 1)) {
		end--
	}
	return end
}

// isPersonal reports whether a title or an honorific makes the span a person's.
func (s *scan) isPersonal(start, end int) bool {
	if text.IsJapanese(s.at(end-1)) && s.honorifics.has(s.runes, end) {
		return true
	}
	if !unicode.IsUpper(s.at(start)) {
		return false
	}
	before := start
	for _, mark := range " ." {
		if s.at(before-1) == mark {
			before--
		}
	}
	word := s.wordBefore(before)
	titleEnd, _ := s.titles.longest(s.runes, word)
	// In capitals, MS and MR are a disease and a valve's leak as often as titles.
	allCapitals := unicode.IsUpper(s.at(start+1)) && unicode.IsUpper(s.at(end-1))
	return word < before && titleEnd == before && (unicode.IsLower(s.at(before-1)) || allCapitals)
}

// splitsKanji reports whether a space parts two kanji, as in "川崎 病状説明":
// a user's names may be spaced at will, but clinical terms are not.
func (s *scan) splitsKanji(start, end int) bool {
	for i := start + 1; i < end; i++ {
		if isSpace(s.runes[i]) && text.IsKanji(s.runes[i-1]) && text.IsKanji(s.at(skip(s.runes, i, isSpace))) {
			return true
		}
	}
	return false
}
