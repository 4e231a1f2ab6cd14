package server

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"nanashi/internal/store"
)

func TestOnlyKnownHostsAreAnswered(t *testing.T) {
	s := newSite(t, Options{Hosts: []string{"Review.Example:8443"}, BehindProxy: true})
	for _, host := range []string{"localhost", "LOCALHOST:9", "127.0.0.1:8300", "[::1]:8300", "[::1]", "review.example", "review.example.:443"} {
		s.call("GET /", "", "Host: "+host).want(http.StatusOK)
	}
	for _, host := range []string{"", "other.example", "localhost.other.example", "127.0.0.1.other.example", "0.0.0.0:8300", "x.review.example"} {
		s.call("GET /", "", "Host: "+host).wantProblem(http.StatusMisdirectedRequest, "wrong-host")
	}
}

func TestOtherSitesCannotPost(t *testing.T) {
	s := newSite(t, Options{})
	s.addUser("aoi", false)
	cookie := s.signIn("aoi")
	for _, header := range []string{"Sec-Fetch-Site: cross-site", "Sec-Fetch-Site: same-site", "Origin: http://localhost:9", "Origin: null"} {
		s.call("POST /api/sign-out", "", cookie, header).wantProblem(http.StatusForbidden, "cross-origin")
		s.call("POST /api/sign-in", signInBody("aoi", sitePassword), header).wantProblem(http.StatusForbidden, "cross-origin")
	}
	s.call("POST /api/sign-out", "", cookie, "Origin: http://localhost:8300").want(http.StatusNoContent)
}

func TestPagesAndFailuresCarryTheHeaders(t *testing.T) {
	s := newSite(t, Options{})
	for _, path := range []string{"/", "/app.js", "/api/me", "/api/openapi.json", "/api/docs"} {
		header := s.call("GET "+path, "").Header()
		policy := header.Get("Content-Security-Policy")
		if header.Get("Cache-Control") != "no-store" || header.Get("X-Content-Type-Options") != "nosniff" ||
			!strings.Contains(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s: %v", path, header)
		}
	}
	s.call("GET /api/docs", "").wantProblem(http.StatusNotFound, "no-route")
}

func TestLargeBodiesAreRefused(t *testing.T) {
	s := newSite(t, Options{})
	s.addUser("aoi", false)
	cookie := s.signIn("aoi")
	for _, header := range []string{"", "Transfer-Encoding: chunked"} {
		s.call("POST /api/sign-in", signInBody("aoi", strings.Repeat("x", maxPublicBodyBytes)), header).wantProblem(http.StatusRequestEntityTooLarge, "too-large")
		s.call("POST /api/detect", strings.Repeat(" ", maxBodyBytes+1), cookie, header).wantProblem(http.StatusRequestEntityTooLarge, "too-large")
	}
	s.call("POST /api/detect", `{"text":"`+strings.Repeat("x", maxTextLength+1)+`"}`, cookie).wantProblem(http.StatusRequestEntityTooLarge, "too-large")
}

func TestFailuresAndLogsQuoteNothing(t *testing.T) {
	const secret = "Kirishima"
	s := newSite(t, Options{})
	route(s.Server, http.MethodGet, "/fails", "", func(context.Context, store.Actor, *struct{}) (*struct{}, error) { return nil, errors.New(secret) })
	route(s.Server, http.MethodGet, "/panics", "", func(context.Context, store.Actor, *struct{}) (*struct{}, error) { panic(secret) })
	s.addUser("aoi", true)
	cookie := s.signIn("aoi")
	for _, r := range []reply{
		s.call("GET /api/fails", "", cookie).wantProblem(http.StatusInternalServerError, "internal"),
		s.call("GET /api/panics", "", cookie).wantProblem(http.StatusInternalServerError, "internal"),
		s.call("POST /api/detect", `{"text":["`+secret+`"]}`, cookie).wantProblem(http.StatusUnprocessableEntity, "bad-request"),
		s.call("POST /api/detect", `{"text":"","`+secret+`":1}`, cookie).wantProblem(http.StatusUnprocessableEntity, "bad-request"),
		s.call("POST /api/detect", `{"text":"`+secret, cookie).wantProblem(http.StatusBadRequest, "bad-request"),
		s.call("POST /api/detect", `{}`, cookie, "Content-Type: text/"+secret).wantProblem(http.StatusUnsupportedMediaType, "bad-request"),
		s.call("GET /api/projects/"+secret+"/audit?before="+secret, "", cookie).wantProblem(http.StatusUnprocessableEntity, "bad-request"),
		s.call("GET /"+secret, "").want(http.StatusNotFound),
		s.call("POST /api/sign-in", signInBody(secret, secret)).want(http.StatusUnprocessableEntity),
	} {
		if strings.Contains(r.Body.String(), secret) {
			t.Errorf("%s: %s", r.target, r.Body)
		}
	}
	if log := s.logged.String(); strings.Contains(log, secret) || !strings.Contains(log, `msg=panic route="GET /api/panics"`) || !strings.Contains(log, "/api/projects/{project}/audit") {
		t.Error(log)
	}
}

func TestPanicMidAnswerBreaksTheTransfer(t *testing.T) {
	s := newSite(t, Options{})
	server := httptest.NewServer(s.guard(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(make([]byte, 1<<16))
		panic("half")
	})))
	defer server.Close()
	response, err := server.Client().Get(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close() //nolint:errcheck // A test.
	if _, err := io.ReadAll(response.Body); err == nil {
		t.Error("half an answer passed for a whole one")
	}
}

func TestTLSAndShutdownFinishARequestInFlight(t *testing.T) {
	// The test server lends its certificate and a client that trusts it.
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := newSite(t, Options{})
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	route(s.Server, http.MethodGet, "/stops", "", func(ctx context.Context, _ store.Actor, _ *struct{}) (*jsonBody[store.User], error) {
		stop()
		return s.startSession(ctx, "aoi", func() (store.Session, error) { return s.Store.SignIn(ctx, "aoi", sitePassword) })
	}, public)
	s.addUser("aoi", false)
	served := make(chan error)
	go func() { served <- s.Serve(ctx, listener, &lender.TLS.Certificates[0]) }()
	response, err := lender.Client().Get("https://" + listener.Addr().String() + "/api/stops")
	if err != nil {
		t.Fatal(err)
	}
	_ = response.Body.Close()
	if cookies := response.Cookies(); len(cookies) != 1 || !cookies[0].Secure {
		t.Errorf("got %d with %v", response.StatusCode, cookies)
	}
	if err := <-served; err != nil {
		t.Error(err)
	}
}
