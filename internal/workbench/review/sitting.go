package review

import (
	"slices"
	"time"
)

// Lease is how long a record stays with a reviewer after they open or save it.
const Lease = 30 * time.Minute

// A Sitting is one person before one record, with all that decides what they are shown
// and what becomes of their work. The store loads it, calls it and saves what changed.
type Sitting struct {
	Case  *Case
	Rules Rules

	User    int64
	Manager bool
	Work    Work
	// Decision is the last on the record, if any.
	Decision *Decision
	// Leased counts the others who hold the record.
	Leased int

	// Withheld is empty for most records. It is kept from all of a record's first reviews, and
	// put back into each as that is handed in, so that no seat or decision is ever without it.
	Withheld Withheld
	// Withholds is set while new drafts leave it out.
	Withholds bool

	// Recalled lists, in order, the passages on which the person has ruled elsewhere, if the sitting Carries.
	Recalled []Carried
}

// Work is what one person has done on one record. Version 0 means nothing.
type Work struct {
	Candidates, Draft  Result
	Version, LastSaved int64
	LeasedUntil        int64
	Touched, Closed    bool
	// Lacking is set while Draft lacks the withheld candidate, and RestoredVersion got it back.
	Lacking         bool
	RestoredVersion int64
	// Carried are the passages that were last shown as confirmed already.
	Carried []Carried
}

// A Decision outlives a reopening, as the draft for whoever comes next.
type Decision struct {
	User       int64
	Result     Result
	HoldReason string
}

// HasRoom reports whether one more person can take a record that so many others hold.
func HasRoom(state State, needed, reviews, leased int) bool {
	return state == Disputed || leased == 0 || state == Pending && leased < needed-reviews
}

// LeasedUntil returns when a lease taken now would end, or 0 if the record does not
// ask for the person or others have its slots.
func (s *Sitting) LeasedUntil() int64 {
	// A running lease holds even if the project has since lowered its number of reviewers.
	if s.Case.Asks(s.User, s.Manager) && (s.Work.LeasedUntil > s.Rules.Now || HasRoom(s.Case.State, s.Rules.Needed, len(s.Case.Seats), s.Leased)) {
		return s.Rules.Now + Lease.Milliseconds()
	}
	return 0
}

// Joins reports whether the person is about to begin work on the record.
func (s *Sitting) Joins() bool { return s.Work.Version == 0 && s.LeasedUntil() != 0 }

// A Draw is what decides whether a candidate is withheld from a person who joins.
type Draw struct {
	// Share is the project's percentage, and Done counts the person's reviews there, up to FirstRecords.
	Share, Done int
	// Begun is set if anybody has opened the record, which gets one chance only.
	Begun bool
	// Chance returns a random number below n.
	Chance func(n int) int
}

// NeedsCandidates reports whether Open would look at its candidates.
func (s *Sitting) NeedsCandidates() bool {
	return s.Work.Version == 0 || !s.Work.Touched || s.Withheld != nil || len(s.Recalled) > 0
}

// Open takes up the person's work, or starts it from the candidates, and returns the result
// to show. Nothing is withheld from a preset or carried into it: it is people's work and not the machine's.
func (s *Sitting) Open(candidates Result, preset bool, draw Draw) Result {
	rec, seasoned := s.Rules.Record, !s.Joins() || draw.Done >= FirstRecords
	var carried []Carried
	if !preset {
		carried = s.carriable(candidates)
	}
	switch {
	case s.Withheld != nil:
		s.Withholds = s.Withholds && !preset && seasoned && s.Withheld.In(candidates) && !s.Withheld.touches(carried)
	case s.Joins() && !preset && !draw.Begun && !s.Case.Compared && draw.Chance(100) < draw.Share && seasoned:
		if choices := slices.DeleteFunc(Withholdable(rec, candidates), func(w Withheld) bool { return w.touches(carried) }); len(choices) > 0 {
			s.Withheld, s.Withholds = choices[draw.Chance(len(choices))], true
		}
	}
	s.resume(candidates, carried)
	s.Work.Carried = slices.DeleteFunc(carried, func(c Carried) bool { return !c.HoldsIn(c.Passage, s.Work.Draft) })
	if s.Decision != nil && (s.Case.State == Confirmed || s.Case.State == Held && s.Rules.Needed == 1) {
		return s.Decision.Result.Fitted(rec)
	}
	return s.Work.Draft.Fitted(rec)
}

func (s *Sitting) resume(candidates Result, carried []Carried) {
	w, shown, start := &s.Work, withCarried(candidates, carried), s.start()
	if s.Withholds {
		shown = s.Withheld.Hidden(s.Rules.Record, shown)
	}
	// A draft stays as it is while its lease runs, unless the person has since changed their mind elsewhere.
	outdated := w.LeasedUntil <= s.Rules.Now || s.Carries() && !slices.EqualFunc(w.Carried, carried, sameCarried)
	switch isNew := w.Version == 0; {
	case start != nil && (isNew || w.Closed):
		if isNew {
			w.Candidates = candidates
		}
		w.Draft, w.Touched, w.Lacking = *start, true, false
	case isNew, !w.Touched && outdated && !w.Draft.Equal(shown):
		w.Candidates, w.Draft, w.Lacking = candidates, shown, s.Withholds
	case w.Lacking && !s.Withholds:
		w.Draft, w.Lacking = s.Withheld.Restored(s.Rules.Record, w.Draft), false
	case !w.Closed:
		return
	}
	w.Version++
}

// start returns the work of others, if any, that the person may start from.
// With several reviewers it is only what they know already, or are to decide on.
func (s *Sitting) start() *Result {
	c, editable := s.Case, s.LeasedUntil() != 0
	switch seat := c.seatOf(s.User); {
	case c.State == Escalated && editable:
		return &c.Seats[max(seat, 0)].Result
	case seat >= 0 || c.State == Disputed || c.State == Escalated:
		return nil
	case s.Decision != nil && c.Resumed && c.Compared && editable && len(c.Seats) > 0:
		// The hold broke off a dispute. Whatever anybody hid stays hidden until this person decides.
		start := s.Decision.Result
		for _, side := range c.Sides() {
			start = start.Hiding(side.Result)
		}
		return &start
	case s.Decision != nil && s.Rules.Needed == 1:
		return &s.Decision.Result
	case slices.Contains(c.Parties, s.User) && c.Agreed != nil:
		return &c.Agreed.Result
	}
	return nil
}
