package pipeline

import (
	"context"
	"slices"

	"nanashi/internal/detect"
	"nanashi/internal/pipeline/naming"
	"nanashi/internal/replace"
)

// anonymizePlaces returns a distinct path without identifiers for each source.
func (r *run) anonymizePlaces(ctx context.Context, sources []*source) ([]string, error) {
	type marking struct {
		source *source
		place  naming.Place
		err    error
	}
	var places []naming.Place
	err := inOrder(ctx, r.Jobs,
		func(emit func(*marking) bool) error {
			for _, s := range sources {
				if !emit(&marking{source: s}) {
					break
				}
			}
			return nil
		},
		func(m *marking) {
			var known *detect.Known
			known, m.err = r.knownInFile(m.source)
			m.place = r.Place(m.source.place, known)
		},
		func(m *marking) error {
			places = append(places, m.place)
			return m.err
		})
	if err != nil {
		return nil, err
	}
	// The IDs of columns come first, as they do in a project.
	if r.Tokens.Key().Tokens == replace.Linked || !slices.ContainsFunc(places, naming.Place.HasID) {
		sources = nil
	}
	for _, s := range sources {
		err := r.spool.scan(s.start, s.end, func(e entry) bool {
			rec, _ := decode(e.body)
			for _, id := range (Facts{}).IDs(rec) {
				r.Tokens.Number(id)
			}
			return true
		})
		if err != nil {
			return nil, err
		}
	}
	return r.Replacer.Paths(places), nil
}

// knownInFile gathers what to seek in a file's name and headings.
func (r *run) knownInFile(s *source) (*detect.Known, error) {
	known, learnt := new(detect.Known), 0
	return known, r.spool.scan(s.start, s.end, func(e entry) bool {
		for _, v := range decodeValues(e.body) {
			known.Add(v)
		}
		learnt++
		return learnt < naming.Records
	})
}
