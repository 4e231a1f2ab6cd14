package tagger

import (
	"context"
	"iter"
	"maps"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"nanashi/internal/detect/kernel"
	"nanashi/internal/record"
)

// An Example is one window of folded text with its hints and its right spans.
type Example struct {
	Runes        []rune
	Hints, Spans []record.Span
	// Opinions, if set, has a teacher's probabilities for each unit, to be learned beside the spans.
	Opinions []Opinion
}

// A Recipe holds the settings of training.
type Recipe struct {
	// Base, if set, stays frozen, and training learns additions to it.
	Base   *Model
	Epochs int
	// Rate is the size of a weight's first steps.
	Rate float32
	// Anneal lowers the rate towards 0 as training goes on, which a long run needs to settle.
	Anneal bool
	// Dropout is the share of features hidden at each step, so that the model
	// cannot lean on having seen a word and has to learn its context too.
	Dropout float32
	// MinCount is how often a feature must occur to get weights.
	MinCount int
	// MinWeight is the smallest weight that is stored.
	MinWeight float32
}

// A sequence is an Example as the trainer needs it.
type sequence struct {
	joints   []joint
	allowed  []stateSet
	opinions []Opinion
	// features holds all units' features, and ends says where each unit's stop.
	// They are hashes at first, then row numbers.
	features []uint32
	ends     []int32
	base     []vector
}

type trainer struct {
	Recipe
	random  *rand.Rand
	dropout *rand.PCG
	// Each weight has the sum of its squared gradients beside it (AdaGrad).
	// rows and rowSquares have stateCount values for each feature.
	rows, rowSquares               []float32
	transitions, transitionSquares transitions
	free, clamped                  lattice
	shown                          []uint32
	plain                          *chain
}

// Train fits a model by stochastic gradient descent on the likelihood of the
// examples. The same examples and recipe give the same model.
func Train(ctx context.Context, examples iter.Seq[Example], recipe Recipe) (*Model, error) {
	var sequences []*sequence
	for example := range examples {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if s := newSequence(example, recipe.Base); len(s.joints) > 0 {
			sequences = append(sequences, s)
		}
	}
	features := numberFeatures(sequences, recipe.MinCount)
	t := &trainer{
		Recipe: recipe, random: rand.New(rand.NewPCG(1, 1)), dropout: rand.NewPCG(1, 2), plain: plainChain(),
		rows: make([]float32, stateCount*len(features)), rowSquares: make([]float32, stateCount*len(features)),
	}
	var layers []*weights
	if recipe.Base != nil {
		layers = []*weights{recipe.Base.layers[0]}
	}
	w := new(weights)
	layers = append(layers, w)
	steps, done := recipe.Epochs*len(sequences), 0
	for range recipe.Epochs {
		t.random.Shuffle(len(sequences), func(i, j int) { sequences[i], sequences[j] = sequences[j], sequences[i] })
		// Transitions move slowly, so their factors are made anew for each batch only.
		for batch := range slices.Chunk(sequences, 8) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if done += len(batch); recipe.Anneal {
				t.Rate = recipe.Rate * min(1, 2*float32(steps-done)/float32(steps))
			}
			c := newChain(sumTransitions(layers))
			for _, s := range batch {
				t.step(s, c)
			}
			w.transitions = t.transitions
		}
	}
	for i, feature := range features {
		row := (*vector)(t.rows[i*stateCount:])
		for s := range row {
			row[s] *= 1 - recipe.Dropout // in use, no feature is hidden
		}
		w.appendRow(feature, row, recipe.MinWeight)
	}
	w.index()
	return newModel(layers...), nil
}

func newSequence(e Example, base *Model) *sequence {
	p := newPassage(e.Runes, e.Hints)
	s := &sequence{joints: p.joints(), allowed: p.allowedStates(e.Spans), opinions: e.Opinions}
	for i := range p.units {
		s.features = p.features(s.features, i)
		s.ends = append(s.ends, int32(len(s.features)))
	}
	if base != nil {
		var l lattice
		base.score(p, &l)
		s.base = l.builtin
	}
	return s
}

func (p *passage) allowedStates(spans []record.Span) []stateSet {
	allowed := slices.Repeat([]stateSet{1 << outside}, len(p.units))
	for _, span := range spans {
		first, end := p.unitRange(span.Start, span.End)
		for i := first; i < end; i++ {
			allowed[i] = statesFor(span.Label, i == first, i == end-1)
		}
	}
	return allowed
}

// Targets returns the start, end and state of each unit, for training the encoder. The state is -1 if it is not known.
func (e Example) Targets() [][3]int {
	p := &passage{lower: e.Runes}
	p.cutUnits(e.Runes)
	targets := make([][3]int, len(p.units))
	for i, allowed := range p.allowedStates(e.Spans) {
		targets[i] = [3]int{p.units[i].start, p.units[i].end, -1}
		if allowed != anyState {
			targets[i][2] = bits.TrailingZeros32(uint32(allowed))
		}
	}
	return targets
}

// numberFeatures replaces hashes by row numbers, and returns each row's hash.
func numberFeatures(sequences []*sequence, minCount int) []uint32 {
	numbers := map[uint32]uint32{}
	for _, s := range sequences {
		for _, feature := range s.features {
			numbers[feature]++
		}
	}
	maps.DeleteFunc(numbers, func(_, count uint32) bool { return int(count) < minCount })
	features := slices.Sorted(maps.Keys(numbers))
	for i, feature := range features {
		numbers[feature] = uint32(i)
	}
	for _, s := range sequences {
		kept, start := s.features[:0], int32(0)
		for i, end := range s.ends {
			for _, feature := range s.features[start:end] {
				if number, ok := numbers[feature]; ok {
					kept = append(kept, number)
				}
			}
			start, s.ends[i] = end, int32(len(kept))
		}
		s.features = kept
	}
	return features
}

// leastGradient leaves most weights at zero, which keeps training fast and the model small.
const leastGradient = 0.003

// step moves the weights from what the model expects towards what the labels allow, or the teacher expects.
func (t *trainer) step(s *sequence, c *chain) {
	t.free.resize(s.joints)
	t.clamped.resize(s.joints)
	t.shown = t.shown[:0]
	bounds := make([]int, 1, len(s.ends)+1)
	start, hidden := int32(0), uint32(t.Dropout*(1<<24))
	for i, end := range s.ends {
		scores := &t.free.builtin[i]
		if *scores = (vector{}); s.base != nil {
			*scores = s.base[i]
		}
		// Without a branch, which would be mispredicted at every third feature.
		shown := len(t.shown)
		t.shown = append(t.shown, s.features[start:end]...)
		for _, row := range s.features[start:end] {
			t.shown[shown] = row
			shown += int(bit(uint32(t.dropout.Uint64()>>40) >= hidden))
		}
		t.shown = t.shown[:shown]
		kernel.AddRows((*[stateCount]float32)(scores), t.rows, t.shown[bounds[i]:])
		start, bounds = end, append(bounds, len(t.shown))
		t.free.setScores(i, scores, anyState)
		if s.opinions != nil {
			t.clamped.factors[i] = s.opinions[i].wanted(s.allowed[i])
		} else {
			t.clamped.setScores(i, scores, s.allowed[i])
		}
	}
	clampedChain := c
	if s.opinions != nil {
		clampedChain = t.plain
	}
	t.free.run(c)
	t.clamped.run(clampedChain)

	wasWrong := false
	for i := range s.ends {
		wanted, expected := t.clamped.marginals(i), t.free.marginals(i)
		wrong := false
		for state := range wanted {
			if gradient := wanted[state] - expected[state]; matters(gradient) {
				wrong = true
				for _, row := range t.shown[bounds[i]:bounds[i+1]] {
					at := int(row)*stateCount + state
					t.update(&t.rows[at], &t.rowSquares[at], gradient)
				}
			}
		}
		if i > 0 && (wrong || wasWrong) {
			t.updateTransitions(i, c, clampedChain)
		}
		wasWrong = wrong
	}
}

func matters(gradient float32) bool { return gradient >= leastGradient || gradient <= -leastGradient }

func (t *trainer) updateTransitions(i int, c, clampedChain *chain) {
	var gradients [stateCount]vector
	t.clamped.addPairs(&gradients, i, clampedChain, +1)
	t.free.addPairs(&gradients, i, c, -1)
	j := t.free.joints[i]
	for from := range gradients {
		for to, gradient := range gradients[from] {
			if matters(gradient) {
				t.update(&t.transitions[j][from][to], &t.transitionSquares[j][from][to], gradient)
			}
		}
	}
}

// addPairs adds sign times the probability of each pair of states at units i-1 and i.
func (l *lattice) addPairs(pairs *[stateCount]vector, i int, c *chain, sign float32) {
	before, after := l.marginals(i-1), l.beta[i]
	after.weigh(&l.factors[i])
	for from, p := range before {
		if p < leastGradient/10 {
			continue
		}
		next := vector(c.forward[l.joints[i]][from*stateCount:])
		next.weigh(&after)
		for to := range next {
			pairs[from][to] += sign * p * next[to]
		}
	}
}

func (t *trainer) update(weight, squares *float32, gradient float32) {
	*squares += gradient * gradient
	*weight += t.Rate * gradient / float32(math.Sqrt(float64(*squares+1)))
}

func (v *vector) add(w *vector) {
	for s := 0; s < stateCount; s += 4 {
		v[s] += w[s]
		v[s+1] += w[s+1]
		v[s+2] += w[s+2]
		v[s+3] += w[s+3]
	}
}
