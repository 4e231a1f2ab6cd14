package main

import (
	"testing"

	"nanashi/internal/detect/tagger"
	"nanashi/internal/testkit/storetest"
)

func TestCarriedDecisionsEqualThoseOfReadingEverything(t *testing.T) {
	f, err := simulate(t.Context(), storetest.New(t), tagger.Builtin().Fast(), wardNotes(7, 3, 16, 0.3), 2)
	if err != nil {
		t.Fatal(err)
	}
	if f.differing > 0 || f.spared == 0 || f.shown > f.characters*4/5 {
		t.Errorf("%+v", f)
	}
}
