package replace

import (
	"strings"
	"unicode"

	"nanashi/internal/record"
	"nanashi/internal/replace/mapping"
	"nanashi/internal/text"
)

// Trace has a scope hand keep its replacements from the record next on, each once. Unlike
// Continue it changes no output. Calling it again does nothing.
func (s *Scope) Trace(next record.Record, keep func(mapping.Row)) {
	if s.journal == nil {
		s.offset(next, s.tokens.Key().Secret) // A record without a subject keeps an offset of its own.
		s.journal = &journal{keep: keep, kept: map[uint64]struct{}{}}
	}
}

// TokenOf returns the value and the token of a field that TakesToken. The token depends on no other field or record.
func (t *Table) TokenOf(f record.Field, tokens Tokens) (value, token string) {
	value = strings.TrimSpace(f.Text)
	return value, t.NewScope(tokens).meetColumnID(value, f.Kind == record.KindToken)
}

// TokenKey is the same for all spellings of a token: with or without brackets and ID, in any width or
// letter case, and as the number that a spreadsheet makes of it. No keyed token starts with ID, since none has a vowel.
func TokenKey(token string) string {
	plain := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text.Key(token))
	body, prefixed := strings.CutPrefix(plain, "id")
	// [ID1] is the tag of an ID within one subject, and must not lead to the subject whose token is [ID-000001].
	if prefixed && len(body) < len("000001") {
		return plain
	}
	return strings.TrimLeft(body, "0")
}
