package detect

import (
	"slices"

	"nanashi/internal/record"
)

// reach is how far before a span the start of another that overlaps it is
// sought. It is above any term, name or address, and keeps the search linear.
const reach = 2100

// nearby returns the sorted spans that overlap span.
func nearby(spans []record.Span, span record.Span) []record.Span {
	var found []record.Span
	for _, other := range spans[firstFrom(spans, span.Start-reach):firstFrom(spans, span.End)] {
		if other.Overlaps(span) {
			found = append(found, other)
		}
	}
	return found
}

// merge joins overlapping spans, so that no part of any is left unmasked. The
// union takes its label and reason from the strongest.
func merge(spans []record.Span) []record.Span {
	record.SortSpans(spans)
	var merged []record.Span
	for i := 0; i < len(spans); {
		best, start, end := spans[i], spans[i].Start, spans[i].End
		for i++; i < len(spans) && spans[i].Start < end; i++ {
			if end = max(end, spans[i].End); stronger(spans[i], best) {
				best = spans[i]
			}
		}
		best.Start, best.End = start, end
		merged = append(merged, best)
	}
	return merged
}

// longest keeps the strongest of sorted spans that overlap.
func longest(spans []record.Span) []record.Span {
	var kept []record.Span
	for _, span := range spans {
		switch last := len(kept) - 1; {
		case last < 0 || !kept[last].Overlaps(span):
			kept = append(kept, span)
		case stronger(span, kept[last]):
			kept[last] = span
		}
	}
	return kept
}

// without drops the spans that overlap any of the sorted others.
func without(spans, others []record.Span) []record.Span {
	return slices.DeleteFunc(spans, func(span record.Span) bool {
		i := firstFrom(others, span.End)
		return i > 0 && others[i-1].Overlaps(span)
	})
}

// subtract returns the parts of span around the sorted holes, empty ones too.
func subtract(span record.Span, holes []record.Span) []record.Span {
	var parts []record.Span
	for _, hole := range holes {
		part := span
		part.End, span.Start = hole.Start, hole.End
		parts = append(parts, part)
	}
	return append(parts, span)
}
