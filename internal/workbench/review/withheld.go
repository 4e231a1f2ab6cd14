package review

import (
	"slices"
	"unicode"

	"nanashi/internal/record"
)

// Withheld is one candidate, with all its mentions, that is withheld from a record's
// first reviews to see whether people add it.
type Withheld []Mention

// An Outcome says how much of a withheld candidate a result marks.
type Outcome string

// The outcomes. Only Caught counts as a catch, since a part would have got out.
const (
	Caught       Outcome = "caught"
	PartlyCaught Outcome = "partly"
	Missed       Outcome = "missed"
)

// FirstRecords is how many records of a project a person reviews before anything is withheld from them.
const FirstRecords = 20

// Withholdable lists the confident identifiers among candidates that could be withheld. It leaves
// out those that the screen would give away: one that also stands in an identifier column,
// and an accepted rare term, which the output masks whether or not it is marked.
func Withholdable(rec record.Record, candidates Result) (choices []Withheld) {
	const confident, mostMentions = 0.8, 20
	mentions := identifierMentions(rec, candidates)
	for i, field := range rec.Fields {
		if label, whole := field.Treatment.Label(); whole && field.Text != "" {
			mentions = append(mentions, Mention{i, record.Span{End: len([]rune(field.Text)), Label: label}})
		}
	}
	for _, group := range byIdentifier(rec, mentions) {
		sure := slices.ContainsFunc(group, func(m Mention) bool { return m.Score >= confident && m.Reason != record.ByRepetition })
		shown := slices.ContainsFunc(group, func(m Mention) bool {
			return !rec.Fields[m.Field].Treatment.Examined() || m.Label == record.Rare && m.Score == 1
		})
		if sure && !shown && len(group) <= mostMentions {
			choices = append(choices, group)
		}
	}
	return choices
}

func (m Mention) is(span record.Span) bool {
	return span.Start == m.Start && span.End == m.End && span.Label == m.Label
}

// In reports whether a result has every mention just as it was withheld.
func (w Withheld) In(result Result) bool {
	return !slices.ContainsFunc(w, func(m Mention) bool { return !slices.ContainsFunc(result.Spans[m.Field], m.is) })
}

// Hidden returns candidates without the withheld one.
func (w Withheld) Hidden(rec record.Record, candidates Result) Result {
	shown := candidates.Fitted(rec)
	for _, m := range w {
		shown.Spans[m.Field] = slices.DeleteFunc(shown.Spans[m.Field], m.is)
	}
	return shown
}

// Outcome judges a clean result. Blanks and punctuation may stay unmarked.
func (w Withheld) Outcome(rec record.Record, result Result) Outcome {
	touched, whole := false, true
	for _, m := range w {
		marks := identifiersOver(result.Spans[m.Field], m.Span)
		touched = touched || len(marks) > 0
		for i, r := range []rune(rec.Fields[m.Field].Text)[m.Start:m.End] {
			at := record.Span{Start: m.Start + i, End: m.Start + i + 1}
			whole = whole && (unicode.IsSpace(r) || unicode.IsPunct(r) || slices.ContainsFunc(marks, at.Overlaps))
		}
	}
	switch {
	case !touched:
		return Missed
	case whole:
		return Caught
	}
	return PartlyCaught
}

// Restored returns a result that masks all of the withheld one, and all that it masked before.
// Where the person marked some of a mention, their label stands.
func (w Withheld) Restored(rec record.Record, result Result) Result {
	result = result.clone()
	for _, m := range w {
		if own := identifiersOver(result.Spans[m.Field], m.Span); len(own) > 0 {
			m.Label = own[0].Label
			if !m.Contains(own[0]) || !m.Contains(own[len(own)-1]) {
				m.Score, m.Reason, m.Model = own[0].Score, own[0].Reason, own[0].Model
			}
		}
		result.Spans[m.Field] = WithMark(result.Spans[m.Field], m.Span)
	}
	return result.withFittingMoves(rec).withFittingOverrides(rec)
}

// Following returns the result of someone who missed the withheld one, with the boundaries and
// labels of someone who saw it. The former has no opinion that could differ.
func (w Withheld) Following(rec record.Record, result, finder Result) Result {
	result = result.clone()
	for _, m := range w {
		if theirs := identifiersOver(finder.Spans[m.Field], m.Span); len(theirs) > 0 && slices.ContainsFunc(result.Spans[m.Field], m.is) {
			result.Spans[m.Field] = WithMark(result.Spans[m.Field], theirs[0])
		}
	}
	w.copyMoves(result, finder)
	return result.withFittingMoves(rec).withFittingOverrides(rec)
}

func (r Result) clone() Result {
	clone := Result{make([][]record.Span, len(r.Spans)), append([]Override{}, r.Overrides...)}
	for i, spans := range r.Spans {
		clone.Spans[i] = append([]record.Span{}, spans...)
	}
	return clone
}

// withFittingOverrides drops the replacements of what is no longer a mark of its own,
// and those that show what has become one.
func (r Result) withFittingOverrides(rec record.Record) Result {
	if len(r.Overrides) > 0 {
		marked := identifiersOf(rec, r.Spans)
		r.Overrides = slices.DeleteFunc(r.Overrides, func(o Override) bool { return !marked[bare(o.Original)] || marked.occurIn(o.Replacement) })
	}
	return r
}
