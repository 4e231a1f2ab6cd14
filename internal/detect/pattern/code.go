package pattern

import (
	"regexp"
	"strings"

	"nanashi/internal/text"
)

var (
	clinicalPrefixes = list("clinical-prefixes")
	clinicalShapes   = regexp.MustCompile(`^(?:` +
		`rs\d+|[nx][mcgpr]_\d.*|ly\d{6,7}|pf-0\d{7}|mk-\d{4}|ca-?(?:19-9|15-3|72-4|125).*|` + // sequences, compounds, markers
		`[acgt]\d{1,5}[acgt]|[a-z]\d{1,4}[a-z]|[a-z]{3}\d{1,4}(?:[a-z]{3}|[x*]|fs.*)|.*\d(?:del|ins|dup)[a-z\d]*|ivs\d.*|` + // variants
		`d(?:\d{1,2}h?\d?|[xy])s\d+.*|\d{1,2}[pq]\d.*|` + // loci
		`\d{7}[a-z][\dx]{4}|\d{6}[x\d]{2}\d\d[x\d]{3}x|[a-z]\d\d[a-z]{2}\d\d|` + // YJ, DPC and ATC codes
		`[a-z]\d\d(?:\.[\da-z]{1,4})?(?:-[a-z]\d\d(?:\.\d+)?)?|` + // ICD codes and ranges
		`[ycpr]{0,2}t[\dx].*n[\dx].*|g\dp\d.*|g\dr\db\d.*|.*\dx\d{1,3}(?:[a-z]{1,3})?` + // stages, parity, sizes
		`)$`)
)

func (s *scan) isClinicalCode(start, end int) bool {
	return clinicalPrefixes.end(s, start) > start || s.at(start-1) == '.' && s.is(start-2, "cpgmr") && !isLetter(s.at(start-3)) ||
		end-start < window && clinicalShapes.MatchString(s.slice(start, end))
}

// isRange reports whether a stretch reads as low-high.
func (s *scan) isRange(start, end int) bool {
	low, middle := s.number(start)
	high, last := s.number(middle + 1)
	if last != end || s.at(middle) != '-' || s.at(start) == '0' || s.at(middle+1) == '0' {
		return false
	}
	return isYear(low) && (isYear(high) || high < 100) || low < high && (high <= 3*low || low%10 == 0 && high%10 == 0 || high < 1000)
}

// isSeries reports whether every number of a stretch is round, or every one a
// year, as in a row of doses or a table's head.
func (s *scan) isSeries(start, end int) bool {
	round, years := true, true
	for i := start; i < end; i++ {
		n, _ := s.number(i)
		i = s.skip(i, text.IsDigit)
		round, years = round && n%5 == 0, years && isYear(n)
	}
	return (round || years) && s.count(start, end, text.IsDigit) < end-start
}

// codeScore judges a token without a caption by its shape.
func (s *scan) codeScore(start, end int) float64 {
	digits, letters := s.count(start, end, text.IsDigit), s.count(start, end, isLetter)
	if digits < 3 || end-start < 5 || s.continues(start, ",") && s.skip(start, text.IsDigit) == start+3 {
		return 0
	}
	if digits >= 10 && s.match(joinedDates, start) >= end {
		return 0
	}
	if s.isPublicCode(start) || letters == 0 && (isProductCode(s.slice(start, end)) || s.isArticleNumber(start, end)) {
		return 0
	}
	if letters == 0 {
		return s.digitCodeScore(start, end, digits)
	}
	token := s.slice(start, end)
	if s.endsInUnit(start, end) || s.isClinicalCode(start, end) {
		return 0
	}
	switch lower := s.count(start, end, isLower); {
	case digits >= 8 && end-start >= 16 && strings.Trim(token, "0123456789abcdef-") == "":
		return likely
	case strings.ContainsAny(token, "./") && (digits < 8 || letters < 2), letters > 4 && digits <= letters+3 && strings.Count(token, "-") > 2, lower > 3 && digits < 7, s.unitAfter(end) && digits < 7:
		return 0
	case s.measuresSomething(start, end):
		return 0
	case digits >= 6 && lower <= 3, digits == 5 && lower == 0:
		return likely
	}
	return doubtful
}

// joinedDates make one token of a date and a time, or of two dates.
var joinedDates = anchored(`(?:19|20)\d\d(?:[-/.]\d\d?[-/.]\d\d?|[01]\d[0-3]\d)(?:t\d+z?|[-/_](?:19|20)\d\d[-/.]?\d\d?[-/.]?\d\d?|-\d\d?/\d\d?)`)

// endsInUnit reports whether a token is a number with its unit attached: 500mg.
func (s *scan) endsInUnit(start, end int) bool {
	unit := s.skipBack(end, 8, isLetter)
	return unit < end && s.unitAfter(unit) && (s.count(start, unit, isLetter) == 0 && end-unit > 1 || isLower(s.at(unit)) && unit-start < 12)
}

// measuresSomething reports whether a token is a test's name joined to its value: PLT215000.
func (s *scan) measuresSomething(start, end int) bool {
	name := s.skip(start, isLetter)
	return name-start > 1 && name < end && quantities.end(s, start) >= name
}

func (s *scan) digitCodeScore(start, end, digits int) float64 {
	token := s.slice(start, end)
	padded := s.at(start) == '0'
	if strings.ContainsAny(token, "./") || s.at(start-1) == '.' && !isLetter(s.at(start-2)) || s.is(start-1, "$¥£€") || s.unitAfter(end) && !padded || s.isInHourRow(start) || s.isSteadyRow(start, end) {
		return 0
	}
	if quantities.precedes(s, start) && !padded && digits < 9 {
		return 0
	}
	parts := strings.Count(token, "-") + 1
	switch {
	case parts == 1 && strings.HasSuffix(token, "000") && !padded && digits < 10:
		return 0
	case parts == 1 && (digits >= 7 || digits == 6 && padded):
		return likely
	case parts == 1 && digits == 6 && !strings.HasSuffix(token, "00"):
		return plausible
	case parts == 1:
		return doubtful
	case s.isRange(start, end) || s.isSeries(start, end) && !padded || digits < 6:
		return 0
	case parts == 2 && digits == 8 && s.isClock(start, start+4) && s.isClock(end-4, end) && s.at(start+4) == '-' && s.is(end-1, "05"):
		return 0
	case digits >= 7 && digits > 2*parts+1 && !s.isReadings(start, end):
		return likely
	}
	return doubtful
}

// isReadings reports whether a stretch is like the blood sugars 112-148-203:
// three or more numbers of at most three digits.
func (s *scan) isReadings(start, end int) bool {
	parts := strings.Split(s.slice(start, end), "-")
	for _, part := range parts {
		if len(part) > 3 || strings.HasPrefix(part, "0") {
			return false
		}
	}
	return len(parts) > 2
}

// isSteadyRow reports whether a stretch is four or more readings with dashes, each near the last: 96-94-91-90.
func (s *scan) isSteadyRow(start, end int) bool {
	count := 0
	for i, last := start, 0; i < end; count++ {
		value, next := s.number(i)
		if !between(next-i, 2, 3) || s.at(i) == '0' || next < end && s.at(next) != '-' || count > 0 && 4*max(value, last) > 5*min(value, last) {
			return false
		}
		i, last = next+1, value
	}
	return count >= 4
}

var barCodes = list("bar-codes")

// isArticleNumber reports whether 13 digits are called an article number in their sentence, and begin as those of
// Japanese goods and of books do. Typed ones often fail the check digit.
func (s *scan) isArticleNumber(start, end int) bool {
	const reach = 48
	return end-start == 13 && s.skip(start, text.IsDigit) == end && (s.at(start) == '4' && s.is(start+1, "59") || s.slice(start, start+3) == "978") &&
		barCodes.near(s, start, reach)
}

// isProductCode reports whether digits are a Japanese article number, by its prefix and check digit.
func isProductCode(digits string) bool {
	// On a package, a digit for its size comes first.
	if len(digits) == 13 {
		digits = "0" + digits
	}
	if len(digits) != 14 || digits[0] > '2' || digits[1:3] != "45" && digits[1:3] != "49" {
		return false
	}
	sum := 0
	for i := range len(digits) {
		sum += int(digits[i]-'0') * (3 - 2*(i%2))
	}
	return sum%10 == 0
}
