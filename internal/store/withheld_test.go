package store

import (
	"testing"

	"nanashi/internal/record"
	"nanashi/internal/workbench/review"
)

// tried is the record from which newTrial withholds the first of two names.
const tried = review.FirstRecords + 1

func (r *reviewRoom) withholds(share, reviewers int) {
	r.Helper()
	r.must(r.s.SetSettings(r.Context(), r.manager, r.project, review.Settings{Reviewers: reviewers, MaxRounds: 2, Learning: true, TrainEvery: 1000, WithheldShare: &share}))
}

// newTrial has Ann and Bob past their first records, and Ann at a draft that lacks 髙橋.
func newTrial(t *testing.T, reviewers int) (r *reviewRoom, version int64) {
	r = newReviewRoom(t, tried)
	r.candidates, r.s.Chance = reviewMarks(0, 5), func(int) int { return 0 }
	r.withholds(3, 2)
	for id := int64(1); id < tried; id++ {
		for _, a := range []Actor{r.ann, r.bob} {
			r.must(r.confirm(a, id, r.sees(a, id, r.candidates, true), r.candidates))
		}
	}
	r.withholds(3, reviewers)
	return r, r.sees(r.ann, tried, reviewMarks(5), true)
}

// trialEnds checks the confirmed result, the trial's state, and that nothing counts as a learned term or disagreement.
func (r *reviewRoom) trialEnds(want review.Result, state string) {
	r.Helper()
	r.stateIs(tried, review.Confirmed)
	r.sees(r.manager, tried, want, false)
	if r.counted(`SELECT COUNT(*) FROM trials WHERE state = $1`, state) != 1 || r.counted(`SELECT COUNT(*) FROM lessons`) != 0 {
		r.Errorf("the trial is not %s, or it taught a lesson", state)
	}
}

func (r *reviewRoom) told(a Actor, version int64, want review.Outcome) {
	r.Helper()
	if got, err := r.s.Outcome(r.Context(), a, r.project, tried, review.Draft{Version: version}); err != nil || got != want {
		r.Errorf("told %q, want %q (%v)", got, want, err)
	}
}

func TestAWithheldCandidateIsPutBackAndIsNoCorrection(t *testing.T) {
	part := reviewMarks(0, 5)
	part.Spans[0][0].End = 1
	for outcome, result := range map[review.Outcome]review.Result{review.Caught: reviewMarks(0, 5), review.PartlyCaught: part, review.Missed: reviewMarks(5)} {
		r, version := newTrial(t, 1)
		r.sees(r.bob, tried, reviewMarks(5), false)
		for range 2 { // The second time, the first answer was lost.
			r.must(r.confirm(r.ann, tried, version, result))
			r.told(r.ann, version, outcome)
		}
		r.trialEnds(r.candidates, map[bool]string{true: "caught", false: "missed"}[outcome == review.Caught])
		d, err := r.s.Dashboard(t.Context(), r.manager, r.project)
		if r.must(err); d.Overall.Added+d.Overall.Changed+d.Overall.Removed != 0 {
			t.Errorf("%s: got %+v", outcome, d.Overall)
		}
	}
}

func TestAMissMakesNoDispute(t *testing.T) {
	found := reviewMarks(0, 5)
	found.Spans[0][0].Label = record.Facility
	for _, c := range []struct {
		ann, bob, want review.Result
		state          string
	}{
		{reviewMarks(5), found, found, "caught"}, {found, reviewMarks(5), found, "caught"}, {reviewMarks(5), reviewMarks(5), reviewMarks(0, 5), "missed"},
	} {
		r, version := newTrial(t, 2)
		r.must(r.confirm(r.ann, tried, version, c.ann))
		version = r.sees(r.bob, tried, reviewMarks(5), true)
		r.must(r.confirm(r.bob, tried, version, c.bob))
		r.must(r.confirm(r.bob, tried, version, c.bob))
		r.trialEnds(c.want, c.state)
		d, err := r.s.Dashboard(t.Context(), r.manager, r.project)
		r.must(err)
		for _, label := range d.Agreement.Labels {
			if label.Matched != label.Marks {
				t.Errorf("got %+v", label)
			}
		}
	}
}

func TestAWithheldCandidateSurvivesEveryPath(t *testing.T) {
	whole := reviewMarks(0, 5)
	for name, c := range map[string]struct {
		reviewers int
		state     string
		path      func(r *reviewRoom, version int64)
	}{
		"hold and reopen": {1, "void", func(r *reviewRoom, version int64) {
			for range 2 {
				r.must(r.s.Hold(r.Context(), r.ann, r.project, tried, review.Draft{Version: version, Result: reviewMarks(5)}, "unsure"))
			}
			r.must(r.reopen(r.bob, tried))
			r.must(r.confirm(r.bob, tried, r.sees(r.bob, tried, whole, true), whole))
		}},
		"abandoned": {1, "missed", func(r *reviewRoom, version int64) {
			r.must(r.save(r.ann, tried, version, reviewMarks(5)))
			var exported []review.Result
			r.must(r.s.View(r.Context(), r.manager, r.project, Manager, func(v *View) error {
				return v.Drafts(tried, func(draft review.Result) { exported = append(exported, draft) })
			}))
			if len(exported) != 1 || !exported[0].Equal(whole) {
				r.Errorf("an export would use %v", exported)
			}
			r.wait(2 * review.Lease)
			r.must(r.confirm(r.bob, tried, r.sees(r.bob, tried, reviewMarks(5), true), reviewMarks(5)))
		}},
		"a newcomer joins": {2, "void", func(r *reviewRoom, version int64) {
			r.must(r.confirm(r.manager, tried, r.sees(r.manager, tried, whole, true), whole))
			r.must(r.confirm(r.ann, tried, version, reviewMarks(5)))
		}},
		"take-over": {2, "missed", func(r *reviewRoom, version int64) {
			r.must(r.confirm(r.ann, tried, version, reviewMarks(5)))
			r.handsIn(r.bob, tried, reviewMarks())
			opened, err := r.s.TakeOver(r.Context(), r.manager, r.project, tried, r.propose)
			if r.must(err); len(opened.Dispute.Differences) != 1 {
				r.Errorf("got %+v", opened.Dispute)
			}
			r.must(r.confirm(r.manager, tried, opened.Version, opened.Result))
		}},
		"taken back after the notice": {2, "missed", func(r *reviewRoom, version int64) {
			r.must(r.confirm(r.ann, tried, version, reviewMarks(5)))
			r.must(r.reopen(r.ann, tried))
			version = r.sees(r.ann, tried, whole, true)
			r.must(r.confirm(r.ann, tried, version, whole))
			r.told(r.ann, version, "")
			r.handsIn(r.bob, tried, reviewMarks(5))
		}},
		"turned off": {1, "void", func(r *reviewRoom, version int64) {
			r.withholds(0, 1)
			r.must(r.confirm(r.ann, tried, version, reviewMarks(5)))
		}},
		"turned off and opened again": {1, "void", func(r *reviewRoom, version int64) {
			r.withholds(0, 1)
			again := r.sees(r.ann, tried, whole, true)
			r.refused(r.confirm(r.ann, tried, version, reviewMarks(5)), "stale-draft")
			r.must(r.confirm(r.ann, tried, again, whole))
		}},
		"the machine no longer proposes it": {1, "void", func(r *reviewRoom, version int64) {
			r.must(r.save(r.ann, tried, version, reviewMarks(5)))
			r.candidates = reviewMarks(5)
			r.must(r.confirm(r.ann, tried, r.sees(r.ann, tried, whole, true), whole))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r, version := newTrial(t, c.reviewers)
			c.path(r, version)
			r.trialEnds(whole, c.state)
		})
	}
}

func TestRemovingARestoredCandidateStandsAndVoidsTheWithheldCandidate(t *testing.T) {
	r, version := newTrial(t, 1)
	r.must(r.confirm(r.ann, tried, version, reviewMarks(5)))
	r.must(r.reopen(r.ann, tried))
	r.must(r.confirm(r.ann, tried, r.sees(r.ann, tried, r.candidates, true), reviewMarks(5)))
	r.trialEnds(reviewMarks(5), "void")
}

func TestSettingsWithoutTheShareKeepIt(t *testing.T) {
	r := newReviewRoom(t, 0)
	for _, want := range []int{3, 0} {
		r.needs(1, 2)
		settings, err := r.s.Settings(t.Context(), r.ann, r.project)
		if r.must(err); *settings.WithheldShare != want {
			t.Errorf("got %d, want %d", *settings.WithheldShare, want)
		}
		r.withholds(0, 1)
	}
	r.refused(r.s.SetSettings(t.Context(), r.manager, r.project, review.Settings{Reviewers: 1, TrainEvery: 1, WithheldShare: new(101)}), "bad-review-settings")
}
