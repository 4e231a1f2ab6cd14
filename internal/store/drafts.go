package store

import (
	"context"

	"nanashi/internal/fault"
	"nanashi/internal/review"
)

// A Draft is a person's work as they send it.
type Draft struct {
	// Version is the stored version that the work started from.
	Version int64         `json:"version"`
	Result  review.Result `json:"result"`
	// ActiveMs is the time spent since the record was opened. The longest is kept.
	ActiveMs int64 `json:"activeMs" required:"false"`
}

var (
	errStaleDraft  = fault.New(fault.Conflict, "stale-draft", "the record has changed since it was opened here: open it again")
	errRecordTaken = fault.New(fault.Conflict, "stale-draft", "someone else has taken the record over")
)

// SaveDraft stores the actor's work and returns its version. It also takes the
// work of someone whose lease has passed to another, so that none is lost.
func (s *Store) SaveDraft(ctx context.Context, a Actor, project, id int64, draft Draft) (version int64, err error) {
	err = s.writeAs(ctx, a, project, Reviewer, func(t *tx) error {
		work, err := t.matchDraft(a, project, id, draft)
		if err != nil {
			return err
		}
		if work.ended {
			return errStaleDraft
		}
		if version, err = t.putDraft(a, id, work); err != nil {
			return err
		}
		if logged, err := t.auditedLately(a, "edit", id); err != nil || logged {
			return err
		}
		return t.audit(a, "edit", project, id, "")
	})
	return version, err
}

// Confirm makes the actor's work the final word on a record.
func (s *Store) Confirm(ctx context.Context, a Actor, project, id int64, draft Draft) error {
	return s.writeAs(ctx, a, project, Reviewer, func(t *tx) error {
		return t.submitDraft(a, project, id, draft, review.Confirmed, "")
	})
}

// Hold keeps a record out of every export, with the actor's work so far.
func (s *Store) Hold(ctx context.Context, a Actor, project, id int64, draft Draft, reason string) error {
	return s.writeAs(ctx, a, project, Reviewer, func(t *tx) error {
		reason, err := review.HoldReason(reason)
		if err != nil {
			return err
		}
		return t.submitDraft(a, project, id, draft, review.Held, reason)
	})
}

// A matchedDraft is clean, and follows from the stored one.
type matchedDraft struct {
	Draft
	state review.State
	// repeated is set if it is stored already: the answer to it was lost.
	repeated bool
	// ended is set if the record no longer waits for this work.
	ended       bool
	leasedUntil int64
}

func (t *tx) matchDraft(a Actor, project, id int64, draft Draft) (matchedDraft, error) {
	examined, err := t.examinedRecord(project, id)
	if err != nil {
		return matchedDraft{}, err
	}
	own, err := t.reviewRow(a, id)
	if err != nil {
		return matchedDraft{}, err
	}
	work := matchedDraft{Draft: draft, state: examined.State, ended: own.closed || examined.State != review.Pending}
	work.repeated = draft.Version == own.version-1 && own.version == own.lastSaved
	if own.version == 0 || draft.Version != own.version && !work.repeated {
		return work, errStaleDraft
	}
	work.Result, err = draft.Result.Clean(examined.Record)
	if work.repeated && (err != nil || !work.Result.Equal(own.draft)) {
		return work, errStaleDraft
	}
	if err != nil {
		return work, err
	}
	work.leasedUntil, err = t.leaseFor(a, id)
	return work, err
}

func (t *tx) putDraft(a Actor, id int64, work matchedDraft) (version int64, err error) {
	version = work.Version + 1
	return version, t.exec(`UPDATE reviews SET draft = $3, version = $4, last_saved = $4, leased_until = $6, touched = TRUE,
		active_ms = CASE WHEN active_ms < $5 THEN $5 ELSE active_ms END WHERE record_id = $1 AND user_id = $2`, id, a.UserID, asJSON(work.Result), version, work.ActiveMs, work.leasedUntil)
}

func (t *tx) submitDraft(a Actor, project, id int64, draft Draft, state review.State, holdReason string) error {
	work, err := t.matchDraft(a, project, id, draft)
	switch {
	case err != nil:
		return err
	case work.ended:
		decision, err := t.decisionRow(id)
		if err != nil || work.repeated && work.state == state && decision.user == a.UserID && decision.holdReason == holdReason && decision.result.Equal(work.Result) {
			return err
		}
		return errStaleDraft
	case work.leasedUntil == 0:
		return errRecordTaken
	}
	if _, err := t.putDraft(a, id, work); err != nil {
		return err
	}
	if err := t.exec(`UPDATE reviews SET submitted_at = $3 WHERE record_id = $1 AND user_id = $2`, id, a.UserID, t.now); err != nil {
		return err
	}
	if err := t.exec(`INSERT INTO decisions (record_id, user_id, result, hold_reason, decided_at) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (record_id) DO UPDATE SET user_id = excluded.user_id, result = excluded.result,
			hold_reason = excluded.hold_reason, decided_at = excluded.decided_at`,
		id, a.UserID, asJSON(work.Result), holdReason, t.now); err != nil {
		return err
	}
	if err := t.moveReviewed(id, state); err != nil {
		return err
	}
	action := "confirm"
	if state == review.Held {
		action = "hold"
	}
	return t.audit(a, action, project, id, "")
}
