package detect

import (
	"slices"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// Resolve returns each field's identifiers and protected terms, in order,
// without overlaps and in code points of the original text.
func (d *Detector) Resolve(r record.Record, findings record.Findings, known *Known) [][]record.Span {
	spans := make([][]record.Span, len(r.Fields))
	var search *search
	for i, field := range r.Fields {
		if !field.Treatment.Examined() || field.Text == "" {
			continue
		}
		if search == nil {
			search = known.search()
		}
		if field.Kind == record.KindFileName {
			spans[i] = d.resolveFileName(field.Text, findings[i], search)
			continue
		}
		p, repeated := d.prepare(field.Text, findings[i], search)
		spans[i] = p.unfold(p.settle(repeated))
	}
	return spans
}

// prepare reads a field with the site's dictionaries, and finds the known strings in it.
func (d *Detector) prepare(field string, findings []record.Span, search *search) (p *passage, repeated []record.Span) {
	p = read(field, findings)
	p.findings = d.withSiteTerms(p.runes, p.findings)
	return p, slices.Concat(search.find(p), d.learned.find(p), d.findPeople(p))
}

// NearMisses returns what the rules or the model doubted in one field and the
// given spans do not cover, for a reviewer's eye.
func NearMisses(field record.Field, findings, spans []record.Span) []record.Span {
	doubts := slices.DeleteFunc(slices.Clone(findings), func(s record.Span) bool { return !s.Label.IsIdentifier() })
	if len(doubts) == 0 {
		return nil
	}
	p := read(field.Text, doubts)
	return without(p.unfold(merge(p.findings)), spans)
}

// joinAddresses makes one span of an unbroken address: 東京都|港区, Austin, |TX.
func (p *passage) joinAddresses(spans []record.Span) []record.Span {
	isPart := func(s record.Span) bool { return s.Label == record.Address && s.Reason != record.Rule("postcode") }
	joined := spans[:0]
	for _, span := range spans {
		if last := len(joined) - 1; last >= 0 && isPart(span) && isPart(joined[last]) {
			gap := p.runes[joined[last].End:span.Start]
			if len(gap) == 0 || len(gap) == 2 && string(gap) == ", " && span.Len() == 2 && text.IsLatin(p.runes[span.Start]) {
				joined[last].End = span.End
				continue
			}
		}
		joined = append(joined, span)
	}
	return joined
}

// isNamed reports whether identifiers of this kind are words and not shapes.
func isNamed(label record.Label) bool {
	return label == record.Name || label == record.Facility || label == record.Address
}
