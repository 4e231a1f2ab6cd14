package server

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"strconv"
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

func answering(status int, f *fault.Error) *Problem {
	return &Problem{Status: status, Code: f.Code, Variant: f.Variant, Message: f.Message, Values: f.Values}
}

// newProblem is fault.New for a status that no kind of fault stands for.
func newProblem(status int, code, format string, args ...any) *Problem {
	return answering(status, fault.Of(fault.Errorf(code, format, args...)))
}

// outagePause is how long a client is asked to wait for a server that cannot serve it now.
const outagePause = 5 * time.Second

var problemUnavailable = newProblem(http.StatusServiceUnavailable, "unavailable", "the database cannot be reached: try again in a moment")

func internalProblem(request string) *Problem {
	return newProblem(http.StatusInternalServerError, "internal.logged", "the server failed: its log says where, under request %s", request)
}

func tooLarge(limit int64) *Problem {
	return newProblem(http.StatusRequestEntityTooLarge, "too-large.request", "the request is too large: the limit is %d KB", limit>>10)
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
		return answering(statusOfKind[f.Kind], f)
	}
	if excess, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return tooLarge(excess.Limit)
	}
	if ctx.Err() != nil {
		return newProblem(http.StatusRequestTimeout, "cancelled", "the request was cancelled")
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
		return newProblem(status, "too-large", "the request is too large")
	case status >= http.StatusInternalServerError:
		return newProblem(status, "internal", "the server failed")
	case status == http.StatusRequestTimeout:
		return newProblem(status, "too-slow", "the request took too long to arrive")
	case status == http.StatusUnsupportedMediaType:
		return newProblem(status, "bad-request.content-type", "send the body with Content-Type: application/json")
	}
	detail, ok := errors.AsType[*huma.ErrorDetail](errors.Join(causes...))
	if !ok {
		return misfit(status, "")
	}
	return misfit(status, detail.Message)
}

var schemaLimit = regexp.MustCompile(`^expected (length|array length|number) ([<>])= (\d+)$`)

// misfit words what huma found, if it is a limit that a form can break.
func misfit(status int, found string) *Problem {
	const unfit = "the request does not fit /api/openapi.json"
	if parts := schemaLimit.FindStringSubmatch(found); parts != nil {
		limit, _ := strconv.Atoi(parts[3]) // It is a limit of our own schema.
		switch parts[1] + parts[2] {
		case "length<":
			return newProblem(status, "bad-request.too-long", unfit+": expected length <= %d", limit)
		case "length>":
			return newProblem(status, "bad-request.too-short", unfit+": expected length >= %d", limit)
		case "array length<":
			return newProblem(status, "bad-request.too-many", unfit+": expected array length <= %d", limit)
		case "array length>":
			return newProblem(status, "bad-request.too-few", unfit+": expected array length >= %d", limit)
		case "number<":
			return newProblem(status, "bad-request.too-big", unfit+": expected number <= %d", limit)
		case "number>":
			return newProblem(status, "bad-request.too-small", unfit+": expected number >= %d", limit)
		}
	}
	if found == "invalid integer" || found == "expected integer" || found == "expected number" {
		return newProblem(status, "bad-request.not-a-number", unfit+": %s", found)
	}
	problem := newProblem(status, "bad-request", unfit)
	if schemaMessage.MatchString(found) {
		problem.Message += ": " + found
	}
	return problem
}
