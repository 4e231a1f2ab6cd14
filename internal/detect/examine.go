package detect

import (
	"regexp"
	"slices"

	"nanashi/internal/detect/pattern"
	"nanashi/internal/format/column"
	"nanashi/internal/lang"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// Examine runs the rules, built-in terms and model over a record's free text.
func (d *Detector) Examine(r record.Record) record.Findings {
	findings := make(record.Findings, len(r.Fields))
	for i, field := range r.Fields {
		if !field.Treatment.Examined() || field.Text == "" || (r.Heading || field.Kind == record.KindKey) && column.NamesField(field.Text) {
			continue
		}
		switch field.Kind {
		case record.KindDisplay:
			findings[i] = slices.Clone(d.displays.Get(field.Text, func() []record.Span { return d.examineDisplay(field.Text) }))
		case record.KindFileName:
			findings[i] = d.examineFileName(field.Text)
		default:
			findings[i] = d.examineText(captionOf(r, field), field.Text)
		}
		if r.Heading && field.Column == field.Text && variableName.MatchString(field.Text) && !slices.Contains(shortSurnames, field.Text) {
			findings[i] = slices.DeleteFunc(findings[i], func(s record.Span) bool { return s.Reason == record.ByModel })
		}
	}
	return findings
}

// variableName is a header as a program abbreviates it. The model has no context for one, and takes it for a name.
var variableName = regexp.MustCompile(`^[a-z]{1,3}\d*$`)

var shortSurnames = lang.Words("short-surnames")

func (d *Detector) examineText(caption []rune, s string) []record.Span {
	reading := text.Read(s)
	found := append(d.examine(caption, reading.Runes), d.acrossBreaks(reading)...)
	if record.SortSpans(found); !reading.Literal {
		// record.Findings are stored, so their offsets must not depend on how well a text is read.
		found = remap(found, reading.Folded, text.Fold(s))
	}
	return found
}

// captionOf returns what stands before a cell when it is read: "header: ".
func captionOf(r record.Record, field record.Field) []rune {
	const longest = 40
	if r.Heading || field.Kind == record.KindKey || field.Column == "" {
		return nil
	}
	header := text.Fold(field.Column).Runes
	return append(header[max(0, len(header)-longest):], ':', ' ')
}

func (d *Detector) examine(caption, runes []rune) []record.Span {
	rules := findRules(caption, runes)
	terms := lexicon.Protected(runes)
	var tagged []record.Span
	for window := range text.Windows(runes) {
		part := runes[window.From:window.To]
		hints := slices.Concat(within(rules, window), within(terms, window))
		for _, span := range d.model().Tag(part, hints) {
			// What lies in a margin alone is the next window's to judge.
			if span = shift(span, window.From); span.End > window.Start && span.Start < window.End {
				span.Model = d.version
				tagged = append(tagged, span)
			}
		}
	}
	record.SortSpans(tagged)
	p := &passage{runes: runes, findings: tagged}
	return slices.Concat(p.weighNumbers(rules, terms, len(caption) > 0), terms, p.findings, p.byLayout())
}

func findRules(caption, runes []rune) []record.Span {
	if len(caption) == 0 {
		return pattern.Find(runes)
	}
	var spans []record.Span
	for _, span := range pattern.Find(slices.Concat(caption, runes)) {
		if span = shift(span, -len(caption)); span.End > 0 {
			span.Start = max(span.Start, 0)
			spans = append(spans, span)
		}
	}
	return spans
}

// acrossBreaks reads the text again around each line end that may lie inside a
// word, and returns the identifiers that span one.
func (d *Detector) acrossBreaks(reading text.Reading) (found []record.Span) {
	const context = 16
	for _, at := range reading.Breaks {
		if !mayJoin(reading.Runes[at-1]) || !mayJoin(reading.Runes[at+1]) {
			continue
		}
		from := max(0, at-context)
		joined := slices.Concat(reading.Runes[from:at], reading.Runes[at+1:min(len(reading.Runes), at+1+context)])
		for _, span := range d.examine(nil, joined) {
			if span = shift(span, from); span.Label.IsIdentifier() && span.Score >= confident && span.Start < at && span.End > at {
				span.End++
				found = append(found, span)
			}
		}
	}
	return found
}

func mayJoin(r rune) bool { return text.IsWordy(r) || slices.Contains([]rune("-/.@_"), r) }
