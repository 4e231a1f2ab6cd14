package release_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"

	"nanashi/internal/format"
	"nanashi/internal/format/pdf"
	"nanashi/internal/pipeline"
	"nanashi/internal/record"
	"nanashi/internal/replace/mapping"
	"nanashi/internal/store"
	"nanashi/internal/workbench/ingest"
	"nanashi/internal/workbench/release"
)

const (
	plantedNote  = "勅使河原さんが来院。電話は090-0000-1234。HbA1c 7.2%。"
	plantedTable = "患者ID,記録\n41000007," + plantedNote + "\n41000007,勅使河原さんは軽快。\n"
	// It has no date, which a run without the project's key would shift otherwise.
	plantedMail = "From: clinic@example.org\r\nTo: desk@example.org\r\nSubject: report\r\nMessage-ID: <1@example.org>\r\n" +
		"MIME-Version: 1.0\r\nContent-Type: text/plain; charset=utf-8\r\nContent-Transfer-Encoding: 8bit\r\n\r\n" + plantedNote + "\r\n"
)

func gzipped(content string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(0, errors.Join(errorOf(io.WriteString(w, content)), w.Close()))
	return packed.String()
}

func errorOf[T any](_ T, err error) error { return err }

func inParquet(notes ...string) string {
	type row struct {
		Patient string `parquet:"患者ID"`
		Note    string `parquet:"記録"`
	}
	var rows []row
	for _, note := range notes {
		rows = append(rows, row{"41000007", note})
	}
	var file bytes.Buffer
	must(0, parquet.Write(&file, rows))
	return file.String()
}

// inPDF gives each line a page.
func inPDF(lines ...string) string {
	var file bytes.Buffer
	w := pdf.NewWriter(&file)
	for i, line := range lines {
		n := utf8.RuneCountInString(line)
		run := pdf.Run{Stretch: pdf.Stretch{End: n}, X: 50, Y: 50, Size: 10, Width: float64(len(line)+n) * 2.5, Room: 500}
		frame := must(json.Marshal(pdf.Page{Width: 595, Height: 842, Runs: []pdf.Run{run}, Length: n}))
		must(0, w.Write(record.Record{Line: i + 1, Fields: []record.Field{{Text: line}}, Frame: frame}))
	}
	must(0, w.Close())
	return file.String()
}

// textOf returns the fields of a file, whose bytes may be compressed or encoded.
func textOf(name, content string) string {
	reader := must(format.Open(name, strings.NewReader(content), format.Options{}))
	defer reader.Close() //nolint:errcheck // Only read.
	var text strings.Builder
	for rec, err := reader.Next(); !errors.Is(err, io.EOF); rec, err = reader.Next() {
		for _, field := range must(rec, err).Fields {
			text.WriteString(field.Text + "\n")
		}
	}
	return text.String()
}

func TestEachFormatIsConfirmedReleasedRevealedAndErased(t *testing.T) {
	for extension, content := range map[string]string{
		".csv.gz":  gzipped(plantedTable),
		".parquet": inParquet(plantedNote, "勅使河原さんは軽快。"),
		".pdf":     inPDF(plantedNote, "勅使河原さんは軽快。"),
		".eml":     plantedMail,
		".mbox":    "From clinic@example.org Mon Apr  1 10:00:00 2024\r\n" + plantedMail + "\r\n",
		".html":    `<!doctype html><meta charset="utf-8"><title>報告</title><p>` + strings.Replace(plantedNote, "勅使河原", "<b>勅使</b>河原", 1) + "</p>",
		".xml":     "<report><note>" + plantedNote + "</note></report>",
	} {
		t.Run(extension, func(t *testing.T) {
			t.Parallel()
			name, folder := "41000007_letter"+extension, t.TempDir()
			f := newFixture(t, map[string]string{name: content})
			var last int64
			for next := must(f.desk.Next(t.Context(), f.actor, f.project, nil)); next.Review != nil; next = must(f.desk.Next(t.Context(), f.actor, f.project, nil)) {
				last = next.Review.ID
				f.confirm(last)
			}
			written, m := f.makeRelease(release.Options{})
			path := m.Files[0].Path
			if text := textOf(path, written[path]); !strings.HasSuffix(path, extension) || strings.Contains(text, "勅使") || strings.Contains(text, "0000-1234") || !strings.Contains(text, "HbA1c 7.2%") {
				t.Errorf("%s has %q", path, text)
			}

			var anonymized, revealed, mapped bytes.Buffer
			f.ok(os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
			must(pipeline.Anonymize(t.Context(), must(f.cache.Get(t.Context(), f.project)).Tools, pipeline.Input{Paths: []string{filepath.Join(folder, name)}}, pipeline.Output{Stdout: &anonymized}))
			if anonymized.String() != written[path] {
				t.Errorf("anonymize wrote %.2000q, and the release %.2000q", &anonymized, written[path])
			}

			f.ok(f.Mapping(t.Context(), f.actor, f.project, m.Release, nil, &mapped))
			f.ok(os.WriteFile(filepath.Join(folder, path), []byte(written[path]), 0o600))
			summary := must(pipeline.Reveal(t.Context(), pipeline.Input{Paths: []string{filepath.Join(folder, path)}}, pipeline.Output{Mapping: mapping.InMemory(mapped.Bytes()), Stdout: &revealed}, ""))
			if len(summary.Failures) > 0 {
				t.Fatal(summary.Failures)
			}
			if text := textOf(path, revealed.String()); !strings.Contains(text, plantedNote) {
				t.Errorf("revealed %q: %+v", text, summary)
			}

			if found := f.place.OnDisk(t, "勅使河原", "0000-1234"); len(found) != 2 {
				t.Fatalf("only %q can be seen in the workspace, so erasure is not tested", found)
			}
			request := store.ErasureRequest{Subjects: []string{"41000007"}}
			if strings.Contains(content, plantedMail) || extension == ".xml" { // These take no subject from their path.
				request = store.ErasureRequest{Records: []int64{last}}
			}
			must(f.Erase(t.Context(), f.actor, f.project, request))
			if found := f.place.OnDisk(t, "勅使", "0000-1234"); len(found) > 0 {
				t.Errorf("erasure left %q", found)
			}
		})
	}
}

func TestTwoPDFsWithAPageInCommonKeepIt(t *testing.T) {
	f := newFixture(t, nil)
	for i, want := range []int{2, 2, 0} {
		letter := inPDF([]string{"経過は良好。", "頭痛が続く。"}[i%2], "よろしくお願いします。")
		if done := f.readWith(map[string]string{"紹介状.pdf": letter}, ingest.Settings{}); done.Added != want {
			t.Errorf("import %d added %d pages, want %d", i+1, done.Added, want)
		}
	}
}
