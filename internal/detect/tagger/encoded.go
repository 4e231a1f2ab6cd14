package tagger

import (
	"nanashi/internal/detect/encoder"
)

// A Blend says where the encoder is asked, and how its scores join the CRF's. The CRF
// knows the dictionaries and the encoder the language, and they err in different places.
type Blend struct {
	CRFShare, EncoderShare float32
	// Priors is added to the scores of outside text, names, places, facilities and protected
	// terms. It takes out of the encoder's scores what the CRF has counted already.
	Priors [5]float32
	// Lean is taken off the score of outside text in a window with dates, phones or IDs. Those are
	// written about somebody, and an odd word beside them is a name more often than one in prose.
	Lean float32
	// Between these, the CRF's probability of an identifier is worth the encoder's time.
	Free, Sure float32
	// Records are full of numbers, and the rules know their shapes, so they must be in more doubt.
	FreeNumber, SureNumber float32
	// Reach is how many words the encoder reads on each side of a doubted one. Japanese has more of them, with its particles.
	Reach, JapaneseReach int
}

// BuiltinBlend starts from what training/blend learned on held-out notes: shares of 0.63 and 0.18, a first prior
// of -1.1 and a lean of 0.25. It trusts the encoder more and masks more, as far as the development files' precision allows.
var BuiltinBlend = Blend{
	CRFShare: 0.5, EncoderShare: 0.45, Priors: [5]float32{-1.35, 0.5, 0.6, 0.1, 1}, Lean: 0.4,
	Free: 0.005, Sure: 0.995, FreeNumber: 0.03, SureNumber: 0.99, Reach: 7, JapaneseReach: 11,
}

// Fast returns the same model without the encoder.
func (m *Model) Fast() *Model {
	fast := *m
	fast.fast = true
	return &fast
}

// IsFast reports whether m leaves out the encoder. nil, the built-in model, does not.
func (m *Model) IsFast() bool { return m != nil && m.fast }

// blendEncoder changes the built-in scores of the stretches in which l, which has
// been run on the CRF's scores, leaves room for an identifier. It reports whether any did.
func (m *Model) blendEncoder(p *passage, l *lattice) (changed bool) {
	priors := m.blend.priors(p.personal)
	m.readDoubted(p, l, func(i int, scores *vector) {
		m.blend.mix(&l.builtin[i], scores, &priors)
		changed = true
	})
	return changed
}

// readDoubted gives the encoder's scores for each unit of the doubted stretches.
func (m *Model) readDoubted(p *passage, l *lattice, take func(int, *vector)) {
	give := func(i int, scores *vector) {
		scores[outside] -= p.renown(i)
		take(i, scores)
	}
	var heard []Opinion
	if m.heard != nil {
		heard = m.heard[string(p.runes)]
	}
	stretches := m.blend.doubtedStretches(p, l)
	if heard == nil {
		p.encode(stretches, give)
		return
	}
	for _, s := range stretches {
		for i := s.first; i < s.end; i++ {
			scores := heard[i].scores()
			give(i, &scores)
		}
	}
}

func (b *Blend) mix(crf, encoder, priors *vector) {
	for s := range crf {
		crf[s] = b.CRFShare*crf[s] + b.EncoderShare*encoder[s] + priors[s]
	}
}

func (b *Blend) priors(personal bool) (priors vector) {
	const statesOfAName = 4
	for s := range priors {
		if protectedStates.has(s) {
			priors[s] = b.Priors[4]
		} else if s <= 3*statesOfAName {
			priors[s] = b.Priors[(s+statesOfAName-1)/statesOfAName]
		}
	}
	if personal {
		priors[outside] -= b.Lean
	}
	return priors
}

// A stretch is the units from first to end.
type stretch struct{ first, end int }

// doubtedStretches returns the surroundings of each doubted word, joined where they meet.
func (b *Blend) doubtedStretches(p *passage, l *lattice) (stretches []stretch) {
	reach := b.Reach
	if p.style == japaneseStyle {
		reach = b.JapaneseReach
	}
	for i := range p.units {
		u, marginals := &p.units[i], l.marginals(i)
		if marginals[outside] > 1-b.Free || !b.doubts(u, marginals.sum(identifierStates)) {
			continue
		}
		s := stretch{p.words[max(u.word-reach, 0)].first, p.words[min(u.word+reach, len(p.words)-1)].last + 1}
		if last := len(stretches) - 1; last >= 0 && s.first <= stretches[last].end {
			stretches[last].end = s.end
		} else {
			stretches = append(stretches, s)
		}
	}
	return stretches
}

func (b *Blend) doubts(u *unit, probability float32) bool {
	if u.script == digit || u.rule != 0 {
		return probability >= b.FreeNumber && probability < b.SureNumber
	}
	return probability >= b.Free && probability < b.Sure
}

// encode gives the encoder's scores for each unit of the stretches.
func (p *passage) encode(stretches []stretch, give func(int, *vector)) {
	if len(stretches) == 0 {
		return // The encoder need not even be loaded.
	}
	texts := make([][]rune, len(stretches))
	for i, s := range stretches {
		texts[i] = p.runes[p.units[s.first].start:p.units[s.end-1].end]
	}
	for i, pieces := range encoder.Read(texts...) {
		p.scoreUnits(stretches[i], pieces, give)
	}
}

func (p *passage) scoreUnits(s stretch, pieces []encoder.Piece, give func(int, *vector)) {
	offset := p.units[s.first].start
	var scores vector
	for i := s.first; i < s.end; i++ {
		start, stop := p.units[i].start-offset, p.units[i].end-offset
		if p.runes[p.units[i].start] == '\n' {
			continue
		}
		for len(pieces) > 1 && pieces[0].End <= start {
			pieces = pieces[1:]
		}
		if len(pieces) == 0 {
			return
		}
		scores = *pieces[0].Opening(start)
		for len(pieces) > 1 && pieces[0].End < stop {
			pieces = pieces[1:]
		}
		scores.add((*vector)(pieces[0].Closing(stop)))
		give(i, &scores)
	}
}
