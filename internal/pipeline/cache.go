package pipeline

import (
	"slices"
	"strings"
	"sync"

	"nanashi/internal/detect"
	"nanashi/internal/record"
)

// The cache takes cells up to cachedLength bytes, and starts again when full.
const (
	cachedLength = 96
	cachedCells  = 1 << 14
)

// A cellCache spares the detector the codes, categories and JSON keys that come
// again in every row. A field's findings depend on that field alone.
type cellCache struct {
	detector *detect.Detector
	mutex    sync.Mutex
	findings map[record.Field][]record.Span
}

func (c *cellCache) examine(r record.Record) record.Findings {
	if r.Heading {
		return c.detector.Examine(r)
	}
	cacheable := func(f record.Field) bool { return f.Treatment.Examined() && len(f.Text)+len(f.Column) <= cachedLength }
	findings := make(record.Findings, len(r.Fields))
	rest := r
	rest.Fields = nil
	var places []int
	c.mutex.Lock()
	for i, f := range r.Fields {
		cached := false
		if cacheable(f) {
			findings[i], cached = c.findings[f]
		}
		if !cached {
			rest.Fields, places = append(rest.Fields, f), append(places, i)
		}
	}
	c.mutex.Unlock()

	fresh := c.detector.Examine(rest)

	c.mutex.Lock()
	defer c.mutex.Unlock()
	for i, f := range rest.Fields {
		findings[places[i]] = fresh[i]
		if cacheable(f) {
			if c.findings == nil || len(c.findings) == cachedCells {
				c.findings = map[record.Field][]record.Span{}
			}
			f.Text, f.Column = strings.Clone(f.Text), strings.Clone(f.Column)
			c.findings[f] = slices.Clone(fresh[i])
		}
	}
	return findings
}
