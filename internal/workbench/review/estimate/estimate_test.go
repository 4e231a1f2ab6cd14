package estimate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestIntervalCoversTheTruth(t *testing.T) {
	const runs, share = 1000, 3
	random := rand.New(rand.NewPCG(1, 2))
	successes := func(tries int, rate float64) (n int) {
		for range tries {
			if random.Float64() < rate {
				n++
			}
		}
		return n
	}
	var all, large []float64
	for _, records := range []int{1000, 3000, 10_000} {
		for _, missRate := range []float64{0.005, 0.03, 0.15} {
			for _, catchRate := range []float64{0.5, 0.8, 0.95} {
				covered, estimates := 0, 0
				for range runs {
					c := Counts{Share: share, Reviewed: records, Withheld: successes(records, share/100.0)}
					misses := successes(records, missRate)
					c.Caught, c.Added = successes(c.Withheld, catchRate), successes(misses, catchRate)
					if r := From(c); r.Enough {
						estimates++
						if left := misses - c.Added; r.Low <= left && left <= r.High {
							covered++
						}
					}
				}
				coverage := float64(covered) / float64(estimates)
				all = append(all, coverage)
				// Whole numbers make an interval around a handful wider than it need be.
				few := float64(records)*missRate*(1-catchRate) < 20
				if !few {
					large = append(large, coverage)
				}
				if !(coverage >= 0.925) || !few && coverage > 0.98 {
					t.Errorf("%d records, miss rate %g, catch rate %g: coverage %.3f", records, missRate, catchRate, coverage)
				}
			}
		}
	}
	mean := func(values []float64) (sum float64) {
		for _, v := range values {
			sum += v / float64(len(values))
		}
		return sum
	}
	t.Logf("all %d: mean %.3f, %.3f to %.3f", len(all), mean(all), slices.Min(all), slices.Max(all))
	t.Logf("the %d with 20 or more left: mean %.3f, %.3f to %.3f", len(large), mean(large), slices.Min(large), slices.Max(large))
	if math.Abs(mean(large)-0.95) > 0.012 || mean(all) > 0.98 {
		t.Error("the mean coverage is not about 95%")
	}
}

func TestNothingSeenStillHasAnUpperBound(t *testing.T) {
	for _, c := range []struct{ trials, caught, added, leastHigh, mostHigh int }{
		{20, 20, 0, 1, 3}, {5000, 5000, 0, 1, 1}, {20, 10, 0, 4, 8}, {20, 20, 100, 15, 25}, {3000, 1, 1_000_000, 1e10, 1e11},
	} {
		r := From(Counts{Withheld: c.trials, Caught: c.caught, Added: c.added, Reviewed: 1000})
		if !r.Enough || r.High < c.leastHigh || r.High > c.mostHigh || r.Low > r.Left || r.Left > r.High {
			t.Errorf("got %+v", r)
		}
	}
}

func TestTooLittleDataSaysWhatIsNeeded(t *testing.T) {
	for _, c := range []struct {
		Counts
		trials, records int
	}{
		{Counts{Withheld: 5, Caught: 5, Share: 3, Reviewed: 200}, 15, 500},
		{Counts{Reviewed: 200}, 20, 0},
		{Counts{Withheld: 40, Share: 3, Reviewed: 2000}, 1, 34},
		{Counts{Withheld: 40, Caught: 30, Share: 3, NotCovered: 9}, 0, 0},
	} {
		if r := From(c.Counts); r.Enough || r.WithheldNeeded != c.trials || r.RecordsNeeded != c.records {
			t.Errorf("got %+v", r)
		}
	}
}

func TestAssumptionsAreTranslated(t *testing.T) {
	if en, ja := Assumptions("en"), Assumptions("ja"); len(en) == 0 || len(en) != len(ja) || en[0] == ja[0] {
		t.Errorf("got %q and %q", en, ja)
	}
}
