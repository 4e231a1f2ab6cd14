package detect

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/detect/pattern"
	"nanashi/internal/lang"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/lang/wordclass"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

var (
	bareYear = regexp.MustCompile(`^(19|20)\d\d$`)
	// species is a genus cut to its initial, as in E. coli, or the word after one.
	species = regexp.MustCompile(`(^|[^A-Za-z.])[A-Z]\. ?[a-z]{4,}$`)
	// generic holds departments and kinds of place, which name no place on their own.
	generic = regexp.MustCompile(`^(?:当|前|近|他|某|同|本|貴)(?:院|医|科|病院|医院|施設|所|社|校|園|店|センター|クリニック)$` +
		`|^(?:[都道府県市区町村公]営|公団|賃貸|仮設|高齢者)(?:住宅|団地|アパート)$` +
		`|^(?:(?:総合|消化器|循環器|呼吸器|心臓|血管|脳神経|脳|神経|腎臓|血液|糖尿病|内分泌|代謝|腫瘍|乳腺|感染症|心療|整形|形成|口腔|頭頚部|胸部|小児|老年)*` +
		`(?:内|外|歯|眼|小児|産婦人|婦人|産|皮膚|泌尿器|耳鼻咽喉|耳鼻|精神|放射線|麻酔|救急|救命|病理|リハビリテーション|リハビリ|緩和ケア|診療)科)+(?:外来|病棟|合同)?$`)
	loneTitle = regexp.MustCompile(`^(?:Dr|Ns|Mrs?|Ms)\.?$`)
	// role is what the model sometimes takes into a name before it.
	role = regexp.MustCompile(`(?:病棟|外来|さん|様|` + lang.AnyOf("job-titles") + `)+$`)
)

// wholeName extends a name in Latin letters over the rest of a word that an apostrophe or a
// hyphen holds together: O'Neill, Ka'iulani, al-Din, but not Smith's or Lee-signed.
func (p *passage) wholeName(span record.Span) record.Span {
	const longest = 60
	joins := func(mark, from, to int) bool {
		part := p.runes[from:to]
		if len(part) == 0 || !text.IsLatin(p.at(mark-1)) || !text.IsLatin(p.at(mark+1)) {
			return false
		}
		lower := []rune(strings.ToLower(string(part)))
		if p.runes[mark] == '-' {
			return len(part) > 1 && unicode.IsLower(part[1]) && !wordclass.Lookup(lower).Everyday() && unicode.IsUpper(part[0]) || slices.Contains(nameParticles, string(lower))
		}
		return strings.ContainsRune("'ʻʼ`", p.runes[mark]) && (from < mark || !slices.Contains(contractions, string(lower)))
	}
	for span.Len() < longest {
		start, end := span.Start-1, span.End+1
		for start > 0 && text.IsLatin(p.at(start-1)) {
			start--
		}
		for text.IsLatin(p.at(end)) {
			end++
		}
		switch {
		case span.Start > 1 && joins(span.Start-1, start, span.Start-1):
			span.Start = start
		case end <= len(p.runes) && (joins(span.End, span.End+1, end) || p.at(span.End) == ' ' && p.opensNamePart(span.End+1, end)):
			span.End = end
		default:
			return span
		}
	}
	return span
}

// opensNamePart reports whether the letters from start to end begin a further part of a name
// by their shape: a particle with its hyphen, or a capitalised word with an apostrophe inside.
func (p *passage) opensNamePart(start, end int) bool {
	rest := end + 1
	for text.IsLatin(p.at(rest)) {
		rest++
	}
	if start == end || rest == end+1 {
		return false
	}
	word, tail := strings.ToLower(string(p.runes[start:end])), strings.ToLower(string(p.runes[end+1:rest]))
	if p.at(end) == '-' {
		return slices.Contains(nameParticles, word) && unicode.IsUpper(p.at(end+1))
	}
	return p.at(end) == '\'' && unicode.IsUpper(p.runes[start]) && !slices.Contains(contractions, tail) && !slices.Contains(pronouns, word) && tail != "t"
}

var (
	pronouns      = strings.Fields(`i you he she it we they who that there`)
	nameParticles = lang.Words("name-particles")
	contractions  = strings.Fields(`s ll ve re`)
)

// tidy cuts emoji off a span of the model, and a ward or a title off the end of a name.
func (p *passage) tidy(span record.Span) record.Span {
	if span.Reason != record.ByModel {
		return span
	}
	isEmoji := func(r rune) bool { return r >= 0x2600 && unicode.Is(unicode.So, r) && !text.IsWordy(r) }
	for span.Len() > 1 && isEmoji(p.runes[span.Start]) {
		span.Start++
	}
	for span.Len() > 1 && isEmoji(p.runes[span.End-1]) {
		span.End--
	}
	// A quotation mark that opens nothing in the span closes something around it.
	if last := p.runes[span.End-1]; span.Len() > 1 && (last == '\'' || last == '"') && span.Label == record.ID && !slices.Contains(p.runes[span.Start:span.End-1], last) {
		span.End--
	}
	if span.Label == record.Name {
		span = p.wholeName(span)
	}
	if span.Label == record.Name && span.Len() > 3 && text.IsJapanese(p.runes[span.End-1]) {
		span.End -= utf8.RuneCountInString(role.FindString(string(p.runes[span.Start+2 : span.End])))
	}
	return span
}

// isLookAlike reports whether a span of the model has a shape that is plainly
// something else.
func (p *passage) isLookAlike(span record.Span) bool {
	if span.Reason != record.ByModel {
		return false
	}
	word := string(p.runes[span.Start:span.End])
	if span.Len() == len(p.runes) && p.isPlainCell(span, word) {
		return true
	}
	if span.Score < ruleThreshold && isAbbreviation(word) && !p.hasTitle(span) {
		return true
	}
	switch span.Label {
	case record.Facility, record.Address:
		return text.IsJapanese(p.runes[span.Start]) && generic.MatchString(word)
	case record.Phone:
		return bareYear.MatchString(word)
	case record.Name:
		if len(word) <= len("Mrs.") && loneTitle.MatchString(word) || p.isCitedAuthor(span) {
			return true
		}
		if lower := strings.ToLower(word); p.isPlainWord(span) || word != strings.ToUpper(word) && (slices.Contains(titlesAfter, lower) || slices.Contains(titlesBefore, lower)) {
			return true
		}
		lead := string(p.runes[max(0, span.Start-4):span.End])
		return species.MatchString(lead) && !p.hasTitle(span) && slices.ContainsFunc(p.runes[max(0, span.Start-contextSize):span.Start], text.IsJapanese)
	}
	return false
}

// isPlainCell reports whether a whole cell, for which the model has no context, says yes, no or nothing, or is a unit or an abbreviation such as po.
func (p *passage) isPlainCell(span record.Span, word string) bool {
	if lang.IsPlaceholder(word) || strings.EqualFold(word, "true") || strings.EqualFold(word, "false") {
		return true
	}
	// With a capital in front it may be a name or initials: Mg, MG.
	if !unicode.IsLower(p.runes[0]) {
		return span.Score < ruleThreshold && pattern.IsUnit(p.runes)
	}
	return span.Score < record.Sure && (pattern.IsUnit(p.runes) || len(word) <= 2 && !slices.Contains(shortSurnames, word))
}

// isPlainWord reports whether a name in Japanese text is an English word that nobody capitalises.
// The model has seen few, and takes Latin letters for romaji.
func (p *passage) isPlainWord(span record.Span) bool {
	word := p.runes[span.Start:span.End]
	if span.Len() < 5 || slices.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) }) {
		return false
	}
	class := wordclass.Lookup(word)
	const around = 80
	return class.Rarity() > 0 && (class.CapitalRarity() == 0 || class.Rarity() < class.CapitalRarity()) && !p.hasTitle(span) &&
		slices.ContainsFunc(p.runes[max(0, span.Start-around):min(len(p.runes), span.End+around)], text.IsJapanese)
}

// isAbbreviation reports whether a word is a built-in term that lacks its capitals, as in a note typed all in lower case.
func isAbbreviation(word string) bool {
	const shortest, longest = 3, 6
	capitals := []rune(strings.ToUpper(word))
	if len(word) < shortest || len(word) > longest || word != strings.ToLower(word) || word == string(capitals) {
		return false
	}
	terms := lexicon.Protected(capitals)
	return len(terms) == 1 && terms[0].Len() == len(capitals) && terms[0].Score == 1
}
