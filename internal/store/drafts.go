package store

import (
	"context"
	"slices"

	"nanashi/internal/fault"
	"nanashi/internal/workbench/review"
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

// Confirm hands in the actor's work. The record is confirmed once all its reviews agree.
func (s *Store) Confirm(ctx context.Context, a Actor, project, id int64, draft Draft) error {
	return s.writeAs(ctx, a, project, Reviewer, func(t *tx) error {
		return t.submitDraft(a, project, id, draft, "")
	})
}

// Hold keeps a record out of every export, with the actor's work so far.
func (s *Store) Hold(ctx context.Context, a Actor, project, id int64, draft Draft, reason string) error {
	return s.writeAs(ctx, a, project, Reviewer, func(t *tx) error {
		reason, err := review.HoldReason(reason)
		if err != nil {
			return err
		}
		return t.submitDraft(a, project, id, draft, reason)
	})
}

// A matchedDraft is clean, and follows from the stored one.
type matchedDraft struct {
	Draft
	docket *docket
	// repeated is set if it is stored already: the answer to it was lost.
	repeated bool
	// ended is set if the record no longer waits for this work.
	ended       bool
	leasedUntil int64
	// withholding is set if the record's trial must be put back before the work is handed in.
	withholding bool
	// restored is the trial that was put back into repeated work.
	restored review.Trial
}

func (t *tx) matchDraft(a Actor, project, id int64, draft Draft) (matchedDraft, error) {
	d, err := t.docket(project, id)
	if err != nil {
		return matchedDraft{}, err
	}
	own, err := t.reviewRow(a, id)
	if err != nil {
		return matchedDraft{}, err
	}
	work := matchedDraft{Draft: draft, docket: d, ended: own.closed || !d.State.InReview(), withholding: own.withholding}
	work.repeated = draft.Version == own.version-1 && own.version == own.lastSaved
	if own.version == 0 || draft.Version != own.version && !work.repeated {
		return work, errStaleDraft
	}
	work.Result, err = draft.Result.Clean(d.rules.Record)
	if work.repeated && err == nil && own.restoredVersion == own.version {
		tr, err := t.trialOf(id)
		if err != nil {
			return work, err
		}
		work.restored, work.Result = tr.Trial, tr.Restored(d.rules.Record, work.Result).Fitted(d.rules.Record)
	}
	if work.repeated && (err != nil || !work.Result.Equal(own.draft)) {
		return work, errStaleDraft
	}
	if err != nil {
		return work, err
	}
	work.leasedUntil, err = t.leaseFor(a, d, own)
	return work, err
}

func (t *tx) putDraft(a Actor, id int64, work matchedDraft) (version int64, err error) {
	version = work.Version + 1
	return version, t.exec(`UPDATE reviews SET draft = $3, version = $4, last_saved = $4, leased_until = $6, touched = TRUE,
		active_ms = CASE WHEN active_ms < $5 THEN $5 ELSE active_ms END WHERE record_id = $1 AND user_id = $2`, id, a.UserID, asJSON(work.Result), version, work.ActiveMs, work.leasedUntil)
}

// submitDraft holds the record if there is a reason, and otherwise gives the work to its case.
func (t *tx) submitDraft(a Actor, project, id int64, draft Draft, holdReason string) error {
	work, err := t.matchDraft(a, project, id, draft)
	switch {
	case err != nil:
		return err
	case work.ended:
		return t.acceptRetry(a, work, holdReason)
	case work.leasedUntil == 0:
		return errRecordTaken
	case work.withholding:
		if err := t.restoreTrial(a, &work, holdReason != ""); err != nil {
			return err
		}
	}
	if _, err := t.putDraft(a, id, work); err != nil {
		return err
	}
	if err := t.exec(`UPDATE reviews SET submitted_at = $3, closed = TRUE, asked = FALSE, leased_until = 0
		WHERE record_id = $1 AND user_id = $2`, id, a.UserID, t.now); err != nil {
		return err
	}
	if holdReason == "" {
		return t.submitResult(a, work.docket, work.Result)
	}
	if err := t.putDecision(id, a.UserID, work.Result, holdReason); err != nil {
		return err
	}
	work.docket.Hold(a.UserID)
	if err := t.applyCase(a, work.docket); err != nil {
		return err
	}
	return t.audit(a, "hold", project, id, "")
}

func (t *tx) submitResult(a Actor, d *docket, result review.Result) error {
	if err := t.exec(`UPDATE reviews SET first_result = draft, first_at = submitted_at, first_active_ms = active_ms
		WHERE record_id = $1 AND user_id = $2 AND NOT $3`, d.id, a.UserID, d.Compared); err != nil {
		return err
	}
	manager, err := t.manages(a, d.project)
	if err != nil {
		return err
	}
	if result, err = t.followFinder(a, d, result); err != nil {
		return err
	}
	if err := d.Submit(a.UserID, manager, result, d.rules); err != nil {
		return err
	}
	if d.State != review.Confirmed {
		if err := t.audit(a, "submit", d.project, d.id, ""); err != nil {
			return err
		}
	}
	return t.applyCase(a, d)
}

// acceptRetry refuses work that comes too late, unless it is what the actor handed in already.
func (t *tx) acceptRetry(a Actor, work matchedDraft, holdReason string) error {
	d := work.docket
	decision, err := t.decisionRow(d.id)
	if err != nil {
		return err
	}
	var stored bool
	switch d.State {
	case review.Confirmed, review.Held:
		stored = (decision.user == a.UserID || slices.Contains(d.Parties, a.UserID)) && decision.holdReason == holdReason &&
			len(review.Differences(d.rules.Record, []review.Result{decision.result, work.restored.Following(d.rules.Record, work.Result, decision.result)})) == 0
	default:
		stored = holdReason == "" && !d.Asks(a.UserID, false) && slices.Contains(d.Reviewers(), a.UserID)
	}
	if !work.repeated || !stored {
		return errStaleDraft
	}
	return nil
}
