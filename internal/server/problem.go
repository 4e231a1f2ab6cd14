package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"nanashi/internal/fault"
	"nanashi/internal/store"
)

// A Problem is the body of every failure.
type Problem struct {
	Status  int    `json:"status"`
	Code    string `json:"code" doc:"A fixed word for the cause."`
	Variant string `json:"variant,omitempty" doc:"Tells apart the messages of one code."`
	Message string `json:"message"`
	Values  []any  `json:"values,omitempty" doc:"What the message names, for a client that words the cause itself."`
}

func (p *Problem) Error() string { return p.Message }

// GetStatus makes a Problem a huma.StatusError.
func (p *Problem) GetStatus() int { return p.Status }

// outagePause is how long a client is asked to wait for a server that cannot serve it now.
const outagePause = 5 * time.Second

var problemUnavailable = &Problem{Status: http.StatusServiceUnavailable, Code: "unavailable", Message: "the database cannot be reached: try again in a moment"}

func internalProblem(request string) *Problem {
	return &Problem{Status: http.StatusInternalServerError, Code: "internal", Message: "the server failed: its log says where, under request " + request}
}

func tooLarge(limit int64) *Problem {
	return &Problem{Status: http.StatusRequestEntityTooLarge, Code: "too-large", Message: fmt.Sprintf("the request is too large: the limit is %d KB", limit>>10)}
}

var statusOfKind = map[fault.Kind]int{
	fault.Invalid:   http.StatusUnprocessableEntity,
	fault.SignedOut: http.StatusUnauthorized,
	fault.Forbidden: http.StatusForbidden,
	fault.NotFound:  http.StatusNotFound,
	fault.Conflict:  http.StatusConflict,
	fault.TooLarge:  http.StatusRequestEntityTooLarge,
	fault.TooOften:  http.StatusTooManyRequests,
}

// problemOf says what a user may know of an error, and logs an unforeseen one.
func (s *Server) problemOf(ctx context.Context, err error) *Problem {
	if f, ok := errors.AsType[*fault.Error](err); ok {
		return &Problem{Status: statusOfKind[f.Kind], Code: f.Code, Variant: f.Variant, Message: f.Message, Values: f.Values}
	}
	if excess, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return tooLarge(excess.Limit)
	}
	if ctx.Err() != nil {
		return &Problem{Status: http.StatusRequestTimeout, Code: "cancelled", Message: "the request was cancelled"}
	}
	call := exchangeOf(ctx)
	id := call.writer.Header().Get(requestIDHeader)
	s.log.Error("request failed", "route", call.request.Pattern, "request", id, "cause", store.Cause(err))
	if store.Unavailable(err) {
		retryAfter(call.writer, outagePause)
		return problemUnavailable
	}
	return internalProblem(id)
}

func writeProblem(w http.ResponseWriter, p *Problem) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p) // Fails only if the client has gone.
}

// huma's own errors repeat the input that it refused.
func init() { huma.NewError = refusal }

// schemaMessage matches those of huma's messages that are made of the schema alone.
var schemaMessage = regexp.MustCompile(`^(expected (required property \w+ to be present|(length|array length|number) [<>]=? \d+|string|boolean|number|integer|array|object)|unexpected property)$`)

func refusal(status int, _ string, causes ...error) huma.StatusError {
	switch {
	case status == http.StatusRequestEntityTooLarge:
		return &Problem{Status: status, Code: "too-large", Message: "the request is too large"}
	case status >= http.StatusInternalServerError:
		return &Problem{Status: status, Code: "internal", Message: "the server failed"}
	case status == http.StatusRequestTimeout:
		return &Problem{Status: status, Code: "too-slow", Message: "the request took too long to arrive"}
	case status == http.StatusUnsupportedMediaType:
		return &Problem{Status: status, Code: "bad-request", Message: "send the body with Content-Type: application/json"}
	}
	message := "the request does not fit /api/openapi.json"
	if detail, ok := errors.AsType[*huma.ErrorDetail](errors.Join(causes...)); ok && schemaMessage.MatchString(detail.Message) {
		message += ": " + detail.Message
	}
	return &Problem{Status: status, Code: "bad-request", Message: message}
}
