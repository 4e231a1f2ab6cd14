package release

import (
	"cmp"
	"slices"

	"nanashi/internal/detect"
	"nanashi/internal/pipeline/naming"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/release/rarity"
	"nanashi/internal/workbench/review"
)

// addIdentifiers makes result mask at least what other does. It drops the protected terms.
func addIdentifiers(result, other review.Result) {
	for i := range min(len(result.Spans), len(other.Spans)) {
		result.Spans[i] = record.Joined(identifiers(slices.Concat(result.Spans[i], other.Spans[i])))
	}
}

func identifiers(spans []record.Span) []record.Span {
	return slices.DeleteFunc(rarity.Unmarked(spans), func(s record.Span) bool { return !s.Label.IsIdentifier() })
}

// knownInFile gathers what to seek in a file's name and headings, which no person
// reviews: what its first records hold, and what reviewers added in any.
func (r *renderer) knownInFile(source int64) (*detect.Known, error) {
	known := new(detect.Known)
	note := func(rec record.Record, result review.Result, onlyAdded bool) {
		for i, spans := range result.Spans[:min(len(result.Spans), len(rec.Fields))] {
			runes := []rune(rec.Fields[i].Text)
			for _, s := range identifiers(spans) {
				added := s.Reason == record.ByReviewer
				if (added || !onlyAdded) && s.Label != record.Age && s.End <= len(runes) {
					known.Add(record.Value{Text: detect.ValueText(string(runes[s.Start:s.End])), Label: s.Label, Stated: added})
				}
			}
		}
	}
	if err := r.view.Marked(source, func(rec record.Record, result review.Result) { note(rec, result, true) }); err != nil {
		return nil, err
	}
	err := r.view.Opening(source, naming.Records, func(s store.Stored) error {
		known.Learn(s.Record, r.findingsOf(s.Record, s.Findings))
		if result := cmp.Or(s.Decision, s.Preset); result != nil {
			note(s.Record, *result, false)
		}
		return nil
	})
	return known, err
}
