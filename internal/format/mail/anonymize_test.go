package mail_test

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nanashi/internal/detect"
	"nanashi/internal/pipeline"
	"nanashi/internal/record"
	"nanashi/internal/replace"
	"nanashi/internal/replace/mapping"
)

const examples = "../../../examples/mail"

func messagesIn(t *testing.T, folder string) (all []record.Record) {
	t.Helper()
	for _, name := range []string{"referral.eml", "replies.mbox"} {
		content, err := os.ReadFile(filepath.Join(folder, name))
		records, _, problem := readAll(string(content), "")
		if err != nil || problem != "" {
			t.Fatal(err, problem)
		}
		all = append(all, records...)
	}
	return all
}

func textsUnder(r record.Record, caption string) (all string) {
	for _, f := range r.Fields {
		if f.Column == caption {
			all += f.Text
		}
	}
	return all
}

func TestAThreadKeepsItsLinksAndPseudonymsAndIsRevealed(t *testing.T) {
	source, _ := replace.Source("tags")
	table, err := replace.Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	hidden, shown, wayBack := t.TempDir(), t.TempDir(), mapping.InMemory(nil)
	in := pipeline.Input{Paths: []string{examples}, Jobs: 1}
	summary, err := pipeline.Anonymize(t.Context(), pipeline.NewTools(detect.Options{}, table), in, pipeline.Output{Path: hidden, Mapping: wayBack})
	if err != nil || len(summary.Failures) > 0 {
		t.Fatal(err, summary.Failures)
	}
	before, after := messagesIn(t, examples), messagesIn(t, hidden)
	identifiers := strings.Fields("真壁 髙梨 久留島 makabe 48201937 takanashi@ 7C1E52AA Thackeray Wrenfield Quillfeather 2024-05-13T")
	for _, word := range identifiers {
		if strings.Contains(described(after), word) {
			t.Errorf("%s is in %s", word, described(after))
		}
	}
	if id := textsUnder(after[0], "Message-ID"); id == "" || id != textsUnder(after[1], "In-Reply-To") {
		t.Errorf("the reply does not link to %q", id)
	}
	if names := textsUnder(after[0], "Cc"); names != "[氏名3][氏名4]" {
		t.Errorf("a group and its member are %s", names)
	}
	patient, _, _ := strings.Cut(textsUnder(after[0], "Subject"), "さん")
	if reply := described(after[1:2]); strings.Count(reply, patient+"さんを拝見") != 2 {
		t.Errorf("the reply's text and HTML do not both call the patient %s: %s", patient, reply)
	}

	in.Paths = []string{hidden}
	revealed, err := pipeline.Reveal(t.Context(), in, pipeline.Output{Path: shown, Mapping: wayBack}, "")
	if err != nil || len(revealed.Failures) > 0 {
		t.Fatal(err, revealed.Failures)
	}
	for i, back := range messagesIn(t, shown) {
		for _, caption := range []string{"Date", "Message-ID", "In-Reply-To", "From address", "To address", "Cc address"} {
			if got, want := textsUnder(back, caption), textsUnder(before[i], caption); got != want {
				t.Errorf("%s is revealed as %q, not %q", caption, got, want)
			}
		}
	}
}

func TestAttachedFilesAreWrittenAsTheirOwnFormatsWriteThem(t *testing.T) {
	documents, _ := filepath.Glob("../../../examples/*.docx")
	messages, _ := filepath.Glob("../../../examples/*.hl7")
	for _, path := range []string{documents[0], messages[0]} {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		headers := "Content-Transfer-Encoding: base64\nContent-Disposition: attachment; filename=a" + filepath.Ext(path)
		records, l, problem := readAll(attached(headers, base64.StdEncoding.EncodeToString(content)), "")
		if problem != "" || len(records[0].Fields) < 3 {
			t.Fatalf("%s: %s %s", path, problem, described(records))
		}
		again, _, _ := readAll(writeAll(t, l, records), "")
		if got, want := textsUnder(again[0], records[0].Fields[1].Column), textsUnder(records[0], records[0].Fields[1].Column); got != want {
			t.Errorf("%s: got %q, not %q", path, got, want)
		}
	}
}
