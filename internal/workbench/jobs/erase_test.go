package jobs_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"nanashi/internal/fault"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/project"
	"nanashi/internal/workbench/release/rareterm"
	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/desk"
)

// erased is all that only patient 77310042 brought into the workspace.
var erased = []string{"77310042", "雲母坂", "蓮華", "090-0000-7731", "ぽぴゅ", "kkirara", "将棋の駒を飲み込み", "西雲荘", "本人の希望で保留", "ファブリー病"}

// newErasable hides the patient among enough others for pages to split, and takes
// their text into every place that can hold it.
func newErasable(t *testing.T) ward {
	b := newBench(t)
	rows := "雲母坂様を含む一覧,,\n患者ID,所見,氏名\n"
	for i := range 240 {
		rows += fmt.Sprintf("%08d,鈴木医師が説明した。経過は良好で%d回目の受診。,佐藤 一郎\n", 10000+i, i)
		if i%80 == 0 {
			rows += fmt.Sprintf("77310042,雲母坂さんは将棋の駒を飲み込み%d回目の受診。鈴木医師が090-0000-7731へ連絡。kkirara。西雲荘。ファブリー病。申送◆ぽぴゅ以上,雲母坂 蓮華\n", i)
		}
	}
	imported := b.imports("244 0 0", plain, file("77310042ほか.csv", rows), file("雲母坂.csv", "患者ID,所見\n77310042,著変なく経過している。\n"))
	b.wait()
	user := must(b.store.AddUser(b.ctx, store.Local, "ukai", "a long enough password", true))
	w := ward{b, desk.New(b.store, b.release), store.Actor{UserID: user.ID, Admin: true}, imported}
	for _, term := range []string{"kkirara", "鈴木", "出番のない職員"} {
		must(w.store.AddTerm(w.ctx, store.Local, w.project, store.Identifiers, lexicon.Entry{Term: term, Label: record.Name}))
	}
	must((project.Tables{Store: w.store}).Save(w.ctx, store.Local, w.project, "ours", "[strings]\n\"西雲荘\" = \"甲荘\"\n\"北病院\" = \"乙病院\"\n"))
	w.check((project.Tables{Store: w.store}).Use(w.ctx, store.Local, w.project, "ours"))
	must(w.store.AddUpload(w.ctx, store.Local, w.project, "next.csv", strings.NewReader(rows)))
	w.confirm(1, 1, func(_ string, candidates []record.Span) []record.Span { return candidates })
	w.confirm(2, 2, func(note string, candidates []record.Span) []record.Span {
		end := utf8.RuneCountInString(note)
		nickname := record.Span{Start: end - 5, End: end - 2, Label: record.Name, Score: 1, Reason: record.ByReviewer}
		return append(slices.DeleteFunc(candidates, nickname.Overlaps), nickname)
	})
	held := must(w.desk.Open(w.ctx, w.reviewer, w.project, 83))
	w.check(w.store.Hold(w.ctx, w.reviewer, w.project, 83, review.Draft{Version: held.Version, Result: held.Result}, "本人の希望で保留"))
	w.check(w.store.SaveModel(w.ctx, store.TrainJob{Project: w.project, Version: 1}, accepted()))
	must(w.release.CountRare(w.ctx, store.Local, w.project, true))
	must(w.store.DecideRare(w.ctx, store.Local, w.project, store.RareDecision{Status: rareterm.Accept, Terms: []string{"ファブリー病"}}))
	w.exported()
	if w.place.Database != "" {
		must(w.place.SQL(t).ExecContext(w.ctx, `ANALYZE`)) // As autovacuum does, which keeps samples.
	}
	if found := w.onDisk(erased); len(found) != len(erased) {
		t.Fatalf("before erasure the search finds only %v", found)
	}
	return w
}

func (b *bench) onDisk(texts []string) []string { return b.place.OnDisk(b, texts...) }

func TestErasedSubjectLeavesNoByte(t *testing.T) {
	w := newErasable(t)
	request := store.ErasureRequest{Subjects: []string{"nobody", "７７３１００４２"}, DryRun: true}
	planned := must(w.store.EraseSubjects(w.ctx, store.Local, w.project, request))
	if planned.Records != 4 || planned.Reviewed != 2 || !slices.Equal(planned.Unknown, []int{1}) || len(planned.Releases) != 1 || len(w.onDisk(erased)) != len(erased) {
		t.Fatalf("the dry run gave %+v", planned)
	}
	weights := string(must(w.store.ModelWeights(w.ctx, w.project, 1)))
	weights = weights[len(weights)/2:][:16]
	before := must(w.store.TrainingRecords(w.ctx, store.TrainJob{Project: w.project, Version: 9}))
	w.runner.Stop() // A training would make weights of its own.

	request.DryRun = false
	done := must(w.store.EraseSubjects(w.ctx, store.Local, w.project, request))
	if !done.Scrubbed || done.Models != 1 || done.Terms != 3 || done.Shared != 0 {
		t.Errorf("erasure gave %+v", done)
	}
	if found := w.onDisk(append(erased, weights)); len(found) > 0 {
		t.Errorf("the workspace still holds %q", found)
	}
	if models := w.models(); models.Live != 0 || !models.Training {
		t.Errorf("the models stand at %+v, want the base model and a training", models)
	}
	if err := w.store.UseModel(w.ctx, store.Local, w.project, 1); !fault.Is(err, fault.Conflict) {
		t.Errorf("going back to the destroyed version gave %v", err)
	}
	late := accepted()
	late.Removals = before.Removals
	if err := w.store.SaveModel(w.ctx, store.TrainJob{Project: w.project, Version: 9}, late); !errors.Is(err, store.ErrRecordsRemoved) {
		t.Errorf("a training that had read the subject gave %v", err)
	}
	if kept := []string{"出番のない職員", "北病院", "佐藤 一郎"}; len(w.onDisk(kept)) != len(kept) {
		t.Errorf("of %v only %v stayed", kept, w.onDisk(kept))
	}
	if out := w.exported(); strings.Count(out, "回目の受診") != 240 {
		t.Errorf("the others' export has %d records", strings.Count(out, "回目の受診"))
	}
}

func TestErasedProjectLeavesOnlyItsAuditLog(t *testing.T) {
	w := newErasable(t)
	if _, err := w.store.EraseProject(w.ctx, store.Local, w.project, "another"); !fault.Is(err, fault.Invalid) {
		t.Fatalf("the wrong name gave %v", err)
	}
	w.runner.Stop()
	if !must(w.store.EraseProject(w.ctx, store.Local, w.project, "p")) {
		t.Error("not scrubbed")
	}
	if found := w.onDisk(append(erased, "佐藤", "鈴木", "北病院", "出番のない職員")); len(found) > 0 {
		t.Errorf("the workspace still holds %q", found)
	}
	db := w.place.SQL(t)
	for _, table := range w.place.Tables(t) {
		if strings.HasPrefix(table, "river") || strings.HasPrefix(table, "audit") || slices.Contains([]string{"users", "job_runners", "goose_db_version"}, table) {
			continue
		}
		var rows int
		if w.check(db.QueryRowContext(w.ctx, `SELECT COUNT(*) FROM `+table).Scan(&rows)); rows > 0 {
			t.Errorf("%s has %d rows", table, rows)
		}
	}
}

func TestUndoingReviewedRecordsDestroysTheWeights(t *testing.T) {
	w := newWard(t, 3)
	w.confirm(1, 1, careful)
	w.check(w.store.SaveModel(w.ctx, store.TrainJob{Project: w.project, Version: 1}, accepted()))
	must(w.store.UndoImport(w.ctx, store.Local, w.project, w.imported.ID, true))
	if _, err := w.store.ModelWeights(w.ctx, w.project, 1); !fault.Is(err, fault.Conflict) {
		t.Errorf("reading the weights gave %v", err)
	}
}

func TestUndoingLeavesTheModelsThatCameBefore(t *testing.T) {
	w := newWard(t, 3)
	w.confirm(1, 1, careful)
	w.check(w.store.SaveModel(w.ctx, store.TrainJob{Project: w.project, Version: 1}, accepted()))
	later := w.imports("1 0 0", plain, file("later.csv", "患者ID,所見\nQ1,著変なく経過している。\n"))
	w.wait()
	w.confirm(4, 4, func(_ string, candidates []record.Span) []record.Span { return candidates })
	w.check(w.store.SaveModel(w.ctx, store.TrainJob{Project: w.project, Version: 2}, accepted()))
	if planned := must(w.store.PreviewUndo(w.ctx, store.Local, w.project, later.ID)); planned.Records != 1 || planned.Reviewed != 1 || planned.Models != 1 {
		t.Errorf("the preview gave %+v", planned)
	}
	must(w.store.UndoImport(w.ctx, store.Local, w.project, later.ID, true))
	must(w.store.ModelWeights(w.ctx, w.project, 1))
	if _, err := w.store.ModelWeights(w.ctx, w.project, 2); !fault.Is(err, fault.Conflict) {
		t.Errorf("reading the later weights gave %v", err)
	}
}
