package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"nanashi/internal/fault"
	"nanashi/internal/record"
	"nanashi/internal/text"
	"nanashi/internal/workbench/review"
)

// A reviewRoom is a project with records 1, 2, … that wait, two reviewers and a manager.
type reviewRoom struct {
	*testing.T
	s                 *Store
	project           int64
	ann, bob, manager Actor
	now               time.Time
	// candidates is what the machine proposes for any record.
	candidates review.Result
}

func newReviewRoom(t *testing.T, records int) *reviewRoom {
	r := &reviewRoom{T: t, s: newStore(t), ann: Actor{UserID: 1}, bob: Actor{UserID: 2}, manager: Actor{UserID: 3}, now: time.Now(), candidates: reviewMarks(0)}
	r.s.Now = func() time.Time { return r.now }
	project, err := r.s.CreateProject(t.Context(), Local, "notes")
	r.must(err)
	r.project = project.ID
	r.must(r.s.write(t.Context(), func(t *tx) error {
		err := errors.Join(
			t.exec(`INSERT INTO users (name, password_hash, admin, disabled, created_at) VALUES ('ann', '', FALSE, FALSE, 0), ('bob', '', FALSE, FALSE, 0), ('manager', '', FALSE, FALSE, 0)`),
			t.exec(`INSERT INTO members (project_id, user_id, role, granted_role) VALUES ($1, 1, 'reviewer', 'reviewer'), ($1, 2, 'reviewer', 'reviewer'), ($1, 3, 'manager', 'manager')`, r.project),
			t.exec(`INSERT INTO imports (project_id, user_id, state, created_at) VALUES ($1, 0, 'done', 0)`, r.project),
			t.exec(`INSERT INTO sources (project_id, import_id, path, layout, plans) VALUES ($1, 1, 'notes.csv', '{}', '{}')`, r.project))
		for id := 1; id <= records; id++ {
			note := fmt.Sprintf("髙橋さんと鈴木さん、No.%d。", id)
			err = errors.Join(err,
				t.exec(`INSERT INTO records (project_id, source_id, position, record_key, subject, state, updated_at) VALUES ($1, 1, $2, $2, '', 'pending', 0)`, r.project, id),
				t.exec(`INSERT INTO contents (record_id, body, search, findings) VALUES ($1, $2, $3, '[[]]')`, id, asJSON(record.Record{Fields: []record.Field{{Text: note}}}), text.Key(note)))
		}
		return err
	}))
	return r
}

// reviewMarks marks two characters at each offset.
func reviewMarks(starts ...int) review.Result {
	spans := []record.Span{}
	for _, start := range starts {
		spans = append(spans, record.Span{Start: start, End: start + 2, Label: record.Name, Score: 1, Reason: record.ByReviewer})
	}
	return review.Result{Spans: [][]record.Span{spans}}
}

func (r *reviewRoom) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *reviewRoom) refused(err error, code string) {
	r.Helper()
	if e, ok := errors.AsType[*fault.Error](err); !ok || e.Code != code {
		r.Fatalf("got %v, want %s", err, code)
	}
}

func (r *reviewRoom) propose(Examined) (review.Result, error) { return r.candidates, nil }

// sees opens a record, checks it and returns its version.
func (r *reviewRoom) sees(a Actor, id int64, want review.Result, editable bool) int64 {
	r.Helper()
	opened, err := r.s.OpenRecord(r.Context(), a, r.project, id, r.propose)
	if r.must(err); !opened.Result.Equal(want) || opened.Editable != editable {
		r.Fatalf("got %v, editable %t", opened.Result, opened.Editable)
	}
	return opened.Version
}

func (r *reviewRoom) nextIs(a Actor, want int64, skip ...int64) map[review.State]int {
	r.Helper()
	id, counts, err := r.s.NextRecord(r.Context(), a, r.project, skip)
	if r.must(err); id != want {
		r.Fatalf("next is %d, want %d", id, want)
	}
	return counts
}

func (r *reviewRoom) save(a Actor, id, version int64, result review.Result) error {
	saved, err := r.s.SaveDraft(r.Context(), a, r.project, id, review.Draft{Version: version, Result: result})
	if err == nil && saved != version+1 {
		r.Errorf("version %d follows %d", saved, version)
	}
	return err
}

func (r *reviewRoom) confirm(a Actor, id, version int64, result review.Result) error {
	return r.s.Confirm(r.Context(), a, r.project, id, review.Draft{Version: version, Result: result})
}

func (r *reviewRoom) reopen(a Actor, id int64) error {
	_, err := r.s.ReopenRecord(r.Context(), a, r.project, id, r.propose)
	return err
}

func (r *reviewRoom) wait(d time.Duration) { r.now = r.now.Add(d) }

func TestQueueGivesOwnWorkFirstAndNobodyElses(t *testing.T) {
	r := newReviewRoom(t, 3)
	r.sees(r.ann, 2, r.candidates, true)
	r.nextIs(r.ann, 2)
	r.nextIs(r.ann, 1, 2)
	r.nextIs(r.bob, 3, 1)
	r.nextIs(r.bob, 0, 3, 1)
	r.sees(r.bob, 2, r.candidates, false)
	r.refused(r.save(r.bob, 2, 1, reviewMarks()), "stale-draft")
	r.must(r.confirm(r.ann, 2, 1, r.candidates))
	if counts := r.nextIs(r.ann, 1); counts[review.Pending] != 2 || counts[review.Confirmed] != 1 || len(counts) != 7 {
		t.Errorf("got %v", counts)
	}
	r.must(r.s.write(t.Context(), func(t *tx) error { return t.exec(`DELETE FROM records WHERE id < 3`) }))
	if counts := r.nextIs(r.ann, 3); counts[review.Pending] != 1 || counts[review.Confirmed] != 0 {
		t.Errorf("after deleting, got %v", counts)
	}
}

func TestQueueReadsIndexesInOrder(t *testing.T) {
	r := newReviewRoom(t, 1)
	if r.s.postgres {
		t.Skip("PostgreSQL's plans depend on the size of the tables; bench/scale measures them")
	}
	for query, key := range map[string]string{ownDisputes: "asked=?", ownDrafts: "closed=?", escalations: "state>? AND state<?", oldestPending: "reviewed_by>? AND reviewed_by<?",
		leastSure: "reviewed_by>? AND reviewed_by<?", nextReviewerSet: "reviewed_by>?"} {
		args := []any{1, 1, 0, ""}[:2+strings.Count(query, "$3")+min(1, strings.Count(query, "$4"))]
		r.must(r.s.read(t.Context(), func(tx *tx) error {
			steps, err := list(tx, func(step *string) []any { return []any{new(int), new(int), new(int), step} }, `EXPLAIN QUERY PLAN `+query, args...)
			if plan := strings.Join(steps, "\n"); strings.Contains(plan, "SCAN") || strings.Contains(plan, "TEMP") || !strings.Contains(plan, key) {
				t.Errorf("the plan grows with the project:\n%s", plan)
			}
			return err
		}))
	}
}

func TestAbandonedRecordComesBackAndItsDraftStays(t *testing.T) {
	r := newReviewRoom(t, 2)
	r.sees(r.ann, 1, r.candidates, true)
	r.wait(review.Lease - time.Minute)
	r.must(r.save(r.ann, 1, 1, reviewMarks(0, 5)))
	r.wait(review.Lease - time.Minute)
	r.nextIs(r.bob, 2)
	r.wait(time.Minute)
	r.nextIs(r.bob, 1)
	r.sees(r.bob, 1, r.candidates, true)

	r.nextIs(r.ann, 2)
	r.must(r.save(r.ann, 1, 2, reviewMarks(5)))
	r.refused(r.confirm(r.ann, 1, 3, reviewMarks(5)), "stale-draft")
	r.sees(r.ann, 1, reviewMarks(5), false)
	r.wait(review.Lease)
	r.must(r.confirm(r.ann, 1, r.sees(r.ann, 1, reviewMarks(5), true), reviewMarks(5)))
	r.refused(r.confirm(r.bob, 1, 1, r.candidates), "stale-draft")
}

func TestOnlyAnUntouchedDraftIsRefreshed(t *testing.T) {
	r := newReviewRoom(t, 2)
	first := r.candidates
	r.sees(r.ann, 1, first, true)
	r.must(r.save(r.ann, 2, r.sees(r.ann, 2, first, true), first))
	r.candidates = reviewMarks(0, 5)
	r.sees(r.ann, 1, first, true)
	r.wait(review.Lease)
	r.sees(r.ann, 1, r.candidates, true)
	r.refused(r.confirm(r.ann, 1, 1, first), "stale-draft")
	r.sees(r.ann, 2, first, true)
}

func TestOlderTabChangesNothingButARetrySucceeds(t *testing.T) {
	r := newReviewRoom(t, 1)
	r.sees(r.ann, 1, r.candidates, true)
	for range 2 {
		r.must(r.save(r.ann, 1, 1, reviewMarks(5)))
	}
	r.refused(r.save(r.ann, 1, 1, reviewMarks()), "stale-draft")
	for range 2 {
		r.must(r.confirm(r.ann, 1, 2, reviewMarks(5, 0, 5)))
	}
	for version := range int64(5) {
		r.refused(r.save(r.ann, 1, version, reviewMarks(5)), "stale-draft")
		r.refused(r.confirm(r.ann, 1, version, reviewMarks(5)), "stale-draft")
		r.refused(r.s.Hold(t.Context(), r.ann, r.project, 1, review.Draft{Version: version, Result: reviewMarks(0, 5)}, "why"), "stale-draft")
	}
	r.sees(r.bob, 1, reviewMarks(0, 5), false)
}

func TestVersionRaisedByAColumnChangeIsNoRetry(t *testing.T) {
	r := newReviewRoom(t, 1)
	r.must(r.save(r.ann, 1, r.sees(r.ann, 1, r.candidates, true), reviewMarks(5)))
	r.must(r.s.write(t.Context(), func(t *tx) error { return t.exec(`UPDATE reviews SET version = version + 1`) }))
	r.refused(r.confirm(r.ann, 1, 2, reviewMarks(5)), "stale-draft")
}

func TestReopenedDecisionIsTheDraftOfWhoeverComesNext(t *testing.T) {
	r := newReviewRoom(t, 1)
	r.must(r.save(r.bob, 1, r.sees(r.bob, 1, r.candidates, true), reviewMarks()))
	r.wait(review.Lease)
	decided := reviewMarks(0, 5)
	r.must(r.confirm(r.ann, 1, r.sees(r.ann, 1, r.candidates, true), decided))
	r.refused(r.reopen(r.bob, 1), "forbidden")
	r.must(r.reopen(r.ann, 1))
	r.refused(r.confirm(r.ann, 1, 1, decided), "stale-draft")
	r.refused(r.save(r.bob, 1, 2, reviewMarks()), "stale-draft")
	r.nextIs(r.bob, 0)
	for _, a := range []Actor{r.manager, r.bob} {
		r.wait(review.Lease)
		r.nextIs(a, 1)
		r.sees(a, 1, decided, true)
	}
	r.must(r.confirm(r.bob, 1, 3, decided))
	r.must(r.reopen(r.manager, 1))
}

func TestHeldRecordNeedsAReasonAndIsAnyonesToPickUp(t *testing.T) {
	r := newReviewRoom(t, 2)
	draft := review.Draft{Version: r.sees(r.ann, 1, r.candidates, true), Result: reviewMarks(5)}
	r.refused(r.s.Hold(t.Context(), r.ann, r.project, 1, draft, " 　"), "reason-needed")
	r.must(r.s.Hold(t.Context(), r.ann, r.project, 1, draft, " 稀な職業 "))
	r.nextIs(r.ann, 2)
	page, _, err := r.s.ListRecords(t.Context(), r.bob, r.project, RecordFilter{State: review.Held})
	if r.must(err); len(page) != 1 || page[0].HoldReason != "稀な職業" || page[0].Reviewer != "ann" || page[0].File != "notes.csv" {
		t.Errorf("got %+v", page)
	}
	setFindings := func(findings any) {
		r.must(r.s.write(t.Context(), func(t *tx) error { return t.exec(`UPDATE contents SET findings = $1`, findings) }))
	}
	setFindings(nil)
	r.refused(r.reopen(r.bob, 1), "still-detecting")
	setFindings("[[]]")
	r.must(r.reopen(r.bob, 1))
	r.sees(r.bob, 1, draft.Result, true)

	entries, err := r.s.Audit(t.Context(), Local, r.project, AuditFilter{Record: 1})
	r.must(err)
	var log []string
	for _, entry := range slices.Backward(entries) {
		log = append(log, entry.User+" "+entry.Action)
	}
	if got := strings.Join(log, ", "); got != "ann view, ann hold, bob list, bob reopen, bob view, bob view" {
		t.Errorf("the log says: %s", got)
	}
}

func TestCandidatesFromBeforeDetectionAreNeverFrozen(t *testing.T) {
	r := newReviewRoom(t, 1)
	setState := func(state review.State) error {
		return r.s.write(t.Context(), func(t *tx) error { return t.exec(`UPDATE records SET state = $1`, state) })
	}
	r.must(setState(review.Detecting))
	r.nextIs(r.ann, 0)
	opened, err := r.s.OpenRecord(t.Context(), r.ann, r.project, 1, func(e Examined) (review.Result, error) {
		if e.State == review.Detecting {
			return reviewMarks(), setState(review.Pending)
		}
		return r.candidates, nil
	})
	if r.must(err); !opened.Editable || !opened.Result.Equal(r.candidates) {
		t.Errorf("got %+v", opened)
	}
}

func TestRecordListPagesAndSearches(t *testing.T) {
	const records = recordsPerStep + 2*recordsPerPage
	r := newReviewRoom(t, records)
	for query, want := range map[string]int{"": records, "高橋": records, "ｎｏ.599。": 1, "No.1": 111, "%": 0, "no_1": 0, `\`: 0} {
		var ids []int64
		for filter := (RecordFilter{Query: query}); ; {
			page, after, err := r.s.ListRecords(t.Context(), r.ann, r.project, filter)
			if r.must(err); len(page) > recordsPerPage {
				t.Fatalf("a page of %d", len(page))
			}
			for _, listed := range page {
				ids = append(ids, listed.ID)
			}
			if filter.After = after; after == 0 {
				break
			}
		}
		if len(ids) != want || !slices.IsSorted(ids) || len(slices.Compact(ids)) != want {
			t.Errorf("%q: got %d records, want %d", query, len(ids), want)
		}
	}
}

func TestRecordIsReachedOnlyThroughItsProject(t *testing.T) {
	r := newReviewRoom(t, 1)
	r.sees(Local, 1, r.candidates, true)
	other, err := r.s.CreateProject(t.Context(), Local, "other")
	r.must(err)
	r.project = other.ID
	r.refused(r.reopen(Local, 1), "not-found")
	r.refused(r.confirm(Local, 1, 1, r.candidates), "not-found")
	_, err = r.s.ConsultRecord(t.Context(), Local, r.project, 1)
	r.refused(err, "not-found")
}
