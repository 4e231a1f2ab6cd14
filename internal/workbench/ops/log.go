package ops

import (
	"io"
	"log/slog"
	"runtime"
	"strconv"
	"strings"

	"nanashi/internal/store"
)

// NewLog returns a logger of text or JSON lines. An error given to it as an
// attribute is written as its store.Cause, never as its message.
func NewLog(to io.Writer, asJSON bool, level slog.Level) *slog.Logger {
	options := &slog.HandlerOptions{Level: level, ReplaceAttr: func(_ []string, attribute slog.Attr) slog.Attr {
		if err, isError := attribute.Value.Any().(error); isError {
			return slog.String(attribute.Key, store.Cause(err))
		}
		return attribute
	}}
	if asJSON {
		return slog.New(slog.NewJSONHandler(to, options))
	}
	return slog.New(slog.NewTextHandler(to, options))
}

// Stack is for a deferred function that has recovered. It names the functions without their arguments.
func Stack() string {
	var counters [24]uintptr
	frames := runtime.CallersFrames(counters[:runtime.Callers(3, counters[:])])
	var places []string
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		places = append(places, frame.Function+":"+strconv.Itoa(frame.Line))
	}
	return strings.Join(places, " < ")
}
