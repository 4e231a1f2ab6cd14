package lexicon

import (
	"strings"
	"unicode"

	"nanashi/internal/lang/wordclass"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// abbreviation finds a listed abbreviation in its own letter case only, so that
// TIA says nothing about Tia.
func (s *scan) abbreviation(start int) {
	s.abbreviations.match(s.runes, start, func(end int, word listed) {
		if string(s.runes[start:end]) != word.term {
			return
		}
		// Joined to more, it may be part of a code or an address: MRI-20417.
		if joinsCode(s.at(start-1)) || joinsCode(s.at(end)) || s.at(end) == '.' && text.IsLatin(s.at(end+1)) {
			word.score = doubtful
		}
		s.add(start, end, word.sense, record.ByProtected)
	})
}

func joinsCode(r rune) bool { return text.IsDigit(r) || strings.ContainsRune("-_@#", r) }

// loneEponym finds a listed name, or a chain of them, without its head word. It
// is doubtful unless it names a scale and a grade follows: Fisher 4.
func (s *scan) loneEponym(start int) {
	end, name := s.stem(start)
	if end == 0 || splits(s.runes, start, text.IsKatakana) {
		return
	}
	meaning := sense{name.label, doubtful}
	if meaning.label == "" {
		meaning.label = record.Test
	}
	if scaleEnd, _ := s.scales.longest(s.runes, start); scaleEnd == end && s.isGraded(start, end) && !s.followsName(start) {
		s.add(start, end, sense{record.Test, sure}, record.ByProtected)
	}
	for range maxNames {
		if !splits(s.runes, end, text.IsKatakana) {
			s.add(start, s.afterPossessive(end), meaning, record.ByProtected)
		}
		next, _ := s.links.longest(s.runes, skip(s.runes, end, isSpace))
		if next == 0 {
			return
		}
		if end, _ = s.stem(skip(s.runes, next, isSpace)); end == 0 {
			return
		}
	}
}

// stem finds the name of an eponym or a scale; end is 0 if there is none. In
// lower case many are plain words, so it must then be a rare one.
func (s *scan) stem(start int) (end int, name sense) {
	end, name = s.eponyms.longest(s.runes, start)
	if scaleEnd, _ := s.scales.longest(s.runes, start); scaleEnd > 0 && scaleEnd >= end {
		end, name = scaleEnd, sense{label: record.Test}
	}
	if end > 0 && unicode.IsLower(s.at(start)) && wordclass.Lookup(s.runes[start:end]).Everyday() {
		return 0, sense{}
	}
	return end, name
}

// isGraded reports whether the scale's name from start to end has a grade after
// it. A bare number counts only as one digit that ends its phrase, since any
// other may be an age, a date, a time, a room or a phone.
func (s *scan) isGraded(start, end int) bool {
	i := skip(s.runes, end, isSpace)
	if wordEnd, _ := s.gradeWords.longest(s.runes, i); wordEnd > 0 {
		i = skip(s.runes, wordEnd, isSpace)
	}
	gradeEnd, _ := s.grades.longest(s.runes, i)
	if gradeEnd == 0 {
		return false
	}
	if s.endsIn(gradeEnd+len("/10"), "/10") && s.outOfTen.has(s.runes, start) {
		gradeEnd += len("/10")
	}
	next := skip(s.runes, gradeEnd, isSpace)
	if r := s.at(next); r == 0 || strings.ContainsRune("\r\n,;.)、。", r) {
		return r == '\n' || r == '\r' || !text.IsDigit(s.at(next+1))
	}
	return s.afterGrades.has(s.runes, next)
}

// followsName reports whether a given name, an initial or a word for a place
// may stand before start: John Friedman III, bed Fisher 4.
func (s *scan) followsName(start int) bool {
	before := start
	for isSpace(s.at(before - 1)) {
		before--
	}
	if text.IsKatakana(s.at(before-1)) || s.at(before-1) == '・' || s.at(before-1) == '-' && text.IsLatin(s.at(before-2)) {
		return true
	}
	if s.at(before-1) == '.' {
		return unicode.IsUpper(s.at(before-2)) && !text.IsLatin(s.at(before-3))
	}
	word := s.wordBefore(before)
	return word < before && (unicode.IsUpper(s.at(word)) || s.places.has(s.runes, word))
}
