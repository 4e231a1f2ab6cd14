package tagger

import (
	"math"
	"math/bits"
)

// A vector has a value for each state.
type vector [stateCount]float32

// transitions holds a weight for each joint and pair of states.
type transitions [jointCount][stateCount]vector

// negligible is the share below which a state is not followed further. Most
// units have one or two states above it, which makes the chain fast.
const negligible = 1e-6

// A chain holds transitions as factors, with 0 for the impossible ones.
type chain struct{ forward, backward transitions }

func newChain(weights *transitions) *chain {
	c := new(chain)
	for j := range weights {
		for from := range stateCount {
			for to := range stateCount {
				if canFollow(states[from], states[to]) && anyState.has(from) && anyState.has(to) {
					factor := float32(math.Exp(float64(weights[j][from][to])))
					c.forward[j][from][to], c.backward[j][to][from] = factor, factor
				}
			}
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
}

func (l *lattice) resize(joints []joint) {
	n := len(joints)
	if cap(l.factors) < n {
		l.factors, l.alpha, l.beta = make([]vector, n), make([]vector, n), make([]vector, n)
	}
	l.joints, l.factors, l.alpha, l.beta = joints, l.factors[:n], l.alpha[:n], l.beta[:n]
}

// setScores gives unit i its scores, with only the allowed states possible.
func (l *lattice) setScores(i int, scores *vector, allowed stateSet) {
	const floor = -25 // keeps a path alive that its neighbours may insist on
	best := float32(math.Inf(-1))
	for s, score := range scores {
		if score > best && allowed.has(s) {
			best = score
		}
	}
	for s, score := range scores {
		l.factors[i][s] = 0
		if allowed.has(s) {
			l.factors[i][s] = exp(max(score-best, floor))
		}
	}
}

// exp is accurate to about 0.01% between -80 and 0, at a fifth of math.Exp's cost.
func exp(x float32) float32 {
	x = x*math.Log2E + 127
	whole := uint32(x)
	f := x - float32(whole)
	return math.Float32frombits(whole<<23) * (1 + f*(0.695502+f*(0.226270+f*0.078024)))
}

func (l *lattice) run(c *chain) {
	previous := &vector{outside: 1}
	for i := range l.factors {
		l.alpha[i] = spread(previous, &c.forward[l.joints[i]])
		l.alpha[i].weigh(&l.factors[i])
		previous = &l.alpha[i]
	}
	for i := len(l.factors) - 1; i >= 0; i-- {
		next, j := vector{outside: 1}, betweenWords
		if i+1 < len(l.factors) {
			next, j = l.beta[i+1], l.joints[i+1]
			next.weigh(&l.factors[i+1])
		}
		l.beta[i] = spread(&next, &c.backward[j])
	}
}

// marginals returns the probability of each state at unit i.
func (l *lattice) marginals(i int) vector {
	p := l.alpha[i]
	p.weigh(&l.beta[i])
	return p
}

// spread carries each state's share along its transitions. The small start
// value keeps the chain whole if every likely state leads nowhere.
func spread(shares *vector, factors *[stateCount]vector) (sum vector) {
	for s := range sum {
		sum[s] = 1e-15
	}
	for from, share := range shares {
		if share < negligible {
			continue
		}
		row := &factors[from]
		for to := 0; to < stateCount; to += 4 {
			sum[to] += share * row[to]
			sum[to+1] += share * row[to+1]
			sum[to+2] += share * row[to+2]
			sum[to+3] += share * row[to+3]
		}
	}
	return sum
}

// weigh multiplies v by w and scales it to a sum of 1.
func (v *vector) weigh(w *vector) {
	var total float32
	for s := range v {
		v[s] *= w[s]
		total += v[s]
	}
	scale := 1 / max(total, 1e-36)
	for s := range v {
		v[s] *= scale
	}
}

func (v *vector) sum(set stateSet) float32 {
	var total float32
	for rest := uint32(set); rest != 0; rest &= rest - 1 {
		total += v[bits.TrailingZeros32(rest)%stateCount]
	}
	return total
}
