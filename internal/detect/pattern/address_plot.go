package pattern

import "nanashi/internal/text"

var (
	// plotCaptions open an address in South Asia and Africa, which has no street type to go by.
	plotCaptions = newWords(`h.no h_no hno house_no door_no d.no d_no flat_no plot plot_no survey_no sy_no sy.no quarter_no qtr_no block_no blk erf stand_no`)
	plotNumber   = anchored(`[.: ]{0,3}[a-z]?-?\d[\da-z/-]*`)
	// plotPart is a further part of such an address. Only its short words are abbreviations.
	plotPart = anchored(`,\s?(?:(?:[a-z]{1,2}|opp|dist|vill|tal)\. ?|[a-z\d#][a-z\d/'()-]* ?)`)
	pinCode  = anchored(`\.?[ ,-]{1,3}(?:pin(?: ?code)?[ :-]{0,3})?[1-8]\d\d ?\d{3}\b`)
	// placeWords may stand in lower case in an address.
	placeWords = newWords(`near opp behind village vill post po dist district taluk tehsil mandal road street cross main nagar colony layout floor`)
	stopWords  = newWords(`with and who has is was ph phone mob mobile tel pin`)
)

// plotAddress reads H.No. 4-7, Ward 3, Kothapeta Village, Krishna Dist.
func (s *scan) plotAddress(start int) {
	caption := plotCaptions.end(s, start)
	if caption == start || start < s.plotEnd {
		return
	}
	end := s.match(plotNumber, caption)
	first := end
	for parts := 0; end > caption && parts < 10 && s.matches(plotPart, end); parts++ {
		next := s.plotWords(s.over(end, ", \n"))
		if next <= end+2 {
			break
		}
		end = next
	}
	if end == first {
		return
	}
	s.plotEnd = end
	s.add(addressRule, start, end, certain)
	if pin := s.match(pinCode, end); pin > end {
		s.add(postcodeRule, s.over(s.skipBack(pin, 7, func(r rune) bool { return text.IsDigit(r) || r == ' ' }), " "), pin, certain)
	}
}

// plotWords returns the end of up to five words of a place's name that begin at i.
func (s *scan) plotWords(i int) int {
	end := i
	for at, n := i, 0; n < 5; n++ {
		word := s.wordEnd(s.over(at, "#"))
		for s.continued(word, "/-") {
			word = s.wordEnd(word + 1)
		}
		if word == at || stopWords.end(s, at) == word || isLower(s.at(at)) && placeWords.end(s, at) < word || s.count(at, word, text.IsDigit) > 5 {
			break
		}
		if end = word; s.at(word) == '.' && (word-at < 3 || s.slice(at, word) == "opp") {
			word++
		}
		if at = s.over(word, " "); at > word+1 || at == end {
			break
		}
	}
	return end
}
