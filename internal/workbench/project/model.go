package project

import (
	"bytes"
	"context"
	"fmt"

	"nanashi/internal/detect/tagger"
	"nanashi/internal/store"
)

// Examine fills in a record's findings, and the version of the model that made them.
func (t *Tools) Examine(e *store.Examination) {
	e.Findings, e.Model = t.Detector.Examine(e.Record), t.Version
}

// withLiveModel gives an entry's tools the project's live model. The dictionaries
// are not built again, nor are the weights read again when those change.
func (c *Cache) withLiveModel(ctx context.Context, projectID int64, e *entry) (*Tools, error) {
	version, err := c.store.LiveModel(ctx, projectID)
	if err != nil {
		return nil, err
	}
	model := c.model
	if version != 0 {
		if version != e.loadedVersion {
			weights, err := c.store.ModelWeights(ctx, projectID, version)
			if err != nil {
				return nil, err
			}
			loaded, err := tagger.Load(bytes.NewReader(weights))
			if err != nil {
				return nil, fmt.Errorf("model version %d: %w", version, err)
			}
			if c.model.IsFast() {
				loaded = loaded.Fast()
			}
			e.loaded, e.loadedVersion = loaded, version
		}
		model = e.loaded
	}
	if e.tools.Version != version || e.tools.Model != model {
		tools := *e.tools
		tools.Detector, tools.Model, tools.Version = tools.Detector.WithModel(model, version), model, version
		e.tools = &tools
	}
	return e.tools, nil
}
