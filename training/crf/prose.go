package main

import (
	"path/filepath"
	"slices"
	"strings"

	"nanashi/internal/detect/pattern"
	"nanashi/internal/format/labelled"
	"nanashi/internal/record"
	"nanashi/internal/text"
	"nanashi/training/lesson"
)

// proseCorpora names the public corpora and how often each is read.
var proseCorpora = []struct {
	name  string
	times int
}{
	{"ja-stockmark", 3}, {"ja-gsd", 2}, {"ja-wac", 1},
	{"ja-clinical-medtxt-rr", 4}, {"ja-clinical-medweb", 1},
	{"en-gum", 1}, {"en-wikigold", 1}, {"en-wnut17", 1}, {"en-presidio", 1}, {"en-multileg", 1}, {"en-aci", 1},
	{"en-clinical-mts", 1}, {"en-clinical-ncbi", 1},
}

// readProse reads the training parts of the public corpora.
func readProse(folder string) ([]labelled.Document, error) {
	var prose []labelled.Document
	for _, corpus := range proseCorpora {
		documents, err := lesson.ReadDocuments(filepath.Join(folder, corpus.name+".train.jsonl"))
		if err != nil {
			return nil, err
		}
		for i := range documents {
			adoptConventions(&documents[i])
		}
		prose = append(prose, slices.Repeat(documents, corpus.times)...)
	}
	return prose, nil
}

// adoptConventions keeps a public corpus from teaching what our labels deny.
func adoptConventions(d *labelled.Document) {
	runes := []rune(d.Text)
	d.Spans = slices.DeleteFunc(d.Spans, func(span record.Span) bool {
		// The corpora mark every disease, and we only those that look like names.
		// They leave countries open, which we know to be no identifiers.
		word := string(runes[span.Start:span.End])
		return span.Label.IsProtected() ||
			span.Label == record.Ignore && strings.ContainsFunc(word, text.IsJapanese) && text.Kinds(word)&text.Country != 0
	})
	// Most mark no dates or numbers, which must not count as ordinary text.
	folded := text.Fold(d.Text)
	for _, match := range pattern.Find(folded.Runes) {
		match.Start, match.End = folded.Original(match.Start, match.End)
		if match.Score >= 0.5 && !slices.ContainsFunc(d.Spans, match.Overlaps) {
			match.Label = record.Ignore
			d.Spans = append(d.Spans, match)
		}
	}
	record.SortSpans(d.Spans)
}
