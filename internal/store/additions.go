package store

import (
	"nanashi/internal/record"
	"nanashi/internal/workbench/review"
)

// firstCandidates selects those that the first reviewer of a record r saw.
const firstCandidates = `(SELECT candidates FROM reviews WHERE record_id = r.id ORDER BY first_at NULLS LAST, user_id LIMIT 1)`

// countAdditions follows a confirmation, so that an estimate need not read every record.
func (t *tx) countAdditions(d *docket) error {
	var candidates review.Result
	if err := t.row(`SELECT `+firstCandidates+` FROM records r WHERE r.id = $1`, d.id).scan(asJSON(&candidates)); err != nil {
		return err
	}
	return t.exec(`UPDATE records SET additions = $2 WHERE id = $1 AND additions <> $2`, d.id, review.Additions(d.rules.Record, candidates, d.Agreed.Result))
}

// Additions counts the identifiers that people added to the machine's candidates, in some records.
func (v *View) Additions(holds func(record int64) bool) (sum int, err error) {
	type counted struct {
		additions int
		ids       numbers
	}
	counts, err := list(v.t, func(c *counted) []any { return []any{&c.additions, &c.ids} },
		`SELECT additions, `+joined("id")+` FROM records WHERE project_id = $1 AND additions <> 0 GROUP BY additions`, v.project)
	if err != nil {
		return 0, err
	}
	var uncounted []int64
	for _, c := range counts {
		for _, id := range c.ids {
			switch {
			case !holds(id):
			case c.additions < 0:
				uncounted = append(uncounted, id)
			default:
				sum += c.additions
			}
		}
	}
	type corrected struct {
		rec                  record.Record
		candidates, decision review.Result
	}
	err = eachGiven(v.t, givenKeys(uncounted), func(c *corrected) []any { return []any{asJSON(&c.rec), asJSON(&c.candidates), asJSON(&c.decision)} },
		func(c corrected) error { sum += review.Additions(c.rec, c.candidates, c.decision); return nil },
		`SELECT c.body, `+firstCandidates+`, d.result FROM given CROSS JOIN records r CROSS JOIN contents c CROSS JOIN decisions d
		WHERE r.id = given_key AND c.record_id = r.id AND d.record_id = r.id`)
	return sum, err
}
