package review

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/fault"
	"nanashi/internal/lang"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// The limits of one result's overrides. A replacement's length is in code points.
const (
	MaxOverrides   = 1000
	MaxReplacement = 100
)

var errRevealing = fault.New(fault.Invalid, "override-contains-original", "a replacement may not contain its original, or another identifier of the record")

// cleanOverrides keeps the last override of each identifier that is still
// marked. Any other could not be seen, yet would act on the subject's other records.
func cleanOverrides(rec record.Record, spans [][]record.Span, overrides []Override) ([]Override, error) {
	if len(overrides) > MaxOverrides {
		return nil, fault.New(fault.TooLarge, "too-many-overrides", "a record may have at most %d replacements of its own", MaxOverrides)
	}
	clean := []Override{}
	if len(overrides) == 0 {
		return clean, nil
	}
	marked, seen := identifiersOf(rec, spans), map[string]bool{}
	for _, o := range slices.Backward(overrides) {
		original := bare(o.Original)
		switch {
		case utf8.RuneCountInString(o.Replacement) > MaxReplacement || strings.ContainsFunc(o.Replacement, unicode.IsControl):
			return nil, fault.New(fault.Invalid, "bad-override", "a replacement is one line of at most %d characters", MaxReplacement)
		case strings.Contains(bare(o.Replacement), original), strings.Contains(text.Key(o.Replacement), text.Key(o.Original)):
			return nil, errRevealing
		case !marked[original] || seen[text.Key(o.Original)]:
			continue
		case marked.occurIn(o.Replacement):
			return nil, errRevealing
		}
		seen[text.Key(o.Original)] = true
		clean = append(clean, o)
	}
	slices.Reverse(clean)
	return clean, nil
}

// identifiers is a set of bare strings.
type identifiers map[string]bool

func identifiersOf(rec record.Record, spans [][]record.Span) identifiers {
	marked := identifiers{}
	for i, field := range rec.Fields {
		if _, whole := field.Treatment.Label(); whole && !lang.IsPlaceholder(field.Text) {
			marked[bare(field.Text)] = true
		}
		runes := []rune(field.Text)
		for _, span := range spans[i] {
			if span.Label.IsIdentifier() {
				marked[bare(string(runes[span.Start:span.End]))] = true
			}
		}
	}
	return marked
}

// occurIn reports whether a replacement shows any of the identifiers. An initial
// or a small number counts only as a word of its own: K is not in "clerk".
func (marked identifiers) occurIn(replacement string) bool {
	const shortest = 3 // bytes, which one kanji has
	whole := bare(replacement)
	for start := range whole {
		for end := start + shortest; end <= len(whole); end++ {
			if (end == len(whole) || utf8.RuneStart(whole[end])) && marked[whole[start:end]] {
				return true
			}
		}
	}
	words := strings.FieldsFunc(text.FoldString(replacement), func(r rune) bool { return !text.IsLatin(r) && !text.IsDigit(r) })
	return slices.ContainsFunc(words, func(word string) bool { return marked[bare(word)] })
}

// bare is text.Key without punctuation, unless that is all there is.
func bare(s string) string {
	key := text.Key(s)
	return cmp.Or(strings.Join(strings.FieldsFunc(key, unicode.IsPunct), ""), key)
}
