// Package fault holds the errors that are written for users. Only these reach a
// browser; any other error is logged and answered with a general message.
package fault

import (
	"errors"
	"fmt"
)

// A Kind says whose move it is, and decides the HTTP status.
type Kind int

// The kinds of fault.
const (
	Invalid Kind = iota + 1
	SignedOut
	Forbidden
	NotFound
	Conflict
	TooLarge
	TooOften
)

// An Error never holds record text.
type Error struct {
	Kind Kind
	// Code is a fixed word, such as "nothing-confirmed", that the UI translates.
	Code    string
	Message string
}

func (e *Error) Error() string { return e.Message }

// New returns a fault.
func New(kind Kind, code, format string, args ...any) error {
	return &Error{Kind: kind, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Is reports whether err is a fault of that kind.
func Is(err error, kind Kind) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Kind == kind
}
