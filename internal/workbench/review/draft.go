package review

import (
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/fault"
)

// A Draft is a person's work as they send it.
type Draft struct {
	// Version is the stored version that the work started from.
	Version int64  `json:"version"`
	Result  Result `json:"result"`
	// ActiveMs is the time spent since the record was opened. The longest is kept.
	ActiveMs int64 `json:"activeMs" required:"false"`
}

var (
	errStaleDraft  = fault.New(fault.Conflict, "stale-draft", "the record has changed since it was opened here: open it again")
	errRecordTaken = fault.New(fault.Conflict, "stale-draft.taken-over", "someone else has taken the record over")
)

// Save makes a draft the person's work. It does so also if their lease has passed to
// another, so that none is lost.
func (s *Sitting) Save(draft Draft) error {
	result, _, err := s.match(draft)
	if err == nil && s.ended() {
		return errStaleDraft
	} else if err == nil {
		s.keep(draft, result)
	}
	return err
}

// HandIn is Save for finished work, which gets the withheld candidate back. It says how the
// person did with that, if it counts. Work that was handed in already is not fresh, and changes nothing.
func (s *Sitting) HandIn(draft Draft, holdReason string) (outcome Outcome, fresh bool, err error) {
	rec := s.Rules.Record
	result, repeated, err := s.match(draft)
	switch {
	case err != nil:
		return "", false, err
	case s.ended() && repeated && s.hasHandedIn(result, holdReason):
		return "", false, nil
	case s.ended():
		return "", false, errStaleDraft
	case s.LeasedUntil() == 0:
		return "", false, errRecordTaken
	case s.Work.Lacking:
		if holdReason == "" && !slices.ContainsFunc(s.Withheld, func(m Mention) bool { return !rec.Fields[m.Field].Treatment.Examined() }) {
			outcome = s.Withheld.Outcome(rec, result)
		}
		result = s.Withheld.Restored(rec, result).Fitted(rec)
		s.Work.Lacking, s.Work.RestoredVersion = false, draft.Version+1
	}
	s.keep(draft, result)
	return outcome, true, nil
}

// ended reports whether the record no longer waits for the person's work.
func (s *Sitting) ended() bool { return s.Work.Closed || !s.Case.State.InReview() }

func (s *Sitting) keep(draft Draft, clean Result) {
	w := &s.Work
	w.Draft, w.Version, w.LastSaved, w.LeasedUntil, w.Touched = clean, draft.Version+1, draft.Version+1, s.LeasedUntil(), true
}

// match cleans a draft that follows from the stored one. A repeated one is stored
// already: the answer to it was lost.
func (s *Sitting) match(draft Draft) (clean Result, repeated bool, err error) {
	w, rec := s.Work, s.Rules.Record
	repeated = draft.Version == w.Version-1 && w.Version == w.LastSaved
	if w.Version == 0 || draft.Version != w.Version && !repeated {
		return clean, false, errStaleDraft
	}
	clean, err = draft.Result.Clean(rec)
	if repeated && err == nil && w.RestoredVersion == w.Version {
		clean = s.Withheld.Restored(rec, clean).Fitted(rec)
	}
	if repeated && (err != nil || !clean.Equal(w.Draft)) {
		return clean, false, errStaleDraft
	}
	return clean, repeated, err
}

func (s *Sitting) hasHandedIn(result Result, holdReason string) bool {
	c, d, rec := s.Case, s.Decision, s.Rules.Record
	if !c.State.Decided() {
		return holdReason == "" && !c.Asks(s.User, false) && c.seatOf(s.User) >= 0
	}
	if d == nil || d.User != s.User && !slices.Contains(c.Parties, s.User) || d.HoldReason != holdReason {
		return false
	}
	if s.Work.RestoredVersion == s.Work.Version {
		result = s.Withheld.Following(rec, result, d.Result)
	}
	return len(Differences(rec, []Result{d.Result, result})) == 0
}

// FollowFinder gives the first reviews that missed the withheld candidate the marks of one that
// did not, so that a miss makes no difference. It returns them, the person's own among them.
func (s *Sitting) FollowFinder(missed []int64) (own Result, changed []Seat) {
	seats := append(slices.Clone(s.Case.Seats), Seat{User: s.User, Result: s.Work.Draft})
	finder := slices.IndexFunc(seats, func(seat Seat) bool { return !slices.Contains(missed, seat.User) })
	for i, seat := range seats {
		if finder >= 0 && !s.Case.Compared && slices.Contains(missed, seat.User) {
			seats[i].Result = s.Withheld.Following(s.Rules.Record, seat.Result, seats[finder].Result)
			changed = append(changed, seats[i])
		}
	}
	copy(s.Case.Seats, seats)
	return seats[len(seats)-1].Result, changed
}

// MaxHoldReason is in code points.
const MaxHoldReason = 1000

// Decided reports whether a person has had the last word on a record in state s.
func (s State) Decided() bool { return s == Confirmed || s == Held }

// HoldReason returns a reason for holding a record as it is stored, or refuses it.
func HoldReason(typed string) (string, error) {
	reason := strings.TrimSpace(typed)
	if reason == "" || utf8.RuneCountInString(reason) > MaxHoldReason {
		return "", fault.New(fault.Invalid, "reason-needed", "say why the record is held, in at most %d characters", MaxHoldReason)
	}
	return reason, nil
}
