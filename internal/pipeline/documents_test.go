package pipeline

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io/fs"
	"strings"
	"testing"

	"nanashi/internal/detect"
	"nanashi/internal/replace"
)

func TestWordAndJSONExamplesUnderEveryTable(t *testing.T) {
	identifiers := strings.Fields("真壁 千景 まかべ ちかげ akabe 梶浦 葵 楓 鵜飼 柏木 00482913 00519377 0000-4821 0000-1234 0000-7700 月見町 1958年4月12日 1958-04-12")
	for _, name := range replace.Names() {
		source, _ := replace.Source(name)
		table, err := replace.Parse(source)
		if err != nil {
			t.Fatal(err)
		}
		for file, kept := range map[string][]string{
			"referral.docx": {"2型糖尿病", "メトホルミン500mg", "7.2%", "eGFR 58", "じょくそう", "ペニシリン", "PAGE", "ＭＳ 明朝"},
			"patients.json": {`"HbA1c": 7.20`, "メトホルミン500mg", "アムロジピン5mg"},
		} {
			var out bytes.Buffer
			in := Input{Paths: []string{"../../examples/" + file}, Jobs: 1}
			to := Output{Stdout: &out}
			if name == "surrogate" { // A random key may invent for one file a name of the other.
				to.Key = &replace.Key{Secret: "a fixed secret"}
			}
			if summary, err := Anonymize(t.Context(), NewTools(detect.Options{}, table), in, to); err != nil || len(summary.Failures) > 0 {
				t.Fatal(err, summary.Failures)
			}
			text := out.String()
			if !json.Valid(out.Bytes()) {
				text = namesAndContents(t, out.Bytes())
			}
			for _, word := range identifiers {
				if strings.Contains(text, word) {
					t.Errorf("%s under %s holds %s", file, name, word)
				}
			}
			for _, word := range kept {
				if !strings.Contains(text, word) {
					t.Errorf("%s under %s lacks %s", file, name, word)
				}
			}
		}
	}
}

func namesAndContents(t *testing.T, zipped []byte) (text string) {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		if err != nil {
			t.Fatal(err)
		}
		text += file.Name + string(content)
	}
	return text
}
