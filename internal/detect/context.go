package detect

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/lang"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A passage is one folded field with its findings, and answers questions about
// the surroundings of a span.
type passage struct {
	runes    []rune
	findings []record.Span
	// origin maps runes back to the field.
	origin text.Folded
}

// contextSize is how many runes on each side the tokenizer gets to place a word.
const contextSize = 10

// words returns the tokenizer's words that overlap span.
func (p *passage) words(span record.Span) []text.Word {
	from := max(0, span.Start-contextSize)
	var words []text.Word
	for _, w := range text.Words(p.runes[from:min(len(p.runes), span.End+contextSize)]) {
		if w.Start, w.End = w.Start+from, w.End+from; w.Start < span.End && w.End > span.Start {
			words = append(words, w)
		}
	}
	return words
}

func (p *passage) at(i int) rune {
	if i < 0 || i >= len(p.runes) {
		return ' '
	}
	return p.runes[i]
}

// isWholeTerm is strict where isWholeWord is lenient, since a term unmasks:
// 川崎病 is no term in 川崎病院.
func (p *passage) isWholeTerm(term record.Span) bool {
	if term.Reason == record.ByModel {
		return true
	}
	if p.joinsKatakana(term.Start) || p.joinsKatakana(term.End) {
		return false
	}
	before := text.IsJapanese(p.at(term.Start-1)) && text.IsKanji(p.runes[term.Start])
	after := text.IsKanji(p.runes[term.End-1]) && text.IsKanji(p.at(term.End))
	if !before && !after {
		return true
	}
	return !slices.ContainsFunc(p.words(term), func(w text.Word) bool {
		return w.Kind != 0 && (w.Start < term.Start && w.Kind != text.Ordinary || w.End > term.End)
	})
}

var titlesAfter, notTitles, titlesBefore = lang.Words("after-name"), lang.Words("not-titles"), lang.Words("before-name")

// hasTitle reports whether a title or an honorific shows span to be a person.
func (p *passage) hasTitle(span record.Span) bool {
	const longest = 8
	after := strings.TrimLeft(strings.ToLower(string(p.runes[span.End:min(len(p.runes), span.End+longest)])), " ")
	before := strings.TrimRight(strings.ToLower(string(p.runes[max(0, span.Start-longest):span.Start])), " .:のは")
	follows := func(title string) bool {
		rest, ok := strings.CutPrefix(after, title)
		next, _ := utf8.DecodeRuneInString(rest)
		last, _ := utf8.DecodeLastRuneInString(title)
		return ok && !text.SameRun(last, next)
	}
	precedes := func(title string) bool {
		rest, ok := strings.CutSuffix(before, title)
		previous, _ := utf8.DecodeLastRuneInString(rest)
		first, _ := utf8.DecodeRuneInString(title)
		return ok && !text.SameRun(previous, first)
	}
	return slices.ContainsFunc(titlesAfter, follows) && !slices.ContainsFunc(notTitles, follows) ||
		slices.ContainsFunc(titlesBefore, precedes)
}

var (
	articleBefore = regexp.MustCompile(`\b(?:[Tt]he|an?) $`) // A capital A may be an initial.
	phraseEnd     = regexp.MustCompile(`(?i)^(?:[.,;]|$|\n| (?:is|was|has|had|in|out|to|for|with)\b)`)
)

// isThing reports whether an English word has an article and ends its phrase, as no person's name does: the Foley was out.
func (p *passage) isThing(word record.Span) bool {
	return articleBefore.MatchString(string(p.runes[max(0, word.Start-contextSize):word.Start])) &&
		phraseEnd.MatchString(string(p.runes[word.End:min(len(p.runes), word.End+contextSize)]))
}

// suggestsName reports whether anything around a string that is also an
// ordinary word says that it is a name here.
func (p *passage) suggestsName(span record.Span) bool {
	return p.hasTitle(span) || len(p.runes) == span.Len() ||
		slices.ContainsFunc(nearby(p.findings, span), func(s record.Span) bool {
			return s.Reason == record.ByModel && isNamed(s.Label)
		})
}

// isListedName reports whether the Japanese dictionary knows span as a person's name.
func (p *passage) isListedName(span record.Span) bool {
	word := p.runes[span.Start:span.End]
	return text.IsJapanese(word[0]) && text.KindsWithReadings(string(word))&(text.Surname|text.GivenName) != 0
}

// trim takes spaces and punctuation off both ends of span.
func (p *passage) trim(span record.Span) record.Span {
	for span.Len() > 0 && !text.IsWordy(p.runes[span.Start]) {
		span.Start++
	}
	for span.Len() > 0 && !text.IsWordy(p.runes[span.End-1]) {
		span.End--
	}
	return span
}
