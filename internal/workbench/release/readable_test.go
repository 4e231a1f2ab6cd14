package release_test

import (
	"fmt"
	"strings"
	"testing"

	"nanashi/internal/fault"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/testkit/storetest"
	"nanashi/internal/workbench/review/doubts"
)

// newDoubtful has 高見 as an unsure candidate, 並木 as a near miss, and 勅使河原 beyond doubt.
func newDoubtful(t *testing.T, rows ...string) *fixture {
	f := newFixture(t, nil)
	f.read(map[string]string{"notes.csv": "患者ID,氏名,本文\n" + strings.Join(rows, "\n") + "\n"}, "")
	storetest.Score(t, f.store, f.project, map[string]float64{"高見": 0.3, "並木": 0.05, "勅使河原": 0.97, "3/4": 0.3})
	return f
}

func (f *fixture) countDoubts() {
	f.ok(f.store.CountDoubts(f.Context(), f.actor, f.project))
	f.ok(doubts.Counter{Store: f.store, Projects: f.cache}.Work(f.Context(), store.DoubtJob{Project: f.project}))
}

func (f *fixture) wantDoubts(want string) {
	f.Helper()
	var got []string
	for _, d := range must(f.store.Doubts(f.Context(), f.actor, f.project, 0)).Doubts {
		var records []int64
		for _, c := range d.Contexts {
			records = append(records, c.Excerpt.Record)
		}
		got = append(got, fmt.Sprintf("%s %d/%d %v", d.Text, d.Marked, d.Records, records))
	}
	if strings.Join(got, ", ") != want {
		f.Errorf("the list is %q, want %q", got, want)
	}
}

func (f *fixture) settle(text string, readable bool) error {
	return f.store.SettleDoubt(f.Context(), f.actor, f.project, store.Settlement{Text: text, Label: record.Facility, Readable: readable})
}

// wantShown opens a record, and compares its marks and then its near misses.
func (f *fixture) wantShown(id int64, want string) {
	f.Helper()
	r := f.open(id)
	var got []string
	text := []rune(r.Fields[2].Text)
	for _, s := range r.Result.Spans[2] {
		got = append(got, string(text[s.Start:s.End])+"/"+string(s.Label))
	}
	for _, s := range r.NearMisses[2] {
		got = append(got, string(text[s.Start:s.End])+"?")
	}
	if strings.Join(got, " ") != want {
		f.Errorf("record %d shows %q, want %q", id, got, want)
	}
}

func TestASettledDoubtChangesOnlyUnopenedRecords(t *testing.T) {
	f := newDoubtful(t,
		"1,佐藤 一郎,高見から並木を見た。", "2,鈴木 花子,高見から並木を見た。", "3,田中 実,高見から並木を見た。食事は3/4。", "3,田中 実,高見から勅使河原と見た。",
		"4,高見 進,高見から返事があった。", "5,伊藤 薫,高見さんが来た。", "6,渡辺 忍,高見で休んだ。")
	f.confirm(1)
	_, err := f.store.SaveDraft(f.Context(), f.actor, f.project, 2, f.marked(2, "見た"))
	f.ok(err)
	f.countDoubts()
	// Neither people's work counts, nor a subject's own name, a name with a title, a sure one or a number.
	f.wantDoubts("高見 3/3 [3 7], 並木 0/1 [3]")

	f.ok(f.settle("高見", true))
	if written, _ := f.export(true); strings.Contains(written["notes.csv"], "高見で休んだ") || !strings.Contains(written["notes.csv"], "で休んだ") {
		t.Errorf("a record that nobody read lost its doubtful mask: %s", written)
	}
	f.ok(f.settle("並木", false))
	f.wantDoubts("")
	if err := f.settle("並木", true); !fault.Is(err, fault.Conflict) {
		t.Errorf("a masked string was left readable: %v", err)
	}
	f.wantShown(1, "高見/NAME 並木?")
	f.wantShown(2, "高見/NAME 見た/NAME 並木?")
	f.wantShown(3, "並木/FACILITY 3/4/NAME")
	f.wantShown(5, "高見/NAME")
	f.wantShown(6, "高見/NAME")
	if _, err := f.Export(f.Context(), f.actor, f.project, false, files{}); !fault.Is(err, fault.Conflict) {
		t.Errorf("the last sweep let the masked string out of a confirmed record: %v", err)
	}

	for _, s := range must(f.store.Settlements(f.Context(), f.actor, f.project, 0)).Settled {
		f.ok(f.store.UnsettleDoubt(f.Context(), f.actor, f.project, s.ID))
	}
	f.wantDoubts("高見 3/3 [3 7], 並木 0/1 [3]")
	f.wantShown(7, "高見/NAME")
}

func TestErasureTakesItsSubjectsDoubtsAndSettlements(t *testing.T) {
	f := newDoubtful(t, "1,佐藤 一郎,高見から並木を見た。", "2,鈴木 花子,並木を見た。")
	f.countDoubts()
	f.ok(f.settle("高見", true))
	must(f.store.EraseSubjects(f.Context(), f.actor, f.project, store.ErasureRequest{Subjects: []string{"1"}}))
	if left := must(f.store.Settlements(f.Context(), f.actor, f.project, 0)).Settled; len(left) > 0 {
		t.Errorf("%+v stays", left)
	}
	f.wantDoubts("並木 0/2 [2]")
}
