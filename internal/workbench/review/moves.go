package review

import (
	"slices"

	"nanashi/internal/record"
)

// checkMove says what is wrong with the place to which a span was moved, if anything.
func checkMove(rec record.Record, span record.Span) (why string) {
	switch to := span.With; {
	case to == record.Place{}:
	case span.Label != record.Name && span.Label != record.Facility:
		return "only a name or a facility can be moved to another"
	case to.Field < 1 || int(to.Field) > len(rec.Fields) || to.Start < 0:
		return "a span is moved to a place outside the record"
	}
	return ""
}

// withFittingMoves points each move at the start of its mention, so that equal moves are equal,
// and drops those whose mention is gone or has another label. It changes r's spans.
func (r Result) withFittingMoves(rec record.Record) Result {
	for _, spans := range r.Spans {
		for i, span := range spans {
			if span.With != (record.Place{}) {
				spans[i].With = r.mentionAt(rec, span.With, span.Label)
			}
		}
	}
	return r
}

// mentionAt returns the start of the mention with that label at a place, or no place.
func (r Result) mentionAt(rec record.Record, at record.Place, label record.Label) record.Place {
	field := int(at.Field) - 1
	if field < 0 || field >= min(len(rec.Fields), len(r.Spans)) {
		return record.Place{}
	}
	if rec.Fields[field].Treatment == record.Treatment(label) {
		return record.Place{Field: at.Field}
	}
	spans := r.Spans[field]
	if from, to := overlapping(spans, characterAt(at)); from < to && spans[from].Label == label {
		return record.Place{Field: at.Field, Start: int32(spans[from].Start)} //nolint:gosec // It is at most at.Start.
	}
	return record.Place{}
}

func characterAt(p record.Place) record.Span {
	return record.Span{Start: int(p.Start), End: int(p.Start) + 1}
}

// copyMoves gives a result the finder's moves to the withheld one, which only the finder could make.
func (w Withheld) copyMoves(result, finder Result) {
	for field, spans := range result.Spans[:min(len(result.Spans), len(finder.Spans))] {
		for _, theirs := range finder.Spans[field] {
			isTarget := func(m Mention) bool {
				return m.Field+1 == int(theirs.With.Field) && m.Overlaps(characterAt(theirs.With))
			}
			if !slices.ContainsFunc(w, isTarget) {
				continue
			}
			if i := slices.IndexFunc(spans, Mention{field, theirs}.is); i >= 0 && spans[i].With == (record.Place{}) {
				spans[i].With = theirs.With
			}
		}
	}
}
