// Package detect finds identifiers and protected terms. Examine does the costly
// work on each record alone; Resolve settles it against what is known of the
// record's subject, which may come from later records.
package detect

import (
	"slices"

	"nanashi/internal/detect/tagger"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// Options adapts a Detector to a site.
type Options struct {
	// Model replaces the built-in model.
	Model *tagger.Model
	// Protected terms survive; Identifiers are masked wherever they occur.
	Protected, Identifiers []lexicon.Entry
	// Learned is what reviewers marked. An identifier is sought in every record as a
	// subject's known values are, and a protected term counts as one of Protected.
	Learned []lexicon.Entry
}

// A Detector is safe for concurrent use.
type Detector struct {
	model     func() *tagger.Model
	version   int64
	protected *lexicon.Lexicon
	// identifiers has the site's dictionary, and the particular strings of a table.
	identifiers [2]roster
	learned     *learned
	displays    *text.Memo[[]record.Span]
}

// New returns a Detector. Its model and dictionaries load on first use.
func New(o Options) *Detector {
	d := &Detector{model: tagger.Builtin, learned: newLearned(o.Learned), displays: new(text.Memo[[]record.Span])}
	d.identifiers[0] = newRoster(o.Identifiers)
	if o.Model != nil {
		d.model = func() *tagger.Model { return o.Model }
	}
	if len(o.Protected) > 0 {
		d.protected = lexicon.New(o.Protected)
	}

	return d
}

// WithModel returns a Detector with d's dictionaries and another model, whose
// spans carry its version. A nil model is the built-in one.
func (d *Detector) WithModel(model *tagger.Model, version int64) *Detector {
	other := *d
	other.model, other.version, other.displays = New(Options{Model: model}).model, version, new(text.Memo[[]record.Span])
	return &other
}

// Seeking returns a Detector that also masks the particular strings of a table, in place of any other table's.
func (d *Detector) Seeking(particular []lexicon.Entry) *Detector {
	other := *d
	other.identifiers[1] = newRoster(particular)
	return &other
}

// Detect returns the identifiers and protected terms of a text, in order and
// without overlaps.
func (d *Detector) Detect(s string) []record.Span {
	r := record.Record{Fields: []record.Field{{Text: s}}}
	findings := d.Examine(r)
	var known Known
	known.Learn(r, findings)
	return d.Resolve(r, findings, &known)[0]
}

// withSiteTerms adds the matches of the site's dictionaries. They are sought
// late, so that a changed dictionary applies without examining anything again.
func (d *Detector) withSiteTerms(runes []rune, findings []record.Span) []record.Span {
	terms, identifiers := append(d.protected.Find(runes), d.learned.findTerms(runes)...), append(d.identifiers[0].terms.Find(runes), d.identifiers[1].terms.Find(runes)...)
	if len(terms)+len(identifiers) == 0 {
		return findings
	}
	for i := range terms {
		terms[i].Score, terms[i].Reason = 1, record.BySiteTerms
	}
	for i := range identifiers {
		identifiers[i].Score, identifiers[i].Reason = 1, record.ByIdentifiers
	}
	all := slices.Concat(findings, terms, identifiers)
	record.SortSpans(all)
	return all
}

func shift(span record.Span, by int) record.Span {
	span.Start += by
	span.End += by
	return span
}

// within returns the sorted spans that start in a window, in its own offsets.
func within(spans []record.Span, w text.Window) []record.Span {
	var inside []record.Span
	for _, span := range spans[firstFrom(spans, w.From):firstFrom(spans, w.To)] {
		inside = append(inside, shift(span, -w.From))
	}
	return inside
}

// firstFrom returns the first of the sorted spans that starts at offset or later.
func firstFrom(spans []record.Span, offset int) int {
	i, _ := slices.BinarySearchFunc(spans, offset, func(s record.Span, offset int) int { return s.Start - offset })
	return i
}
