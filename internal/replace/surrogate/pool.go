package surrogate

import (
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"nanashi/internal/lang/names"

	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// The pools of a language, after those of people.
const (
	facilities = names.Either + 1 + iota
	prefectures
	places
	kindCount
)

// A pool numbers its words: first the common ones, then the rare ones, then
// those composed of a head and a tail, and last those with a middle too.
type pool struct {
	common                []names.Word
	rare                  func() []names.Word
	heads, middles, tails []names.Word
}

// pools holds the Japanese pools, then the foreign ones.
var pools = sync.OnceValue(func() (all [2 * kindCount]*pool) {
	for language, file := range []string{"japanese", "english"} {
		sections := names.ReadSections(file)
		add := func(k names.Kind, common, composed string) {
			all[language*int(kindCount)+int(k)] = &pool{
				common: sections[common], rare: func() []names.Word { return nil },
				heads: sections[composed+" heads"], middles: sections[composed+" middles"], tails: sections[composed+" tails"],
			}
		}
		add(names.Surnames, "surnames", "surnames")
		add(names.Women, "women", "women")
		add(names.Men, "men", "men")
		add(names.Either, "either", "men")
		add(facilities, "facilities", "surnames")
		add(prefectures, "prefectures", "surnames")
		add(places, "", "surnames")
	}
	all[names.Surnames].rare = func() []names.Word { return names.Rare()[names.Surnames] }
	all[names.Women].rare = func() []names.Word { return names.Rare()[names.Women] }
	all[names.Men].rare = func() []names.Word { return names.Rare()[names.Men] }
	return all
})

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

func (p pick) kind() names.Kind { return names.Kind(p>>26) % kindCount }

func (p pick) exists() bool {
	return int(p>>26) < len(pools()) && int(p&(1<<24-1)) < pools()[p>>26].size(int(p>>24&3))
}

func (p *pool) size(tier int) int {
	switch tier {
	case commonTier:
		return len(p.common)
	case rareTier:
		return len(p.rare())
	case pairTier:
		return len(p.heads) * len(p.tails)
	}
	return len(p.heads) * len(p.tails) * len(p.middles)
}

func (p pick) word() names.Word {
	from, n := pools()[p>>26], int(p&(1<<24-1))
	switch p >> 24 & 3 {
	case commonTier:
		return from.common[n]
	case rareTier:
		return from.rare()[n]
	}
	head, tail, middle := from.heads[n%len(from.heads)], from.tails[n/len(from.heads)%len(from.tails)], names.Word{}
	if p>>24&3 == tripleTier {
		middle = from.middles[n/len(from.heads)/len(from.tails)]
	}
	return names.Word{Spelling: head.Spelling + middle.Spelling + tail.Spelling, Reading: head.Reading + middle.Reading + tail.Reading}
}

// roll draws a number in a tier, or reports that the tier is empty.
func (p *pool) roll(dice *rand.Rand, tier int) (int, bool) {
	switch size := p.size(tier); {
	case size == 0:
		return 0, false
	case tier == commonTier: // The lesser of two draws favours the front of the list.
		return min(dice.IntN(size), dice.IntN(size)), true
	default:
		return dice.IntN(size), true
	}
}

// choose takes a free word that fits, from the most usual tier
// that has one. key decides the dice.
func (s *Scene) choose(k names.Kind, foreign bool, key string, fits func(names.Word) bool) (pick, bool) {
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
	if k <= names.Men && !foreign && dice.IntN(rareOneIn) == 0 {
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
			if s.isReal(strings.ToLower(w.Spelling)) || s.isReal(w.Reading) {
				continue
			}
			if keys := w.Keys(); s.areFree(aboutTaken, keys) && fits(w) {
				s.take(aboutTaken, keys[:2]) // The sound stands for the reading too.
				return p, true
			}
		}
	}
	return 0, false
}

// suits reports whether w is well formed, shows nothing of the original and
// reads as no clinical term.
func suits(w names.Word, original string) bool {
	spelling, original := names.Bare(w.Spelling), names.Bare(original)
	if runes := []rune(spelling); !w.IsForeign() && len(slices.Compact(runes)) < len(runes) {
		return false
	}
	if strings.Contains(spelling, original) || strings.Contains(original, spelling) {
		return false
	}
	return !looksProtected(w.In(names.Latin)) && !looksProtected(w.Reading) && !looksProtected(w.Spelling) && !isEponym(w.Spelling)
}

// isEponym reports whether a name, such as 川崎 or 橋本, is known for a disease.
func isEponym(name string) bool {
	return slices.ContainsFunc(lexicon.Protected([]rune(name+"病")), func(s record.Span) bool { return s.Start == 0 && s.Reason == record.ByProtected })
}

func looksProtected(s string) bool { return len(lexicon.Protected(text.Fold(s).Runes)) > 0 }
