package detect

import (
	"iter"
	"slices"

	"nanashi/internal/detect/pattern"
	"nanashi/internal/detect/tagger"
	"nanashi/internal/format/labelled"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// Examples prepares labelled documents for training, with the same folding,
// windows and hints that the model gets in use.
func Examples(documents []labelled.Document) iter.Seq[tagger.Example] {
	return func(yield func(tagger.Example) bool) {
		for _, document := range documents {
			folded := text.Read(document.Text).Folded
			spans := foldSpans(folded, document.Spans)
			rules, terms := pattern.Find(folded.Runes), lexicon.Protected(folded.Runes)
			for window := range text.Windows(folded.Runes) {
				example := tagger.Example{
					Runes: folded.Runes[window.From:window.To],
					Hints: slices.Concat(within(rules, window), within(terms, window)),
					Spans: within(spans, window),
				}
				if i := firstFrom(spans, window.From); i > 0 && spans[i-1].End > window.From {
					example.Spans = append(example.Spans, record.Span{End: spans[i-1].End - window.From, Label: record.Ignore})
				}
				if !yield(example) {
					return
				}
			}
		}
	}
}

func foldSpans(folded text.Folded, spans []record.Span) []record.Span {
	spans = slices.Clone(spans)
	for i := range spans {
		spans[i].Start, spans[i].End = folded.Cover(spans[i].Start, spans[i].End)
	}
	record.SortSpans(spans)
	return spans
}
