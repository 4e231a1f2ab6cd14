package store

import (
	"context"
	"errors"
	"reflect"

	"nanashi/internal/fault"
	"nanashi/internal/record"
	"nanashi/internal/review"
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
}

// Propose returns the machine's candidates for a record. It runs outside any transaction.
type Propose func(Examined) (review.Result, error)

// A reviewRow is one person's work on one record. Version 0 means that there is none.
type reviewRow struct {
	candidates, draft  review.Result
	version, lastSaved int64
	leasedUntil        int64
	touched, closed    bool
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
	return s.openReview(ctx, a, project, id, propose, false)
}

// ReopenRecord is OpenRecord that first takes a decided record back into review.
func (s *Store) ReopenRecord(ctx context.Context, a Actor, project, id int64, propose Propose) (Opened, error) {
	return s.openReview(ctx, a, project, id, propose, true)
}

var errExaminedAgain = errors.New("the record changed while it was opened")

func (s *Store) openReview(ctx context.Context, a Actor, project, id int64, propose Propose, reopen bool) (opened Opened, err error) {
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
			return t.showReview(a, project, id, &opened, candidates.Fitted(basis.Record), reopen)
		})
		if !errors.Is(err, errExaminedAgain) {
			return opened, err
		}
	}
}

func (t *tx) showReview(a Actor, project, id int64, opened *Opened, candidates review.Result, reopen bool) error {
	decision, err := t.decisionRow(id)
	if err != nil {
		return err
	}
	if reopen && opened.State != review.Pending {
		if err := t.reopenReview(a, project, id, opened.State, decision); err != nil {
			return err
		}
		opened.State = review.Pending
	}
	own, err := t.reviewRow(a, id)
	if err != nil {
		return err
	}
	opened.Version = own.version
	own = own.resumed(candidates, decision, t.now)
	opened.Result = own.draft.Fitted(opened.Record)
	switch opened.State {
	case review.Held:
		opened.HoldReason = decision.holdReason
		fallthrough
	case review.Confirmed:
		opened.Result = decision.result.Fitted(opened.Record)
	case review.Pending:
		if opened.Editable, err = t.claimReview(a, project, id, own); err != nil {
			return err
		}
	}
	if opened.Editable {
		opened.Version = own.version
	}
	return t.audit(a, "view", project, id, "")
}

// resumed returns the work that a person takes up on opening a record.
func (r reviewRow) resumed(candidates review.Result, decision decisionRow, now int64) reviewRow {
	switch isNew := r.version == 0; {
	case decision.exists && (isNew || r.closed):
		if isNew {
			r.candidates = candidates
		}
		r.draft, r.touched = decision.result, true
	case isNew, !r.touched && r.leasedUntil <= now && !r.draft.Equal(candidates):
		r.candidates, r.draft = candidates, candidates
	default:
		return r
	}
	r.version++
	return r
}

func (t *tx) claimReview(a Actor, project, id int64, r reviewRow) (bool, error) {
	until, err := t.leaseFor(a, id)
	if err != nil || until == 0 {
		return false, err
	}
	return true, t.exec(`INSERT INTO reviews (record_id, user_id, project_id, candidates, draft, version, touched, leased_until)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
		ON CONFLICT (record_id, user_id) DO UPDATE SET candidates = excluded.candidates, draft = excluded.draft, version = excluded.version,
			touched = excluded.touched, leased_until = excluded.leased_until, closed = FALSE, submitted_at = NULL`,
		id, a.UserID, project, asJSON(r.candidates), asJSON(r.draft), r.version, r.touched, until)
}

func (t *tx) reopenReview(a Actor, project, id int64, state review.State, decision decisionRow) error {
	if !state.Decided() {
		return fault.New(fault.Conflict, "not-decided", "only a confirmed or held record can be reopened")
	}
	if state == review.Confirmed && decision.user != a.UserID {
		if err := t.require(a, project, Manager); err != nil {
			return err
		}
	}
	// A held record stays held while a column that has become free text is examined.
	var examined bool
	if err := t.row(`SELECT findings IS NOT NULL FROM contents WHERE record_id = $1`, id).scan(&examined); err != nil {
		return err
	}
	if !examined {
		return fault.New(fault.Conflict, "still-detecting", "the record is being examined again: try in a moment")
	}
	if err := t.moveReviewed(id, review.Pending); err != nil {
		return err
	}
	return t.audit(a, "reopen", project, id, string(state))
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
	return examined, s.write(ctx, func(t *tx) error { return t.audit(a, "view", project, id, "") })
}

func (t *tx) auditedLately(a Actor, action string, id int64) (logged bool, err error) {
	err = t.row(`SELECT EXISTS (SELECT 1 FROM audit WHERE record_id = $1 AND user_id = $2 AND action = $3 AND at > $4)`,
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
	err = t.row(`SELECT candidates, draft, version, last_saved, leased_until, touched, closed FROM reviews WHERE record_id = $1 AND user_id = $2`,
		id, a.UserID).scan(asJSON(&r.candidates), asJSON(&r.draft), &r.version, &r.lastSaved, &r.leasedUntil, &r.touched, &r.closed)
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
