package store

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"nanashi/internal/fault"
	"nanashi/internal/record"
	"nanashi/internal/workbench/review"
)

// Examined is a record with what the machine found in it.
type Examined struct {
	Record record.Record
	// Findings has a list for each field, also before detection.
	Findings [][]record.Span
	// Preset, if any, takes the place of the machine's candidates.
	Preset *review.Result
	State  review.State
	File   string
}

// Opened is a record as one person sees it.
type Opened struct {
	Examined
	Result     review.Result
	Version    int64
	HoldReason string
	// Editable is set if the record waits for review and the actor holds its lease.
	Editable bool
	// Submitted is set while the actor's result waits for those of others.
	Submitted bool
	// Dispute is set only if the actor is to settle it now.
	Dispute *Dispute
	// Withheld is what Result lacks. Nothing that is shown may point to it.
	Withheld review.Trial
	// Trials is set if the project withholds candidates, whether or not from this record.
	Trials bool
}

// Propose returns the machine's candidates for a record. It runs outside any transaction.
type Propose func(Examined) (review.Result, error)

// A reviewRow is one person's work on one record. Version 0 means that there is none.
type reviewRow struct {
	candidates, draft  review.Result
	version, lastSaved int64
	leasedUntil        int64
	touched, closed    bool
	// withholding is set while draft lacks the record's trial.
	withholding     bool
	restoredVersion int64
}

// A decisionRow outlives a reopening, as the draft for whoever comes next.
type decisionRow struct {
	exists     bool
	user       int64
	result     review.Result
	holdReason string
}

// OpenRecord shows a record. One that waits and is free becomes the actor's, with
// the candidates as their first draft.
func (s *Store) OpenRecord(ctx context.Context, a Actor, project, id int64, propose Propose) (Opened, error) {
	return s.openReview(ctx, a, project, id, propose, nil)
}

// ReopenRecord is OpenRecord that first takes a decided record back into review,
// or the actor's own result while it waits for those of others.
func (s *Store) ReopenRecord(ctx context.Context, a Actor, project, id int64, propose Propose) (Opened, error) {
	return s.openReview(ctx, a, project, id, propose, (*tx).reopenReview)
}

// TakeOver is OpenRecord for a manager, which first ends the rounds of a disputed record.
func (s *Store) TakeOver(ctx context.Context, a Actor, project, id int64, propose Propose) (Opened, error) {
	return s.openReview(ctx, a, project, id, propose, func(t *tx, a Actor, d *docket) error {
		if err := t.require(a, project, Manager); err != nil {
			return err
		}
		d.TakeOver()
		return t.applyCase(a, d)
	})
}

// A move changes a record's case just before it is opened.
type move func(*tx, Actor, *docket) error

var errExaminedAgain = errors.New("the record changed while it was opened")

func (s *Store) openReview(ctx context.Context, a Actor, project, id int64, propose Propose, first move) (opened Opened, err error) {
	for {
		var basis Examined
		if err := s.readAs(ctx, a, project, Reviewer, func(t *tx) error {
			basis, err = t.examinedRecord(project, id)
			return err
		}); err != nil {
			return Opened{}, err
		}
		candidates, err := propose(basis)
		if err != nil {
			return Opened{}, err
		}
		err = s.writeAs(ctx, a, project, Reviewer, func(t *tx) error {
			// Detection may have finished meanwhile, and candidates without it would miss names.
			if opened.Examined, err = t.examinedRecord(project, id); err != nil {
				return err
			}
			if !reflect.DeepEqual(opened.Examined, basis) {
				return errExaminedAgain
			}
			d, err := t.docket(project, id)
			if err == nil && first != nil {
				err = first(t, a, d)
			}
			if err != nil {
				return err
			}
			return t.showReview(a, d, &opened, candidates.Fitted(basis.Record), s.Chance)
		})
		if !errors.Is(err, errExaminedAgain) {
			return opened, err
		}
	}
}

func (t *tx) showReview(a Actor, d *docket, opened *Opened, candidates review.Result, chance func(int) int) error {
	decision, err := t.decisionRow(d.id)
	if err != nil {
		return err
	}
	own, err := t.reviewRow(a, d.id)
	if err != nil {
		return err
	}
	until, err := t.leaseFor(a, d, own)
	if err != nil {
		return err
	}
	*opened = Opened{Examined: opened.Examined, Version: own.version, Editable: until != 0, Submitted: d.Submitted(a.UserID), Trials: d.trials}
	tr, err := t.trialFor(a, d, opened, own, candidates, chance)
	if err != nil {
		return err
	}
	own = own.resumed(opened.Record, candidates, tr, d.startFor(a.UserID, opened.Editable, decision), t.now)
	if own.withholding {
		opened.Withheld = tr.Trial
	}
	opened.State, opened.Result = d.State, own.draft.Fitted(opened.Record)
	if d.State == review.Held {
		opened.HoldReason = decision.holdReason
	}
	if d.State == review.Confirmed || d.State == review.Held && d.rules.Needed == 1 {
		opened.Result = decision.result.Fitted(opened.Record)
	}
	if opened.Editable {
		opened.Version = own.version
		if err := t.claimReview(a, d, own, until); err != nil {
			return err
		}
	}
	if opened.Editable && d.State != review.Pending {
		if opened.Dispute, err = t.dispute(a, d); err != nil {
			return err
		}
	}
	return t.audit(a, "view", d.project, d.id, "")
}

// startFor returns the work of others, if any, that a person may start from.
// With several reviewers it is only what they know already, or are to decide on.
func (d *docket) startFor(user int64, editable bool, decision decisionRow) *review.Result {
	seat := slices.Index(d.Reviewers(), user)
	switch {
	case d.State == review.Escalated && editable:
		return &d.Seats[max(seat, 0)].Result
	case seat >= 0 || d.State == review.Disputed || d.State == review.Escalated:
		return nil
	case d.Resumed && d.Compared && editable && len(d.Seats) > 0:
		// The hold broke off a dispute. Whatever anybody hid stays hidden until this person decides.
		start := decision.result
		for _, side := range d.Sides() {
			start = start.Hiding(side.Result)
		}
		return &start
	case d.rules.Needed == 1 && decision.exists:
		return &decision.result
	case slices.Contains(d.Parties, user) && d.Agreed != nil:
		return &d.Agreed.Result
	}
	return nil
}

// resumed returns the work that a person takes up on opening a record.
func (r reviewRow) resumed(rec record.Record, candidates review.Result, tr trial, start *review.Result, now int64) reviewRow {
	shown := candidates
	if tr.running {
		shown = tr.Hidden(rec, candidates)
	}
	switch isNew := r.version == 0; {
	case start != nil && (isNew || r.closed):
		if isNew {
			r.candidates = candidates
		}
		r.draft, r.touched, r.withholding = *start, true, false
	case isNew, !r.touched && r.leasedUntil <= now && !r.draft.Equal(shown):
		r.candidates, r.draft, r.withholding = candidates, shown, tr.running
	case r.withholding && !tr.running:
		r.draft, r.withholding = tr.Restored(rec, r.draft), false
	case !r.closed:
		return r
	}
	r.version++
	return r
}

func (t *tx) claimReview(a Actor, d *docket, r reviewRow, until int64) error {
	return t.exec(`INSERT INTO reviews (record_id, user_id, project_id, candidates, draft, version, touched, leased_until, withholding)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $10)
		ON CONFLICT (record_id, user_id) DO UPDATE SET candidates = excluded.candidates, draft = excluded.draft, version = excluded.version,
			touched = excluded.touched, leased_until = excluded.leased_until, closed = FALSE, submitted_at = NULL, asked = $9, withholding = excluded.withholding`,
		d.id, a.UserID, d.project, asJSON(r.candidates), asJSON(r.draft), r.version, r.touched, until, d.State == review.Disputed, r.withholding)
}

func (t *tx) reopenReview(a Actor, d *docket) error {
	state := d.State
	switch {
	case d.Submitted(a.UserID):
		return t.withdrawReview(a, d)
	case state.InReview():
		return nil
	case !state.Decided():
		return fault.New(fault.Conflict, "not-decided", "only a confirmed or held record can be reopened")
	case state == review.Confirmed && !slices.Contains(d.Parties, a.UserID):
		if err := t.require(a, d.project, Manager); err != nil {
			return err
		}
	}
	// A held record stays held while a column that has become free text is examined.
	var examined bool
	if err := t.row(`SELECT findings IS NOT NULL FROM contents WHERE record_id = $1`, d.id).scan(&examined); err != nil {
		return err
	}
	if !examined {
		return fault.New(fault.Conflict, "still-detecting", "the record is being examined again: try in a moment")
	}
	d.Reopen(a.UserID)
	if err := t.applyCase(a, d); err != nil {
		return err
	}
	return t.audit(a, "reopen", d.project, d.id, string(state))
}

func (t *tx) withdrawReview(a Actor, d *docket) error {
	d.Withdraw(a.UserID)
	if err := t.applyCase(a, d); err != nil {
		return err
	}
	if err := t.exec(`UPDATE reviews SET first_result = NULL, first_at = NULL, first_active_ms = NULL
		WHERE record_id = $1 AND user_id = $2 AND NOT $3`, d.id, a.UserID, d.Compared); err != nil {
		return err
	}
	return t.audit(a, "withdraw", d.project, d.id, "")
}

// ConsultRecord returns a record for a preview or a search in it. Those follow each
// edit, so they are logged only if the actor has not been logged there just before.
func (s *Store) ConsultRecord(ctx context.Context, a Actor, project, id int64) (examined Examined, err error) {
	var logged bool
	err = s.readAs(ctx, a, project, Reviewer, func(t *tx) error {
		if examined, err = t.examinedRecord(project, id); err != nil {
			return err
		}
		logged, err = t.auditedLately(a, "view", id)
		return err
	})
	if err != nil || logged {
		return examined, err
	}
	return examined, s.writeUnlocked(ctx, func(t *tx) error { return t.audit(a, "view", project, id, "") })
}

func (t *tx) auditedLately(a Actor, action string, id int64) (logged bool, err error) {
	for _, e := range t.entries {
		if e.RecordID == id && e.UserID == a.UserID && e.Action == action {
			return true, nil
		}
	}
	// Only the record's index is to serve: a user or an action may have millions of entries.
	err = t.row(`SELECT EXISTS (SELECT 1 FROM audit WHERE record_id = $1 AND user_id + 0 = $2 AND action || '' = $3 AND at > $4)`,
		id, a.UserID, action, t.now-Lease.Milliseconds()).scan(&logged)
	return logged, err
}

func (t *tx) examinedRecord(project, id int64) (e Examined, err error) {
	err = t.row(`SELECT c.body, c.findings, c.preset, r.state, s.path
		FROM records r JOIN contents c ON c.record_id = r.id JOIN sources s ON s.id = r.source_id
		WHERE r.id = $1 AND r.project_id = $2`, id, project).scan(asJSON(&e.Record), asJSON(&e.Findings), asJSON(&e.Preset), &e.State, &e.File)
	if e.Findings == nil {
		e.Findings = make([][]record.Span, len(e.Record.Fields))
	}
	return e, err
}

func (t *tx) reviewRow(a Actor, id int64) (r reviewRow, err error) {
	err = t.row(`SELECT candidates, draft, version, last_saved, leased_until, touched, closed, withholding, restored_version FROM reviews WHERE record_id = $1 AND user_id = $2`,
		id, a.UserID).scan(asJSON(&r.candidates), asJSON(&r.draft), &r.version, &r.lastSaved, &r.leasedUntil, &r.touched, &r.closed, &r.withholding, &r.restoredVersion)
	if errors.Is(err, errNotFound) {
		return r, nil
	}
	return r, err
}

func (t *tx) decisionRow(id int64) (d decisionRow, err error) {
	err = t.row(`SELECT TRUE, user_id, result, hold_reason FROM decisions WHERE record_id = $1`, id).
		scan(&d.exists, &d.user, asJSON(&d.result), &d.holdReason)
	if errors.Is(err, errNotFound) {
		return d, nil
	}
	return d, err
}
