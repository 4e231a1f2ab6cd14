package fault

import (
	"encoding/json"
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

// Encode returns err as text to store.
func Encode(err error) string {
	f := *Of(err)
	f.Message = err.Error()
	encoded, _ := json.Marshal(f) // Values are numbers, strings, lists and faults.
	return string(encoded)
}

// Decode reverses Encode. Earlier versions stored the message alone.
func Decode(stored string) *Error {
	f := &Error{Kind: Invalid}
	if json.Unmarshal([]byte(stored), f) != nil || f.Code == "" {
		return Of(Errorf("stored-message", "%s", stored))
	}
	return f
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
	}
	switch v := reflect.ValueOf(arg); {
	case v.CanInt(), v.CanUint(), v.CanFloat():
		return arg
	case v.Kind() == reflect.Slice:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = valueOf(v.Index(i).Interface())
		}
		return items
	}
	return fmt.Sprint(arg)
}
