package server

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"nanashi/internal/store"
	"nanashi/internal/testkit/marker"
	"nanashi/internal/workbench/ingest"
	"nanashi/internal/workbench/jobs"
)

// failures each break a workspace, so that its errors hold the names.
var failures = map[string]func(*site){
	"trigger": func(s *site) {
		failWrites(s, marked(`SELECT RAISE(ABORT, '@')`), marked(`RAISE EXCEPTION '@ % %', OLD, NEW USING ERRCODE = 'insufficient_privilege'`))
	},
	"constraint": func(s *site) {
		s.execute(`CREATE TABLE nameless (name TEXT CHECK (name = ''))`)
		insert := marked(`INSERT INTO nameless VALUES ('@')`)
		failWrites(s, insert, insert)
	},
	"damage": damageValues,
	"panic": func(s *site) {
		now := s.Store.Now
		s.Store.Now = func() time.Time {
			if atWork.Match(debug.Stack()) {
				panic(marker.Both)
			}
			return now()
		}
	},
}

// atWork matches the stack of a job, a chore or a route.
var atWork = regexp.MustCompile(`jobs\.\(\*worker\[|\.whileLeading\.|server\.\(\*gate\)\.pass`)

// bookkeeping matches the tables without which nobody is signed in and no job is taken.
var bookkeeping = regexp.MustCompile(`^(river_|goose_|job_runners|credentials|nameless)`)

func dataTables(s *site) []string {
	return slices.DeleteFunc(s.place.Tables(s.t), bookkeeping.MatchString)
}

// failWrites runs a statement before each change to a table.
func failWrites(s *site, sqlite, postgres string) {
	var statements []string
	if s.place.Database != "" {
		statements = append(statements, `CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN `+postgres+`; END $$`)
	}
	for _, table := range dataTables(s) {
		for _, event := range []string{"INSERT", "UPDATE", "DELETE"} {
			action := "BEGIN " + sqlite + "; END"
			if s.place.Database != "" {
				action = "EXECUTE FUNCTION fail()"
			}
			statements = append(statements, fmt.Sprintf(`CREATE TRIGGER fail_%[1]s_%[2]s BEFORE %[2]s ON %[1]s FOR EACH ROW %[3]s`, table, event, action))
		}
	}
	s.execute(statements...)
}

// damageValues puts the names in front of all stored JSON and TOML.
func damageValues(s *site) {
	db := s.place.SQL(s.t)
	var statements []string
	for _, table := range dataTables(s) {
		rows := succeed(db.QueryContext(s.t.Context(), `SELECT * FROM `+table+` LIMIT 0`)) //nolint:gosec // The schema's own names.
		for _, column := range succeed(rows.ColumnTypes()) {
			if column.DatabaseTypeName() == "TEXT" {
				statements = append(statements, fmt.Sprintf(marked(`UPDATE %s SET "%[2]s" = '@' || "%[2]s" WHERE substr("%[2]s", 1, 1) IN ('{', '[')`), table, column.Name()))
			}
		}
		succeed(0, cmp.Or(rows.Err(), rows.Close()))
	}
	s.execute(statements...)
}

// breakRoutes makes each route's valid call under each failure.
func (w *watch) breakRoutes(t *testing.T, c clinic, routes []string) {
	// These would leave the others nothing to fail on.
	final := regexp.MustCompile(`^DELETE|/erase|/sign-out`)
	routes = append(slices.DeleteFunc(slices.Clone(routes), final.MatchString), slices.DeleteFunc(routes, func(route string) bool { return !final.MatchString(route) })...)
	for name, fail := range failures {
		t.Run("routes under "+name, func(t *testing.T) {
			t.Parallel()
			s := w.open(t, c.place.Copy(t), Options{})
			fail(s)
			failed := 0
			for _, route := range routes {
				if c.try(s, "root", route, nil).Code == http.StatusInternalServerError {
					failed++
				}
			}
			if t.Log(failed, "of", len(routes), "routes failed"); failed < len(routes)/5 {
				t.Error("that is too few")
			}
			w.searchTables(s)
			w.searchMetrics(s)
		})
	}
}

// runJobs gives each job one attempt, at once, and returns each kind's outcomes, such as "detect completed".
func runJobs(s *site) []string {
	s.t.Helper()
	s.execute(`UPDATE river_job SET max_attempts = 1, state = 'available', scheduled_at = created_at WHERE finalized_at IS NULL`)
	db := s.place.SQL(s.t)
	defer db.Close() //nolint:errcheck // Only read.
	runner := succeed(jobs.Start(s.t.Context(), s.Store, s.Projects, s.Ingest, 1))
	defer runner.Stop()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		var outcomes string
		succeed(0, db.QueryRowContext(s.t.Context(), `SELECT COALESCE(string_agg(kind || ' ' || CAST(state AS TEXT), ','), '') FROM river_job
			WHERE errors IS NULL OR finalized_at IS NOT NULL`).Scan(&outcomes))
		if !strings.Contains(outcomes, "available") && !strings.Contains(outcomes, "running") {
			return strings.Split(outcomes, ",")
		}
		if time.Now().After(deadline) {
			s.t.Fatal("the jobs do not end:", outcomes)
		}
	}
}

func (c clinic) id(name string) int64 { return succeed(strconv.ParseInt(c.values[name], 10, 64)) }

// queueEveryJob leaves a job of each kind waiting, with marked work to do.
func (c caller) queueEveryJob() {
	c.execute(`DELETE FROM river_job`, `CREATE TABLE untreated AS SELECT record_id, body FROM contents`)
	c.must("PUT P/columns", marked(`{"header":"@","treatment":"drop"}`))
	// As if that request had been broken off, and another model had examined the records.
	c.execute(`UPDATE contents SET body = (SELECT body FROM untreated WHERE record_id = contents.record_id)`, `DROP TABLE untreated`, `UPDATE records SET model = 9`)
	c.must("PUT P/model", `{"version":0}`)
	caller{c.clinic, c.site, "reviewer"}.decide(c.id("{record}"), "confirm", "", false)
	c.must("POST P/models", "")
	file := ingest.File{Path: marked("@.txt"), Open: func() (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(marked("@さんが来院した。"))), nil
	}}
	succeed(c.Ingest.Import(c.t.Context(), store.Local, c.id("{project}"), []ingest.File{file}, ingest.Settings{}))
	c.must("POST P/imports", `{"uploads":[{upload}]}`)
	c.must("POST P/doubts/count", "")
	c.must("POST P/sweep/task", "")
	c.must("POST P/release-task", `{}`)
}

// runEveryJob has every kind of job succeed, and meet each failure.
func (w *watch) runEveryJob(t *testing.T, c clinic) {
	queued := w.open(t, c.place.Copy(t), Options{})
	caller{c, queued, "root"}.queueEveryJob()
	var kinds []string
	for _, queue := range succeed(queued.Store.Jobs(t.Context(), store.Local)).Queues {
		kinds = append(kinds, queue.Kind)
	}
	if registered := inSources(`\taddWorker\(`, "workbench/jobs"); len(registered) != len(kinds) {
		t.Errorf("%d kinds of job are registered, and the store lists %v", len(registered), kinds)
	}
	succeed(0, queued.Store.Close())
	run := func(name, outcome string, prepare func(*site)) {
		t.Run("jobs under "+name, func(t *testing.T) {
			t.Parallel()
			s := w.open(t, queued.place.Copy(t), Options{})
			prepare(s)
			outcomes := runJobs(s)
			for _, kind := range kinds {
				if !slices.Contains(outcomes, kind+" "+outcome) {
					t.Errorf("no %s job was %s: %q, %+v", kind, outcome, outcomes, succeed(s.Store.Jobs(t.Context(), store.Local)).Failed)
				}
			}
			w.searchTables(s)
			w.searchMetrics(s)
		})
	}
	run("no failure", "completed", func(*site) {})
	for name, fail := range failures {
		run(name, "discarded", fail)
	}
}
