package pattern

import "nanashi/internal/text"

var units = list("units")

var notUnits = list("not-units")

// unitAfter reports whether the number that ends at i is a quantity.
func (s *scan) unitAfter(i int) bool {
	if s.at(i) == ' ' {
		i++
		// Japanese sets no space before a counter, and a capital alone is a side or an initial.
		if end := units.end(s, i); end == i+1 && (text.IsKanji(s.at(i)) && text.IsJapanese(s.at(end)) || isUpper(s.at(i))) {
			return false
		}
	}
	end := units.end(s, i)
	return end > i && notUnits.end(s, i) < end
}

var quantities = list("quantities")

// isQuantity reports whether the words around a number say that it measures something.
func (s *scan) isQuantity(start, end int) bool {
	return s.unitAfter(end) || quantities.precedes(s, start)
}
