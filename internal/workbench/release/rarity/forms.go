package rarity

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"nanashi/internal/lang"
	"nanashi/internal/lang/wordclass"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// The detector knows the terms that could be taken for a name. These word lists
// find the others by their form: a head word and what qualifies it.
var (
	japaneseHeads = append(runeLists("disease-heads"), loneHeads...)
	loneHeads     = runeLists("lone-heads")
	falseHeads    = runeLists("false-heads")
	generalWords  = runeLists("general-words")
	leadIns       = runeLists("lead-ins")
	dateUnits     = "年月日"
	kanaParts     = runeLists("kana-parts")
	facilityHeads = runeLists("care-facilities")
	doseForms     = runeLists("dose-forms")
	doseUnits     = runeLists("dose-units")

	englishHeads = wordSet("english-heads")
	// The Latin adjectives that follow a name, as in osteogenesis imperfecta.
	latinSequel          = regexp.MustCompile(`^ (?i:[a-z]+(?:osa|osum|osus|icum|cans|rans|ecta)|gravis|optica|insipidus|mellitus|type [0-9ivx]+[a-z]?)\b`)
	englishFacilityHeads = wordSet("english-care-facilities")
	englishEndings       = lang.Words("english-endings")
	falseEndings         = wordSet("false-endings")
	englishStops         = wordSet("english-stops")
)

func runeLists(list string) (lists [][]rune) {
	for _, word := range lang.Words(list) {
		lists = append(lists, []rune(word))
	}
	return lists
}

func wordSet(list string) map[string]bool {
	set := map[string]bool{}
	for _, word := range lang.Words(list) {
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
