package review

import (
	"cmp"
	"maps"
	"slices"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// The kinds of Difference.
const (
	InSpans       = "spans"
	InReplacement = "replacement"
)

// A Difference is a stretch of a field that results mark differently, or an
// identifier, at its first place, for which they have different replacements.
type Difference struct {
	Kind  string `json:"kind" enum:"spans,replacement"`
	Field int    `json:"field"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	// Versions has one entry for each result.
	Versions []Version `json:"versions" nullable:"false"`
}

// A Version is what one result says where there is a Difference.
type Version struct {
	Spans    []record.Span `json:"spans" nullable:"false"`
	Override *Override     `json:"override,omitempty"`
}

// Differences compares clean results by boundaries, labels, moves to another person and typed replacements.
// Scores and reasons do not count.
func Differences(rec record.Record, results []Result) []Difference {
	fitted := make([]Result, len(results))
	for i, result := range results {
		fitted[i] = result.Fitted(rec)
	}
	found := []Difference{}
	for field := range rec.Fields {
		found = append(found, spanDifferences(field, fitted)...)
	}
	return append(found, replacementDifferences(rec, fitted)...)
}

func emptyVersions(sides int) []Version {
	return slices.Repeat([]Version{{Spans: []record.Span{}}}, sides)
}

// spanDifferences joins the spans that not every side has into stretches.
func spanDifferences(field int, sides []Result) (found []Difference) {
	type mark struct {
		record.Span
		side int
	}
	essence := func(s record.Span) record.Span {
		return record.Span{Start: s.Start, End: s.End, Label: s.Label, With: s.With}
	}
	var marks []mark
	holders := map[record.Span]int{}
	for side, result := range sides {
		for _, span := range result.Spans[field] {
			marks = append(marks, mark{span, side})
			holders[essence(span)]++
		}
	}
	slices.SortStableFunc(marks, func(a, b mark) int { return a.Start - b.Start })
	for _, m := range marks {
		if holders[essence(m.Span)] == len(sides) {
			continue
		}
		if len(found) == 0 || found[len(found)-1].End <= m.Start {
			found = append(found, Difference{InSpans, field, m.Start, m.End, emptyVersions(len(sides))})
		}
		last := &found[len(found)-1]
		last.End = max(last.End, m.End)
		last.Versions[m.side].Spans = append(last.Versions[m.side].Spans, m.Span)
	}
	return found
}

func replacementDifferences(rec record.Record, sides []Result) (found []Difference) {
	typed := map[string][]Version{}
	for side, result := range sides {
		for _, o := range result.Overrides {
			key := text.Key(o.Original)
			if typed[key] == nil {
				typed[key] = emptyVersions(len(sides))
			}
			typed[key][side].Override = &o
		}
	}
	maps.DeleteFunc(typed, func(_ string, versions []Version) bool {
		return !slices.ContainsFunc(versions, func(v Version) bool {
			return v.Override == nil || v.Override.Replacement != versions[0].Override.Replacement
		})
	})
	if len(typed) == 0 {
		return nil
	}
	places := firstPlaces(rec, sides)
	for _, key := range slices.Sorted(maps.Keys(typed)) {
		difference := places[bare(key)]
		difference.Kind, difference.Versions = InReplacement, typed[key]
		found = append(found, difference)
	}
	slices.SortStableFunc(found, func(a, b Difference) int { return cmp.Or(a.Field-b.Field, a.Start-b.Start) })
	return found
}

// firstPlaces says where each bare identifier is first marked by any side.
func firstPlaces(rec record.Record, sides []Result) map[string]Difference {
	places := map[string]Difference{}
	for i, field := range rec.Fields {
		runes := []rune(field.Text)
		var spans []record.Span
		if label, whole := field.Treatment.Label(); whole {
			spans = append(spans, record.Span{End: len(runes), Label: label})
		}
		for _, side := range sides {
			spans = append(spans, side.Spans[i]...)
		}
		record.SortSpans(spans)
		for _, span := range spans {
			key := bare(string(runes[span.Start:span.End]))
			if _, seen := places[key]; !seen && span.Label.IsIdentifier() {
				places[key] = Difference{Field: i, Start: span.Start, End: span.End}
			}
		}
	}
	return places
}
