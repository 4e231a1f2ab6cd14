package surrogate

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"nanashi/internal/text"
)

// inCaseOf gives a capitalized word the letter case of the original.
func inCaseOf(original, word string) string {
	switch {
	case !strings.ContainsFunc(original, unicode.IsUpper):
		return strings.ToLower(word)
	case !strings.ContainsFunc(original, unicode.IsLower):
		return strings.ToUpper(word)
	}
	return word
}

// inWidthOf gives folded text the original's half-width kana, and its full-width
// letters, digits and punctuation. Quotes stay narrow, since JIS X 0208
// lacks their wide forms.
func inWidthOf(original, s string) string {
	has := func(from, to rune) bool {
		return strings.ContainsFunc(original, func(r rune) bool { return r >= from && r <= to })
	}
	narrowKana, wideDigits, wideLetters := has('ｦ', 'ﾝ'), has('０', '９'), has('Ａ', 'Ｚ') || has('ａ', 'ｚ')
	var out strings.Builder
	for _, r := range s {
		switch wide := width.LookupRune(r).Wide(); {
		case narrowKana && (text.IsKatakana(r) || r == '・'):
			out.WriteString(width.Narrow.String(norm.NFD.String(string(r))))
		case text.IsDigit(r) && wideDigits, text.IsLatin(r) && wideLetters,
			r < '~' && !text.IsWordy(r) && r != '\'' && r != '"' && strings.ContainsRune(original, wide):
			out.WriteRune(wide)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
