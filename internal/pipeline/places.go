package pipeline

import (
	"context"

	"nanashi/internal/detect"
	"nanashi/internal/pipeline/naming"
	"nanashi/internal/record"
)

// anonymizePlaces returns a distinct path without identifiers for each source.
func (w *writer) anonymizePlaces(ctx context.Context, sources []*source) ([]string, error) {
	type marking struct {
		source *source
		place  naming.Place
		err    error
	}
	var places []naming.Place
	err := inOrder(ctx, w.Jobs,
		func(emit func(*marking) bool) error {
			for _, s := range sources {
				if !emit(&marking{source: s}) {
					break
				}
			}
			return nil
		},
		func(m *marking) { m.place, m.err = w.markPlace(m.source) },
		func(m *marking) error {
			places = append(places, m.place)
			return m.err
		})
	if err != nil {
		return nil, err
	}
	if w.Scope == PerRun {
		return naming.Paths(w.runScope, places), nil
	}
	return naming.Paths(w.Table.NewScope(w.tokens), places), nil
}

func (w *writer) markPlace(s *source) (naming.Place, error) {
	var known detect.Known
	learnt := 0
	err := w.spool.scan(s.start, s.end, func(e entry) bool {
		known.Learn(decode(e.body))
		learnt++
		return learnt < naming.Records
	})
	return naming.Mark(w.Detector, s.place, &known), err
}

func textRecord(text string) record.Record {
	return record.Record{Fields: []record.Field{{Text: text}}}
}
