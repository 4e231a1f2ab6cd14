package surrogate

import (
	"cmp"
	"slices"
	"strings"

	"nanashi/internal/lang/names"

	"nanashi/internal/text"
)

// What a cast knows of the original that a word stands for.
const (
	hasKanji uint32 = 1 << iota
	hasKana
	roleGuessed
)

// person writes the surrogate of a name, or nothing.
func (s *Scene) person(original string) string {
	n := s.names[original]
	if n == nil || len(n.Parts) == 1 && n.Parts[0].Guessed && n.Parts[0].Twins == nil {
		// The cast may know better by now where to cut it.
		again := names.ReadName(original, names.Unsure, s.Cast)
		if n == nil || len(again.Parts) > 1 {
			n = again
			s.avoid(n.Keys())
			s.decideLanguage(n)
		}
	}
	picks := s.cast(n)
	if len(picks) < len(n.Parts) || len(n.Parts)+len(n.Initials) == 0 {
		return ""
	}
	letters := s.initials(n, picks)
	var out strings.Builder
	for _, p := range n.Pieces {
		var written string
		switch i := slices.Index(n.Parts, p); {
		case p.Script == names.Unreadable:
			written = p.Text
		case i < 0:
			written, letters = inCaseOf(p.Text, letters[:1]), letters[1:]
		case p.Script == names.Latin:
			written = inCaseOf(p.Text, picks[i].word().In(names.Latin))
		default:
			written = picks[i].word().In(p.Script)
		}
		out.WriteString(inWidthOf(p.Written, written))
	}
	return out.String()
}

// cast returns the word for each part, or fewer if no word is free.
func (s *Scene) cast(n *names.Name) []pick {
	var picks []pick
	for _, p := range n.Parts {
		chosen, ok := s.wordFor(p)
		if !ok {
			return picks
		}
		picks = append(picks, chosen)
		s.trail.note(uint32(chosen))
	}
	family := slices.IndexFunc(n.Parts, func(p *names.Part) bool { return p.Role == names.Surname })
	own := slices.IndexFunc(n.Parts, func(p *names.Part) bool { return p.Role == names.Given })
	if family >= 0 && own >= 0 {
		s.noteInitials(n.Parts[family], n.Parts[own], picks[family], picks[own])
	}
	return picks
}

// wordFor returns the word that stands for a part in any script, choosing one if need be.
func (s *Scene) wordFor(p *names.Part) (pick, bool) {
	spoken := p.Spoken()
	chosen, ok := s.trail.nextPick()
	if ok {
		s.take(aboutTaken, slices.DeleteFunc(chosen.word().Keys()[:2], func(key string) bool { return s.remembers(slotOf(aboutTaken, 0, key)) }))
		// The pool tells what the part was taken for in its place.
		p.Role, p.Guessed = map[bool]names.Role{true: names.Surname, false: names.Given}[chosen.kind() == names.Surnames], false
	} else {
		chosen, ok = s.recall(p, spoken)
	}
	if !ok {
		key, pool := p.Text, names.Surnames
		if len(spoken) > 0 {
			key = cmp.Or(spoken[0].Sound(), key)
		}
		if p.Role == names.Given {
			pool = p.ApparentSex()
		}
		if chosen, ok = s.choose(pool, p.Foreign, "name "+key, func(w names.Word) bool { return suits(w, p.Text) }); !ok {
			return 0, false
		}
		if p.Guessed {
			s.set(chosen.notes(), roleGuessed)
		}
	}
	if p.Guessed && s.value(chosen.notes())&roleGuessed == 0 && !s.remembers(slotOfPart(p, p.Role)) && s.remembers(slotOfPart(p, p.Role.Other())) {
		return chosen, true // The guess was wrong, and must not be remembered.
	}
	s.remember(slotOfPart(p, p.Role), uint32(chosen))
	if p.Script == names.Kanji {
		s.mark(chosen.notes(), hasKanji)
	}
	for _, form := range spoken {
		s.remember(slotOfPart(form, p.Role), uint32(chosen))
		s.remember(slotOf(aboutSound, uint32(p.Role), form.Sound()), uint32(chosen))
		if form.Script != names.Latin {
			s.mark(chosen.notes(), hasKana)
		}
	}
	return chosen, true
}

// notes is the slot of what is known of a word's original.
func (p pick) notes() slot { return slotOf(aboutTaken, 0, text.RomajiKey(p.word().In(names.Latin))) }

// recall finds the word of a part that was met before in any script. 阿部 and
// 安部 are different people, and so are ユキ and ユウキ, though they sound alike.
func (s *Scene) recall(p *names.Part, spoken []*names.Part) (pick, bool) {
	for _, r := range []names.Role{p.Role, p.Role.Other()} {
		find := func(at slot, unless uint32) (pick, bool) {
			value, ok := s.find(at)
			if !ok {
				return 0, false
			}
			chosen := pick(value)
			notes := s.value(chosen.notes())
			return chosen, notes&unless == 0 && (r == p.Role || p.Guessed || notes&roleGuessed != 0) &&
				(p.Script != names.Kanji || !chosen.word().IsForeign())
		}
		if chosen, ok := find(slotOfPart(p, r), 0); ok {
			return chosen, true
		}
		var unless uint32
		if p.Script == names.Kanji {
			unless = hasKanji
		}
		for _, form := range spoken {
			if chosen, ok := find(slotOfPart(form, r), unless); ok {
				return chosen, true
			}
			if chosen, ok := find(slotOf(aboutSound, uint32(r), form.Sound()), unless|hasKana); ok {
				return chosen, true
			}
		}
	}
	return 0, false
}

// noteInitials remembers a person's initials in both orders, and each beside the other part.
func (s *Scene) noteInitials(family, own *names.Part, newFamily, newOwn pick) {
	f, o := family.Initial(), own.Initial()
	if f == "" || o == "" {
		return
	}
	newF, newO := uint32(newFamily.word().In(names.Latin)[0]), uint32(newOwn.word().In(names.Latin)[0])
	s.remember(slotOf(aboutInitials, 0, o+f), newO|newF<<8)
	s.remember(slotOf(aboutInitials, 0, f+o), newF|newO<<8)
	s.remember(slotOf(aboutInitials, 0, f), newF)
	s.remember(slotOf(aboutInitials, uint32(newFamily)+1, o), newO)
	s.remember(slotOf(aboutInitials, uint32(newOwn)+1, f), newF)
}

// initials returns a capital for each initial of a name whose parts got picks.
func (s *Scene) initials(n *names.Name, picks []pick) string {
	const usualInitials = "AACDEHHJKKKMMMNRSSSTTYY"
	if len(n.Initials) == 0 {
		return ""
	}
	var original string
	for _, p := range n.Initials {
		original += strings.ToUpper(p.Text)
	}
	var beside uint32
	if len(picks) > 0 {
		beside = uint32(picks[0]) + 1
	}
	at := slotOf(aboutInitials, beside, original)
	isFree := func(letters string) bool {
		return len(picks) > 0 || letters != original && !s.isReal(strings.ToLower(letters))
	}
	if packed, ok := s.find(at); ok {
		if letters := string([]byte{byte(packed), byte(packed >> 8)}[:len(n.Initials)]); isFree(letters) {
			return letters
		}
	}
	letters, dice := make([]byte, len(n.Initials)), s.dice("initials "+original, beside)
	for range 64 {
		for i := range letters {
			letters[i] = oneOf(dice, []byte(usualInitials))
		}
		if string(letters) != original && isFree(string(letters)) {
			break
		}
	}
	return string(letters)
}

// meetPeople reads the record's names and gives surrogates to the full ones, so
// that a part or initials agree with a full name that comes later.
func (s *Scene) meetPeople(mentions []names.Mention) {
	var people []names.Person
	s.names, people = names.ReadAll(mentions, s.Cast)
	for _, p := range people {
		s.avoid(p.Keys())
		s.decideLanguage(p.Name)
	}
	// Kanji go first, since they tell apart those who sound alike.
	for _, inKanji := range []bool{true, false} {
		for _, p := range people {
			paired := slices.ContainsFunc(p.Parts, func(p *names.Part) bool { return p.Twins != nil })
			if (len(p.Parts) > 1 || paired) && (p.Parts[0].Script == names.Kanji) == inKanji {
				s.cast(p.Name)
			}
		}
	}
}

// decideLanguage marks the parts that get a foreign surrogate.
func (s *Scene) decideLanguage(n *names.Name) {
	isForeign := func(p *names.Part) bool { return p.LooksForeign() || p.Script == names.Latin && !p.IsRomaji() }
	isListedForeign := func(p *names.Part) bool { return p.Script == names.Latin && names.Common().Foreign[p.Sound()] != nil }
	foreign := slices.ContainsFunc(n.Parts, isForeign) || slices.ContainsFunc(n.Parts, isListedForeign)
	if !foreign && !s.japanese && len(n.Parts) > 0 && n.Parts[0].Script == names.Latin {
		// Many names of other languages can be read as romaji.
		known := len(slices.DeleteFunc(slices.Clone(n.Parts), func(p *names.Part) bool { return p.DictionaryKinds() == 0 }))
		foreign = known < 2
	}
	for _, p := range n.Parts {
		phonetic := p.Script == names.Latin || p.Script == names.Katakana
		p.Foreign = foreign && phonetic && (isForeign(p) || isListedForeign(p) || names.Common().Japanese[p.Sound()] == nil)
	}
}

// slotOfPart is where a cast remembers the part as it is written.
func slotOfPart(p *names.Part, r names.Role) slot {
	switch p.Script {
	case names.Kanji:
		return slotOf(aboutKanji, uint32(r), p.Text)
	case names.Latin:
		return slotOf(aboutSound, uint32(r), p.Sound())
	}
	return slotOf(aboutKana, uint32(r), names.LargeKana.Replace(names.ToKatakana(p.Text)))
}

// Knows reports whether the cast has met a part in a role.
func (c *Cast) Knows(p *names.Part, r names.Role) bool {
	return c.remembers(slotOfPart(p, r)) || c.remembers(slotOf(aboutSound, uint32(r), p.ListKey()))
}
