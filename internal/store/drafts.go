package store

import (
	"context"

	"nanashi/internal/workbench/review"
)

// SaveDraft stores the actor's work and returns its version.
func (s *Store) SaveDraft(ctx context.Context, a Actor, project, id int64, draft review.Draft) (version int64, err error) {
	return draft.Version + 1, s.sit(ctx, a, project, id, func(t *tx, _ *docket, sitting *review.Sitting) error {
		if err := sitting.Save(draft); err != nil {
			return err
		}
		t.putDraft(id, sitting, draft.ActiveMs)
		if logged, err := t.auditedLately(a, "edit", id); err != nil || logged {
			return err
		}
		return t.audit(a, "edit", project, id, "")
	})
}

// Confirm hands in the actor's work. The record is confirmed once all its reviews agree.
func (s *Store) Confirm(ctx context.Context, a Actor, project, id int64, draft review.Draft) error {
	return s.sit(ctx, a, project, id, func(t *tx, d *docket, sitting *review.Sitting) error {
		if fresh, err := t.handIn(id, sitting, draft, ""); err != nil || !fresh {
			return err
		}
		result, err := t.keepFirstResults(d, sitting)
		if err != nil {
			return err
		}
		// Whoever settles differences reads only those.
		if d.State == review.Pending {
			t.keepRulings(d, sitting, result)
		}
		if err := d.Submit(a.UserID, sitting.Manager, result, d.rules); err != nil {
			return err
		}
		if d.State != review.Confirmed {
			t.audit(a, "submit", project, id, "")
		}
		return t.applyCase(a, d)
	})
}

// Hold keeps a record out of every release, with the actor's work so far.
func (s *Store) Hold(ctx context.Context, a Actor, project, id int64, draft review.Draft, reason string) error {
	return s.sit(ctx, a, project, id, func(t *tx, d *docket, sitting *review.Sitting) error {
		reason, err := review.HoldReason(reason)
		if err != nil {
			return err
		}
		if fresh, err := t.handIn(id, sitting, draft, reason); err != nil || !fresh {
			return err
		}
		t.putDecision(id, a.UserID, sitting.Work.Draft, reason)
		d.Hold(a.UserID)
		if err := t.applyCase(a, d); err != nil {
			return err
		}
		return t.audit(a, "hold", project, id, "")
	})
}

// sit runs work in one transaction, with the actor before a record.
func (s *Store) sit(ctx context.Context, a Actor, project, id int64, work func(*tx, *docket, *review.Sitting) error) error {
	return s.writeAs(ctx, a, project, Reviewer, func(t *tx) error {
		d, err := t.docket(project, id)
		if err != nil {
			return err
		}
		sitting, err := t.sitting(a, d)
		if err != nil {
			return err
		}
		return work(t, d, sitting)
	})
}

func (t *tx) putDraft(id int64, s *review.Sitting, activeMs int64) {
	t.exec(`UPDATE reviews SET draft = $3, version = $4, last_saved = $4, leased_until = $6, touched = TRUE,
		active_ms = CASE WHEN active_ms < $5 THEN $5 ELSE active_ms END WHERE record_id = $1 AND user_id = $2`,
		id, s.User, asJSON(s.Work.Draft), s.Work.Version, activeMs, s.Work.LeasedUntil)
}

func (t *tx) handIn(id int64, s *review.Sitting, draft review.Draft, holdReason string) (fresh bool, err error) {
	lacked := s.Work.Lacking
	outcome, fresh, err := s.HandIn(draft, holdReason)
	if err != nil || !fresh {
		return false, err
	}
	t.putDraft(id, s, draft.ActiveMs)
	return true, t.exec(`UPDATE reviews SET submitted_at = $3, closed = TRUE, asked = FALSE, leased_until = 0, withholding = FALSE,
		restored_version = $4, outcome = CASE WHEN $5 THEN $6 ELSE outcome END WHERE record_id = $1 AND user_id = $2`,
		id, s.User, t.now, s.Work.RestoredVersion, lacked, outcome)
}

// keepFirstResults stores what the dashboard compares, and returns the result that is being handed in.
func (t *tx) keepFirstResults(d *docket, s *review.Sitting) (review.Result, error) {
	if err := t.exec(`UPDATE reviews SET first_result = draft, first_at = submitted_at, first_active_ms = active_ms
		WHERE record_id = $1 AND user_id = $2 AND NOT $3`, d.id, s.User, d.Compared); err != nil || s.Withheld == nil {
		return s.Work.Draft, err
	}
	missed, err := list(t, integer, `SELECT user_id FROM reviews WHERE record_id = $1 AND outcome = $2`, d.id, review.Missed)
	own, changed := s.FollowFinder(missed)
	for _, seat := range changed {
		if err == nil {
			err = t.exec(`UPDATE reviews SET first_result = $3 WHERE record_id = $1 AND user_id = $2`, d.id, seat.User, asJSON(seat.Result))
		}
	}
	return own, err
}
