package server

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"nanashi/internal/store"
	"nanashi/internal/testkit/storetest"
)

const sitePassword = "correct horse battery"

// A site is a server over a fresh workspace, with a clock that tests move.
type site struct {
	*Server
	t      *testing.T
	place  storetest.Place
	logged bytes.Buffer
	ahead  atomic.Int64
}

func newSite(t *testing.T, options Options) *site {
	t.Helper()
	return openSite(t, storetest.NewPlace(t), options)
}

func openSite(t *testing.T, place storetest.Place, options Options) *site {
	t.Helper()
	s := &site{t: t, place: place}
	st := place.Open(t)
	began := time.Now()
	st.Now = func() time.Time { return began.Add(time.Duration(s.ahead.Load())) }
	options.Log = slog.New(slog.NewTextHandler(&s.logged, nil))
	options.LogRequests = true
	s.Server = New(st, options)
	return s
}

func (s *site) wait(d time.Duration) { s.ahead.Add(int64(d)) }

func (s *site) addUser(name string, admin bool) store.User {
	s.t.Helper()
	user, err := s.Store.AddUser(s.t.Context(), store.Local, name, sitePassword, admin)
	if err != nil {
		s.t.Fatal(err)
	}
	return user
}

// signIn returns the header that carries a new sign-in.
func (s *site) signIn(name string) string {
	s.t.Helper()
	return s.call("POST /api/sign-in", signInBody(name, sitePassword)).want(http.StatusOK).cookie()
}

func signInBody(name, password string) string {
	body, _ := json.Marshal(signInRequest{name, password})
	return string(body)
}

// call sends "METHOD /path" with headers such as "Origin: null".
func (s *site) call(target, body string, headers ...string) reply {
	method, path, _ := strings.Cut(target, " ")
	request := httptest.NewRequestWithContext(s.t.Context(), method, "http://localhost:8300"+path, strings.NewReader(body))
	for _, header := range headers {
		switch name, value, _ := strings.Cut(header, ": "); name {
		case "":
		case "Host":
			request.Host = value
		case "Transfer-Encoding":
			request.ContentLength = -1
		default:
			request.Header.Add(name, value)
		}
	}
	recorder := httptest.NewRecorder()
	s.ServeHTTP(recorder, request)
	return reply{recorder, s.t, target}
}

type reply struct {
	*httptest.ResponseRecorder
	t      *testing.T
	target string
}

func (r reply) want(status int) reply {
	r.t.Helper()
	if r.Code != status {
		r.t.Fatalf("%s: got %d %s, want %d", r.target, r.Code, r.Body, status)
	}
	return r
}

func (r reply) wantProblem(status int, code string) reply {
	r.t.Helper()
	if got := decodeReply[Problem](r.want(status)); got.Code != code || got.Status != status || got.Message == "" {
		r.t.Fatalf("%s: got %+v, want %s", r.target, got, code)
	}
	return r
}

func (r reply) cookie() string {
	cookie := r.Result().Cookies()[0]
	return "Cookie: " + cookie.Name + "=" + cookie.Value
}

func decodeReply[T any](r reply) (value T) {
	r.t.Helper()
	if err := json.Unmarshal(r.Body.Bytes(), &value); err != nil {
		r.t.Fatalf("%s: %v in %d %s", r.target, err, r.Code, r.Body)
	}
	return value
}
