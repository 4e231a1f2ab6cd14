package pipeline

import (
	"sync"

	"nanashi/internal/detect"
	"nanashi/internal/record"
	"nanashi/internal/replace"
	"nanashi/internal/replace/surrogate"
)

// Tools are what the stages work with. They are safe for concurrent use.
type Tools struct {
	Detector *detect.Detector
	Table    *replace.Table
	// listed and listedReal have the identifier dictionary, for a run's sweep and its surrogates.
	listed     func() *detect.Index
	listedReal func() *surrogate.Real
}

// NewTools prepares the dictionaries. What only some runs need is made on first use.
func NewTools(options detect.Options, table *replace.Table) Tools {
	each := func(add func(record.Value)) {
		for _, entry := range options.Identifiers {
			if v, ok := detect.NewValue(entry.Term, entry.Label, true); ok {
				add(v)
			}
		}
	}
	return Tools{
		Detector: detect.New(options),
		listed: sync.OnceValue(func() (index *detect.Index) {
			if len(options.Identifiers) > 0 {
				index = detect.NewIndex(nil, false)
				each(func(v record.Value) { index.AddListed(v, detect.ByList, detect.LastRank) })
			}
			return index
		}),
		listedReal: sync.OnceValue(func() *surrogate.Real {
			set := new(surrogate.Real)
			each(func(v record.Value) { set.Add(v.Label, v.Text) })
			return set
		}),
	}.WithTable(table)
}

// WithTable returns the tools with another table, whose particular strings the detector then finds.
func (t Tools) WithTable(table *replace.Table) Tools {
	t.Detector, t.Table = t.Detector.Seeking(table.Entries()), table
	return t
}
