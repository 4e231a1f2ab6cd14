package detect

import (
	"cmp"
	"slices"

	"nanashi/internal/detect/pattern"
	"nanashi/internal/detect/tagger"
	"nanashi/internal/record"
)

// This file is the order of precedence between everything that the machine finds. A
// reviewer's decision comes before all of it, and takes the place of its result.

// settle returns the spans that stand. A protected term that is a whole word clears what it
// strictly contains; then come known strings, which are repeated here, and then rules and model.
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
		// A name from elsewhere yields where the model reads a term: Mr Foley had the Foley removed.
		return term.Len() > candidate.Len() || term.Score >= confident && !p.hasTitle(candidate)
	case term.Len() > candidate.Len() && term.Score == 1:
		return true // 橋本病 stays even for patient 橋本
	case known, p.hasTitle(candidate):
		return false
	case term.Score < 1:
		return candidate.Score < likely || candidate.Reason == record.ByRepetition && p.isThing(candidate)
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

// unprotected drops the matches that a protected term clears.
func (d *Detector) unprotected(p *passage, found []record.Span) []record.Span {
	terms := slices.DeleteFunc(slices.Clone(d.withSiteTerms(p.runes, p.findings)), func(s record.Span) bool { return !s.Label.IsProtected() })
	return slices.DeleteFunc(found, func(span record.Span) bool {
		return slices.ContainsFunc(nearby(terms, span), func(term record.Span) bool { return p.isWholeTerm(term) && p.protects(term, span) })
	})
}

func stronger(a, b record.Span) bool {
	return cmp.Or(cmp.Compare(a.Len(), b.Len()), cmp.Compare(authority(a), authority(b)), cmp.Compare(a.Score, b.Score)) > 0
}

func authority(span record.Span) int {
	switch span.Reason {
	case record.BySubject, record.ByIdentifiers, record.BySiteTerms:
		return 3
	case record.ByModel:
		return 1
	case record.ByRepetition:
		return 0
	}
	return 2
}
