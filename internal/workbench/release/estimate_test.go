package release_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/format/column"
	"nanashi/internal/record"
	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/desk"
)

// trialWords are the identifiers of every note of newTrials. The machine finds all but the last.
var trialWords = []string{"03-1234-5678", "2024年4月12日", "taro@example.com", "あの方"}

// newTrials withholds from so many percent of the notes, by a seeded chance.
func newTrials(t *testing.T, records, share int) *fixture {
	content := "所見,経過記録\n"
	for i := range records {
		content += fmt.Sprintf("なし,電話は%s。%sに受診。%[1]sか%[3]sへ連絡。%[4]sと話す。%[4]sは笑顔。第%d報。\n", trialWords[0], trialWords[1], trialWords[2], trialWords[3], i)
	}
	f := newFixture(t, map[string]string{"notes.csv": content})
	f.store.Chance = rand.New(rand.NewPCG(5, 6)).IntN
	f.ok(f.store.SetSettings(t.Context(), f.actor, f.project, review.Settings{Reviewers: 1, TrainEvery: 10_000, WithheldShare: &share}))
	return f
}

// unmarked returns the places of a word that the last field's marks leave out.
func unmarked(r *desk.Review, word string) (places []record.Span) {
	last, length := len(r.Fields)-1, len([]rune(word))
	for runes, i := []rune(r.Fields[last].Text), 0; i+length <= len(runes); i++ {
		if at := (record.Span{Start: i, End: i + length, Label: record.Name}); string(runes[i:i+length]) == word && !slices.ContainsFunc(r.Result.Spans[last], at.Overlaps) {
			places = append(places, at)
		}
	}
	return places
}

func lacksCandidate(r *desk.Review) bool {
	return slices.ContainsFunc(trialWords[:3], func(word string) bool { return len(unmarked(r, word)) > 0 })
}

func TestEstimateFindsWhatSimulatedReviewersLeave(t *testing.T) {
	const records, catchRate = 300, 0.7
	f, random := newTrials(t, records, 50), rand.New(rand.NewPCG(7, 8))
	withheld, decisions, added := map[string]int{}, map[review.Outcome]int{}, 0
	for next := must(f.desk.Next(t.Context(), f.actor, f.project, nil)); next.Review != nil; {
		r, last := next.Review, len(next.Review.Fields)-1
		for i, word := range trialWords {
			places := unmarked(r, word)
			if len(places) > 0 && i < 3 {
				withheld[word]++
				if r.ID <= review.FirstRecords || len(places) != strings.Count(r.Fields[last].Text, word) || slices.ContainsFunc(r.NearMisses[last], places[0].Overlaps) {
					t.Fatalf("record %d gives %s away, or is too early: %+v", r.ID, word, r)
				}
			}
			if len(places) > 0 && random.Float64() < catchRate {
				r.Result.Spans[last] = append(r.Result.Spans[last], places...)
				added += i / 3
			}
		}
		if next = must(f.desk.Confirm(t.Context(), f.actor, f.project, r.ID, review.Draft{Version: r.Version, Result: r.Result}, nil)); next.Feedback != nil {
			decisions[next.Feedback.Outcome]++
		}
	}
	trials, left := 0, 0
	for id := int64(1); id <= records; id++ {
		confirmed := f.open(id)
		if lacksCandidate(confirmed) {
			t.Fatalf("record %d was confirmed with %+v", id, confirmed.Result)
		}
		left += len(unmarked(confirmed, trialWords[3])) / 2
	}
	for _, word := range trialWords[:3] {
		if trials += withheld[word]; withheld[word] < 30 {
			t.Errorf("%s was withheld only %d times", word, withheld[word])
		}
	}
	got := must(f.Estimate(t.Context(), f.actor, f.project))
	t.Logf("%d are left: %+v", left, got)
	if got.Withheld != trials || got.Caught != decisions[review.Caught] || trials-got.Caught != decisions[review.Missed] || got.Added != added || got.Reviewed != records {
		t.Errorf("want %d trials, %v and %d added", trials, decisions, added)
	}
	if !got.Enough || left < got.Low || left > got.High || got.High > 2*left {
		t.Error("the interval misses the truth, or says little")
	}
}

func TestAWithheldCandidateIsPutBackAfterAChangeOfColumns(t *testing.T) {
	const tried = review.FirstRecords + 1
	f := newTrials(t, tried, 100)
	for id := int64(1); id < tried; id++ {
		f.confirm(id)
	}
	draft := f.marked(tried, trialWords[3])
	must(f.store.SaveDraft(t.Context(), f.actor, f.project, tried, draft))
	if !lacksCandidate(f.open(tried)) {
		t.Fatal("nothing is withheld")
	}
	for _, treatment := range []record.Treatment{record.Keep, record.FreeText} {
		must(f.store.ChangeColumns(t.Context(), f.actor, f.project, column.Rules{Treatments: map[string]record.Treatment{"経過記録": treatment}}))
		f.examine()
	}
	if r := f.open(tried); lacksCandidate(r) || len(unmarked(r, trialWords[3])) != 1 {
		t.Errorf("got %+v", r.Result)
	}
}
