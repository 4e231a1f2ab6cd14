package release

import (
	"context"
	"slices"

	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/review/doubts"
)

// WithoutReadable takes out of a record's near misses those that a manager has left readable.
func (s *Service) WithoutReadable(ctx context.Context, projectID int64, rec record.Record, findings record.Findings, nearMisses [][]record.Span) error {
	if tools, err := s.projects.Get(ctx, projectID); err != nil || len(tools.Readable) == 0 {
		return err
	}
	return s.render(ctx, store.Local, projectID, store.Reviewer, func(r *renderer) error {
		if err := r.recallKnown(rec.Subject, &s.wellKnown); err != nil {
			return err
		}
		return r.dropReadable(rec, findings, nearMisses)
	})
}

// dropReadable is only for what a person will read. Output that nobody reviews keeps every doubtful mask.
func (r *renderer) dropReadable(rec record.Record, stored record.Findings, spans [][]record.Span) error {
	if len(r.Readable) == 0 {
		return nil
	}
	findings := r.findingsOf(rec, stored)
	known, err := r.knownOf(rec, findings)
	if err != nil {
		return err
	}
	found := r.Detector.Doubts(rec, findings, known)
	left := map[[3]int]bool{}
	for i, key := range doubts.Keys(rec, found) {
		left[[3]int{found[i].Field, found[i].Span.Start, found[i].Span.End}] = r.Readable[key] && !found[i].Titled
	}
	for field := range spans {
		spans[field] = slices.DeleteFunc(spans[field], func(s record.Span) bool { return left[[3]int{field, s.Start, s.End}] })
	}
	return nil
}
