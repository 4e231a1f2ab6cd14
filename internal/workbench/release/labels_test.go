package release_test

import (
	"fmt"
	"strings"
	"testing"

	"nanashi/internal/fault"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/release"
)

func (f *fixture) importLabels(lines string) release.LabelCounts {
	return must(f.ImportLabels(f.Context(), f.actor, f.project, strings.NewReader(lines), ""))
}

// spansOf lists the spans that a record opens with in its last field.
func (f *fixture) spansOf(id int64) (list string) {
	spans := f.open(id).Result.Spans
	for _, s := range spans[len(spans)-1] {
		list += fmt.Sprintf("%d-%d:%s ", s.Start, s.End, s.Label)
	}
	return strings.TrimSpace(list)
}

func TestLabelsTravelBetweenProjects(t *testing.T) {
	const same = "患者ID,記録\nP001,あの𠮷の件。\nP002,あの𠮷の件。\nP003,未読。\n"
	from := newFixture(t, map[string]string{"a.csv": same})
	from.ok(from.store.Confirm(t.Context(), from.actor, from.project, 1, from.marked(1, "あの𠮷")))
	from.ok(from.store.Confirm(t.Context(), from.actor, from.project, 2, from.marked(2, "𠮷の件")))
	written := files{}
	must(from.ExportLabels(t.Context(), from.actor, from.project, written))
	lines := written[release.LabelsFile]
	if strings.Count(lines, "\n") != 2 || !strings.Contains(lines, `"text":"あの𠮷の件。","label":[[0,3,"NAME"]]`) {
		t.Fatalf("got %s", lines)
	}
	if got := from.importLabels(lines); got != (release.LabelCounts{Skipped: 2}) {
		t.Errorf("over decisions: %+v", got)
	}
	to := newFixture(t, map[string]string{"b.csv": same})
	if got := to.importLabels(lines); got != (release.LabelCounts{Applied: 2}) || to.spansOf(1) != "0-3:NAME" || to.spansOf(2) != "2-5:NAME" {
		t.Errorf("%+v: %s and %s", got, to.spansOf(1), to.spansOf(2))
	}
	if got := to.importLabels(strings.ReplaceAll(lines, "件。", "話。")); got != (release.LabelCounts{Skipped: 2}) {
		t.Errorf("known ids with other text: %+v", got)
	}
}

func TestImportLabels(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "一つ目の所見。", "b.txt": "二つ目の所見。"})
	f.open(1)
	must(f.store.SaveDraft(t.Context(), f.actor, f.project, 2, f.marked(2, "所見")))
	const lines = `{"text":"一つ目の所見。","label":[[0,2,"ID"],[1,3,"NAME"],[2,4,"DRUG"],[4,6,"TEST"],[6,7,"IGNORE"]]}
{"text":"二つ目の所見。","label":[[0,3,"ID"]]}
{"id":7,"text":"山田太郎さんは橋本病。","label":[[7,9,"NAME"]]}
`
	if _, err := f.ImportLabels(t.Context(), f.actor, f.project, strings.NewReader(lines+"山田\n"), ""); !fault.Is(err, fault.Invalid) || strings.Contains(err.Error(), "山田") {
		t.Errorf("a faulty file: %v", err)
	}
	if got := f.importLabels(lines); got != (release.LabelCounts{Applied: 2, Added: 1, Skipped: 1}) {
		t.Errorf("got %+v", got)
	}
	if got := f.importLabels(lines); got.Added != 0 {
		t.Errorf("the second time: %+v", got)
	}
	for id, want := range map[int64]string{1: "0-3:ID 4-6:TEST", 2: "4-6:NAME", 3: "7-9:NAME"} {
		if got := f.spansOf(id); got != want {
			t.Errorf("record %d: got %s, want %s", id, got, want)
		}
	}
	if r := f.open(3); !r.Editable || r.Fields[len(r.Fields)-1].Treatment != record.FreeText {
		t.Errorf("the new record: %+v", r)
	}
	if written, _ := f.export(true); written["texts.jsonl"] == "" || strings.Contains(written["texts.jsonl"], "山田") {
		t.Errorf("imported labels unmasked what the machine finds: %q", written)
	}
}

func TestReviewersCannotExport(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "著変なし。"})
	f.confirm(1)
	reviewer := must(f.store.AddUser(t.Context(), store.Local, "reviewer", "a long enough password", false))
	f.ok(f.store.SetMember(t.Context(), store.Local, f.project, reviewer.Name, store.Reviewer))
	_, exportErr := f.Export(t.Context(), reviewer.Actor(), f.project, false, files{})
	_, labelsErr := f.ExportLabels(t.Context(), reviewer.Actor(), f.project, files{})
	_, importErr := f.ImportLabels(t.Context(), reviewer.Actor(), f.project, strings.NewReader(""), "")
	for i, err := range []error{exportErr, labelsErr, importErr} {
		if !fault.Is(err, fault.Forbidden) {
			t.Errorf("call %d: %v", i, err)
		}
	}
}
