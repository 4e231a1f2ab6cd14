package names

import (
	"cmp"
	"embed"
	"strings"
	"sync"
	"unicode/utf8"

	"nanashi/internal/text"
)

//go:embed lists/*.txt
var lists embed.FS

// A Word is a name that can be written in every script of its language.
type Word struct {
	// Spelling is in kanji or in Latin letters.
	Spelling, Reading string
}

func (w Word) IsForeign() bool {
	return w.Spelling[0] < utf8.RuneSelf
}

// In writes w in a script. A foreign word has only Latin letters and katakana.
func (w Word) In(s Script) string {
	switch {
	case s == Latin && !w.IsForeign():
		return Hepburn(w.Reading)
	case s == Latin, s == Kanji && !w.IsForeign():
		return w.Spelling
	case s == Hiragana:
		return ToHiragana(w.Reading)
	}
	return w.Reading
}

// Keys returns the forms in which w could equal a real name, its sound first.
func (w Word) Keys() []string {
	return []string{text.RomajiKey(w.In(Latin)), Bare(w.Spelling), LargeKana.Replace(w.Reading)}
}

// A Kind is a list of names: surnames, or the given names of a sex.
type Kind uint8

const (
	Surnames Kind = iota
	Women
	Men
	Either
)

func ReadSections(file string) map[string][]Word {
	content, _ := lists.ReadFile("lists/" + file + ".txt") // It is embedded.
	sections, section := map[string][]Word{}, ""
	for line := range strings.Lines(string(content)) {
		switch line[0] {
		case '#':
		case '[':
			section = strings.Trim(line, "[]\r\n")
		default:
			for entry := range strings.FieldsSeq(line) {
				spelling := strings.TrimRightFunc(entry, text.IsKatakana)
				sections[section] = append(sections[section], Word{spelling, entry[len(spelling):]})
			}
		}
	}
	return sections
}

// listed holds what the lists say about the sounds and spellings of names.
type listed struct {
	// Japanese has the kinds of each spelling and sound, and foreign of each sound.
	Japanese, Foreign map[string][]Kind
	// Readings has the usual reading of a spelling in kanji.
	Readings map[string]string
	// Spellings has the Latin letters of a foreign name in katakana.
	Spellings map[string]string
}

var Common = sync.OnceValue(func() listed {
	l := listed{map[string][]Kind{}, map[string][]Kind{}, map[string]string{}, map[string]string{}}
	japanese, english := ReadSections("japanese"), ReadSections("english")
	for k, section := range []string{Surnames: "surnames", Women: "women", Men: "men", Either: "either"} {
		k := Kind(k)
		for _, w := range japanese[section] {
			l.Japanese[w.Spelling] = append(l.Japanese[w.Spelling], k)
			l.Japanese[SoundOf(w.Reading)] = append(l.Japanese[SoundOf(w.Reading)], k)
			l.Readings[w.Spelling] = w.Reading
		}
		for _, w := range english[section] {
			sound := text.RomajiKey(w.Spelling)
			l.Foreign[sound], l.Spellings[w.Reading] = append(l.Foreign[sound], k), w.Spelling
		}
	}
	for file, kinds := range map[string]map[string][]Kind{"japanese": l.Japanese, "english": l.Foreign} {
		sections := ReadSections(file)
		for k, section := range map[Kind]string{Women: "known women", Men: "known men"} {
			for _, w := range sections[section] {
				key := cmp.Or(text.RomajiKey(w.Spelling), w.Spelling)
				kinds[key] = append(kinds[key], k)
			}
		}
	}
	return l
})

// eachKanjiName visits the dictionary's names that are written in kanji.
func eachKanjiName(visit func(spelling, reading string, is text.WordKind)) {
	text.EachName(func(spelling, reading string, is text.WordKind) {
		if !strings.ContainsFunc(spelling, func(r rune) bool { return !text.IsKanji(r) }) {
			visit(spelling, reading, is)
		}
	})
}

// dictionarySounds says which kinds of those names sound so. Many share a reading, which is slow to spell.
var dictionarySounds = sync.OnceValue(func() map[string]text.WordKind {
	const about = 12_000
	readings, sounds := make(map[string]text.WordKind, about), make(map[string]text.WordKind, about)
	eachKanjiName(func(_, reading string, is text.WordKind) { readings[reading] |= is })
	for reading, is := range readings {
		sounds[SoundOf(reading)] |= is
	}
	return sounds
})

// Rare returns those of them that can be surrogates. Only a table with surrogates waits for it.
var Rare = sync.OnceValue(func() (rare [Either][]Word) {
	eachKanjiName(func(spelling, reading string, is text.WordKind) {
		k := Surnames
		if is == text.GivenName {
			k = SexByEnding(spelling)
		}
		// Names of one kanji or of four, old forms and ordinary words read oddly as a stranger's name.
		if n := utf8.RuneCountInString(spelling); k != Either && n >= 2 && n <= 3 && text.FoldString(spelling) == spelling &&
			text.Kinds(spelling)&(text.Ordinary|text.Country) == 0 && !strings.ContainsAny(reading, "ーァィゥェォヰヱヲヴ") {
			rare[k] = append(rare[k], Word{spelling, reading})
		}
	})
	return rare
})
