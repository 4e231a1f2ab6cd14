package detect

import (
	"slices"
	"strings"
	"unicode"

	"nanashi/internal/lang/wordclass"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// standsOutInCode reports whether a match is more than a word of a format's vocabulary,
// which has its own places, makers, web addresses and numbers.
func (s *sweep) standsOutInCode(span record.Span, sp spelling, e entry) bool {
	switch span.Label {
	case record.Name:
		return e.trust() == ByList || s.isFullName(span)
	case record.Email, record.Phone:
		return len(sp.runes) >= distinctive
	}
	return e.trust() == ByList
}

// isFullName tells a person from a code that is also a surname, as the race White is.
func (s *sweep) isFullName(span record.Span) bool {
	parts := nameParts(string(s.runes[span.Start:span.End]))
	// Many a short word ends in a kanji that is also a given name.
	return len(parts) > 1 && (span.Len() > 3 || kindsOf(parts[0])&text.Surname != 0)
}

// standsOut reports whether somebody else's identifier is one here too. Among a project's
// many, every short number and many a word is one, so these need more than their spelling.
func (s *sweep) standsOut(span record.Span, sp spelling, trust Trust) bool {
	word := s.runes[span.Start:span.End]
	switch {
	case s.wasProposed(span):
		return true
	case !slices.ContainsFunc(word, unicode.IsLetter):
		return len(sp.runes) >= distinctive && !s.isInNumber(span)
	case !isNamed(span.Label) && span.Label != record.Rare:
		return len(sp.runes) >= distinctive || trust > ByGuess && !s.kept
	case len(sp.runes) >= distinctive && !text.IsLatin(word[0]):
		return true
	case isPiecedTogether(word, len(sp.runes)), text.IsHiragana(word[0]) && len(word) < 5:
		return false
	case text.IsLatin(word[0]) && (unicode.IsLower(word[0]) && len(sp.runes) < distinctive || s.at(span.End) == '\'' && s.at(span.End+1) == 't'):
		return false
	}
	initials := text.IsLatin(word[0]) && len(word) < 3
	return span.Label == record.Name && s.hasTitle(span) || !initials && !s.isAmbiguous(span, sp) && !isEveryday(word, trust)
}

// wasProposed reports whether a rule or the model took just these words for an identifier of the same sort.
func (s *sweep) wasProposed(span record.Span) bool {
	return slices.ContainsFunc(nearby(s.findings, span), func(f record.Span) bool {
		return isCandidate(f) && f.Start == span.Start && f.End == span.End && f.Label != record.Date && f.Label != record.Age && isNamed(f.Label) == isNamed(span.Label)
	})
}

// isInNumber reports whether digits go on beyond a decimal point.
func (s *sweep) isInNumber(span record.Span) bool {
	return s.at(span.Start-1) == '.' && text.IsDigit(s.at(span.Start-2)) || s.at(span.End) == '.' && text.IsDigit(s.at(span.End+1))
}

// isPiecedTogether reports whether a match of so many letters is likely made of its
// neighbours' ends, as Asher is of "as her" and 長崎 of 委員長、崎.
func isPiecedTogether(word []rune, letters int) bool {
	if text.IsLatin(word[0]) {
		return letters < len(word) && letters < 6
	}
	return letters < len(word) && (letters < 3 || strings.ContainsAny(string(word), ":,、()「」"))
}

// isEveryday reports whether a match is an everyday English word or, if only the machine
// calls it an identifier, made of such.
func isEveryday(word []rune, trust Trust) bool {
	words := strings.Fields(strings.ToLower(string(word)))
	return text.IsLatin(word[0]) && (trust == ByGuess || len(words) == 1) &&
		!slices.ContainsFunc(words, func(w string) bool { return !wordclass.Lookup([]rune(w)).Everyday() })
}
