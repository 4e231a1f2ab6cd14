package server

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"nanashi/internal/format"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/testkit/marker"
	"nanashi/internal/workbench/ingest"
)

// A sample is a sound file: a text, or the parts of a zip.
type sample struct {
	format, extension, text string
	parts                   fs.FS
}

var markedPDF = `%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj 2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj
3 0 obj<</Type/Page/MediaBox[0 0 400 400]/Contents 4 0 R>>endobj 4 0 obj<<>>stream
BT /F 9 Tf 9 9 Td (` + marker.Latin + `) Tj ET
endstream endobj trailer<</Root 1 0 R>>
%%EOF`

func samples() []sample {
	examples := os.DirFS("../../examples")
	example := func(name string) string { return string(succeed(fs.ReadFile(examples, name))) }
	unzip := func(file string) fs.FS { return succeed(zip.NewReader(strings.NewReader(file), int64(len(file)))) }
	book := excelize.NewFile()
	succeed(0, errors.Join(book.SetSheetRow("Sheet1", "A1", &[]any{"氏名", marker.Both}), book.SetSheetRow("Sheet1", "A2", &[]any{marker.Both, 7}), book.SetSheetName("Sheet1", marker.Both)))
	return []sample{
		{format: format.Text, extension: ".txt", text: marked("@さんが来院。\n")},
		{format: format.CSV, extension: ".csv", text: marked("氏名,@\n\"@\",1\n@,2\n")},
		{format: format.TSV, extension: ".tsv", text: marked("氏名\t@\n\"@\"\t1\n@\t2\n")},
		{format: format.JSONL, extension: ".jsonl", text: marked(`{"text":"@","@":[1,true],"label":[[0,2,"NAME"]]}` + "\n")},
		{format: format.JSON, extension: ".json", text: marked(`[{"氏名":"@","@":{"n":1}}]`)},
		{format: format.Parquet, extension: ".parquet", text: markedParquet()},
		{format: format.PDF, extension: ".pdf", text: markedPDF},
		{format: format.EML, extension: ".eml", text: marked("From: @\r\nSubject: @\r\nContent-Type: text/plain; charset=utf-8\r\nContent-Transfer-Encoding: 8bit\r\n\r\n@\r\n")},
		{format: format.MBOX, extension: ".mbox", text: marked("From - Thu Jan  1 00:00:00 2026\nFrom: @\nContent-Type: text/plain; charset=utf-8\n\n@\n")},
		{format: format.HTML, extension: ".html", text: marked(`<meta charset="utf-8"><p title="@"><b>@</b><!--@--></p>`)},
		{format: format.XML, extension: ".xml", text: marked(`<?xml version="1.0" encoding="utf-8"?><a b="@"><c>@&amp;</c><![CDATA[@]]></a>`)},
		{format: format.HL7, extension: ".hl7", text: example("result.hl7")},
		{format: format.FHIR, extension: ".ndjson", text: strings.SplitAfter(example("fhir/bulk/Patient.ndjson"), "\n")[0]},
		{format: format.FHIR, extension: ".json", text: example("fhir/bundle.json")},
		{format: format.XLSX, extension: ".xlsx", parts: unzip(succeed(book.WriteToBuffer()).String())},
		{format: format.DOCX, extension: ".docx", parts: unzip(example("referral.docx"))},
		{format: format.SSMIX2, extension: ".zip", parts: succeed(fs.Sub(examples, "ssmix2"))},
	}
}

// damaged returns copies of a text with a name in place of a word, alone or with something that breaks the syntax.
func damaged(text string, words int) (texts []string) {
	for _, damage := range []string{marker.Japanese, marker.Latin, marked(`@"<@&@;\@`), marked("@\xff\x00@"), marked("\r\n@|@,@\t@\r\n")} {
		texts = append(texts, wordsReplaced(text, damage, words)...)
	}
	return append(texts, marker.Both+text, text+marker.Both, text[:len(text)/2]+marker.Both)
}

func zipped(parts map[string]string) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		succeed(succeed(archive.CreateHeader(&zip.FileHeader{Name: name})).Write([]byte(parts[name])))
	}
	succeed(0, archive.Close())
	return file.String()
}

func (s sample) damagedFiles() []string {
	if s.format == format.PDF {
		return damaged(s.text, 6) // Each file takes an instance of pdfium.
	}
	if s.parts == nil {
		return damaged(s.text, 60)
	}
	parts := map[string]string{}
	succeed(0, fs.WalkDir(s.parts, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.Contains(name, "theme") {
			parts[name] = string(succeed(fs.ReadFile(s.parts, name)))
		}
		return err
	}))
	files := damaged(zipped(parts), 8)
	for name, content := range parts {
		changed := maps.Clone(parts)
		for _, changed[name] = range damaged(content, 16) {
			files = append(files, zipped(changed))
		}
		delete(changed, name)
		changed[path.Join(path.Dir(name), marker.Both)] = content
		files = append(files, zipped(changed), zipped(map[string]string{marker.Both + "/" + name: marker.Both}))
	}
	return files
}

var digits = regexp.MustCompile(`\d+`)

// outcomeOf reads a file to its end, and returns its errors without their positions.
func outcomeOf(name, content string) string {
	options := format.Options{}
	if path.Ext(name) == ".zip" {
		options.Format = format.SSMIX2
	}
	reader, err := format.Open(name, strings.NewReader(content), options)
	skipper := format.Skipper{Reader: reader}
	if err == nil {
		defer reader.Close() //nolint:errcheck // Only read.
	}
	for err == nil {
		_, err = skipper.Next()
	}
	outcome := err.Error()
	if len(skipper.Bad) > 0 {
		outcome += skipper.Bad[0].Cause.Error()
	}
	return digits.ReplaceAllString(outcome, "")
}

// sendDamagedFiles damages files of each format in many places, and sends one for each way of failing to the routes that take files.
func (w *watch) sendDamagedFiles(t *testing.T, c clinic) {
	root := caller{c, w.open(t, c.place.Copy(t), Options{}), "root"}
	project := c.id("{project}")
	post := func(route, body string) reply {
		return root.call(c.fill(apiTarget(route), nil), body, c.cookies["root"])
	}
	// What an import says of the files and records that it left out is an error's message too.
	imports := func(order ingest.Order) (refused int) {
		for _, file := range decodeReply[ingest.Survey](root.must("POST P/imports/survey", jsonOf(order))).Files {
			w.search("import's error", path.Ext(file.Name), jsonOf(file.Problem))
		}
		id := decodeReply[store.Import](root.must("POST P/imports", jsonOf(order))).ID
		succeed(0, root.Ingest.ReadUploads(t.Context(), store.ReadJob{Project: project, Import: id}))
		for _, file := range succeed(root.Store.Import(t.Context(), store.Local, project, id)).Files {
			if w.search("import's error", path.Ext(file.Name), file.Error); file.Error != "" {
				refused++
			}
			// A storage's gaps are its files, which are listed by name as the uploads are.
			if file.Gaps != nil && path.Ext(file.Name) != ".zip" {
				w.search("import's error", path.Ext(file.Name), fmt.Sprint(file.Gaps.Places))
			}
		}
		return refused
	}
	formats := inSources(`(?m)^\t[A-Z]\w+ += layout\.[A-Z]\w+$`, "format")
	sampled := map[string]bool{}
	for _, s := range samples() {
		sampled[s.format] = true
		var order ingest.Order
		seen, files := map[string]bool{}, s.damagedFiles()
		for _, content := range files {
			name := marker.Both + s.extension
			if outcome := outcomeOf(name, content); !seen[outcome] {
				seen[outcome] = true
				order.Uploads = append(order.Uploads, root.upload(name, content))
				post(fmt.Sprintf("POST P/uploads/%d/preview", order.Uploads[len(order.Uploads)-1]), `{}`)
				for _, route := range []string{"labels", "dictionaries/identifiers/import", "dictionaries/identifiers/columns", "dictionaries/identifiers/import?columns=,NAME", "dictionaries/protected/import?column=2", "dictionaries/protected/import?list=byomei"} {
					post("POST P/"+route, content)
				}
			}
		}
		refused := imports(order)
		if t.Logf("%s: %d files, %d outcomes, %d refused", s.format, len(files), len(seen), refused); refused == 0 {
			t.Errorf("no damaged %s was refused", s.format)
		}
	}
	if len(sampled) < len(formats) {
		t.Errorf("there are %d formats, and samples of %d", len(formats), len(sampled))
	}

	for _, name := range marker.Names {
		for _, settings := range []ingest.Settings{{Subject: name}, {Key: name}, {Columns: map[string]record.Treatment{name: record.Drop}}, {Key: marker.Both}} {
			uploads := []int64{root.upload(name+".csv", markedNotes(20, 2)), root.upload(name+"."+name, name), root.upload(name+".pdf", name)}
			post(fmt.Sprintf("POST P/uploads/%d/preview", uploads[1]), `{}`).want(http.StatusUnprocessableEntity)
			if imports(ingest.Order{Uploads: uploads, Settings: settings}) != len(uploads) {
				t.Errorf("%v was accepted", settings)
			}
		}
	}
	for _, table := range damaged(marked("standard = \"kamei\"\n[labels]\nNAME = \"tag\"\nDATE = { op = \"fixed\", text = \"@\" }\n[strings]\n\"@\" = \"甲\"\n\"a@\" = \"b\"\n"), 30) {
		post("POST P/tables/preview", jsonOf(tableTrial{table, marker.Both}))
	}
	w.searchTables(root.site)
}
