package pattern

import "nanashi/internal/text"

var (
	readingTails = list("reading-tails")
	anatomy      = list("anatomy")

	subjects      = list("subjects")
	pronouns      = list("person-pronouns")
	ageAdverbs    = list("age-adverbs")
	beingVerbs    = list("being-verbs")
	ageFrames     = list("age-frames")
	ageFrameTails = list("age-frame-tails")
	lifeWords     = list("life-words")
	lifeTails     = list("life-tails")
	things        = list("things")
	loanwords     = list("loanwords")
	japaneseTails = list("japanese-tails")
)

// clauseStart returns the start of the sentence that holds i, or of its last stretch.
func (s *scan) clauseStart(i int) int {
	const reach = 48
	start := i
	for start > i-reach && !s.is(start-1, "\n。;!?") && (s.at(start-1) != ' ' || s.at(start-2) != '.') {
		start--
	}
	return start
}

// opensEntry reports whether i begins a line, or follows the bed number that does.
func (s *scan) opensEntry(i int) bool {
	mark := s.backOver(i, " :.)")
	return s.isEnglish(i) && s.startsLine(s.skipBack(mark, 3, text.IsDigit)) && (mark < i || s.at(i-1) == '\n')
}

// speaksOfAge reports whether the sentence makes a bare number somebody's age.
// No measurement may be named before the number.
func (s *scan) speaksOfAge(start, end int) bool {
	clause := s.clauseStart(start)
	if readings.within(s, clause, start) || quantities.precedes(s, start) || s.is(end, "%+-") || s.is(start-1, "#-") {
		return false
	}
	if s.isEnglish(start) {
		return s.speaksOfAgeInEnglish(clause, start, end)
	}
	if s.count(start-4, start, isAlnum) > 0 {
		return false
	}
	before := s.backOver(start, " 、,(はもが")
	person := people.within(s, max(clause, start-12), start)
	// Women of that age often have a name of two kana.
	kanaName := before < start && before-s.skipBack(before, 3, text.IsKatakana) == 2 && !loanwords.precedes(s, before) && s.slice(start, end) != "100"
	if japaneseTails.end(s, end) > end || ageEvents.end(s, end) > end {
		return start == clause || kanaName || person && before < start || isKanjiNumeral(s.at(start)) && before < start
	}
	return s.is(end, "、。)\n") && (kanaName || people.precedes(s, before))
}

func (s *scan) speaksOfAgeInEnglish(clause, start, end int) bool {
	lead := s.backOver(start, " ")
	if adverb := ageAdverbs.start(s, lead); adverb < lead {
		lead = s.backOver(adverb, " ")
	}
	next := s.over(end, " ")
	// A capitalised word makes it a house number, unless all is in capitals.
	if isUpper(s.at(next)) && isLower(s.at(next+1)) && !pronouns.follows(s, next) {
		return false
	}
	person := people.within(s, clause, start) || pronouns.within(s, clause, start)
	closed := !isAlnum(s.at(next))
	word := s.skipBack(lead, 8, isLetter)
	switch verb := beingVerbs.start(s, lead); {
	case ageFrames.start(s, lead) < lead, ageFrameTails.follows(s, end):
		return true
	case verb < lead:
		subject := s.backOver(verb, " ")
		name := s.skipBack(subject, 20, text.IsLatin)
		// Any capitalised word may be a test, so the sentence must go on as about a person.
		goesOn := lifeTails.follows(s, end) || pronouns.within(s, end, end+24) && s.clauseStart(end+24) <= end || person
		return verb == clause || person && s.slice(name, subject) == "and" || subjects.precedes(s, subject) || people.precedes(s, subject) ||
			goesOn && isUpper(s.at(name)) && isLower(s.at(subject-1)) && things.end(s, name) != subject && !quantities.precedes(s, subject)
	case people.precedes(s, s.backOver(lead, " ,")):
		return true
	}
	switch s.slice(word, lead) {
	case "of":
		return people.precedes(s, word)
	case "at", "reach":
		opens := word == clause || subjects.precedes(s, word) || people.precedes(s, word)
		return opens && (person || pronouns.follows(s, s.over(end, ","))) || lifeWords.within(s, clause, start) || isLetter(s.at(start)) && closed
	}
	// A number in words that stands alone, or any after ", now".
	setOff := lead <= clause || s.at(lead-1) == ','
	return setOff && (isLetter(s.at(start)) && (closed || s.slice(next, next+4) == "and ") || closed && s.slice(start-4, start) == "now ") ||
		lead <= clause && s.slice(next, next+4) == "now,"
}
