package store

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"nanashi/internal/fault"
	"nanashi/internal/workbench/account"
	"nanashi/internal/workbench/audit"
)

// A logbook is a workspace with the projects 1 and 2, and the users 1 and 2.
type logbook struct {
	testing.TB
	*Store
}

func newLogbook(t testing.TB) logbook {
	l := logbook{t, newStore(t)}
	for _, name := range []string{"ukai", "makabe"} {
		_, err := l.CreateProject(t.Context(), Local, name)
		l.ok(err)
		l.ok(l.write(t.Context(), func(t *tx) error { _, err := t.addUser(Local, name, "", false); return err }))
	}
	return l
}

func (l logbook) ok(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l logbook) views(project int64, n int) error {
	return l.writeIn(l.Context(), project, func(t *tx) (err error) {
		for i := 0; i < n && err == nil; i++ {
			err = t.audit(Actor{UserID: 1}, "view", project, int64(i+1), "")
		}
		return err
	})
}

func (l logbook) run(statements ...string) {
	l.Helper()
	for _, statement := range statements {
		_, err := l.writer.ExecContext(l.Context(), statement)
		l.ok(err)
	}
}

func (l logbook) dropGuards() {
	on := ""
	if l.postgres {
		on = " ON audit"
	}
	l.run(`DROP TRIGGER audit_refuses_update`+on, `DROP TRIGGER audit_refuses_delete`+on)
}

// recompute makes a chain consistent again, as somebody would who had changed it.
func (l logbook) recompute(project int64) {
	l.ok(l.write(l.Context(), func(t *tx) error {
		entries, err := list(t, entryInto, `SELECT `+entryColumns+` FROM audit a`+entryUser+`WHERE a.project_id = $1 ORDER BY a.id`, project)
		var head audit.Head
		for _, e := range entries {
			e.Seq = head.Seq + 1
			sum := e.Sum(head.Hash)
			head = audit.Head{Seq: e.Seq, Hash: audit.HashOf(sum)}
			err = cmp.Or(err, t.exec(`UPDATE audit SET seq = $1, hash = $2 WHERE id = $3`, e.Seq, sum, e.ID))
		}
		return cmp.Or(err, t.exec(`UPDATE audit_heads SET seq = $1, hash = $2 WHERE project_id = $3`, head.Seq, string(head.Hash), project))
	}))
}

// verify returns the problems as "project/seq damage", and the new checkpoint.
func (l logbook) verify(log int64, checkpoints ...string) (problems, checkpoint string) {
	l.Helper()
	report, err := l.VerifyAudit(l.Context(), Local, log, checkpoints)
	l.ok(err)
	var found []string
	for _, p := range report.Problems {
		found = append(found, fmt.Sprintf("%d/%d %s", p.ProjectID, p.Seq, p.Damage))
	}
	return strings.Join(found, ", "), report.Checkpoint
}

func (l logbook) export(a Actor, log int64, filter AuditFilter, to io.Writer) audit.Checkpoint {
	l.Helper()
	export, err := l.ExportAudit(l.Context(), a, log, filter)
	l.ok(err)
	checkpoint, err := export.Write(l.Context(), audit.NewJSONLines(to))
	l.ok(err)
	return checkpoint
}

func TestAuditTamperingIsFoundAndPlaced(t *testing.T) {
	const fifth = ` WHERE project_id = 1 AND seq = 5`
	const copyFifth = `INSERT INTO audit (id, project_id, seq, at, user_id, action, record_id, detail, hash) SELECT %s, 1, %d, at, 2, action, 9, '', hash FROM audit` + fifth
	l := newLogbook(t)
	l.ok(l.views(1, 9))
	l.dropGuards()
	// Leave room between the ids, and take a copy from which each case starts.
	l.run(`UPDATE audit SET id = -id`, `UPDATE audit SET id = -id * 1000`, `CREATE TABLE sound AS SELECT * FROM audit`, `CREATE TABLE sound_heads AS SELECT * FROM audit_heads`)
	for _, c := range []struct{ statements, want string }{
		{`SELECT 1`, ""},
		{`UPDATE audit SET user_id = 2` + fifth, "1/5 changed"},
		{`UPDATE audit SET at = at + 1` + fifth, "1/5 changed"},
		{`UPDATE audit SET action = 'list'` + fifth, "1/5 changed"},
		{`UPDATE audit SET record_id = 99` + fifth, "1/5 changed"},
		{`UPDATE audit SET detail = 'x'` + fifth, "1/5 changed"},
		{`UPDATE audit SET hash = NULL` + fifth, "1/5 changed"},
		{`UPDATE audit SET project_id = 2` + fifth, "1/5 removed, 2/2 inserted"},
		{`UPDATE users SET name = 'other' WHERE id = 1`, "1/2 changed"},
		{`DELETE FROM audit` + fifth, "1/5 removed"},
		{`DELETE FROM audit WHERE project_id = 1 AND seq = 1`, "1/1 removed"},
		{fmt.Sprintf(copyFifth, "id + 1", 5), "1/6 inserted"},
		{fmt.Sprintf(copyFifth, "id + 1", 6), "1/6 inserted"},
		{fmt.Sprintf(copyFifth, "id + 900001", 11), "1/11 inserted"},
		{`UPDATE audit SET id = id + 2001` + fifth, "1/5 reordered"},
		{`DELETE FROM audit WHERE project_id = 1 AND seq > 7`, "1/8 cut"},
		{`DELETE FROM audit WHERE project_id = 1`, "1/1 no-chain"},
		{`DELETE FROM audit WHERE project_id <> 2; DELETE FROM audit_heads WHERE project_id <> 2`, "0/1 no-chain, 1/1 no-chain"},
		{`DELETE FROM audit_heads WHERE project_id = 1`, "1/10 no-head"},
	} {
		l.run(`DELETE FROM audit`, `INSERT INTO audit SELECT * FROM sound`, `DELETE FROM audit_heads`, `INSERT INTO audit_heads SELECT * FROM sound_heads`,
			`UPDATE users SET name = 'ukai' WHERE id = 1`)
		l.run(strings.Split(c.statements, "; ")...)
		if got, checkpoint := l.verify(WholeLog); got != c.want || (checkpoint == "") != (got != "") {
			t.Errorf("%s: found %q, want %q, and gave the checkpoint %q", c.statements, got, c.want, checkpoint)
		}
	}
}

func TestAuditCheckpointShowsRecomputedChains(t *testing.T) {
	l := newLogbook(t)
	l.ok(l.views(1, 9))
	_, ofProject := l.verify(1)
	_, ofAll := l.verify(WholeLog)
	l.ok(l.views(1, 2))
	want := func(problems string, log int64, checkpoints ...string) {
		t.Helper()
		if got, _ := l.verify(log, checkpoints...); got != problems {
			t.Errorf("found %q, want %q", got, problems)
		}
	}
	want("", WholeLog, " "+strings.ToUpper(ofAll)+"\n", ofProject)
	l.dropGuards()
	l.run(`UPDATE audit SET user_id = 2 WHERE project_id = 1 AND seq = 5`)
	l.recompute(1)
	want("", 1)
	want("1/11 rewritten", 1, ofProject)
	want("1/11 rewritten", WholeLog) // The workspace's chain still lists the old end.
	l.run(`UPDATE audit SET detail = '' WHERE project_id = 0`)
	l.recompute(0)
	want("", WholeLog)
	want("0/3 rewritten", WholeLog, ofAll)
	l.run(`DELETE FROM audit WHERE project_id = 0 AND seq > 2`)
	l.recompute(0)
	want("0/3 cut", WholeLog, ofAll)
}

func TestAuditChainOutlivesItsProject(t *testing.T) {
	l := newLogbook(t)
	l.ok(l.views(2, 3))
	_, err := l.EraseProject(t.Context(), Local, 2, "makabe")
	l.ok(err)
	problems, checkpoint := l.verify(WholeLog)
	if entries, err := l.Audit(t.Context(), Local, WholeLog, AuditFilter{Project: 2}); problems != "" || len(entries) != 5 || err != nil {
		t.Fatalf("%q, %d entries, %v", problems, len(entries), err)
	}
	l.dropGuards()
	l.run(`DELETE FROM audit WHERE project_id = 2`, `DELETE FROM audit_heads WHERE project_id = 2`)
	if problems, _ := l.verify(WholeLog, checkpoint); problems != "2/1 no-chain" {
		t.Errorf("found %q", problems)
	}
}

func TestAuditChainsTakeConcurrentWriters(t *testing.T) {
	l := newLogbook(t)
	var writers sync.WaitGroup
	for writer := range int64(6) {
		writers.Go(func() {
			for range 10 {
				// Each names the chains in another order.
				err := l.writeUnlocked(t.Context(), func(t *tx) error {
					return cmp.Or(t.audit(Local, "view", writer%3, 1, ""), t.audit(Local, "view", (writer+1+writer/3)%3, 1, ""))
				})
				if err = cmp.Or(err, l.views(1+writer%2, entriesPerInsert+1)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	var file strings.Builder
	l.export(Local, WholeLog, AuditFilter{}, &file)
	writers.Wait()
	_, _, err := audit.CheckFile(strings.NewReader(file.String()))
	l.ok(err)
	report, err := l.VerifyAudit(t.Context(), Local, WholeLog, nil)
	if want := int64(4 + 2 + 60*(entriesPerInsert+3)); err != nil || len(report.Problems) > 0 || report.Entries != want {
		t.Errorf("%+v, %v, want %d entries", report, err, want)
	}
}

func TestAuditSearchAndExportFindWhatAScanFinds(t *testing.T) {
	l := newLogbook(t)
	random := rand.New(rand.NewPCG(1, 2))
	const start, hour = 1_600_000_000_000, 3_600_000
	for round := range int64(30) {
		l.Now = func() time.Time { return time.UnixMilli(start + (round*7+random.Int64N(60))*hour) } // A clock that also goes back.
		l.ok(l.write(t.Context(), func(t *tx) (err error) {
			for i := 0; i < 200 && err == nil; i++ {
				err = t.audit(Actor{UserID: 1 + random.Int64N(10)/9}, []string{"view", "edit"}[random.IntN(10)/9], 1+random.Int64N(10)/9, random.Int64N(50), "")
			}
			return err
		}))
	}
	l.Now = time.Now
	period := audit.Period{From: start + 50*hour, Until: start + 130*hour}
	for _, f := range []AuditFilter{{}, {User: " ＵＫＡＩ", Action: "View", Project: 1}, {User: "makabe", Action: "edit"}, {Project: 2}, {Record: 7, User: "ukai"},
		{Period: period}, {Period: audit.Period{From: period.Until}, Action: "edit"}, {Period: audit.Period{Until: period.From}, Project: 1}, {Period: audit.Period{Until: 5}}, {Action: "雲母坂"}} {
		var want, got []int64
		l.ok(l.read(t.Context(), func(t *tx) error {
			return each(t, entryInto, func(e storedEntry) error {
				if cmp.Or(account.Name(f.User), e.User) == e.User && cmp.Or(strings.ToLower(f.Action), e.Action) == e.Action && cmp.Or(f.Project, e.ProjectID) == e.ProjectID &&
					cmp.Or(f.Record, e.RecordID) == e.RecordID && e.At >= f.From && (f.Until == 0 || e.At < f.Until) {
					want = append(want, e.ID)
				}
				return nil
			}, `SELECT `+entryColumns+` FROM audit a`+entryUser+`ORDER BY a.id DESC`)
		}))
		for paged := f; ; {
			page, err := l.SearchAudit(t.Context(), Local, WholeLog, paged)
			l.ok(err)
			for _, e := range page.Entries {
				got = append(got, e.ID)
			}
			if paged.Before = page.Next; page.Next == 0 {
				break
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%+v: found %d entries, want %d", f, len(got), len(want))
		}
		var file strings.Builder
		checkpoint := l.export(Local, WholeLog, f, &file)
		if f == (AuditFilter{}) {
			want = append(want, 0) // The export's own entry.
		}
		if n, own, err := audit.CheckFile(strings.NewReader(file.String())); err != nil || int(n) != len(want) || own != checkpoint {
			t.Errorf("%+v: exported %d entries, want %d: %v", f, n, len(want), err)
		}
	}
	if exports, err := l.Audit(t.Context(), Local, WholeLog, AuditFilter{Action: "export-audit"}); err != nil || len(exports) != 10 || exports[0].Detail != "action=unknown" {
		t.Errorf("the exports are logged as %+v, %v", exports, err)
	}
}

func TestAuditOfAProjectShowsNoOther(t *testing.T) {
	l, admin := newLogbook(t), Actor{UserID: 1}
	l.ok(l.SetMember(t.Context(), Local, 1, "ukai", Admin))
	l.ok(l.views(2, 3))
	var file strings.Builder
	l.export(admin, 1, AuditFilter{Project: 2}, &file)
	if text := file.String(); strings.Count(text, `"projectId":1,`) != 4 || strings.Count(text, "\n") != 4 || strings.Contains(text, "head=") {
		t.Errorf("the export is %s", text)
	}
	if report, err := l.VerifyAudit(t.Context(), admin, 1, nil); err != nil || report.Chains != 1 || report.Entries != 4 {
		t.Errorf("%+v, %v", report, err)
	}
	_, ofAll := l.verify(WholeLog)
	if _, err := l.VerifyAudit(t.Context(), admin, 1, []string{ofAll}); !fault.Is(err, fault.Invalid) {
		t.Errorf("the workspace's checkpoint gave %v", err)
	}
	if _, err := l.SearchAudit(t.Context(), admin, WholeLog, AuditFilter{Project: 1}); !fault.Is(err, fault.Forbidden) {
		t.Errorf("the whole log gave %v", err)
	}
}

// BenchmarkAudit takes the number of entries from -benchtime, as in 1000000x.
func BenchmarkAudit(b *testing.B) {
	l := newLogbook(b)
	measure := func(unit string, work func()) {
		began := time.Now()
		work()
		b.ReportMetric(float64(time.Since(began).Microseconds())/1000, unit+"-ms")
	}
	measure("write", func() {
		for written := 0; written < b.N; written += exportedPerWrite {
			l.ok(l.writeIn(b.Context(), 1, func(t *tx) (err error) {
				for i := written; i < min(written+exportedPerWrite, b.N) && err == nil; i++ {
					err = t.audit(Actor{UserID: 1}, "export", 1, int64(i+1), "#1")
				}
				return err
			}))
		}
	})
	now := time.Now().UnixMilli()
	for unit, filter := range map[string]AuditFilter{"page": {}, "record": {Record: 1}, "rare": {User: "ukai", Action: "add-user"}, "project": {Project: 2}, "period": {Period: audit.Period{Until: now - 2*86_400_000}}} {
		measure(unit, func() { _, err := l.Audit(b.Context(), Local, WholeLog, filter); l.ok(err) })
	}
	measure("verify", func() { l.verify(WholeLog) })
	measure("export", func() { l.export(Local, WholeLog, AuditFilter{}, io.Discard) })
}
