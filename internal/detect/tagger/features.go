package tagger

import (
	"nanashi/internal/lang/wordclass"
	"nanashi/internal/text"
)

// A hash takes its values one at a time, in a chain that the compiler unrolls.
type hash uint64

const emptyHash hash = 0x9E3779B97F4A7C15

// of begins the hash of a feature with the number of its kind.
func of(kind uint32) hash { return emptyHash.and(kind) }

func (h hash) and(value uint32) hash {
	h = (h ^ hash(value)) * 0xD6E8FEB86659FD93
	return h ^ h>>29
}

func mix(values ...uint32) uint32 {
	h := emptyHash
	for _, v := range values {
		h = h.and(v)
	}
	return uint32(h >> 32)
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

func (f *featureList) add(h hash) { *f = append(*f, uint32(h>>32)|1) }

// features appends the features of unit i.
func (p *passage) features(f featureList, i int) featureList {
	u := &p.units[i]
	w := &p.words[u.word]
	first, last := w.first == i, w.last == i
	place := bit(first) | bit(last)<<1

	p.unitFeatures(&f, i)
	f.add(of(20).and(place).and(w.id))
	f.add(of(21).and(place).and(w.tag).and(w.form))
	f.add(of(22).and(place).and(w.kinds).and(w.form))
	f.add(of(23).and(place).and(w.japanese).and(w.class.Medium()))
	f.add(of(24).and(w.japanese).and(w.class.Fine()))
	f.add(of(25).and(place).and(w.japanese).and(w.class.Coarse()).and(w.class.Rarity() / 2))
	f.add(of(26).and(p.topic).and(u.shape).and(w.tag))
	f.add(of(27).and(p.topic).and(w.japanese).and(w.class.Coarse()))
	if first {
		p.contextFeatures(&f, u.word, -1)
		if u.script != symbol && u.script != digit && u.caption != u.word {
			f.add(of(28).and(p.words[u.caption].id).and(w.tag).and(p.unit(i - 1).shape))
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
		p.fameFeatures(&f, u)
	case kanji, katakana, hiragana:
		p.japaneseFeatures(&f, i)
	}
	return f
}

func (p *passage) unitFeatures(f *featureList, i int) {
	u, before, after := &p.units[i], p.unit(i-1), p.unit(i+1)
	spaced, spacedAfter := bit(u.joint >= afterSpace), bit(after.joint >= afterSpace)
	f.add(of(1).and(u.id))
	f.add(of(2).and(p.style).and(before.shape).and(spaced).and(u.shape).and(spacedAfter).and(after.shape))
	f.add(of(3).and(before.id).and(u.id))
	f.add(of(4).and(u.id).and(after.id))
	f.add(of(5).and(p.style).and(u.shape))
	if u.rule != 0 {
		f.add(of(6).and(u.rule))
		f.add(of(11).and(u.rule).and(u.level).and(u.shape))
	}
	if u.term != 0 {
		f.add(of(7).and(u.term).and(uint32(u.script)))
		f.add(of(8).and(u.term).and(p.word(u.word + 1).id))
		f.add(of(9).and(u.term).and(p.word(u.word - 1).id))
		f.add(of(10).and(u.term).and(p.words[u.word].class.CapitalRarity() / 2).and(p.words[u.word].kinds))
	}
}

// contextFeatures describes the words on one side of word i, alone and with it.
func (p *passage) contextFeatures(f *featureList, i, side int) {
	w, near, next, far := &p.words[i], p.word(i+side), p.word(i+2*side), p.word(i+3*side)
	s := uint32(side)
	f.add(of(30).and(s).and(near.id))
	f.add(of(31).and(s).and(next.id))
	f.add(of(32).and(s).and(near.id).and(next.id))
	f.add(of(33).and(s).and(near.id).and(w.tag))
	f.add(of(34).and(s).and(near.tag).and(w.tag))
	f.add(of(35).and(s).and(near.tag).and(next.tag))
	f.add(of(36).and(s).and(near.japanese).and(near.class.Medium()))
	f.add(of(37).and(s).and(near.japanese).and(near.class.Fine()))
	f.add(of(38).and(s).and(next.japanese).and(next.class.Medium()))
	f.add(of(39).and(s).and(w.japanese).and(w.class.Coarse()).and(near.id))
	f.add(of(40).and(s).and(far.id))
	f.add(of(41).and(s).and(w.japanese).and(w.class.Coarse()).and(near.class.Coarse()).and(bit(near.class == 0) * near.tag))
	f.add(of(42).and(s).and(near.id).and(next.class.Coarse()).and(next.japanese))
	if edge := p.unit(near.first); near != &noWord && edge.rule|edge.term != 0 {
		f.add(of(43).and(s).and(edge.rule).and(edge.term))
	}
}

func (p *passage) latinFeatures(f *featureList, i int) {
	u := &p.units[i]
	w, before, after := &p.words[u.word], p.word(u.word-1), p.word(u.word+1)
	letters := p.lower[u.start:u.end]
	for n := 2; n <= 4 && n < len(letters); n++ {
		f.add(of(50).and(wordclass.Hash(letters[:n])))
		f.add(of(51).and(wordclass.Hash(letters[len(letters)-n:])))
	}
	opening := bit(before == &noWord || p.endsSentence(i-1))
	proper := w.class.Rarity() - w.class.CapitalRarity()
	f.add(of(52).and(p.style).and(u.shape).and(opening).and(w.class.Rarity() / 2).and(w.class.CapitalRarity() / 2))
	f.add(of(53).and(proper).and(bit(w.class.Rarity() == 0)).and(bit(w.class == 0)))
	f.add(of(54).and(p.style).and(u.shape).and(opening).and(w.class.Coarse()))
	f.add(of(55).and(u.shape).and(w.class.Medium()))
	f.add(of(56).and(p.style).and(u.shape).and(before.id))
	f.add(of(57).and(p.style).and(u.shape).and(after.id))
	f.add(of(58).and(before.id).and(after.id))
	f.add(of(59).and(bit(w.class.Everyday())).and(before.id))
	f.add(of(60).and(bit(w.class.Everyday())).and(after.id))
	f.add(of(61).and(p.style).and(u.shape).and(bit(before.class.Everyday())).and(bit(w.class.Everyday())).and(bit(after.class.Everyday())))
	f.add(of(62).and(u.id).and(u.shape).and(opening))
	// The last word of a run of capitalised ones often says what all of them name.
	end := i
	for end < i+5 && p.unit(end+1).shape == u.shape && p.unit(end+1).joint == afterSpace {
		end++
	}
	if end > i && p.style <= mixedCaseStyle {
		f.add(of(63).and(u.shape).and(p.units[end].id))
		f.add(of(64).and(u.shape).and(p.words[p.units[end].word].class.Medium()))
	}
}

func (p *passage) endsSentence(i int) bool {
	r := p.lower[p.units[i].start]
	return r == '.' || r == '\n' || r == ':' || r == '!' || r == '?' || r == '"'
}

func (p *passage) japaneseFeatures(f *featureList, i int) {
	u, before, after := &p.units[i], p.unit(i-1), p.unit(i+1)
	f.add(of(70).and(before.id))
	f.add(of(71).and(after.id))
	f.add(of(72).and(p.unit(i - 2).id).and(before.id))
	f.add(of(73).and(after.id).and(p.unit(i + 2).id))
	f.add(of(74).and(before.id).and(u.id).and(after.id))
	f.add(of(75).and(u.listed).and(uint32(u.script)))
	f.add(of(76).and(u.id).and(uint32(u.joint)).and(uint32(after.joint)))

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
	f.add(of(89).and(uint32(u.script)).and(uint32(min(i-first, 5))).and(opener.id))
	f.add(of(90).and(uint32(u.script)).and(uint32(min(i-first, 5))).and(opener.class.Fine()))
	if u.script == hiragana {
		p.kanaNameFeatures(f, i, first, last)
		return
	}
	head := &p.words[p.units[last].word]
	f.add(of(77).and(place).and(uint32(min(last-first, 8))).and(p.unit(last + 1).id))
	f.add(of(78).and(place).and(p.unit(first - 1).id))
	f.add(of(79).and(uint32(u.script)).and(p.word(p.units[last].word + 1).id))
	if p.units[first].word == p.units[last].word {
		return
	}
	f.add(of(80).and(bit(u.word == p.units[last].word)).and(head.id))
	f.add(of(81).and(bit(u.word == p.units[last].word)).and(head.class.Medium()))
	f.add(of(82).and(place).and(p.words[p.units[first].word].tag).and(head.tag))
	class := wordclass.Lookup(p.lower[p.units[first].start:p.units[last].end])
	f.add(of(83).and(place).and(class.Medium()))
	if w := &p.words[u.word]; w.first < w.last || u.script == katakana {
		return
	}
	// A lone kanji may be half of a name that the dictionary lacks.
	if i < last {
		f.add(of(84).and(wordclass.Lookup(p.lower[u.start:after.end]).Medium()))
	}
	if i > first {
		f.add(of(85).and(wordclass.Lookup(p.lower[before.start:u.end]).Medium()))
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
			f.add(of(86).and(place).and(uint32(kinds)))
			f.add(of(87).and(place).and(p.unit(end + 1).id))
			f.add(of(88).and(place).and(p.word(p.units[first].word - 1).tag))
			return
		}
	}
}
