package pattern

import "nanashi/internal/text"

const youngestHighAge, oldestAge = 90, 125

var (
	// ageUnits belong to the span, and ageTails do not.
	ageUnits    = newWords(`歳 才 さい サイ 歳代 才代 歳台`)
	ageTails    = anchored(`[- \n]?(?:(?:years?|yrs?|y)\.?[- \n]?old|y[/.]?o\.?[mf]?|(?:years?|yrs?) of age|(?:last|next) birthday|years? young)(?:[^a-z]|$)`)
	sexAfter    = anchored(`(?: ?(?:y|yrs?))?[ /,・、]{0,2}(?:[mf](?:[^a-z0-9/]|$)|(?:fe)?male\b|(?:wo)?man\b|[男女])`)
	sexBefore   = newWords(`f/ m/ 女・ 男・ 女性・ 男性・ 女/ 男/`)
	ageCaptions = newWords(`age aged ages age_of age_at_death age_as age_at_admission age_at_diagnosis age_years age_(years) 年齢(歳) turned turns turning 年齢 年令 享年 行年 満 数え 数えで 御年`)
	// ageLeads go before an age, and also before weights and pulses.
	ageLeads = newWords(`she_is he_is she_was he_was she's he's i'm i_am who_is who's died_at passed_at passed_away_at lived_to 今年で 来年で もう
		shes hes she'll_be he'll_be lives_to live_to living_to not_bad_for good_for well_for alive_at 今年 来年`)
	people = newWords(`mother father mom mum dad grandma grandpa grandmother grandfather granny nana aunt uncle in-law wife husband sister brother widow resident mrs
		さん 氏 様 ちゃん 母 父 祖母 祖父 義母 義父 妻 夫 姉 兄 女 男 女性 男性
		man woman lady gentleman gent male female grandad granddad gran nan papa mama auntie cousin widower roommate neighbour neighbor partner friend
		おばあ おじい ばあば じいじ 叔母 伯母 叔父 伯父 姑 舅 妹 弟 主人 家内 本人`)
	ageEvents = newWords(`になる になり になっ になられ で亡くな で他界 で死 まで生き 要介護 要支援
		を迎え を過ぎ を超え を越え 過ぎ すぎ 超 越え`)
	// readings are measurements that often lie between 90 and 125.
	readings = newWords(`hr pulse rate spo2 sat sats bp sbp map temp weight weighs wt glucose sugar bs bg fbs na cl mcv egfr plt ldl iq fiq score fim barthel bi kps
		脈 心拍 血圧 血糖 体重 腹囲 酸素 点 値 率 収縮期 拡張期 指数
		spo o2 oxygen saturation saturations satting saturating desat desats desatted air pressure dbp systolic diastolic heart tachy tachycardic tachycardia
		sinus rhythm af afib rvr paced pacing temperature tmax fever febrile afebrile spiked weighed weighing weights sugars bgl bsl cbg fingerstick
		sodium chloride creatinine cr crcl gfr bun urea hb hgb haemoglobin hemoglobin platelets ferritin crp esr alt ast alp ggt ck lipase amylase troponin bnp
		hdl cholesterol triglycerides qrs pr ptt aptt pao2 po2 pco2 fio2 level count scored scores index total average mean median baseline goal target
		dose quantity dispense running infusing drip fluids flow flexion rom angle waist girth height reading result value price cost balance limit speed percentile
		サチュ サット パルス レート スコア クロール 熱 身長 体温 検査 結果 流量 速度 設定 目標 平均 合計 角度 屈曲 透析 下は 上は`)
	vitalSigns  = newWords(`t temp temperature tmax fever febrile afebrile to of bt 体温 熱 hr p pulse spo2 sat sats bp wt weight 血圧 脈 脈拍 血糖`)
	ageRelative = newWords(`以上 以下 未満`)
	ageSlogans  = newWords(`体操 時代`)
	spelledAges = anchored(`(ninety(?:[- ](?:` + unitWords + `))?|(?:one |a )?hundred(?:[- ](?:and[- ])?(?:ten|eleven|twelve|` + unitWords + `))?)\b`)
	ageStarts   = newWords(`ninety hundred one_hundred a_hundred nineties ninetieth hundredth centenarian`)
	decadeLeads = newWords(`in_her in_his in_their in_my her_early his_early her_late his_late her_mid his_mid`)
)

// age reads an age of 90 or more in digits or kanji.
func (s *scan) age(start int) {
	n, end := s.number(start)
	if !between(n, youngestHighAge, oldestAge) || s.continues(start, ".") || isLetter(s.at(start-1)) && !ageCaptions.precedes(s, start) {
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
	// numberLeads make ninety the end of a larger number or of a year.
	numberLeads    = newWords(`one two three four five six seven eight nine nineteen eighteen hundred hundred_and thousand_and`)
	ordinalEndings = newWords(`st nd rd th`)
	ordinalAges    = anchored(`(ninetieth|ninety[- ](?:` + ordinalUnits + `)|(?:one )?hundredth|hundred[- ]and[- ](?:` + ordinalUnits + `))\b`)
	birthdays      = newWords(`birthday bday b-day`)
	birthdayLeads  = newWords(`her his my your their 's happy`)
	birthdayTails  = newWords(`year party on in last next this is was with and today tomorrow yesterday`)
	// jubilees are the names of high birthdays, and also of care homes.
	jubilees     = newWords(`卒寿 卆寿 鳩寿 珍寿 白寿 百寿 紀寿 茶寿 皇寿`)
	jubileeTails = newWords(`祝 記念 迎`)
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
	case s.continued(end, "./,:-") || s.continues(start, "/,:-"):
	case counted.start(s, start-1) < start-1 && s.at(start-1) == ' ' && s.at(end) == ' ', n > 100 && s.at(start-1) == '(' && anatomy.precedes(s, start):
	case sexBefore.start(s, start) < start && !s.unitAfter(end):
		s.add(ageRule, start, end, likely)
	case s.unitAfter(end) && !s.matches(sexAfter, end):
		if yearUnits.follows(s, end) && (s.at(start-2) == ',' || s.at(start-1) == '(' && n != 100 || people.precedes(s, start)) {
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

var yearUnits = newWords(`years yrs`)
