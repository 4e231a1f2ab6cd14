package jobs_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"nanashi/internal/fault"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/testkit/storetest"
	"nanashi/internal/workbench/ingest"
	"nanashi/internal/workbench/jobs"
	"nanashi/internal/workbench/project"
	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/desk"
)

// A bench is a project with jobs running on it.
type bench struct {
	*testing.T
	ctx     context.Context
	store   *store.Store
	ingest  *ingest.Service
	release *release.Service
	runner  *jobs.Runner
	project int64
	place   storetest.Place
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newBench(t *testing.T) *bench {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), 40*time.Second)
	place := storetest.NewPlace(t)
	st := place.Open(t)
	cache := project.NewCache(st, nil)
	b := &bench{T: t, ctx: ctx, place: place, store: st, ingest: ingest.New(st), release: release.New(st, cache), project: must(st.CreateProject(ctx, store.Local, "p")).ID}
	b.runner = must(jobs.Start(ctx, st, cache, b.ingest, 2))
	t.Cleanup(func() { b.runner.Stop(); cancel() })
	return b
}

func file(path, content string) ingest.File {
	return ingest.File{Path: path, Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(content)), nil }}
}

func (b *bench) wait() map[review.State]int {
	b.Helper()
	if err := b.runner.Wait(b.ctx, b.project, nil); err != nil {
		b.Fatal(err)
	}
	return must(b.store.Project(b.ctx, store.Local, b.project)).Counts
}

// imports wants the counts "added present changed".
func (b *bench) imports(want string, settings ingest.Settings, files ...ingest.File) store.Import {
	b.Helper()
	done := must(b.ingest.Import(b.ctx, store.Local, b.project, files, settings))
	if got := fmt.Sprint(done.Added, done.Present, done.Changed); got != want {
		b.Fatalf("got %+v, want %s", done, want)
	}
	return done
}

func (b *bench) exported() string {
	b.wait()
	var out bytes.Buffer
	must(b.release.Export(b.ctx, store.Local, b.project, true, &release.Download{To: &out}))
	return out.String()
}

func (b *bench) exports(want string) {
	b.Helper()
	if got := b.exported(); got != want {
		b.Fatalf("exported %q, want %q", got, want)
	}
}

func rows(n int) string {
	var all strings.Builder
	all.WriteString("患者ID,所見\n")
	for i := range n {
		fmt.Fprintf(&all, "%08d,著変なし\n", 10000+i/2)
	}
	return all.String()
}

var plain ingest.Settings

func TestContentIdentity(t *testing.T) {
	b := newBench(t)
	b.imports("3 0 0", plain, file("a.csv", "患者ID,所見\n1001,良好\n1001,良好\n1002,\"頭痛\n発熱\"\n"))
	b.imports("0 3 0", plain, file("b.tsv", "所見\t患者ID\r\n\"頭痛\r\n発熱\"\t1002\r\n良好\t1001\r\n良好\t1001\r\n"))
	b.exports("患者ID,所見\n[ID-000001],良好\n[ID-000001],良好\n[ID-000002],\"頭痛\n発熱\"\n")
	b.imports("3 0 0", plain, file("x.txt", "良好"), file("y.txt", "良好"), file("y.txt", "良好"))
	b.imports("0 1 0", plain, file("x.md", "良好\r\n"))
	b.imports("1 0 0", plain, file("a.jsonl", `{"ok":true,"n":"x"}`))
	b.imports("1 1 0", plain, file("a.jsonl", `{"n":"x","ok":false}`+"\n"+`{"n":"x","ok":true}`))
}

func TestKeyColumn(t *testing.T) {
	b := newBench(t)
	const first = "文書番号,所見\nA1,良好\nA2,頭痛\n"
	b.imports("2 0 0", plain, file("a.csv", first))
	b.imports("0 2 0", ingest.Settings{Key: "文書番号"}, file("a.csv", first))
	b.imports("1 1 1", plain, file("b.csv", "文書番号,所見\nA1,良好\nA2,発熱\nA3,頭痛\n"))
	if done := b.imports("0 0 0", plain, file("c.csv", "文書番号,所見\nA7,良好\nA7,発熱\n")); !strings.Contains(done.Files[0].Error, "line 2 and line 3") {
		t.Errorf("got %+v", done)
	}
	if _, err := b.ingest.Import(b.ctx, store.Local, b.project, []ingest.File{file("a.csv", first)}, ingest.Settings{Key: "番号"}); !fault.Is(err, fault.Invalid) {
		t.Errorf("a misspelt key gave %v", err)
	}
}

func TestFileThatFailsLate(t *testing.T) {
	b := newBench(t)
	if done := b.imports("0 0 0", plain, file("a.csv", rows(1500)+"1,\xff\n")); done.State != store.ImportFailed || !strings.Contains(done.Files[0].Error, "line 1502") {
		t.Errorf("got %+v", done)
	}
}

func TestResume(t *testing.T) {
	b := newBench(t)
	// The second file fails between its check and its storing, while the first one's last batch is still open.
	opened := 0
	files := []ingest.File{file("a.csv", rows(700)), {Path: "copy/a.csv", Open: func() (io.ReadCloser, error) {
		if opened++; opened == 2 {
			return nil, errors.New("unplugged")
		}
		return file("", rows(2)).Open()
	}}}
	_, err := b.ingest.Import(b.ctx, store.Local, b.project, files, plain)
	before := must(b.store.Imports(b.ctx, store.Local, b.project))[0]
	if err == nil || before.State != store.ImportInterrupted || before.Added == 0 || before.Added == 700 {
		t.Fatalf("got %v and %+v", err, before)
	}
	if after := b.imports("700 2 0", plain, files...); after.ID != before.ID {
		t.Errorf("import %d did not go on", before.ID)
	}
	want := "患者ID,所見\n"
	for i := range 700 {
		want += fmt.Sprintf("[ID-%06d],著変なし\n", 1+i/2)
	}
	b.exports(want)
}

func TestUpload(t *testing.T) {
	b := newBench(t)
	// The empty cells take the file over a chunk's edge.
	id := must(b.store.AddUpload(b.ctx, store.Local, b.project, "a.csv", strings.NewReader("氏名,所見\n真壁 千景,"+strings.Repeat(" ", 1<<20)+"\n橋本 一,良好\n")))
	if preview := must(b.ingest.Preview(b.ctx, store.Local, b.project, id, ingest.PreviewOrder{})); len(preview.Rows) != 2 || preview.Rows[1][0] != "橋本 一" || preview.Columns[0].Treatment != "NAME" {
		t.Errorf("got %+v", preview)
	}
	must(b.ingest.ImportUploads(b.ctx, store.Local, b.project, ingest.Order{Uploads: []int64{id}}))
	if counts := b.wait(); counts[review.Automatic] != 1 || counts[review.Pending] != 1 {
		t.Errorf("got %v", counts)
	}
	if _, err := b.store.Uploads(b.ctx, store.Local, b.project, []int64{id}); !fault.Is(err, fault.NotFound) {
		t.Errorf("the upload is still there: %v", err)
	}
}

func (b *bench) confirmNext(edit func(*review.Result)) *desk.Review {
	b.wait()
	r := must(desk.New(b.store, b.release).Next(b.ctx, store.Local, b.project, nil)).Review
	edit(&r.Result)
	if err := b.store.Confirm(b.ctx, store.Local, b.project, r.ID, review.Draft{Version: r.Version, Result: r.Result}); err != nil {
		b.Fatal(err)
	}
	return r
}

func TestUndo(t *testing.T) {
	b := newBench(t)
	first := b.imports("2 0 0", plain, file("a.csv", "患者ID,氏名,所見\n1001,林檎,良好\n1001,橋本,林檎を食べた\n"))
	second := b.imports("0 1 0", plain, file("b.csv", "患者ID,氏名,所見\n1001,橋本,林檎を食べた\n"))
	b.confirmNext(func(*review.Result) {})
	if got := b.exported(); strings.Contains(got, "林檎") {
		t.Fatalf("the subject's name is in %q", got)
	}
	if _, err := b.store.UndoImport(b.ctx, store.Local, b.project, first.ID, false); !fault.Is(err, fault.Conflict) {
		t.Fatalf("got %v", err)
	}
	must(b.store.UndoImport(b.ctx, store.Local, b.project, first.ID, true))
	b.exports("患者ID,氏名,所見\n[ID-000001],[氏名1],林檎を食べた\n")
	if removed := must(b.store.UndoImport(b.ctx, store.Local, b.project, second.ID, false)); removed != 1 {
		t.Errorf("removed %d", removed)
	}
}

func TestChangeColumn(t *testing.T) {
	b := newBench(t)
	treat := func(as record.Treatment) ingest.Settings {
		return ingest.Settings{Columns: map[string]record.Treatment{"備考": as}}
	}
	b.imports("1 0 0", treat(record.Keep), file("a.csv", "所見,備考\n経過良好,電話 090-0000-1234\n"))
	b.confirmNext(func(r *review.Result) { r.Spans[0] = []record.Span{{End: 2, Label: record.Name}} })
	if reopened := must(b.release.ChangeColumns(b.ctx, store.Local, b.project, must(treat(record.FreeText).Rules()))); reopened != 1 || b.wait()[review.Pending] != 1 {
		t.Fatalf("reopened %d: %v", reopened, b.wait())
	}
	b.confirmNext(func(*review.Result) {})
	b.exports("所見,備考\n[氏名1]良好,電話 [電話1]\n")
	b.imports("0 1 0", treat(record.Drop), file("a.csv", "所見,備考\n経過良好,電話 090-0000-1234\n"))
	b.exports("所見,備考\n[氏名1]良好,電話 [電話1]\n")
	b.imports("1 0 0", plain, file("b.csv", "所見,備考\n頭痛,なし\n"))
	if columns := must(b.store.Columns(b.ctx, store.Local, b.project)); len(columns) != 3 || columns[2].Treatment != record.Drop {
		t.Errorf("got %+v", columns)
	}
}
