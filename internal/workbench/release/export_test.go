package release_test

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/japanese"

	"nanashi/internal/fault"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/pipeline"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/review"
)

const visits = "患者ID,氏名,記録\r\n" +
	"P001,山田太郎,2024年4月1日、山田さんが来院。\r\n" +
	"P002,鈴木花子,電話は03-1234-5678。母に連絡。\r\n" +
	"P001,山田太郎,2024年5月2日、佐藤医師が山田さんを診察。2024年4月1日より改善。\r\n" +
	"P003,高橋一郎,\r\n" +
	"P001,山田太郎,佐藤医師より説明。2024年5月2日と同様。\r\n"

func workbook() string {
	book := excelize.NewFile()
	for i, row := range must(csv.NewReader(strings.NewReader(strings.ReplaceAll(visits, "P00", "Q00"))).ReadAll()) {
		_ = book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row)
	}
	return must(book.WriteToBuffer()).String()
}

func TestUnreviewedExportEqualsAnonymize(t *testing.T) {
	inputs := map[string]string{
		"visits.csv":  must(japanese.ShiftJIS.NewEncoder().String(visits)),
		"book.xlsx":   workbook(),
		"0104729.txt": "Seen today.\n",
		"calls.jsonl": `{"patient_id":"P001","n":1,"note":"Call John Smith at 555-123-4567."}` + "\n",
		"山田/山田.txt":   must(japanese.ShiftJIS.NewEncoder().String("山田太郎さんの紹介状。\n")),
		"山田/鈴木.txt":   must(japanese.ShiftJIS.NewEncoder().String("鈴木花子さんの紹介状。\n")),
	}
	f := newFixture(t, nil)
	f.read(inputs, "cp932")
	f.examine()
	got, _ := f.export(true)

	in, out := t.TempDir(), t.TempDir()
	for path, content := range inputs {
		f.ok(os.MkdirAll(filepath.Dir(filepath.Join(in, path)), 0o700))
		f.ok(os.WriteFile(filepath.Join(in, path), []byte(content), 0o600))
	}
	tools := must(f.cache.Get(t.Context(), f.project))
	summary := must(pipeline.Anonymize(t.Context(), tools.Tools, pipeline.Input{Paths: []string{in}, Encoding: "cp932"}, pipeline.Output{Path: out}))
	if summary.Files != len(inputs) || len(got) != len(inputs) || summary.Renamed != 3 {
		t.Fatalf("exported %d files; anonymize: %+v", len(got), summary)
	}
	for path, content := range got {
		if want := must(fs.ReadFile(os.DirFS(out), path)); content != string(want) {
			t.Errorf("%s:\n got %q\nwant %q", path, content, want)
		}
	}
}

func TestPreviewEqualsExport(t *testing.T) {
	f := newFixture(t, map[string]string{"visits.csv": visits})
	f.confirm(5, review.Override{Original: "佐藤", Replacement: "甲"})
	f.confirm(2)
	f.confirm(1)
	// The last to be confirmed is previewed before that.
	draft := f.marked(3)
	draft.Result.Overrides = []review.Override{{Original: "2024年4月1日", Replacement: "初診日"}}
	before := must(f.desk.Preview(t.Context(), f.actor, f.project, 3, draft.Result, nil))
	f.ok(f.store.Confirm(t.Context(), f.actor, f.project, 3, draft))

	written, _ := f.export(false)
	rows := must(csv.NewReader(strings.NewReader(written["visits.csv"])).ReadAll())
	if len(rows) != 6 || !strings.HasPrefix(rows[1][2], "初診日") || !strings.Contains(rows[3][2], "甲医師") || rows[3][2] != before[2].Text {
		t.Fatalf("previewed %q, exported %q", before[2].Text, rows)
	}
	for id, row := range rows[1:] {
		for i, output := range f.open(int64(id + 1)).Outputs {
			if output.Text != row[i] {
				t.Errorf("record %d: previewed %q, exported %q", id+1, output.Text, row[i])
			}
		}
	}
}

func TestWhatIsLeftOut(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "一つ目の所見。", "b.txt": "二つ目の所見。", "c.txt": "三つ目の所見。"})
	refused := func(unreviewed bool, code string) {
		t.Helper()
		written := files{}
		_, err := f.Export(t.Context(), f.actor, f.project, unreviewed, written)
		if e, ok := errors.AsType[*fault.Error](err); !ok || e.Code != code || len(written) > 0 {
			t.Errorf("got %v and %v, want %s", err, written, code)
		}
	}
	refused(false, "nothing-confirmed")
	f.confirm(1)
	f.ok(f.store.Hold(t.Context(), f.actor, f.project, 2, f.marked(2), "rare"))
	must(f.store.SaveDraft(t.Context(), f.actor, f.project, 3, f.marked(3, "三つ目")))

	written, summary := f.export(true)
	if want := (files{"a.txt": "一つ目の所見。", "c.txt": "[氏名1]の所見。"}); !maps.Equal(written, want) || summary.Unreviewed != 1 {
		t.Errorf("unreviewed: %v, %+v", written, summary)
	}
	f.read(map[string]string{"d.txt": "四つ目の所見。"}, "")
	refused(true, "still-detecting")
	written, summary = f.export(false)
	want := release.Summary{Confirmed: 1, Files: 1, LeftOut: release.LeftOut{Detecting: 1, Pending: 1, Held: 1}}
	if len(written) != 1 || written["a.txt"] == "" || !reflect.DeepEqual(summary, want) || !reflect.DeepEqual(must(f.Summarize(t.Context(), f.actor, f.project, false)), want) {
		t.Errorf("reviewed: %v, %+v", written, summary)
	}

	var logged []string
	for _, e := range must(f.store.Audit(t.Context(), store.Local, store.WholeLog, store.AuditFilter{})) {
		if strings.HasPrefix(e.Action, "export") {
			logged = append(logged, fmt.Sprint(e.Action, " ", e.RecordID, " ", e.Detail))
		}
	}
	if want := []string{"export 1 #2", "export-unreviewed 3 #1", "export-unreviewed 1 #1"}; !slices.Equal(logged, want) {
		t.Errorf("the log has %q", logged)
	}
}

func TestReviewersMarksReachNamesAndHeadings(t *testing.T) {
	var rows strings.Builder
	for i := range 210 {
		fmt.Fprintf(&rows, "%d,no change\n", i)
	}
	f := newFixture(t, map[string]string{"summary.csv": "row,summary\n" + rows.String() + "210,see the summary\n"})
	f.confirm(1)
	if written, _ := f.export(false); !strings.Contains(written["summary.csv"], "summary") {
		t.Fatalf("the machine alone finds the word, so this tests nothing: %q", written)
	}
	f.ok(f.store.Hold(t.Context(), f.actor, f.project, 211, f.marked(211, "summary"), "rare"))
	if written, _ := f.export(false); len(written) != 1 || strings.Contains(fmt.Sprint(written), "summary") {
		t.Errorf("got %q", written)
	}
}

func TestIDInFileNameJoinsWithRows(t *testing.T) {
	f := newFixture(t, map[string]string{"00123456.txt": "著変なし。", "00999999.txt": "変化なし。", "a.csv": "患者ID,記録\n00123456,安定\n"})
	for range 2 {
		written, _ := f.export(true)
		if written["[ID-000001].txt"] != "著変なし。" || written["[ID-000002].txt"] != "変化なし。" || !strings.Contains(written["a.csv"], "[ID-000001]") {
			t.Errorf("got %q", written)
		}
	}
}

func TestDictionariesAndTablesReachTheOutput(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "担当はkmakabeです。星見の会に参加。"})
	f.export(true) // Fills the cache.
	must(f.store.AddTerm(t.Context(), f.actor, f.project, store.Identifiers, lexicon.Entry{Term: "星見の会", Label: record.Rare}))
	const table = "[labels]\nRARE = { op = \"fixed\", text = \"○○\" }\n"
	const want = "○○に参加。"
	if got := must(f.TryTable(t.Context(), f.actor, f.project, table, "星見の会に参加。")); got.Text != want {
		t.Errorf("tried: %q", got.Text)
	}
	must(f.tables().Save(t.Context(), f.actor, f.project, "site", table))
	f.ok(f.tables().Use(t.Context(), f.actor, f.project, "site"))
	if written, _ := f.export(true); !strings.HasSuffix(written["a.txt"], want) {
		t.Errorf("exported: %q", written)
	}
}

func TestFolder(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "著変なし。"})
	export := func(path string, force bool) error {
		_, err := f.Export(t.Context(), f.actor, f.project, true, release.Folder{Path: path, Force: force, Workspace: f.place.Folder})
		return err
	}
	out := filepath.Join(t.TempDir(), "out")
	f.ok(export(out, false))
	if got := must(fs.ReadFile(os.DirFS(out), "a.txt")); string(got) != "著変なし。" {
		t.Errorf("got %q", got)
	}
	if export(out, false) == nil {
		t.Error("earlier output was overwritten")
	}
	f.ok(export(out, true))
	inside := []string{f.place.Folder, filepath.Join(f.place.Folder, "new", "out")}
	if link := filepath.Join(t.TempDir(), "link"); os.Symlink(f.place.Folder, link) == nil {
		inside = append(inside, filepath.Join(link, "out"))
	}
	for _, path := range inside {
		if err := export(path, true); err == nil || !strings.Contains(err.Error(), "inside the workspace") {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestDownloadOfSeveralFilesIsAZip(t *testing.T) {
	f := newFixture(t, map[string]string{"外来/a.txt": "著変なし。", "b.txt": "変化なし。"})
	var stream bytes.Buffer
	to := &release.Download{To: &stream}
	must(f.Export(t.Context(), f.actor, f.project, true, to))
	archive := must(zip.NewReader(bytes.NewReader(stream.Bytes()), int64(stream.Len())))
	if got := must(fs.ReadFile(archive, "外来/a.txt")); string(got) != "著変なし。" || len(archive.File) != 2 || to.Name != "anonymized.zip" {
		t.Errorf("%s has %q and %d files", to.Name, got, len(archive.File))
	}
}

func BenchmarkUnreviewedExport(b *testing.B) {
	for _, records := range []int{2000, 20_000} {
		b.Run(fmt.Sprint(records), func(b *testing.B) {
			var rows strings.Builder
			for i := range records {
				fmt.Fprintf(&rows, "P%06d,山田太郎,%d回目の外来。山田さんは安定。\n", i%(records/10), i)
			}
			f := newFixture(b, map[string]string{"a.csv": "患者ID,氏名,記録\n" + rows.String()})
			for b.Loop() {
				must(f.Export(b.Context(), f.actor, f.project, true, &release.Download{To: io.Discard}))
			}
		})
	}
}
