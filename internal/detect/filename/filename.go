// Package filename finds identifiers in the names of files, which give the model no context to go by.
package filename

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/lang/names"
	"nanashi/internal/lang/wordclass"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// IsSeparator reports whether r stands between the words of a name.
func IsSeparator(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("_-.+＿", r) }

// AsWords spells john_smith as John Smith, code point for code point.
func AsWords(name []rune) string {
	words := slices.Clone(name)
	for i, r := range name {
		inNumber := i > 0 && i+1 < len(name) && unicode.IsDigit(name[i-1]) && unicode.IsDigit(name[i+1])
		switch {
		case IsSeparator(r) && inNumber:
			words[i] = '-'
		case IsSeparator(r):
			words[i] = ' '
		case i == 0 || !unicode.IsLetter(name[i-1]):
			words[i] = unicode.ToUpper(r)
		}
	}
	return string(words)
}

var (
	longNumber  = regexp.MustCompile(`(?:[0-9]-?){4,}[0-9]`)
	latinWord   = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+`)
	japaneseRun = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}ー]+`)
)

// Identifiers returns whatever looks like a person or a long number in the folded words of a name.
func Identifiers(runes []rune) []record.Span {
	var spans []record.Span
	name := string(runes)
	mark := func(pattern *regexp.Regexp, label record.Label, accept func(string) bool) {
		for _, at := range pattern.FindAllStringIndex(name, -1) {
			if accept(name[at[0]:at[1]]) {
				spans = append(spans, record.Span{
					Start: utf8.RuneCountInString(name[:at[0]]), End: utf8.RuneCountInString(name[:at[1]]), Label: label,
				})
			}
		}
	}
	mark(longNumber, record.ID, func(string) bool { return true })
	mark(latinWord, record.Name, isRomajiName)
	mark(latinWord, record.Name, isCommonSurname)
	mark(japaneseRun, record.Name, IsJapaneseName)
	if slices.ContainsFunc(runes, text.IsJapanese) {
		spans = append(spans, taggedNames(runes)...)
	}
	return spans
}

func isCommonSurname(word string) bool {
	return slices.Contains(names.Common().Foreign[text.RomajiKey(word)], names.Surnames) && !wordclass.Lookup([]rune(strings.ToLower(word))).Everyday()
}

// kinds say what a file is. Unlike page and date, none is a surname too.
var kinds = strings.Fields(`data demo kanja karute kensa kiroku memo note`)

// WithoutKind returns the length of a name without a last word that only says what kind of file it is: ohno_memo.
func WithoutKind(name []rune) int {
	for i := len(name) - 1; i > 0; i-- {
		if IsSeparator(name[i]) && slices.Contains(kinds, strings.ToLower(string(name[i+1:]))) {
			return i
		}
	}
	return len(name)
}

// taggedNames returns the words that the tokenizer takes for a person, each with
// what follows it if that could be a given name that the dictionary lacks.
func taggedNames(runes []rune) []record.Span {
	var spans []record.Span
	end := -1
	for _, w := range text.Tagged(runes) {
		loose := w.Start == end && text.IsKanji(runes[w.Start]) && (!w.Known || w.End-w.Start == 1) && !strings.Contains(w.Tag, "接尾,人名")
		if loose || strings.Contains(w.Tag, "固有名詞,人名") {
			spans, end = append(spans, record.Span{Start: w.Start, End: w.End, Label: record.Name}), w.End
		}
	}
	return spans
}

const person = text.Surname | text.GivenName

// IsJapaneseName reports whether word is a surname, a given name or one of each.
func IsJapaneseName(word string) bool {
	if whole := text.KindsWithReadings(word); whole&text.Surname != 0 || whole&text.Ordinary != 0 || whole&text.GivenName != 0 {
		first, _ := utf8.DecodeRuneInString(word)
		// メモ and まとめ may be the reading of some name, but are hardly meant as one.
		return whole&person != 0 && (whole&text.Ordinary == 0 || text.IsKanji(first))
	}
	for at := range word {
		if at > 0 && text.KindsWithReadings(word[:at])&text.Surname != 0 && text.KindsWithReadings(word[at:])&text.GivenName != 0 {
			return true
		}
	}
	return false
}
