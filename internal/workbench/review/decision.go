package review

import (
	"strings"
	"unicode/utf8"

	"nanashi/internal/fault"
)

// MaxHoldReason is in code points.
const MaxHoldReason = 1000

// Decided reports whether a person has had the last word on a record in state s.
func (s State) Decided() bool { return s == Confirmed || s == Held }

// HoldReason returns a reason for holding a record as it is stored, or refuses it.
func HoldReason(typed string) (string, error) {
	reason := strings.TrimSpace(typed)
	if reason == "" || utf8.RuneCountInString(reason) > MaxHoldReason {
		return "", fault.New(fault.Invalid, "reason-needed", "say why the record is held, in at most %d characters", MaxHoldReason)
	}
	return reason, nil
}
