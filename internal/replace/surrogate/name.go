package surrogate

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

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
	if n == nil || len(n.parts) == 1 && n.parts[0].guessed && n.parts[0].twins == nil {
		// The cast may know better by now where to cut it.
		again := readName(original, unsure, s.Cast)
		if n == nil || len(again.parts) > 1 {
			n = again
			s.avoid(n.keys())
			s.decideLanguage(n)
		}
	}
	picks := s.cast(n)
	if len(picks) < len(n.parts) || len(n.parts)+len(n.initials) == 0 {
		return ""
	}
	letters := s.initials(n, picks)
	var out strings.Builder
	for _, p := range n.pieces {
		var written string
		switch i := slices.Index(n.parts, p); {
		case p.script == unreadable:
			written = p.text
		case i < 0:
			written, letters = inCaseOf(p.text, letters[:1]), letters[1:]
		case p.script == latin:
			written = inCaseOf(p.text, picks[i].word().in(latin))
		default:
			written = picks[i].word().in(p.script)
		}
		out.WriteString(inWidthOf(p.written, written))
	}
	return out.String()
}

// cast returns the word for each part, or fewer if no word is free.
func (s *Scene) cast(n *name) []pick {
	var picks []pick
	for _, p := range n.parts {
		chosen, ok := s.wordFor(p)
		if !ok {
			return picks
		}
		picks = append(picks, chosen)
	}
	family := slices.IndexFunc(n.parts, func(p *part) bool { return p.role == surname })
	own := slices.IndexFunc(n.parts, func(p *part) bool { return p.role == given })
	if family >= 0 && own >= 0 {
		s.noteInitials(n.parts[family], n.parts[own], picks[family], picks[own])
	}
	return picks
}

// spoken returns the ways to say a part: its twins or, failing those, its readings.
func (p *part) spoken() []*part {
	switch {
	case p.script != kanji:
		return append([]*part{p}, p.twins...)
	case p.twins != nil:
		return p.twins
	}
	return p.readings()
}

// wordFor returns the word that stands for a part in any script, choosing one if need be.
func (s *Scene) wordFor(p *part) (pick, bool) {
	spoken := p.spoken()
	chosen, ok := s.recall(p, spoken)
	if !ok {
		key, pool := p.text, surnames
		if len(spoken) > 0 {
			key = cmp.Or(spoken[0].sound(), key)
		}
		if p.role == given {
			pool = p.apparentSex()
		}
		if chosen, ok = s.choose(pool, p.foreign, "name "+key, func(w word) bool { return w.suits(p.text) }); !ok {
			return 0, false
		}
		if p.guessed {
			s.set(chosen.notes(), roleGuessed)
		}
	}
	if p.guessed && s.value(chosen.notes())&roleGuessed == 0 && !s.remembers(p.slot(p.role)) && s.remembers(p.slot(p.role.other())) {
		return chosen, true // The guess was wrong, and must not be remembered.
	}
	s.remember(p.slot(p.role), uint32(chosen))
	if p.script == kanji {
		s.mark(chosen.notes(), hasKanji)
	}
	for _, form := range spoken {
		s.remember(form.slot(p.role), uint32(chosen))
		s.remember(slotOf(aboutSound, uint32(p.role), form.sound()), uint32(chosen))
		if form.script != latin {
			s.mark(chosen.notes(), hasKana)
		}
	}
	return chosen, true
}

// notes is the slot of what is known of a word's original.
func (p pick) notes() slot { return slotOf(aboutTaken, 0, text.RomajiKey(p.word().in(latin))) }

// recall finds the word of a part that was met before in any script. 阿部 and
// 安部 are different people, and so are ユキ and ユウキ, though they sound alike.
func (s *Scene) recall(p *part, spoken []*part) (pick, bool) {
	for _, r := range []role{p.role, p.role.other()} {
		find := func(at slot, unless uint32) (pick, bool) {
			value, ok := s.find(at)
			if !ok {
				return 0, false
			}
			chosen := pick(value)
			notes := s.value(chosen.notes())
			return chosen, notes&unless == 0 && (r == p.role || p.guessed || notes&roleGuessed != 0) &&
				(p.script != kanji || !chosen.word().isForeign())
		}
		if chosen, ok := find(p.slot(r), 0); ok {
			return chosen, true
		}
		var unless uint32
		if p.script == kanji {
			unless = hasKanji
		}
		for _, form := range spoken {
			if chosen, ok := find(form.slot(r), unless); ok {
				return chosen, true
			}
			if chosen, ok := find(slotOf(aboutSound, uint32(r), form.sound()), unless|hasKana); ok {
				return chosen, true
			}
		}
	}
	return 0, false
}

// initial returns the capital with which a part begins in Latin letters, if that is known.
func (p *part) initial() string {
	spoken := p.spoken()
	switch {
	case len(spoken) == 0 || spoken[0].sound() == "":
		return ""
	case spoken[0].script == latin:
		return string(unicode.ToUpper([]rune(spoken[0].text)[0]))
	}
	if spelling := common().spellings[spoken[0].text]; spelling != "" && p.foreign {
		return spelling[:1]
	}
	return hepburn(toKatakana(spoken[0].text))[:1]
}

// noteInitials remembers a person's initials in both orders, and each beside the other part.
func (s *Scene) noteInitials(family, own *part, newFamily, newOwn pick) {
	f, o := family.initial(), own.initial()
	if f == "" || o == "" {
		return
	}
	newF, newO := uint32(newFamily.word().in(latin)[0]), uint32(newOwn.word().in(latin)[0])
	s.remember(slotOf(aboutInitials, 0, o+f), newO|newF<<8)
	s.remember(slotOf(aboutInitials, 0, f+o), newF|newO<<8)
	s.remember(slotOf(aboutInitials, 0, f), newF)
	s.remember(slotOf(aboutInitials, uint32(newFamily)+1, o), newO)
	s.remember(slotOf(aboutInitials, uint32(newOwn)+1, f), newF)
}

// initials returns a capital for each initial of a name whose parts got picks.
func (s *Scene) initials(n *name, picks []pick) string {
	const usualInitials = "AACDEHHJKKKMMMNRSSSTTYY"
	if len(n.initials) == 0 {
		return ""
	}
	var original string
	for _, p := range n.initials {
		original += strings.ToUpper(p.text)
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
		if letters := string([]byte{byte(packed), byte(packed >> 8)}[:len(n.initials)]); isFree(letters) {
			return letters
		}
	}
	letters, dice := make([]byte, len(n.initials)), s.dice("initials "+original, beside)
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
