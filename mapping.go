package nanashi

import "nanashi/internal/replace/mapping"

// A Mapping says what replaced each identifier. Calls that share one keep every pseudonym and date
// offset. It holds the originals, so guard it as you do the records. Its Bytes method returns
// the CSV of one in memory.
type Mapping = mapping.Mapping

// NewMapping returns a mapping in memory, which goes on from the CSV of an earlier one if that is not empty.
func NewMapping(csv []byte) *Mapping { return mapping.InMemory(csv) }

// MappingFile returns the mapping in a file, which each call locks, continues and replaces as a whole.
func MappingFile(path string) *Mapping { return mapping.InFile(path) }

// WithMapping returns an engine whose calls continue a mapping. It shares e's dictionaries, and so costs nothing to make.
func (e *Engine) WithMapping(m *Mapping) *Engine {
	other := *e
	other.output.Mapping = m
	return &other
}
