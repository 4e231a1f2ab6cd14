package tagger

import (
	"slices"
	"sort"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/lang/wordclass"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A unit is one position of the chain: a run of Latin letters, a run of digits,
// or any other single character. Japanese is tagged by character because the
// tokenizer is least right about the words that matter most, unknown names.
type unit struct {
	start, end int
	id         uint32 // hash of the unit in lower case
	shape      uint32
	script     script
	joint      joint
	word       int    // index of the word that holds the unit
	listed     uint32 // the dictionary's names that start, go on and end here
	rule, term uint32 // what the rules and the protected dictionary say
	level      uint32 // how sure the rule is
	number     int    // counts the number that holds the unit from 1
	caption    int    // index of the word that heads the unit's part of its line
}

// A joint says how a unit meets the one before it. Each has its own transitions.
type joint uint8

const (
	withinWord joint = iota
	betweenWords
	afterSpace
	afterGap // several spaces or a tab, as between columns
	jointCount
)

type script uint8

const (
	symbol script = iota
	kanji
	hiragana
	katakana
	latin
	digit
)

// A word is a tokenizer's word with what is known about it.
type word struct {
	first, last int // units
	id, tag     uint32
	form        uint32 // script, case and length
	kinds       uint32 // all that the dictionary takes it for, and its reading
	class       wordclass.Class
	fame        fame
	japanese    uint32 // 1 if class is numbered among the Japanese ones
}

// A passage is one window of text, ready for features.
type passage struct {
	runes, lower []rune
	units        []unit
	words        []word
	numbers      []number
	// described holds the features of the last number.
	described []uint32
	// style tells Japanese text from English in mixed, lower and upper case,
	// since a capital means something else in each.
	style uint32
	// topic is the commonest class among the rarer words. It tells a case report,
	// where a Latin word is a term, from news, where it is a company.
	topic uint32
	// personal says that a rule is sure of some identifier here.
	personal bool
}

const (
	japaneseStyle = iota
	mixedCaseStyle
	lowerCaseStyle
	upperCaseStyle
)

func newPassage(runes []rune, hints []record.Span) *passage { return new(passage).read(runes, hints) }

// read makes p the passage of another window, in the memory that it has.
func (p *passage) read(runes []rune, hints []record.Span) *passage {
	*p = passage{runes: runes, lower: p.lower[:0], units: p.units[:0], words: p.words[:0], numbers: p.numbers[:0], described: p.described[:0], style: styleOf(runes)}
	for _, r := range runes {
		p.lower = append(p.lower, text.ToLower(r))
	}
	p.cutUnits(runes)
	p.groupWords(runes)
	if p.style == japaneseStyle {
		p.markListed(runes)
	}
	p.markFamous()
	p.markHints(hints)
	p.personal = slices.ContainsFunc(hints, func(hint record.Span) bool { return hint.Label.IsIdentifier() && hint.Score >= 0.5 })
	p.markCaptions()
	p.findNumbers(hints)
	p.topic = p.commonestClass()
	return p
}

func (p *passage) commonestClass() uint32 {
	var counts [33]int
	var best uint32
	for _, w := range p.words {
		if class := w.class.Coarse(); w.class.Rarity() > 6 && w.japanese == bit(p.style == japaneseStyle) {
			if counts[class]++; counts[class] > max(2, counts[best]) {
				best = class
			}
		}
	}
	return mix(best, bit(p.style == japaneseStyle))
}

func styleOf(runes []rune) uint32 {
	if slices.ContainsFunc(runes, text.IsJapanese) {
		return japaneseStyle
	}
	var upper, lower int
	for _, r := range runes {
		if unicode.IsUpper(r) {
			upper++
		} else if unicode.IsLower(r) {
			lower++
		}
	}
	switch {
	case upper*100 <= lower:
		return lowerCaseStyle
	case upper > lower*3:
		return upperCaseStyle
	}
	return mixedCaseStyle
}

func (p *passage) isCapital(at int) bool { return p.runes[at] != p.lower[at] }

func scriptOf(r rune) script {
	switch {
	case text.IsLatin(r):
		return latin
	case text.IsDigit(r):
		return digit
	case text.IsHiragana(r):
		return hiragana
	case text.IsKatakana(r):
		return katakana
	case text.IsKanji(r):
		return kanji
	}
	return symbol
}

func (p *passage) cutUnits(runes []rune) {
	next := withinWord
	for i := 0; i < len(runes); i++ {
		if r := runes[i]; r != '\n' && unicode.IsSpace(r) {
			if next == afterSpace || r == '\t' {
				next = afterGap
			}
			next = max(next, afterSpace)
			continue
		}
		u := unit{start: i, script: scriptOf(runes[i]), joint: next}
		for i+1 < len(runes) && text.SameRun(runes[i], runes[i+1]) {
			i++
		}
		u.end, next = i+1, withinWord
		u.id, u.shape = wordclass.Hash(p.lower[u.start:u.end]), shapeOf(runes[u.start:u.end], u.script)
		if u.script == digit {
			u.id = u.shape // a number's value says little, and must not be memorised
		}
		p.units = append(p.units, u)
	}
}

func shapeOf(runes []rune, s script) uint32 {
	switch s {
	case symbol:
		return mix(uint32(s), uint32(runes[0]))
	case digit:
		return mix(uint32(s), uint32(min(len(runes), 9)), bit(runes[0] == '0'))
	case latin:
		rest := runes[1:]
		return mix(uint32(s), bit(unicode.IsUpper(runes[0])), bit(slices.ContainsFunc(rest, unicode.IsUpper)),
			bit(slices.ContainsFunc(rest, unicode.IsLower)))
	}
	return uint32(s)
}

func (p *passage) groupWords(runes []rune) {
	found := text.Words(runes)
	at, previous := 0, -1
	for i := range p.units {
		u := &p.units[i]
		for at < len(found) && found[at].End <= u.start {
			at++
		}
		held := at < len(found) && found[at].Start <= u.start
		// The tokenizer joins runs of symbols and splits runs of digits; units do neither.
		if !held || at != previous || u.script == symbol && found[at].Kind == 0 || u.joint != withinWord || p.units[i-1].script == symbol && found[at].Kind == 0 {
			u.joint = max(u.joint, betweenWords)
			w := word{first: i, tag: u.shape}
			if held && u.script <= katakana && (u.script != symbol || found[at].Kind != 0) {
				w.tag = mix(uint32(found[at].Tag), uint32(found[at].Kind))
			}
			p.words = append(p.words, w)
		}
		previous = -1
		if held {
			previous = at
		}
		u.word = len(p.words) - 1
		p.words[u.word].last = i
	}
	hashes, classes := make([]uint32, len(p.words)), make([]wordclass.Class, len(p.words))
	for i := range p.words {
		p.describe(&p.words[i])
		hashes[i] = p.words[i].id
	}
	wordclass.LookupAll(classes, hashes)
	for i := range p.words {
		if w := &p.words[i]; p.units[w.first].script != symbol && p.units[w.first].script != digit {
			w.class, w.japanese = classes[i], bit(p.units[w.first].script != latin)
		}
	}
}

func (p *passage) describe(w *word) {
	first, last := &p.units[w.first], &p.units[w.last]
	runes := p.lower[first.start:last.end]
	w.id, w.form = first.id, mix(first.shape, last.shape, uint32(min(len(runes), 7)))
	if w.last > w.first {
		w.id = wordclass.Hash(runes)
	}
	if (first.script == hiragana || first.script == katakana) && len(runes) > 1 {
		w.kinds = uint32(text.ReadingKinds(string(runes))) << 8
	}
}

// markListed notes the dictionary's names and places wherever they could be
// read, since the tokenizer often prefers another reading.
func (p *passage) markListed(runes []rune) {
	const names = text.Surname | text.GivenName | text.Place | text.Organisation
	s, at, offset := string(runes), 0, 0
	for i := range p.units {
		u := &p.units[i]
		for ; at < u.start; at++ {
			offset += utf8.RuneLen(runes[at])
		}
		if u.script == symbol || u.script > katakana {
			continue
		}
		w := &p.words[u.word]
		text.Entries(s[offset:], func(length int, kind text.WordKind) {
			if w.first == i && length == w.last-i+1 {
				w.kinds |= uint32(kind)
			}
			if kind&names == 0 || length < 2 || i+length > len(p.units) {
				return
			}
			u.listed |= uint32(kind)
			for j := i + 1; j < i+length-1; j++ {
				p.units[j].listed |= uint32(kind) << 4
			}
			p.units[i+length-1].listed |= uint32(kind) << 8
		})
	}
}

// markHints keeps, for each unit, the longest rule match and protected term over it.
func (p *passage) markHints(hints []record.Span) {
	hints = slices.Clone(hints)
	slices.SortStableFunc(hints, func(a, b record.Span) int { return a.Len() - b.Len() })
	for _, hint := range hints {
		first, end := p.unitRange(hint.Start, hint.End)
		label := wordclass.Hash([]rune(string(hint.Label)))
		for i := first; i < end; i++ {
			if hint.Label.IsProtected() {
				p.units[i].term = mix(label, bit(hint.Score > 0.5), bit(i == first), bit(i == end-1))
			} else {
				p.units[i].rule = mix(label, bit(hint.Score >= 0.5), bit(i == first), bit(i == end-1))
				p.units[i].level = mix(label, uint32(hint.Score*10))
			}
		}
	}
}

// markCaptions gives each unit the word before the last colon or bracket of its
// line, or else the line's first: the 助手 of 助手:森、林、原.
func (p *passage) markCaptions() {
	caption, last := -1, -1
	for i := range p.units {
		u := &p.units[i]
		switch r := p.lower[u.start]; {
		case u.script != symbol && u.script != digit:
			if last = u.word; caption < 0 {
				caption = u.word
			}
		case r == '\n', r == '。':
			caption, last = -1, -1
		case r == ':' && p.unit(i+1).script != digit, r == '(', r == '】':
			caption = last
		}
		if u.caption = caption; caption < 0 {
			u.caption = u.word
		}
	}
}

// unitRange returns the units that overlap a range of runes.
func (p *passage) unitRange(start, end int) (int, int) {
	return sort.Search(len(p.units), func(i int) bool { return p.units[i].end > start }),
		sort.Search(len(p.units), func(i int) bool { return p.units[i].start >= end })
}
