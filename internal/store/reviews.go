package store

import (
	"context"
	"errors"
	"reflect"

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
	// Flagged is set while a confirmed record waits for another look, and MayReopen if the actor can take it back into review.
	Flagged, MayReopen bool
	// Dispute is set only if the actor is to settle it now.
	Dispute *Dispute
	// Withheld is what Result lacks. Nothing that is shown may point to it.
	Withheld review.Withheld
	// Withholding is set if the project withholds candidates, whether or not from this record.
	Withholding bool
	// Carried are the passages that the actor has confirmed before, with the marks that Result has there.
	Carried []review.Carried
}

// Propose returns the machine's candidates for a record. It runs outside any transaction.
type Propose func(Examined) (review.Result, error)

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

var (
	errExaminedAgain   = errors.New("the record changed while it was opened")
	errNeedsCandidates = errors.New("the record cannot be shown without candidates")
)

func (s *Store) openReview(ctx context.Context, a Actor, project, id int64, propose Propose, first move) (opened Opened, err error) {
	for again := false; ; again = true {
		var basis Examined
		var touched bool
		if err := s.readAs(ctx, a, project, Reviewer, func(t *tx) error {
			if basis, err = t.examinedRecord(project, id); err != nil {
				return err
			}
			return t.row(`SELECT EXISTS (SELECT 1 FROM reviews WHERE record_id = $1 AND user_id = $2 AND touched)`, id, a.UserID).scan(&touched)
		}); err != nil {
			return Opened{}, err
		}
		// Candidates are half the cost of opening, and a draft that has been worked on seldom needs them.
		var candidates *review.Result
		if !touched || again {
			proposed, err := propose(basis)
			if err != nil {
				return Opened{}, err
			}
			candidates = &proposed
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
			return t.showReview(a, d, &opened, candidates, s.Chance)
		})
		if !errors.Is(err, errExaminedAgain) && !errors.Is(err, errNeedsCandidates) {
			return opened, err
		}
	}
}

func (t *tx) showReview(a Actor, d *docket, opened *Opened, candidates *review.Result, chance func(int) int) error {
	s, err := t.sitting(a, d)
	if err != nil {
		return err
	}
	draw, before, until := review.Draw{Share: d.withheldShare, Chance: chance}, *s, s.LeasedUntil()
	if s.Joins() {
		if err := t.row(`SELECT COUNT(*), EXISTS (SELECT 1 FROM reviews WHERE record_id = $4)
			FROM (SELECT 1 FROM reviews WHERE project_id = $1 AND user_id = $2 AND submitted_at IS NOT NULL LIMIT $3) done`,
			d.project, a.UserID, review.FirstRecords, d.id).scan(&draw.Done, &draw.Begun); err != nil {
			return err
		}
	}
	if s.Carries() {
		if s.Recalled, err = t.recall(d, a.UserID); err != nil {
			return err
		}
	}
	if candidates == nil {
		if s.NeedsCandidates() {
			return errNeedsCandidates
		}
		candidates = new(review.Result)
	}
	*opened = Opened{Examined: opened.Examined, Version: s.Work.Version, Editable: until != 0, Submitted: d.Submitted(a.UserID), Withholding: draw.Share > 0}
	opened.State, opened.Result = d.State, s.Open(candidates.Fitted(opened.Record), opened.Preset != nil, draw)
	if s.Work.Lacking {
		opened.Withheld = s.Withheld
	}
	// The reason outlasts a reopening, until the record is confirmed.
	if s.Decision != nil {
		opened.HoldReason = s.Decision.HoldReason
	}
	opened.MayReopen = d.MayReopen(a.UserID, s.Manager)
	if d.State == review.Confirmed {
		if err := t.row(`SELECT `+flagged+` FROM records r WHERE r.id = $1`, d.id).scan(&opened.Flagged); err != nil {
			return err
		}
	}
	if opened.Editable {
		opened.Version, opened.Carried = s.Work.Version, s.Work.Carried
		if err := t.saveWithheld(d, &before, s); err != nil {
			return err
		}
		t.exec(`INSERT INTO reviews (record_id, user_id, project_id, candidates, draft, version, touched, leased_until, withholding, carried)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $10, $11)
			ON CONFLICT (record_id, user_id) DO UPDATE SET candidates = excluded.candidates, draft = excluded.draft, version = excluded.version,
			touched = excluded.touched, leased_until = excluded.leased_until, closed = FALSE, submitted_at = NULL, asked = $9, withholding = excluded.withholding, carried = excluded.carried`,
			d.id, a.UserID, d.project, asJSON(s.Work.Candidates), asJSON(s.Work.Draft), s.Work.Version, s.Work.Touched, until, d.State == review.Disputed, s.Work.Lacking, asJSON(s.Work.Carried))
	}
	if opened.Editable && d.State != review.Pending {
		if opened.Dispute, err = t.dispute(a, d); err != nil {
			return err
		}
	}
	return t.audit(a, "view", d.project, d.id, "")
}

func (t *tx) sitting(a Actor, d *docket) (s *review.Sitting, err error) {
	s = &review.Sitting{Case: &d.Case, Rules: d.rules, User: a.UserID}
	w := &s.Work
	err = t.row(`SELECT candidates, draft, version, last_saved, leased_until, touched, closed, withholding, restored_version, carried FROM reviews WHERE record_id = $1 AND user_id = $2`,
		d.id, a.UserID).scan(asJSON(&w.Candidates), asJSON(&w.Draft), &w.Version, &w.LastSaved, &w.LeasedUntil, &w.Touched, &w.Closed, &w.Lacking, &w.RestoredVersion, asJSON(&w.Carried))
	if err != nil && !errors.Is(err, errNotFound) {
		return nil, err
	}
	if err := t.row(`SELECT `+leasedByOthers+`, w.mentions, COALESCE(w.state = 'running', FALSE) FROM records r LEFT JOIN trials w ON w.record_id = r.id WHERE r.id = $1`,
		d.id, a.UserID, t.now).scan(&s.Leased, asJSON(&s.Withheld), &s.Withholds); err != nil {
		return nil, err
	}
	if s.Decision, err = t.decision(d.id); err != nil {
		return nil, err
	}
	s.Manager, err = t.manages(a, d.project)
	return s, err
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
	case !d.MayReopen(a.UserID, false):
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
	t.exec(`UPDATE reviews SET first_result = NULL, first_at = NULL, first_active_ms = NULL
		WHERE record_id = $1 AND user_id = $2 AND NOT $3`, d.id, a.UserID, d.Compared)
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
		id, a.UserID, action, t.now-review.Lease.Milliseconds()).scan(&logged)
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

// decision returns nil if a record has had none.
func (t *tx) decision(id int64) (*review.Decision, error) {
	var d review.Decision
	err := t.row(`SELECT user_id, result, hold_reason FROM decisions WHERE record_id = $1`, id).scan(&d.User, asJSON(&d.Result), &d.HoldReason)
	if errors.Is(err, errNotFound) {
		return nil, nil
	}
	return &d, err
}
