package review

import (
	"regexp"
	"slices"
	"unicode"

	"nanashi/internal/fault"
	"nanashi/internal/record"
)

// MaxSpans is the most that one result may hold.
const MaxSpans = 100_000

// A reason is a fixed code, so that it cannot carry text of the record.
var reasonShape = regexp.MustCompile(`^[a-z0-9:_-]{1,40}$`)

// Empty returns the result that marks nothing in rec.
func Empty(rec record.Record) Result { return Result{}.Fitted(rec) }

// Fitted returns r with a list for each field of rec, none of them nil, and
// without spans on fields that are no longer examined.
func (r Result) Fitted(rec record.Record) Result {
	fitted := Result{make([][]record.Span, len(rec.Fields)), append([]Override{}, r.Overrides...)}
	for i, field := range rec.Fields {
		fitted.Spans[i] = []record.Span{}
		if field.Treatment.Examined() && i < len(r.Spans) {
			fitted.Spans[i] = append(fitted.Spans[i], r.Spans[i]...)
		}
	}
	return fitted
}

// Equal reports whether two results are the same in every detail.
func (r Result) Equal(other Result) bool {
	return slices.EqualFunc(r.Spans, other.Spans, slices.Equal) && slices.Equal(r.Overrides, other.Overrides)
}

// Clean returns a person's result in the form that is stored, or says why it
// does not fit rec. Spans are sorted, lose their blank edges and stand once.
func (r Result) Clean(rec record.Record) (Result, error) {
	if len(r.Spans) != len(rec.Fields) {
		return Result{}, fault.New(fault.Invalid, "bad-result", "the record has %d fields, but the result has spans for %d", len(rec.Fields), len(r.Spans))
	}
	clean, total := Empty(rec), 0
	var err error
	for i, spans := range r.Spans {
		if total += len(spans); total > MaxSpans {
			return Result{}, fault.New(fault.TooLarge, "too-many-spans", "a record may have at most %d spans", MaxSpans)
		}
		if len(spans) == 0 {
			continue
		}
		if clean.Spans[i], err = CleanSpans(rec, i, spans); err != nil {
			return Result{}, err
		}
	}
	clean.Overrides, err = cleanOverrides(rec, clean.Spans, r.Overrides)
	return clean.withFittingMoves(rec), err
}

// CleanSpans is Clean for the spans of one field.
func CleanSpans(rec record.Record, field int, spans []record.Span) ([]record.Span, error) {
	refuse := func(why string) ([]record.Span, error) {
		return nil, fault.New(fault.Invalid, "bad-result.field", "field %d: %s", field, why)
	}
	if field < 0 || field >= len(rec.Fields) || !rec.Fields[field].Treatment.Examined() {
		return refuse("only free text takes spans")
	}
	runes := []rune(rec.Fields[field].Text)
	clean := make([]record.Span, 0, len(spans))
	for _, span := range spans {
		if span.Reason == "" {
			span.Reason = record.ByReviewer
		}
		switch {
		case span.Start < 0 || span.End < span.Start || span.End > len(runes):
			return refuse("a span lies outside the text")
		case !span.Label.IsIdentifier() && !span.Label.IsProtected():
			return refuse("a span has an unknown label")
		case !reasonShape.MatchString(string(span.Reason)):
			return refuse("a span's reason is not a code")
		}
		if why := checkMove(rec, span); why != "" {
			return refuse(why)
		}
		span.Score = min(max(span.Score, 0), 1)
		clean = append(clean, span)
	}
	clean = trimmed(runes, clean)
	record.SortSpans(clean)
	clean = slices.CompactFunc(clean, func(a, b record.Span) bool { return a.Start == b.Start && a.End == b.End && a.Label == b.Label })
	for i := 1; i < len(clean); i++ {
		if clean[i-1].Overlaps(clean[i]) {
			return refuse("two spans overlap")
		}
	}
	return clean, nil
}

// trimmed cuts spans back to their visible text, and drops those that have none.
func trimmed(runes []rune, spans []record.Span) []record.Span {
	// Searching the visible offsets keeps many spans over one long blank from being quadratic.
	visible := make([]int, 0, len(runes))
	for i, r := range runes {
		if !unicode.IsSpace(r) && r != '\u200B' && r != '\uFEFF' {
			visible = append(visible, i)
		}
	}
	kept := spans[:0]
	for _, span := range spans {
		from, _ := slices.BinarySearch(visible, span.Start)
		if to, _ := slices.BinarySearch(visible, span.End); from < to {
			span.Start, span.End = visible[from], visible[to-1]+1
			kept = append(kept, span)
		}
	}
	return kept
}
