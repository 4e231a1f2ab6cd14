package pattern

import (
	"regexp"
	"strings"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

var (
	// readingRow has three or more values in a row, none of them padded with a zero.
	readingRow = regexp.MustCompile(`(?:^|[^\d-])(?:[1-9][\d,.]*|0(?:\.\d+)?)(?:[ \t]+[<>]?(?:[1-9][\d,.]*|0(?:\.\d+)?)\b){2}`)
	decimal    = regexp.MustCompile(`^\d*\.\d+$|^\d{1,3}(?:,\d{3})+$`)
	clock      = regexp.MustCompile(`^[0-2]?\d:[0-5]\d`)
)

// IsFinding reports whether a span that holds a number is a measurement or a public
// code by its shape or the words beside it, whatever a model takes it for.
func IsFinding(runes []rune, span record.Span) bool {
	from := max(0, span.Start-window)
	s := newScan(runes[from:min(len(runes), span.End+window)])
	start, end := span.Start-from, span.End-from
	written := s.slice(start, end)
	bare := s.count(start, end, func(r rune) bool { return isLetter(r) || text.IsJapanese(r) }) == 0
	if span.Label == record.Date {
		// The rules know units and scales (1/2錠, INR 1.13), and did not even doubt.
		return bare && (s.unitAfter(end) || clock.MatchString(written) || s.continues(start, ".:") || s.continued(end, ".") || strings.Count(written, " ") > 2)
	}
	token := s.skipBack(start, window, func(r rune) bool { return isAlnum(r) || r == '_' })
	switch {
	case s.idCaption(start) == strongCaption, s.hasCaption(phoneCaptions, start), s.hasCaption(extensionCaptions, start):
		return false
	case s.isPublicCode(token), s.idCaption(start) == clinicalCaption, decimal.MatchString(written), clock.MatchString(written):
		return true
	case bare && (s.isQuantity(start, end) || s.continues(start, ".,") || s.continued(end, ".")):
		return true
	}
	return readingRow.MatchString(written) && !s.isDictated(start, end)
}

// isDictated reports whether a row of numbers follows talk of a phone or of somebody's number.
func (s *scan) isDictated(start, end int) bool {
	const reach = 24
	return s.count(start, end, isLetter) == 0 && (phoneCaptions.near(s, start, reach) || numberWords.near(s, start, reach))
}

// isPublicCode reports whether the token at start is the key of a public catalogue, or follows its name: chr7:117559590.
func (s *scan) isPublicCode(start int) bool {
	name := s.backOver(start, " :-_")
	name = s.skipBack(name, 2, text.IsDigit)
	return clinicalPrefixes.end(s, start) > start || s.matches(sequenceName, start) || name < start && clinicalPrefixes.start(s, name) < name && !s.is(start-1, " ")
}

var sequenceName = anchored(`rs\d{3}|[nx][mcgpr]_\d`)
