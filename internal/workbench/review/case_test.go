package review

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"nanashi/internal/record"
)

var disputed = record.Record{Fields: []record.Field{{Text: "髙橋さんと鈴木さん、橋本病。"}}}

// opinions differ from one another in one respect each.
var opinions = []Result{
	marking(nil, record.Span{Start: 0, End: 2, Label: record.Name}),
	marking(nil, record.Span{Start: 0, End: 4, Label: record.Name}),
	marking(nil, record.Span{Start: 0, End: 2, Label: record.Facility}),
	marking(nil, record.Span{Start: 0, End: 2, Label: record.Name}, record.Span{Start: 10, End: 13, Label: "DISEASE"}),
	marking([]Override{{"髙橋", "A"}}, record.Span{Start: 0, End: 2, Label: record.Name}),
	marking([]Override{{"髙橋", "B"}}, record.Span{Start: 0, End: 2, Label: record.Name}),
}

func marking(overrides []Override, spans ...record.Span) Result {
	return Result{Spans: [][]record.Span{spans}, Overrides: overrides}.Fitted(disputed)
}

func TestDifferencesIgnoreOnlyScoreAndReason(t *testing.T) {
	for i, a := range opinions {
		for j, b := range opinions {
			b = b.Fitted(disputed)
			b.Spans[0][0].Score, b.Spans[0][0].Reason = 0.5, record.ByReviewer
			if found := Differences(disputed, []Result{a, b}); (len(found) == 0) != (i == j) {
				t.Errorf("opinions %d and %d: got %+v", i, j, found)
			}
		}
	}
}

func TestDifferenceListsEachSidesVersion(t *testing.T) {
	name := func(start, end int) record.Span { return record.Span{Start: start, End: end, Label: record.Name} }
	typed, none := Override{"鈴木", "S"}, []record.Span{}
	got := Differences(disputed, []Result{marking(nil, name(0, 1), name(2, 4), name(5, 7)), marking([]Override{typed}, name(0, 3), name(5, 7)), marking(nil, name(5, 7))})
	want := []Difference{
		{InSpans, 0, 0, 4, []Version{{Spans: []record.Span{name(0, 1), name(2, 4)}}, {Spans: []record.Span{name(0, 3)}}, {Spans: none}}},
		{InReplacement, 0, 5, 7, []Version{{Spans: none}, {none, &typed}, {Spans: none}}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestSecondShareIsMetAndNested(t *testing.T) {
	for _, step := range []int64{1, 2, 10} {
		chosen := 0
		for i := range int64(1000) {
			needed := Settings{Reviewers: 1, SecondShare: 20}.Needed(i * step)
			if chosen += needed - 1; needed > (Settings{Reviewers: 1, SecondShare: 21}).Needed(i*step) {
				t.Fatalf("record %d leaves the share as it grows", i*step)
			}
		}
		if chosen < 190 || chosen > 210 {
			t.Errorf("%d of 1000 records, %d apart, get a second review", chosen, step)
		}
	}
}

const people, theManager = 6, 0

// A trial moves one case at random, and keeps its own account of who said what.
type trial struct {
	*testing.T
	c     Case
	rules Rules
	// said has the opinions that count, by person; a round's answers come on top.
	said, answered map[int64]int
	log            []string
}

func (tr *trial) failIf(wrong bool, what string) {
	if wrong {
		tr.Fatalf("%s: %+v after %q", what, tr.c, tr.log)
	}
}

// step makes a move, restarts from the stored form and checks what must always hold.
func (tr *trial) step(name string, move func()) {
	tr.log = append(tr.log, name)
	state, round := tr.c.State, tr.c.Round
	move()
	stored, err := json.Marshal(tr.c)
	tr.c = Case{}
	tr.failIf(err != nil || json.Unmarshal(stored, &tr.c) != nil, "cannot be stored")
	if tr.c.State != state || tr.c.Round != round {
		for user, opinion := range tr.answered {
			tr.said[user] = opinion
		}
		clear(tr.answered)
	}
	if tr.c.State == Confirmed && state != Confirmed {
		tr.failIf(state == Pending && len(tr.said) < tr.rules.Needed, "confirmed by too few")
		for _, opinion := range tr.said {
			tr.failIf(state != Escalated && !tr.c.Agreed.Result.Equal(opinions[opinion]), "confirmed with a difference open")
		}
		clear(tr.said)
	}
	tr.failIf(len(tr.c.Seats) != len(tr.said), "a review is lost or counts twice")
	for _, side := range tr.c.Sides()[:len(tr.c.Seats)] {
		opinion, known := tr.said[side.User]
		tr.failIf(!known || !side.Result.Equal(opinions[opinion]), "a side is not what its reviewer last said in a finished round")
	}
	tr.failIf(tr.c.State == Disputed && tr.c.Round > tr.rules.MaxRounds, "too many rounds")
	tr.failIf(tr.c.State == Pending && len(tr.said) >= tr.rules.Needed && !tr.c.Resumed, "enough reviews were not compared")
}

func (tr *trial) submit(user int64, opinion int) {
	tr.step(fmt.Sprint(user, " says ", opinion), func() {
		state := tr.c.State
		_, seated := tr.said[user]
		_, answered := tr.answered[user]
		asked := state == Pending && !seated || state == Disputed && seated && !answered || state == Escalated && user == theManager
		tr.failIf(asked != (tr.c.Submit(user, user == theManager, opinions[opinion], tr.rules) == nil), "the wrong person was heard")
		switch {
		case !asked:
		case state == Pending:
			tr.said[user] = opinion
		case state == Disputed:
			tr.answered[user] = opinion
		default:
			tr.failIf(tr.c.State != Confirmed || !tr.c.Agreed.Result.Equal(opinions[opinion]), "the manager did not decide")
		}
	})
}

func (tr *trial) moveAtRandom(random *rand.Rand, variety int) {
	user := random.Int64N(people)
	switch kind := random.IntN(30); {
	case kind == 0:
		tr.rules.Needed, tr.rules.MaxRounds = 1+random.IntN(4), random.IntN(4)
		tr.step("settings change", func() { tr.c.Advance(tr.rules) })
	case kind == 1:
		tr.rules.Now += random.Int64N(2 * AwayAfter.Milliseconds())
		tr.rules.Away = []int64{user + 1}
		tr.step("time passes", func() { tr.c.Advance(tr.rules) })
	case kind == 2:
		tr.step("take over", tr.c.TakeOver)
	case kind == 3 && tr.c.Asks(user, user == theManager):
		delete(tr.said, user)
		tr.step(fmt.Sprint(user, " holds"), func() { tr.c.Hold(user) })
		tr.failIf(tr.c.State != Held, "not held")
	case kind == 4:
		clear(tr.said)
		clear(tr.answered)
		tr.step("restart", tr.c.Restart)
	case kind < 8 && tr.c.State.Decided():
		tr.reopen(user)
	case kind < 8:
		if delete(tr.answered, user); tr.c.State == Pending {
			delete(tr.said, user)
		}
		tr.step(fmt.Sprint(user, " withdraws"), func() { tr.c.Withdraw(user) })
	case !slices.Contains(tr.rules.Away, user):
		tr.submit(user, random.IntN(variety))
	}
}

func (tr *trial) reopen(user int64) {
	delete(tr.said, user)
	tr.step(fmt.Sprint(user, " reopens"), func() { tr.c.Reopen(user); tr.c.Advance(tr.rules) })
	tr.failIf(!tr.c.Asks(user, false), "a reopened record does not wait for whoever reopened it")
}

func TestNoCaseIsConfirmedWithADifferenceStuckOrLost(t *testing.T) {
	reached := map[State]int{}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 4))
		tr := &trial{T: t, c: Case{State: Pending}, said: map[int64]int{}, answered: map[int64]int{},
			rules: Rules{Record: disputed, Needed: 1 + random.IntN(3), MaxRounds: random.IntN(4), Now: 1}}
		variety := 1 + random.IntN(len(opinions))
		for range 60 {
			tr.moveAtRandom(random, variety)
			reached[tr.c.State]++
		}
		// Even people who never give way, or never answer, come to an end.
		if tr.c.State == Held {
			tr.reopen(theManager)
		}
		for turn := 0; tr.c.State != Confirmed; turn++ {
			tr.failIf(turn > MaxRounds, "stuck")
			for user := range int64(people) {
				if tr.c.State != Disputed || seed%2 == 0 {
					tr.submit(user, int(user))
				}
			}
			tr.rules.Now += AwayAfter.Milliseconds()
			tr.step("time passes", func() { tr.c.Advance(tr.rules) })
		}
	}
	if len(reached) != 5 {
		t.Errorf("the trials reached only %v", reached)
	}
}
