package detect

import (
	"slices"
	"unicode"

	"nanashi/internal/detect/pattern"
	"nanashi/internal/detect/tagger"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

const (
	// ruleThreshold is the score from which a rule's match is masked.
	ruleThreshold = 0.5
	// overruled is the model's probability below which a number is a finding, though a rule would mask it.
	overruled = 0.08
)

// weighNumbers settles the numbers on which shape alone cannot decide, and takes the model's
// spans that are plainly findings out of p. It returns the rules' matches with their final scores.
func (p *passage) weighNumbers(rules []record.Span, captioned bool) []record.Span {
	for i, rule := range rules {
		// The model does not see the header of a cell.
		if !isShaped(rule.Label) && (rule.Label != record.Address || rule.Score < ruleThreshold) || rule.Score >= pattern.Certain || captioned && rule.Len() == len(p.runes) {
			continue
		}
		var belief float64
		for _, span := range nearby(p.findings, rule) {
			if span.Label.IsIdentifier() && (isShaped(span.Label) || rule.Score >= ruleThreshold) {
				belief = max(belief, span.Score)
			}
		}
		switch {
		case belief > tagger.Threshold, rule.Score >= ruleThreshold && belief >= overruled:
			rules[i].Score = max(belief, ruleThreshold)
		case rule.Score >= ruleThreshold:
			rules[i].Score = overruled
		case rule.Label == record.Date && belief == 0:
			rules[i].Score = 0 // Nearly every small number has this shape, and is worth no reviewer's glance.
		}
	}
	kept := make([]record.Span, 0, len(p.findings))
	for _, span := range p.findings {
		if p.weighByShape(&span, nearby(rules, span)) {
			kept = append(kept, span)
		}
	}
	p.findings = kept
	return slices.DeleteFunc(rules, func(rule record.Span) bool { return rule.Score == 0 })
}

// isShaped reports whether identifiers of this kind can look like a measurement.
func isShaped(label record.Label) bool {
	return label == record.Date || label == record.ID || label == record.Phone
}

// weighByShape reports whether a span of the model may stand. A number needs the
// shape or the context of an identifier, and without a rule's match it stays in doubt.
func (p *passage) weighByShape(span *record.Span, rules []record.Span) bool {
	const inDoubt = record.Sure - 0.01
	written := p.runes[span.Start:span.End]
	bare := !slices.ContainsFunc(written, unicode.IsLetter)
	if !span.Label.IsIdentifier() || !slices.ContainsFunc(written, text.IsDigit) || !bare && !isShaped(span.Label) {
		return true
	}
	if slices.ContainsFunc(rules, func(rule record.Span) bool { return rule.Score >= ruleThreshold && 2*rule.Len() >= span.Len() }) {
		return true
	}
	if pattern.IsFinding(p.runes, *span) || bare && span.Label == record.Address && len(rules) == 0 && !p.isBesidePlace(*span) {
		return false
	}
	if bare {
		if span.Score = min(span.Score, inDoubt); len(rules) == 0 && (span.Score < ruleThreshold || span.Len() < 3 && span.Score < inDoubt) {
			span.Score = min(span.Score, tagger.Threshold)
		}
	}
	return true
}

// isBesidePlace reports whether a number stands next to the name of a place, as a postal code or a house number does.
func (p *passage) isBesidePlace(number record.Span) bool {
	const reach = 6 // Room for a state between a town and its ZIP code.
	return slices.ContainsFunc(nearby(p.findings, record.Span{Start: number.Start - reach, End: number.End + reach}), func(other record.Span) bool {
		return other != number && (other.Label == record.Address || other.Label == record.Facility)
	})
}
