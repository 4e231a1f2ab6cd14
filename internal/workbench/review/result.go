// Package review holds what a review decides and the states that a record goes
// through. It does no I/O.
package review

import (
	"slices"

	"nanashi/internal/record"
)

// A Result is one decision about a whole record.
type Result struct {
	// Spans has a list for each field, sorted and without overlaps.
	Spans     [][]record.Span `json:"spans" nullable:"false"`
	Overrides []Override      `json:"overrides" nullable:"false"`
}

// Hiding returns r with the identifiers of another result too. Those that overlap become one.
func (r Result) Hiding(other Result) Result {
	r.Spans = slices.Clone(r.Spans)
	for i := range min(len(r.Spans), len(other.Spans)) {
		isKept := func(s record.Span) bool { return !s.Label.IsIdentifier() }
		hidden := record.Joined(slices.DeleteFunc(slices.Concat(r.Spans[i], other.Spans[i]), isKept))
		kept := slices.DeleteFunc(slices.Clone(r.Spans[i]), func(s record.Span) bool { return !isKept(s) || slices.ContainsFunc(hidden, s.Overlaps) })
		r.Spans[i] = append(hidden, kept...)
		record.SortSpans(r.Spans[i])
	}
	return r
}

// An Override is a reviewer's own replacement for an identifier and its equals.
type Override struct {
	Original    string `json:"original"`
	Replacement string `json:"replacement"`
}

// A State says how far a record has come.
type State string

// The states of a record.
const (
	// Detecting records wait for the machine.
	Detecting State = "detecting"
	// Pending records wait for first reviews.
	Pending State = "pending"
	// Disputed records are back with their reviewers, whose results differ.
	Disputed State = "disputed"
	// Escalated records have differences that a manager decides.
	Escalated State = "escalated"
	Confirmed State = "confirmed"
	// Held records are never exported.
	Held State = "held"
	// Automatic records have no free text, and count as confirmed without reading.
	Automatic State = "automatic"
)
