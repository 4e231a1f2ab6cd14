package pattern

import (
	"unicode/utf8"

	"nanashi/internal/text"
)

// shortestEncoded is above any word, and below a line of wrapped base64.
const shortestEncoded = 60

// encoded masks base64 whole, since it may hide a note or an image that nothing can examine.
func (s *scan) encoded(runes []rune) {
	for i := 0; i < len(runes); i++ {
		start, lineStart := i, i
		var upper, lower, digits int
		for ; i < len(runes); i++ {
			if r := runes[i]; isUpper(r) {
				upper++
			} else if isLower(r) {
				lower++
			} else if text.IsDigit(r) {
				digits++
			} else if r == '\n' && i-lineStart >= shortestEncoded && runes[i-1] != '=' {
				lineStart = i + 1
			} else if r != '+' && r != '/' && r != '=' {
				break
			}
		}
		end := i
		if lineStart == end && end > start {
			end--
		}
		if n := end - start; n >= shortestEncoded && upper > n/8 && lower > n/20 && digits > 0 {
			s.add(codeRule, start, end, captioned)
		}
	}
}

// undecoded is a MIME word or a run of percent escapes that the reading has left, as its encoding is unknown.
var undecoded = anchored(`=\?[\w.:-]+\?[bq]\?[^?\s]+\?=|%[89a-f][\da-f](?:[a-z]?%[\da-f]{2}){2,}[a-z]?`)

func (s *scan) undecoded(i int) {
	if i < s.codeEnd || s.at(i) == '=' && s.at(i+1) != '?' || s.at(i) == '%' && !s.is(i+1, "89abcdefABCDEF") {
		return
	}
	const longest = 2000
	if m := undecoded.FindString(s.slice(i, i+longest)); m != "" {
		s.codeEnd = i + utf8.RuneCountInString(m)
		s.add(codeRule, i, s.codeEnd, captioned)
	}
}
