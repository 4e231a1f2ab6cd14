package store

import (
	"errors"
	"fmt"
	"sync"
	"testing"

	"nanashi/internal/workbench/review"
)

func (r *reviewRoom) needs(reviewers, rounds int) {
	r.Helper()
	r.must(r.s.SetSettings(r.Context(), r.manager, r.project, review.Settings{Reviewers: reviewers, MaxRounds: rounds, TrainEvery: 50}))
}

func (r *reviewRoom) opens(a Actor, id int64) Opened {
	r.Helper()
	opened, err := r.s.OpenRecord(r.Context(), a, r.project, id, r.propose)
	r.must(err)
	return opened
}

func (r *reviewRoom) handsIn(a Actor, id int64, result review.Result) {
	r.Helper()
	r.must(r.confirm(a, id, r.opens(a, id).Version, result))
}

func (r *reviewRoom) stateIs(id int64, want review.State) {
	r.Helper()
	if examined, err := r.s.ConsultRecord(r.Context(), Local, r.project, id); err != nil || examined.State != want {
		r.Fatalf("record %d is %s, want %s (%v)", id, examined.State, want, err)
	}
}

func (r *reviewRoom) counted(query string, args ...any) (n int) {
	r.Helper()
	r.must(r.s.read(r.Context(), func(t *tx) error { return t.row(query, args...).scan(&n) }))
	return n
}

// newDispute has record 2 in its first round, since only Bob marked the second name.
func newDispute(t *testing.T) *reviewRoom {
	r := newReviewRoom(t, 2)
	r.needs(2, 2)
	r.handsIn(r.ann, 2, reviewMarks(0))
	r.nextIs(r.ann, 1)
	r.nextIs(r.bob, 2)
	r.handsIn(r.bob, 2, reviewMarks(0, 5))
	r.stateIs(2, review.Disputed)
	return r
}

func TestDifferencesGoRoundUntilAManagerDecides(t *testing.T) {
	r := newDispute(t)
	r.nextIs(r.ann, 2)
	r.nextIs(r.manager, 1)
	r.refused(r.confirm(r.bob, 2, 1, reviewMarks(0, 5)), "stale-draft")
	for round := 1; round <= 2; round++ {
		before := r.opens(r.bob, 2).Dispute
		r.handsIn(r.ann, 2, reviewMarks(round))
		if after := r.opens(r.bob, 2).Dispute; after.Round != round || !after.Sides[0].Result.Equal(before.Sides[0].Result) {
			t.Fatalf("round %d shows %+v", round, after)
		}
		r.handsIn(r.bob, 2, reviewMarks(0, 5))
	}
	r.sees(r.ann, 2, reviewMarks(2), false)
	r.nextIs(r.manager, 2)
	r.handsIn(r.manager, 2, reviewMarks(5))
	r.sees(r.ann, 2, reviewMarks(5), false)
	if n := r.counted(`SELECT COUNT(*) FROM reviews WHERE first_result IN ($1, $2)`, asJSON(reviewMarks(0).Fitted(r.opens(r.ann, 2).Record)),
		asJSON(reviewMarks(0, 5).Fitted(r.opens(r.ann, 2).Record))); n != 2 {
		t.Errorf("%d first reviews are kept", n)
	}
}

func TestManagerDecidesWithoutAReviewer(t *testing.T) {
	disabled := true
	for name, leave := range map[string]func(*reviewRoom) error{
		"silent":  func(r *reviewRoom) error { r.wait(review.AwayAfter); return nil },
		"removed": func(r *reviewRoom) error { return r.s.RemoveMember(r.Context(), Local, r.project, r.bob.UserID) },
		"disabled": func(r *reviewRoom) error {
			_, err := r.s.ChangeUser(r.Context(), Local, r.bob.UserID, UserChange{Disabled: &disabled})
			return err
		},
		"no rounds": func(r *reviewRoom) error { r.needs(2, 0); return nil },
		"taken over": func(r *reviewRoom) error {
			_, err := r.s.TakeOver(r.Context(), r.manager, r.project, 2, r.propose)
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newDispute(t)
			late := r.opens(r.ann, 2).Version
			r.must(leave(r))
			r.nextIs(r.manager, 2)
			if d := r.opens(r.manager, 2).Dispute; d == nil || !d.AsManager || len(d.Differences) != 1 {
				t.Errorf("got %+v", d)
			}
			r.refused(r.confirm(r.ann, 2, late, reviewMarks()), "stale-draft")
		})
	}
}

func TestSlotsAreLeasedAndNobodyCountsTwice(t *testing.T) {
	r := newReviewRoom(t, 1)
	r.needs(2, 2)
	r.sees(r.bob, 1, r.candidates, true)
	r.sees(r.ann, 1, r.candidates, true)
	r.sees(r.manager, 1, r.candidates, false)
	for range 2 {
		r.must(r.confirm(r.ann, 1, 1, reviewMarks(5)))
	}
	r.nextIs(r.manager, 0)
	r.wait(review.Lease)
	r.nextIs(r.ann, 0)
	r.refused(r.confirm(r.ann, 1, r.sees(r.ann, 1, reviewMarks(5), false), reviewMarks(5)), "stale-draft")
	r.must(r.reopen(r.ann, 1))
	r.must(r.confirm(r.ann, 1, r.sees(r.ann, 1, reviewMarks(5), true), reviewMarks(0, 5)))
	r.nextIs(r.manager, 1)
	r.stateIs(1, review.Pending)
	r.needs(1, 2)
	r.stateIs(1, review.Confirmed)
	r.sees(r.bob, 1, reviewMarks(0, 5), false)
}

func TestReopeningNeedsAllReviewsAgainAndLosesNothing(t *testing.T) {
	r := newReviewRoom(t, 2)
	for id := int64(1); id <= 2; id++ {
		r.handsIn(r.ann, id, reviewMarks(0, 5))
	}
	r.needs(2, 2)
	r.must(r.reopen(r.ann, 1))
	r.must(r.confirm(r.ann, 1, r.sees(r.ann, 1, reviewMarks(0, 5), true), reviewMarks(0, 5)))
	r.stateIs(1, review.Pending)
	r.must(r.confirm(r.bob, 1, r.sees(r.bob, 1, r.candidates, true), reviewMarks(0, 5)))
	r.stateIs(1, review.Confirmed)

	// Two blind reviews that both miss a name are shown the earlier result.
	r.must(r.reopen(r.ann, 2))
	r.wait(review.Lease)
	r.handsIn(r.bob, 2, reviewMarks(0))
	r.handsIn(r.manager, 2, reviewMarks(0))
	if d := r.opens(r.bob, 2).Dispute; d == nil || len(d.Sides) != 3 || d.Sides[2].Reviewer != "ann" {
		t.Errorf("got %+v", d)
	}
}

func TestNewFreeTextVoidsTheReviewsButKeepsTheirDrafts(t *testing.T) {
	r := newDispute(t)
	rec := r.opens(r.ann, 2).Record
	r.must(r.s.write(t.Context(), func(t *tx) error {
		w := &treatWriter{recordWriter: t.recordWriter(r.project)}
		return errors.Join(w.moveState(2, review.Disputed, review.Pending, rec, true), t.exec(`UPDATE records SET state = 'pending'`))
	}))
	r.nextIs(r.bob, 2)
	r.must(r.confirm(r.bob, 2, r.sees(r.bob, 2, reviewMarks(0, 5), true), reviewMarks(0)))
	r.stateIs(2, review.Pending)
}

func TestFiftyReviewersLoseAndDuplicateNothing(t *testing.T) {
	const reviewers, records = 50, 60
	r := newReviewRoom(t, records)
	r.needs(2, 2)
	// Every third record is disputed once, and then agreed.
	work := func(a Actor) error {
		for {
			id, _, err := r.s.NextRecord(t.Context(), a, r.project, nil)
			if err != nil || id == 0 {
				return err
			}
			opened, err := r.s.OpenRecord(t.Context(), a, r.project, id, r.propose)
			if err == nil && opened.Editable {
				result := reviewMarks(0, 5)
				if opened.Dispute == nil && id%3 == 0 {
					result.Overrides = []review.Override{{Original: "鈴木", Replacement: fmt.Sprint("P", a.UserID)}}
				}
				err = r.confirm(a, id, opened.Version, result)
			}
			if err != nil {
				return err
			}
		}
	}
	for pass := range 2 { // Someone may have left before their dispute came back.
		var all sync.WaitGroup
		for user := range int64(reviewers) {
			all.Go(func() {
				if err := work(Actor{UserID: 100 + user, Admin: true}); err != nil {
					t.Errorf("pass %d: %v", pass, err)
				}
			})
		}
		all.Wait()
	}
	for query, want := range map[string]int{
		`records WHERE state = 'confirmed'`:            records,
		`decisions WHERE result LIKE '%"start":5%[]}'`: records,
		`reviews`:                            2 * records,
		`reviews WHERE first_at IS NOT NULL`: 2 * records,
		`audit WHERE action = 'confirm'`:     records,
		`audit WHERE action = 'dispute'`:     records / 3,
		`audit WHERE action = 'submit'`:      records + 2*records/3,
	} {
		if got := r.counted(`SELECT COUNT(*) FROM ` + query); got != want {
			t.Errorf("%s: got %d, want %d", query, got, want)
		}
	}
}

func BenchmarkNextFarAhead(b *testing.B) {
	for _, ahead := range []int{100, 100_000} {
		b.Run(fmt.Sprint(ahead), func(b *testing.B) {
			s, ann := newStore(b), Actor{UserID: 1, Admin: true}
			if err := s.write(b.Context(), func(t *tx) error {
				return t.exec(`INSERT INTO projects (name, created_at, reviewers) VALUES ('notes', 0, 2);
					INSERT INTO imports (project_id, user_id, state, created_at) VALUES (1, 0, 'done', 0);
					INSERT INTO sources (project_id, import_id, path, layout, plans) VALUES (1, 1, '', '{}', '{}');` + fmt.Sprintf(`
					WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
					INSERT INTO records (project_id, source_id, position, record_key, subject, state, updated_at, reviewed_by)
					SELECT 1, 1, i, i, '', 'pending', 0, CASE WHEN i < %[1]d THEN '<1>' ELSE '' END FROM n`, ahead))
			}); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				if id, _, err := s.NextRecord(b.Context(), ann, 1, nil); err != nil || id != int64(ahead+1) {
					b.Fatal(id, err)
				}
			}
		})
	}
}
