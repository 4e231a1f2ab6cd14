package audit

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Damage is a kind of tampering.
type Damage string

// The kinds of damage.
const (
	Changed   Damage = "changed"
	Removed   Damage = "removed"
	Inserted  Damage = "inserted"
	Reordered Damage = "reordered"
	Cut       Damage = "cut"
	NoChain   Damage = "no-chain"
	NoHead    Damage = "no-head"
	Rewritten Damage = "rewritten"
)

var damages = map[Damage]string{
	Changed:   "does not match its hash: it, its user's name or the entry before it was changed",
	Removed:   "was removed",
	Inserted:  "was inserted",
	Reordered: "is out of order",
	Cut:       "and all after it were removed",
	NoChain:   "and the whole chain were removed",
	NoHead:    "is the last, and the record of the chain's end was removed or changed",
	Rewritten: "does not match a checkpoint: the chain was rewritten at or before it, or the checkpoint is mistyped or another workspace's",
}

// A Problem is the first place at which a chain is not as it was written.
type Problem struct {
	ProjectID int64  `json:"projectId"`
	Seq       int64  `json:"seq"`
	Damage    Damage `json:"damage" enum:"changed,removed,inserted,reordered,cut,no-chain,no-head,rewritten"`
	// After is the time of the last sound entry before it, or 0 if none is known.
	After int64 `json:"after"`
}

func (p Problem) String() string {
	chain := "the workspace's own chain"
	if p.ProjectID != 0 {
		chain = fmt.Sprintf("project %d", p.ProjectID)
	}
	return fmt.Sprintf("%s: entry %d %s", chain, p.Seq, damages[p.Damage])
}

// A Report is the result of a check.
type Report struct {
	Entries  int64     `json:"entries"`
	Chains   int       `json:"chains"`
	Problems []Problem `json:"problems" nullable:"false"`
	// Checkpoint is a new one, given only if there is no problem.
	Checkpoint string `json:"checkpoint"`
}

// A Checker follows stored chains. Its memory does not grow with their length.
type Checker struct {
	chains  map[int64]*chain
	entries int64
}

type chain struct {
	// sound is the last entry before any problem, at is its time, and end what the chain's head says.
	sound, end Head
	at         int64
	// pinned holds the prefixes that checkpoints give, by Seq.
	pinned  map[int64][]string
	problem *Problem
}

func (c *Checker) chainOf(project int64) *chain {
	if c.chains == nil {
		c.chains = map[int64]*chain{}
	}
	if c.chains[project] == nil {
		c.chains[project] = &chain{pinned: map[int64][]string{}}
	}
	return c.chains[project]
}

// Expect says that a project must have a chain.
func (c *Checker) Expect(project int64) { c.chainOf(project) }

// ExpectEnd says where a chain ends. Call it before Add.
func (c *Checker) ExpectEnd(project int64, end Head) { c.chainOf(project).end = end }

// Pin says that a chain must pass through a checkpoint. Call it before Add reaches that chain.
func (c *Checker) Pin(at Checkpoint) {
	if pinned := c.chainOf(at.Project).pinned; !slices.Contains(pinned[at.Seq], at.Prefix) {
		pinned[at.Seq] = append(pinned[at.Seq], at.Prefix)
	}
}

// Add takes the next entry of its chain, with its stored hash. The workspace's chain
// comes first, since it pins the others.
func (c *Checker) Add(e *Entry, hash Hash) {
	c.entries++
	ch := c.chainOf(e.ProjectID)
	next := ch.sound.Seq + 1
	follows := e.Seq == next && HashOf(e.Sum(ch.sound.Hash)) == hash
	fail := func(damage Damage) { ch.problem = &Problem{e.ProjectID, next, damage, ch.at} }
	switch {
	case ch.problem != nil:
		// If the entry that was due turns up later, it was neither removed nor changed.
		if follows && ch.problem.Damage == Removed {
			fail(Reordered)
		} else if follows && ch.problem.Damage == Changed {
			fail(Inserted)
		}
	case e.Seq < next, ch.end.Seq > 0 && next > ch.end.Seq:
		fail(Inserted)
	case e.Seq > next:
		fail(Removed)
	case !follows:
		fail(Changed)
	case slices.ContainsFunc(ch.pinned[next], func(prefix string) bool { return !strings.HasPrefix(string(hash), prefix) }):
		ch.problem = &Problem{ProjectID: e.ProjectID, Seq: next, Damage: Rewritten}
	default:
		ch.sound, ch.at = Head{next, hash}, e.At
		delete(ch.pinned, next)
		if e.ProjectID == 0 && e.Action == CheckpointAction {
			for _, head := range listedHeads(e.Detail) {
				c.Pin(head)
			}
		}
	}
}

// Report says what was found, once every entry has been added.
func (c *Checker) Report() Report {
	report := Report{Entries: c.entries, Chains: len(c.chains), Problems: []Problem{}}
	for _, project := range slices.Sorted(maps.Keys(c.chains)) {
		ch := c.chains[project]
		problem := Problem{ProjectID: project, Seq: ch.sound.Seq + 1, After: ch.at}
		switch {
		case ch.problem != nil:
			problem = *ch.problem
		case ch.sound.Seq == 0:
			problem.Damage = NoChain
		case ch.end.Seq > ch.sound.Seq || len(ch.pinned) > 0:
			problem.Damage = Cut
		case ch.end != ch.sound:
			problem.Seq, problem.Damage = ch.sound.Seq, NoHead
		default:
			continue
		}
		report.Problems = append(report.Problems, problem)
	}
	return report
}
