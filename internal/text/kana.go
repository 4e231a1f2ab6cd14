package text

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// ToKatakana returns the katakana for a hiragana, and any other rune as it is.
func ToKatakana(r rune) rune {
	if r >= 'ぁ' && r <= 'ゖ' {
		return r + 'ァ' - 'ぁ'
	}
	return r
}

var syllables = func() map[rune]string {
	const table = `アa イi ウu エe オo カka キki クku ケke コko サsa シsi スsu セse ソso タta チti ツtu テte トto
		ナna ニni ヌnu ネne ノno ハha ヒhi フhu ヘhe ホho マma ミmi ムmu メme モmo ヤya ユyu ヨyo
		ラra リri ルru レre ロro ワwa ヰi ヱe ヲo ンn ガga ギgi グgu ゲge ゴgo ザza ジzi ズzu ゼze ゾzo
		ダda ヂzi ヅzu デde ドdo バba ビbi ブbu ベbe ボbo パpa ピpi プpu ペpe ポpo ヴvu
		ャya ュyu ョyo ァa ィi ゥu ェe ォo`
	m := map[rune]string{}
	for entry := range strings.FieldsSeq(table) {
		runes := []rune(entry)
		m[runes[0]] = string(runes[1:])
	}
	return m
}()

// Romanize spells katakana in Kunrei letters, without length marks.
func Romanize(katakana string) string {
	var out []byte
	double := false
	for _, r := range katakana {
		syllable := syllables[r]
		if strings.ContainsRune("ャュョァィゥェォ", r) && len(out) > 1 {
			out = out[:len(out)-1]
		}
		if double && syllable != "" {
			out = append(out, syllable[0])
		}
		out, double = append(out, syllable...), r == 'ッ'
	}
	return string(out)
}

var (
	toKunrei = strings.NewReplacer("shi", "si", "sh", "sy", "tchi", "tti", "tch", "tty", "chi", "ti", "ch", "ty",
		"tsu", "tu", "fu", "hu", "ji", "zi", "jy", "zy", "j", "zy", "dzu", "zu", "du", "zu",
		"mb", "nb", "mm", "nm", "mp", "np")
	shortVowels = strings.NewReplacer("oou", "o", "ou", "o", "oo", "o", "uu", "u")
)

// RomajiKey is equal for the usual ways of spelling one Japanese name in Latin
// letters: Sato, SATOU, Satoh and Satō; Shinichi and Siniti.
func RomajiKey(word string) string {
	letters := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' {
			return r
		}
		return -1
	}, norm.NFD.String(strings.ToLower(word)))
	spelled := []byte(shortVowels.Replace(toKunrei.Replace(letters)))
	key := make([]byte, 0, len(spelled))
	for i, c := range spelled {
		lengthMark := c == 'h' && i > 0 && spelled[i-1] == 'o' &&
			(i+1 == len(spelled) || !strings.ContainsRune("aiueoy", rune(spelled[i+1])))
		if !lengthMark {
			key = append(key, c)
		}
	}
	return string(key)
}

// RomajiOutline is the set of a word's letters that RomajiKey never adds or takes away, so a word
// has the outline of its key. It is far cheaper, but known only for a word in ASCII.
func RomajiOutline(word []rune) (outline uint32, known bool) {
	const changeable = 1<<('c'-'a') | 1<<('d'-'a') | 1<<('f'-'a') | 1<<('h'-'a') | 1<<('j'-'a') | 1<<('m'-'a') |
		1<<('n'-'a') | 1<<('s'-'a') | 1<<('t'-'a') | 1<<('u'-'a') | 1<<('y'-'a') | 1<<('z'-'a')
	for _, r := range word {
		if r >= 0x80 {
			return 0, false
		}
		if IsLatin(r) {
			outline |= 1 << (r | 0x20 - 'a')
		}
	}
	return outline &^ changeable, true
}
