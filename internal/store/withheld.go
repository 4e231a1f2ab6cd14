package store

import (
	"context"
	"errors"

	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/estimate"
)

// saveWithheld stores that a sitting has begun to withhold a candidate, or has had to stop.
func (t *tx) saveWithheld(d *docket, before, after *review.Sitting) error {
	switch {
	case before.Withheld == nil && after.Withheld != nil:
		return t.exec(`INSERT INTO trials (record_id, project_id, mentions, state) VALUES ($1, $2, $3, 'running')`, d.id, d.project, asJSON(after.Withheld))
	case before.Withholds && !after.Withholds:
		return t.stopWithholding(d.id)
	}
	return nil
}

// stopWithholding leaves no outcome. Drafts get the candidate back when they are next opened or handed in.
func (t *tx) stopWithholding(id int64) error {
	return t.exec(`UPDATE trials SET state = 'void' WHERE record_id = $1 AND state = 'running'`, id)
}

// settleWithheld follows a move of the record. The first ends the withholding, and any
// confirmation that does not mask the candidate shows it to have been a false one.
func (t *tx) settleWithheld(d *docket) error {
	var withheld review.Withheld
	switch err := t.row(`SELECT mentions FROM trials WHERE record_id = $1`, d.id).scan(asJSON(&withheld)); {
	case errors.Is(err, errNotFound):
		return nil
	case err != nil:
		return err
	case d.State == review.Held:
		return t.stopWithholding(d.id)
	case d.State == review.Confirmed && withheld.Outcome(d.rules.Record, d.Agreed.Result) != review.Caught:
		return t.exec(`UPDATE trials SET state = 'void' WHERE record_id = $1`, d.id)
	}
	return t.exec(`UPDATE trials SET state = CASE WHEN EXISTS (SELECT 1 FROM reviews WHERE record_id = $1 AND outcome = $2 AND submitted_at IS NOT NULL)
		THEN 'caught' ELSE 'missed' END WHERE record_id = $1 AND state = 'running'`, d.id, review.Caught)
}

// Outcome says how the actor did with the withheld candidate in the draft that they have just
// confirmed. It is empty if nothing was withheld from that draft.
func (s *Store) Outcome(ctx context.Context, a Actor, project, id int64, draft review.Draft) (outcome review.Outcome, err error) {
	err = s.readAs(ctx, a, project, Reviewer, func(t *tx) error {
		return t.row(`SELECT COALESCE((SELECT outcome FROM reviews WHERE record_id = $2 AND user_id = $3 AND project_id = $1 AND restored_version = $4), '')`,
			project, id, a.UserID, draft.Version+1).scan(&outcome)
	})
	return outcome, err
}

// Catches returns the project's side of an estimate: its share, and how many candidates were withheld and caught.
func (v *View) Catches() (c estimate.Counts, err error) {
	err = v.t.row(`SELECT (SELECT withheld_share FROM projects WHERE id = $1), COUNT(*), COUNT(CASE WHEN t.state = 'caught' THEN 1 END)
		FROM trials t JOIN records r ON r.id = t.record_id WHERE t.project_id = $1 AND t.state IN ('caught', 'missed') AND r.state = 'confirmed'`,
		v.project).scan(&c.Share, &c.Withheld, &c.Caught)
	return c, err
}
