package store

import (
	"cmp"
	"context"
	"slices"

	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/dashboard"
)

// Dashboard measures a project's review, for a manager. It reads the results of a bounded sample.
func (s *Store) Dashboard(ctx context.Context, a Actor, project int64) (d dashboard.Dashboard, err error) {
	err = s.readAs(ctx, a, project, Manager, func(t *tx) error {
		confirmed, err := t.confirmations(project)
		if err != nil {
			return err
		}
		times := make([]int64, len(confirmed))
		for i, c := range confirmed {
			times[i] = c.at
		}
		sample, err := t.workOn(confirmed)
		if err != nil {
			return err
		}
		d = dashboard.Dashboard{Progress: dashboard.Progress(times), Overall: dashboard.Sum(sample), Periods: dashboard.Periods(sample)}
		d.Agreement, err = t.firstAgreement(project)
		return err
	})
	return d, err
}

type confirmation struct{ record, at int64 }

// confirmations returns a project's, in order.
func (t *tx) confirmations(project int64) ([]confirmation, error) {
	var records, times numbers
	err := t.row(`SELECT `+joined("id")+`, `+joined("updated_at")+` FROM (SELECT id, updated_at FROM records
		WHERE project_id = $1 AND state = 'confirmed' ORDER BY updated_at, id) confirmed`, project).scan(&records, &times)
	if err != nil {
		return nil, err
	}
	confirmed := make([]confirmation, len(records))
	for i := range confirmed {
		confirmed[i] = confirmation{records[i], times[i]}
	}
	slices.SortFunc(confirmed, func(a, b confirmation) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.record, b.record)) })
	return confirmed, nil
}

// workOn measures a sample of confirmed records against the candidates that their first reviewers saw.
func (t *tx) workOn(confirmed []confirmation) (sample []dashboard.Work, err error) {
	type work struct {
		rank               int
		candidates, result review.Result
		activeMs           int64
	}
	g := given{columns: "given_id, given_rank"}
	for _, i := range dashboard.Evenly(len(confirmed), dashboard.SampleSize) {
		g.add(confirmed[i].record, int64(i+1))
	}
	err = eachGiven(t, g, func(w *work) []any { return []any{&w.rank, asJSON(&w.candidates), asJSON(&w.result), &w.activeMs} },
		func(w work) error {
			if w.candidates.Spans != nil {
				sample = append(sample, dashboard.Measure(w.rank, w.candidates, w.result, w.activeMs))
			}
			return nil
		},
		`SELECT given_rank, `+firstCandidates+`, d.result, (SELECT COALESCE(SUM(first_active_ms), 0) FROM reviews WHERE record_id = r.id)
		FROM given CROSS JOIN records r CROSS JOIN decisions d WHERE r.id = given_id AND d.record_id = r.id ORDER BY given_rank`)
	return sample, err
}

// firstAgreement leaves out pending records: a manager may be one of their blind reviewers.
func (t *tx) firstAgreement(project int64) (dashboard.Agreement, error) {
	records, err := t.sortedIDs(`SELECT record_id AS id FROM reviews WHERE project_id = $1 AND first_at IS NOT NULL
		GROUP BY record_id HAVING COUNT(*) > 1`, project)
	if err != nil {
		return dashboard.Agreement{}, err
	}
	// One pass over an index is sooner than a look at each record's state.
	pending, err := t.sortedIDs(`SELECT id FROM records WHERE project_id = $1 AND state = 'pending'`, project)
	if err != nil {
		return dashboard.Agreement{}, err
	}
	records = slices.DeleteFunc(records, func(id int64) bool {
		_, isPending := slices.BinarySearch(pending, id)
		return isPending
	})
	var sample []int64
	for _, i := range dashboard.Evenly(len(records), dashboard.SampleSize) {
		sample = append(sample, records[i])
	}
	type first struct {
		record int64
		result review.Result
	}
	results := map[int64][]review.Result{}
	err = eachGiven(t, givenKeys(sample), func(f *first) []any { return []any{&f.record, asJSON(&f.result)} },
		func(f first) error { results[f.record] = append(results[f.record], f.result); return nil },
		`SELECT record_id, first_result FROM given CROSS JOIN reviews WHERE record_id = given_key AND first_at + 0 IS NOT NULL`)
	agreement := dashboard.NewAgreement(len(records))
	for _, id := range sample {
		agreement.Add(results[id])
	}
	return agreement, err
}
