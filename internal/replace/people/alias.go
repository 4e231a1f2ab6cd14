package people

import (
	"regexp"
	"strings"

	"nanashi/internal/lang"
	"nanashi/internal/lang/names"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

var (
	// aliasLead stands between a name and another name of the same person, and aliasEnd after that.
	aliasLead = regexp.MustCompile(`^ ?` + lang.AnyOf("honorifics") + `? ?\( ?["'「]?$`)
	aliasWord = regexp.MustCompile(`^ ?` + lang.AnyOf("honorifics") + `?[ ,]*\(?` + lang.AnyOf("alias-words") + `[ :は]*["'「]?$`)
	aliasEnd  = regexp.MustCompile(`^["'」]? ?[),、/]`)
)

// isAlias reports whether a mention is another name, or the other half, of the one just before it.
func isAlias(earlier, m Mention) bool {
	a, b := earlier.form, m.form
	if !m.Follows || earlier.Label != record.Name || earlier.Index != m.Index || earlier.Span.End > m.Span.Start || len(a.parts) == 0 || len(b.parts) == 0 {
		return false
	}
	between, first, second := strings.ToLower(m.Before), a.parts[0].script, b.parts[0].script
	switch {
	case aliasWord.MatchString(between):
		return true
	case between == ", " && !a.isFull() && !b.isFull() && first == names.Latin:
		return a.text == strings.ToUpper(a.text) && b.text != strings.ToUpper(b.text) && len(a.key) > 2 // SMITH, John
	case strings.Trim(between, " /") == "" && a.isFull() && b.isFull() && first != second:
		return a.parts[0].is(b.parts[0]) && (first == names.Katakana || second == names.Katakana) && (len(a.sounds) == 0 || len(b.sounds) == 0)
	case !aliasLead.MatchString(between) || !aliasEnd.MatchString(text.FoldString(m.After)):
		return false
	case first == names.Latin && second == names.Latin:
		given := a.firstGiven().key
		return !b.isFull() && len(given) > 2 && (a.isFull() && strings.HasPrefix(b.key, given[:2]) || strings.HasPrefix(b.key, given[:3]))
	}
	// A reading in brackets, or the name behind a nickname.
	return first != second && (second == names.Katakana || b.isFull() && (first == names.Katakana || a.isFull()))
}
