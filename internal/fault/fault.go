// Package fault holds the errors that are written for users. Only these reach a
// browser; any other error is logged and answered with a general message.
//
// A fault's message is English, for the command line and the HTTP API. A page
// words the fault itself, from its code and values: see web/src/shared/problems.ts.
package fault

import (
	"errors"
	"fmt"
	"strings"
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
	Kind Kind `json:"-"`
	// Code is a fixed word, such as "nothing-confirmed", that the UI translates.
	Code string `json:"code"`
	// Variant tells apart the messages of one code.
	Variant string `json:"variant,omitempty"`
	Message string `json:"message"`
	// Values are the arguments of the message: numbers, strings, lists and further faults.
	Values []any `json:"values,omitempty"`

	wrapped error
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.wrapped }

// New returns a fault. Each message has a code of its own, or a variant of one after a dot:
// clients of the HTTP API see "too-large.batch" as "too-large". As in fmt.Errorf, %w wraps an error.
func New(kind Kind, code, format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	code, variant, _ := strings.Cut(code, ".")
	return &Error{Kind: kind, Code: code, Variant: variant, Message: err.Error(), Values: valuesOf(args), wrapped: errors.Unwrap(err)}
}

// Errorf returns a fault in what the user gave, such as a file. Readers call it in place of fmt.Errorf.
func Errorf(code, format string, args ...any) error { return New(Invalid, code, format, args...) }

// AtLine says where in a file err was met.
func AtLine(line int, err error) error { return Errorf("at-line", "line %d: %w", line, err) }

// Is reports whether err is a fault of that kind.
func Is(err error, kind Kind) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Kind == kind
}
