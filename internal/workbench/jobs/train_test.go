package jobs_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"nanashi/internal/detect/tagger"
	"nanashi/internal/fault"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/learning"
	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/desk"
)

// A ward is a bench whose notes end with the writer's nickname, which the built-in model misses.
type ward struct {
	*bench
	desk     *desk.Service
	reviewer store.Actor
	imported store.Import
}

const noteField = 1

func newWard(t *testing.T, notes int) ward {
	b := newBench(t)
	b.store.Chance = func(n int) int { return n - 1 } // No candidate is withheld.
	surnames := []string{"佐藤", "鈴木", "高橋", "田中", "伊藤", "渡辺", "山本", "中村"}
	syllables := []rune("赤青黄緑紫紺橙茶")
	content := "患者ID,所見\n"
	for i := range notes {
		content += fmt.Sprintf("%08d,%sさんに電話で説明した。連絡先は090-0000-%04d。予約は03-5555-%04d。食事量は%c%c以上\n",
			10000+i, surnames[i%8], 1000+i, 2000+i, syllables[i%8], syllables[i/8%8])
	}
	imported := b.imports(fmt.Sprint(notes, 0, 0), plain, file("notes.csv", content))
	b.wait()
	user := must(b.store.AddUser(b.ctx, store.Local, "ukai", "a long enough password", true))
	return ward{b, desk.New(b.store, b.release), store.Actor{UserID: user.ID, Admin: true}, imported}
}

func (w ward) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w ward) configure(change func(*review.Settings)) {
	settings := must(w.store.Settings(w.ctx, store.Local, w.project))
	change(&settings)
	w.check(w.store.SetSettings(w.ctx, store.Local, w.project, settings))
}

func (w ward) open(id int64) *review.Result {
	return &must(w.desk.Open(w.ctx, w.reviewer, w.project, id)).Result
}

// confirm decides the records from first to last, with the spans that decide makes of the candidates.
func (w ward) confirm(first, last int64, decide func(note string, candidates []record.Span) []record.Span) {
	for id := first; id <= last; id++ {
		r := must(w.desk.Open(w.ctx, w.reviewer, w.project, id))
		r.Result.Spans[noteField] = decide(r.Fields[noteField].Text, r.Result.Spans[noteField])
		w.check(w.store.Confirm(w.ctx, w.reviewer, w.project, id, review.Draft{Version: r.Version, Result: r.Result}))
	}
}

func careful(note string, candidates []record.Span) []record.Span {
	end := utf8.RuneCountInString(note)
	nickname := record.Span{Start: end - 4, End: end - 2, Label: record.Name, Score: 1, Reason: record.ByReviewer}
	return append(slices.DeleteFunc(candidates, nickname.Overlaps), nickname)
}

func careless(_ string, candidates []record.Span) []record.Span {
	return slices.DeleteFunc(candidates, func(s record.Span) bool { return s.Label == record.Name })
}

func (w ward) models() store.Models { return must(w.store.Models(w.ctx, store.Local, w.project)) }

// findings returns the stored findings of each record's note, by ID, without opening any.
func (w ward) findings() map[int64][]record.Span {
	all := map[int64][]record.Span{}
	w.check(w.store.View(w.ctx, store.Local, w.project, store.Manager, func(v *store.View) error {
		return v.Records("", func(s store.Stored) error { all[s.ID] = s.Findings[noteField]; return nil })
	}))
	return all
}

func byModel(version int64) func(record.Span) bool {
	return func(s record.Span) bool { return s.Reason == record.ByModel && s.Model == version }
}

func masksNickname(s record.Span) bool {
	const afterPhones = 45
	return s.Label == record.Name && s.Start > afterPhones && s.Score > tagger.Threshold
}

func (w ward) waitForRefresh(version int64) {
	job := store.RefreshJob{Project: w.project, Model: version, Last: math.MaxInt64}
	for len(must(w.store.Outdated(w.ctx, job))) > 0 {
		time.Sleep(20 * time.Millisecond)
	}
}

// accepted is a training's outcome without the training.
func accepted() store.Trained {
	var weights bytes.Buffer
	if err := tagger.Builtin().Save(&weights); err != nil {
		panic(err)
	}
	return store.Trained{Report: learning.Report{Accepted: true}, Weights: weights.Bytes()}
}

func TestTrainingGoesLiveRefreshesAndRollsBack(t *testing.T) {
	const confirmed, opened, last = 40, 41, 110
	w := newWard(t, last)
	w.configure(func(s *review.Settings) { s.Learning, s.TrainEvery = true, confirmed })
	held := must(w.desk.Open(w.ctx, w.reviewer, w.project, opened+1))
	w.check(w.store.Hold(w.ctx, w.reviewer, w.project, held.ID, review.Draft{Version: held.Version, Result: held.Result}, "unsure"))
	w.open(opened)
	before := w.findings()
	masked := func(findings map[int64][]record.Span) (records int) {
		for id := int64(opened + 2); id <= last; id++ {
			if slices.ContainsFunc(findings[id], masksNickname) {
				records++
			}
		}
		return records
	}
	const unopened = last - opened - 1
	if masked(before) > unopened/2 {
		t.Fatal("the built-in model finds the nickname, so there is nothing to learn")
	}

	w.confirm(1, confirmed-1, careful)
	if m := w.models(); m.Training || m.Untrained != confirmed-1 {
		t.Fatalf("one record early: %+v", m)
	}
	w.confirm(confirmed, confirmed, careful)
	if v := must(w.runner.WaitForModel(w.ctx, w.project, 1)); !v.Report.Accepted || v.Records != confirmed || w.models().Live != 1 {
		t.Fatalf("%+v, %+v", v, w.models())
	}
	w.waitForRefresh(1)
	for id, found := range w.findings() {
		if refreshed := slices.ContainsFunc(found, byModel(1)); refreshed != (id > held.ID) {
			t.Errorf("record %d refreshed: %v", id, refreshed)
		}
	}
	if spans := w.open(last).Spans[noteField]; !slices.ContainsFunc(spans, byModel(1)) || masked(w.findings()) < unopened*9/10 {
		t.Errorf("the candidates lack the version, or only %d nicknames are masked: %v", masked(w.findings()), spans)
	}

	w.check(w.store.UseModel(w.ctx, w.reviewer, w.project, 0))
	w.waitForRefresh(0)
	for id, found := range w.findings() {
		if restored := slices.Equal(found, before[id]); restored != (id != last) {
			t.Errorf("record %d has the built-in model's findings: %v", id, restored)
		}
	}
	log := must(w.store.Audit(w.ctx, store.Local, w.project, store.AuditFilter{}))
	if !slices.ContainsFunc(log, func(e store.AuditEntry) bool { return e.Action == "use-model" && e.User == "ukai" && e.Detail == "0" }) {
		t.Error("the rollback is not in the audit log")
	}
}

func TestRefusedModelNeverGoesLive(t *testing.T) {
	w := newWard(t, 40)
	w.configure(func(s *review.Settings) { s.Learning, s.TrainEvery = false, 20 })
	if _, err := w.store.StartTraining(w.ctx, w.reviewer, w.project); !fault.Is(err, fault.Conflict) {
		t.Fatalf("training on nothing: %v", err)
	}
	w.confirm(1, 40, careless)
	if m := w.models(); m.Training || m.Untrained != 40 {
		t.Fatalf("with learning off: %+v", m)
	}
	v := must(w.runner.WaitForModel(w.ctx, w.project, must(w.store.StartTraining(w.ctx, w.reviewer, w.project))))
	if v.Report.Accepted || v.Report.Trained == 0 {
		t.Fatalf("%+v", v)
	}
	if err := w.store.UseModel(w.ctx, store.Local, w.project, v.Version); !fault.Is(err, fault.Conflict) || w.models().Live != 0 {
		t.Errorf("using it: %v, %+v", err, w.models())
	}
}

func TestTrainingYieldsToARollbackAndRunsOnce(t *testing.T) {
	w := newWard(t, 2)
	w.confirm(1, 1, careful)
	w.runner.Stop()
	for range 2 {
		if version := must(w.store.StartTraining(w.ctx, store.Local, w.project)); version != 1 {
			t.Fatalf("version %d", version)
		}
	}
	if log := must(w.store.Audit(w.ctx, store.Local, w.project, store.AuditFilter{})); log[0].Action != "train-model" || log[1].Action == "train-model" {
		t.Errorf("not one training: %+v", log[:2])
	}
	w.check(w.store.UseModel(w.ctx, store.Local, w.project, 0))
	job := store.TrainJob{Project: w.project, Version: 1}
	for range 2 {
		w.check(w.store.SaveModel(w.ctx, job, accepted()))
	}
	if m := w.models(); m.Live != 0 || m.Training || len(must(w.store.ModelVersions(w.ctx, store.Local, w.project, 0))) != 1 {
		t.Errorf("%+v", m)
	}
	if set, err := w.store.TrainingRecords(w.ctx, job); !set.Done {
		t.Errorf("a rerun would train again: %v", err)
	}
}

func TestRefreshSparesARecordOpenedMeanwhile(t *testing.T) {
	w := newWard(t, 3)
	w.runner.Stop()
	w.check(w.store.SaveModel(w.ctx, store.TrainJob{Project: w.project, Version: 1}, accepted()))
	job := store.RefreshJob{Project: w.project, Model: 1, Last: math.MaxInt64}
	batch := must(w.store.Outdated(w.ctx, job))
	for i, score := range []float64{0.5, 0.99, 0.4} {
		batch[i].Model, batch[i].Findings = 1, record.Findings{nil, {{End: 2, Label: record.Name, Score: score, Reason: record.ByModel, Model: 1}}}
	}
	w.confirm(1, 1, careful)
	w.check(w.store.SaveRefreshed(w.ctx, job, batch))
	for id, found := range w.findings() {
		if refreshed := slices.ContainsFunc(found, byModel(1)); refreshed != (id != 1) {
			t.Errorf("record %d refreshed: %v", id, refreshed)
		}
	}
	for uncertainFirst, want := range map[bool]int64{false: 2, true: 3} {
		w.configure(func(s *review.Settings) { s.UncertainFirst = uncertainFirst })
		if next, _, err := w.store.NextRecord(w.ctx, w.reviewer, w.project, nil); next != want {
			t.Errorf("uncertain first %v: record %d, %v", uncertainFirst, next, err)
		}
	}
}

func TestMissesOutliveTheirRecords(t *testing.T) {
	w := newWard(t, 1)
	miss := learning.Miss{Case: 1, Document: noteField, Span: record.Span{End: 2, Label: record.Name}}
	w.check(w.store.SaveModel(w.ctx, store.TrainJob{Project: w.project, Version: 1}, store.Trained{Report: learning.Report{NewlyMissed: []learning.Miss{miss}}}))
	got := must(w.store.MissExcerpts(w.ctx, w.reviewer, w.project, 1))
	if len(got) != 1 || got[0].Text != "佐藤" || !strings.HasPrefix(got[0].After, "さんに") {
		t.Errorf("%+v", got)
	}
	if log := must(w.store.Audit(w.ctx, store.Local, w.project, store.AuditFilter{Record: 1})); len(log) != 1 || log[0].User != "ukai" {
		t.Errorf("the audit log has %+v", log)
	}
	must(w.store.UndoImport(w.ctx, store.Local, w.project, w.imported.ID, false))
	if got := must(w.store.MissExcerpts(w.ctx, w.reviewer, w.project, 1)); len(got) != 0 {
		t.Errorf("after the undo: %+v", got)
	}
}
