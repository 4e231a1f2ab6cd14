package e2e

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"nanashi/internal/store"
	"nanashi/internal/workbench/ingest"
	"nanashi/internal/workbench/release/manifest"
)

// foreign matches an English phrase, a flag, a raw detail or a placeholder that was not filled.
var foreign = regexp.MustCompile(`[a-z]{2,} [a-z]{2,}|--[a-z]|\w=\w|openapi|\{\w+\}`)

// waitJapanese waits for the words, and for none of another kind beside them.
func (b *tab) waitJapanese(selector string, words ...string) {
	b.t.Helper()
	for _, each := range words {
		b.waitText(selector, each)
	}
	if text := b.text(selector); foreign.MatchString(text) {
		b.t.Errorf("%q is not Japanese, in: %s", foreign.FindString(text), text)
	}
}

func TestCausesAreInTheReadersLanguage(t *testing.T) {
	s := newSite(t)
	const shiftJIS = "ID\r\n\x8c\x6f\x89\xdf\r\n"
	const message = "MSH|^~\\&|A|B|C|D|20260401||ORU^R01|1|P|2.5\rPID|1||30000001\r"
	project := s.addProject("記録", "note.txt", "経過は良好。")
	var files []ingest.File
	for name, content := range map[string]string{"a.csv": shiftJIS, "b.jsonl": "{\"text\":\"良好\"}\n{\"n\":NaN}\n", "c.hl7": message + "MSH|^^^^|A\r", "d.rtf": "text"} {
		files = append(files, ingest.File{Path: name, Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(content)), nil }})
	}
	imported, err := s.Ingest.Import(t.Context(), store.Local, project, files, ingest.Settings{})
	check(t, err)
	for _, file := range imported.Files {
		if file.Name == "a.csv" && !strings.HasPrefix(file.Error, "line 2: not utf-8 text: pass --encoding cp932") {
			t.Errorf("the command line would say %q", file.Error)
		}
	}
	admin := s.addUser("管理花子", true)
	s.addUser("確認太郎", false)
	check(t, s.Store.SetMember(t.Context(), store.Local, project, "確認太郎", store.Reviewer))
	b := s.signIn(admin)
	b.speak("ja")

	b.visit(projectPage(project, "import"))
	b.wait("tbody details")
	b.until(`[...document.querySelectorAll("tbody details")].every(each => each.open = true)`)
	b.waitJapanese("tbody", "2行目は、この文字コードでは読めません。「文字コード」で", "2行目：JSON では使えない値", "3行目：MSH-2 に", ".rtf のファイルには対応していません。.docx か")
	b.screenshot("language-import-ja")
	b.speak("en")
	b.waitText("tbody", "Line 2 cannot be read in this encoding. Choose another under Encoding")
	b.speak("ja")

	// An earlier version stored the message alone.
	_, err = s.place.SQL(t).ExecContext(t.Context(), `UPDATE import_files SET error = 'line 9: not valid JSON' WHERE name = 'b.jsonl'`)
	check(t, err)

	b.visit("/document")
	b.upload(".document-drop input[type=file]", "a.csv", []byte(shiftJIS))
	b.waitJapanese("[role=alert]", "2行目は、この文字コードでは読めません。")

	b.visit("/audit")
	b.waitJapanese("tbody", "確認太郎、確認担当者", "確認太郎、一般ユーザー", "取り込み番号 2")
	b.screenshot("language-audit-ja")
	b.fill("[name=record]", "山田")
	b.click(".audit-filter [type=submit]")
	b.waitJapanese("[role=alert]", "数字で入力してください。")

	b.visit(projectPage(project, "import"))
	b.waitText("tbody", "以前のバージョンが記録した原因：line 9: not valid JSON")
}

func TestTheReportIsInThePagesTimeZone(t *testing.T) {
	s := newSite(t)
	project := s.addProject("ward", "a.csv", "patient_id,date\n30000001,2026-04-01\n")
	b := s.signIn(s.addUser("kanri", true))
	moveTo := func(zone string) {
		_, err := chromedp.Call(b.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: zone})
		check(t, err)
	}
	moveTo("Asia/Kathmandu")
	b.visit(projectPage(project, "export"))
	b.wait("[name=download]:enabled")
	b.waitGone(".loading-state")
	_, zipped := b.download("[name=download]")
	archive, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
	check(t, err)
	if report, err := fs.ReadFile(archive, manifest.ReportName); !bytes.Contains(report, []byte("05:45)")) {
		t.Errorf("the release's report is in another zone: %v", err)
	}
	moveTo("Asia/Kolkata")
	if _, report := b.download("[name=report]"); !bytes.Contains(report, []byte("05:30)")) {
		t.Error("the report that was downloaded later is in another zone")
	}
}
