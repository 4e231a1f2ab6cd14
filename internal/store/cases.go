package store

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"nanashi/internal/workbench/review"
)

// A docket is a record's review.Case, loaded to be moved and saved.
type docket struct {
	review.Case
	rules       review.Rules
	project, id int64
	// The state and round as they are stored.
	storedState   review.State
	storedRound   int
	withheldShare int
}

func (t *tx) docket(project, id int64) (*docket, error) {
	settings, err := t.settings(project)
	if err != nil {
		return nil, err
	}
	d := &docket{project: project, id: id, rules: review.Rules{Needed: settings.Needed(id), MaxRounds: settings.MaxRounds, Now: t.now}}
	d.withheldShare = *settings.WithheldShare
	if err := t.row(`SELECT r.state, c.body, k.body FROM records r JOIN contents c ON c.record_id = r.id LEFT JOIN cases k ON k.record_id = r.id
		WHERE r.id = $1 AND r.project_id = $2`, id, project).scan(&d.storedState, asJSON(&d.rules.Record), asJSON(&d.Case)); err != nil {
		return nil, err
	}
	// Detection moves records without their cases.
	d.State, d.storedRound = d.storedState, d.Round
	if d.State == review.Confirmed {
		decision, err := t.decision(id)
		if err != nil || decision == nil {
			return nil, cmp.Or(err, error(errNotFound))
		}
		d.Agreed, d.Compared = &review.Seat{User: decision.User, Result: decision.Result}, true
		if !slices.Contains(d.Parties, decision.User) {
			d.Parties = append(d.Parties, decision.User)
		}
	}
	for _, user := range d.Reviewers() {
		var away bool
		if err := t.row(`SELECT EXISTS (SELECT 1 FROM users WHERE id = $2 AND (disabled
			OR NOT admin AND NOT EXISTS (SELECT 1 FROM members WHERE project_id = $1 AND user_id = $2)))`, project, user).scan(&away); err != nil {
			return nil, err
		}
		if away {
			d.rules.Away = append(d.rules.Away, user)
		}
	}
	return d, nil
}

// reviewedBy spells a set of people for records.reviewed_by.
func reviewedBy(users ...int64) string {
	var set strings.Builder
	for _, user := range slices.Sorted(slices.Values(users)) {
		set.WriteString("<" + strconv.FormatInt(user, 10) + ">")
	}
	return set.String()
}

func (t *tx) storeCase(d *docket) error {
	stored := d.Case
	if stored.State == review.Confirmed {
		stored.Agreed = nil // It is in decisions.
	}
	t.dropWithdrawnRulings(d)
	t.exec(`INSERT INTO cases (record_id, project_id, body, due) VALUES ($1, $2, $3, NULLIF($4, 0))
		ON CONFLICT (record_id) DO UPDATE SET body = excluded.body, due = excluded.due`, d.id, d.project, asJSON(stored), d.Due)
	return t.exec(`UPDATE records SET reviewed_by = $2 WHERE id = $1 AND reviewed_by <> $2`, d.id, reviewedBy(d.Reviewers()...))
}

// applyCase stores a case with all that follows from its move. It is the one
// place where people change a record's state, and so where one is confirmed.
func (t *tx) applyCase(a Actor, d *docket) error {
	if err := t.storeCase(d); err != nil || d.State == d.storedState && d.Round == d.storedRound {
		return err
	}
	d.storedState, d.storedRound = d.State, d.Round
	if err := t.settleWithheld(d); err != nil {
		return err
	}
	// A move ends every lease and draft, though the drafts stay stored.
	t.exec(`UPDATE reviews SET closed = TRUE, asked = FALSE, leased_until = 0 WHERE record_id = $1`, d.id)
	t.exec(`UPDATE records SET state = $2, updated_at = $3, additions = 0 WHERE id = $1`, d.id, d.State, t.now)
	switch d.State {
	case review.Disputed:
		for _, seat := range d.Seats {
			t.exec(`UPDATE reviews SET closed = FALSE, asked = TRUE, submitted_at = NULL, draft = $3, version = version + 1
				WHERE record_id = $1 AND user_id = $2`, d.id, seat.User, asJSON(seat.Result))
		}
		return t.audit(a, "dispute", d.project, d.id, "round="+strconv.Itoa(d.Round))
	case review.Escalated:
		return t.audit(a, "escalate", d.project, d.id, "")
	case review.Confirmed:
		t.putDecision(d.id, d.Agreed.User, d.Agreed.Result.Fitted(d.rules.Record), "")
		t.audit(a, "confirm", d.project, d.id, "")
		if err := errors.Join(t.dropOverruled(d), t.countAdditions(d)); err != nil {
			return err
		}
		return t.confirmed(d.project, d.id)
	default:
		return nil
	}
}

func (t *tx) putDecision(id, user int64, result review.Result, holdReason string) {
	t.exec(`INSERT INTO decisions (record_id, user_id, result, hold_reason, decided_at) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (record_id) DO UPDATE SET user_id = excluded.user_id, result = excluded.result,
			hold_reason = excluded.hold_reason, decided_at = excluded.decided_at`, id, user, asJSON(result), holdReason, t.now)
	t.exec(`UPDATE records SET overriding = $2 WHERE id = $1 AND overriding <> $2`, id, len(result.Overrides) > 0)
}

// restartCase voids the reviews of a record that has gained free text. Each goes
// back to its author as a draft.
func (t *tx) restartCase(project, id int64) error {
	d, err := t.docket(project, id)
	if err != nil || len(d.Seats) == 0 && d.State != review.Confirmed {
		return err
	}
	for _, user := range d.Reviewers() {
		t.exec(`UPDATE reviews SET closed = FALSE, asked = FALSE WHERE record_id = $1 AND user_id = $2`, id, user)
	}
	d.Restart()
	return t.storeCase(d)
}

// markDisputesDue has the next AdvanceCases look for reviewers who have left.
func (t *tx) markDisputesDue() { t.exec(`UPDATE cases SET due = 0 WHERE due > 0`) }

const casesPerWrite = 50

// AdvanceCases moves the records whose round has run out, or whose rules or reviewers have changed.
func (s *Store) AdvanceCases(ctx context.Context) (err error) {
	for more := true; more && err == nil; {
		more, err = s.advanceSomeCases(ctx)
	}
	return err
}

func (s *Store) advanceSomeCases(ctx context.Context) (found bool, err error) {
	type dueCase struct{ project, id int64 }
	var due []dueCase
	err = s.read(ctx, func(t *tx) error {
		due, err = list(t, func(c *dueCase) []any { return []any{&c.project, &c.id} },
			`SELECT project_id, record_id FROM cases WHERE due <= $1 ORDER BY due LIMIT $2`, t.now, casesPerWrite)
		return err
	})
	if err != nil || len(due) == 0 {
		return false, err
	}
	// Those of other projects are left to the next round.
	return true, s.writeIn(ctx, due[0].project, func(t *tx) error {
		for _, c := range due {
			if c.project != due[0].project {
				continue
			}
			d, err := t.docket(c.project, c.id)
			if errors.Is(err, errNotFound) {
				continue // Its import was undone meanwhile.
			}
			if err != nil {
				return err
			}
			d.Advance(d.rules)
			if err := t.applyCase(Local, d); err != nil {
				return err
			}
		}
		return nil
	})
}

// A Dispute is shown to those who are asked to settle it.
type Dispute struct {
	Round       int                 `json:"round"`
	MaxRounds   int                 `json:"maxRounds"`
	AsManager   bool                `json:"asManager"`
	Sides       []Side              `json:"sides" nullable:"false"`
	Differences []review.Difference `json:"differences" nullable:"false"`
}

// A Side is one person's result as it stood when the round began.
type Side struct {
	Reviewer string        `json:"reviewer"`
	Own      bool          `json:"own"`
	Result   review.Result `json:"result"`
}

func (t *tx) dispute(a Actor, d *docket) (*Dispute, error) {
	dispute := &Dispute{Round: d.Round, MaxRounds: d.rules.MaxRounds, AsManager: d.State == review.Escalated, Differences: d.Differences(d.rules.Record)}
	for i, seat := range d.Sides() {
		side := Side{Own: seat.User == a.UserID && i < len(d.Seats), Result: seat.Result.Fitted(d.rules.Record)}
		if err := t.row(`SELECT COALESCE((SELECT name FROM users WHERE id = $1), '')`, seat.User).scan(&side.Reviewer); err != nil {
			return nil, err
		}
		dispute.Sides = append(dispute.Sides, side)
	}
	return dispute, nil
}

// confirmed starts what follows from an agreed result, in the transaction that stores it.
func (t *tx) confirmed(project, record int64) error {
	if err := t.takeLearnedTerms(project, record); err != nil {
		return err
	}
	return t.countForTraining(project)
}
