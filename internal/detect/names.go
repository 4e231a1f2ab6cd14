package detect

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"nanashi/internal/lang"
	"nanashi/internal/text"
)

// nameParts returns a name's surname, given name and middle names.
func nameParts(name string) []string {
	parts := strings.FieldsFunc(name, func(r rune) bool { return unicode.IsDigit(r) || !text.IsWordy(r) && r != '\'' && r != '-' })
	for i, part := range parts {
		parts[i], _ = lang.CutTitle(part)
	}
	parts = slices.DeleteFunc(parts, func(part string) bool {
		return part == "" || slices.Contains(titlesAfter, strings.ToLower(part)) || slices.Contains(notNames, strings.ToLower(part)) ||
			len(part) < 2
	})
	if len(parts) == 1 {
		return splitName(parts[0])
	}
	return parts
}

var notNames = lang.Words("not-names")

// splitName cuts a Japanese name that was written without a space, where the
// dictionary knows both halves or, failing that, one.
func splitName(name string) []string {
	runes := []rune(name)
	if !text.IsJapanese(runes[0]) || len(runes) < 3 && kindsOf(name) != 0 || kindsOf(name)&(text.Surname|text.GivenName) != 0 {
		return []string{name}
	}
	best, bestScore := 0, 0
	for cut := 1; cut < len(runes); cut++ {
		score := 0
		if kindsOf(string(runes[:cut]))&text.Surname != 0 {
			score += 4 + 2*min(cut, 2)
		}
		if kindsOf(string(runes[cut:]))&text.GivenName != 0 {
			score += 3 + 2*min(len(runes)-cut, 2)
		}
		// Most surnames have two kanji, and the script often changes after them.
		if text.IsKanji(runes[cut-1]) && (cut == 2 && len(runes) >= 4 || text.IsKana(runes[cut]) && len(runes)-cut >= 2) {
			score++
		}
		// Many foreign words can be cut into one reading and a remainder.
		if score > bestScore && (text.IsKanji(runes[0]) || score >= 15) {
			best, bestScore = cut, score
		}
	}
	if best == 0 {
		return []string{name}
	}
	return []string{string(runes[:best]), string(runes[best:])}
}

func kindsOf(word string) text.WordKind {
	if isKanaWord(word) {
		return text.ReadingKinds(word)
	}
	return text.Kinds(word)
}

func isKanaWord(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return !text.IsKana(r) })
}

// readingsOf returns the ways to read one part of a Japanese name, in katakana.
func readingsOf(part string) []string {
	switch first := []rune(part)[0]; {
	case isKanaWord(part):
		return []string{strings.Map(text.ToKatakana, part)}
	case text.IsJapanese(first):
		return text.NameReadings(part)
	}
	return nil
}

// listedSounds remembers soundsOf, which is asked only about the dictionary's names.
var listedSounds sync.Map

// soundsOf returns the text.RomajiKey of each reading of a name in kanji.
func soundsOf(name string) []string {
	if sounds, ok := listedSounds.Load(name); ok {
		return sounds.([]string)
	}
	sounds := text.NameReadings(name)
	for i, reading := range sounds {
		sounds[i] = text.RomajiKey(text.Romanize(reading))
	}
	listedSounds.Store(name, sounds)
	return sounds
}
