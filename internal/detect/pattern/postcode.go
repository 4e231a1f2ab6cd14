package pattern

import "nanashi/internal/text"

var (
	postalCaptions   = list("postal-captions")
	australianStates = list("australian-states")
	wordlikeStates   = list("wordlike-states")

	zipCode      = anchored(`(\d{5}(?:-\d{4})?)(?:$|[^\w-])`)
	japaneseCode = anchored(`([\d〇一二三四五六七八九]{3}[- ー]?[\d〇一二三四五六七八九]{4})(?:$|[^\d-])`)
	// letteredCode is a British or Canadian postal code.
	letteredCode = anchored(`([a-z]{1,2}\d[a-z\d]? ?\d[abd-hjlnp-uw-z]{2}|[abceghj-nprstvxy]\d[a-z] ?\d[a-z]\d)\b`)
)

// postcode reads a postal code in digits, known by its caption or by the
// address beside it.
func (s *scan) postcode(start int) {
	if s.count(start, start+3, isAnyDigit) < 3 || s.continues(start, "-./") {
		return
	}
	if s.hasCaption(postalCaptions, start) {
		s.add(postcodeRule, start, max(s.match(japaneseCode, start), s.match(zipCode, start), s.skip(start, isAnyDigit)), captioned)
		return
	}
	if s.at(start+3) == '-' {
		end := s.match(japaneseCode, start)
		place := s.over(end, " \n,")
		if end > start && (s.levels(place, min(s.skip(place, text.IsJapanese), place+8)) > 0 || addressCaptions.precedes(s, start) || s.follows(addressRule, start)) && !s.hasCaption(phoneCaptions, start) && s.idCaption(start) == noCaption {
			s.add(postcodeRule, start, end, certain)
		}
		return
	}
	stateEnd := s.backOver(start, " ")
	state := states.start(s, stateEnd)
	if state == stateEnd || stateEnd == start || !isUpper(s.at(state)) {
		return
	}
	end := s.match(zipCode, start)
	if _, four := s.number(start); four == start+4 && stateEnd-state == 3 && australianStates.precedes(s, start) {
		end = four
	}
	if end > start && !s.unitAfter(end) && (wordlikeStates.end(s, state) < stateEnd || s.at(state-2) == ',' && s.slice(state, stateEnd) != "id") {
		s.add(postcodeRule, start, end, likelier)
	}
}

// nerveLevels are spinal levels and vitamins, which look like half a postal code.
var nerveLevels = anchored(`(?:[ctls]\d{1,2}|b12|d3|o2|co2|fio2) ?(?:\dst|\dnd|\drd|\dth|\d(?:ml|mg|lp|hr|wk|yr|pm|am))`)

func (s *scan) letteredPostcode(start int) {
	if !text.IsDigit(s.at(start+1)) && !text.IsDigit(s.at(start+2)) {
		return
	}
	end := s.match(letteredCode, start)
	switch spaced := s.at(end-4) == ' '; {
	case end == start:
	case s.hasCaption(postalCaptions, start):
		s.add(postcodeRule, start, end, captioned)
	case s.matches(nerveLevels, start) || s.unitAfter(end-2) && isLetter(s.at(end-1)) && isLetter(s.at(end-2)):
	case spaced && s.count(start, end, isLower) == 0, s.follows(addressRule, start):
		s.add(postcodeRule, start, end, likely)
	}
}

const (
	degrees   = `\d{1,3}(?:\.\d+)? ?[°度](?: ?\d{1,2}(?:\.\d+)?['′分](?: ?\d{1,2}(?:\.\d+)?(?:"|′′|''|秒))?)?`
	longitude = `(?:東経|西経|(?:lon|long|lng|longitude|経度)[ :=]{0,3})?`
)

var (
	coordinatePair = anchored(`\d{1,2}\.\d{4,}°?[,/、 ]{1,3}` + longitude + `-?\d{1,3}\.\d{4,}°?|` +
		`(?:` + degrees + `|\d{1,2}\.\d{2,}) ?[ns][,/ ]{0,3}(?:` + degrees + `|\d{1,3}\.\d{2,}) ?[ew]\b`)
	coordinate         = anchored(degrees + `|\d{1,3}\.\d{2,}`)
	coordinateCaptions = list("coordinate-captions")
)

func (s *scan) coordinates(first int) {
	_, whole := s.number(first)
	if !s.is(whole, ".°度") || s.continues(first, ".") {
		return
	}
	start := s.skipBack(first, 1, func(r rune) bool { return r == '-' })
	if end := s.match(coordinatePair, first); end > first && (s.at(first) != '0' || coordinateCaptions.near(s, start, 12)) && !s.unitAfter(end) {
		s.add(coordinatesRule, start, end, likely)
	} else if coordinateCaptions.precedes(s, start) && s.match(coordinate, first) > whole+1 {
		s.add(coordinatesRule, start, s.match(coordinate, first), likely)
	}
}
