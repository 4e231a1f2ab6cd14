package store

import (
	"context"
	"errors"
	"slices"

	"nanashi/internal/record"
	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/estimate"
)

// A trial is withheld from all of a record's first reviews, and caught if any of them
// finds it. A draft that lacks it says so in reviews.withholding, and gets it back in
// the transaction that hands it in. So no seat or decision is ever without it.
type trial struct {
	review.Trial
	// running is set while new drafts leave it out.
	running bool
}

// trialOf returns a trial without mentions for most records.
func (t *tx) trialOf(id int64) (tr trial, err error) {
	err = t.row(`SELECT mentions, state = 'running' FROM trials WHERE record_id = $1`, id).scan(asJSON(&tr.Trial), &tr.running)
	if errors.Is(err, errNotFound) {
		return tr, nil
	}
	return tr, err
}

// trialFor returns a record's trial as a person opens it. Its first reviewer may start
// one, and a later one from whom it cannot be withheld ends it.
func (t *tx) trialFor(a Actor, d *docket, opened *Opened, own reviewRow, candidates review.Result, chance func(int) int) (trial, error) {
	tr, err := t.trialOf(d.id)
	joins := opened.Editable && own.version == 0
	switch {
	case err != nil:
		return tr, err
	case tr.Trial == nil && joins && opened.Preset == nil:
		return t.drawTrial(a, d, candidates, chance)
	case !tr.running:
		return tr, nil
	}
	if tr.running = opened.Preset == nil && tr.In(candidates); tr.running && joins {
		if tr.running, err = t.seasoned(a, d.project); err != nil {
			return tr, err
		}
	}
	if opened.Editable && !tr.running {
		err = t.voidTrial(d.id)
	}
	return tr, err
}

// drawTrial gives each record one chance, when it is first opened.
func (t *tx) drawTrial(a Actor, d *docket, candidates review.Result, chance func(int) int) (trial, error) {
	var share int
	var begun bool
	if err := t.row(`SELECT withheld_share, EXISTS (SELECT 1 FROM reviews WHERE record_id = $2) FROM projects WHERE id = $1`,
		d.project, d.id).scan(&share, &begun); err != nil || begun || d.Compared || chance(100) >= share {
		return trial{}, err
	}
	seasoned, err := t.seasoned(a, d.project)
	choices := review.Trials(d.rules.Record, candidates)
	if err != nil || !seasoned || len(choices) == 0 {
		return trial{}, err
	}
	tr := trial{choices[chance(len(choices))], true}
	return tr, t.exec(`INSERT INTO trials (record_id, project_id, mentions, state) VALUES ($1, $2, $3, 'running')`, d.id, d.project, asJSON(tr.Trial))
}

// seasoned reports whether a person is past their first records of a project.
func (t *tx) seasoned(a Actor, project int64) (is bool, err error) {
	err = t.row(`SELECT COUNT(*) = $3 FROM (SELECT 1 FROM reviews WHERE project_id = $1 AND user_id = $2 AND submitted_at IS NOT NULL LIMIT $3) done`,
		project, a.UserID, review.FirstRecords).scan(&is)
	return is, err
}

// voidTrial ends a running trial without a result. Drafts get it back when they are next opened or handed in.
func (t *tx) voidTrial(id int64) error {
	return t.exec(`UPDATE trials SET state = 'void' WHERE record_id = $1 AND state = 'running'`, id)
}

// restoreTrial puts what was withheld back into work that is being handed in.
func (t *tx) restoreTrial(a Actor, work *matchedDraft, held bool) error {
	d := work.docket
	tr, err := t.trialOf(d.id)
	if err != nil {
		return err
	}
	var outcome review.Outcome
	if !held && !slices.ContainsFunc(tr.Trial, func(m review.Mention) bool { return !d.rules.Record.Fields[m.Field].Treatment.Examined() }) {
		outcome = tr.Outcome(d.rules.Record, work.Result)
	}
	work.Result = tr.Restored(d.rules.Record, work.Result).Fitted(d.rules.Record)
	return t.exec(`UPDATE reviews SET withholding = FALSE, restored_version = $3, outcome = $4 WHERE record_id = $1 AND user_id = $2`,
		d.id, a.UserID, work.Version+1, outcome)
}

// followFinder gives the first reviews that missed a trial the marks of one that did not,
// so that a miss makes no difference. It returns the result that the actor is handing in.
func (t *tx) followFinder(a Actor, d *docket, result review.Result) (review.Result, error) {
	tr, err := t.trialOf(d.id)
	if err != nil || tr.Trial == nil || d.Compared {
		return result, err
	}
	missed, err := list(t, integer, `SELECT user_id FROM reviews WHERE record_id = $1 AND outcome = $2`, d.id, review.Missed)
	if err != nil {
		return result, err
	}
	seats := append(slices.Clone(d.Seats), review.Seat{User: a.UserID, Result: result})
	finder := slices.IndexFunc(seats, func(s review.Seat) bool { return !slices.Contains(missed, s.User) })
	for i, seat := range seats {
		if finder < 0 || !slices.Contains(missed, seat.User) {
			continue
		}
		seats[i].Result = tr.Following(d.rules.Record, seat.Result, seats[finder].Result)
		if err := t.exec(`UPDATE reviews SET first_result = $3 WHERE record_id = $1 AND user_id = $2`, d.id, seat.User, asJSON(seats[i].Result)); err != nil {
			return result, err
		}
	}
	copy(d.Seats, seats)
	return seats[len(d.Seats)].Result, nil
}

// settleTrial follows a move of the record. The first ends the trial, and any
// confirmation that does not mask it shows it to have been a false candidate.
func (t *tx) settleTrial(d *docket) error {
	tr, err := t.trialOf(d.id)
	switch {
	case err != nil || tr.Trial == nil:
		return err
	case d.State == review.Held:
		return t.voidTrial(d.id)
	case d.State == review.Confirmed && tr.Outcome(d.rules.Record, d.Agreed.Result) != review.Caught:
		return t.exec(`UPDATE trials SET state = 'void' WHERE record_id = $1`, d.id)
	}
	return t.exec(`UPDATE trials SET state = CASE WHEN EXISTS (SELECT 1 FROM reviews WHERE record_id = $1 AND outcome = $2 AND submitted_at IS NOT NULL)
		THEN 'caught' ELSE 'missed' END WHERE record_id = $1 AND state = 'running'`, d.id, review.Caught)
}

// Outcome says how the actor did in a trial with the draft that they have just
// confirmed. It is empty if nothing was withheld from that draft.
func (s *Store) Outcome(ctx context.Context, a Actor, project, id int64, draft Draft) (outcome review.Outcome, err error) {
	err = s.readAs(ctx, a, project, Reviewer, func(t *tx) error {
		return t.row(`SELECT COALESCE((SELECT outcome FROM reviews WHERE record_id = $2 AND user_id = $3 AND project_id = $1 AND restored_version = $4), '')`,
			project, id, a.UserID, draft.Version+1).scan(&outcome)
	})
	return outcome, err
}

// Catches returns the project's side of an estimate: its share, trials and catches.
func (v *View) Catches() (c estimate.Counts, err error) {
	err = v.t.row(`SELECT (SELECT withheld_share FROM projects WHERE id = $1), COUNT(*), COUNT(CASE WHEN t.state = 'caught' THEN 1 END)
		FROM trials t JOIN records r ON r.id = t.record_id WHERE t.project_id = $1 AND t.state IN ('caught', 'missed') AND r.state = 'confirmed'`,
		v.project).scan(&c.Share, &c.Trials, &c.Caught)
	return c, err
}

// Corrected visits the confirmed records whose decision is not just the candidates of their first reviewer.
func (v *View) Corrected(visit func(id int64, rec record.Record, candidates, decision review.Result)) error {
	type corrected struct {
		id                   int64
		rec                  record.Record
		candidates, decision review.Result
	}
	return viewEach(v, func(c *corrected) []any {
		return []any{&c.id, asJSON(&c.rec), asJSON(&c.candidates), asJSON(&c.decision)}
	},
		func(c corrected) error { visit(c.id, c.rec, c.candidates, c.decision); return nil },
		`SELECT r.id, c.body, v.candidates, d.result FROM records r JOIN decisions d ON d.record_id = r.id
		JOIN reviews v ON v.record_id = r.id AND v.user_id = (SELECT user_id FROM reviews WHERE record_id = r.id ORDER BY first_at NULLS LAST, user_id LIMIT 1)
		JOIN contents c ON c.record_id = r.id WHERE r.project_id = $1 AND r.state = 'confirmed' AND v.candidates <> d.result`, v.project)
}
