package filename

import (
	"slices"
	"strings"
	"sync"

	"nanashi/internal/text"
)

// notRomaji lists the words of ordinary file names that also spell a Japanese name.
var notRomaji = strings.Fields(`base date data demo home kanja karute kensa kiroku main made memo more name note page rate same site time`)

// isRomajiName reports whether word spells a Japanese name, or two run together.
func isRomajiName(word string) bool {
	const shortest, longest = 3, 24
	key := text.RomajiKey(word)
	if len(word) < shortest || len(key) > longest || slices.Contains(notRomaji, strings.ToLower(word)) {
		return false
	}
	if spellsName("", key) {
		return true
	}
	for at := shortest; at <= len(key)-shortest; at++ {
		if spellsName("", key[:at]) && spellsName("", key[at:]) {
			return true
		}
	}
	return false
}

// spellsName tries the katakana that the rest of a romaji key can stand for,
// with and without the long vowels that the key leaves out.
func spellsName(katakana, rest string) bool {
	// Few names are longer, and the ways to spell a word multiply with its length.
	const longest = 8 * len("ア")
	if len(katakana) > longest {
		return false
	}
	if rest == "" {
		return text.ReadingKinds(katakana) != 0
	}
	if len(rest) > 1 && rest[0] == rest[1] && !strings.Contains("aiueon", rest[:1]) {
		return spellsName(katakana+"ッ", rest[1:])
	}
	for length := 1; length <= min(3, len(rest)); length++ {
		for _, kana := range kanaByRomaji()[rest[:length]] {
			if spellsName(katakana+kana, rest[length:]) {
				return true
			}
		}
	}
	return false
}

// kanaByRomaji lists the ways to write each syllable of a text.RomajiKey.
var kanaByRomaji = sync.OnceValue(func() map[string][]string {
	syllables := strings.Split("アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワンガギグゲゴザジズゼゾダヅデドバビブベボパピプペポ", "")
	for _, first := range "キシチニヒミリギジビピ" {
		for _, glide := range "ャュョ" {
			syllables = append(syllables, string(first)+string(glide))
		}
	}
	kana := map[string][]string{}
	for _, syllable := range syllables {
		romaji := text.Romanize(syllable)
		kana[romaji] = append(kana[romaji], syllable)
		switch romaji[len(romaji)-1] {
		case 'o':
			kana[romaji] = append(kana[romaji], syllable+"ウ", syllable+"オ")
		case 'u':
			kana[romaji] = append(kana[romaji], syllable+"ウ")
		}
	}
	return kana
})
