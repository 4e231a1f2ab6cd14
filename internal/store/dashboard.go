package store

import (
	"context"
	"errors"

	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/dashboard"
)

// Dashboard measures a project's review, for a manager. It reads the results of a bounded sample.
func (s *Store) Dashboard(ctx context.Context, a Actor, project int64) (d dashboard.Dashboard, err error) {
	err = s.readAs(ctx, a, project, Manager, func(t *tx) error {
		type confirmation struct{ record, at int64 }
		confirmed, err := list(t, func(c *confirmation) []any { return []any{&c.record, &c.at} },
			`SELECT r.id, d.decided_at FROM records r JOIN decisions d ON d.record_id = r.id WHERE r.project_id = $1 AND r.state = $2 ORDER BY d.decided_at, r.id`, project, review.Confirmed)
		if err != nil {
			return err
		}
		times := make([]int64, len(confirmed))
		for i, c := range confirmed {
			times[i] = c.at
		}
		var sample []dashboard.Work
		for _, i := range dashboard.Evenly(len(confirmed), dashboard.SampleSize) {
			switch work, err := t.workOn(confirmed[i].record, i+1); {
			case err == nil:
				sample = append(sample, work)
			case !errors.Is(err, errNotFound):
				return err
			}
		}
		d = dashboard.Dashboard{Progress: dashboard.Progress(times), Overall: dashboard.Sum(sample), Periods: dashboard.Periods(sample)}
		d.Agreement, err = t.firstAgreement(project)
		return err
	})
	return d, err
}

// workOn measures a confirmed record against the candidates that its first reviewer saw.
func (t *tx) workOn(record int64, rank int) (dashboard.Work, error) {
	var candidates, result review.Result
	var activeMs int64
	err := t.row(`SELECT v.candidates, d.result, (SELECT COALESCE(SUM(first_active_ms), 0) FROM reviews WHERE record_id = $1)
		FROM decisions d JOIN reviews v ON v.record_id = d.record_id
		WHERE d.record_id = $1 ORDER BY v.first_at NULLS LAST, v.user_id LIMIT 1`, record).scan(asJSON(&candidates), asJSON(&result), &activeMs)
	return dashboard.Measure(rank, candidates, result, activeMs), err
}

// firstAgreement leaves out pending records: a manager may be one of their blind reviewers.
func (t *tx) firstAgreement(project int64) (dashboard.Agreement, error) {
	records, err := list(t, integer,
		`SELECT v.record_id FROM reviews v JOIN records r ON r.id = v.record_id
		WHERE v.project_id = $1 AND v.first_at IS NOT NULL AND r.state <> $2
		GROUP BY v.record_id HAVING COUNT(*) > 1 ORDER BY v.record_id`, project, review.Pending)
	if err != nil {
		return dashboard.Agreement{}, err
	}
	agreement := dashboard.NewAgreement(len(records))
	for _, i := range dashboard.Evenly(len(records), dashboard.SampleSize) {
		results, err := list(t, func(r *review.Result) []any { return []any{asJSON(r)} },
			`SELECT first_result FROM reviews WHERE record_id = $1 AND first_at IS NOT NULL`, records[i])
		if err != nil {
			return dashboard.Agreement{}, err
		}
		agreement.Add(results)
	}
	return agreement, nil
}
