package fault

import (
	"errors"
	"fmt"
	"reflect"
)

// Of returns the fault in err. Any other error has only its message, which pages do not show.
func Of(err error) *Error {
	if f, ok := errors.AsType[*Error](err); ok {
		return f
	}
	return &Error{Kind: Invalid, Code: "unworded", Message: err.Error()}
}

func valuesOf(args []any) (values []any) {
	for _, arg := range args {
		values = append(values, valueOf(arg))
	}
	return values
}

func valueOf(arg any) any {
	switch arg := arg.(type) {
	case error:
		return Of(arg)
	case fmt.Stringer:
		return arg.String()
	case []string:
		return arg
	}
	if v := reflect.ValueOf(arg); v.CanInt() || v.CanUint() || v.CanFloat() {
		return arg
	}
	return fmt.Sprint(arg)
}
