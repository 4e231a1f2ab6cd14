// Package learn adapts detection to a site from its people's decisions.
package learn

import (
	"context"
	"errors"
	"slices"

	"nanashi/internal/detect"
	"nanashi/internal/detect/tagger"
	"nanashi/internal/labelled"
)

// Train returns the built-in model with site weights added. The built-in weights
// stay as they are, and only features of the site's own text get additions.
func Train(ctx context.Context, documents []labelled.Document) (*tagger.Model, error) {
	if !slices.ContainsFunc(documents, func(d labelled.Document) bool { return len(d.Spans) > 0 }) {
		return nil, errors.New("no document has a label, and a model trained on them would learn to mask nothing")
	}
	return tagger.Train(ctx, detect.Examples(documents), tagger.Recipe{
		Base: tagger.Builtin(), Epochs: 6, Rate: 0.08, Dropout: 0.1, MinCount: 1, MinWeight: 0.02,
	})
}
