package server

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/oauth2-proxy/mockoidc"

	"nanashi/internal/server/openid"
	"nanashi/internal/testkit/marker"
	"nanashi/internal/testkit/openidtest"
)

// A probe is a request with a name somewhere in it. Its headers replace the usual ones.
type probe struct {
	target, body string
	headers      []string
}

func (p probe) send(s *site, usual ...string) reply {
	headers := slices.Clone(p.headers)
	for _, header := range usual {
		name, _, _ := strings.Cut(header, " ")
		if !slices.ContainsFunc(p.headers, func(own string) bool { return strings.HasPrefix(own, name) }) {
			headers = append(headers, header)
		}
	}
	return s.call(p.target, p.body, headers...)
}

// sendThroughRoutes tries every probe of every route, as a caller who may use it and as the highest who may not.
func (w *watch) sendThroughRoutes(t *testing.T, c clinic, described *site, options Options) {
	document := described.api.OpenAPI()
	groups := map[string][]string{}
	for _, route := range documentedRoutes(described) {
		// Reading routes share a workspace, and each of the others gets its own.
		group := route
		if strings.HasPrefix(route, "GET ") {
			group = "GET"
		}
		groups[group] = append(groups[group], route)
	}
	for group, routes := range groups {
		t.Run(group, func(t *testing.T) {
			t.Parallel()
			s := w.open(t, c.place.Copy(t), options)
			for _, route := range routes {
				allowed := max(slices.Index(callers, accessRules[route].lowest), 0)
				if allowed > 0 {
					c.probeRoute(s, document, callers[allowed-1], route)
				}
				if !c.probeRoute(s, document, callers[allowed], route) && slices.Contains(callers, accessRules[route].lowest) {
					t.Errorf("no probe got through %s", route)
				}
			}
			w.searchTables(s)
		})
	}
}

// secureCookie renames a cookie as a server behind a proxy does.
func secureCookie(header string) string { return strings.Replace(header, ": ", ": __Host-", 1) }

var draftVersionKey = regexp.MustCompile(`"version":\d+`)

func (c clinic) probeRoute(s *site, document *huma.OpenAPI, caller, route string) (anySucceeded bool) {
	rule, cookie := accessRules[route], secureCookie(c.cookies[caller])
	values := map[string]string{"{token}": c.tokens[caller]}
	if strings.HasSuffix(route, "/reopen") {
		values["{record}"] = c.values["{confirmed}"]
	}
	// A draft is only looked at if its record is open and its version the latest.
	drafts := strings.Contains(rule.body, "{result}")
	reopen := func() {
		for _, action := range []string{"reopen", "open"} {
			if r := s.call(c.fill(apiTarget("POST P/records/{record}/"+action), nil), "", cookie); r.Code == http.StatusOK {
				maps.Copy(values, draftValues(r))
			}
		}
	}
	if drafts {
		reopen()
	}
	method, path, _ := strings.Cut(apiTarget(route), " /api")
	item := document.Paths[path]
	operation := map[string]*huma.Operation{"GET": item.Get, "POST": item.Post, "PUT": item.Put, "PATCH": item.Patch, "DELETE": item.Delete}[method]
	valid := probe{target: c.fill(apiTarget(route), values) + rule.query, body: c.fill(rule.body, values)}

	var probes []probe
	for _, name := range marker.Names {
		for _, body := range bodiesWith(name, valid.body, operation, document.Components.Schemas) {
			probes = append(probes, probe{target: valid.target, body: body})
		}
	}
	for _, name := range marker.Names {
		probes = append(probes, valid.withURL(name, operation)...)
		probes = append(probes, valid.withHeaders(name, cookie)...)
	}
	for _, p := range probes {
		if drafts {
			p.body = draftVersionKey.ReplaceAllString(p.body, `"version":`+values["{version}"])
		}
		r := p.send(s, cookie, rule.header)
		if r.Code == http.StatusTooManyRequests {
			s.wait(time.Minute)
			r = p.send(s, cookie, rule.header)
		}
		if r.Code == http.StatusOK || r.Code == http.StatusNoContent {
			if anySucceeded = true; drafts {
				reopen()
			}
		}
	}
	if operation.RequestBody != nil {
		valid.sendOversized(s, operation.MaxBodyBytes, cookie, rule.header)
	}
	return anySucceeded
}

// sendOversized announces too long a body. Where the limit is low, it also sends one unannounced.
func (p probe) sendOversized(s *site, limit int64, headers ...string) {
	routes := s.handler
	s.handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.ContentLength = limit + 1
		routes.ServeHTTP(w, r)
	})
	s.call(p.target, marker.Both, headers...)
	if s.handler = routes; limit <= maxSmallBodyBytes {
		s.call(p.target, `"`+strings.Repeat(marker.Both, int(limit)/len(marker.Both)+1), append(headers, "Transfer-Encoding: chunked")...)
	}
}

// withURL puts a name in the method, each segment of the path and each query parameter.
func (p probe) withURL(name string, operation *huma.Operation) (probes []probe) {
	method, target, _ := strings.Cut(p.target, " ")
	path, _, _ := strings.Cut(target, "?")
	escaped := url.QueryEscape(name)
	targets := []string{path + "/" + escaped, path + "?" + escaped + "=%" + escaped}
	segments := strings.Split(path, "/")
	for i := 1; i < len(segments); i++ {
		targets = append(targets, strings.Join(slices.Replace(slices.Clone(segments), i, i+1, escaped), "/"))
	}
	for _, parameter := range operation.Parameters {
		switch parameter.In {
		case "query":
			targets = append(targets, path+"?"+parameter.Name+"="+escaped)
		case "header":
			probes = append(probes, probe{p.target, p.body, []string{parameter.Name + ": " + name}})
		}
	}
	for _, target := range targets {
		probes = append(probes, probe{target: method + " " + target, body: p.body})
	}
	return append(probes, probe{target: marker.Latin + " " + target, body: p.body})
}

// withHeaders tries one at a time the headers that can get a request refused, and the others together.
func (p probe) withHeaders(name, cookie string) (probes []probe) {
	for _, header := range []string{
		"Host: ", "Origin: https://", "Sec-Fetch-Site: ", "Authorization: Bearer ", "Cookie: __Host-nanashi-8300=", "Content-Type: ", "Content-Type: multipart/form-data; boundary=",
	} {
		if p.body != "" || !strings.HasPrefix(header, "Content-Type") {
			probes = append(probes, probe{p.target, p.body, []string{header + name}})
		}
	}
	others := []string{cookie, "Cookie: " + name + "=" + name}
	for _, header := range []string{
		"Accept", "Accept-Encoding", "Accept-Language", "Authorization", "Content-Encoding", "Forwarded", "If-Match", "Range", "Referer", "User-Agent",
		"X-Background", "X-Forwarded-For", "X-Forwarded-Host", requestIDHeader, marker.Latin,
	} {
		others = append(others, header+": "+name)
	}
	return append(probes, probe{p.target, p.body, others})
}

// bodiesWith returns malformed bodies, and valid with a name in each of its places.
func bodiesWith(name, valid string, operation *huma.Operation, schemas huma.Registry) []string {
	if operation.RequestBody == nil {
		return nil
	}
	bodies := []string{name, `{"` + name, `{"` + name + `":` + name + `}`, valid + name, `"\` + name + `"`, "\xff" + name}
	content := operation.RequestBody.Content["application/json"]
	if content == nil {
		return append(bodies, wordsReplaced(valid, name, 16)...)
	}
	var value any
	succeed(0, json.Unmarshal([]byte(cmp.Or(placeholder.ReplaceAllString(valid, "1"), "null")), &value))
	for _, changed := range (bodyMaker{schemas, name}).variants(content.Schema, value) {
		bodies = append(bodies, string(succeed(json.Marshal(changed))))
	}
	return bodies
}

var word = regexp.MustCompile(`[\pL\pN_]+`)

// wordsReplaced returns texts in which one word is replaced: each word in turn, or about most of them, evenly spread.
func wordsReplaced(text, replacement string, most int) (texts []string) {
	words := word.FindAllStringIndex(text, -1)
	for i := 0; i < len(words); i += 1 + len(words)/most {
		texts = append(texts, text[:words[i][0]]+replacement+text[words[i][1]:])
	}
	return texts
}

// A bodyMaker follows a schema, so that it also reaches the properties that a valid body leaves out.
type bodyMaker struct {
	schemas huma.Registry
	name    string
}

func (m bodyMaker) resolve(schema *huma.Schema) *huma.Schema {
	if schema.Ref != "" {
		return m.schemas.SchemaFromRef(schema.Ref)
	}
	return schema
}

// least returns a value that fits a schema.
func (m bodyMaker) least(schema *huma.Schema) any {
	if schema = m.resolve(schema); len(schema.Enum) > 0 {
		return schema.Enum[0]
	}
	object := map[string]any{}
	for _, key := range schema.Required {
		object[key] = m.least(schema.Properties[key])
	}
	return map[string]any{"object": object, "array": []any{}, "string": "text", "integer": 1, "number": 1, "boolean": false}[schema.Type]
}

// variants returns copies of a value, each with the name in one place: as a string, a key or a value of the wrong type.
func (m bodyMaker) variants(schema *huma.Schema, value any) []any {
	if schema = m.resolve(schema); value == nil {
		value = m.least(schema)
	}
	all := []any{m.name}
	switch value := value.(type) {
	case string:
		all = append(all, []any{m.name})
	case []any:
		if len(value) == 0 {
			value = []any{nil}
		}
		for _, changed := range m.variants(schema.Items, value[len(value)-1]) {
			all = append(all, append(slices.Clone(value[:len(value)-1]), changed))
		}
	case map[string]any:
		with := func(key string, changed any) map[string]any {
			object := maps.Clone(value)
			object[key] = changed
			return object
		}
		all = append(all, with(m.name, m.name))
		if free, isMap := schema.AdditionalProperties.(*huma.Schema); isMap {
			all = append(all, with(m.name, m.least(free)), with("key", m.name))
		}
		for _, key := range slices.Sorted(maps.Keys(schema.Properties)) {
			if own, given := value[key]; given {
				renamed := with(m.name, own)
				delete(renamed, key)
				all = append(all, renamed)
			}
			for _, changed := range m.variants(schema.Properties[key], value[key]) {
				all = append(all, with(key, changed))
			}
		}
	}
	return all
}

// inSources returns the matches of a pattern in the product's code, for what no running part can list.
func inSources(pattern string, packages ...string) (matches [][]string) {
	expression := regexp.MustCompile(pattern)
	for _, folder := range packages {
		for _, file := range succeed(filepath.Glob(filepath.Join("..", folder, "*.go"))) {
			if !strings.HasSuffix(file, "_test.go") {
				matches = append(matches, expression.FindAllStringSubmatch(string(succeed(os.ReadFile(file))), -1)...) //nolint:gosec // The project's own.
			}
		}
	}
	return matches
}

// sendOutsideAPI probes the routes that the OpenAPI document does not list.
func (w *watch) sendOutsideAPI(options Options) func(*testing.T, clinic) {
	return func(t *testing.T, c clinic) {
		s := w.open(t, c.place.Copy(t), options)
		patterns := []string{"GET /api/openapi.json", "GET /api/openapi.yaml"}
		for _, match := range inSources(`\.Handle(?:Func)?\(([^,]+),`, "server", "workbench/ops") {
			patterns = append(patterns, strings.NewReplacer(`"+openid.CallbackPath`, openid.CallbackPath, `"`, "", "{$}", "", "{file}", "app.js").Replace(match[1]))
		}
		if !slices.Contains(patterns, "GET /metrics") || !slices.Contains(patterns, "GET /healthz") {
			t.Fatal("the routes are no longer found:", patterns)
		}
		answer := &huma.Operation{Parameters: []*huma.Param{{In: "query", Name: "state"}, {In: "query", Name: "code"}, {In: "query", Name: "error"}}}
		for _, pattern := range patterns {
			if strings.HasPrefix(pattern, "/") {
				pattern = "POST " + pattern
			}
			if !strings.Contains(pattern, " /") || strings.ContainsAny(pattern, "{+") {
				t.Fatalf("say here how to call %s", pattern)
			}
			for _, name := range marker.Names {
				valid := probe{target: pattern, body: "error=" + name}
				for _, cookie := range []string{"", secureCookie(c.cookies["root"])} {
					for _, p := range append(valid.withURL(name, answer), valid.withHeaders(name, cookie)...) {
						p.send(s, cookie)
					}
				}
			}
		}
		w.searchTables(s)

		hurried := w.open(t, s.place, Options{RateLimit: 1})
		for range burstSeconds + 1 {
			hurried.call("GET /"+marker.Latin, "")
		}
	}
}

// signInThroughProvider has the provider speak of a marked person, in its claims and its errors.
func (w *watch) signInThroughProvider(t *testing.T, c clinic) {
	var failing atomic.Bool
	mock, config := openidtest.Start(t, hospitalRoles, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(to http.ResponseWriter, r *http.Request) {
			if failing.Load() && r.URL.Path == mockoidc.TokenEndpoint {
				http.Error(to, fmt.Sprintf(`{"error":%q,"error_description":%q}`, marker.Latin, marker.Both), http.StatusBadRequest)
				return
			}
			next.ServeHTTP(to, r)
		})
	})
	config.Site = "https://review.example"
	s := w.open(t, c.place.Copy(t), Options{Provider: succeed(openid.New(config))})
	h := &hospital{t: t, first: s, second: s, mock: mock}
	for _, name := range marker.Names {
		person := openidtest.Member(name, name, name)
		h.try(person).want(http.StatusForbidden)
		cookie, answer := h.visit(person)
		answer.Error = name
		refused := []reply{h.finish(cookie, answer), h.finish("Cookie: nanashi-8300-flow-"+name+"="+name, openid.Answer{State: name, Code: name})}
		failing.Store(true)
		for _, r := range append(refused, h.try(person)) {
			if r.Code < http.StatusBadRequest {
				t.Errorf("%s was admitted", name)
			}
		}
		failing.Store(false)
	}
	w.searchTables(s)
}
