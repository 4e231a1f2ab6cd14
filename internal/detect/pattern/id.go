package pattern

import (
	"strings"

	"nanashi/internal/text"
)

type captionKind int

const (
	noCaption captionKind = iota
	// A weak caption is also an ordinary word, so its value must look like a code.
	weakCaption
	strongCaption
	// A clinical caption introduces the code of a disease, drug, gene or paper.
	clinicalCaption
)

var (
	idCaptions       = list("id-captions")
	weakCaptions     = list("weak-captions")
	codeCaptions     = list("code-captions")
	productCaptions  = list("product-captions")
	cardCaptions     = list("card-captions")
	codeWords        = list("code-words")
	counted          = list("counted")
	courses          = list("courses")
	attachedCaptions = list("attached-captions")
)

// idCaption says what kind of caption stands before i.
func (s *scan) idCaption(i int) captionKind {
	word := s.numberWord(i)
	stem := word
	if gap := s.backOver(i, " :"); codeWords.start(s, gap) < gap {
		stem = codeWords.start(s, gap)
	}
	switch {
	case codeCaptions.precedes(s, i) || stem < i && codeCaptions.precedes(s, stem), word < i && productCaptions.precedes(s, word):
		return clinicalCaption
	case word < i && (phoneCaptions.precedes(s, word) || extensionCaptions.precedes(s, word) || counted.precedes(s, word)):
		return noCaption
	case idCaptions.precedes(s, i), word < i && (idCaptions.precedes(s, word) || weakCaptions.precedes(s, word)):
		return strongCaption
	case word == i-1 && s.at(word) == '#' && s.count(i, i+3, isLetter) == 3:
		return noCaption // A hashtag.
	case word < i || weakCaptions.precedes(s, i):
		return weakCaption
	}
	return noCaption
}

var slashedDate = anchored(`/(?:19|20)\d\d-\d`)

// tokenEnd returns the end of a run of letters and digits with single joiners.
func (s *scan) tokenEnd(i int) int {
	for {
		i = s.skip(i, isAlnum)
		if !isAlnum(s.at(i+1)) || !s.is(i, "-_") && (!s.continued(i, "./") || !text.IsDigit(s.at(i-1)) || s.at(i) == '/' && s.matches(slashedDate, i)) {
			return i
		}
		i++
	}
}

// code judges the token that begins at start as an ID.
func (s *scan) code(start int) {
	if start < s.codeEnd {
		return
	}
	end := s.tokenEnd(start)
	s.codeEnd = end
	if s.count(start, end, text.IsDigit) == 0 {
		if end-start == 2 && isUpper(s.at(start)) && isUpper(s.at(end+10)) && s.matches(britishInsurance, start) {
			s.add(codeRule, start, s.match(britishInsurance, start), Firm)
		}
		// Booking codes may be capitals alone.
		if between(end-start, 5, 10) && s.count(start, end, isUpper) == end-start && s.is(s.backOver(start, " ")-1, ":#号") &&
			s.numberWord(start) < start && s.idCaption(start) == strongCaption {
			s.add(idRule, start, end, plausible)
		}
		return
	}
	if value := attachedCaptions.end(s, start); value > start {
		start = s.over(value, "-_")
	}
	if s.isRegistered(start, end) || s.card(start) || s.prefixedID(start, end) {
		return
	}
	value := s.prefixStart(start)
	caption := s.idCaption(start)
	if caption == noCaption && value < start {
		caption = s.idCaption(value)
	} else {
		value = start
	}
	if caption == clinicalCaption || caption == weakCaption && (isProductCode(s.slice(start, end)) || s.isArticleNumber(start, end)) || caption != noCaption && s.captionedID(value, end, caption) {
		return
	}
	if stars := s.backOver(start, "* -"); end-start == 4 && s.count(stars, start, func(r rune) bool { return r == '*' }) > 3 {
		s.add(cardRule, start, end, plausible)
		return
	}
	if s.at(start-1) == '第' && s.at(end) == '号' && end-start > 3 && !statutes.near(s, start, 8) {
		s.add(idRule, start, end, likely)
		return
	}
	if s.groupedID(start, end) {
		return
	}
	if end-start <= 4 && s.at(end) == ' ' {
		if spaced := s.match(spacedID, start); spaced > end && !s.isQuantity(start, spaced) && !s.continues(start, " ") && !s.isSeries(start, spaced) {
			s.add(codeRule, start, spaced, plausible)
		}
	} else if score := s.codeScore(start, end); score > 0 {
		s.add(codeRule, start, end, score)
	}
}

var statutes = list("statutes")

// prefixStart steps back over what may open a captioned value: 依-1874, RM/kt/H2048, QQ 41.
func (s *scan) prefixStart(i int) int {
	if s.at(i-1) == '-' && text.IsJapanese(s.at(i-2)) {
		return i - 2
	}
	for n := 0; n < 3 && s.at(i-1) == '/' && isLetter(s.at(i-2)); n++ {
		i = s.skipBack(i-1, 4, isLetter)
	}
	if letters := s.skipBack(i-1, 4, isUpper); s.at(i-1) == ' ' && letters < i-1 && !isAlnum(s.at(letters-1)) && s.count(i, i+5, text.IsDigit) > 3 {
		return letters
	}
	return i
}

var (
	// spacedID is a My Number or a social security number without its caption.
	spacedID = anchored(`(\d{4} \d{4} \d{4}|\d{3} \d\d \d{4})(?:$|[^\d ]| \D)`)
	// furtherPart goes on with 05-虐-0317, 3102・447 or 448172/C.
	furtherPart = anchored(`(?:-\p{Han}{1,2}-|・)[a-z]?\d|/[a-z]\b`)
	idGroup     = anchored(`( \d{2,6}[a-z]?(?:-\d+)*)(?:$|[^\w/:.]|[.:](?:\D|$))`)
	idSuffix    = anchored(`( [a-z\d]{1,2})(?:$|[\n,;)]|\.\s|  )`)
)

// captionedID adds the value after a caption, and those listed after it.
func (s *scan) captionedID(start, end int, caption captionKind) bool {
	end = s.idEnd(start, end)
	digits, length := s.count(start, end, text.IsDigit), end-start
	decimal := strings.Count(s.slice(start, end), ".") == 1 && digits < 7
	wordy := digits < 3 && s.count(start, end, isLower) > 0 && text.IsDigit(s.at(start)) || length < 3 && courses.follows(s, end)
	if decimal || wordy || s.matches(roundRow, start) || digits < 6 && s.endsInUnit(start, end) || s.unitAfter(end) && (digits < 6 || caption == weakCaption && digits == length) || s.is(end, "年月日時") && digits < 5 || s.continued(end, ":") {
		return false
	}
	score := captioned
	switch slashed := strings.Contains(s.slice(start, end), "/"); {
	case slashed && digits < 9 && s.count(start, end, isLetter) == 0:
		score = doubtful
	case digits > 9 && s.isReadingRow(start, end) && s.isSeries(start, end):
		score = doubtful
	case caption == strongCaption:
		if length < 3 && !s.is(s.backOver(start, " ")-1, ":番号") {
			score = doubtful
		}
	case digits < 4 && (digits < 3 || length < 5) || s.count(start, end, isLower) > 2 && digits < 7 || s.isClinicalCode(start, end) && digits < 5:
		if s.at(start) != '0' || length < 3 {
			return false
		}
		score = plausible
	case length == 4 && digits == 4 && s.numberWord(start) == start && (s.isClock(start, end) && s.isEnglish(start) || s.slice(start, start+2) == "19" || s.slice(start, start+2) == "20" || s.slice(end-2, end) == "00"), s.isRange(start, end) && digits < 7:
		score = doubtful
		if s.at(start) == '0' && cardCaptions.precedes(s, start) {
			score = Firm
		}
	default:
		score = likely
	}
	if score == doubtful && length < 3 {
		return false
	}
	s.add(idRule, start, end, score)
	s.codeEnd = end
	return score >= masked
}

// idEnd extends a value over its further groups.
func (s *scan) idEnd(start, end int) int {
	if part := s.match(furtherPart, end); part > end {
		end = s.tokenEnd(part - 1)
	}
	for groups := 0; groups < 5; groups++ {
		last := s.skipBack(end, 9, func(r rune) bool { return r != ' ' })
		next := s.match(idGroup, end)
		if next == end || end-max(last, start) > 5 && (s.at(end+1) != '0' || next-end > 4) || s.unitAfter(next) || s.is(next, "年月日時") || months.follows(s, next) {
			if suffix := s.match(idSuffix, end); groups > 0 && s.count(end, suffix, isLower) == 0 {
				return suffix
			}
			break
		}
		end = next
	}
	return end
}
