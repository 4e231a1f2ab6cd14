package server

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"nanashi/internal/fault"
	"nanashi/internal/server/openid"
	"nanashi/internal/store"
	"nanashi/internal/testkit/marker"
	"nanashi/internal/testkit/openidtest"
	"nanashi/internal/testkit/storetest"
	"nanashi/internal/workbench/ops"
)

// A watch searches for the marker names wherever no name may be.
type watch struct {
	log *slog.Logger

	mutex sync.Mutex
	// leaks has what was found, by place.
	leaks map[string][]string
	// statuses and codes are those of the error responses.
	statuses map[int]bool
	codes    map[string]bool
}

// newWatch also takes over the process's log, which the jobs write to.
func newWatch(t *testing.T) *watch {
	w := &watch{leaks: map[string][]string{}, statuses: map[int]bool{}, codes: map[string]bool{}}
	w.log = slog.New(slog.NewMultiHandler(
		ops.NewLog(watchedLog{w, "text log"}, false, slog.LevelDebug).Handler(), ops.NewLog(watchedLog{w, "JSON log"}, true, slog.LevelDebug).Handler()))
	before := slog.Default()
	slog.SetDefault(w.log)
	t.Cleanup(func() {
		slog.SetDefault(before)
		log.SetOutput(os.Stderr)
	})
	return w
}

type watchedLog struct {
	*watch
	place string
}

func (l watchedLog) Write(line []byte) (int, error) {
	l.search(l.place, "", string(line))
	return len(line), nil
}

func (w *watch) search(place, source, text string) {
	if found := marker.Find(text); found != "" {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.leaks[place] = append(w.leaks[place], source+": "+found)
	}
}

// open serves a workspace, and searches every error response of it.
func (w *watch) open(t *testing.T, place storetest.Place, options Options) *site {
	s := openSite(t, place, options)
	routes := s.handler
	s.log, s.handler = w.log, http.HandlerFunc(func(to http.ResponseWriter, r *http.Request) {
		defer func() {
			// net/http would cut the connection.
			if value := recover(); value != nil && value != http.ErrAbortHandler {
				panic(value)
			}
		}()
		routes.ServeHTTP(to, r)
		if answer := to.(*httptest.ResponseRecorder); answer.Code >= http.StatusBadRequest {
			w.search("error headers", r.Pattern, fmt.Sprint(answer.Header()))
			w.search("error body", r.Pattern, answer.Body.String())
			var problem Problem
			_ = json.Unmarshal(answer.Body.Bytes(), &problem) // Only the API's errors have a code.
			w.mutex.Lock()
			defer w.mutex.Unlock()
			w.statuses[answer.Code], w.codes[cmp.Or(problem.Code, "no-route")] = true, true
		}
	})
	return s
}

// searchTables reads every column of the jobs and of the audit log.
func (w *watch) searchTables(s *site) {
	db := s.place.SQL(s.t)
	defer db.Close() //nolint:errcheck // Only read.
	for _, table := range s.place.Tables(s.t) {
		place := map[string]string{"river": "job row", "audit": "audit log"}[strings.Split(table, "_")[0]]
		if place == "" {
			continue
		}
		var text strings.Builder
		rows := succeed(db.QueryContext(s.t.Context(), `SELECT * FROM `+table)) //nolint:gosec // The schema's own names.
		cells := make([]any, len(succeed(rows.Columns())))
		for i := range cells {
			cells[i] = new(any)
		}
		for rows.Next() {
			succeed(0, rows.Scan(cells...))
			for _, cell := range cells {
				fmt.Fprintf(&text, "%s ", *cell.(*any))
			}
		}
		succeed(0, cmp.Or(rows.Err(), rows.Close()))
		w.search(place, table, text.String())
	}
}

// searchMetrics asks a new monitor, which has no earlier figures to repeat.
func (w *watch) searchMetrics(s *site) {
	answer := httptest.NewRecorder()
	ops.NewMonitor(s.Store).Metrics.ServeHTTP(answer, httptest.NewRequestWithContext(s.t.Context(), http.MethodGet, "/metrics", nil))
	reply{answer, s.t, "metrics"}.wantText("nanashi_http_requests_total{", "nanashi_jobs{")
	w.search("metrics", "", answer.Body.String())
}

func (s *site) execute(statements ...string) {
	s.t.Helper()
	db := s.place.SQL(s.t)
	defer db.Close() //nolint:errcheck // An open one keeps PostgreSQL from copying the database.
	if _, err := db.ExecContext(s.t.Context(), "BEGIN; "+strings.Join(statements, "; ")+"; COMMIT"); err != nil {
		s.t.Fatal(err)
	}
}

func TestMarkerLeaksNowhere(t *testing.T) {
	w := newWatch(t)
	c := w.markedClinic(t)
	_, config := openidtest.Start(t, hospitalRoles)
	config.Site = "https://review.example"
	options := Options{Provider: succeed(openid.New(config)), BehindProxy: true}
	s := w.open(t, c.place.Copy(t), options)

	t.Run("through", func(t *testing.T) {
		w.sendThroughRoutes(t, c, s, options)
		w.breakRoutes(t, c, documentedRoutes(s))
		w.runEveryJob(t, c)
		for name, part := range map[string]func(*testing.T, clinic){
			"pages": w.sendOutsideAPI(options), "provider": w.signInThroughProvider, "files": w.sendDamagedFiles, "erasure": w.erase,
		} {
			t.Run(name, func(t *testing.T) { t.Parallel(); part(t, c) })
		}
	})
	w.searchMetrics(s)

	for place, found := range w.leaks {
		slices.Sort(found)
		found = slices.Compact(found)
		t.Errorf("%s, %d times:\n%s", place, len(found), strings.Join(found[:min(len(found), 20)], "\n"))
	}
	t.Log(slices.Sorted(maps.Keys(w.statuses)), len(w.codes))
	t.Log(slices.Sorted(maps.Keys(w.codes)))
	for _, status := range []int{400, 401, 403, 404, 405, 409, 413, 415, 421, 422, 429, 500} {
		if !w.statuses[status] {
			t.Errorf("no request ended with %d", status)
		}
	}
	if len(w.codes) < 35 {
		t.Errorf("only %d error codes were reached", len(w.codes))
	}
}

func TestMarkerIsFoundWherePlanted(t *testing.T) {
	for _, name := range marker.Names {
		w := newWatch(t)
		s := w.open(t, storetest.NewPlace(t), Options{})
		route(s.Server, http.MethodGet, "/leak", "", func(ctx context.Context, _ store.Actor, _ *struct{}) (*struct{}, error) {
			exchangeOf(ctx).writer.Header().Set("X-Leak", name)
			return nil, fault.New(fault.Invalid, "leak", "%+q", name)
		}, public)
		want := func(places ...string) {
			t.Helper()
			if got := slices.Sorted(maps.Keys(w.leaks)); !slices.Equal(got, places) {
				t.Errorf("found in %q, planted in %q", got, places)
			}
			clear(w.leaks)
		}
		s.call("GET /api/leak", "")
		want("error body", "error headers")
		s.log.Debug(name)
		want("JSON log", "text log")
		slog.Debug("job", "name", []byte(name))
		want("JSON log", "text log")

		project := succeed(s.Store.CreateProject(t.Context(), store.Local, "ours"))
		succeed(0, s.Store.UseModel(t.Context(), store.Local, project.ID, 0))
		s.execute(`UPDATE river_job SET metadata = '{"note":"` + name + `"}'`)
		w.searchTables(s)
		want("job row")
		s.execute(`UPDATE river_job SET metadata = '{}', kind = '` + name + `'`)
		w.searchMetrics(s)
		want("metrics")
		s.execute(`DELETE FROM river_job`, `INSERT INTO audit (at, user_id, action, project_id, record_id, detail) VALUES (0, 0, 'leak', 9, 0, '`+name+`')`)
		w.searchTables(s)
		want("audit log")
	}
}
