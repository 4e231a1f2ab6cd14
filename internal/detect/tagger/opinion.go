package tagger

import "nanashi/internal/detect/kernel"

// An Opinion is what an encoder that runs outside the program, such as the teacher, says
// of one unit: for each state, how many eighths its log probability lies below zero.
type Opinion [stateCount]uint8

func (o *Opinion) scores() (scores vector) {
	for s, eighths := range o {
		scores[s] = -float32(eighths) / 8
	}
	return scores
}

// wanted returns the probabilities to learn: the opinion's, which share equally with the label if there is one.
func (o *Opinion) wanted(allowed stateSet) vector {
	wanted := o.scores()
	kernel.Softmax(wanted[:])
	for s := range wanted {
		// Chasing the smallest probabilities would touch most weights at every step.
		if wanted[s] < 0.02 {
			wanted[s] = 0
		}
		if allowed != anyState && allowed.has(s) {
			wanted[s]++
		}
	}
	return wanted
}

// plainChain only forbids what cannot be, so that a lattice on it follows the opinions alone.
func plainChain() *chain { return newChain(new(transitions)) }
