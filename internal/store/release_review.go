package store

import (
	"maps"
	"slices"

	"nanashi/internal/workbench/release/manifest"
	"nanashi/internal/workbench/review"
)

// ReviewOf says who reviewed the confirmed ones among some records, and which
// versions of the model examined those that have free text.
func (v *View) ReviewOf(holds func(record int64) bool) (r manifest.Review, models []int64, err error) {
	type line struct {
		record, model int64
		state         review.State
		user          *int64
	}
	people, versions, byReviews := map[int64]bool{}, map[int64]bool{}, map[int]int{}
	var last int64
	var reviews int
	err = each(v.t, func(l *line) []any { return []any{&l.record, &l.model, &l.state, &l.user} }, func(l line) error {
		if !holds(l.record) {
			return nil
		}
		if versions[l.model] = true; l.state != review.Confirmed {
			return nil
		}
		if l.record == last {
			byReviews[reviews]--
		} else {
			last, reviews = l.record, 0
		}
		if l.user != nil {
			people[*l.user] = true
			reviews++
		}
		byReviews[reviews]++
		return nil
	}, `SELECT r.id, r.model, r.state, w.user_id FROM records r
		LEFT JOIN reviews w ON w.record_id = r.id AND (w.submitted_at IS NOT NULL OR w.first_at IS NOT NULL)
		WHERE r.project_id = $1 AND r.state <> $2 ORDER BY r.id`, v.project, review.Automatic)
	if err != nil {
		return r, nil, err
	}
	r = manifest.Review{People: len(people), ByReviews: []manifest.Reviewed{}}
	for _, n := range slices.Sorted(maps.Keys(byReviews)) {
		if byReviews[n] > 0 {
			r.ByReviews = append(r.ByReviews, manifest.Reviewed{Reviews: n, Records: byReviews[n]})
		}
	}
	r.Agreement, err = v.t.firstAgreement(v.project)
	return r, slices.Sorted(maps.Keys(versions)), err
}
