// Package project keeps each project's detector and replacement table ready for use.
package project

import (
	"context"
	"sync"

	"nanashi/internal/detect"
	"nanashi/internal/detect/tagger"
	"nanashi/internal/fault"
	"nanashi/internal/pipeline"
	"nanashi/internal/store"
)

// Tools are a project's compiled parts. They are safe for concurrent use.
type Tools struct {
	pipeline.Tools
	// Model is the live model, nil for the built-in one, and Version its number.
	Model   *tagger.Model
	Version int64
	// Readable is that of store.Setup.
	Readable map[string]bool
}

// A Cache builds Tools anew once any process has changed a dictionary, a table or the live model.
type Cache struct {
	store    *store.Store
	model    *tagger.Model
	projects sync.Map // from ID to *entry
}

type entry struct {
	mutex    sync.Mutex
	revision int64
	tools    *Tools
	learned  store.LearnMark
	// loaded is the trained version that was live last.
	loaded        *tagger.Model
	loadedVersion int64
}

// NewCache returns an empty cache. model is version 0, and nil the built-in one.
func NewCache(st *store.Store, model *tagger.Model) *Cache { return &Cache{store: st, model: model} }

// Get returns a project's current tools. It checks nobody's access.
func (c *Cache) Get(ctx context.Context, projectID int64) (*Tools, error) {
	revision, err := c.store.Revision(ctx, projectID)
	if err != nil {
		return nil, err
	}
	found, _ := c.projects.LoadOrStore(projectID, new(entry))
	e := found.(*entry)
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.revision >= revision {
		return c.follow(ctx, projectID, e)
	}
	setup, err := c.store.Setup(ctx, projectID)
	if err != nil {
		return nil, err
	}
	table, err := ParseTable(Source(setup.Table))
	if err != nil {
		return nil, err
	}
	e.revision, e.tools = setup.Revision, &Tools{Tools: pipeline.NewTools(detect.Options{Protected: setup.Protected, Identifiers: setup.Identifiers}, table), Readable: setup.Readable}
	e.learned = store.LearnMark{}
	return c.follow(ctx, projectID, e)
}

// Forget drops the dictionaries and weights of a project that is erased.
func (c *Cache) Forget(projectID int64) { c.projects.Delete(projectID) }

// ForgetErased is Forget for the projects that any process has erased.
func (c *Cache) ForgetErased(ctx context.Context) error {
	for id := range c.projects.Range {
		if _, err := c.store.Revision(ctx, id.(int64)); fault.Is(err, fault.NotFound) {
			c.projects.Delete(id)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// Base returns version 0 of every project's model.
func (c *Cache) Base() *tagger.Model { return c.model }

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
