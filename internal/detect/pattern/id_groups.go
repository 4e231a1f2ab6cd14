package pattern

import "nanashi/internal/text"

var (
	digitGroups = anchored(`((?:\d{3,5} ){2,5}\d{2,5})(?:$|[^\w/:.,%-]|[.,](?:\D|$))`)
	loneDigits  = anchored(`((?:\d ){4,18}\d)(?:$|[^\w/:.,%-]|[.,](?:\D|$))`)
	// bankAccount is an IBAN, and parcelNumber one that begins with 1Z. Both are printed in groups.
	bankAccount  = anchored(`([a-z]{2}\d\d [a-z\d]{4}(?: \d[a-z\d]{3}){2,6}(?: \d{1,3})?)\b`)
	parcelNumber = anchored(`(1z(?: ?[a-z\d]){16})\b`)
	// These are a national insurance number and a number plate, which is also the shape of CD20 POS.
	britishInsurance = anchored(`([a-z]{2}(?: \d\d){3} [a-d])\b`)
	britishPlate     = anchored(`([a-z]{2}\d\d [a-z]{3})(?:$|[^\w-])`)
)

// groupedID reads an ID whose groups have spaces between them, and whose caption, if it has one, no list knows.
func (s *scan) groupedID(start, tokenEnd int) bool {
	if s.at(tokenEnd) != ' ' || tokenEnd-start > 5 || s.continues(start, " ") {
		return false
	}
	end, score := start, Firm
	switch {
	case isUpper(s.at(start)):
		if tokenEnd-start == 4 && isUpper(s.at(start+1)) {
			end, score = s.match(bankAccount, start), likely
			if end == start && s.count(tokenEnd, tokenEnd+4, isUpper) == 3 && !s.isClinicalCode(start, tokenEnd) {
				end, score = s.match(britishPlate, start), doubtful
			}
		}
	case s.at(start+1) == 'Z':
		end, score = s.match(parcelNumber, start), likely
	case !text.IsDigit(s.at(tokenEnd + 1)):
	case tokenEnd-start == 1:
		if s.idCaption(start) == strongCaption {
			end = s.match(loneDigits, start)
		}
	case s.isEnglish(start):
		if last := s.match(digitGroups, start); last > start && !s.mayBeValues(start, last) {
			end = last
		}
	}
	if end > start {
		s.add(codeRule, start, end, score)
	}
	return end > start
}

// mayBeValues reports whether groups of digits could be measurements or public codes. Measurements
// are not padded with zeros, and seldom both rise and fall, by leaps, in the middle of a sentence.
func (s *scan) mayBeValues(start, end int) bool {
	const shortest, reach = 9, 32
	if s.count(start, end, text.IsDigit) < shortest || s.isSeries(start, end) || s.unitAfter(end) ||
		quantities.near(s, start, reach) || readings.near(s, start, reach) || s.idCaption(start) == clinicalCaption {
		return true
	}
	var padded, rises, falls, leaps bool
	clocks := true
	for i, last := start, 0; i < end; i++ {
		value, next := s.number(i)
		padded, clocks = padded || s.at(i) == '0', clocks && s.isClock(i, next)
		if i > start {
			rises, falls, leaps = rises || value > last, falls || value < last, leaps || 2*max(value, last) > 5*min(value, last)
		}
		i, last = next, value
	}
	inRow := s.at(end) == '\t' || s.slice(end, end+2) == "  " || s.at(end) == '\n' && s.count(start-reach, start, isLineEnd) > 0
	return clocks || !padded && (inRow || !rises || !falls || !leaps)
}

func isLineEnd(r rune) bool { return r == '\n' }
