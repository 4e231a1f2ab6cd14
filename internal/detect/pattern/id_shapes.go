package pattern

import "nanashi/internal/text"

var cardNumber = anchored(`([2-6]\d{3}(?:(?:[ -]?[\dx*]{4}){2}[ -]?\d{4}(?:\d{3})?|[ -]?\d{6}[ -]?\d{4,5}))(?:\D|$)`)

// card reads a payment card's number. The check digit only raises the score.
func (s *scan) card(start int) bool {
	if s.count(start, start+4, text.IsDigit) < 4 {
		return false
	}
	end := s.match(cardNumber, start)
	if end == start || s.continued(end, "-") || s.unitAfter(end) && isLetter(s.at(s.over(end, " "))) || s.isSeries(start, end) {
		return false
	}
	sum, double := 0, false
	for i := end - 1; i >= start; i-- {
		if n := numeral(s.at(i)); n >= 0 {
			if double {
				n = n*2%10 + n/5
			}
			sum, double = sum+n, !double
		}
	}
	score := likely
	if sum%10 == 0 {
		score = certain
	}
	s.add(cardRule, start, end, score)
	return true
}

var (
	caseEras  = list("era-names")
	courtCase = anchored(`..(?:\d{1,2}|元)年 ?\([^()\d]{1,3}\) ?第?\d+号`)
	plateTail = anchored(`((?:\d[\dacfhklmpxy]{1,2} ?[あ-ん] ?)?(?:\d{1,2}-\d\d|[・.]{1,3} ?\d{1,3}|\d{3,4}))(?:\D|$)`)
	plateKana = anchored(`\d[\dacfhklmpxy]{1,2} ?[あ-ん] ?[\d・]`)
	vehicles  = list("vehicles")
)

// caseNumber reads a court's case number: 令和4年(家)第80312号.
func (s *scan) caseNumber(start int) {
	if caseEras.end(s, start) > start {
		if end := s.match(courtCase, start); end > start {
			s.add(idRule, start, end, certain)
		}
	}
}

var wordSymbol = anchored(`([\p{Han}\p{Hiragana}\p{Katakana}ー\d-]{1,10}?)[ 、,/・]{1,3}番号`)

// insuranceSymbol reads the 記号 of an insurance card, which may be in kana or kanji.
func (s *scan) insuranceSymbol(i int) {
	if s.at(i) != '記' || s.at(i+1) != '号' {
		return
	}
	start := s.over(i+2, " :")
	if end := s.match(wordSymbol, start); end > start && !s.is(start, "とやおはの及番") {
		s.add(idRule, start, end, likely)
	}
}

// japanesePlate reads 品川 300 あ 12-34, and the same without a class number
// where a vehicle is spoken of.
func (s *scan) japanesePlate(i int) {
	if isLetter(s.at(i - 1)) {
		return
	}
	kana := s.over(s.skip(i, isAlnum), " ")
	regionEnd := s.backOver(i, " ")
	classed := text.IsHiragana(s.at(kana)) && s.matches(plateKana, i)
	if !classed {
		kana = regionEnd - 1
		if !text.IsHiragana(s.at(kana)) || s.at(kana-1) != ' ' {
			return
		}
		regionEnd = kana - 1
	}
	start := kanaPlaces.start(s, regionEnd)
	if start == regionEnd {
		start = s.skipBack(regionEnd, 4, text.IsKanji)
	}
	end := s.match(plateTail, i)
	if end == i || start == regionEnd || s.unitAfter(end) || (!classed || s.is(kana, "のにとはがをでもやかへ")) && !vehicles.near(s, regionEnd, 16) {
		return
	}
	s.add(plateRule, start, end, certain)
}

var rowKey = anchored(`([a-z]{1,2}0\d{2,4})[ /\t]`)

// prefixedID reads the short codes that their place or their padding gives
// away: a row's key before a name, and YK-0246.
func (s *scan) prefixedID(start, end int) bool {
	if !isUpper(s.at(start)) || end-start > 8 || s.continued(end, "./:") || s.unitAfter(end) {
		return false
	}
	dash := s.skip(start, isUpper)
	padded := between(dash-start, 1, 3) && s.at(dash) == '-' && s.at(dash+1) == '0' && end-dash > 4 && s.skip(dash+1, text.IsDigit) == end
	// Without initials after it, a key may be the code of a diagnosis.
	key := s.at(start-1) == '\n' && dash > start && s.match(rowKey, start) == end && s.count(end+1, end+3, isUpper) == 2 && !isLetter(s.at(end+3))
	if !padded && !key || s.isClinicalCode(start, end) || s.idCaption(start) != noCaption {
		return false
	}
	s.add(codeRule, start, end, plausible)
	return true
}
