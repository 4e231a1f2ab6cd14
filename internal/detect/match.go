package detect

import (
	"slices"
	"strings"
	"unicode"

	"nanashi/internal/lang/wordclass"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// This file says when a known string stands in a text, whoever knows it: a subject's
// records, a roster, the reviewers or the sweep.

// walk hands step each longer spelling that starts at a place, with its last rune made plain,
// until step returns false. It skips spaces and punctuation inside a value: 山田・太郎, 090 0000 1234.
func (p *passage) walk(start int, step func(last rune, span record.Span) bool) {
	for at := start; text.IsWordy(p.at(at)) && step(plain(p.runes[at]), record.Span{Start: start, End: at + 1}); {
		at = p.overGap(at + 1)
	}
}

// plain makes letter case and the two kana scripts equal.
func plain(r rune) rune { return text.ToKatakana(text.ToLower(r)) }

// plainRunes returns a value's letters and digits, made plain.
func plainRunes(value string) (runes []rune) {
	for _, r := range value {
		if text.IsWordy(r) {
			runes = append(runes, plain(r))
		}
	}
	return runes
}

// overGap skips as much space and punctuation as may stand inside a value.
func (p *passage) overGap(at int) int {
	const widestGap = 2
	for gap := 0; gap < widestGap && strings.ContainsRune(" ・-.,'()=&#/@_:+、「」", p.at(at)); gap++ {
		at++
	}
	return at
}

func (p *passage) appendMatch(found []record.Span, start, end int, sp spelling) []record.Span {
	span := record.Span{Start: start, End: end, Label: sp.label, Score: 0.9, Reason: record.ByRepetition}
	if sp.stated {
		span.Score, span.Reason = 1, record.BySubject
	}
	for _, other := range nearby(p.findings, span) {
		// The usual case, which needs no second look at the words.
		if other.Reason == record.ByModel && other.Contains(span) && other.Label.IsIdentifier() && other.Score >= confident && (other.Len() == span.Len() || !sp.stated) {
			return append(found, span)
		}
	}
	if !p.isWholeWord(span) {
		return found
	}
	if p.isAmbiguous(span, sp) && (!isNamed(sp.label) || !p.suggestsName(span)) {
		// A person took just this word for an identifier, so it is proposed, though it may be an everyday one here.
		// So is one character of the subject's own name, where it is what the sentence is about.
		isTopic := sp.stated && sp.label == record.Name && span.Len() == 1 && strings.ContainsRune("がは", p.at(span.End))
		if !isNamed(sp.label) || p.textOf(span) != sp.marked && !isTopic || !p.standsAlone(span) {
			return found
		}
		span.Score = ruleThreshold
	}
	return append(found, span)
}

// standsAlone keeps a single character or a number that a person marked out of compounds and values: 東病棟, 一日, B群.
func (p *passage) standsAlone(span record.Span) bool {
	word := p.runes[span.Start:span.End]
	if text.IsKanji(word[0]) {
		return len(word) > 1 || !text.IsKanji(p.at(span.Start-1)) && !text.IsKanji(p.at(span.End)) && !text.IsDigit(p.at(span.Start-1))
	}
	return len(word) > 1 && slices.ContainsFunc(word, unicode.IsLetter)
}

// isAmbiguous reports whether a match could as well be an ordinary word or number.
func (p *passage) isAmbiguous(span record.Span, sp spelling) bool {
	word := p.runes[span.Start:span.End]
	first := word[0]
	switch {
	case !isNamed(sp.label) && sp.label != record.Rare:
		// A short number is also a dose or a lab value, as is a value broken by a decimal point.
		return len(sp.runes) < 5 || slices.Contains(word, '.') && sp.label == record.ID
	case len(word) == 1 || text.IsDigit(first) && len(word) < 5:
		return true
	case text.IsLatin(first):
		lower := []rune(strings.ToLower(string(word)))
		capitalised := unicode.IsUpper(first) && unicode.IsLower(word[1])
		everyday := wordclass.Lookup(lower).Everyday()
		return !capitalised && (everyday || len(word) < 4) || everyday && (sp.guessed || !sp.stated && p.opensSentence(span))
	case text.IsKana(first) && len(word) == 2:
		return true
	case sp.stated && !sp.guessed && !text.IsHiragana(first):
		return false
	}
	words := p.words(span)
	return len(word) < 5 && !slices.ContainsFunc(words, func(w text.Word) bool { return w.Kind != text.Ordinary }) &&
		(len(words) == 1 || text.IsHiragana(first) && (text.IsHiragana(p.at(span.Start-1)) || text.IsKanji(p.at(span.Start-1))))
}

func (p *passage) opensSentence(span record.Span) bool {
	return span.Start == 0 || p.at(span.Start-1) == '\n' || strings.ContainsRune(".!?", p.at(span.Start-2))
}

// joinNameParts makes one span of a surname and a given name that were found apart.
func joinNameParts(p *passage, found []record.Span) []record.Span {
	var joined []record.Span
	for _, span := range merge(found) {
		last := len(joined) - 1
		if last >= 0 && span.Label == record.Name && joined[last].Label == record.Name &&
			(joined[last].End == span.Start || joined[last].End+1 == span.Start && p.runes[span.Start-1] == ' ' && text.IsLatin(p.runes[span.Start])) {
			joined[last].End = span.End
			continue
		}
		joined = append(joined, span)
	}
	return joined
}

// isWholeWord reports whether a known string is not merely part of another word,
// as 原 is of 原因. The tokenizer cuts unknown names anywhere, so only its
// dictionary words count against a match, and none against a long one.
func (p *passage) isWholeWord(span record.Span) bool {
	const unmistakable = 4
	first, last := p.runes[span.Start], p.runes[span.End-1]
	if text.SameRun(p.at(span.Start-1), first) || text.SameRun(last, p.at(span.End)) {
		return false
	}
	if !text.IsJapanese(first) && !text.IsJapanese(last) {
		return true
	}
	inKatakana := p.joinsKatakana(span.Start) || p.joinsKatakana(span.End) && !p.hasTitle(span)
	if inKatakana && span.Len() <= unmistakable {
		return false
	}
	for _, w := range p.words(span) {
		word := record.Span{Start: w.Start, End: w.End}
		switch {
		case w.Kind == 0 || span.Contains(word):
		case word.Contains(span):
			return false
		case span.Len() < unmistakable-1 && !p.hasTitle(span):
			return false
		}
	}
	return true
}

func (p *passage) joinsKatakana(at int) bool {
	return text.IsKatakana(p.at(at-1)) && text.IsKatakana(p.at(at))
}

// IsWholeWord reports whether a span of folded text is not merely part of
// another word, by the rule that every search for a known string follows.
func IsWholeWord(runes []rune, span record.Span) bool {
	return (&passage{runes: runes}).isWholeWord(span)
}
