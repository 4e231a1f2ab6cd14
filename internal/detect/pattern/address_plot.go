package pattern

import "nanashi/internal/text"

var (
	plotCaptions = list("plot-captions")
	plotNumber   = anchored(`[.: ]{0,3}[a-z]?-?\d[\da-z/-]*`)
	// plotPart is a further part of such an address. Only its short words are abbreviations.
	plotPart   = anchored(`,\s?(?:(?:[a-z]{1,2}|opp|dist|vill|tal)\. ?|[a-z\d#][a-z\d/'()-]* ?)`)
	pinCode    = anchored(`\.?[ ,-]{1,3}(?:pin(?: ?code)?[ :-]{0,3})?[1-8]\d\d ?\d{3}\b`)
	placeWords = list("place-words")
	stopWords  = list("stop-words")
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
