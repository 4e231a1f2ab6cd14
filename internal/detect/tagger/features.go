package tagger

import (
	"nanashi/internal/lang/wordclass"
	"nanashi/internal/text"
)

func mix(values ...uint32) uint32 {
	hash := uint64(0x9E3779B97F4A7C15)
	for _, v := range values {
		hash = (hash ^ uint64(v)) * 0xD6E8FEB86659FD93
		hash ^= hash >> 29
	}
	return uint32(hash >> 32)
}

func hashRunes(runes []rune) uint32 {
	hash := uint32(2166136261)
	for _, r := range runes {
		hash = (hash ^ uint32(r)) * 16777619
	}
	return hash
}

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

var (
	noUnit unit
	noWord word
)

func (p *passage) unit(i int) *unit {
	if i < 0 || i >= len(p.units) {
		return &noUnit
	}
	return &p.units[i]
}

func (p *passage) word(i int) *word {
	if i < 0 || i >= len(p.words) {
		return &noWord
	}
	return &p.words[i]
}

// A featureList gathers the hashes of one unit's features. The number that
// each feature starts with keeps its kind apart from the others, and stored
// models depend on it: give a new kind a new number.
type featureList []uint32

func (f *featureList) add(values ...uint32) { *f = append(*f, mix(values...)|1) }

// features appends the features of unit i.
func (p *passage) features(f featureList, i int) featureList {
	u := &p.units[i]
	w := &p.words[u.word]
	first, last := w.first == i, w.last == i
	place := bit(first) | bit(last)<<1

	p.unitFeatures(&f, i)
	f.add(20, place, w.id)
	f.add(21, place, w.tag, w.form)
	f.add(22, place, w.kinds, w.form)
	f.add(23, place, w.japanese, w.class.Medium())
	f.add(24, w.japanese, w.class.Fine())
	f.add(25, place, w.japanese, w.class.Coarse(), w.class.Rarity()/2)
	f.add(26, p.topic, u.shape, w.tag)
	f.add(27, p.topic, w.japanese, w.class.Coarse())
	if first {
		p.contextFeatures(&f, u.word, -1)
		if u.script != symbol && u.script != digit && u.caption != u.word {
			f.add(28, p.words[u.caption].id, w.tag, p.unit(i-1).shape)
		}
	}
	if last {
		p.contextFeatures(&f, u.word, +1)
	}
	if u.number > 0 {
		p.numberFeatures(&f, i)
	}
	switch u.script {
	case latin:
		p.latinFeatures(&f, i)
	case kanji, katakana, hiragana:
		p.japaneseFeatures(&f, i)
	}
	return f
}

func (p *passage) unitFeatures(f *featureList, i int) {
	u, before, after := &p.units[i], p.unit(i-1), p.unit(i+1)
	spaced, spacedAfter := bit(u.joint >= afterSpace), bit(after.joint >= afterSpace)
	f.add(1, u.id)
	f.add(2, p.style, before.shape, spaced, u.shape, spacedAfter, after.shape)
	f.add(3, before.id, u.id)
	f.add(4, u.id, after.id)
	f.add(5, p.style, u.shape)
	if u.rule != 0 {
		f.add(6, u.rule)
		f.add(11, u.rule, u.level, u.shape)
	}
	if u.term != 0 {
		f.add(7, u.term, uint32(u.script))
		f.add(8, u.term, p.word(u.word+1).id)
		f.add(9, u.term, p.word(u.word-1).id)
		f.add(10, u.term, p.words[u.word].class.CapitalRarity()/2, p.words[u.word].kinds)
	}
}

// contextFeatures describes the words on one side of word i, alone and with it.
func (p *passage) contextFeatures(f *featureList, i, side int) {
	w, near, next, far := &p.words[i], p.word(i+side), p.word(i+2*side), p.word(i+3*side)
	s := uint32(side)
	f.add(30, s, near.id)
	f.add(31, s, next.id)
	f.add(32, s, near.id, next.id)
	f.add(33, s, near.id, w.tag)
	f.add(34, s, near.tag, w.tag)
	f.add(35, s, near.tag, next.tag)
	f.add(36, s, near.japanese, near.class.Medium())
	f.add(37, s, near.japanese, near.class.Fine())
	f.add(38, s, next.japanese, next.class.Medium())
	f.add(39, s, w.japanese, w.class.Coarse(), near.id)
	f.add(40, s, far.id)
	f.add(41, s, w.japanese, w.class.Coarse(), near.class.Coarse(), bit(near.class == 0)*near.tag)
	f.add(42, s, near.id, next.class.Coarse(), next.japanese)
	if edge := p.unit(near.first); near != &noWord && edge.rule|edge.term != 0 {
		f.add(43, s, edge.rule, edge.term)
	}
}

func (p *passage) latinFeatures(f *featureList, i int) {
	u := &p.units[i]
	w, before, after := &p.words[u.word], p.word(u.word-1), p.word(u.word+1)
	letters := p.lower[u.start:u.end]
	for n := 2; n <= 4 && n < len(letters); n++ {
		f.add(50, hashRunes(letters[:n]))
		f.add(51, hashRunes(letters[len(letters)-n:]))
	}
	opening := bit(before == &noWord || p.endsSentence(i-1))
	proper := w.class.Rarity() - w.class.CapitalRarity()
	f.add(52, p.style, u.shape, opening, w.class.Rarity()/2, w.class.CapitalRarity()/2)
	f.add(53, proper, bit(w.class.Rarity() == 0), bit(w.class == 0))
	f.add(54, p.style, u.shape, opening, w.class.Coarse())
	f.add(55, u.shape, w.class.Medium())
	f.add(56, p.style, u.shape, before.id)
	f.add(57, p.style, u.shape, after.id)
	f.add(58, before.id, after.id)
	f.add(59, bit(w.class.Everyday()), before.id)
	f.add(60, bit(w.class.Everyday()), after.id)
	f.add(61, p.style, u.shape, bit(before.class.Everyday()), bit(w.class.Everyday()), bit(after.class.Everyday()))
	f.add(62, u.id, u.shape, opening)
	// The last word of a run of capitalised ones often says what all of them name.
	end := i
	for end < i+5 && p.unit(end+1).shape == u.shape && p.unit(end+1).joint == afterSpace {
		end++
	}
	if end > i && p.style <= mixedCaseStyle {
		f.add(63, u.shape, p.units[end].id)
		f.add(64, u.shape, p.words[p.units[end].word].class.Medium())
	}
}

func (p *passage) endsSentence(i int) bool {
	r := p.lower[p.units[i].start]
	return r == '.' || r == '\n' || r == ':' || r == '!' || r == '?' || r == '"'
}

func (p *passage) japaneseFeatures(f *featureList, i int) {
	u, before, after := &p.units[i], p.unit(i-1), p.unit(i+1)
	f.add(70, before.id)
	f.add(71, after.id)
	f.add(72, p.unit(i-2).id, before.id)
	f.add(73, after.id, p.unit(i+2).id)
	f.add(74, before.id, u.id, after.id)
	f.add(75, u.listed, uint32(u.script))
	f.add(76, u.id, uint32(u.joint), uint32(after.joint))

	// A run of one script is often one name, however the tokenizer cut it.
	const reach = 12
	first, last := i, i
	for i-first < reach && p.continuesRun(first) {
		first--
	}
	for last-i < reach && p.continuesRun(last+1) {
		last++
	}
	place := mix(uint32(u.script), bit(i == first), bit(i == last))
	// What stands before the run may say what it names: 訪問看護ステーション|かえで.
	opener := p.word(p.units[first].word - 1)
	f.add(89, uint32(u.script), uint32(min(i-first, 5)), opener.id)
	f.add(90, uint32(u.script), uint32(min(i-first, 5)), opener.class.Fine())
	if u.script == hiragana {
		p.kanaNameFeatures(f, i, first, last)
		return
	}
	head := &p.words[p.units[last].word]
	f.add(77, place, uint32(min(last-first, 8)), p.unit(last+1).id)
	f.add(78, place, p.unit(first-1).id)
	f.add(79, uint32(u.script), p.word(p.units[last].word+1).id)
	if p.units[first].word == p.units[last].word {
		return
	}
	f.add(80, bit(u.word == p.units[last].word), head.id)
	f.add(81, bit(u.word == p.units[last].word), head.class.Medium())
	f.add(82, place, p.words[p.units[first].word].tag, head.tag)
	class := wordclass.Lookup(p.lower[p.units[first].start:p.units[last].end])
	f.add(83, place, class.Medium())
	if w := &p.words[u.word]; w.first < w.last || u.script == katakana {
		return
	}
	// A lone kanji may be half of a name that the dictionary lacks.
	if i < last {
		f.add(84, wordclass.Lookup(p.lower[u.start:after.end]).Medium())
	}
	if i > first {
		f.add(85, wordclass.Lookup(p.lower[before.start:u.end]).Medium())
	}
}

func (p *passage) continuesRun(i int) bool {
	return i > 0 && i < len(p.units) && p.units[i].script == p.units[i-1].script && p.units[i].joint < afterSpace
}

// kanaNameFeatures notes where a run of hiragana starts with a name's reading,
// which the tokenizer takes for verbs and particles.
func (p *passage) kanaNameFeatures(f *featureList, i, first, last int) {
	const longest = 5
	for end := min(last, first+longest-1); end >= max(i, first+1); end-- {
		reading := p.lower[p.units[first].start:p.units[end].end]
		if kinds := text.ReadingKinds(string(reading)); kinds != 0 {
			place := mix(uint32(end-first), bit(i == first), bit(i == end))
			f.add(86, place, uint32(kinds))
			f.add(87, place, p.unit(end+1).id)
			f.add(88, place, p.word(p.units[first].word-1).tag)
			return
		}
	}
}
