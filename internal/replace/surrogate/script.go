package surrogate

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"nanashi/internal/lang"
	"nanashi/internal/text"
)

// A script is a way to write a word.
type script uint8

const (
	unreadable script = iota
	kanji
	hiragana
	katakana
	latin
)

func scriptOf(word string) script {
	switch first := []rune(word)[0]; {
	case strings.ContainsFunc(word, text.IsKanji):
		return kanji
	case text.IsHiragana(first):
		return hiragana
	case text.IsKatakana(first):
		return katakana
	case text.IsLatin(first):
		return latin
	}
	return unreadable
}

// pattern compiles on first use, so that other tables do not pay for it.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func fold(s string) string { return string(text.Fold(s).Runes) }

func toKatakana(s string) string { return strings.Map(text.ToKatakana, s) }

func toHiragana(s string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'ァ' && r <= 'ン' {
			return r - 'ァ' + 'ぁ'
		}
		return r
	}, s)
}

// largeKana makes a reading equal to its form in systems that have no small kana.
var largeKana = strings.NewReplacer("ャ", "ヤ", "ュ", "ユ", "ョ", "ヨ", "ッ", "ツ", "ヅ", "ズ", "ヂ", "ジ", "ヱ", "エ", "ヰ", "イ", "ヲ", "オ")

func soundOf(reading string) string { return text.RomajiKey(text.Romanize(reading)) }

var (
	toHepburn = strings.NewReplacer("ssy", "ssh", "tty", "tch", "tti", "tchi", "si", "shi", "sy", "sh", "ti", "chi", "ty", "ch",
		"tu", "tsu", "hu", "fu", "zi", "ji", "zy", "j")
	passportVowels = strings.NewReplacer("oue", "oue", "oum", "om", "oura", "oura", "ouchi", "ouchi", "ooka", "ooka", "ou", "o", "oo", "o", "uu", "u")
	romajiShape    = pattern(`^(?:(?:[kgsztdnhbpmr]y?|[yw])?[aiueo]|[nkstp])+$`)
)

// hepburn spells a reading as passports do, with a capital.
func hepburn(reading string) string {
	letters := toHepburn.Replace(text.Romanize(reading))
	if strings.HasSuffix(letters, "oo") { // 松尾 is Matsuo, and 妹尾 Senoo
		return capitalized(letters)
	}
	return capitalized(passportVowels.Replace(letters))
}

func capitalized(ascii string) string { return strings.ToUpper(ascii[:1]) + ascii[1:] }

// inCaseOf gives a capitalized word the letter case of the original.
func inCaseOf(original, word string) string {
	switch {
	case !strings.ContainsFunc(original, unicode.IsUpper):
		return strings.ToLower(word)
	case !strings.ContainsFunc(original, unicode.IsLower):
		return strings.ToUpper(word)
	}
	return word
}

// inWidthOf gives folded text the original's half-width kana, and its full-width
// letters, digits and punctuation. Quotes stay narrow, since JIS X 0208
// lacks their wide forms.
func inWidthOf(original, s string) string {
	has := func(from, to rune) bool {
		return strings.ContainsFunc(original, func(r rune) bool { return r >= from && r <= to })
	}
	narrowKana, wideDigits, wideLetters := has('ｦ', 'ﾝ'), has('０', '９'), has('Ａ', 'Ｚ') || has('ａ', 'ｚ')
	var out strings.Builder
	for _, r := range s {
		switch wide := width.LookupRune(r).Wide(); {
		case narrowKana && (text.IsKatakana(r) || r == '・'):
			out.WriteString(width.Narrow.String(norm.NFD.String(string(r))))
		case text.IsDigit(r) && wideDigits, text.IsLatin(r) && wideLetters,
			r < '~' && !text.IsWordy(r) && r != '\'' && r != '"' && strings.ContainsRune(original, wide):
			out.WriteRune(wide)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// separator returns a character that is no part of a word, in a form that every
// Japanese encoding has.
func separator(r rune) rune {
	if r < '~' && r != '\\' || strings.ContainsRune("・、。「」〒", r) {
		return r
	}
	return ' '
}

func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for _, word := range lang.Words(list) {
		set[word] = true
	}
	return set
}
