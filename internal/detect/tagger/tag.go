package tagger

import (
	"math"
	"slices"
	"sync"

	"nanashi/internal/record"
)

const (
	// Threshold is the probability from which text is masked. It is far below a
	// half because a leak costs more than a needless mask.
	Threshold = 0.15
	// NearMiss is the probability from which text is worth a reviewer's glance.
	NearMiss = 0.02
	// edge is the probability down to which a masked span grows: half a name
	// left behind is still a leak.
	edge = 0.07
	// termWorth is how many ordinary words a medical term is worth, when the
	// chance of a leak is weighed against the cost of a needless mask.
	termWorth = 4
	// termThreshold is the probability from which a protected term is shown.
	termThreshold = 0.5
)

// A desk is the memory that tagging one window needs.
type desk struct {
	passage passage
	lattice lattice
}

var desks = sync.Pool{New: func() any { return new(desk) }}

// Tag returns the spans of one window of folded text: identifiers with a Score
// from NearMiss up, and protected terms. The hints are what the rules and the
// protected dictionary found there, which the model weighs as evidence.
func (m *Model) Tag(runes []rune, hints []record.Span) []record.Span {
	memory := desks.Get().(*desk)
	defer desks.Put(memory)
	p, l := memory.passage.read(runes, hints), &memory.lattice
	m.score(p, l)

	// The forward values are not needed again, so they make room for the marginals.
	identifier, protected := make([]float32, len(p.units)), make([]float32, len(p.units))
	for i := range p.units {
		if l.alpha[i].weigh(&l.beta[i]); l.alpha[i][outside] > 1-NearMiss/2 {
			continue
		}
		identifier[i], protected[i] = l.alpha[i].sum(identifierStates), l.alpha[i].sum(protectedStates)
		if !p.mayBeFullName(i) {
			identifier[i] /= 1 + (termWorth-1)*protected[i]
		}
	}
	d := decoder{passage: p, marginals: l.alpha, taken: make([]bool, len(p.units))}
	d.collect(identifier, identifierStates, Threshold, edge)
	d.collect(protected, protectedStates, termThreshold, termThreshold)
	d.collect(identifier, identifierStates, NearMiss, NearMiss)
	record.SortSpans(d.spans)
	return d.spans
}

// mayBeFullName reports whether unit i and a neighbour have capitals, and the dictionary knows neither.
// The model's guess that they are a term is then not worth the risk.
func (p *passage) mayBeFullName(i int) bool {
	unlisted := func(u *unit) bool { return u.script == latin && u.term == 0 && p.isCapital(u.start) }
	u, after := &p.units[i], p.unit(i+1)
	return p.style != japaneseStyle && unlisted(u) && (u.joint == afterSpace && unlisted(p.unit(i-1)) || after.joint == afterSpace && unlisted(after))
}

// score runs l over the passage, and leaves the scores without the site's additions in l.builtin.
func (m *Model) score(p *passage, l *lattice) {
	l.resize(p.joints())
	clear(l.builtin)
	if len(m.layers) > 1 {
		clear(l.site)
	}
	for from := 0; from < len(p.units); from += batchSize {
		batch := l.batch[:min(batchSize, len(p.units)-from)]
		for i := range batch {
			batch[i].features = p.features(batch[i].features[:0], from+i)
			for _, layer := range m.layers {
				layer.prefetch(&batch[i])
			}
		}
		m.layers[0].addScores(l.builtin[from:], batch)
		for _, layer := range m.layers[1:] {
			layer.addScores(l.site[from:], batch)
		}
	}
	for i := range p.units {
		l.builtin[i][outside] -= p.renown(i)
	}
	if !m.fast {
		// The built-in weights alone choose what the encoder reads, so that a site's
		// additions meet the same scores in use as they did in training.
		l.runScores(l.builtin, m.builtinChain)
		if changed := m.blendEncoder(p, l); !changed && len(m.layers) == 1 {
			return
		}
	}
	if len(m.layers) == 1 {
		l.runScores(l.builtin, m.chain)
		return
	}
	for i := range l.site {
		l.site[i].add(&l.builtin[i])
	}
	l.runScores(l.site, m.chain)
}

func (l *lattice) runScores(scores []vector, c *chain) {
	for i := range scores {
		l.setScores(i, &scores[i], anyState)
	}
	l.run(c)
}

func (p *passage) joints() []joint {
	joints := make([]joint, len(p.units))
	for i := range p.units {
		joints[i] = p.units[i].joint
	}
	return joints
}

// A decoder reads spans from marginal probabilities. The single best path would
// drop a name whose probability is spread over several boundaries or labels.
type decoder struct {
	*passage
	marginals []vector
	taken     []bool
	spans     []record.Span
}

var openingStates = statesWhere(func(s state) bool { return s.opens })

// collect takes each run of free units at or above low that somewhere reaches high.
func (d *decoder) collect(probability []float32, set stateSet, high, low float32) {
	free := func(i int) bool {
		return i < len(d.units) && probability[i] >= low && !d.taken[i] && d.lower[d.units[i].start] != '\n' && !d.partsNumbers(i)
	}
	for i := 0; i < len(d.units); i++ {
		if !free(i) {
			continue
		}
		first, best := i, probability[i]
		for free(i+1) && !d.afterTab(i+1) && !d.opens(i+1, probability, set) {
			i++
			best = max(best, probability[i])
		}
		if best >= high {
			d.take(first, i, best, set)
		}
	}
}

// partsNumbers reports whether unit i is the comma in a list of long numbers, which one mask would run together.
func (d *decoder) partsNumbers(i int) bool {
	isLong := func(u *unit) bool { return u.script == digit && u.end-u.start >= 4 }
	return d.lower[d.units[i].start] == '、' && isLong(d.unit(i-1)) && isLong(d.unit(i+1))
}

// afterTab reports whether unit i begins another cell, into which no span runs.
func (d *decoder) afterTab(i int) bool {
	return d.units[i].joint == afterGap && slices.Contains(d.runes[d.units[i-1].end:d.units[i].start], '\t')
}

// opens reports whether a new span starts at unit i, rather than the last going on.
func (d *decoder) opens(i int, probability []float32, set stateSet) bool {
	continuing := d.marginals[i].sum(set &^ openingStates)
	return continuing < min(probability[i-1], probability[i])/2
}

func (d *decoder) take(first, last int, score float32, set stateSet) {
	var total vector
	wordy := false
	for i := first; i <= last; i++ {
		d.taken[i] = true
		wordy = wordy || d.units[i].script != symbol
		total.add(&d.marginals[i])
	}
	if !wordy {
		return
	}
	// A label's states stand together.
	var label record.Label
	var share, best float32
	for s := range total {
		if s > 0 && states[s].label != states[s-1].label {
			share = 0
		}
		if share += total[s]; set.has(s) && share > best {
			label, best = states[s].label, share
		}
	}
	d.spans = append(d.spans, record.Span{
		Start: d.units[first].start, End: d.units[last].end, Label: label,
		Score: math.Ceil(float64(min(score, 1))*1000) / 1000, Reason: record.ByModel,
	})
}
