// Package training adapts detection to a site from its people's decisions.
package training

import (
	"context"
	_ "embed"
	"errors"
	"slices"
	"strings"

	"nanashi/internal/detect"
	"nanashi/internal/detect/tagger"
	"nanashi/internal/format/labelled"
)

// rehearsal is a sample of the built-in model's training corpus: every 40th short note, fewer
// of those written for hard kinds, and a long one of each file.
//
//go:generate sh -c "awk 'FILENAME ~ /-long-/ ? FNR == 25 : FNR % (FILENAME ~ /-kinds-/ ? 120 : 40) == 0' ../../../../training/corpus/*.jsonl > rehearsal.jsonl"
//go:embed rehearsal.jsonl
var rehearsal string

// Train returns the built-in model with site weights added. The built-in weights
// stay as they are, and a sample of their corpus is trained on again, so that the
// additions do not undo them on text unlike the site's.
func Train(ctx context.Context, documents []labelled.Document) (*tagger.Model, error) {
	if !slices.ContainsFunc(documents, func(d labelled.Document) bool { return len(d.Spans) > 0 }) {
		return nil, errors.New("no document has a label, and a model trained on them would learn to mask nothing")
	}
	all := slices.Concat(documents, swapped(documents))
	for d, err := range labelled.Read(strings.NewReader(rehearsal)) {
		if err != nil {
			return nil, err
		}
		all = append(all, d)
	}
	// Longer or bolder training fits the site a little better, and leaks more elsewhere.
	return tagger.Train(ctx, detect.Examples(all), tagger.Recipe{
		Base: tagger.Builtin(), Epochs: 4, Rate: 0.04, Dropout: 0.1, MinCount: 1, MinWeight: 0.02,
	})
}
