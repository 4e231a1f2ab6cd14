package jobs_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"

	"nanashi/internal/fault"
	"nanashi/internal/replace"
	"nanashi/internal/store"
	"nanashi/internal/workbench/ingest"
)

func cp932(text string) string { return must(japanese.ShiftJIS.NewEncoder().String(text)) }

// windowsZip takes names and contents in turn.
func windowsZip(files ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := 0; i < len(files); i += 2 {
		must(io.WriteString(must(w.CreateHeader(&zip.FileHeader{Name: cp932(files[i]), NonUTF8: true, Method: zip.Deflate})), files[i+1]))
	}
	must(0, w.Close())
	return out.String()
}

func (b *bench) upload(name, content string) int64 {
	return must(b.store.AddUpload(b.ctx, store.Local, b.project, name, strings.NewReader(content)))
}

// surveys wants each file's name, and a mark on those that are garbled (?) or otherwise unreadable (!).
func (b *bench) surveys(want string, order ingest.Order) ingest.Survey {
	b.Helper()
	survey := must(b.ingest.Survey(b.ctx, store.Local, b.project, order))
	var got []string
	for _, f := range survey.Files {
		if f.Garbled {
			f.Name += "?"
		} else if f.Problem != nil {
			f.Name += "!"
		}
		got = append(got, f.Name)
	}
	if strings.Join(got, " ") != want {
		b.Fatalf("got %q, want %q", got, want)
	}
	return survey
}

func (b *bench) importsOrder(want string, order ingest.Order) store.Import {
	b.Helper()
	id := must(b.ingest.ImportUploads(b.ctx, store.Local, b.project, order)).ID
	b.wait()
	done := must(b.store.Import(b.ctx, store.Local, b.project, id))
	if got := fmt.Sprint(done.Added, done.Present, done.Changed); got != want || done.Expected != done.Added+done.Present+done.Changed {
		b.Fatalf("got %+v, want %s", done, want)
	}
	return done
}

func TestAZipGivesWhatItsFolderGives(t *testing.T) {
	b := newBench(t)
	table, note := cp932("患者ID,所見\n1001,良好\n1002,頭痛\n"), "経過は良好。"
	zipped := b.upload("記録.zip", windowsZip(`記録\一覧表.csv`, table, `記録\外来\紹介状.txt`, note, `記録\Thumbs.db`, "\x00",
		`記録\図.pdf`, "%PDF-1.7", `記録\鍵.txt`, string(replace.NewKeyFile()), `記録\不要.txt`, "不要"))
	order := ingest.Order{Uploads: []int64{zipped}}
	choose := func(upload int64, entry int, encoding string) {
		order.Files = append(order.Files, ingest.FileChoice{FileID: ingest.FileID{Upload: upload, Entry: entry}, Encoding: encoding, LeaveOut: encoding == ""})
	}
	b.surveys("記録.zip?", order)
	choose(zipped, 0, "sjis")
	choose(zipped, 5, "")
	b.surveys("記録/一覧表.csv? 記録/外来/紹介状.txt 記録/図.pdf! 記録/鍵.txt!", order)
	choose(zipped, 1, "cp932")
	if survey := b.surveys("記録/一覧表.csv 記録/外来/紹介状.txt 記録/図.pdf! 記録/鍵.txt!", order); survey.Clutter != 1 || len(survey.Files[0].Headers) != 2 {
		t.Errorf("got %+v", survey)
	}
	if preview := must(b.ingest.Preview(b.ctx, store.Local, b.project, zipped, ingest.PreviewOrder{Entry: 2, NamesEncoding: "cp932"})); preview.Rows[0][0] != note {
		t.Errorf("got %+v", preview)
	}
	if _, err := b.ingest.Preview(b.ctx, store.Local, b.project, zipped, ingest.PreviewOrder{Entry: 6, NamesEncoding: "cp932"}); err == nil {
		t.Error("a file that the zip lacks was shown")
	}
	if done := b.importsOrder("3 0 0", order); done.FileCount != 4 || done.Files[2].Name != "記録/図.pdf" || done.Files[2].Error == "" {
		t.Errorf("got %+v", done)
	}
	if _, err := b.ingest.ImportUploads(b.ctx, store.Local, b.project, order); !fault.Is(err, fault.NotFound) {
		t.Errorf("importing the upload again gave %v", err)
	}

	order = ingest.Order{Uploads: []int64{b.upload("記録/一覧表.csv", table), b.upload("記録/外来/紹介状.txt", note), b.upload("記録/.git/config", "x")}}
	choose(order.Uploads[0], 0, "cp932")
	b.importsOrder("0 3 0", order)
}

func TestAKeyColumnIsShownAndCanBeUnset(t *testing.T) {
	b := newBench(t)
	b.imports("1 0 0", ingest.Settings{Key: "Note No"}, file("a.csv", "Note No,所見\nA1,良好\n"))
	order := ingest.Order{Uploads: []int64{b.upload("b.csv", "Note No,所見\nA1,良好\nA1,発熱\n")}}
	if key := b.surveys("b.csv", order).Key; key != "Note No" {
		t.Errorf("the key is %q", key)
	}
	order.NoKey = true
	b.importsOrder("1 1 0", order)
	b.imports("1 0 0", plain, file("c.csv", "Note No,所見\nA1,頭痛\n"))
}
