// Package flagging holds what reviewers added against a project's other records: it flags
// the confirmed ones that leave a learned identifier unmarked, and keeps back the
// protected terms that would expose something.
package flagging

import (
	"context"
	"slices"
	"time"

	"nanashi/internal/detect"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/project"
)

// A Checker is safe for concurrent use, also by several processes.
type Checker struct {
	Store    *store.Store
	Projects *project.Cache
}

// Work does a job. It then rests, so that scans take at most a quarter of a core
// while people keep confirming, and each serves many confirmations.
func (c Checker) Work(ctx context.Context, job store.LearnJob) error {
	const restFactor, longestRest = 3, time.Minute
	began := time.Now()
	if err := c.Store.BeginLearnJob(ctx, job); err != nil {
		return err
	}
	if err := c.Check(ctx, job.Project); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
	case <-time.After(min(restFactor*time.Since(began), longestRest)):
	}
	return nil
}

// Check catches up with a project's confirmations. It checks nobody's access.
func (c Checker) Check(ctx context.Context, projectID int64) error {
	work, err := c.Store.LearnWork(ctx, projectID)
	if err != nil || work.Empty() {
		return err
	}
	if err := c.checkTerms(ctx, projectID, work.Protected); err != nil {
		return err
	}
	suspects, err := c.holding(ctx, projectID, work.Identifiers)
	if err != nil {
		return err
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(append(suspects, work.Records...)))) {
		err := c.Store.CheckRecord(ctx, projectID, id, func(s store.Stored) ([][]record.Span, error) {
			// Asked for each record, since its confirmation may be newer than this check.
			tools, err := c.Projects.Get(ctx, projectID)
			if err != nil {
				return nil, err
			}
			return unmarked(tools.Detector, s), nil
		})
		if err != nil {
			return err
		}
	}
	return c.Store.FinishLearnWork(ctx, projectID, work)
}

// holding returns the confirmed records that leave one of the identifiers unmarked.
func (c Checker) holding(ctx context.Context, projectID int64, identifiers []store.Term) (ids []int64, err error) {
	if len(identifiers) == 0 {
		return nil, nil
	}
	var entries []lexicon.Entry
	for _, term := range identifiers {
		entries = append(entries, lexicon.Entry{Term: term.Term, Label: term.Label})
	}
	detector := detect.New(detect.Options{Learned: entries})
	err = c.Store.ScanConfirmed(ctx, projectID, func(s store.Stored) error {
		if len(slices.Concat(unmarked(detector, s)...)) > 0 {
			ids = append(ids, s.ID)
		}
		return nil
	})
	return ids, err
}

func unmarked(detector *detect.Detector, s store.Stored) [][]record.Span {
	return detector.Unmarked(s.Record, s.Findings, s.Decision.Fitted(s.Record).Spans)
}
