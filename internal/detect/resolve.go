package detect

import (
	"slices"

	"nanashi/internal/detect/pattern"
	"nanashi/internal/detect/tagger"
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
		p := read(field.Text, findings[i])
		p.findings = d.withSiteTerms(p.runes, p.findings)
		spans[i] = p.unfold(p.settle(slices.Concat(search.find(p), d.learned.find(p), d.findPeople(p))))
	}
	return spans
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

// settle is the order of precedence between everything found in a passage.
func (p *passage) settle(repeated []record.Span) []record.Span {
	var terms, candidates []record.Span
	for _, span := range p.findings {
		switch {
		case span.Label.IsProtected():
			if p.isWholeTerm(span) {
				terms = append(terms, span)
			}
		case span.Reason == record.ByIdentifiers:
			if p.isWholeWord(span) && (span.Len() > 1 || p.suggestsName(span)) {
				candidates = append(candidates, span)
			}
		case isCandidate(span) && !p.isLookAlike(span):
			if span = p.tidy(span); span.Label == record.Address {
				span.End = pattern.OverState(p.runes, span.End)
			}
			candidates = append(candidates, span)
		}
	}
	candidates = slices.DeleteFunc(append(candidates, repeated...), func(candidate record.Span) bool {
		return slices.ContainsFunc(nearby(terms, candidate), func(term record.Span) bool { return p.protects(term, candidate) })
	})
	identifiers := p.joinAddresses(merge(p.yieldToRules(candidates)))
	spans := append(longest(without(terms, identifiers)), identifiers...)
	record.SortSpans(spans)
	return spans
}

// protects reports whether a protected term clears a candidate.
func (p *passage) protects(term, candidate record.Span) bool {
	const sure, likely = 0.95, 0.5
	known := candidate.Reason == record.BySubject || candidate.Reason == record.ByIdentifiers || candidate.Reason == record.ByLearned
	switch {
	case !term.Contains(candidate), term.Reason == record.ByModel && candidate.Reason != record.ByRepetition:
		return false
	case term.Reason == record.ByModel:
		// A name from elsewhere yields where the model reads a term: Mrs Foley has a Foley.
		return term.Len() > candidate.Len() || term.Score >= confident && !p.hasTitle(candidate)
	case term.Len() > candidate.Len() && term.Score == 1:
		return true // 橋本病 stays even for patient 橋本
	case known, p.hasTitle(candidate):
		return false
	case term.Score < 1:
		return candidate.Score < likely
	case term.Reason == record.BySiteTerms && !p.isListedName(term):
		return true
	}
	// A tie, which the model's reading of the context decides: ツムラ or ツムラさん.
	return candidate.Reason == record.ByRepetition || candidate.Score < sure
}

func isCandidate(span record.Span) bool {
	if span.Reason == record.ByModel {
		return span.Label.IsIdentifier() && span.Score > tagger.Threshold
	}
	return span.Label.IsIdentifier() && span.Score >= ruleThreshold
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

// yieldToRules cuts the model's spans back where a rule knows the exact shape,
// so that a row of mail addresses, or a name and its phone number, stay apart.
func (p *passage) yieldToRules(candidates []record.Span) []record.Span {
	record.SortSpans(candidates)
	exact := slices.DeleteFunc(slices.Clone(candidates), func(s record.Span) bool { return !s.Reason.IsRule() })
	var kept []record.Span
	for _, span := range candidates {
		rules := slices.DeleteFunc(nearby(exact, span), func(rule record.Span) bool { return !bounds(rule, span) })
		if span.Reason != record.ByModel || len(rules) == 0 {
			kept = append(kept, span)
			continue
		}
		for _, rest := range subtract(span, rules) {
			// What is left of a date or a phone number beside the rule's is no identifier.
			if rest = p.trim(rest); rest.Len() > 0 && (isNamed(span.Label) || span.Label == record.ID) && !p.isLookAlike(rest) {
				kept = append(kept, rest)
			}
		}
	}
	return kept
}

// bounds reports whether a rule's match has better edges than the model's span
// over it. Where an address or an ID ends is not a matter of shape alone.
func bounds(rule, span record.Span) bool {
	switch rule.Label {
	case record.Address:
		return rule.Reason == record.Rule("postcode")
	case record.ID:
		return span.Label != record.ID
	}
	return true
}

// isNamed reports whether identifiers of this kind are words and not shapes.
func isNamed(label record.Label) bool {
	return label == record.Name || label == record.Facility || label == record.Address
}
