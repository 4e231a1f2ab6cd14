package pattern

import "nanashi/internal/text"

const youngestHighAge, oldestAge = 90, 125

var (
	// ageUnits belong to the span, and ageTails do not.
	ageUnits    = newWords(`歳 才 さい サイ 歳代 才代 歳台`)
	ageTails    = anchored(`[- ]?(?:(?:years?|yrs?|y)\.?[- ]?old|y[/.]?o\.?[mf]?|(?:years?|yrs?) of age|(?:st|nd|rd|th) birthday|years? young)(?:[^a-z]|$)`)
	sexAfter    = anchored(`(?: ?(?:y|yrs?))?[ /,・、]{0,2}(?:[mf](?:[^a-z0-9/]|$)|(?:fe)?male\b|(?:wo)?man\b|[男女])`)
	sexBefore   = newWords(`f/ m/ 女・ 男・ 女性・ 男性・ 女/ 男/`)
	ageCaptions = newWords(`age aged ages age_of age_at_death age_as age_at_admission age_at_diagnosis age_years age_(years) 年齢(歳) turned turns turning 年齢 年令 享年 行年 満 数え 数えで 御年`)
	// ageLeads go before an age, and also before weights and pulses.
	ageLeads = newWords(`she_is he_is she_was he_was she's he's i'm i_am who_is who's died_at passed_at passed_away_at lived_to 今年で 来年で もう`)
	people   = newWords(`mother father mom mum dad grandma grandpa grandmother grandfather granny nana aunt uncle in-law wife husband sister brother widow resident mrs
		さん 氏 様 ちゃん 母 父 祖母 祖父 義母 義父 妻 夫 姉 兄 女 男 女性 男性`)
	ageEvents = newWords(`になる になり になっ になられ で亡くな で他界 で死 まで生き 要介護 要支援`)
	// readings are measurements that often lie between 90 and 125.
	readings = newWords(`hr pulse rate spo2 sat sats bp sbp map temp weight weighs wt glucose sugar bs bg fbs na cl mcv egfr plt ldl iq fiq score fim barthel bi kps
		脈 心拍 血圧 血糖 体重 腹囲 酸素 点 値 率 収縮期 拡張期 指数`)
	vitalSigns  = newWords(`t temp temperature tmax fever febrile afebrile to of bt 体温 熱 hr p pulse spo2 sat sats bp wt weight 血圧 脈 脈拍 血糖`)
	ageRelative = newWords(`以上 以下 未満`)
	ageSlogans  = newWords(`体操 時代`)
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
	case unitEnd > unit && (n == youngestHighAge && ageRelative.follows(s, unitEnd) || ageSlogans.follows(s, unitEnd)):
		// 90歳以上 is what a high age is replaced by.
	case unitEnd > unit:
		s.add(ageRule, start, unitEnd, certain)
	case (s.at(end) == '代' || s.at(end) == '台' && s.is(end+1, "男女")) && n%10 == 0 && s.at(start-1) != '第' && !vitalSigns.precedes(s, start) && !s.isQuantity(start, end) && !readings.near(s, start, 12):
		s.add(ageRule, start, end+1, likely)
	case s.at(end) == 's' && decadeLeads.precedes(s, start):
		s.add(ageRule, start, end+1, likely)
	case s.is(end, "yY") && !isLetter(s.at(end+1)) && !s.is(end+1, "/."):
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
	n, _ := s.number(start)
	switch {
	case s.matches(ageTails, end), ageCaptions.precedes(s, start) && !ageRelative.precedes(s, start) && !s.is(end, "%+日週") && (!s.unitAfter(end) || yearUnits.follows(s, end)):
		s.add(ageRule, start, end, certain)
	case s.continued(end, "./,:-") || s.continues(start, "/,:-"):
	case sexBefore.start(s, start) < start && !s.unitAfter(end):
		s.add(ageRule, start, end, likely)
	case s.unitAfter(end) && !s.matches(sexAfter, end):
		if yearUnits.follows(s, end) && s.at(start-2) == ',' {
			s.add(ageRule, start, end, plausible)
		}
	case s.matches(sexAfter, end) && !vitalSigns.precedes(s, start):
		// 98 F is a temperature, and 100m a distance.
		if letter := s.over(end, " "); s.at(letter) == 'm' && !isLetter(s.at(letter+1)) || s.at(letter) == 'F' && n >= 96 && vitalSigns.near(s, start, 12) {
			return
		}
		s.add(ageRule, start, end, likely)
	case isAlnum(s.at(end)) || text.IsKanji(s.at(end)) && !ageEvents.follows(s, end) || isKanjiNumeral(s.at(start)) && end-start == 1 || s.slice(start, end) == "hundred":
	case ageLeads.precedes(s, start) && !readings.near(s, start, 10):
		s.add(ageRule, start, end, plausible)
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

var yearUnits = newWords(`years yrs`)
