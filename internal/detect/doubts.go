package detect

import (
	"slices"
	"unicode"

	"nanashi/internal/record"
)

// A Doubt is a word that the machine is unsure of, in code points of the original text.
type Doubt struct {
	Field int
	Span  record.Span
	// Marked is set for a candidate, and not for a near miss.
	Marked bool
	// Titled is set for a near miss that a title or an honorific shows to be a person.
	Titled bool
}

// Doubts returns the unsure candidates and near misses that one decision could settle for many records.
// What touches a known name is never among them. Nor is a number, which means something else in every record.
func (d *Detector) Doubts(r record.Record, findings record.Findings, known *Known) (doubts []Doubt) {
	var search *search
	for i, field := range r.Fields {
		if !field.Treatment.Examined() || field.Text == "" || !slices.ContainsFunc(findings[i], isUnsureWord) {
			continue
		}
		if search == nil {
			search = known.search()
		}
		p, repeated := d.prepare(field.Text, findings[i], search)
		for _, doubt := range p.doubts(repeated) {
			doubt.Field = i
			doubt.Span.Start, doubt.Span.End = p.origin.Original(doubt.Span.Start, doubt.Span.End)
			doubts = append(doubts, doubt)
		}
	}
	return doubts
}

func isUnsureWord(span record.Span) bool {
	return span.Score < confident && (span.Reason == record.ByModel || span.Reason.IsRule()) && (isNamed(span.Label) || span.Label == record.ID)
}

func (p *passage) doubts(repeated []record.Span) (doubts []Doubt) {
	var found []record.Span
	certain := slices.Clone(repeated)
	for _, span := range p.findings {
		if span.Label.IsIdentifier() {
			found = append(found, span)
			if !isUnsureWord(span) && isCandidate(span) {
				certain = append(certain, span)
			}
		}
	}
	spans := p.settle(repeated)
	missed := without(merge(found), spans)
	for i, span := range slices.Concat(spans, missed) {
		doubt := Doubt{Span: span, Marked: i < len(spans)}
		if !isUnsureWord(span) || !slices.ContainsFunc(p.runes[span.Start:span.End], unicode.IsLetter) || !p.isWholeWord(span) {
			continue
		}
		if doubt.Titled = p.hasTitle(span); !doubt.Marked || !doubt.Titled {
			doubts = append(doubts, doubt)
		}
	}
	certain = merge(certain)
	return slices.DeleteFunc(doubts, func(doubt Doubt) bool { return len(without([]record.Span{doubt.Span}, certain)) == 0 })
}
