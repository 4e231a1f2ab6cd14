package detect

import (
	"regexp"
	"slices"
	"strings"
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
	overruled = 0.2
	// raised is the model's probability from which a number of doubtful shape is masked.
	raised = 0.3
	// inDoubt is the highest score of a number that gets a tag under every table.
	inDoubt = record.Sure - 0.01
	// surePair is the model's probability from which 4/18 is no longer in doubt. Just below it, one in eight is a score or a setting.
	surePair = 0.99
)

// weighNumbers settles the numbers on which shape alone cannot decide, and takes the model's
// spans that are plainly findings out of p. It returns the rules' matches with their final scores.
func (p *passage) weighNumbers(rules, terms []record.Span, captioned bool) []record.Span {
	for i, rule := range rules {
		// The model does not see the header of a cell.
		if !isShaped(rule.Label) && (rule.Label != record.Address || rule.Score < ruleThreshold) || rule.Score >= pattern.Certain || captioned && rule.Len() == len(p.runes) {
			continue
		}
		var belief float64
		for _, span := range nearby(p.findings, rule) {
			// A span over a series speaks for none of its numbers.
			series := span.Len() > rule.Len() && slices.Contains(p.runes[span.Start:span.End], ' ') && (span.Score < ruleThreshold || pattern.IsFinding(p.runes, span))
			if span.Label.IsIdentifier() && (isShaped(span.Label) && !series || rule.Score >= ruleThreshold) {
				belief = max(belief, span.Score)
			}
		}
		if rule.Score == pattern.Firm || p.isDayOfSentence(rule) {
			belief = max(belief, ruleThreshold)
		}
		switch {
		case belief > raised, rule.Score >= ruleThreshold && belief >= overruled:
			if rule.Label == record.Date && (rule.Score < ruleThreshold && p.followsTerm(rule, terms) || belief < surePair && p.isPair(rule)) {
				belief = min(belief, inDoubt)
			}
			rules[i].Score = max(belief, ruleThreshold)
		case rule.Score >= ruleThreshold:
			rules[i].Score = overruled
		case rule.Label == record.Date && belief == 0:
			rules[i].Score = 0 // Nearly every small number has this shape, and is worth no reviewer's glance.
		}
	}
	p.joinListedDays(rules)
	kept := make([]record.Span, 0, len(p.findings))
	for _, span := range p.findings {
		if p.opensWithCaption(span, rules) {
			span.Start++
		}
		if span.Len() > 0 && p.weighByShape(&span, nearby(rules, span)) {
			kept = append(kept, span)
		}
	}
	p.findings = kept
	return slices.DeleteFunc(rules, func(rule record.Span) bool { return rule.Score == 0 })
}

// opensWithCaption reports whether a span of the model begins with, or is, the one
// character that introduces a number: p2280, 第1234号. The x of an extension may stay with its digits.
func (p *passage) opensWithCaption(span record.Span, rules []record.Span) bool {
	switch p.at(span.Start) {
	case '第':
		return span.Label == record.ID
	case 'x', 'X':
		return span.Label == record.Phone && span.Len() == 1
	case 'p':
		value := record.Span{Start: span.Start + 1, End: span.Start + 2}
		return isShaped(span.Label) && slices.ContainsFunc(nearby(rules, value), func(rule record.Span) bool {
			return rule.Label == record.Phone && rule.Start == value.Start && rule.Score >= ruleThreshold
		})
	}
	return false
}

// isDayOfSentence reports whether a day is set off before its sentence, as counts of days are not: 26日、解熱した.
func (p *passage) isDayOfSentence(day record.Span) bool {
	return p.at(day.End-1) == '日' && p.at(day.End) == '、' && strings.ContainsRune("。\n", p.at(day.Start-1)) && !text.IsDigit(p.at(day.End+1))
}

// isPair reports whether a span is two small numbers around a slash, neither padded with a zero.
func (p *passage) isPair(span record.Span) bool {
	return span.Len() <= len("12/31") && pair.MatchString(p.textOf(span))
}

var pair = regexp.MustCompile(`^[1-9]\d?/[1-9]\d?$`)

// followsTerm reports whether a number is among the values after the name of a test or the like.
func (p *passage) followsTerm(number record.Span, terms []record.Span) bool {
	const reach = 40
	if !text.IsDigit(p.at(number.End - 1)) {
		return false
	}
	start := number.Start
	for start > max(0, number.Start-reach) && (text.IsDigit(p.at(start-1)) || strings.ContainsRune(" \t./,、→:(は", p.at(start-1))) {
		start--
	}
	return slices.ContainsFunc(nearby(terms, record.Span{Start: start - 1, End: start}), func(term record.Span) bool { return term.End >= start })
}

// joinListedDays gives the bare days of a list or range the score of the date that
// they lean on. Half of 13~15日 shifted would be a false interval.
func (p *passage) joinListedDays(rules []record.Span) {
	const longestDay = 2
	isBareDay := func(s record.Span) bool { return s.Len() <= longestDay && text.IsDigit(p.at(s.End-1)) }
	linked := func(i int) bool {
		a, b := rules[i-1], rules[i]
		return a.Label == record.Date && b.Label == record.Date && b.Start == a.End+1 && strings.ContainsRune("~、・-", p.at(a.End))
	}
	for i := 1; i < len(rules); i++ {
		if linked(i) && isBareDay(rules[i]) {
			rules[i].Score = max(rules[i].Score, rules[i-1].Score)
		}
	}
	for i, leans := len(rules)-1, false; i > 0; i-- {
		if leans = linked(i) && isBareDay(rules[i-1]) && (leans || p.at(rules[i].End-1) == '日'); leans {
			rules[i-1].Score = rules[i].Score
		}
	}
}

// isShaped reports whether identifiers of this kind can look like a measurement.
func isShaped(label record.Label) bool {
	return label == record.Date || label == record.ID || label == record.Phone
}

// weighByShape reports whether a span of the model may stand. A number needs the
// shape or the context of an identifier, and without a rule's match it stays in doubt.
func (p *passage) weighByShape(span *record.Span, rules []record.Span) bool {
	if span.Label == record.Age {
		return p.weighAge(span)
	}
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
	needed := raised
	switch {
	case bare && slices.Contains(written, ' '):
		needed = ruleThreshold
	case len(rules) > 0:
	case !bare:
		return true
	case span.Len() < 3:
		needed = inDoubt
	default:
		needed = ruleThreshold
	}
	if span.Score = min(span.Score, inDoubt); span.Score < needed {
		span.Score = min(span.Score, tagger.Threshold)
	}
	return true
}

// weighAge cuts an age of the model to its number. No rule was sure of it, so it stays in doubt.
func (p *passage) weighAge(span *record.Span) bool {
	// Only words can make a number an age, and a cell of figures has none.
	if !slices.ContainsFunc(p.runes[max(0, span.Start-contextSize):min(len(p.runes), span.End+contextSize)], unicode.IsLetter) {
		return false
	}
	span.End = pattern.HighAgeEnd(p.runes, span.Start)
	if span.Score = min(span.Score, inDoubt); span.Score < ruleThreshold {
		span.Score = min(span.Score, tagger.Threshold)
	}
	return span.Len() > 0
}

// isBesidePlace reports whether a number stands next to the name of a place, as a postal code or a house number does.
func (p *passage) isBesidePlace(number record.Span) bool {
	const reach = 6 // Room for a state between a town and its ZIP code.
	return slices.ContainsFunc(nearby(p.findings, record.Span{Start: number.Start - reach, End: number.End + reach}), func(other record.Span) bool {
		return other != number && (other.Label == record.Address || other.Label == record.Facility)
	})
}
