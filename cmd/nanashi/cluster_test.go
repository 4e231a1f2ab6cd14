package main

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"nanashi/internal/detect/tagger"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/testkit/storetest"
	"nanashi/internal/workbench/learning"
	"nanashi/internal/workbench/project"
	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/desk"
)

// Each project gets a small file, and then a large one during which things fail.
const smallFile, largeFile = 30, 5 * store.BatchRecords

// The projects have the IDs 1 and 2.
var clusterProjects = []string{"uploaded", "imported"}

func TestClusterSurvivesAKilledWorkerAndADatabaseCrash(t *testing.T) {
	t.Parallel()
	s, database := newCluster(t, 2*store.BatchRecords, 3*store.BatchRecords)
	small, large := s.notes("small.csv", 0, smallFile), s.notes("large.csv", smallFile, largeFile)
	s.createProjects()
	servers, addresses := s.startServers()
	workers := s.startWorkers()
	manager := s.newVisitor("manager", addresses, 1, store.Manager)
	manager.upload(small)
	s.run("import", small, "--project=imported", "--fast")

	var p panel
	var reviewing sync.WaitGroup
	t.Cleanup(reviewing.Wait)
	for i := range 4 {
		reviewer := s.newVisitor(fmt.Sprint("reviewer", i), addresses, int64(1+i%2), store.Reviewer)
		reviewing.Go(func() { p.review(reviewer) })
	}
	s.await("the first confirmations", func() bool { return p.count.Load() >= 8 })

	s.closeGate()
	manager.upload(large)
	importing := s.start("import", large, "--project=imported", "--fast")
	midImport := func() bool {
		return s.number(fmt.Sprint(`SELECT COUNT(*) FROM imports WHERE state = 'reading' AND added > 0 AND added < `, largeFile)) == 2
	}
	s.await("both imports to be under way, and both workers busy", func() bool {
		return s.number(`SELECT COUNT(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted AND classid = 0`) >= 2 && midImport() && len(s.holders("detect")) == 2
	})
	victim := s.holders("read")[0]
	s.check(workers[victim].Process.Kill())
	<-workers[victim].ended
	if !midImport() || !slices.Contains(s.holders("detect"), victim) || !importing.running() {
		t.Fatal("the failures do not fall in the middle of the imports")
	}
	// River notes finished jobs in batches, so these may be more than the two at work.
	held := s.number(`SELECT COUNT(*) FROM river_job WHERE state = 'running' AND attempted_by[cardinality(attempted_by)] = '` + victim + `'`)
	database.Crash() // This opens the gate.
	before := p.count.Load()

	const total = smallFile + largeFile
	s.ends(importing, 0, "")
	s.await("the upload", func() bool {
		return s.number(`SELECT COUNT(*) FROM records WHERE state <> 'detecting'`) >= 2*total && s.number(`SELECT COUNT(*) FROM imports WHERE state = 'done'`) == 4
	})
	s.await("more confirmations", func() bool { return p.count.Load() >= before+8 })
	p.closing.Store(true)
	reviewing.Wait()

	for query, want := range map[string]int{
		`SELECT COUNT(*) FROM records`:                                         2 * total,
		`SELECT SUM(added) FROM imports`:                                       2 * total,
		`SELECT SUM(present + changed) FROM imports`:                           0,
		`SELECT COUNT(*) FROM imports WHERE run > 1 AND command = ''`:          1, // The victim's. The crash may fall between two batches of the other.
		`SELECT COUNT(*) FROM writes`:                                          2 * total,
		`SELECT COUNT(DISTINCT id) FROM records JOIN writes ON record_id = id`: 2 * total,
		`SELECT COUNT(*) FROM river_job WHERE errors IS NOT NULL`:              0,
		`SELECT COUNT(*) FROM records WHERE state = 'confirmed'`:               int(p.count.Load()),
	} {
		if got := s.number(query); got != want {
			t.Errorf("%s: got %d, want %d", query, got, want)
		}
	}
	if again := s.number(`SELECT COUNT(*) FROM river_job WHERE attempt > 1 AND kind IN ('detect', 'read')`); again > held {
		t.Errorf("%d jobs lost an attempt, and the victim held %d", again, held)
	}
	delete(workers, victim)
	for _, survivor := range slices.AppendSeq(servers, maps.Values(workers)) {
		if !survivor.running() || strings.Count(survivor.output(), "\n") > 20 {
			t.Errorf("%v has ended, or flooded its log", survivor.Args)
		}
	}

	laptop := newSite(t, storetest.Place{Folder: t.TempDir()})
	laptop.createProjects()
	for _, name := range clusterProjects {
		laptop.run("import", small, large, "--project", name, "--fast")
	}
	s.checkAndReplay(&p, laptop)
	key := filepath.Join(t.TempDir(), "study.key")
	s.run("key", "new", key)
	for i, table := range []string{"tags", "kamei"} {
		got, want := s.export(clusterProjects[i], table, key), laptop.export(clusterProjects[i], table, key)
		if !bytes.Equal(got, want) || bytes.Count(got, []byte("\n")) != 2+total {
			t.Errorf("the export of %s differs from that of one machine", clusterProjects[i])
		}
	}
}

// createProjects leaves out what depends on chance, or on the order of confirmations.
func (s site) createProjects() {
	for _, name := range clusterProjects {
		p, err := s.store.CreateProject(s.Context(), store.Local, name)
		s.check(err)
		settings, err := s.store.Settings(s.Context(), store.Local, p.ID)
		s.check(err)
		settings.WithheldShare, settings.Learning = new(0), false
		s.check(s.store.SetSettings(s.Context(), store.Local, p.ID, settings))
	}
}

func (s site) desk() *desk.Service {
	return desk.New(s.store, release.New(s.store, project.NewCache(s.store, tagger.Builtin().Fast())))
}

// checkAndReplay checks that each acknowledged confirmation is stored, and makes the same on the laptop.
func (s site) checkAndReplay(p *panel, laptop site) {
	const inOrder = `SELECT id FROM records ORDER BY project_id, id`
	ours, theirs := selected[int64](s, inOrder), selected[int64](laptop, inOrder)
	user, err := laptop.store.AddUser(s.Context(), store.Local, "alone", "a long enough password", true)
	s.check(err)
	alone, ourDesk, theirDesk := store.Actor{UserID: user.ID, Admin: true}, s.desk(), laptop.desk()
	for i, id := range ours {
		confirmed, found := p.confirmed.Load(id)
		if !found {
			continue
		}
		handed, _ := p.handed.Load(id)
		v, draft := handed.(*visitor), confirmed.(review.Draft)
		stored, err := ourDesk.Open(s.Context(), v.actor, v.project, id)
		s.check(err)
		if stored.State != review.Confirmed || stored.Version != draft.Version+1 || !stored.Result.Equal(draft.Result) {
			s.Errorf("record %d is %s at version %d with %v, after %+v", id, stored.State, stored.Version, stored.Result, draft)
		}
		opened, err := theirDesk.Open(s.Context(), alone, v.project, theirs[i])
		s.check(err)
		s.check(laptop.store.Confirm(s.Context(), alone, v.project, theirs[i], review.Draft{Version: opened.Version, Result: draft.Result}))
	}
}

// export returns a release's data. Its papers name a time and count the reviewers.
func (s site) export(name, table, key string) (data []byte) {
	out := filepath.Join(s.TempDir(), "out")
	s.run("export", "--project", name, "--table", table, "--key", key, "--unreviewed", "--fast", "-o", out)
	for _, file := range []string{"small.csv", "large.csv"} {
		content, err := os.ReadFile(filepath.Join(out, file)) //nolint:gosec // The test's own.
		s.check(err)
		data = append(data, content...)
	}
	return data
}

func TestClusterProcessesFollowTheWorkspace(t *testing.T) {
	t.Parallel()
	const rows = 2 * store.BatchRecords
	s, _ := newCluster(t, 0, 2*rows)
	s.createProjects()
	servers, addresses := s.startServers()
	workers := s.startWorkers()
	// The gate keeps one worker from taking both batches.
	importOnBoth := func(file string) {
		open := s.closeGate()
		importing := s.start("import", file, "--project=uploaded") // It has not their --fast.
		s.await("a batch on each worker", func() bool { return len(s.holders("detect")) == 2 })
		open()
		s.ends(importing, 0, "left to the running processes, which use nanashi")
		s.await("idle workers", func() bool { return len(s.holders("detect")) == 0 })
	}
	// Dictionaries apply when a record is opened, and each call goes to the other server.
	reviewer := s.newVisitor("reviewer", addresses, 1, store.Reviewer)
	findsTerm := func(id int) bool {
		var r desk.Review
		return reviewer.call(http.MethodPost, fmt.Sprintf("records/%d/open", id), struct{}{}, &r) &&
			slices.ContainsFunc(r.Result.Spans[1], func(span record.Span) bool { return span.Reason == record.ByIdentifiers })
	}
	importOnBoth(s.notes("before.csv", 0, rows))
	if findsTerm(1) || findsTerm(2) {
		t.Fatal("the term is found without the dictionary")
	}
	s.run("dict", "add", "identifiers", "虹色提灯", "--label=FACILITY", "--project=uploaded")
	if !findsTerm(3) || !findsTerm(4) {
		t.Fatal("the dictionary has not reached both servers")
	}

	_, err := s.store.UndoImport(t.Context(), store.Local, 1, 1, true)
	s.check(err)
	var weights bytes.Buffer
	s.check(tagger.Builtin().Save(&weights))
	s.check(s.store.SaveModel(t.Context(), store.TrainJob{Project: 1, Version: 1}, store.Trained{Report: learning.Report{Accepted: true}, Weights: weights.Bytes()}))
	importOnBoth(s.notes("after.csv", rows, rows))
	// A second write would be the refresh that mends what an outdated model found.
	if current, writes := s.number(`SELECT COUNT(*) FROM records WHERE model = 1`), s.number(`SELECT COUNT(*) FROM writes`); current != rows || writes != 2*rows {
		t.Fatalf("the new model examined %d records, in %d writes", current, writes)
	}

	s.ends(s.start("worker"), 1, "with the built-in model (fast), and this one")
	_, err = s.sql.ExecContext(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)`)
	s.check(err)
	for _, p := range slices.AppendSeq(servers, maps.Values(workers)) {
		s.ends(p, 1, "upgrade nanashi")
	}
}

func TestWorkerOnSQLite(t *testing.T) {
	t.Parallel()
	s := newSite(t, storetest.Place{Folder: t.TempDir()})
	importing := s.start("import", s.notes("notes.csv", 0, smallFile), "--project=p", "--jobs=0")
	s.prints(importing, "(no process takes jobs)")
	s.start("worker", "--fast")
	s.ends(importing, 0, "")
	if n := s.number(`SELECT COUNT(*) FROM records WHERE state = 'pending'`); n != smallFile {
		t.Errorf("%d records are pending", n)
	}
}
