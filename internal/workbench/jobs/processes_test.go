package jobs_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivertype"

	"nanashi/internal/store"
	"nanashi/internal/testkit/pgtest"
	"nanashi/internal/testkit/storetest"
	"nanashi/internal/workbench/ingest"
)

// A floor is a project whose processes the test moves one step at a time.
type floor struct {
	*testing.T
	store   *store.Store
	sql     *sql.DB
	river   *river.Client[*sql.Tx]
	project int64
}

func newFloor(t *testing.T) floor {
	t.Parallel()
	place := storetest.NewPlace(t)
	st := place.Open(t)
	return floor{t, st, place.SQL(t), must(st.JobClient(&river.Config{})), must(st.CreateProject(t.Context(), store.Local, "p")).ID}
}

func (f floor) join(detector string) *store.Process {
	p := f.store.NewProcess(store.Share{Detector: detector, Jobs: 1, Lasting: true})
	f.tend(p)
	return p
}

func (f floor) tend(p *store.Process) store.Standing { return must(p.Tend(f.Context())) }

// pass lets seconds go by, in each of which only those alive give a sign of life.
func (f floor) pass(seconds int, alive ...*store.Process) {
	for range seconds {
		must(f.sql.ExecContext(f.Context(), `UPDATE job_runners SET alive_at = alive_at - 1000, steady_since = steady_since - 1000`))
		for _, p := range alive {
			f.tend(p)
		}
	}
}

func (f floor) upload() int64 {
	upload := must(f.store.AddUpload(f.Context(), store.Local, f.project, "a.txt", strings.NewReader("著変なし")))
	return must(ingest.New(f.store).ImportUploads(f.Context(), store.Local, f.project, ingest.Order{Uploads: []int64{upload}})).ID
}

// fetch hands a process the next job of reading, as River does, or returns nil.
func (f floor) fetch(p *store.Process) *rivertype.JobRow {
	fetched := must(f.river.Driver().GetExecutor().JobGetAvailable(f.Context(), &riverdriver.JobGetAvailableParams{
		ClientID: p.ID, MaxAttemptedBy: 100, MaxToLock: 1, Queue: store.ReadQueue,
	}))
	if len(fetched.Jobs) == 0 {
		return nil
	}
	return fetched.Jobs[0]
}

func (f floor) claim(p *store.Process, job *rivertype.JobRow) error {
	return p.Claim(f.Context(), job, func(context.Context) error { return nil })
}

func TestAFrozenProcessLosesItsJobAndCannotWrite(t *testing.T) {
	f := newFloor(t)
	frozen, other, id := f.join("d"), f.join("d"), f.upload()
	job := f.fetch(frozen)
	err := frozen.Claim(t.Context(), job, func(ctx context.Context) error {
		if f.pass(12, frozen, other); f.fetch(other) != nil {
			t.Error("a long job was taken from a live process")
		}
		f.pass(10, other)
		if next := f.fetch(other); next == nil || next.ID == job.ID || next.Attempt != 2 {
			t.Errorf("the job came back as %+v", next)
		}
		_, err := f.store.RunImport(ctx, f.project, id)
		return err
	})
	if !errors.Is(err, store.ErrJobLost) {
		t.Errorf("its write gave %v", err)
	}
	if back := f.tend(frozen); !back.Admitted || back.Leads || !f.tend(other).Leads {
		t.Errorf("it came back as %+v", back)
	}
}

func TestNeitherAnOutageNorAWrongClockFreesJobs(t *testing.T) {
	f := newFloor(t)
	holder, other := f.join("d"), f.join("d")
	f.upload()
	if err := holder.Claim(t.Context(), f.fetch(holder), func(context.Context) error {
		f.pass(12, holder, other)
		f.pass(60)
		f.pass(3, other) // The holder is slower to connect again.
		if f.pass(12, other, holder); f.fetch(other) != nil {
			t.Error("the job was freed after an outage")
		}
		// Only on PostgreSQL can two processes have different clocks.
		if storetest.NewPlace(t).Database != "" {
			f.store.Now = func() time.Time { return time.Now().Add(time.Hour) }
			if f.pass(3, other); f.fetch(other) != nil {
				t.Error("the job was freed by a clock that is ahead")
			}
			if !must(f.store.HasWorkers(t.Context())) {
				t.Error("the processes look dead to a clock that is ahead")
			}
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
}

func TestAJobThatNeverReachedItsProcessIsFreedAtNoCost(t *testing.T) {
	f := newFloor(t)
	p := f.join("d")
	f.upload()
	f.fetch(p)
	if f.pass(2, p); f.fetch(p) != nil {
		t.Fatal("River had no time to hand it over")
	}
	f.pass(3, p)
	if job := f.fetch(p); job == nil || job.Attempt != 1 {
		t.Errorf("got %+v", job)
	}
}

func TestAJobThatKillsEveryProcessIsGivenUp(t *testing.T) {
	f := newFloor(t)
	survivor := f.join("d")
	f.upload()
	must(f.sql.ExecContext(t.Context(), `UPDATE river_job SET max_attempts = 2`))
	for range 2 {
		if f.fetch(f.join("d")) == nil {
			t.Fatal("it was given up too soon")
		}
		f.pass(12, survivor)
	}
	if failed := must(f.store.Jobs(t.Context(), store.Local)).Failed; len(failed) != 1 || !failed[0].Discarded {
		t.Errorf("got %+v", failed)
	}
}

func TestUploadsAreReadInOrderAcrossProcesses(t *testing.T) {
	f := newFloor(t)
	a, b := f.join("d"), f.join("d")
	f.upload()
	f.upload()
	first, second := f.fetch(a), f.fetch(b)
	if one, two := f.claim(a, first), f.claim(b, second); one != nil || !errors.Is(two, store.ErrNotNow) {
		t.Fatalf("got %v and %v", one, two)
	}
	f.pass(12, b)
	first, second = f.fetch(b), f.fetch(b)
	if one, two := f.claim(b, first), f.claim(b, second); one != nil || !errors.Is(two, store.ErrNotNow) {
		t.Fatalf("after a death, got %v and %v", one, two)
	}
	must(f.sql.ExecContext(t.Context(), fmt.Sprint(`DELETE FROM river_job WHERE id = `, first.ID)))
	if err := f.claim(b, second); err != nil {
		t.Error(err)
	}
}

func TestAnotherModelIsRefusedOnlyBesideALiveProcess(t *testing.T) {
	f := newFloor(t)
	first, second := f.join("full"), f.join("fast")
	f.upload()
	if err := f.claim(second, f.fetch(second)); !errors.Is(err, store.ErrNotNow) {
		t.Errorf("it worked before it was admitted: %v", err)
	}
	if f.pass(10, second); !f.tend(second).Admitted {
		t.Fatal("a dead process kept it out")
	}
	f.tend(first)
	f.pass(1, second)
	if _, err := first.Tend(t.Context()); !store.MustStop(err) {
		t.Errorf("the one that came back got %v", err)
	}
}

func TestAnUpgradeStopsOlderProcessesFromWriting(t *testing.T) {
	f := newFloor(t)
	p := f.join("d")
	must(f.sql.ExecContext(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)`))
	_, tended := p.Tend(t.Context())
	if _, wrote := f.store.CreateProject(t.Context(), store.Local, "q"); !store.MustStop(tended) || !store.MustStop(wrote) {
		t.Errorf("got %v and %v", tended, wrote)
	}
}

// Each of an import's commits in turn takes effect without the import hearing of it.
func TestImportGoesOnAfterACommitOfUnknownOutcome(t *testing.T) {
	t.Parallel()
	database := pgtest.Database(t)
	if database == "" {
		t.Skip("only PostgreSQL can lose an answer")
	}
	const rows = 2*store.BatchRecords + 10
	relay, ctx := pgtest.NewRelay(t, database), t.Context()
	st := storetest.Place{Database: relay.URL}.Open(t)
	notes := file("notes.csv", "患者ID,所見\n"+strings.Repeat("00010001,著変なし\n", rows))
	for commit := int64(1); ; commit++ {
		id := must(st.CreateProject(ctx, store.Local, fmt.Sprint(commit))).ID
		relay.CommitsLeft.Store(commit)
		done, err := ingest.New(st).Import(ctx, store.Local, id, []ingest.File{notes}, plain)
		left := relay.CommitsLeft.Swap(0)
		stored, imports := must(st.Backlog(ctx, id)).Records, len(must(st.Imports(ctx, store.Local, id)))
		if err != nil || done.State != store.ImportDone || done.Added != rows || done.Present != 0 || stored != rows || imports != 1 {
			t.Fatalf("commit %d: got %+v, %d records in %d imports, and %v", commit, done, stored, imports, err)
		}
		if left > 0 {
			if commit < 6 {
				t.Fatal("the relay missed commits")
			}
			return
		}
	}
}
