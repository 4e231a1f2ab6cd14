package tagger

import "nanashi/internal/detect/encoder"

// The CRF knows the dictionaries and the encoder the language, and they err in
// different places, so their scores are blended. The shares and limits were
// chosen on notes held out from training, and on the development notes.
const (
	crfShare     = 0.85
	encoderShare = 0.4
	// outsidePrior takes out of the encoder's scores that most text is ordinary,
	// which the CRF has counted already.
	outsidePrior = 2.1
	// Between these, the CRF's probability of an identifier is worth the encoder's time.
	plainlyFree, plainlySure = 0.003, 0.999
	// Records are full of numbers, and the rules know their shapes, so they must be in more doubt.
	freeNumber, sureNumber = 0.03, 0.99
)

// Fast returns the same model without the encoder.
func (m *Model) Fast() *Model {
	fast := *m
	fast.fast = true
	return &fast
}

// IsFast reports whether m leaves out the encoder. nil, the built-in model, does not.
func (m *Model) IsFast() bool { return m != nil && m.fast }

// blendEncoder changes the built-in scores of the sentences in which l, which has
// been run on the CRF's scores, leaves room for an identifier. It reports whether any did.
func (p *passage) blendEncoder(scores []vector, l *lattice) (changed bool) {
	first, sentence, doubted := 0, 0, false
	for i := range p.units {
		marginals := l.marginals(i)
		doubted = doubted || p.units[i].isDoubted(marginals.sum(identifierStates))
		if !p.closesSentence(i) {
			continue
		}
		// Doubted sentences that follow each other are read together, for context.
		if !doubted {
			p.encode(scores, first, sentence)
			first = i + 1
		}
		changed = changed || doubted
		sentence, doubted = i+1, false
	}
	p.encode(scores, first, len(p.units))
	return changed
}

func (u *unit) isDoubted(probability float32) bool {
	if u.script == digit || u.rule != 0 {
		return probability >= freeNumber && probability < sureNumber
	}
	return probability >= plainlyFree && probability < plainlySure
}

func (p *passage) closesSentence(i int) bool {
	const longestTitle = 4 // Prof. and St. end no sentence
	switch p.lower[p.units[i].start] {
	case '。', '\n':
		return true
	case '.':
		if before := p.unit(i - 1); p.unit(i+1).joint >= afterSpace && (before.script != latin || before.end-before.start > longestTitle) {
			return true
		}
	}
	return i == len(p.units)-1
}

// encode blends the encoder's scores into those of the units from first to end.
func (p *passage) encode(scores []vector, first, end int) {
	if first == end {
		return
	}
	offset := p.units[first].start
	pieces := encoder.Read(p.runes[offset:p.units[end-1].end])
	for i := first; i < end; i++ {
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
		opening := pieces[0].Opening(start)
		for len(pieces) > 1 && pieces[0].End < stop {
			pieces = pieces[1:]
		}
		closing := pieces[0].Closing(stop)
		for s := range stateCount {
			scores[i][s] = crfShare*scores[i][s] + encoderShare*(opening[s]+closing[s])
		}
		scores[i][outside] -= encoderShare * outsidePrior
	}
}
