package main

import (
	"testing"

	"nanashi/internal/detect"
	"nanashi/internal/detect/tagger"
)

// A floor lies a little below the figures in docs/figures.md, as rounding differs between processors.
type floor struct{ recall, precision, kept float64 }

func checkFloor(t *testing.T, detector *detect.Detector, set string, want floor) (recall float64) {
	t.Helper()
	got, err := score(detector, set, forms[0])
	if err != nil {
		t.Fatal(err)
	}
	if *got.Recall < want.recall || *got.Precision < want.precision || *got.Kept < want.kept {
		t.Errorf("%s: recall %.4f, precision %.4f, kept %.4f; want at least %v", set, *got.Recall, *got.Precision, *got.Kept, want)
	}
	return *got.Recall
}

func TestBuiltinModelHoldsItsFloor(t *testing.T) {
	t.Parallel()
	detector := detect.New(detect.Options{})
	for set, want := range map[string]floor{"ja-long": {0.99, 0.97, 0.995}, "en-long": {0.985, 0.97, 0.985}, "ja": {0.985, 0.97, 0.985}, "en": {0.984, 0.965, 0.982}} {
		checkFloor(t, detector, set, want)
	}
}

func TestFastModelHoldsItsFloorInEveryForm(t *testing.T) {
	t.Parallel()
	const mostLost = 0.02
	detector := detect.New(detect.Options{Model: tagger.Builtin().Fast()})
	for set, want := range map[string]floor{"ja-long": {0.98, 0.955, 0.98}, "en-long": {0.975, 0.95, 0.965}, "ja": {0.96, 0.965, 0.99}, "en": {0.95, 0.945, 0.965}} {
		recall := checkFloor(t, detector, set, want)
		for _, f := range forms[1:] {
			got, err := score(detector, set, f)
			if err != nil {
				t.Fatal(err)
			}
			if *got.Recall < recall-mostLost {
				t.Errorf("%s, %s: recall falls from %.4f to %.4f", set, f.name, recall, *got.Recall)
			}
		}
	}
}
