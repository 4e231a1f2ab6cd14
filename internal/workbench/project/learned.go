package project

import "context"

// follow brings an entry's detector up to the project's learned terms and live model. Learned terms are kept
// apart from the dictionaries, which are too large to build again after each confirmation.
func (c *Cache) follow(ctx context.Context, projectID int64, e *entry) (*Tools, error) {
	entries, anew, mark, err := c.store.LearnedTermsSince(ctx, projectID, e.learned)
	switch {
	case err != nil:
		return nil, err
	case anew:
		e.tools.Detector.Relearn(entries)
	case len(entries) > 0:
		e.tools.Detector.Learn(entries)
	}
	e.learned = mark
	return c.withLiveModel(ctx, projectID, e)
}
