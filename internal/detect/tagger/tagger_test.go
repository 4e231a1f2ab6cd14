package tagger

import (
	"bytes"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"nanashi/internal/record"
)

func TestMarginalsMatchEnumeration(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var weights transitions
	var scores [3]vector
	for a := range stateCount {
		for i := range scores {
			scores[i][a] = float32(random.NormFloat64() * 2)
		}
		for b := range stateCount {
			weights[betweenWords][a][b] = float32(random.NormFloat64())
		}
	}
	var l lattice
	l.resize([]joint{betweenWords, betweenWords, betweenWords})
	for i := range scores {
		l.setScores(i, &scores[i], anyState)
	}
	l.run(newChain(&weights))

	var want [stateCount]float64
	var total float64
	for n := range stateCount * stateCount * stateCount {
		path, weight := []int{outside, n % stateCount, n / stateCount % stateCount, n / stateCount / stateCount, outside}, 1.0
		for i := 1; i < len(path); i++ {
			if !canFollow(states[path[i-1]], states[path[i]]) {
				weight = 0
			}
			weight *= math.Exp(float64(weights[betweenWords][path[i-1]][path[i]]))
			if i <= len(scores) {
				weight *= math.Exp(float64(scores[i-1][path[i]]))
			}
		}
		want[path[2]] += weight
		total += weight
	}
	for s, got := range l.marginals(1) {
		if math.Abs(float64(got)-want[s]/total) > 1e-3 {
			t.Errorf("state %d has %f, want %f", s, got, want[s]/total)
		}
	}
}

func TestTrainingLearnsAContextAndSurvivesSaving(t *testing.T) {
	var examples []Example
	for _, word := range []string{"table", "river", "green", "quick", "stone", "light", "paper", "cloud"} {
		examples = append(examples,
			Example{Runes: []rune("zork " + word + " now"), Spans: []record.Span{{Start: 5, End: 10, Label: record.Facility}}},
			Example{Runes: []rune("the " + word + " now")})
	}
	for _, base := range []*Model{nil, Builtin()} {
		trained, err := Train(t.Context(), slices.Values(examples), Recipe{Base: base, Epochs: 20, Rate: 0.3, MinCount: 1, MinWeight: 0.02})
		if err != nil {
			t.Fatal(err)
		}
		var file bytes.Buffer
		if err := trained.Save(&file); err != nil {
			t.Fatal(err)
		}
		loaded, err := Load(&file)
		if err != nil {
			t.Fatal(err)
		}
		unseen := []rune("zork chair now")
		spans := loaded.Tag(unseen, nil)
		if len(spans) != 1 || spans[0].Start != 5 || spans[0].End != 10 || spans[0].Label != record.Facility || spans[0].Score < 0.5 {
			t.Errorf("got %+v", spans)
		}
		if before := trained.Tag(unseen, nil); !reflect.DeepEqual(before, spans) {
			t.Errorf("saving changed %+v to %+v", before, spans)
		}
	}
}

func TestDamagedModelIsRefused(t *testing.T) {
	for _, file := range [][]byte{nil, []byte("text"), builtinFile[:len(builtinFile)/2]} {
		if _, err := Load(bytes.NewReader(file)); err == nil {
			t.Errorf("%d bytes were taken for a model", len(file))
		}
	}
}
