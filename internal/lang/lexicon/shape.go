package lexicon

import (
	"cmp"
	"unicode"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// Bounds on the unlisted word of a shape. Each covers one word only, because a
// name that a shape swallowed would go unmasked.
const (
	maxWord      = 24
	maxKanjiName = 3
	minDrugRoot  = 2
)

// shapes finds the unlisted terms that begin at start.
func (s *scan) shapes(start int) {
	r := s.runes[start]
	switch {
	case text.IsLatin(r):
		if !text.IsLatin(s.at(start - 1)) {
			s.latinShapes(start)
		}
	case text.IsKatakana(r):
		if !text.IsKatakana(s.at(start - 1)) {
			s.katakanaShapes(start)
		}
	case text.IsKanji(r):
		if !text.IsKanji(s.at(start - 1)) {
			s.kanjiEponym(start)
		}
	case r == '「':
		s.makerTag(start)
	}
}

func (s *scan) latinShapes(start int) {
	end := skip(s.runes, start, text.IsLatin)
	if end-start < 3 || end-start > maxWord {
		return
	}
	s.drugEnding(start, end)
	if unicode.IsUpper(s.runes[start]) {
		s.unlistedEponym(start, end)
	}
	// Before a Japanese head of any kind, a capitalised word is likely an eponym.
	if unicode.IsUpper(s.runes[start]) && unicode.IsLower(s.runes[end-1]) && text.IsJapanese(s.at(end)) && !s.isAroundOperation(end) {
		if headEnd, head := s.head(s.heads, end); headEnd > 0 {
			s.add(start, headEnd, sense{head.label, doubtful}, record.ByShape)
		}
	}
}

func (s *scan) katakanaShapes(start int) {
	end := skip(s.runes, start, text.IsKatakana)
	if end-start < 2 || end-start > maxWord || s.holdsTerm(start+minDrugRoot, end) {
		return
	}
	s.drugEnding(start, end)
	s.unlistedEponym(start, end)
	// A katakana head word or dose form is part of the same run.
	for i := start + 3; i <= end; i++ {
		if formEnd, form := s.doseForm(i); formEnd > 0 {
			s.add(start, formEnd, form, record.ByShape)
		}
		if i < end {
			s.unlistedEponym(start, i)
		}
	}
}

// holdsTerm reports whether a listed term begins inside a katakana run, which
// is then two words, and the first may be a name: タナカロキソニン錠.
func (s *scan) holdsTerm(from, to int) bool {
	for i := from; i+distinctiveLength <= to; i++ {
		if end, _ := s.terms.longest(s.runes, i); end-i >= distinctiveLength {
			return true
		}
	}
	return false
}

// drugEnding finds a whole word that ends in a drug stem, such as -olol.
func (s *scan) drugEnding(start, end int) {
	var node, longest int32
	for i := end - 1; i >= start+minDrugRoot; i-- {
		if node = s.drugEndings.child(node, text.ToLower(s.runes[i])); node == 0 {
			break
		}
		longest = cmp.Or(s.drugEndings.value[node], longest)
	}
	if longest != 0 {
		s.add(start, end, s.drugEndings.values[longest-1], record.ByShape)
	}
}

// doseForm finds a dose form at i; end is 0 if there is none.
func (s *scan) doseForm(i int) (end int, meaning sense) {
	s.doseForms.match(s.runes, i, func(e int, m sense) {
		if s.endsWord(i, e) {
			end, meaning = e, m
		}
	})
	return end, meaning
}

// unlistedEponym finds the word from start to end before an open head.
func (s *scan) unlistedEponym(start, end int) {
	headEnd, head := s.head(s.openHeads, end)
	if headEnd == 0 || s.isAroundOperation(end) {
		return
	}
	if commonEnd, _ := s.commonWords.longest(s.runes, start); commonEnd == end {
		return
	}
	if s.afterPossessive(end) > end {
		// Anyone has a test, a disease or a procedure, but not a sign.
		if head.score == doubtful && !s.endsIn(headEnd, " sign") {
			return
		}
		head.score = doubtful
	}
	if s.at(end) == ' ' && text.IsJapanese(s.at(end+1)) {
		head.score = doubtful
	}
	s.add(start, headEnd, head, record.ByShape)
	// Names hyphenated before it mostly belong to the term, but not surely.
	for range maxNames - 1 {
		if s.at(start-1) != '-' || !unicode.IsUpper(s.at(s.wordBefore(start-1))) {
			return
		}
		start = s.wordBefore(start - 1)
		s.add(start, headEnd, sense{head.label, doubtful}, record.ByShape)
	}
}

// isAroundOperation reports whether 術後, 術前 or the like begins at i: after an
// unlisted word, that is more often a patient's operation than an eponym's.
func (s *scan) isAroundOperation(i int) bool {
	return s.at(i) == '術' && text.IsKanji(s.at(i+1))
}

// endsIn reports whether the text before end is an ASCII suffix, in any case.
func (s *scan) endsIn(end int, suffix string) bool {
	for i, r := range suffix {
		if text.ToLower(s.at(end-len(suffix)+i)) != r {
			return false
		}
	}
	return true
}

// kanjiEponym finds a word as short as a surname before an open head. It is
// always doubtful, since notes drop particles: 山田骨折 may be 山田's fracture.
func (s *scan) kanjiEponym(start int) {
	for end := start + 2; end <= start+maxKanjiName && text.IsKanji(s.at(end-1)); end++ {
		if !text.IsJapanese(s.at(end)) {
			return
		}
		if headEnd, head := s.head(s.openHeads, end); headEnd > 0 && !s.isAroundOperation(end) {
			s.add(start, headEnd, sense{head.label, doubtful}, record.ByShape)
			return
		}
	}
}

// makerTag finds the maker in a generic drug's full name: 錠5mg「サワイ」.
func (s *scan) makerTag(start int) {
	end, _ := s.makers.longest(s.runes, start+1)
	if end == 0 || s.at(end) != '」' {
		return
	}
	before := start
	if s.at(before-1) == ' ' {
		before--
	}
	unit := s.wordBefore(before)
	afterStrength := s.at(before-1) == '%' || unit < before && (text.IsDigit(s.at(unit-1)) || s.at(unit-1) == 'μ')
	if afterStrength || s.drugEndsAt(before) {
		s.add(start, end+1, sense{record.Drug, sure}, record.ByShape)
	}
}

func (s *scan) drugEndsAt(end int) bool {
	for i := len(s.spans) - 1; i >= 0 && s.spans[i].Start >= end-maxWord; i-- {
		if s.spans[i].End == end && s.spans[i].Label == record.Drug {
			return true
		}
	}
	return false
}

// makerPrefix finds a maker's name before a kampo formula: ツムラ葛根湯.
func (s *scan) makerPrefix(start int) {
	end, maker := s.makers.longest(s.runes, start)
	if end == 0 || maker.score == doubtful || splits(s.runes, start, text.IsKatakana) {
		return
	}
	if s.at(end) == ' ' {
		end++
	}
	if drugEnd, drug := s.terms.longest(s.runes, end); drug.label == record.Drug && text.IsKanji(s.at(end)) {
		s.add(start, drugEnd, drug, record.ByProtected)
	}
}
