package pattern

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// window is how many characters a regular expression may see.
const window = 64

// A scan is one pass over one text. Positions are offsets into runes.
type scan struct {
	runes   []rune
	lower   string  // runes with ASCII letters in lower case
	offsets []int32 // where each rune begins in lower
	found   []record.Span
	// Where the last match of each kind ends. These have no length limit, so
	// reading one again from each of its parts would take quadratic time.
	urlEnd, codeEnd, tokenRead, foreignEnd, plotEnd int
	// opening is that of the place opened, where a word list was last asked.
	opened  int
	opening opening
}

func newScan(runes []rune) *scan {
	lower := make([]byte, 0, 2*len(runes))
	offsets := make([]int32, len(runes)+1)
	for i, r := range runes {
		lower = utf8.AppendRune(lower, toLower(r))
		offsets[i+1] = int32(len(lower))
	}
	s := &scan{runes: runes, lower: string(lower), offsets: offsets}
	s.opening = s.openingAt(0)
	return s
}

func (s *scan) add(r rule, start, end int, score float64) {
	s.found = append(s.found, record.Span{Start: start, End: end, Label: r.label, Score: score, Reason: record.Rule(r.name)})
}

// at reads everything outside the text as line ends.
func (s *scan) at(i int) rune {
	if i < 0 || i >= len(s.runes) {
		return '\n'
	}
	return s.runes[i]
}

// is reports whether the character at i is one of set.
func (s *scan) is(i int, set string) bool { return strings.ContainsRune(set, s.at(i)) }

// slice returns a stretch of the text in lower case.
func (s *scan) slice(start, end int) string {
	n := len(s.runes)
	return s.lower[s.offsets[min(max(start, 0), n)]:s.offsets[min(max(end, 0), n)]]
}

// skip returns the end of the run of a class that begins at i.
func (s *scan) skip(i int, class func(rune) bool) int {
	for i < len(s.runes) && class(s.runes[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the run of a class that ends at i, going back
// at most limit characters.
func (s *scan) skipBack(i, limit int, class func(rune) bool) int {
	for ; limit > 0 && i > 0 && class(s.at(i-1)); limit-- {
		i--
	}
	return i
}

// over steps over up to four characters of set.
func (s *scan) over(i int, set string) int {
	for n := 0; n < 4 && i < len(s.runes) && s.is(i, set); n++ {
		i++
	}
	return i
}

// backOver steps back over up to eight characters of set.
func (s *scan) backOver(i int, set string) int {
	return s.skipBack(i, 8, func(r rune) bool { return strings.ContainsRune(set, r) })
}

// anchored compiles an expression for match. It sees text in lower case.
func anchored(expr string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + expr + `)`) }

// match returns the end of the match that begins at i, or i. If the expression
// has a group, the match ends with it and the rest is context.
func (s *scan) match(re *regexp.Regexp, i int) int {
	ahead := s.slice(i, i+window)
	m := re.FindStringSubmatchIndex(ahead)
	if m == nil {
		return i
	}
	return i + utf8.RuneCountInString(ahead[:m[len(m)-1]])
}

// matches reports whether re matches at i.
func (s *scan) matches(re *regexp.Regexp, i int) bool { return re.MatchString(s.slice(i, i+window)) }

// continued reports whether a number goes on past end, as 1.5 or 1/2/3 does.
func (s *scan) continued(end int, joiners string) bool {
	return text.IsDigit(s.at(end)) || s.is(end, joiners) && text.IsDigit(s.at(end+1))
}

// continues reports whether the number at i is a later part of another.
func (s *scan) continues(i int, joiners string) bool {
	return text.IsDigit(s.at(i-2)) && s.is(i-1, joiners)
}

// number reads a whole number in digits or kanji (九十四, 二〇二三). end is i
// where there is none.
func (s *scan) number(i int) (value, end int) {
	const longest = 9
	class := isKanjiNumeral
	if text.IsDigit(s.at(i)) {
		class = text.IsDigit
	}
	pending := 0
	for end = i; class(s.at(end)) && end-i < longest; end++ {
		if n := numeral(s.at(end)); n < 10 {
			pending = pending*10 + n
		} else {
			value += max(pending, 1) * n
			pending = 0
		}
	}
	return value + pending, end
}

// numeral returns the value of a digit or a kanji numeral, or -1.
func numeral(r rune) int {
	switch r {
	case '〇', '零':
		return 0
	case '一', '壱':
		return 1
	case '二', '弐':
		return 2
	case '三':
		return 3
	case '四':
		return 4
	case '五':
		return 5
	case '六':
		return 6
	case '七':
		return 7
	case '八':
		return 8
	case '九':
		return 9
	case '十', '拾':
		return 10
	case '廿':
		return 20
	case '百':
		return 100
	case '千':
		return 1000
	}
	if text.IsDigit(r) {
		return int(r - '0')
	}
	return -1
}

func isKanjiNumeral(r rune) bool { return r > '9' && numeral(r) >= 0 }
func isAnyDigit(r rune) bool     { n := numeral(r); return n >= 0 && n < 10 }
func isUpper(r rune) bool        { return r >= 'A' && r <= 'Z' }
func isLower(r rune) bool        { return r >= 'a' && r <= 'z' }
func isLetter(r rune) bool       { return isUpper(r) || isLower(r) }
func isAlnum(r rune) bool        { return isLetter(r) || text.IsDigit(r) }
func isWordRune(r rune) bool     { return text.IsDigit(r) || text.IsLatin(r) || text.IsJapanese(r) }
func between(n, low, high int) bool {
	return n >= low && n <= high
}

func toLower(r rune) rune {
	if isUpper(r) {
		return r + 'a' - 'A'
	}
	return r
}

// count returns how many characters of a stretch are of a class.
func (s *scan) count(start, end int, class func(rune) bool) int {
	n := 0
	for i := start; i < end; i++ {
		if class(s.at(i)) {
			n++
		}
	}
	return n
}
