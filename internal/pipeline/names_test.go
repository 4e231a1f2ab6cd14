package pipeline

import (
	"bytes"
	"io"
	"mime/quotedprintable"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nanashi/internal/detect"
	"nanashi/internal/replace/mapping"
)

func fileOf(t *testing.T, name, content string) Input {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Input{Paths: []string{path}, Jobs: 1}
}

func tagged(t *testing.T, in Input, wayBack *mapping.Mapping) string {
	t.Helper()
	var out bytes.Buffer
	if summary, err := Anonymize(t.Context(), NewTools(detect.Options{}, tags(t)), in, Output{Stdout: &out, Mapping: wayBack}); err != nil || len(summary.Failures) > 0 {
		t.Fatal(err, summary.Failures)
	}
	return out.String()
}

func TestANameInPartsIsRevealedInThem(t *testing.T) {
	patient := func(name string) string { return "<Patient><PatientID>48201937</PatientID>" + name + "</Patient>" }
	for content, file := range map[string]string{
		patient(`<PatientName><Last>真壁</Last><First>千景</First></PatientName>`):                                          "a.xml",
		patient(`<PatientName><Sei>真壁</Sei><Mei>千景</Mei></PatientName>`):                                                "a.xml",
		patient(`<PatientName><First>Mary</First><Middle>Ann</Middle><Last>Whitfield</Last></PatientName>`):             "a.xml",
		patient(`<PatientName><Middle>Ann</Middle><Last>Whitfield</Last><Full>Mary Ann Whitfield</Full></PatientName>`): "a.xml",
		patient(`<PatientName first="Mary" last="Whitfield"/>`):                                                         "a.xml",
		`{"patient_id":"48201937","name":{"first":"Mary","last":"Whitfield"}}` + "\n":                                   "a.jsonl",
		"patient_id,patient_name_1,patient_name_2\n48201937,Mary,Whitfield\n":                                           "a.csv",
	} {
		wayBack := mapping.InMemory(nil)
		hidden := tagged(t, fileOf(t, file, content), wayBack)
		var shown bytes.Buffer
		if _, err := Reveal(t.Context(), fileOf(t, file, hidden), Output{Stdout: &shown, Mapping: wayBack}, ""); err != nil {
			t.Fatal(err)
		}
		if shown.String() != content || strings.Contains(hidden, "Whitfield") || strings.Contains(hidden, "千景") {
			t.Errorf("%s became %s, and then %s", content, hidden, &shown)
		}
	}
}

func TestANameWrappedInAQuotationIsOnePerson(t *testing.T) {
	const reply = "ご連絡ありがとうございます。いただいた内容で承知しましたので、来週の外来で改めてご本人にお話しします。\n\n"
	for quoted, want := range map[string]string{
		"> 先日ご紹介いただきました患者の真壁\n> 千景さんについてご報告します。":                     "> 先日ご紹介いただきました患者の[氏名1]\n> さんについてご報告します。",
		"> 先日ご紹介いただきました患者の真壁 \n> 千景さんについてご報告します。":                    "> 先日ご紹介いただきました患者の[氏名1]\n> さんについてご報告します。",
		"> > 本日の説明には長女の真\n> > 壁さんも同席され、今後の方針に同意されました。":               "> > 本日の説明には長女の[氏名1]\n> > さんも同席され、今後の方針に同意されました。",
		">> I spoke with the daughter, Margaret\n> Whitfield today.": ">> I spoke with the daughter, [氏名1]\n>  today.",
		"> I spoke with the daughter, Margaret\n> Whitfield, today.": "> I spoke with the daughter, [氏名1]\n> , today.",
	} {
		_, encoded, _ := strings.Cut(strings.ReplaceAll(tagged(t, fileOf(t, "a.eml", "Subject: Re\nContent-Type: text/plain; charset=utf-8\n\n"+reply+quoted+"\n"), nil), "\r", ""), "\n\n")
		body, err := io.ReadAll(quotedprintable.NewReader(strings.NewReader(encoded)))
		if err != nil || strings.TrimSpace(string(body)) != reply+want {
			t.Errorf("got %q, want %q: %v", body, want, err)
		}
	}
}

func TestAnAttachmentIsNamedAsAFileIs(t *testing.T) {
	for _, name := range []string{"yamada_taro", "ohno_memo", "smith", "scan00123456", "discharge_summary", "visits_2024", "Progress Notes"} {
		folder, out := filepath.Dir(fileOf(t, name+".txt", "x").Paths[0]), t.TempDir()
		if _, err := Anonymize(t.Context(), NewTools(detect.Options{}, tags(t)), Input{Paths: []string{folder}, Jobs: 1}, Output{Path: out}); err != nil {
			t.Fatal(err)
		}
		files, err := os.ReadDir(out)
		if err != nil || len(files) != 1 {
			t.Fatal(files, err)
		}
		// An ID in a path takes a token.
		want := strings.Replace(files[0].Name(), "ID-000001", "ID1", 1)
		if got := tagged(t, fileOf(t, "a.eml", "Subject: Re\nContent-Disposition: attachment; filename=\""+name+".txt\"\n\nx\n"), nil); !strings.Contains(got, want) {
			t.Errorf("%s is %s as a file, and as an attachment %q", name, want, got)
		}
	}
}
