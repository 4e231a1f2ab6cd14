package pattern

import (
	"regexp"
	"strings"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

var (
	// readingRow has three or more values in a row, none of them padded with a zero.
	readingRow  = regexp.MustCompile(`(?:^|[^\d-])(?:[1-9][\d,.]*|0(?:\.\d+)?)(?:[ \t]+[<>]?(?:[1-9][\d,.]*|0(?:\.\d+)?)\b){2}`)
	readingPair = regexp.MustCompile(`^[1-9]\d{0,5}[ \t]+[1-9]\d{0,5}$`)
	rangeRow    = regexp.MustCompile(`^[1-9]\d{0,2}-[1-9]\d{0,2}(?:[ \t、,]+[1-9]\d{0,2}-[1-9]\d{0,2})*$`)
	hourRow     = anchored(`(?:[0-2]?\d-){3,}[0-2]?\d時`)
	// valueBefore and valueAfter are the neighbours of a number in a series or a range.
	valueBefore = regexp.MustCompile(`(?:^|[^\d/.:-])[1-9][\d,]{2,}(?:\.\d+)?(?: {1,8}|\t|、| ?(?:→|->|~) ?| to )$`)
	valueAfter  = anchored(`(?: {1,8}|\t|、| ?(?:→|->|~) ?| to )[1-9][\d,]{2,}(?:\.\d+)?(?:$|[^\d/.:年-]|\.\D)`)
	// roundRow is a series under any caption: one number in a million has three such groups.
	roundRow = anchored(`(?:[1-9]\d{1,4}00 ){2}[1-9]\d{1,4}00\b`)
	decimal  = regexp.MustCompile(`^\d*\.\d+$|^\d{1,3}(?:,\d{3})+$`)
	clock    = regexp.MustCompile(`^[0-2]?\d:[0-5]\d`)
)

// IsFinding reports whether a span that holds a number is a measurement or a public
// code by its shape or the words beside it, whatever a model takes it for.
func IsFinding(runes []rune, span record.Span) bool {
	from := max(0, span.Start-window)
	s := newScan(runes[from:min(len(runes), span.End+window)])
	start, end := span.Start-from, span.End-from
	written := s.slice(start, end)
	bare := s.count(start, end, func(r rune) bool { return isLetter(r) || text.IsJapanese(r) }) == 0
	if bare && s.isInHourRow(start) {
		return true
	}
	if span.Label == record.Date {
		// The rules know units and scales (1/2錠, INR 1.13), and did not even doubt.
		return bare && (s.unitAfter(end) || clock.MatchString(written) || s.continues(start, ".:") || s.continued(end, ".") || strings.Count(written, " ") > 2 || s.isNoDate(start, end))
	}
	token := s.skipBack(start, window, func(r rune) bool { return isAlnum(r) || r == '_' })
	switch {
	case s.matches(roundRow, start), s.isRegistered(token, end):
		return true
	case s.idCaption(start) == strongCaption, s.hasCaption(phoneCaptions, start), s.hasCaption(extensionCaptions, start):
		return false
	case s.count(start, end, isLetter) > 1 && text.IsDigit(s.at(start)) && strings.Contains(written, "-") && s.endsInUnit(start, end):
		return true // 40-45-60dB
	case s.isPublicCode(token), isProductCode(written), notation.MatchString(s.slice(token-2, end)), s.idCaption(start) == clinicalCaption, decimal.MatchString(written), clock.MatchString(written):
		return true
	case (span.Score < record.Sure || strings.Contains(written, "/")) && proteinVariants.MatchString(string(s.runes[start:end])), s.isArticleNumber(start, end):
		return true
	case bare && (s.isQuantity(start, end) || s.isSteadyRow(start, end) || s.continues(start, ".,") || s.continued(end, ".")):
		return true
	case bare && s.at(start) != '0' && s.skip(start, text.IsDigit) == end && end-start < 7 && (valueBefore.MatchString(s.slice(start-16, start)) || s.matches(valueAfter, end)):
		return true
	}
	return (readingRow.MatchString(written) || rangeRow.MatchString(written) || span.Label == record.ID && span.Score < record.Sure && readingPair.MatchString(written) && s.idCaption(start) == noCaption) && !s.isDictated(start, end)
}

// isInHourRow reports whether i lies in the hours of a day's doses or feeds: 6-12-18-22時.
func (s *scan) isInHourRow(i int) bool {
	inRow := func(r rune) bool { return text.IsDigit(r) || r == '-' }
	return strings.Contains(s.slice(i, i+window), "時") && s.matches(hourRow, s.skipBack(i, window, inRow))
}

// isReadingRow reports whether a stretch is three or more numbers with spaces between them, as a series is.
func (s *scan) isReadingRow(start, end int) bool {
	return s.count(start, end, isSpace) > 1 && readingRow.MatchString(s.slice(start, end))
}

func isSpace(r rune) bool { return r == ' ' || r == '\t' }

// isDictated reports whether a row of numbers follows talk of a phone or of somebody's number.
func (s *scan) isDictated(start, end int) bool {
	const reach = 24
	return s.count(start, end, isLetter) == 0 && (phoneCaptions.near(s, start, reach) || numberWords.near(s, start, reach))
}

// isPublicCode reports whether the token at start is the key of a public catalogue, or follows its name: chr7:117559590.
func (s *scan) isPublicCode(start int) bool {
	if s.at(start-1) == ':' {
		name := s.skipBack(start-1, 2, func(r rune) bool { return text.IsDigit(r) || r == 'X' || r == 'Y' })
		if clinicalPrefixes.start(s, name) < name {
			return true
		}
	}
	return clinicalPrefixes.end(s, start) > start || s.is(start, "rRnNxX") && s.matches(sequenceName, start)
}

// isRegistered reports whether a token is a trial's number or a place on a chromosome, under any caption.
func (s *scan) isRegistered(start, end int) bool {
	return s.at(start-1) == ':' && text.IsDigit(s.at(start)) && s.isPublicCode(start) || end-start > 10 && isLetter(s.at(start)) && s.match(trialNumber, start) == end
}

var trialNumber = anchored(`umin\d{9}|(?:nct|isrctn)\d{8}|jrcts?\d{9,10}`)

// notation is a variant, a parity or a DESIGN-R score, with the two characters before it.
var notation = regexp.MustCompile(`^(?:[cp]\.(?:[a-z]{1,3})?\d+[a-z_*>+-][\w*>+-]*|(?s:.{0,2})(?:g\d\d?p\d{1,4}|d(?:\d|u|dti)-e\ds\d+i\dc?g\dn\dp\d+))$`)

// proteinVariants have an amino acid's letter on each side of its place: V600E.
var proteinVariants = regexp.MustCompile(`^(?:[AC-IK-NP-TVWY][1-9]\d{1,3}[AC-IK-NP-TVWYX](?:/|$))+$`)

var sequenceName = anchored(`rs\d{3}|[nx][mcgpr]_\d`)

// HasUnit reports whether the words after a number make it a measurement.
func HasUnit(runes []rune, number record.Span) bool {
	s := newScan(runes[number.End:min(len(runes), number.End+window)])
	return s.unitAfter(0) || readingTails.follows(s, 0)
}

// IsUnit reports whether a whole text is one unit of measurement.
func IsUnit(runes []rune) bool { return units.end(newScan(runes), 0) == len(runes) }
