package server

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"nanashi"

	"nanashi/internal/record"
	"nanashi/internal/testkit/marker"
	"nanashi/internal/workbench/document"
)

// A page calls the routes for one document as the browser does.
type page struct {
	*site
	cookie string
}

func newAloneSite(t *testing.T) (*site, string) {
	server, token := NewAlone(Options{})
	return &site{Server: server, t: t}, jsonOf(entryRequest{token})
}

func newPage(t *testing.T) page {
	s, entry := newAloneSite(t)
	return page{s, s.call("POST /api/enter", entry).want(http.StatusNoContent).cookie()}
}

func (p page) post(route string, body any) reply {
	return p.call("POST /api/document/"+route, jsonOf(body), p.cookie)
}

func (p page) examine(source document.Source, mapping string) (examinedAnswer, correctedCall) {
	p.t.Helper()
	e := decodeReply[examinedAnswer](p.post("examine", DocumentCall{Document: source, Mapping: mapping}).want(http.StatusOK))
	return e, correctedCall{DocumentCall{Document: source, Mapping: e.Mapping}, e.Result}
}

func (p page) write(call correctedCall) writtenAnswer {
	p.t.Helper()
	return decodeReply[writtenAnswer](p.post("write", call).want(http.StatusOK))
}

func example(name string) document.Source {
	return document.Source{File: succeed(os.ReadFile(filepath.Join("../../examples", name))), Extension: filepath.Ext(name)[1:]} //nolint:gosec // The project's own.
}

func TestAnUncorrectedDocumentEqualsTheCommandsOutput(t *testing.T) {
	p := newPage(t)
	engine := succeed(nanashi.New(nanashi.Options{Table: succeed(nanashi.BuiltInTable("roles"))}))
	for _, name := range []string{"note.txt", "notes.csv", "referral.docx", "result.hl7", "patients.json"} {
		_, call := p.examine(example(name), "")
		var want bytes.Buffer
		in := nanashi.Input{Reader: bytes.NewReader(call.Document.File), Format: call.Document.Extension}
		succeed(engine.WithMapping(nanashi.NewMapping([]byte(call.Mapping))).AnonymizeFiles(t.Context(), in, nanashi.Output{Writer: &want}))
		if got := p.write(call); !bytes.Equal(got.File, want.Bytes()) {
			t.Errorf("%s:\n%q\nwant\n%q", name, got.File, want.Bytes())
		}
	}
}

func TestCorrectionsOutrankTheMachineAndOnlyWritingGrowsTheMapping(t *testing.T) {
	p := newPage(t)
	e, call := p.examine(document.Source{Text: "山田太郎さんは2024年3月5日に入院。山田太郎さんは退院。"}, "")
	if strings.Contains(e.Mapping, "山田") || len(e.Result.Spans[0]) != 3 {
		t.Fatalf("got %+v", e)
	}
	call.Result.Spans[0] = e.Result.Spans[0][:2]
	preview := decodeReply[previewAnswer](p.post("preview", call).want(http.StatusOK)).Outputs[0].Text
	written := p.write(call)
	if written.Text != preview || strings.Count(preview, "山田太郎") != 1 || written.Rows != 2 {
		t.Errorf("previewed %s, wrote %+v", preview, written)
	}
	if call.Mapping = written.Mapping; p.write(call).Mapping != written.Mapping {
		t.Error("copying twice has grown the mapping")
	}
	_, next := p.examine(document.Source{Text: "山田さんが再診。"}, written.Mapping)
	if tag, _, _ := strings.Cut(preview, "さん"); p.write(next).Text != tag+"さんが再診。" {
		t.Errorf("%s, then %s", preview, p.write(next).Text)
	}
}

func TestASavedMappingTellsItsTable(t *testing.T) {
	p := newPage(t)
	_, call := p.examine(document.Source{Text: "鈴木一郎医師が山田太郎さんに説明。"}, "")
	for _, call.Table = range tableOfOperation {
		if got := decodeReply[mappingAnswer](p.post("mapping", mappingCall{p.write(call).Mapping}).want(http.StatusOK)); got != (mappingAnswer{2, call.Table}) {
			t.Errorf("%s: got %+v", call.Table, got)
		}
	}
	call.Table = "roles"
	call.Mapping, call.Table = p.write(call).Mapping, "tags"
	p.post("write", call).wantProblem(http.StatusUnprocessableEntity, "mapping-not-continued")
}

func TestAMarkIsFoundInOtherRowsButJoinsNobodyThere(t *testing.T) {
	p := newPage(t)
	source := document.Source{File: []byte("患者ID,所見\n1001,山田太郎さんは、ぽんぽこと来院した。\n1002,鈴木花子さんも、ぽんぽこと来院した。\n"), Extension: "csv"}
	e, call := p.examine(source, "")
	found := decodeReply[occurrences](p.post("occurrences", occurrencesCall{source, markedString{3, 8, 12, record.Name}}).want(http.StatusOK))
	if !slices.Equal(e.Records, []int{0, 2, 4}) || len(found.Spans[5]) != 1 {
		t.Errorf("got %v and %+v", e.Records, found)
	}
	call.Result.Spans[5][0].With = record.Place{Field: 4}
	p.post("preview", call).wantProblem(http.StatusUnprocessableEntity, "person-elsewhere")
}

func TestDocumentsAreRefusedWithoutTheirText(t *testing.T) {
	p := newPage(t)
	for code, source := range map[string]document.Source{
		"empty-document":     {},
		"document-too-long":  {Text: marker.Both + strings.Repeat("あ", document.MaxCharacters)},
		"file-too-large":     {File: make([]byte, document.MaxFileBytes+1)},
		"wrong-encoding":     {File: []byte(marker.Latin + "\x8eR\x93c"), Extension: "txt"},
		"unsupported-file":   {File: []byte(marker.Both), Extension: marker.Latin},
		"bad-file":           {File: []byte("PK\x03\x04" + marker.Both), Extension: "docx"},
		"secret-as-document": {Text: strings.ReplaceAll(emptyMapping, `\r\n`, "\n") + marker.Both},
	} {
		r := p.post("examine", DocumentCall{Document: source})
		if got := decodeReply[Problem](r); got.Code != code || marker.Find(r.Body.String()) != "" {
			t.Errorf("want %s, got %+v", code, got)
		}
	}
}

func TestADocumentIsStoredNowhere(t *testing.T) {
	s := newSite(t, Options{})
	s.addUser("aoi", false)
	p := page{s, s.signIn("aoi")}
	rows := func() (counts []int) {
		db := s.place.SQL(t)
		defer db.Close() //nolint:errcheck // Only read.
		for _, table := range s.place.Tables(t) {
			var n int
			succeed(0, db.QueryRowContext(t.Context(), `SELECT count(*) FROM `+table).Scan(&n))
			counts = append(counts, n)
		}
		return counts
	}
	book := excelize.NewFile()
	succeed(0, book.SetSheetCol("Sheet1", "A1", &[]string{"所見", marker.Both + "さんが来院。"}))
	workbook := document.Source{File: succeed(book.WriteToBuffer()).Bytes(), Extension: "xlsx"}
	before := rows()
	// Temporary files are removed at once, so only a missing folder shows that none is made.
	missing := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	for _, source := range []document.Source{{Text: marker.Both + "さんが来院。"}, example("referral.docx"), example("notes.csv"), workbook} {
		_, call := p.examine(source, "")
		p.post("preview", call).want(http.StatusOK)
		written := p.write(call)
		s.call("POST /api/reveal", jsonOf(revealRequest{Text: written.Text, Mapping: written.Mapping}), p.cookie).want(http.StatusOK)
	}
	if after := rows(); !slices.Equal(after, before) {
		t.Errorf("the tables had %v rows, and have %v", before, after)
	}
	left := s.logged.String()
	for _, file := range succeed(filepath.Glob(filepath.Join(s.place.Folder, "*"))) {
		content, _ := os.ReadFile(file) //nolint:gosec // The test's own. A folder has no content.
		left += string(content)
	}
	if found := marker.Find(left); found != "" {
		t.Errorf("the workspace or the log has %s", found)
	}
}

func TestAloneAdmitsOneBrowserToThePageOnly(t *testing.T) {
	s, entry := newAloneSite(t)
	const examine, body = "POST /api/document/examine", `{"document":{"text":"a"}}`
	s.call(examine, body).wantProblem(http.StatusUnauthorized, "signed-out")
	s.call("POST /api/enter", `{"token":"wrong"}`).wantProblem(http.StatusForbidden, "bad-link")
	entered := s.call("POST /api/enter", entry).want(http.StatusNoContent)
	cookie := entered.cookie()
	if c := entered.Result().Cookies()[0]; !c.HttpOnly || c.SameSite != http.SameSiteStrictMode || strings.Contains(entry, c.Value) {
		t.Errorf("the cookie is %+v", c)
	}
	s.call("POST /api/enter", entry).wantProblem(http.StatusForbidden, "bad-link")
	s.call("POST /api/enter", entry, cookie).want(http.StatusNoContent)
	s.call(examine, body, cookie).want(http.StatusOK)
	s.call(examine, body, cookie, "Host: other.example").wantProblem(http.StatusMisdirectedRequest, "wrong-host")
	s.call(examine, body, cookie, "Origin: http://localhost:9").wantProblem(http.StatusForbidden, "cross-origin")
	for _, other := range []string{"GET /api/projects", "POST /api/sign-in", "POST /api/anonymize", "GET /metrics", "GET /readyz"} {
		s.call(other, "", cookie).want(http.StatusNotFound)
	}
	index := s.call("GET /", "").want(http.StatusOK)
	if !strings.Contains(index.Body.String(), "data-alone") || index.Header().Get("Content-Security-Policy") != securityHeaders["Content-Security-Policy"] {
		t.Errorf("got %v %s", index.Header(), index.Body)
	}
}
