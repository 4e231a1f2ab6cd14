package review

import (
	"math/rand/v2"
	"slices"
	"testing"

	"nanashi/internal/record"
)

func proposal(start, end int, label record.Label, score float64) record.Span {
	return record.Span{Start: start, End: end, Label: label, Score: score, Reason: record.ByModel}
}

func TestWithheldCandidatesTakeAllMentionsAndNothingThatTheScreenGivesAway(t *testing.T) {
	rec := record.Record{Fields: []record.Field{{Text: "佐藤 花子", Treatment: record.Treatment(record.Name)}, {Text: "山田太郎、佐藤、45歳、5歳、鈴木、胃癌、双子"}, {Text: "山田、太郎"}}}
	candidates := Result{Spans: [][]record.Span{{}, {
		proposal(0, 4, record.Name, 0.99), proposal(5, 7, record.Name, 0.99), proposal(8, 11, record.Age, 0.95), proposal(12, 14, record.Age, 0.8),
		proposal(15, 17, record.Name, 0.4), proposal(18, 20, record.Disease, 1), proposal(21, 23, record.Rare, 1),
	}, {proposal(0, 2, record.Name, 0.5), proposal(3, 5, record.Name, 0.5)}}}
	var got [][]int
	for _, trial := range Withholdable(rec, candidates) {
		var places []int
		for _, m := range trial {
			places = append(places, 100*m.Field+m.Start)
		}
		got = append(got, places)
	}
	if !slices.EqualFunc(got, [][]int{{100, 200, 203}, {108}, {112}}, slices.Equal) {
		t.Errorf("got %v", got)
	}
	// The three 山田太郎 count once, and a disease is no identifier.
	if added := Additions(rec, Empty(rec), candidates); added != 6 {
		t.Errorf("%d additions", added)
	}
}

func TestRestoredMasksTheWithheldCandidateAndAllElse(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	rec := record.Record{Fields: []record.Field{{Text: "あいうえおかきくけこさしすせそたちつてと"}}}
	trial := Withheld{{0, proposal(3, 7, record.Name, 0.9)}, {0, proposal(9, 12, record.Name, 0.9)}}
	masked := func(r Result, at int) bool {
		return len(identifiersOver(r.Spans[0], record.Span{Start: at, End: at + 1})) > 0
	}
	seen := map[Outcome]bool{}
	for range 2000 {
		own := Empty(rec)
		for at := random.IntN(14); at < 20; at += random.IntN(4) {
			end := min(20, at+1+random.IntN(8))
			own.Spans[0], at = append(own.Spans[0], proposal(at, end, []record.Label{record.Name, record.Facility, record.Drug}[random.IntN(3)], 1)), end
		}
		restored := trial.Restored(rec, own)
		if clean, err := restored.Clean(rec); err != nil || !clean.Equal(restored) {
			t.Fatalf("%v became %v: %v", own, restored, err)
		}
		whole := true
		for at := range 20 {
			withheld := at >= 3 && at < 7 || at >= 9 && at < 12
			whole = whole && (!withheld || masked(own, at))
			if masked(restored, at) != (withheld || masked(own, at)) {
				t.Fatalf("%v became %v", own, restored)
			}
		}
		outcome := trial.Outcome(rec, own)
		if seen[outcome] = true; whole != (outcome == Caught) {
			t.Fatalf("%v is %s", own, outcome)
		}
	}
	if len(seen) != 3 {
		t.Errorf("saw only %v", seen)
	}
}

func TestRestoredDropsAReplacementThatShowsTheWithheldCandidate(t *testing.T) {
	rec := record.Record{Fields: []record.Field{{Text: "山田の妻の花子と次郎"}}}
	own := Result{[][]record.Span{{proposal(5, 7, record.Name, 1), proposal(8, 10, record.Name, 1)}}, []Override{{"花子", "山田の妻"}, {"次郎", "息子"}}}
	if got := (Withheld{{0, proposal(0, 2, record.Name, 1)}}).Restored(rec, own).Overrides; !slices.Equal(got, own.Overrides[1:]) {
		t.Errorf("got %v", got)
	}
}
