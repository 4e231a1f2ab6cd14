package tagger

import "math"

// Trying returns m with another blend, for measuring. In the windows of heard, their opinions take the encoder's place.
func (m *Model) Trying(blend Blend, heard []Example) *Model {
	other := *m
	other.blend, other.heard = &blend, map[string][]Opinion{}
	for _, example := range heard {
		other.heard[string(example.Runes)] = example.Opinions
	}
	return &other
}

// FitBlend returns the shares and priors under which the probabilities of an identifier fit
// the examples best, and the loss that is left. Neither part may have been trained on them.
func (m *Model) FitBlend(examples []Example) (Blend, float64) {
	blend := *m.blend
	windows := make([]*heardWindow, len(examples))
	for i, example := range examples {
		windows[i] = m.hear(example)
	}
	loss := func() (sum float64) {
		var l lattice
		for _, w := range windows {
			sum += w.loss(&blend, &l, m.builtinChain)
		}
		return sum
	}
	best := loss()
	for step := float32(0.2); step > 0.02; step /= 2 {
		for moved := true; moved; {
			moved = false
			for _, value := range []*float32{&blend.CRFShare, &blend.EncoderShare, &blend.Lean, &blend.Priors[0], &blend.Priors[1], &blend.Priors[2], &blend.Priors[3], &blend.Priors[4]} {
				for _, change := range []float32{step, -step} {
					*value += change
					if tried := loss(); tried < best*0.9995 {
						best, moved = tried, true
						break
					}
					*value -= change
				}
			}
		}
	}
	return blend, best
}

// A heardWindow keeps both parts' scores of the stretches that the encoder reads.
type heardWindow struct {
	joints       []joint
	allowed      []stateSet
	crf, encoder []vector
	personal     bool
}

func (m *Model) hear(e Example) *heardWindow {
	p := newPassage(e.Runes, e.Hints)
	var l lattice
	m.Fast().score(p, &l)
	w, joints, allowed := &heardWindow{personal: p.personal}, p.joints(), p.allowedStates(e.Spans)
	m.readDoubted(p, &l, func(i int, scores *vector) {
		w.joints, w.allowed = append(w.joints, joints[i]), append(w.allowed, allowed[i])
		w.crf, w.encoder = append(w.crf, l.builtin[i]), append(w.encoder, *scores)
	})
	return w
}

func (w *heardWindow) loss(b *Blend, l *lattice, c *chain) (loss float64) {
	const slips = 1e-4 // The share of labels that are wrong, whatever a model says.
	l.resize(w.joints)
	priors := b.priors(w.personal)
	for i := range w.crf {
		l.builtin[i] = w.crf[i]
		b.mix(&l.builtin[i], &w.encoder[i], &priors)
	}
	l.runScores(l.builtin, c)
	for i, allowed := range w.allowed {
		marginals := l.marginals(i)
		right := identifierStates
		if allowed&identifierStates == 0 {
			right = anyState &^ right
		}
		if allowed != anyState {
			loss -= math.Log(float64(marginals.sum(right)) + slips)
		}
	}
	return loss
}
