package store

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"time"
)

// A FailureLimit allows some failures at once under a key, and forgives one in each period.
type FailureLimit struct {
	Key       string
	Allowed   int
	ForgiveIn time.Duration
}

// slot is too short to give away a password that was typed as a name.
func (l FailureLimit) slot() int64 {
	sum := sha256.Sum256([]byte(l.Key))
	return int64(binary.BigEndian.Uint32(sum[:]))
}

var errAtLimit = errors.New("the limit is reached")

// ChargeFailure counts a failure in advance, so that parallel guesses gain nothing.
// At the limit it counts none, and returns how long to wait.
func (s *Store) ChargeFailure(ctx context.Context, l FailureLimit) (wait time.Duration, err error) {
	err = s.writeUnlocked(ctx, func(t *tx) error {
		var clearAt int64
		if err := t.row(`INSERT INTO failed_attempts AS f (slot, clear_at) VALUES ($1, $2 + $3) ON CONFLICT (slot)
			DO UPDATE SET clear_at = CASE WHEN f.clear_at > $2 THEN f.clear_at ELSE $2 END + $3 RETURNING clear_at`,
			l.slot(), t.now, l.ForgiveIn.Milliseconds()).scan(&clearAt); err != nil {
			return err
		}
		// The clock is read again, since a later attempt may have taken the row first.
		if wait = time.Duration(clearAt-s.Now().UnixMilli())*time.Millisecond - time.Duration(l.Allowed)*l.ForgiveIn; wait > 0 {
			return errAtLimit
		}
		return nil
	})
	if errors.Is(err, errAtLimit) {
		return wait, nil
	}
	return 0, err
}

// RefundFailure takes a charge back.
func (s *Store) RefundFailure(ctx context.Context, l FailureLimit) error {
	return s.writeUnlocked(ctx, func(t *tx) error {
		return t.exec(`UPDATE failed_attempts SET clear_at = clear_at - $2 WHERE slot = $1`, l.slot(), l.ForgiveIn.Milliseconds())
	})
}

// forgetFailures drops what has been forgiven. Two transactions must not do so at once.
func (t *tx) forgetFailures() {
	t.exec(`DELETE FROM failed_attempts WHERE clear_at <= $1`, t.now)
}
