package tagger

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestScoresAreTheSumOfTheListedWeights(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{0, 1, 2, 40, 2000} {
		// Some hashes crowd at each end of the table.
		hash := func() uint32 {
			return [...]uint32{random.Uint32(), random.Uint32N(60), math.MaxUint32 - random.Uint32N(60)}[random.IntN(3)] | 1
		}
		rows := map[uint32]vector{}
		for range count {
			var row vector
			for range 1 + random.IntN(9) {
				row[random.IntN(stateCount)] = float32(random.IntN(255)-127) * weightStep
			}
			rows[hash()] = row
		}
		w, listed := new(weights), slices.Sorted(maps.Keys(rows))
		for _, feature := range listed {
			w.appendRow(feature, new(rows[feature]), weightStep/4)
		}
		if !w.index() {
			t.Fatalf("%d rows were refused", count)
		}
		batch, got, want := make([]tally, 50), make([]vector, 50), make([]vector, 50)
		for i := range batch {
			for range min(255, 6*i) {
				feature := hash()
				if count > 0 && random.IntN(2) == 0 {
					feature = listed[random.IntN(len(listed))]
				}
				batch[i].features = append(batch[i].features, feature)
				want[i].add(new(rows[feature]))
			}
			w.prefetch(&batch[i])
		}
		if w.addScores(got, batch); !slices.Equal(got, want) {
			t.Errorf("wrong scores from %d rows", count)
		}
	}
}

func TestRowsOutOfOrderAreRefused(t *testing.T) {
	w := new(weights)
	w.appendRow(5, &vector{1}, weightStep)
	w.appendRow(3, &vector{1}, weightStep)
	if w.index() {
		t.Error("they were indexed")
	}
}
