package pattern

import "nanashi/internal/text"

var (
	streetTypes      = list("street-types")
	plainStreetTypes = list("plain-street-types")
	clinicalTypes    = list("clinical-types")
	notStreets       = list("not-streets")
	directions       = list("directions")
	states           = list("states")
	notCities        = list("not-cities")
	unitNames        = list("unit-names")

	houseNumber = anchored(`\d{1,6}(?:[a-z]|[-/]\d{1,5}| 1/2| block of)?,? `)
	unitAfterEN = anchored(`(\.?,? (?:(?:apt|apartment|unit|suite|ste|flat|lot|room|rm|floor|fl|bldg|building|dock|space|trailer)\.? #?(?:[a-z]?-?\d{1,5}-?[a-z]?|[a-z])|# ?[a-z]?\d{1,5}[a-z]?|\d{1,2}(?:st|nd|rd|th) (?:floor|fl)|(?:rear|front|upper|lower) (?:unit|apt)|\d{1,2}[a-f]))\b`)
	routeNumber = anchored(`( \d{1,4})(?:$|[^\w/:-])`)
	numberedWay = list("numbered-way")
	postBoxes   = list("post-boxes")
	romajiPlace = anchored(`\d{1,2}(?:-\d{1,4}){1,3},? [a-z]+(?:[- ][a-z]+)?, [a-z]+[- ](?:ku|shi|cho|machi|gun|city)\b`)
)

// wordEnd returns the end of a word of a street's or town's name.
func (s *scan) wordEnd(i int) int {
	end := i
	for end-i < window && (text.IsLatin(s.at(end)) || text.IsDigit(s.at(end)) || end > i && s.is(end, "'-") && text.IsLatin(s.at(end+1))) {
		end++
	}
	return end
}

// streetAddress reads the address whose house number begins at start.
func (s *scan) streetAddress(start int) {
	digits := s.skip(start, text.IsDigit)
	if s.continues(start, ".:/-,") || isLetter(s.at(start-1)) || s.at(start-1) == '-' && isLetter(s.at(start-2)) || s.count(digits, digits+14, isLetter) < 4 || s.unitAfter(digits) && !isUpper(s.at(digits+1)) {
		return
	}
	if s.at(digits) == '-' {
		if end := s.match(romajiPlace, start); end > start {
			s.add(addressRule, start, s.overTown(end), certain)
			return
		}
	}
	name := digits + 1
	if s.at(digits) != ' ' || s.is(name, "1b") {
		if name = s.match(houseNumber, start); name == start {
			return
		}
	}
	end, sure := s.street(name)
	if end == name {
		s.untypedStreet(start, name)
		return
	}
	full := s.overTown(s.overUnits(end))
	score := certain
	short := plainStreetTypes.start(s, end) < end && placeLeads.precedes(s, start) && !segmentTails.follows(s, end)
	if !sure && !short && full == end && !streetLeads.precedes(s, start) {
		score = doubtful
	} else if !sure && !s.postcodeFollows(full) && s.count(start, end, isLower) == 0 {
		score = likely // In capitals, every word looks like a street's or a town's.
	}
	s.add(addressRule, s.unitStart(start), full, score)
}

var (
	placeLeads   = list("place-leads")
	segmentTails = list("segment-tails")
)

var streetLeads = list("street-leads")

// untypedStreet reads a street with no word for one, such as 2830 SE Belmont. It
// needs a caption, a flat before it, or a postal code after it.
func (s *scan) untypedStreet(start, name int) {
	end := name
	for at, n := name, 0; n < 4 && isUpper(s.at(at)) && (n == 0 || notCities.end(s, at) == at); n++ {
		if end = s.wordEnd(at); s.at(end) != ' ' {
			break
		}
		at = end + 1
	}
	if end-name < 4 || months.follows(s, name) {
		return
	}
	flat := s.skipBack(start-1, 5, isLetter)
	if flat < start-1 && flats.end(s, flat) == start-1 && s.at(end) == ',' {
		s.add(addressRule, flat, s.overTown(s.overUnits(end)), plausible)
		return
	}
	units := s.overUnits(end)
	town, state := s.town(s.over(units, ", "))
	if streetLeads.precedes(s, start) || s.slice(name+2, name+3) == " " && directions.end(s, name) == name+2 || s.at(units) == ',' && (state || units > end) && s.postcodeFollows(town) {
		s.add(addressRule, start, s.overTown(units), plausible)
	}
}

var flats = list("flats")

// street returns the end of the street name that begins at i, or i, and
// whether the name alone shows that it is one.
func (s *scan) street(i int) (end int, sure bool) {
	end = i
	capitals := true
	for at, n := i, 0; n < 6; n++ {
		if way := numberedWay.end(s, at); way > at && s.match(routeNumber, way) > way {
			return s.match(routeNumber, way), true
		}
		wordStart, word := at, s.wordEnd(at)
		if word == at || notStreets.end(s, at) == word || text.IsDigit(s.at(at)) && ordinalMarks.start(s, word) == word {
			break
		}
		capitals = capitals && !isLower(s.at(at))
		if (n > 0 || s.slice(at, word) == "broadway") && streetTypes.end(s, at) == word && (capitals || plainStreetTypes.end(s, at) == word && n < 4) {
			// "2 Tylenol Dr. Lee" goes on with a name.
			titled := s.slice(at, word) == "dr" && isUpper(s.at(s.over(word, ". ")))
			end, sure = word, clinicalTypes.end(s, at) < word || capitals && isLower(s.at(at+1)) && !titled || n > 1 && directions.follows(s, i)
			sure = sure || capitals && plainStreetTypes.end(s, at) == word && s.at(at) != 'L'
		} else if end > i {
			break
		}
		if at = word + 1; s.at(word) == '.' && word-wordStart < 3 && end == i {
			at++
		}
		if s.at(at-1) != ' ' {
			break
		}
	}
	if end == i && s.slice(i, i+7) == "avenue " && isUpper(s.at(i+7)) {
		return s.wordEnd(i + 7), true
	}
	if direction := directions.end(s, end+1); end > i && s.at(end) == ' ' && direction > end+1 && isUpper(s.at(end+1)) && !s.is(direction, "/'") {
		end = direction
	}
	return end, sure
}

func (s *scan) overUnits(i int) int { return s.match(unitAfterEN, s.match(unitAfterEN, i)) }

// unitStart steps back over the "Flat 6, " before a house number.
func (s *scan) unitStart(i int) int {
	numberEnd := s.backOver(i, ", ")
	number := s.skipBack(numberEnd, 5, isAlnum)
	nameEnd := s.backOver(number, " .")
	if start := unitNames.start(s, nameEnd); start < nameEnd && s.count(number, numberEnd, text.IsDigit) > 0 {
		return start
	}
	return i
}

// overTown steps over the town, county and state after a street, and adds the
// postal code that follows them.
func (s *scan) overTown(end int) int {
	for part := 0; part < 3; part++ {
		gap := end
		if s.at(gap) == '.' && s.is(gap+1, ", ") {
			gap++
		}
		at := s.over(gap, ", \n")
		if at == gap || at > gap+2 {
			break
		}
		town, state := s.town(at)
		if town == at || !state && !s.postcodeFollows(town) && (s.at(gap) != ',' || !isUpper(s.at(at)) || s.at(town) == ':' || part > 0 && (part == 2 || !isLower(s.at(at+1)))) {
			break
		}
		if end = town; state {
			break
		}
	}
	if at := s.over(end, ", "); at > end {
		if zip := s.match(zipCode, at); zip > at && !s.unitAfter(zip) {
			s.add(postcodeRule, at, zip, certain)
		} else if _, code := s.number(at); code == at+4 && australianStates.precedes(s, at) {
			s.add(postcodeRule, at, code, certain)
		}
	}
	return end
}

func (s *scan) postcodeFollows(i int) bool {
	i = s.over(i, ", \n")
	return s.matches(zipCode, i) || s.matches(letteredCode, i)
}

// town reads up to three words of a town's name, and its state if one follows.
func (s *scan) town(i int) (end int, state bool) {
	end = i
	for at, n := i, 0; n < 4; n++ {
		stateEnd := states.end(s, at)
		lowercase := isLower(s.at(i))
		// In lower case, "in", "or" and "me" are not states.
		if stateEnd > at && !text.IsDigit(s.at(stateEnd)) && (n > 0 || s.postcodeFollows(stateEnd)) &&
			(isUpper(s.at(at)) && (stateEnd-at > 3 || isUpper(s.at(at+1))) || lowercase && (s.postcodeFollows(stateEnd) || s.is(stateEnd, ".\n") && n == 1)) {
			return stateEnd, true
		}
		word := s.wordEnd(at)
		if n == 3 || word == at || s.count(at, word, text.IsDigit) > 0 || notCities.end(s, at) == word || months.end(s, at) == word ||
			n > 0 && (s.at(end) == ',' || isLower(s.at(at)) != lowercase) {
			break
		}
		end = word
		if s.slice(at, word) == "st" && s.at(word) == '.' {
			word++
		}
		if at = s.over(word, ", "); at == word || at > word+2 || s.at(word) == ' ' && at > word+1 {
			break
		}
	}
	return end, false
}

// postBox reads PO Box 118 and its town.
func (s *scan) postBox(start int) {
	if box := postBoxes.end(s, start); box > start {
		number := s.over(box, " #")
		if end := s.skip(number, text.IsDigit); end > number {
			s.add(addressRule, start, s.overTown(end), certain)
		}
	}
}

// OverState returns the end of the state's code that follows a town at end, as in "Austin, TX", or end.
func OverState(runes []rune, end int) int {
	const length = len(", TX")
	if end+length > len(runes) || runes[end] != ',' || runes[end+1] != ' ' || !isUpper(runes[end+2]) || !isUpper(runes[end+3]) {
		return end
	}
	s := newScan(runes[end:min(len(runes), end+2*length)])
	if states.end(s, 2) != length || wordlikeStates.end(s, 2) == length || isAlnum(s.at(s.over(length, " "))) {
		return end
	}
	return end + length
}
