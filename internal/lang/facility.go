package lang

import (
	"strings"

	"nanashi/internal/text"
)

var (
	japaneseTypes, englishTypes = Words("facility-types"), Words("english-facility-types")
	companyMarks                = strings.NewReplacer("(株)", "株式会社", "(有)", "有限会社")
)

// FacilityType returns the word for what kind of place a facility is: "病院", " Hospital" or nothing.
func FacilityType(name string) string {
	key := companyMarks.Replace(text.Key(name))
	// At the end a word names the facility itself, elsewhere often its owner.
	for _, fits := range []func(string, string) bool{strings.HasSuffix, strings.HasPrefix, containsLongWord} {
		for _, word := range japaneseTypes {
			if key != word && fits(key, word) {
				return word
			}
		}
	}
	words := " " + strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !text.IsLatin(r) }), " ") + " "
	for _, word := range englishTypes {
		if spaced := " " + strings.ToLower(word) + " "; words != spaced && strings.Contains(words, spaced) {
			return " " + word
		}
	}
	return ""
}

// containsLongWord passes over one character, which may be part of any name.
func containsLongWord(key, word string) bool {
	return len(word) > len("店") && strings.Contains(key, word)
}
