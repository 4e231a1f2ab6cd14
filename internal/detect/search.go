package detect

import (
	"cmp"
	"strings"
	"unicode"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A search finds a subject's known values in free text: whole or by surname or
// given name alone, in kanji, kana and romaji.
type search struct {
	// next is a trie of the spellings, whose root is node 0.
	next map[edge]int32
	// spellings is keyed by the node at which each ends.
	spellings map[int32]spelling
	// sounds is keyed by the text.RomajiKey of each part of a name.
	sounds map[string]spelling
	// outlines has the text.RomajiOutline of each of sounds.
	outlines map[uint32]bool
	// kanaOnly is set if a name is known by its sound, so that its kanji must be sought by theirs.
	kanaOnly bool
}

type edge struct {
	from int32
	by   rune
}

// A spelling is one way in which a known value may be written.
type spelling struct {
	// runes are plain, without spaces or punctuation.
	runes  []rune
	label  record.Label
	stated bool
	// guessed is set for a reading taken from the dictionary, which has several.
	guessed bool
	// marked is the very spelling that a person marked, if one did.
	marked string
}

func newSearch(values []record.Value) *search {
	s := &search{next: map[edge]int32{}, spellings: map[int32]spelling{}, sounds: map[string]spelling{}, outlines: map[uint32]bool{}}
	for _, v := range values {
		s.addValue(v)
	}
	return s
}

func (s *search) addValue(v record.Value) {
	base := spelling{label: v.Label, stated: v.Stated}
	parts := []string{v.Text}
	if v.Label == record.Name {
		if parts = nameParts(v.Text); len(parts) == 0 {
			return
		}
		s.addName(parts, base)
		// The digits of a name such as kmakabe49 belong to it.
		for word := range strings.FieldsSeq(v.Text) {
			if strings.ContainsFunc(word, unicode.IsDigit) && strings.ContainsFunc(word, text.IsLatin) {
				s.add(word, base)
			}
		}
	}
	s.add(strings.Join(parts, ""), base)
}

func (s *search) addName(parts []string, base spelling) {
	readings := make([][]string, len(parts))
	for i, part := range parts {
		s.add(part, base)
		s.kanaOnly = s.kanaOnly || isKanaWord(part)
		sound := base
		sound.guessed = !isKanaWord(part)
		readings[i] = readingsOf(part)
		for _, reading := range readings[i] {
			s.add(reading, sound)
			s.addSound(text.Romanize(reading), sound)
		}
		if text.IsLatin([]rune(part)[0]) {
			s.addSound(part, base)
		}
	}
	if len(parts) != 2 {
		return
	}
	s.add(parts[1]+parts[0], base)
	for _, surname := range readings[0] {
		for _, given := range readings[1] {
			s.add(surname+given, base)
			s.addSound(text.Romanize(surname+given), base)
			s.addSound(text.Romanize(given+surname), base)
		}
	}
}

func (s *search) add(value string, sp spelling) {
	if sp.runes = plainRunes(value); len(sp.runes) == 0 {
		return
	}
	var node int32
	for _, r := range sp.runes {
		step := edge{node, r}
		if node = s.next[step]; node == 0 {
			node = int32(len(s.next) + 1)
			s.next[step] = node
		}
	}
	if same, ok := s.spellings[node]; ok {
		if !sp.stated || same.stated {
			sp.label, sp.stated = same.label, same.stated
		}
		sp.guessed, sp.marked = sp.guessed && same.guessed, cmp.Or(sp.marked, same.marked)
	}
	s.spellings[node] = sp
}

func (s *search) addSound(romaji string, sp spelling) {
	if key := text.RomajiKey(romaji); len(key) > 1 && !s.sounds[key].stated {
		outline, _ := text.RomajiOutline([]rune(key))
		s.sounds[key], s.outlines[outline] = sp, true
	}
}

func (s *search) find(p *passage) []record.Span { return joinNameParts(p, s.matches(p)) }

// matches returns every spelling found, of which some overlap.
func (s *search) matches(p *passage) []record.Span {
	if len(s.spellings) == 0 {
		return nil
	}
	var found []record.Span
	for i, r := range p.runes {
		if text.SameRun(p.at(i-1), r) {
			continue
		}
		found = s.appendSpellings(found, p, i)
		if len(s.sounds) > 0 {
			found = s.appendSounds(found, p, i)
		}
	}
	return found
}

func (s *search) appendSpellings(found []record.Span, p *passage, start int) []record.Span {
	var node int32
	p.walk(start, func(last rune, span record.Span) bool {
		if node = s.next[edge{node, last}]; node == 0 {
			return false
		}
		if sp, ok := s.spellings[node]; ok {
			found = p.appendMatch(found, span.Start, span.End, sp)
		}
		return true
	})
	return found
}

// appendSounds matches the word at i by how it sounds: a Latin word by its
// romaji, and a Japanese name by its readings.
func (s *search) appendSounds(found []record.Span, p *passage, i int) []record.Span {
	switch r := p.runes[i]; {
	case text.IsLatin(r):
		end := i + 1
		for text.IsLatin(p.at(end)) {
			end++
		}
		if outline, known := text.RomajiOutline(p.runes[i:end]); known && !s.outlines[outline] {
			break
		}
		if sp, ok := s.sounds[text.RomajiKey(string(p.runes[i:end]))]; ok {
			found = p.appendMatch(found, i, end, sp)
		}
	case text.IsKanji(r) && s.kanaOnly:
		const longestName = 4
		text.Entries(string(p.runes[i:min(len(p.runes), i+longestName)]), func(length int, kind text.WordKind) {
			if kind&(text.Surname|text.GivenName) == 0 {
				return
			}
			for _, sound := range soundsOf(string(p.runes[i : i+length])) {
				if sp, ok := s.sounds[sound]; ok && !sp.guessed {
					sp.guessed = true
					found = p.appendMatch(found, i, i+length, sp)
				}
			}
		})
	}
	return found
}
