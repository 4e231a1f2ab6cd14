package detect

import (
	"nanashi/internal/detect/filename"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// examineFileName also proposes whatever looks like a person or a long number, as is done in a
// path. Those are too weak to be sought in other text.
func (d *Detector) examineFileName(name string) []record.Span {
	words := filename.AsWords([]rune(name))
	found := d.examineText(nil, name)
	for _, span := range d.examineText(nil, words) {
		if span.Label == record.Name && span.Score >= confident {
			found = append(found, span)
		}
	}
	for _, span := range filename.Identifiers(text.Fold(words).Runes) {
		span.Score, span.Reason = ruleThreshold, record.Rule("file-name")
		found = append(found, span)
	}
	record.SortSpans(found)
	return found
}
