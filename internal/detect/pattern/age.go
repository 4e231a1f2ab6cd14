package pattern

import "nanashi/internal/text"

const youngestHighAge, oldestAge = 90, 125

var (
	ageUnits    = list("age-units")
	ageTails    = anchored(`[- \n]?(?:(?:years?|yrs?|y)\.?[- \n]?old|y[/.]?o\.?[mf]?|(?:years?|yrs?) of age|(?:last|next) birthday|years? young)(?:[^a-z]|$)`)
	sexAfter    = anchored(`(?: ?(?:y|yrs?|years))?[ /,・、]{0,3}(?:[mf](?:[^a-z0-9/]|$)|(?:fe)?male\b|(?:wo)?man\b|[男女])`)
	sexBefore   = list("sex-before")
	ageCaptions = list("age-captions")
	ageLeads    = list("age-leads")
	people      = list("people")
	ageEvents   = list("age-events")
	readings    = list("readings")
	vitalSigns  = list("vital-signs")
	ageRelative = list("age-relative")
	ageSlogans  = list("age-slogans")
	spelledAges = anchored(`(ninety(?:[- ](?:` + unitWords + `))?|(?:one |a )?hundred(?:[- ](?:and[- ])?(?:ten|eleven|twelve|` + unitWords + `))?)\b`)
	ageStarts   = list("age-starts")
	decadeLeads = list("decade-leads")
)

// age reads an age of 90 or more in digits or kanji.
func (s *scan) age(start int) {
	n, end := s.number(start)
	if !between(n, youngestHighAge, oldestAge) || s.continues(start, ".") || isLetter(s.at(start-1)) && !ageCaptions.precedes(s, start) && !s.matches(ageTails, end) {
		return
	}
	if s.at(start-1) == '満' && s.at(start-2) != '未' && s.at(start-2) != '肥' && ageUnits.follows(s, end) {
		start--
	}
	unit := s.over(end, " ")
	switch unitEnd := ageUnits.end(s, unit); {
	case unitEnd > unit && (n == youngestHighAge && ageRelative.follows(s, unitEnd) || ageSlogans.follows(s, unitEnd)):
		// 90歳以上 is what a high age is replaced by.
	case unitEnd > unit:
		s.add(ageRule, start, unitEnd, certain)
	case (s.at(end) == '代' || s.at(end) == '台' && s.is(end+1, "男女")) && n%10 == 0 && s.at(start-1) != '第' && !vitalSigns.precedes(s, start) && !s.isQuantity(start, end) && !readings.near(s, start, 12):
		s.add(ageRule, start, end+1, likely)
	case s.at(end) == 's' && decadeLeads.precedes(s, start):
		s.add(ageRule, start, end+1, likely)
	case s.is(end, "yY") && !isLetter(s.at(end+1)) && (!s.is(end+1, "/.") || !s.matches(ageTails, end)):
		s.add(ageRule, start, end+1, likely)
	case ordinalEndings.end(s, end) > end:
		s.ordinalAge(start, end+2)
	default:
		s.bareAge(start, end)
	}
}

// spelledAge reads ninety-four and the like.
func (s *scan) spelledAge(start int) {
	end := ageStarts.end(s, start)
	if end == start || numberLeads.precedes(s, start) && !s.matches(ageTails, s.match(spelledAges, start)) && !birthdays.follows(s, end) {
		return
	}
	switch word, ordinal := s.slice(start, end), s.match(ordinalAges, start); {
	case word == "centenarian":
		s.add(ageRule, start, end, likely)
	case ordinal > start:
		s.ordinalAge(start, ordinal)
	case word != "nineties":
		if end = s.match(spelledAges, start); end > start {
			s.bareAge(start, end)
		}
	case decadeLeads.precedes(s, start):
		s.add(ageRule, start, end, likely)
	}
}

var (
	numberLeads    = list("number-leads")
	ordinalEndings = list("ordinal-endings")
	ordinalAges    = anchored(`(ninetieth|ninety[- ](?:` + ordinalUnits + `)|(?:one )?hundredth|hundred[- ]and[- ](?:` + ordinalUnits + `))\b`)
	birthdays      = list("birthdays")
	birthdayLeads  = list("birthday-leads")
	birthdayTails  = list("birthday-tails")
	jubilees       = list("jubilees")
	jubileeTails   = list("jubilee-tails")
)

// ordinalAge reads her 100th and his ninety-second year.
func (s *scan) ordinalAge(start, end int) {
	ends := !isLetter(s.at(s.over(end, " -"))) || birthdayTails.follows(s, end)
	if birthdays.follows(s, end) || birthdayLeads.precedes(s, start) && (ends || s.slice(start-6, start) == "happy ") {
		s.add(ageRule, start, end, likely)
	}
}

// jubilee reads 卒寿 and the like, but not 白寿荘.
func (s *scan) jubilee(start int) {
	if s.at(start+1) != '寿' {
		return
	}
	if end := jubilees.end(s, start); end > start && (!text.IsKanji(s.at(end)) || jubileeTails.follows(s, end)) {
		s.add(ageRule, start, end, likely)
	}
}

// bareAge judges a number of the right size by the words around it.
func (s *scan) bareAge(start, end int) {
	n, _ := s.number(start)
	switch {
	case s.matches(ageTails, end), ageCaptions.precedes(s, start) && !ageRelative.precedes(s, start) && !s.is(end, "%+日週") && (!s.unitAfter(end) || yearUnits.follows(s, end)):
		s.add(ageRule, start, end, certain)
	case birthdays.follows(s, end) && !s.continues(start, "/,:-"):
		s.add(ageRule, start, end, likely)
	case s.continued(end, "./,:-") || s.continues(start, "/,:-"):
	case counted.start(s, start-1) < start-1 && s.at(start-1) == ' ' && s.at(end) == ' ', n > 100 && s.at(start-1) == '(' && anatomy.precedes(s, start):
	case sexBefore.start(s, start) < start && !s.unitAfter(end):
		s.add(ageRule, start, end, likely)
	case s.unitAfter(end) && !s.matches(sexAfter, end):
		if yearUnits.follows(s, end) && (s.at(start-2) == ',' || s.at(start-1) == '(' && n != 100 || people.precedes(s, start) || n < 100 && !s.isSpanOfYears(start, end)) {
			s.add(ageRule, start, end, plausible)
		}
	case s.matches(sexAfter, end) && !vitalSigns.precedes(s, start):
		// 98 F is a temperature, and 100m a distance.
		if letter := s.over(end, " "); s.at(letter) == 'm' && !isLetter(s.at(letter+1)) && !s.opensEntry(start) || s.at(letter) == 'F' && n >= 96 && vitalSigns.near(s, start, 12) {
			return
		}
		s.add(ageRule, start, end, likely)
	case isAlnum(s.at(end)) || text.IsKanji(s.at(end)) && !ageEvents.follows(s, end) || isKanjiNumeral(s.at(start)) && end-start == 1 || s.slice(start, end) == "hundred":
	case readingTails.follows(s, end):
	case ageLeads.precedes(s, start) && !readings.near(s, start, 10), n <= 110 && s.speaksOfAge(start, end):
		s.add(ageRule, start, end, plausible)
	case s.follows(dateRule, start) && s.at(start-1) == ' ' && s.at(end) == '\n' && n <= 110:
		s.add(ageRule, start, end, plausible) // The column after a date of birth.
	case n > 110 || vitalSigns.precedes(s, start) || readings.near(s, start, 16):
	case people.precedes(s, start), ageEvents.follows(s, end) && (people.near(s, start, 16) || s.at(end) != 'に'), s.isApposed(start, end):
		s.add(ageRule, start, end, plausible)
	case people.near(s, start, 24), s.at(start-1) == '(' && s.at(end) == ')', !s.isEnglish(start) && !isAlnum(s.at(s.backOver(start, " :")-1)):
		s.add(ageRule, start, end, doubtful)
	}
}

// isApposed reports whether a number is set off after what may be a name:
// Doris Platt (96), 喜一(90), Mrs Carbone, 96.
func (s *scan) isApposed(start, end int) bool {
	nameEnd := s.backOver(start, " (,、")
	if s.at(start-1) == '(' && s.at(end) == ')' {
		return text.IsJapanese(s.at(nameEnd-1)) || s.followsTwoNames(nameEnd) || people.near(s, start, 16) || s.follows(dateRule, start)
	}
	return s.is(nameEnd, ",、") && s.is(end, ",.、") && (s.followsTwoNames(nameEnd) || people.precedes(s, nameEnd))
}

// followsTwoNames reports whether two capitalised words end at i.
func (s *scan) followsTwoNames(i int) bool {
	last := s.skipBack(i, 20, text.IsLatin)
	first := s.skipBack(s.backOver(last, " ."), 20, text.IsLatin)
	return last < i-1 && first < last-1 && isUpper(s.at(last)) && isLower(s.at(i-1)) && isUpper(s.at(first))
}

var (
	yearUnits     = list("year-units")
	durationLeads = list("duration-leads")
	durationTails = list("duration-tails")
)

// isSpanOfYears reports whether so many years are a length of time, which in a record is rarer than an age.
func (s *scan) isSpanOfYears(start, end int) bool {
	return durationLeads.precedes(s, start) || s.is(start-1, "<>≥≤~") || durationTails.follows(s, yearUnits.end(s, s.over(end, " ")))
}

// HighAgeEnd returns the end of a whole number at start that could be an age of 90 or more, or start.
func HighAgeEnd(runes []rune, start int) int {
	const oldestBareAge = 110
	from := max(0, start-window)
	s, at := newScan(runes[from:min(len(runes), start+window)]), start-from
	n, end := s.number(at)
	if !between(n, youngestHighAge, oldestBareAge) {
		return start + s.match(spelledAges, at) - at
	}
	if s.continues(at, "./,:-") || s.continued(end, "./,:-") || s.unitAfter(end) && !yearUnits.follows(s, end) && !s.matches(ageTails, end) ||
		vitalSigns.precedes(s, at) || ageRelative.follows(s, ageUnits.end(s, end)) || ageSlogans.follows(s, ageUnits.end(s, end)) {
		return start
	}
	return from + end
}
