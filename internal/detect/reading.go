package detect

import (
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// read returns a field's text as a person reads it, with its stored findings.
func read(s string, findings []record.Span) *passage {
	reading := text.Read(s)
	if !reading.Literal && len(findings) > 0 {
		findings = remap(findings, text.Fold(s), reading.Folded)
	}
	return &passage{runes: reading.Runes, findings: findings, origin: reading.Folded}
}

// remap carries sorted spans from one folded copy of a text to another.
func remap(spans []record.Span, from, to text.Folded) []record.Span {
	carried := make([]record.Span, 0, len(spans))
	for _, span := range spans {
		if span.Start, span.End = to.Cover(from.Original(span.Start, span.End)); span.Len() > 0 {
			carried = append(carried, span)
		}
	}
	record.SortSpans(carried)
	return carried
}

// unfold gives sorted spans the offsets of the original text.
func (p *passage) unfold(spans []record.Span) []record.Span {
	kept := spans[:0]
	for _, span := range spans {
		span.Start, span.End = p.origin.Original(span.Start, span.End)
		// One original character can fold to several, and so fall into two spans.
		if last := len(kept) - 1; last >= 0 && kept[last].End > span.Start {
			if kept[last].Label.IsIdentifier() {
				span.Start = kept[last].End
			} else {
				kept = kept[:last]
			}
		}
		if span.Len() > 0 {
			kept = append(kept, span)
		}
	}
	return kept
}

// ValueText returns an identifier as it is sought: folded, and without escapes or line ends.
func ValueText(written string) string {
	bare, _ := text.Bare(written)
	return text.FoldString(bare)
}
