package server

import (
	"context"
	"net/http"
	"path"
	"reflect"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"nanashi/internal/store"
)

const (
	// maxBodyBytes leaves room for a draft with many thousands of spans.
	maxBodyBytes    = 16 << 20
	bodyReadTimeout = time.Minute
)

// jsonBody is the output of a route that answers with JSON. One that answers
// with nothing returns a nil *struct{}.
type jsonBody[T any] struct{ Body T }

// respond makes a route's results of a call's: return respond(s.Store.Users(ctx, actor)).
func respond[T any](body T, err error) (*jsonBody[T], error) { return &jsonBody[T]{body}, err }

// A routeOption adjusts a route's operation.
type routeOption = func(*huma.Operation)

// route adds an API route, with a path below /api, for those who are signed in.
// Users see a fault.Error that the handler returns, and no other error.
func route[In, Out any](s *Server, method, path, summary string, handler func(context.Context, store.Actor, *In) (*Out, error), options ...routeOption) {
	operation := huma.Operation{
		OperationID: huma.GenerateOperationID(method, path, new(Out)),
		Method:      method, Path: path, Summary: summary,
		MaxBodyBytes: bodyBytesOf(path), BodyReadTimeout: bodyReadTimeout,
	}
	for _, option := range options {
		option(&operation)
	}
	// A POST's body that an option describes is the route's to read: huma would read it first if it saw the description.
	described := operation.RequestBody
	operation.RequestBody = nil
	huma.Register(s.api, operation, func(ctx context.Context, in *In) (out *Out, err error) {
		err = s.gates[weightOf(method+" "+path, exchangeOf(ctx).request)].pass(ctx, func() error {
			out, err = handler(ctx, exchangeOf(ctx).actor, in)
			return err
		})
		if err != nil {
			return nil, s.problemOf(ctx, err)
		}
		return out, nil
	})
	if described != nil {
		s.api.OpenAPI().Paths[path].Post.RequestBody = described
	}
}

// bodyLimit is for a route that takes a file: it may be that large, and take an hour to arrive.
func bodyLimit(bytes int64) routeOption {
	return func(operation *huma.Operation) { operation.MaxBodyBytes, operation.BodyReadTimeout = bytes, time.Hour }
}

// An exchange is one call of the API.
type exchange struct {
	// request is for a route that streams its body. Reading past the route's
	// limit gives an *http.MaxBytesError, which the route may simply return.
	request *http.Request
	writer  http.ResponseWriter
	actor   store.Actor
}

type exchangeKey struct{}

// exchangeOf returns the call that a route's context belongs to.
func exchangeOf(ctx context.Context) *exchange { return ctx.Value(exchangeKey{}).(*exchange) }

func newAPI(mux *http.ServeMux) huma.API {
	config := huma.DefaultConfig("nanashi", "1")
	// The documentation page would load scripts from elsewhere, and the hooks add $schema links.
	config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil
	config.Components.Schemas = huma.NewMapRegistry(schemaPrefix, schemaNamer())
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	config.Security = []map[string][]string{{"token": {}}}
	return humago.NewWithPrefix(mux, "/api", config)
}

// schemaNamer adds the package to a type's name if another type has taken it.
func schemaNamer() func(reflect.Type, string) string {
	owners := map[string]reflect.Type{}
	return func(t reflect.Type, hint string) string {
		name := huma.DefaultSchemaNamer(t, hint)
		for t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		if t.Kind() != reflect.Struct {
			return name
		}
		if owner, taken := owners[name]; taken && owner != t {
			return name + "_" + path.Base(t.PkgPath())
		}
		owners[name] = t
		return name
	}
}
