package pattern

import "nanashi/internal/text"

const youngestHighAge, oldestAge = 90, 125

var (
	// ageUnits belong to the span, and ageTails do not.
	ageUnits    = newWords(`歳 才 さい サイ 歳代 才代 歳台`)
	ageTails    = anchored(`[- ]?(?:(?:years?|yrs?|y)\.?[- ]?old|y[/.]?o\.?[mf]?|(?:years?|yrs?) of age|(?:st|nd|rd|th) birthday|years? young)(?:[^a-z]|$)`)
	sexAfter    = anchored(`(?:y|yrs?)?[ /,]{0,2}(?:[mf](?:[^a-z0-9/]|$)|(?:fe)?male\b|(?:wo)?man\b|[男女])`)
	ageCaptions = newWords(`age aged ages age_of age_at_death turned turns turning 年齢 年令 齢 享年 行年 満 数え 数えで 御年`)
	// ageLeads go before an age, and also before weights and pulses.
	ageLeads    = newWords(`she he she's he's i'm i_am who who's mother father mom mum dad grandma grandpa grandmother grandfather aunt uncle died_at lived_to 今年で もう`)
	vitalSigns  = newWords(`t temp temperature tmax fever febrile to of bt 体温 熱 hr p pulse spo2 sat sats bp wt weight`)
	ageRelative = newWords(`以上 以下 未満`)
	spelledAges = anchored(`(ninety(?:[- ](?:` + unitWords + `))?|(?:one |a )?hundred(?:[- ](?:and[- ])?(?:ten|eleven|twelve|` + unitWords + `))?)\b`)
	ageStarts   = newWords(`ninety hundred one_hundred nineties`)
	decadeLeads = newWords(`in_her in_his in_their in_my her_early his_early her_late his_late her_mid his_mid`)
)

// age reads an age of 90 or more in digits or kanji.
func (s *scan) age(start int) {
	n, end := s.number(start)
	if !between(n, youngestHighAge, oldestAge) || s.continues(start, ".") || isLetter(s.at(start-1)) && !ageCaptions.precedes(s, start) {
		return
	}
	unit := s.over(end, " ")
	switch unitEnd := ageUnits.end(s, unit); {
	case unitEnd > unit && n == youngestHighAge && ageRelative.follows(s, unitEnd):
		// 90歳以上 is what a high age is replaced by.
	case unitEnd > unit:
		s.add(ageRule, start, unitEnd, certain)
	case s.at(end) == '代' && n%10 == 0 && !vitalSigns.precedes(s, start) && !s.isQuantity(start, end) && !scales.near(s, start, 8):
		s.add(ageRule, start, end+1, likely)
	case s.at(end) == 's' && decadeLeads.precedes(s, start):
		s.add(ageRule, start, end+1, likely)
	case s.at(end) == 'y' && !isLetter(s.at(end+1)) && !s.is(end+1, "/."):
		s.add(ageRule, start, end+1, likely)
	default:
		s.bareAge(start, end)
	}
}

// spelledAge reads ninety-four and the like.
func (s *scan) spelledAge(start int) {
	end := ageStarts.end(s, start)
	switch {
	case end == start:
	case s.slice(start, end) != "nineties":
		s.bareAge(start, s.match(spelledAges, start))
	case decadeLeads.precedes(s, start):
		s.add(ageRule, start, end, likely)
	}
}

// bareAge judges a number of the right size by the words around it.
func (s *scan) bareAge(start, end int) {
	switch {
	case s.matches(ageTails, end), ageCaptions.precedes(s, start) && !s.is(end, "%+日週") && (!s.unitAfter(end) || yearUnits.follows(s, end)):
		s.add(ageRule, start, end, certain)
	case s.continued(end, "./,:-") || s.continues(start, "/,:-") || s.unitAfter(end):
	case s.matches(sexAfter, end) && !vitalSigns.precedes(s, start):
		// 98 F is a temperature, and 100m a distance.
		n, _ := s.number(start)
		if letter := s.over(end, " "); s.at(letter) == 'm' && !isLetter(s.at(letter+1)) || s.at(letter) == 'F' && n >= 96 && vitalSigns.near(s, start, 12) {
			return
		}
		s.add(ageRule, start, end, likely)
	case ageLeads.precedes(s, start) && !text.IsKanji(s.at(end)):
		s.add(ageRule, start, end, plausible)
	case s.is(start-1, "(") && s.is(end, ")"), s.slice(start-2, start) == ", " && s.at(end) == ',', isKanjiNumeral(s.at(start)) && end-start > 1 && text.IsHiragana(s.at(end)):
		s.add(ageRule, start, end, doubtful)
	}
}

var yearUnits = newWords(`years yrs`)
