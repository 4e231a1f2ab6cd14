package names

import (
	"regexp"
	"strings"
	"sync"

	"nanashi/internal/lang"
	"nanashi/internal/text"
)

// A Script is a way to write a word.
type Script uint8

const (
	Unreadable Script = iota
	Kanji
	Hiragana
	Katakana
	Latin
)

func ScriptOf(word string) Script {
	switch first := []rune(word)[0]; {
	case strings.ContainsFunc(word, text.IsKanji):
		return Kanji
	case text.IsHiragana(first):
		return Hiragana
	case text.IsKatakana(first):
		return Katakana
	case text.IsLatin(first):
		return Latin
	}
	return Unreadable
}

// Pattern compiles on first use, so that other tables do not pay for it.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func ToKatakana(s string) string { return strings.Map(text.ToKatakana, s) }

func ToHiragana(s string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'ァ' && r <= 'ン' {
			return r - 'ァ' + 'ぁ'
		}
		return r
	}, s)
}

// LargeKana makes a reading equal to its form in systems that have no small kana.
var LargeKana = strings.NewReplacer("ャ", "ヤ", "ュ", "ユ", "ョ", "ヨ", "ッ", "ツ", "ヅ", "ズ", "ヂ", "ジ", "ヱ", "エ", "ヰ", "イ", "ヲ", "オ")

func SoundOf(reading string) string { return text.RomajiKey(text.Romanize(reading)) }

var (
	toHepburn = strings.NewReplacer("ssy", "ssh", "tty", "tch", "tti", "tchi", "si", "shi", "sy", "sh", "ti", "chi", "ty", "ch",
		"tu", "tsu", "hu", "fu", "zi", "ji", "zy", "j")
	passportVowels = strings.NewReplacer("oue", "oue", "oum", "om", "oura", "oura", "ouchi", "ouchi", "ooka", "ooka", "ou", "o", "oo", "o", "uu", "u")
	romajiShape    = Pattern(`^(?:(?:[kgsztdnhbpmr]y?|[yw])?[aiueo]|[nkstp])+$`)
)

// Hepburn spells a reading as passports do, with a capital.
func Hepburn(reading string) string {
	letters := toHepburn.Replace(text.Romanize(reading))
	if strings.HasSuffix(letters, "oo") { // 松尾 is Matsuo, and 妹尾 Senoo
		return capitalized(letters)
	}
	return capitalized(passportVowels.Replace(letters))
}

func capitalized(ascii string) string { return strings.ToUpper(ascii[:1]) + ascii[1:] }

// Separator returns a character that is no part of a word, in a form that every
// Japanese encoding has.
func Separator(r rune) rune {
	if r < '~' && r != '\\' || strings.ContainsRune("・、。「」〒", r) {
		return r
	}
	return ' '
}

func SetOf(list string) map[string]bool {
	set := map[string]bool{}
	for _, word := range lang.Words(list) {
		set[word] = true
	}
	return set
}

// Bare is text.Key without punctuation.
func Bare(s string) string {
	return strings.Map(func(r rune) rune {
		if text.IsWordy(r) {
			return r
		}
		return -1
	}, text.Key(s))
}
