package jobs_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/store"
	"nanashi/internal/workbench/ingest"
)

func TestIDsThatNoIndexHoldsStayApart(t *testing.T) {
	b := newBench(t)
	// Random digits, since PostgreSQL compresses an entry before it refuses it.
	random, long := rand.New(rand.NewPCG(1, 2)), ""
	for len(long) < 9000 {
		long += fmt.Sprint(random.Uint64())
	}
	var given, want strings.Builder
	ids := []string{long + "1", long + "2", `77\u00007`, "77\ufffd7"}
	for i, id := range append(ids, ids...) {
		name, note := "", "ぽぴゅと話す。"
		if i >= len(ids) {
			name, note = "ぽぴゅ", `良好\u0000。`
		}
		fmt.Fprintf(&given, `{"患者ID":"%s","氏名":"%s","所見":"%s"}`+"\n", id, name, note)
		fmt.Fprintf(&want, "[ID-%06d]", 1+i%len(ids))
	}
	b.imports("8 0 0", plain, file("a.jsonl", given.String()))
	b.imports("0 8 0", plain, file("a.jsonl", given.String()))
	exported, got := b.exported(), ""
	for line := range strings.Lines(exported) {
		got += strings.Split(line, `"`)[3]
	}
	if got != want.String() || strings.Contains(exported, "ぽぴゅ") || strings.Count(exported, `良好\u0000。`) != len(ids) {
		t.Errorf("exported %s", exported)
	}
	erased := must(b.store.EraseSubjects(b.ctx, store.Local, b.project, store.ErasureRequest{Subjects: []string{long + "2"}, DryRun: true}))
	if erased.Records != 2 {
		t.Errorf("a long subject has %d records", erased.Records)
	}
}

func TestFilesThatShareABatchMeetEachOthersRows(t *testing.T) {
	b := newBench(t)
	const header = "文書番号,所見\n"
	b.imports("3 2 1", ingest.Settings{Key: "文書番号"}, file("a.csv", header+"A0001,良好\nA0002,頭痛\n"), file("b.csv", header+"A0002,頭痛\n"),
		file("c.csv", header+"A0002,発熱\nA0003,発熱\nA0001,良好\n"))
	b.wait()
	if summary := must(b.release.Summarize(b.ctx, store.Local, b.project, true)); summary.Files != 3 || summary.Repeated != 2 || summary.UnfinishedFiles != 0 {
		t.Errorf("got %+v", summary)
	}
}

func TestExportPassesOverALongRunOfRowsThatWerePresent(t *testing.T) {
	b := newBench(t)
	b.runner.Stop()
	const present = 4100
	numbers := func(from, to int) string {
		all := "患者ID\n"
		for i := from; i < to; i++ {
			all += fmt.Sprintf("%08d\n", i)
		}
		return all
	}
	b.imports("4100 0 0", plain, file("a.csv", numbers(1, present+1)))
	b.imports("2 4100 0", plain, file("b.csv", numbers(0, present+2)))
	batch := must(b.store.Unexamined(b.ctx, store.DetectJob{Project: b.project, First: 1, Last: 1 << 30}))
	if err := b.store.SaveFindings(b.ctx, b.project, batch); err != nil {
		t.Fatal(err)
	}
	for source, want := range map[int64]int{1: 1 + present, 2: 1 + 2} {
		var lines []int
		err := b.store.View(b.ctx, store.Local, b.project, store.Manager, func(v *store.View) error {
			return v.Exportable(source, store.Wanted{}, func(s store.Stored) error { lines = append(lines, s.Record.Line); return nil })
		})
		if err != nil || len(lines) != want || !slices.IsSorted(lines) {
			t.Errorf("source %d gave %d rows, want %d in order: %v", source, len(lines), want, err)
		}
	}
}
