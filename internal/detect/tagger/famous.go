package tagger

import "nanashi/internal/lang/famous"

// A fame says what a word's well-known name is known as, and where in it the word stands.
type fame struct {
	kinds       famous.Kinds
	first, last bool
}

// markFamous notes the longest well-known name that starts at each Latin word.
func (p *passage) markFamous() {
	for i := 0; i < len(p.words); i++ {
		if p.units[p.words[i].first].script != latin {
			continue
		}
		length, kinds := famous.Longest(func(n int) uint32 { return p.word(i + n).id })
		for n := range length {
			p.words[i+n].fame = fame{kinds, n == 0, n == length-1}
		}
		i += max(length-1, 0)
	}
}

func (p *passage) fameFeatures(f *featureList, u *unit) {
	w := &p.words[u.word]
	if w.fame.kinds == 0 {
		return
	}
	form := of(160).and(p.style).and(u.shape).and(uint32(w.fame.kinds))
	placed := form.and(bit(w.fame.first)).and(bit(w.fame.last))
	f.add(form.and(2).and(p.topic))
	f.add(placed.and(0).and(bit(w.class.Everyday())))
	f.add(placed.and(1).and(w.class.Coarse()))
	f.add(placed.and(2).and(bit(p.personal)).and(u.term))
}

// renown is taken off each model's score for unit i being ordinary text. The encoder has not seen
// the lists, and the CRF, which learns its training text by heart, comes to trust them too little.
func (p *passage) renown(i int) float32 {
	const capitalised, amongOthers, inOneCase = 3, 2, 1.5
	u := &p.units[i]
	switch w := &p.words[u.word]; {
	case w.fame.kinds == 0, u.term != 0, p.style == japaneseStyle:
		return 0
	case !w.fame.first || !w.fame.last:
		return amongOthers
	case w.class.Everyday() || u.end-u.start < 3:
		return 0
	case p.isCapital(u.start) && !p.isCapital(u.start+1):
		return capitalised
	}
	return inOneCase
}
