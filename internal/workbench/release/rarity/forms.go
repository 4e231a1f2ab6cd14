package rarity

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"nanashi/internal/lang/wordclass"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// The detector knows the terms that could be taken for a name. These word lists
// find the others by their form: a head word and what qualifies it.
var (
	japaneseHeads = append(runeLists(`症候群 パチー ーシス 疾患 不全 障害 欠損 奇形 異形成 低形成 形成異常 麻痺 腫瘍 梗塞 硬変 がん 病 症 炎 癌 腫 瘤`), loneHeads...)
	// These heads also name a disease with nothing before them.
	loneHeads = runeLists(`ジストロフィー エリテマトーデス ジストニア リウマチ トリソミー てんかん 天疱瘡 魚鱗癬 乾癬 貧血 難聴 喘息 痛風 結核`)
	// These begin with a head and name no disease.
	falseHeads = runeLists(`病院 病棟 病室 病状 病変 病歴 病名 病理 病床 病気 病態 病巣 病期 病型 病識 病側 病日 病原 症状 症例 症候 炎症 腫脹 腫大 腫瘤
		がんば がんセンター 癌センター 障害者 障害年金 障害福祉`)
	// These end with a head and name none.
	generalWords = runeLists(`発症 重症 軽症 中等症 炎症 後遺症 合併症 併存症 既往症 現症 発病 持病 疾病 看病 闘病 傷病 難病 腫瘤 基礎疾患 原疾患`)
	// Notes drop particles, so these run into a disease's name without being part of it.
	leadIns = runeLists(`既往歴 家族歴 既往 主訴 診断 病名 現在 以前 今回 前回 本日 昨日 昨年 今年 当時 最近 今後 患者 本人 男性 女性 祖母 祖父 母親 父親 母 父 兄 姉 弟 妹
		歳時 歳 年前 年頃 頃 入院時 入院中 入院後 退院後 軽度 中等度 重度 疑 及 又 当院 前医 近医`)
	dateUnits = "年月日"
	// Hiragana that are part of a name, where any other ends it.
	kanaParts     = runeLists(`もやもや びまん てんかん くる うつ くも るい ろう ぶどう まひ`)
	facilityHeads = runeLists(`病院 医院 クリニック 診療所 薬局 医療センター`)
	doseForms     = runeLists(`ドライシロップ 点滴静注 配合錠 OD錠 徐放錠 カプセル シロップ 注射液 点眼液 テープ 皮下注 静注 細粒 顆粒 軟膏 錠 注`)
	doseUnits     = runeLists(`mg μg mcg 単位 IU units`)

	englishHeads = wordSet(`syndrome disease disorder deficiency dystrophy atrophy palsy ataxia cancer tumor tumour malformation anomaly fever
		atresia hypertension degeneration dysfunction insufficiency defect paralysis hernia syndromes diseases disorders`)
	// The Latin adjectives that follow a name, as in osteogenesis imperfecta.
	latinSequel          = regexp.MustCompile(`^ (?i:[a-z]+(?:osa|osum|osus|icum|cans|rans|ecta)|gravis|optica|insipidus|mellitus|type [0-9ivx]+[a-z]?)\b`)
	englishFacilityHeads = wordSet(`hospital clinic infirmary hospice pharmacy`)
	englishEndings       = strings.Fields(`itis osis iasis oma emia pathy plasia uria penia trophy genesis lysis tonia asthenia myelia idism lepsy lupus purpura pneumonia porphyria albinism rickets`)
	falseEndings         = wordSet(`diagnosis prognosis misdiagnosis hypnosis anastomosis aroma diploma stoma oklahoma tacoma sonoma sympathy empathy apathy academia trophy analysis urinalysis dialysis hemodialysis pathogenesis genesis estonia`)
	// Qualifiers end at these, and at verbs in -ed or -ing.
	englishStops = wordSet(`a an the this that these those his her their its my our your he she they we it i of for with without to in on at by from as and or but nor
		no not is was are were be been has have had do does did who which if than then about after before since per any some both also s
		shows show suggests suggest reveals confirms confirm denies reports include includes rule out known possible probable likely
		mild moderate severe new recent prior previous old stable history hx dx pmh patient pt mother father diagnosis versus vs`)
)

func runeLists(words string) (lists [][]rune) {
	for word := range strings.FieldsSeq(words) {
		lists = append(lists, []rune(word))
	}
	return lists
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// lengthAt returns the length of the first of the words that begins at i, or 0.
func lengthAt(runes []rune, i int, words [][]rune) int {
	for _, word := range words {
		if at(runes, i) == word[0] && slices.Equal(runes[i:min(len(runes), i+len(word))], word) {
			return len(word)
		}
	}
	return 0
}

// lengthBefore is lengthAt for a word that ends at i.
func lengthBefore(runes []rune, i int, words [][]rune) int {
	for _, word := range words {
		if at(runes, i-1) == word[len(word)-1] && slices.Equal(runes[max(0, i-len(word)):i], word) {
			return len(word)
		}
	}
	return 0
}

// longestForm bounds a name, and so the work at each head.
const longestForm = 40

// byForm returns the words of a folded text that are formed like the name of a
// disease, a drug or a facility. Spans may nest. None takes in one of the barriers.
func byForm(folded []rune, barriers []record.Span) []record.Span {
	runes := folded
	if len(barriers) > 0 {
		runes = slices.Clone(folded)
		for _, b := range barriers {
			clear(runes[b.Start:b.End])
		}
	}
	var spans []record.Span
	add := func(start, end int, label record.Label) {
		// A name may hold an earlier head: 痛風腎症.
		if last := len(spans) - 1; start < end && last >= 0 && spans[last].Start == start {
			spans = spans[:last]
		}
		if start < end {
			spans = append(spans, record.Span{Start: start, End: end, Label: label})
		}
	}
	for i := 0; i < len(runes); i++ {
		switch r := runes[i]; {
		case text.IsDigit(r) && !text.IsDigit(at(runes, i-1)):
			start, end := dosedWord(runes, i)
			add(start, end, record.Drug)
		case text.IsLatin(r):
			end := skip(runes, i, text.IsLatin)
			start, label := englishName(runes, i, end)
			if start < end && label == record.Disease {
				add(start, end+len(latinSequel.FindString(string(runes[end:min(len(runes), end+longestForm)]))), label)
			} else {
				add(start, end, label)
			}
			i = end - 1
		case text.IsJapanese(r):
			if n := lengthAt(runes, i, facilityHeads); n > 0 {
				if start := japaneseStart(runes, i); start < i {
					add(start, i+n, record.Facility)
				}
			} else if n := lengthAt(runes, i, japaneseHeads); n > 0 {
				start, end := japaneseDisease(runes, i, i+n)
				add(start, end, record.Disease)
				i += n - 1
			}
		}
	}
	return spans
}

func skip(runes []rune, i int, in func(rune) bool) int {
	for i < len(runes) && in(runes[i]) {
		i++
	}
	return i
}

func skipBack(runes []rune, i int, in func(rune) bool) int {
	for limit := max(0, i-longestForm); i > limit && in(runes[i-1]); {
		i--
	}
	return i
}

// japaneseDisease returns the name whose head lies from head to end, or an empty range.
func japaneseDisease(runes []rune, head, end int) (int, int) {
	if lengthAt(runes, head, falseHeads) > end-head || lengthBefore(runes, end, generalWords) > 0 ||
		at(runes, end) == '性' || lengthAt(runes, end, japaneseHeads) > 0 && lengthAt(runes, end, falseHeads) == 0 {
		return 0, 0
	}
	start := japaneseStart(runes, head)
	if start == head && lengthAt(runes, head, loneHeads) == 0 {
		return 0, 0
	}
	// A numbered type belongs to the name: 糖原病1a型.
	if typeEnd := skip(runes, end, isLatinOrDigit); typeEnd > end && at(runes, typeEnd) == '型' {
		end = typeEnd + 1
	}
	return start, end
}

func isLatinOrDigit(r rune) bool { return text.IsLatin(r) || text.IsDigit(r) }

// japaneseStart returns where the compound begins that ends in the head at i.
func japaneseStart(runes []rune, head int) int {
	inName := func(r rune) bool { return text.IsWordy(r) && !text.IsHiragana(r) }
	start := head
	for head-start < longestForm {
		before := at(runes, start-1)
		if n := lengthBefore(runes, start, kanaParts); n > 0 {
			start -= n
			continue
		}
		joins := strings.ContainsRune("・-=", before) && start < head && inName(at(runes, start-2)) && !text.IsKanji(at(runes, start-2)) && !text.IsKanji(runes[start]) ||
			before == '.' && text.IsDigit(at(runes, start-2)) && text.IsDigit(runes[start]) && text.IsLatin(at(runes, skipBack(runes, start-1, text.IsDigit)-1))
		// 糖尿病高血圧症 is two diseases, but 糖尿病性腎症 is one.
		afterDisease := start < head && strings.ContainsRune("病症炎癌群", before) && !strings.ContainsRune("性候型様関", runes[start])
		afterDate := strings.ContainsRune(dateUnits, before) && text.IsDigit(at(runes, start-2))
		if !inName(before) && !joins || afterDisease || afterDate || lengthBefore(runes, start, leadIns) > 0 && !isPartOfName(runes, start) {
			break
		}
		start--
	}
	return start
}

// isPartOfName reports whether a lead-in that ends at i only seems one: 母斑, 女性化.
func isPartOfName(runes []rune, i int) bool {
	return strings.ContainsRune("斑化型性指", at(runes, i))
}

// englishName returns the start and kind of the name that ends in a word, or end if there is none.
func englishName(runes []rune, wordStart, end int) (int, record.Label) {
	const shortest, mostQualifiers = 5, 4
	if end-wordStart < shortest || end-wordStart > longestForm {
		return end, ""
	}
	word := strings.ToLower(string(runes[wordStart:end]))
	label, alone := record.Disease, false
	switch {
	case englishFacilityHeads[word]:
		label = record.Facility
	case englishHeads[word]:
	case !falseEndings[word] && slices.ContainsFunc(englishEndings, func(ending string) bool { return strings.HasSuffix(word, ending) }):
		alone = true
	default:
		return end, ""
	}
	start := wordStart
	for n := 0; n < mostQualifiers && at(runes, start-1) == ' '; n++ {
		from := skipBack(runes, start-1, func(r rune) bool {
			return isLatinOrDigit(r) || r == '-' || r == '\'' || r == '.' && text.IsDigit(runes[start-2])
		})
		qualifier := strings.ToLower(string(runes[from : start-1]))
		isVerb := unicode.IsLower(runes[from]) && !strings.Contains(qualifier, "-") && (strings.HasSuffix(qualifier, "ed") || strings.HasSuffix(qualifier, "ing"))
		if !slices.ContainsFunc(runes[from:start], text.IsLatin) || englishStops[qualifier] || isVerb {
			break
		}
		start = from
	}
	if start == wordStart && !alone {
		return end, ""
	}
	return start, label
}

// dosedWord returns the word before a dose that begins at i, as in ミガーラスタット123mg.
func dosedWord(runes []rune, i int) (start, end int) {
	const shortestKana, shortestLatin = 4, 5
	unit := skip(runes[:min(len(runes), i+longestForm)], i, func(r rune) bool { return text.IsDigit(r) || r == '.' || r == ' ' })
	n := lengthAt(runes, unit, doseUnits)
	// What is given per litre is a laboratory value.
	perVolume := at(runes, unit+n) == '/' && (unicode.ToLower(at(runes, unit+n+1)) == 'l' || unicode.ToLower(at(runes, unit+n+2)) == 'l')
	if n == 0 || perVolume {
		return 0, 0
	}
	end = skipBack(runes, i, func(r rune) bool { return r == ' ' })
	end -= lengthBefore(runes, end, doseForms)
	if start = skipBack(runes, end, text.IsKatakana); end-start >= shortestKana {
		return start, end
	}
	start = skipBack(runes, end, text.IsLatin)
	if end-start >= shortestLatin && !wordclass.Lookup([]rune(strings.ToLower(string(runes[start:end])))).Everyday() {
		return start, end
	}
	return 0, 0
}

// drugName cuts the dose form off a drug, so that ロキソニン錠 counts as ロキソニン.
// A maker's tag, which the detector protects as a drug, names none.
func drugName(runes []rune) []rune {
	const shortest = 3
	if at(runes, 0) == '「' {
		return nil
	}
	if stem := len(runes) - lengthBefore(runes, len(runes), doseForms); stem >= shortest {
		return runes[:stem]
	}
	return runes
}
