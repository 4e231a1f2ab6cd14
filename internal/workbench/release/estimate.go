package release

import (
	"context"

	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/estimate"
)

// Estimate says how many identifiers a release of the confirmed records would leave now.
func (s *Service) Estimate(ctx context.Context, actor store.Actor, projectID int64) (result estimate.Result, err error) {
	err = s.planned(ctx, actor, projectID, false, func(e *exporter) error {
		result, err = e.estimate()
		return err
	})
	return result, err
}

// estimate joins the project's catch rate with what people added in the records of the plan.
func (e *exporter) estimate() (estimate.Result, error) {
	counts, err := e.view.Catches()
	if err != nil {
		return estimate.Result{}, err
	}
	counts.Reviewed, counts.NotCovered = e.Confirmed, e.Unreviewed
	err = e.view.Corrected(func(id int64, rec record.Record, candidates, decision review.Result) {
		if e.holds(id) {
			counts.Added += review.Additions(rec, candidates, decision)
		}
	})
	return estimate.From(counts), err
}
