package groups

import (
	"math"
	"slices"
)

const (
	// suppressionWeight makes leaving out 1% of the subjects as bad as a loss of 0.03 in every column.
	suppressionWeight = 3
	// A search counts the groups of fewestTrials to mostTrials plans: as many as
	// take it through trialWork holdings and subjects.
	fewestTrials, mostTrials = 200, 5000
	trialWork                = 40_000_000
)

// A rung is a level of one column, worked out.
type rung struct {
	level   Level
	classes classes
	// entropy is that of the column's values at this level, and lost the square of the share that
	// is gone: squared, so that coarsening several columns beats hiding one.
	entropy, lost float64
}

// A position gives each column's rung.
type position [MaxColumns]uint8

type search struct {
	data    *Data
	k       int
	ladders [][]rung
	trials  int
	tried   map[position]bool
	best    position
	least   float64
}

// propose gives the open columns the levels of least loss: each column's loss,
// averaged, plus the weighted share of subjects suppressed. If there are
// more combinations than trials, it is the best that a local search finds.
func (d *Data) propose(p Plan) Plan {
	s := &search{data: d, k: p.K, tried: map[position]bool{}, least: math.Inf(1)}
	s.trials = min(max(trialWork/(len(d.holdings)+len(d.records)+1), fewestTrials), mostTrials)
	combinations := 1.0
	for at, choice := range p.Columns {
		s.ladders = append(s.ladders, d.rungs(at, p.K, choice.Level))
		combinations *= float64(len(s.ladders[at]))
	}
	s.climb()
	if combinations <= float64(s.trials) {
		s.tryAll(position{}, 0)
	} else {
		s.improve()
	}
	p.Columns = slices.Clone(p.Columns)
	for at := range p.Columns {
		p.Columns[at].Level = s.ladders[at][s.best[at]].level
	}
	return p
}

// rungs returns only the given level, if there is one.
func (d *Data) rungs(at, k int, given Level) (rungs []rung) {
	holders, levels := d.holders(at, nil), []Level{given}
	if given == "" {
		levels = d.ladder(at, k)
	}
	for _, level := range levels {
		r := rung{level: level, classes: d.classesOf(at, d.generalise(at, level, k, nil))}
		if r.entropy = entropy(r.classes, holders); len(rungs) > 0 {
			// The least bit of loss keeps a column as it is where nothing speaks for a change.
			r.lost = 1e-6
			if rungs[0].entropy > 0 {
				r.lost += math.Pow(max(1-r.entropy/rungs[0].entropy, 0), 2)
			}
		}
		rungs = append(rungs, r)
	}
	return rungs
}

func entropy(of classes, holders []int) (bits float64) {
	var total float64
	var weights []float64 // in the order of the values, so that the sum rounds alike each time
	places := map[uint64]int{}
	for v, class := range of {
		if _, met := places[class]; !met {
			places[class], weights = len(weights), append(weights, 0)
		}
		weights[places[class]] += float64(holders[v])
		total += float64(holders[v])
	}
	for _, weight := range weights {
		bits -= weight / total * math.Log2(weight/total)
	}
	return bits
}

// try counts the groups of a position, unless it cannot beat the best.
func (s *search) try(p position) {
	loss, columns := 0.0, make([]classes, len(s.ladders))
	for at, ladder := range s.ladders {
		loss, columns[at] = loss+ladder[p[at]].lost/float64(len(s.ladders)), ladder[p[at]].classes
	}
	if loss >= s.least || s.tried[p] || len(s.tried) >= s.trials {
		return
	}
	s.tried[p] = true
	sizes, suppressed := s.data.groupSizes(columns, nil), 0
	for _, size := range sizes {
		if int(size) < s.k {
			suppressed++
		}
	}
	if loss += suppressionWeight * float64(suppressed) / float64(max(len(sizes), 1)); loss < s.least {
		s.best, s.least = p, loss
	}
}

// climb goes from exact values to none, always coarsening the most telling column.
func (s *search) climb() {
	for p := (position{}); ; {
		s.try(p)
		next := -1
		for at, ladder := range s.ladders {
			if int(p[at]) < len(ladder)-1 && (next < 0 || ladder[p[at]].entropy > s.ladders[next][p[next]].entropy) {
				next = at
			}
		}
		if next < 0 {
			return
		}
		p[next]++
	}
}

func (s *search) tryAll(p position, at int) {
	if at == len(s.ladders) {
		s.try(p)
		return
	}
	for p[at] = 0; int(p[at]) < len(s.ladders[at]); p[at]++ {
		s.tryAll(p, at+1)
	}
}

// improve changes one column or, when that no longer helps, two.
func (s *search) improve() {
	vary := func(p position, at int, visit func(position)) {
		for p[at] = 0; int(p[at]) < len(s.ladders[at]); p[at]++ {
			visit(p)
		}
	}
	for before := math.Inf(1); s.least < before; {
		before = s.least
		for at := range s.ladders {
			vary(s.best, at, s.try)
		}
		for first := 0; first < len(s.ladders) && s.least == before; first++ {
			for second := range first {
				vary(s.best, first, func(p position) { vary(p, second, s.try) })
			}
		}
	}
}
