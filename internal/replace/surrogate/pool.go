package surrogate

import (
	"cmp"
	"embed"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

//go:embed lists/*.txt
var lists embed.FS

// A word is a name that can be written in every script of its language.
type word struct {
	// spelling is in kanji or in Latin letters.
	spelling, reading string
}

func (w word) isForeign() bool {
	return w.spelling[0] < utf8.RuneSelf
}

// in writes w in a script. A foreign word has only Latin letters and katakana.
func (w word) in(s script) string {
	switch {
	case s == latin && !w.isForeign():
		return hepburn(w.reading)
	case s == latin, s == kanji && !w.isForeign():
		return w.spelling
	case s == hiragana:
		return toHiragana(w.reading)
	}
	return w.reading
}

// keys returns the forms in which w could equal a real name, its sound first.
func (w word) keys() []string {
	return []string{text.RomajiKey(w.in(latin)), bare(w.spelling), largeKana.Replace(w.reading)}
}

// A kind is one of the pools of a language.
type kind uint8

const (
	surnames kind = iota
	women
	men
	either
	facilities
	prefectures
	places
	kindCount
)

// A pool numbers its words: first the common ones, then the rare ones, then
// those composed of a head and a tail, and last those with a middle too.
type pool struct {
	common                []word
	rare                  func() []word
	heads, middles, tails []word
}

// pools holds the Japanese pools, then the foreign ones.
var pools = sync.OnceValue(func() (all [2 * kindCount]*pool) {
	for language, file := range []string{"japanese", "english"} {
		sections := readSections(file)
		add := func(k kind, common, composed string) {
			all[language*int(kindCount)+int(k)] = &pool{
				common: sections[common], rare: func() []word { return nil },
				heads: sections[composed+" heads"], middles: sections[composed+" middles"], tails: sections[composed+" tails"],
			}
		}
		add(surnames, "surnames", "surnames")
		add(women, "women", "women")
		add(men, "men", "men")
		add(either, "either", "men")
		add(facilities, "facilities", "surnames")
		add(prefectures, "prefectures", "surnames")
		add(places, "", "surnames")
	}
	all[surnames].rare = func() []word { return dictionary().rare[surnames] }
	all[women].rare = func() []word { return dictionary().rare[women] }
	all[men].rare = func() []word { return dictionary().rare[men] }
	return all
})

func readSections(file string) map[string][]word {
	content, _ := lists.ReadFile("lists/" + file + ".txt") // It is embedded.
	sections, section := map[string][]word{}, ""
	for line := range strings.Lines(string(content)) {
		switch line[0] {
		case '#':
		case '[':
			section = strings.Trim(line, "[]\r\n")
		default:
			for entry := range strings.FieldsSeq(line) {
				spelling := strings.TrimRightFunc(entry, text.IsKatakana)
				sections[section] = append(sections[section], word{spelling, entry[len(spelling):]})
			}
		}
	}
	return sections
}

// A pick is a word of a pool in 32 bits: the pool, the tier and a number in it.
type pick uint32

// The tiers of a pool, from the most usual.
const (
	commonTier = iota
	rareTier
	pairTier
	tripleTier
	tierCount
)

func (p pick) word() word {
	from, n := pools()[p>>26], int(p&(1<<24-1))
	switch p >> 24 & 3 {
	case commonTier:
		return from.common[n]
	case rareTier:
		return from.rare()[n]
	}
	head, tail, middle := from.heads[n%len(from.heads)], from.tails[n/len(from.heads)%len(from.tails)], word{}
	if p>>24&3 == tripleTier {
		middle = from.middles[n/len(from.heads)/len(from.tails)]
	}
	return word{head.spelling + middle.spelling + tail.spelling, head.reading + middle.reading + tail.reading}
}

// roll draws a number in a tier, or reports that the tier is empty.
func (p *pool) roll(dice *rand.Rand, tier int) (int, bool) {
	size := len(p.heads) * len(p.tails)
	switch tier {
	case commonTier:
		if len(p.common) == 0 {
			return 0, false
		}
		// The lesser of two draws favours the front of the list.
		return min(dice.IntN(len(p.common)), dice.IntN(len(p.common))), true
	case rareTier:
		size = len(p.rare())
	case tripleTier:
		size *= len(p.middles)
	}
	if size == 0 {
		return 0, false
	}
	return dice.IntN(size), true
}

// choose takes a free word that fits, from the most usual tier
// that has one. key decides the dice.
func (s *Scene) choose(k kind, foreign bool, key string, fits func(word) bool) (pick, bool) {
	const (
		attemptsInTier = 24
		// One name in so many starts with the rare ones, which a population has too.
		rareOneIn = 6
	)
	index := int(k)
	if foreign {
		index += int(kindCount)
	}
	from, dice, first := pools()[index], s.dice(key, uint32(k)), commonTier
	if k <= men && !foreign && dice.IntN(rareOneIn) == 0 {
		first = rareTier
	}
	for tier := first; tier < tierCount; tier++ {
		for range attemptsInTier {
			n, ok := from.roll(dice, tier)
			if !ok {
				break
			}
			p := pick(index<<26 | tier<<24 | n)
			w := p.word()
			// Most words fail here once a project is large, and this test is the quickest.
			if s.isReal(strings.ToLower(w.spelling)) || s.isReal(w.reading) {
				continue
			}
			if keys := w.keys(); s.areFree(aboutTaken, keys) && fits(w) {
				s.take(aboutTaken, keys[:2]) // The sound stands for the reading too.
				return p, true
			}
		}
	}
	return 0, false
}

// suits reports whether w is well formed, shows nothing of the original and
// reads as no clinical term.
func (w word) suits(original string) bool {
	spelling, original := bare(w.spelling), bare(original)
	if runes := []rune(spelling); !w.isForeign() && len(slices.Compact(runes)) < len(runes) {
		return false
	}
	if strings.Contains(spelling, original) || strings.Contains(original, spelling) {
		return false
	}
	return !looksProtected(w.in(latin)) && !looksProtected(w.reading) && !looksProtected(w.spelling) && !isEponym(w.spelling)
}

// isEponym reports whether a name, such as 川崎 or 橋本, is known for a disease.
func isEponym(name string) bool {
	return slices.ContainsFunc(lexicon.Protected([]rune(name+"病")), func(s record.Span) bool { return s.Start == 0 && s.Reason == record.ByProtected })
}

func looksProtected(s string) bool { return len(lexicon.Protected(text.Fold(s).Runes)) > 0 }

// listed holds what the lists say about the sounds and spellings of names.
type listed struct {
	// japanese has the kinds of each spelling and sound, and foreign of each sound.
	japanese, foreign map[string][]kind
	// readings has the usual reading of a spelling in kanji.
	readings map[string]string
	// spellings has the Latin letters of a foreign name in katakana.
	spellings map[string]string
}

var common = sync.OnceValue(func() listed {
	l := listed{map[string][]kind{}, map[string][]kind{}, map[string]string{}, map[string]string{}}
	for k := surnames; k <= either; k++ {
		for _, w := range pools()[k].common {
			l.japanese[w.spelling] = append(l.japanese[w.spelling], k)
			l.japanese[soundOf(w.reading)] = append(l.japanese[soundOf(w.reading)], k)
			l.readings[w.spelling] = w.reading
		}
		for _, w := range pools()[kindCount+k].common {
			sound := text.RomajiKey(w.spelling)
			l.foreign[sound], l.spellings[w.reading] = append(l.foreign[sound], k), w.spelling
		}
	}
	for file, kinds := range map[string]map[string][]kind{"japanese": l.japanese, "english": l.foreign} {
		sections := readSections(file)
		for k, section := range map[kind]string{women: "known women", men: "known men"} {
			for _, w := range sections[section] {
				key := cmp.Or(text.RomajiKey(w.spelling), w.spelling)
				kinds[key] = append(kinds[key], k)
			}
		}
	}
	return l
})

// dictionaryNames holds the dictionary's names that are written in kanji.
type dictionaryNames struct {
	sounds map[string]text.WordKind
	rare   [either][]word
}

var dictionary = sync.OnceValue(func() dictionaryNames {
	d := dictionaryNames{sounds: map[string]text.WordKind{}}
	text.EachName(func(spelling, reading string, is text.WordKind) {
		if strings.ContainsFunc(spelling, func(r rune) bool { return !text.IsKanji(r) }) {
			return
		}
		d.sounds[soundOf(reading)] |= is
		k := surnames
		if is == text.GivenName {
			k = sexByEnding(spelling)
		}
		// Names of one kanji or of four, old forms and ordinary words read oddly as a stranger's name.
		if n := utf8.RuneCountInString(spelling); k != either && n >= 2 && n <= 3 && fold(spelling) == spelling &&
			text.Kinds(spelling)&(text.Ordinary|text.Country) == 0 && !strings.ContainsAny(reading, "ーァィゥェォヰヱヲヴ") {
			d.rare[k] = append(d.rare[k], word{spelling, reading})
		}
	})
	return d
})
