package review

import (
	"slices"
	"time"

	"nanashi/internal/fault"
	"nanashi/internal/record"
)

// AwayAfter is how long a round waits for an answer before a manager decides.
const AwayAfter = 7 * 24 * time.Hour

// A Case is one record on its way to an agreed result. It is stored as JSON.
type Case struct {
	State State `json:"state"`
	// Round counts the returns to the reviewers, and Due is when the current one ends.
	Round int   `json:"round,omitempty"`
	Due   int64 `json:"due,omitempty"`
	// Seats has the reviews that are in, one a person.
	Seats []Seat `json:"seats,omitempty"`
	// Agreed is the result that was last confirmed, and Parties are the people who
	// know it and have not reviewed since. After a reopening they start from it.
	Agreed  *Seat   `json:"agreed,omitempty"`
	Parties []int64 `json:"parties,omitempty"`
	// Unseen is set while no new review has begun from Agreed. It then takes a side
	// of its own, so that blind reviews cannot silently drop what it found.
	Unseen bool `json:"unseen,omitempty"`
	// Resumed is set from the end of a hold to the next review, which nothing else replaces.
	Resumed bool `json:"resumed,omitempty"`
	// Compared is set for good once reviews may have been seen by others.
	Compared bool `json:"compared,omitempty"`
}

// A Seat is one person's review. Their Answer in a round replaces Result when the round ends.
type Seat struct {
	User   int64   `json:"user"`
	Result Result  `json:"result"`
	Answer *Result `json:"answer,omitempty"`
}

// Rules is all that a Case depends on besides itself.
type Rules struct {
	Record            record.Record
	Needed, MaxRounds int
	Now               int64
	// Away lists the people who can no longer sign in to the project.
	Away []int64
}

var errNotAsked = fault.New(fault.Conflict, "stale-draft.not-asked", "the record does not wait for your review")

// InReview reports whether a record in state s waits for people.
func (s State) InReview() bool { return s == Pending || s == Disputed || s == Escalated }

func (c *Case) seatOf(user int64) int {
	return slices.IndexFunc(c.Seats, func(s Seat) bool { return s.User == user })
}

// Asks reports whether the case would take a result from the user.
func (c *Case) Asks(user int64, manager bool) bool {
	switch seat := c.seatOf(user); c.State {
	case Pending:
		return seat < 0
	case Disputed:
		return seat >= 0 && c.Seats[seat].Answer == nil
	default:
		return c.State == Escalated && manager
	}
}

// Submitted reports whether the user's result is in and can still be taken back.
func (c *Case) Submitted(user int64) bool {
	return (c.State == Pending || c.State == Disputed) && c.seatOf(user) >= 0 && !c.Asks(user, false)
}

// MayReopen reports whether the user can take the record, or their own result, back into review.
func (c *Case) MayReopen(user int64, manager bool) bool {
	return c.Submitted(user) || c.State == Held || c.State == Confirmed && (manager || slices.Contains(c.Parties, user))
}

// Reviewers lists the people whose reviews are in.
func (c *Case) Reviewers() (users []int64) {
	for _, seat := range c.Seats {
		users = append(users, seat.User)
	}
	return users
}

// Sides returns the results under comparison, without the answers of an unfinished round.
func (c *Case) Sides() (sides []Seat) {
	for _, seat := range c.Seats {
		sides = append(sides, Seat{User: seat.User, Result: seat.Result})
	}
	if c.Unseen {
		sides = append(sides, *c.Agreed)
	}
	return sides
}

// Differences compares the Sides.
func (c *Case) Differences(rec record.Record) []Difference {
	var results []Result
	for _, side := range c.Sides() {
		results = append(results, side.Result)
	}
	return Differences(rec, results)
}

// Submit takes a first review, an answer in a round or a manager's decision.
func (c *Case) Submit(user int64, manager bool, result Result, rules Rules) error {
	if !c.Asks(user, manager) {
		return errNotAsked
	}
	switch c.State {
	case Pending:
		c.Unseen = c.Unseen && rules.Needed > 1 && !slices.Contains(c.Parties, user)
		c.leave(user)
		c.Seats, c.Resumed = append(c.Seats, Seat{User: user, Result: result}), false
	case Disputed:
		c.Seats[c.seatOf(user)].Answer = &result
	default:
		c.confirm(Seat{User: user, Result: result})
	}
	c.Advance(rules)
	return nil
}

// Advance makes the move, if any, that the reviews, the rules and the time call for.
func (c *Case) Advance(rules Rules) {
	switch c.State {
	case Pending:
		if len(c.Seats) >= rules.Needed && !c.Resumed {
			c.compare(rules, false)
		}
	case Disputed:
		if !slices.ContainsFunc(c.Seats, func(s Seat) bool { return s.Answer == nil }) {
			c.Unseen = false
			c.compare(rules, false)
		} else if rules.Now >= c.Due || c.Round > rules.MaxRounds || c.waitsForAny(rules.Away) {
			c.compare(rules, true)
		}
	default:
	}
}

func (c *Case) waitsForAny(users []int64) bool {
	return slices.ContainsFunc(c.Seats, func(s Seat) bool { return s.Answer == nil && slices.Contains(users, s.User) })
}

func (c *Case) compare(rules Rules, lastTime bool) {
	c.endRound()
	c.Compared = true
	switch {
	case len(c.Differences(rules.Record)) == 0:
		c.confirm(c.Seats[len(c.Seats)-1])
	case lastTime || c.Round >= rules.MaxRounds || c.waitsForAny(rules.Away):
		c.State = Escalated
	default:
		c.State, c.Round, c.Due = Disputed, c.Round+1, rules.Now+AwayAfter.Milliseconds()
	}
}

func (c *Case) endRound() {
	c.Due = 0
	for i, seat := range c.Seats {
		if seat.Answer != nil {
			c.Seats[i] = Seat{User: seat.User, Result: *seat.Answer}
		}
	}
}

func (c *Case) confirm(agreed Seat) {
	*c = Case{State: Confirmed, Agreed: &agreed, Parties: append(c.Reviewers(), agreed.User), Compared: true}
}

func (c *Case) leave(user int64) {
	c.Seats = slices.DeleteFunc(c.Seats, func(s Seat) bool { return s.User == user })
	c.Parties = slices.DeleteFunc(c.Parties, func(party int64) bool { return party == user })
}

// Withdraw takes back the user's result, if it is Submitted.
func (c *Case) Withdraw(user int64) {
	switch {
	case !c.Submitted(user):
	case c.State == Pending:
		c.leave(user)
	default:
		c.Seats[c.seatOf(user)].Answer = nil
	}
}

// TakeOver leaves a dispute to the managers, with the answers given so far.
func (c *Case) TakeOver() {
	if c.State == Disputed {
		c.endRound()
		c.State = Escalated
	}
}

// Hold stops the case. The others' reviews stay in.
func (c *Case) Hold(user int64) {
	c.endRound()
	c.leave(user)
	c.State, c.Round = Held, 0
}

// Reopen takes a decided record back to its first reviews, of which the user's is still to come.
func (c *Case) Reopen(user int64) {
	switch c.State {
	case Confirmed:
		c.Restart()
		c.Parties = append(c.Parties, user)
	case Held:
		c.Seats = slices.DeleteFunc(c.Seats, func(s Seat) bool { return s.User == user })
		c.State, c.Resumed = Pending, true
	default:
	}
}

// Restart asks for all reviews again, as when the record has gained text. A hold stays.
func (c *Case) Restart() {
	c.Unseen = c.Unseen || c.State == Confirmed
	c.Seats, c.Round, c.Due = nil, 0, 0
	if c.State != Held {
		c.State = Pending
	}
}
