package release_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"nanashi/internal/fault"
	"nanashi/internal/record"
	"nanashi/internal/replace"
	"nanashi/internal/store"
	"nanashi/internal/workbench/ingest"
	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/release/manifest"
)

const wardNotes = "患者ID,氏名,記録\nP1,勅使河原 篤,発熱なし。\nP2,山田 花子,同室の勅使河原篤と口論した。\nP3,高野 一郎,夕方に勅使河原篤と将棋を指した。\n"

func (f *fixture) stored() release.MatchPage {
	return must(f.StoredMatches(f.Context(), f.actor, f.project, release.MatchQuery{}))
}

func (f *fixture) releaseTask() store.Task {
	return must(f.store.Task(f.Context(), store.Local, f.project, store.MakingRelease))
}

// releaseAsJob does what a worker would.
func (f *fixture) releaseAsJob(choices store.TaskChoices) store.Task {
	task := must(f.StartRelease(f.Context(), store.Local, f.project, choices, nil))
	f.ok(f.WorkRelease(f.Context(), store.ReleaseJob{Project: f.project, Task: task.ID}))
	return f.releaseTask()
}

func (f *fixture) collect(id int64) ([]byte, error) {
	var zipped bytes.Buffer
	err := f.store.CollectZip(f.Context(), store.Local, f.project, id, &zipped)
	return zipped.Bytes(), err
}

func (f *fixture) rowsIn(table string) (n int) {
	db := f.place.SQL(f)
	f.ok(errors.Join(db.QueryRowContext(f.Context(), `SELECT COUNT(*) FROM `+table).Scan(&n), db.Close()))
	return n
}

func (f *fixture) wantRefusal(err error, code string) {
	f.Helper()
	if refusal, ok := errors.AsType[*fault.Error](err); !ok || refusal.Code != code {
		f.Errorf("got %v, want %s", err, code)
	}
}

func TestTheStoredListIsCurrentUntilTheProjectChanges(t *testing.T) {
	f := newFixture(t, map[string]string{"a.csv": wardNotes})
	if page := f.stored(); page.Current || page.At != 0 {
		t.Fatalf("before any sweep: %+v", page)
	}
	f.confirmUnmarked(1)
	if page := f.matches(release.MatchQuery{}); !page.Current || page.Figures.Open != 0 {
		t.Fatalf("%+v", page)
	}
	if f.export(false); !f.stored().Current {
		t.Error("a release outdated the list")
	}

	f.confirmUnmarked(2)
	if f.stored().Current {
		t.Error("the clean list is still current after a confirmation")
	}
	if task := f.releaseAsJob(store.TaskChoices{}); task.State != store.TaskFailed || task.Cause.Code != "sweep-hits" || f.rowsIn("task_parts") > 0 {
		t.Errorf("a release trusted the clean list: %+v", task)
	}

	group := f.matches(release.MatchQuery{}).Groups[0].ID
	for _, c := range []struct {
		decision store.MatchDecision
		want     store.MatchCounts
	}{{store.Cleared, store.MatchCounts{Cleared: 1}}, {store.Masked, store.MatchCounts{Masked: 1}}, {store.Undecided, store.MatchCounts{Open: 1}}} {
		f.ok(f.store.DecideMatches(t.Context(), f.actor, f.project, []string{group}, c.decision))
		page := f.stored()
		if page.Figures.Sought = 0; !page.Current || page.Figures != c.want || len(page.Groups) != c.want.Open {
			t.Errorf("%s: %+v", c.decision, page)
		}
	}
}

func TestASweepBringsBackNothingThatWasErasedMeanwhile(t *testing.T) {
	f := newFixture(t, map[string]string{"a.csv": wardNotes})
	f.confirmUnmarked(2)
	seen := f.matches(release.MatchQuery{}).Groups
	err := f.store.View(t.Context(), f.actor, f.project, store.Manager, func(v *store.View) error {
		// An erasure does this, and would then wait for the view to end.
		db := f.place.SQL(t)
		_, err := db.ExecContext(t.Context(), `DELETE FROM sweeps`)
		f.ok(errors.Join(err, db.Close()))
		f.ok(f.store.WatchForSweep(t.Context(), f.actor, f.project, false))
		return v.SaveSweep(store.Sweep{Groups: seen})
	})
	if !errors.Is(err, store.ErrRecordsRemoved) || len(f.stored().Groups) > 0 {
		t.Errorf("got %v and %+v", err, f.stored())
	}
}

func TestAReleasesZipWaitsUntilItMustGo(t *testing.T) {
	for name, c := range map[string]struct {
		then    func(*fixture) error
		refusal string
		kept    bool
	}{
		"collected": {func(f *fixture) error { return f.store.DeleteZip(f.Context(), f.actor, f.project, 1) }, "release-not-waiting", false},
		"finalised": {func(f *fixture) error { return f.store.FinaliseRelease(f.Context(), f.actor, f.project, 1) }, "release-not-waiting", false},
		"erased": {func(f *fixture) error {
			_, err := f.Erase(f.Context(), f.actor, f.project, store.ErasureRequest{Subjects: []string{"P2"}})
			if left := f.place.OnDisk(f, "と口論した"); len(left) > 0 {
				f.Errorf("the list of matches left %v", left)
			}
			return err
		}, "release-not-waiting", false},
		"undone": {func(f *fixture) error {
			_, err := f.UndoImport(f.Context(), f.actor, f.project, 1, true)
			return err
		}, "release-not-waiting", false},
		"old": {func(f *fixture) error {
			f.store.Now = func() time.Time { return time.Now().Add(5 * 24 * time.Hour) }
			return f.store.DeleteOldTasks(f.Context())
		}, "release-not-waiting", false},
		"reopened": {func(f *fixture) error {
			_, err := f.desk.Reopen(f.Context(), f.actor, f.project, 2)
			return err
		}, "release-called-back", true},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, map[string]string{"a.csv": wardNotes})
			f.confirmUnmarked(2)
			f.ok(f.judge(store.Masked))
			f.matches(release.MatchQuery{})
			task := f.releaseAsJob(store.TaskChoices{OwnKey: true})
			zipped := must(f.collect(task.Release))
			if _, mismatches, err := manifest.Verify(must(zip.NewReader(bytes.NewReader(zipped), int64(len(zipped))))); err != nil || len(mismatches) > 0 {
				t.Fatal(mismatches, err)
			}
			if plain := f.place.OnDisk(t, "nanashi-release.sha256"); len(plain) > 0 || f.rowsIn("task_parts") != 1 {
				t.Errorf("the zip is not stored, or not encrypted: %v", plain)
			}
			f.ok(c.then(f))
			_, err := f.collect(task.Release)
			if f.wantRefusal(err, c.refusal); f.rowsIn("task_parts") > 0 != c.kept {
				t.Errorf("%d parts are stored", f.rowsIn("task_parts"))
			}
		})
	}
}

func TestAKeyFileIsUsedInTheBackgroundAndNeverStored(t *testing.T) {
	f := newFixture(t, map[string]string{"a.csv": wardNotes})
	f.confirmUnmarked(1)
	key := must(replace.ParseKey(replace.NewKeyFile()))
	must(f.StartRelease(t.Context(), store.Local, f.project, store.TaskChoices{}, &key))
	for f.releaseTask().State == store.TaskRunning {
		time.Sleep(10 * time.Millisecond)
	}
	made := must(f.store.Releases(t.Context(), f.actor, f.project))
	if task := f.releaseTask(); task.State != store.TaskDone || made[0].Fingerprint != key.Fingerprint() || len(f.place.OnDisk(t, key.Secret)) > 0 {
		t.Errorf("%+v, %+v", task, made)
	}
}

func TestATaskThatLostItsProcessCanBeStartedAgain(t *testing.T) {
	f := newFixture(t, map[string]string{"a.csv": wardNotes})
	f.confirmUnmarked(1)
	first := must(f.StartRelease(t.Context(), store.Local, f.project, store.TaskChoices{}, nil))
	run := must(f.store.RunTask(t.Context(), f.project, first.ID))
	f.ok(run.Report(t.Context(), store.TaskProgress{Stage: "writing", Done: 1, Total: 3}))
	_, err := f.StartRelease(t.Context(), store.Local, f.project, store.TaskChoices{}, nil)
	if f.wantRefusal(err, "release-under-way"); f.releaseTask().Done != 1 {
		t.Errorf("%+v", f.releaseTask())
	}
	f.store.Now = func() time.Time { return time.Now().Add(2 * time.Minute) }
	f.wantRefusal(f.releaseTask().Cause, "task-broken-off")
	second := f.releaseAsJob(store.TaskChoices{})
	// The first job comes back, and must make nothing.
	f.ok(f.WorkRelease(t.Context(), store.ReleaseJob{Project: f.project, Task: first.ID}))
	if second.State != store.TaskDone || len(must(f.store.Releases(t.Context(), f.actor, f.project))) != 1 {
		t.Errorf("%+v", second)
	}
}

// BenchmarkMatchPages pages through the stored list of 100,000 records, each with a match of its own in a kept column.
func BenchmarkMatchPages(b *testing.B) {
	const records = 100_000
	var rows strings.Builder
	rows.WriteString("患者ID,電話番号,連絡\n")
	for i := range records {
		fmt.Fprintf(&rows, "P%d,090-%04d-%04[3]d,090-%04[2]d-%04[3]d\n", i, 1000+i/10000, i%10000)
	}
	f := newFixture(b, nil)
	f.readWith(map[string]string{"a.csv": rows.String()}, ingest.Settings{Columns: map[string]record.Treatment{"連絡": record.Keep}})
	began := time.Now()
	page := f.matches(release.MatchQuery{Limit: 25})
	if swept := time.Since(began); page.Figures.Open != records {
		b.Fatalf("%+v", page.Figures)
	} else {
		defer b.ReportMetric(swept.Seconds(), "s/sweep")
	}
	var pages, decisions []time.Duration
	for b.Loop() {
		began = time.Now()
		page = must(f.StoredMatches(b.Context(), f.actor, f.project, release.MatchQuery{Limit: 25, After: len(pages) * 997 % (records - 25)}))
		pages, began = append(pages, time.Since(began)), time.Now()
		f.ok(f.store.DecideMatches(b.Context(), f.actor, f.project, []string{page.Groups[0].ID}, store.Masked))
		decisions = append(decisions, time.Since(began))
	}
	for name, times := range map[string][]time.Duration{"ms/page-p95": pages, "ms/decision-p95": decisions} {
		slices.Sort(times)
		b.ReportMetric(times[len(times)*95/100].Seconds()*1000, name)
	}
}
