package record

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// A Span is a labelled stretch of text. Offsets count Unicode code points and
// End is exclusive.
type Span struct {
	Start  int     `json:"start"`
	End    int     `json:"end"`
	Label  Label   `json:"label"`
	Score  float64 `json:"score"`
	Reason Reason  `json:"reason"`
	// Model is the version of the project's model that proposed the span. 0 is the built-in one.
	Model int64 `json:"model,omitempty"`
	// With is set if a reviewer has said who a name or facility is: the one who is mentioned there.
	// A span that points to itself is somebody of its own.
	With Place `json:"with,omitzero"`
}

// A Place is where a mention starts in a record.
type Place struct {
	// Field counts from 1, so that the zero value is no place.
	Field int32 `json:"field"`
	Start int32 `json:"start"`
}

// A Reason says why a span was proposed. It is a fixed code, never record text.
type Reason string

// The reasons, apart from the rules' own (see Rule).
const (
	ByModel       Reason = "model"
	ByColumn      Reason = "column"
	BySubject     Reason = "subject"
	ByRepetition  Reason = "repetition"
	ByIdentifiers Reason = "identifier-dictionary"
	ByProtected   Reason = "protected-dictionary"
	ByShape       Reason = "protected-shape"
	BySiteTerms   Reason = "site-dictionary"
	ByLearned     Reason = "learned"
	ByRarity      Reason = "rare-term"
	ByImport      Reason = "imported"
	ByReviewer    Reason = "reviewer"
)

// Rule is the reason given by the rule of that name, such as "rule:phone".
func Rule(name string) Reason { return Reason("rule:" + name) }

// IsRule reports whether r is the reason of a rule.
func (r Reason) IsRule() bool { return strings.HasPrefix(string(r), "rule:") }

// Sure is the score from which the machine takes a number for an identifier beyond doubt.
const Sure = 0.9

// Confident is the score from which the machine relies on a name that it has found.
const Confident = 0.6

// IsWorthSeeking reports whether the text of s is sought in all of the subject's records.
func (s Span) IsWorthSeeking() bool {
	return s.Score >= Confident && (s.Label == Name || s.Label == Facility || s.Label == Address) || s.Score >= Sure && (s.Label == ID || s.Label == Phone)
}

// IsDoubtfulNumber reports whether the machine alone proposed s, whose text is written,
// and thinks that it may as well be a measurement. Such a number is hidden, but never
// shifted or replaced by another.
func (s Span) IsDoubtfulNumber(written string) bool {
	return s.Score < Sure && (s.Reason == ByModel || s.Reason.IsRule()) && strings.ContainsFunc(written, unicode.IsDigit)
}

// Len is the number of code points in s.
func (s Span) Len() int { return s.End - s.Start }

// Overlaps reports whether s and t share a code point.
func (s Span) Overlaps(t Span) bool { return s.Start < t.End && t.Start < s.End }

// Contains reports whether t lies within s, or equals it.
func (s Span) Contains(t Span) bool { return s.Start <= t.Start && t.End <= s.End }

// TakingIn returns s widened over t. It keeps what a reviewer has said of who t is.
func (s Span) TakingIn(t Span) Span {
	s.Start, s.End = min(s.Start, t.Start), max(s.End, t.End)
	if s.Label == t.Label {
		s.With = cmp.Or(s.With, t.With)
	}
	return s
}

// SortSpans orders spans by start, the longer first.
func SortSpans(spans []Span) {
	slices.SortStableFunc(spans, func(a, b Span) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End))
	})
}

// Joined sorts spans and makes one of those that overlap, under the first one's label.
func Joined(spans []Span) []Span {
	SortSpans(spans)
	apart := []Span{}
	for _, s := range spans {
		if last := len(apart) - 1; last >= 0 && apart[last].Overlaps(s) {
			apart[last] = apart[last].TakingIn(s)
		} else {
			apart = append(apart, s)
		}
	}
	return apart
}

// A Value is an identifier that is known to belong to a subject.
type Value struct {
	// Text is folded.
	Text  string
	Label Label
	// Stated is set if a column gave the value, and not the detector.
	Stated bool
}

// Findings holds, for each field of a record, all that the rules, the built-in
// terms and the model proposed. The spans may overlap, and count runes of the folded field.
type Findings = [][]Span
