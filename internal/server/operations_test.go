package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"nanashi/internal/pipeline"
	"nanashi/internal/store"
	"nanashi/internal/testkit/storetest"
	"nanashi/internal/workbench/ingest"
	"nanashi/internal/workbench/jobs"
	"nanashi/internal/workbench/ops"
)

func succeed[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// operatedSite also gives a way to run SQL behind the store's back.
func operatedSite(t *testing.T, options Options) (*site, func(statement string)) {
	place := storetest.NewPlace(t)
	s, db := openSite(t, place, options), place.SQL(t)
	return s, func(statement string) {
		t.Helper()
		if _, err := db.ExecContext(t.Context(), statement); err != nil {
			t.Fatal(err)
		}
	}
}

func (r reply) wantText(parts ...string) reply {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(r.Body.String(), part) {
			r.t.Errorf("%s lacks %s", r.target, part)
		}
	}
	return r
}

func TestProbesAnswerAnyHostAndFollowTheDatabase(t *testing.T) {
	s, execute := operatedSite(t, Options{RateLimit: 1})
	const byAddress = "Host: 10.1.2.3:8300"
	for range 20 {
		if body := s.call("GET /readyz", "", byAddress).want(http.StatusOK).Body.String(); body != "ok\n" {
			t.Fatal(body)
		}
	}
	s.call("GET /metrics", "", byAddress).want(http.StatusMisdirectedRequest)
	// A new server has no earlier answer to go by.
	restart := func() { s.Server = New(s.Store, Options{}) }
	execute(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)`)
	restart()
	s.call("GET /readyz", "").want(http.StatusServiceUnavailable)
	execute(`DELETE FROM goose_db_version WHERE version_id = 9999`)
	restart()
	s.call("GET /readyz", "").want(http.StatusOK)
	_ = s.Store.Close()
	restart()
	s.call("GET /readyz", "").want(http.StatusServiceUnavailable)
	s.call("GET /healthz", "", byAddress).want(http.StatusOK)
}

func TestMetricsAreForAdministratorsAndQuoteNoClient(t *testing.T) {
	const secret = "Kirishima"
	s := newSite(t, Options{})
	s.addUser("aoi", false)
	s.addUser("root", true)
	root := s.signIn("root")
	s.call("GET /metrics", "").wantProblem(http.StatusUnauthorized, "signed-out")
	s.call("GET /metrics", "", s.signIn("aoi")).wantProblem(http.StatusForbidden, "forbidden")
	s.call("POST /api/projects", `{"name":"`+secret+`"}`, root).want(http.StatusOK)
	for _, target := range []string{secret + " /api/me", secret + " /", secret + " /healthz", "GET /" + secret, "GET /api//" + secret, "GET /api/projects/" + secret} {
		s.call(target, "", root, "X-Request-Id: "+secret)
	}
	metrics := s.call("GET /metrics", "", root).want(http.StatusOK).wantText(`nanashi_http_requests_total{route="POST /api/projects",status="200"}`,
		`nanashi_http_request_duration_seconds_bucket{route="POST /api/projects",le="0.1"}`, "nanashi_database_up 1", "nanashi_build_info", "go_goroutines", "go_sql_in_use_connections")
	if strings.Contains(metrics.Body.String()+s.logged.String(), secret) {
		t.Error(metrics.Body, s.logged.String())
	}
}

func TestUnforeseenFailuresHaveAnIDAndOutagesARetry(t *testing.T) {
	listener := succeed(net.Listen("tcp", "127.0.0.1:0"))
	_ = listener.Close()
	s := newSite(t, Options{})
	route(s.Server, http.MethodGet, "/fails", "", func(context.Context, store.Actor, *struct{}) (*struct{}, error) { return nil, errors.New("no") }, public)
	route(s.Server, http.MethodGet, "/away", "", func(ctx context.Context, _ store.Actor, _ *struct{}) (*struct{}, error) {
		_, err := store.Connect(ctx, "postgres://nobody@"+listener.Addr().String(), false, pipeline.Facts{})
		return nil, err
	}, public)
	failed := s.call("GET /api/fails", "").wantProblem(http.StatusInternalServerError, "internal")
	id := failed.Header().Get(requestIDHeader)
	if failed.wantText(id); len(id) != requestIDLength || !strings.Contains(s.logged.String(), "request="+id+" cause=") {
		t.Error(id, s.logged.String())
	}
	if after := s.call("GET /api/away", "").wantProblem(http.StatusServiceUnavailable, "unavailable").Header().Get("Retry-After"); after != "5" {
		t.Error(after)
	}
}

func TestRateIsPerUserAndPerAddress(t *testing.T) {
	s := newSite(t, Options{RateLimit: 1, BehindProxy: true})
	s.addUser("aoi", false)
	s.addUser("ren", false)
	aoi, ren := s.signIn("aoi"), s.signIn("ren")
	const here, there = "X-Forwarded-For: 192.0.2.7", "X-Forwarded-For: 192.0.2.7, 2001:db8::1"
	for range burstSeconds {
		s.call("GET /api/me", "", aoi, here).want(http.StatusOK)
		s.call("GET /api/me", "", here).want(http.StatusUnauthorized)
	}
	for _, refused := range []reply{s.call("GET /api/me", "", aoi, there), s.call("GET /", "", here), s.call("POST /api/sign-in", "{}", here)} {
		if after := refused.wantProblem(http.StatusTooManyRequests, "too-fast").Header().Get("Retry-After"); after != "1" {
			t.Error(after)
		}
	}
	s.call("GET /api/me", "", ren, here).want(http.StatusOK)
	s.call("GET /", "", there).want(http.StatusOK)
	s.wait(time.Second)
	s.call("GET /api/me", "", aoi).want(http.StatusOK)
}

func TestScriptThatWaitsForItsAnswersIsOnlySlowed(t *testing.T) {
	limit, began := &rateLimit{perSecond: 500}, time.Now()
	now := began
	for range 10_000 {
		wait := limit.take(1, now)
		if now = now.Add(wait); wait > longestPause {
			t.Fatal("refused")
		}
	}
	if took := now.Sub(began).Round(time.Second); took != 10*time.Second {
		t.Error(took)
	}
}

func TestBodiesFitTheirRoutes(t *testing.T) {
	s := newSite(t, Options{})
	s.addUser("aoi", true)
	cookie := s.signIn("aoi")
	for _, target := range []string{"POST /api/me/tokens", "POST /api/users", "POST /api/projects", "PUT /api/projects/1/members"} {
		s.call(target, strings.Repeat(" ", maxSmallBodyBytes+1), cookie).wantProblem(http.StatusRequestEntityTooLarge, "too-large")
	}
	s.call("POST /api/detect", strings.Repeat("[", 10_001)+strings.Repeat("]", 10_001), cookie).wantProblem(http.StatusBadRequest, "bad-request")
}

func TestHeavyCallsWaitAndLeaveTheRestAlone(t *testing.T) {
	s := newSite(t, Options{})
	s.addUser("aoi", true)
	cookie, routes := s.signIn("aoi"), documentedRoutes(s)
	for heavy := range heavyRoutes {
		if !slices.Contains(routes, strings.Replace(heavy, "/projects/{project}", "P", 1)) {
			t.Errorf("%s is no route", heavy)
		}
	}
	s.gates[scansProject].present.Store(maxAtGate)
	s.call("GET /api/projects/1/sweep", "", cookie).wantProblem(http.StatusTooManyRequests, "busy")
	s.call("GET /api/projects", "", cookie).want(http.StatusOK)
	s.gates[examinesLongText].present.Store(maxAtGate)
	s.call("POST /api/detect", `{"text":"`+strings.Repeat("a ", longTextBytes)+`"}`, cookie).wantProblem(http.StatusTooManyRequests, "busy")
	s.call("POST /api/detect", `{"text":"Call 090-0000-1111."}`, cookie).want(http.StatusOK)

	synctest.Test(t, func(t *testing.T) {
		g, began := newGates()[writesProject], time.Now()
		var calls sync.WaitGroup
		for range 6 {
			calls.Go(func() { _ = g.pass(t.Context(), func() error { time.Sleep(time.Second); return nil }) })
		}
		if calls.Wait(); time.Since(began) < 2*time.Second || g.present.Load() != 0 {
			t.Errorf("six calls took %s, and %d are left", time.Since(began), g.present.Load())
		}
	})
}

func TestFailedJobShowsAndCompletesOnRetry(t *testing.T) {
	const secret = "Kirishima"
	s, execute := operatedSite(t, Options{})
	ctx := t.Context()
	s.addUser("root", true)
	root := s.signIn("root")
	project := succeed(s.Store.CreateProject(ctx, store.Local, "ours")).ID
	other := succeed(s.Store.CreateProject(ctx, store.Local, "other")).ID
	file := ingest.File{Path: "a.txt", Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("Call 090-0000-1111.")), nil }}
	succeed(s.Ingest.Import(ctx, store.Local, project, []ingest.File{file}, ingest.Settings{}))
	stuck := func(project int64) store.ProjectJobs {
		return decodeReply[store.ProjectJobs](s.call(fmt.Sprintf("GET /api/projects/%d/jobs", project), "", root).want(http.StatusOK))
	}
	if got := stuck(project); got != (store.ProjectJobs{}) {
		t.Errorf("a new job: %+v", got)
	}
	if s.wait(2 * time.Minute); !stuck(project).Stalled || stuck(other).Stalled {
		t.Error("a job that nobody takes must stall its project alone")
	}
	if queue := succeed(s.Store.Jobs(ctx, store.Local)).Queues[0]; queue.Waiting != 1 || queue.WaitedMillis/60_000 > 2 || queue.WaitedMillis < 100_000 {
		t.Errorf("%+v", queue)
	}
	s.wait(-2 * time.Minute)

	execute(`UPDATE contents SET body = '` + secret + `' || body`)
	execute(`UPDATE river_job SET max_attempts = 1`)
	runner := succeed(jobs.Start(ctx, s.Store, s.Projects, s.Ingest, 1))
	defer runner.Stop()
	for deadline := time.Now().Add(20 * time.Second); stuck(project).Failed == 0; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the job did not fail")
		}
	}
	listed := decodeReply[store.Jobs](s.call("GET /api/jobs", "", root).want(http.StatusOK))
	job := listed.Failed[0]
	if want := (store.FailedJob{ID: job.ID, Kind: "detect", ProjectID: project, Project: "ours", Attempts: 1, Discarded: true, At: job.At, Cause: "a stored value is damaged"}); job != want ||
		time.Since(time.UnixMilli(job.At)).Abs() > time.Minute || listed.Queues[0].Discarded != 1 || stuck(other).Failed != 0 {
		t.Fatalf("%+v", listed)
	}
	s.call("GET /metrics", "", root).wantText(`nanashi_jobs{kind="detect",state="discarded"} 1`, `nanashi_records{state="detecting"} 1`, `nanashi_job_failures_total{kind="detect"}`)

	execute(fmt.Sprintf(`UPDATE contents SET body = substr(body, %d)`, len(secret)+1))
	s.call(fmt.Sprintf("POST /api/projects/%d/jobs/retry", other), "", root).wantText(`"retried":0`)
	s.call(fmt.Sprint("POST /api/jobs/retry?job=", job.ID+1), "", root).wantText(`"retried":0`)
	s.call(fmt.Sprint("POST /api/jobs/retry?job=", job.ID), "", root).wantText(`"retried":1`)
	if err := runner.Wait(ctx, project, nil); err != nil {
		t.Fatal(err)
	}
	s.call("GET /api/jobs", "", root).wantText(`"failed":[]`)
	s.call("GET /api/audit", "", root).wantText(`"retry-jobs"`)
	s.Monitor = ops.NewMonitor(s.Store) // The first would repeat its figures for a while.
	s.call("GET /metrics", "", root).wantText(`nanashi_jobs{kind="detect",state="discarded"} 0`, `nanashi_records{state="pending"} 1`)
}
