package main

import (
	_ "embed"
	"regexp"
	"strings"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

//go:embed decoys.txt
var decoysFile string

// decoys has, for a label and a language, ordinary words that stand where its identifiers do.
var decoys = func() map[string][]string {
	lists := map[string][]string{}
	for line := range strings.Lines(decoysFile) {
		if key, words, ok := strings.Cut(strings.TrimSpace(line), ": "); ok {
			lists[key] = append(lists[key], strings.Split(words, ", ")...)
		}
	}
	return lists
}()

var (
	titleBefore = regexp.MustCompile(`(?i)(\b(dr|mrs?|ms|miss|prof|named?|ns|rn|m[ou]m|dad|wife|son|fellow|surg)\W*|(氏名|名前|患者|担当|医|者|男|女|妻|夫|母|父|娘|子)[ 　:：]*|\d[ ,]*)$`)
	titleAfter  = regexp.MustCompile(`(?i)^([ 　]*(様|さま|殿|氏|君|くん|ちゃん|さん|先生|医師|看護|Dr|Ns|[(（\d])|,? (md|rn|np|do)\b|,? [A-Z]{2}\b)`)
)

// decoy sometimes returns an ordinary word to take an identifier's place, unmarked. Without
// them, swapping teaches that whatever stands before a colon or after "from" is a name.
func (s *swapper) decoy(runes []rune, span record.Span) string {
	const share, reach = 0.07, 10
	value, language := string(runes[span.Start:span.End]), " en"
	if strings.ContainsFunc(value, text.IsJapanese) {
		language = " ja"
	}
	words := decoys[string(span.Label)+language]
	if len(words) == 0 || !s.chance(share) || strings.Contains(formOf(value), "numbered") ||
		titleBefore.MatchString(string(runes[max(span.Start-reach, 0):span.Start])) ||
		titleAfter.MatchString(string(runes[span.End:min(span.End+reach, len(runes))])) {
		return ""
	}
	word := pick(s, words)
	if language == " en" && s.chance(0.6) {
		word = capitalise(word)
	}
	if language == " en" {
		return inCaseOf(value, word)
	}
	return word
}
