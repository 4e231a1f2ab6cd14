package store

import (
	"nanashi/internal/workbench/review"
)

type storedRuling struct {
	key  string
	user int64
	review.Ruling
}

// rulingsOn returns, by key, the rulings on some passages that meet a condition, whose arguments begin with $2.
func (t *tx) rulingsOn(project int64, passages []review.Passage, condition string, args ...any) (map[string][]storedRuling, error) {
	keys := make([]string, len(passages))
	for i, p := range passages {
		keys[i] = p.Key
	}
	byKey := map[string][]storedRuling{}
	return byKey, eachGiven(t, givenKeys(distinct(keys)), func(r *storedRuling) []any { return []any{&r.key, &r.user, asJSON(&r.Ruling)} },
		func(r storedRuling) error { byKey[r.key] = append(byKey[r.key], r); return nil },
		`SELECT passage_key, user_id, ruling FROM given CROSS JOIN rulings WHERE project_id = $1 AND passage_key = given_key AND `+condition,
		append([]any{project}, args...)...)
}

// recall returns the passages of a record on which the user, and nobody else, has ruled in
// the subject's other records. Those that are held or in dispute say nothing meanwhile.
func (t *tx) recall(d *docket, user int64) (recalled []review.Carried, err error) {
	passages := review.Passages(d.rules.Record)
	rulings, err := t.rulingsOn(d.project, passages, `user_id = $2 AND record_id <> $3
		AND (SELECT subject = $4 AND state IN ('pending', 'confirmed') FROM records WHERE id = record_id)`, user, d.id, Indexable(d.rules.Record.Subject))
	for _, p := range passages {
		for _, r := range rulings[p.Key] {
			recalled = append(recalled, review.Carried{Passage: p, Ruling: r.Ruling})
		}
	}
	return recalled, err
}

// keepRulings stores what a person decided on the passages that they have just read.
func (t *tx) keepRulings(d *docket, s *review.Sitting, result review.Result) {
	kept, void := given{columns: "given_key, given_ruling"}, []string{}
	for key, ruling := range s.Rulings(result) {
		if ruling == nil {
			void = append(void, key)
		} else {
			encoded, _ := asJSON(ruling).Value() // It is numbers and codes.
			kept.add(key, encoded)
		}
	}
	t.execGiven(givenKeys(void), `DELETE FROM rulings WHERE project_id = $1 AND passage_key IN (SELECT given_key FROM given) AND user_id = $2`, d.project, s.User)
	t.execGiven(kept, `INSERT INTO rulings (project_id, passage_key, user_id, record_id, ruling)
		SELECT CAST($1 AS BIGINT), given_key, CAST($2 AS BIGINT), CAST($3 AS BIGINT), given_ruling FROM given WHERE TRUE
		ON CONFLICT (project_id, passage_key, user_id) DO UPDATE SET record_id = excluded.record_id, ruling = excluded.ruling`, d.project, s.User, d.id)
}

// dropWithdrawnRulings drops those that were made in reviews of a record which are no longer in.
func (t *tx) dropWithdrawnRulings(d *docket) {
	if d.State != review.Confirmed {
		t.exec(`DELETE FROM rulings WHERE record_id = $1 AND CAST($2 AS TEXT) NOT LIKE '%<' || user_id || '>%'`, d.id, reviewedBy(d.Reviewers()...))
	}
}

// dropOverruled has everybody read a passage again whose ruling differs from a record's agreed result.
func (t *tx) dropOverruled(d *docket) error {
	passages := review.Passages(d.rules.Record)
	rulings, err := t.rulingsOn(d.project, passages, `TRUE`)
	for _, p := range passages {
		for _, r := range rulings[p.Key] {
			if !r.HoldsIn(p, d.Agreed.Result) {
				t.exec(`DELETE FROM rulings WHERE project_id = $1 AND passage_key = $2 AND user_id = $3`, d.project, p.Key, r.user)
			}
		}
	}
	return err
}
