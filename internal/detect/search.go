package detect

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"nanashi/internal/lang/wordclass"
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
	s := &search{next: map[edge]int32{}, spellings: map[int32]spelling{}, sounds: map[string]spelling{}}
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
		s.sounds[key] = sp
	}
}

// plain makes letter case and the two kana scripts equal.
func plain(r rune) rune { return text.ToKatakana(unicode.ToLower(r)) }

// plainRunes returns a value's letters and digits, made plain.
func plainRunes(value string) (runes []rune) {
	for _, r := range value {
		if text.IsWordy(r) {
			runes = append(runes, plain(r))
		}
	}
	return runes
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

// appendSpellings matches those that start at i. It skips spaces and punctuation
// inside a value: 山田・太郎, 090 0000 1234.
func (s *search) appendSpellings(found []record.Span, p *passage, i int) []record.Span {
	for node, end := s.next[edge{0, plain(p.runes[i])}], i+1; node != 0; end++ {
		if sp, ok := s.spellings[node]; ok {
			found = p.appendMatch(found, i, end, sp)
		}
		end = p.overGap(end)
		node = s.next[edge{node, plain(p.at(end))}]
	}
	return found
}

// overGap skips as much space and punctuation as may stand inside a value.
func (p *passage) overGap(at int) int {
	const widestGap = 2
	for gap := 0; gap < widestGap && strings.ContainsRune(" ・-.,'()=&#/@_:+、「」", p.at(at)); gap++ {
		at++
	}
	return at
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

func (p *passage) appendMatch(found []record.Span, start, end int, sp spelling) []record.Span {
	span := record.Span{Start: start, End: end, Label: sp.label, Score: 0.9, Reason: record.ByRepetition}
	if sp.stated {
		span.Score, span.Reason = 1, record.BySubject
	}
	for _, other := range nearby(p.findings, span) {
		// The usual case, which needs no second look at the words.
		if other.Reason == record.ByModel && other.Contains(span) && other.Label.IsIdentifier() && other.Score >= confident && (other.Len() == span.Len() || !sp.stated) {
			return append(found, span)
		}
	}
	if !p.isWholeWord(span) {
		return found
	}
	if p.isAmbiguous(span, sp) && (!isNamed(sp.label) || !p.suggestsName(span)) {
		// A person took just this word for an identifier, so it is proposed, though it may be an everyday one here.
		if !isNamed(sp.label) || p.textOf(span) != sp.marked || !p.standsAlone(span) {
			return found
		}
		span.Score = ruleThreshold
	}
	return append(found, span)
}

// standsAlone keeps a single character or a number that a person marked out of compounds and values: 東病棟, 一日, B群.
func (p *passage) standsAlone(span record.Span) bool {
	word := p.runes[span.Start:span.End]
	if text.IsKanji(word[0]) {
		return len(word) > 1 || !text.IsKanji(p.at(span.Start-1)) && !text.IsKanji(p.at(span.End)) && !text.IsDigit(p.at(span.Start-1))
	}
	return len(word) > 1 && slices.ContainsFunc(word, unicode.IsLetter)
}

// isAmbiguous reports whether a match could as well be an ordinary word or number.
func (p *passage) isAmbiguous(span record.Span, sp spelling) bool {
	word := p.runes[span.Start:span.End]
	first := word[0]
	switch {
	case !isNamed(sp.label) && sp.label != record.Rare:
		// A short number is also a dose or a lab value, as is a value broken by a decimal point.
		return len(sp.runes) < 5 || slices.Contains(word, '.') && sp.label == record.ID
	case len(word) == 1 || text.IsDigit(first) && len(word) < 5:
		return true
	case text.IsLatin(first):
		lower := []rune(strings.ToLower(string(word)))
		capitalised := unicode.IsUpper(first) && unicode.IsLower(word[1])
		everyday := wordclass.Lookup(lower).Everyday()
		return !capitalised && (everyday || len(word) < 4) || everyday && (sp.guessed || !sp.stated && p.opensSentence(span))
	case text.IsKana(first) && len(word) == 2:
		return true
	case sp.stated && !sp.guessed && !text.IsHiragana(first):
		return false
	}
	words := p.words(span)
	return len(word) < 5 && !slices.ContainsFunc(words, func(w text.Word) bool { return w.Kind != text.Ordinary }) &&
		(len(words) == 1 || text.IsHiragana(first) && (text.IsHiragana(p.at(span.Start-1)) || text.IsKanji(p.at(span.Start-1))))
}

func (p *passage) opensSentence(span record.Span) bool {
	return span.Start == 0 || p.at(span.Start-1) == '\n' || strings.ContainsRune(".!?", p.at(span.Start-2))
}

// joinNameParts makes one span of a surname and a given name that were found apart.
func joinNameParts(p *passage, found []record.Span) []record.Span {
	var joined []record.Span
	for _, span := range merge(found) {
		last := len(joined) - 1
		if last >= 0 && span.Label == record.Name && joined[last].Label == record.Name &&
			(joined[last].End == span.Start || joined[last].End+1 == span.Start && p.runes[span.Start-1] == ' ' && text.IsLatin(p.runes[span.Start])) {
			joined[last].End = span.End
			continue
		}
		joined = append(joined, span)
	}
	return joined
}
