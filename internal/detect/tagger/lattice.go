package tagger

import (
	"math"
	"math/bits"
	"slices"

	"nanashi/internal/detect/kernel"
)

// A vector has a value for each state.
type vector [stateCount]float32

// transitions holds a weight for each joint and pair of states.
type transitions [jointCount][stateCount]vector

// A square has a row of stateCount values for each state, and then a row that is always added.
// Another makes their number even.
type square [(stateCount + 2) * stateCount]float32

// A chain holds transitions as factors, with 0 for the impossible ones.
type chain struct{ forward, backward [jointCount]square }

func newChain(weights *transitions) *chain {
	c := new(chain)
	for j := range weights {
		for from := range stateCount {
			for to := range stateCount {
				if canFollow(states[from], states[to]) {
					factor := float32(math.Exp(float64(weights[j][from][to])))
					c.forward[j][from*stateCount+to], c.backward[j][to*stateCount+from] = factor, factor
				}
			}
			// This small addition keeps the chain whole if every likely state leads nowhere.
			c.forward[j][stateCount*stateCount+from], c.backward[j][stateCount*stateCount+from] = 1e-15, 1e-15
		}
	}
	return c
}

// A lattice runs the forward-backward algorithm over one passage.
type lattice struct {
	joints []joint
	// factors holds each unit's exponentiated scores.
	factors     []vector
	alpha, beta []vector
	ahead       vector
	shares      [stateCount + 2]float32
	// builtin and site hold each unit's scores, while tagging.
	builtin, site []vector
	batch         [batchSize]tally
}

func (l *lattice) resize(joints []joint) {
	n := len(joints)
	l.joints = joints
	for _, vectors := range []*[]vector{&l.factors, &l.alpha, &l.beta, &l.builtin, &l.site} {
		*vectors = slices.Grow((*vectors)[:0], n)[:n]
	}
}

// setScores gives unit i its scores, with only the allowed states possible. The floor
// keeps a path alive that its neighbours may insist on.
func (l *lattice) setScores(i int, scores *vector, allowed stateSet) {
	if allowed == anyState {
		l.factors[i] = *scores
		kernel.Softmax(l.factors[i][:])
		return
	}
	best := float32(math.Inf(-1))
	for s, score := range scores {
		if score > best && allowed.has(s) {
			best = score
		}
	}
	for s, score := range scores {
		l.factors[i][s] = 0
		if allowed.has(s) {
			l.factors[i][s] = kernel.Exp(max(score-best, kernel.SoftmaxFloor))
		}
	}
}

func (l *lattice) run(c *chain) {
	boundary := vector{outside: 1} // The state before and after a passage.
	l.ahead = boundary
	previous := &l.ahead
	for i := range l.factors {
		l.spread(&l.alpha[i], previous, &c.forward[l.joints[i]])
		l.alpha[i].weigh(&l.factors[i])
		previous = &l.alpha[i]
	}
	for i := len(l.factors) - 1; i >= 0; i-- {
		j := betweenWords
		l.ahead = boundary
		if i+1 < len(l.factors) {
			l.ahead, j = l.beta[i+1], l.joints[i+1]
			l.ahead.weigh(&l.factors[i+1])
		}
		l.spread(&l.beta[i], &l.ahead, &c.backward[j])
	}
}

// marginals returns the probability of each state at unit i.
func (l *lattice) marginals(i int) vector {
	p := l.alpha[i]
	p.weigh(&l.beta[i])
	return p
}

// spread carries each state's share along its transitions.
func (l *lattice) spread(to, shares *vector, factors *square) {
	*(*vector)(l.shares[:]), l.shares[stateCount] = *shares, 1
	kernel.Combine((*[stateCount]float32)(to), l.shares[:], factors[:], stateCount)
}

// weigh multiplies v by w and scales it to a sum of 1.
func (v *vector) weigh(w *vector) { kernel.Weigh((*[stateCount]float32)(v), (*[stateCount]float32)(w)) }

func (v *vector) sum(set stateSet) float32 {
	var total float32
	for rest := uint32(set); rest != 0; rest &= rest - 1 {
		total += v[bits.TrailingZeros32(rest)%stateCount]
	}
	return total
}
