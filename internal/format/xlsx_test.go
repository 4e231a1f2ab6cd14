package format_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"nanashi/internal/format"
	"nanashi/internal/record"
)

// The workbooks here are made and checked by another implementation, excelize.

func bookOf(t testing.TB, rows ...[]any) *excelize.File {
	book := excelize.NewFile()
	for i, row := range rows {
		must(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	return book
}

func saved(t testing.TB, book *excelize.File) string {
	buffer, err := book.WriteToBuffer()
	must(t, err)
	return buffer.String()
}

func opened(t testing.TB, content string) *excelize.File {
	book, err := excelize.OpenReader(strings.NewReader(content))
	must(t, err)
	return book
}

// shown returns the first sheet as a spreadsheet displays it, or as it is stored.
func shown(t testing.TB, content string, raw bool) string {
	book := opened(t, content)
	rows, err := book.GetRows(book.GetSheetName(0), excelize.Options{RawCellValue: raw})
	must(t, err)
	return fmt.Sprint(rows)
}

func unzipped(t testing.TB, content string) string {
	archive, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
	must(t, err)
	var all strings.Builder
	for _, part := range archive.File {
		r, err := part.Open()
		must(t, err)
		_, err = io.Copy(&all, r)
		must(t, err)
	}
	return all.String()
}

// rawBook makes a workbook around the XML of its rows and its shared strings.
func rawBook(t testing.TB, rows, shared string, more ...*zip.FileHeader) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range map[string]string{
		"_rels/.rels":     `<Relationships><Relationship Id="a" Type="x/officeDocument" Target="/xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml": `<workbook><sheets><sheet name="S" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="x/worksheet" Target="s.xml"/>` +
			`<Relationship Id="b" Type="x/sharedStrings" Target="t.xml"/></Relationships>`,
		"xl/s.xml": "<worksheet><sheetData>" + rows + "</sheetData></worksheet>",
		"xl/t.xml": "<sst>" + shared + "</sst>",
	} {
		part, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		must(t, err)
		_, err = io.WriteString(part, content)
		must(t, err)
	}
	for _, header := range more {
		_, err := archive.CreateRaw(header)
		must(t, err)
	}
	must(t, archive.Close())
	return out.String()
}

func formatted(t testing.TB, value any, numberFormat any, from1904 bool) string {
	book := bookOf(t, []any{value})
	style := &excelize.Style{}
	switch f := numberFormat.(type) {
	case int:
		style.NumFmt = f
	case string:
		style.CustomNumFmt = &f
	}
	id, err := book.NewStyle(style)
	must(t, err)
	must(t, book.SetCellStyle("Sheet1", "A1", "A1", id))
	must(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
	return saved(t, book)
}

func TestCellValuesKeepTheirTypeAndFormat(t *testing.T) {
	const number, date = record.KindNumber, record.KindDate
	for _, c := range []struct {
		value, format any
		from1904      bool
		text          string
		kind          record.Kind
	}{
		{0.125, 2, false, "0.125", number},
		{-1234567.5, `"¥"#,##0;[Red]\-#,##0`, false, "-1234567.5", number},
		{52.5, `0.0" mg/dL"`, false, "52.5", number},
		{84, `0"歳"`, false, "84", number},
		{0.05, `"≦"0.00`, false, "0.05", number},
		{1.0625, "h:mm", false, "25:30:00", number},
		{0.00012, "0.00E+00", false, "0.00012", number},
		{123, "00000000", false, "00000123", number},
		{9000001234, `000\-0000\-0000`, false, "090-0000-1234", number},
		{10012, `[<=999]000;[<=9999]000\-00;000\-0000`, false, "001-0012", number},
		{45366, 14, false, "2024-03-15", date},
		{45366, 14, true, "2028-03-16", date},
		{59, 14, false, "1900-02-28", date},
		{45366.75, "yyyy/m/d h:mm", false, "2024-03-15 18:00:00", date},
		{45366, `[$-411]ggge"年"m"月"d"日"`, false, "2024-03-15", date},
		{45366, `[$-411]ge\.m\.d;@`, false, "2024-03-15", date},
		{45366.5, "h:mm", false, "2024-03-15 12:00:00", date},
		{0.375, 20, false, "09:00:00", number},
		{1.5, "[h]:mm", false, "36:00:00", number},
		{true, 0, false, "TRUE", ""},
		{" 007\r\n<&>", 0, false, " 007\r\n<&>", ""},
	} {
		t.Run(fmt.Sprint(c.value, c.format), func(t *testing.T) {
			source := formatted(t, c.value, c.format, c.from1904)
			f := read(t, "a.xlsx", source)
			equal(t, f.records[1].Fields[0].Text, c.text)
			equal(t, f.records[1].Fields[0].Kind, c.kind)
			written := f.write(t)
			equal(t, shown(t, written, true), shown(t, source, true))
			equal(t, shown(t, written, false), shown(t, source, false))
		})
	}
}

func TestAHighAgeShowsItsUnit(t *testing.T) {
	equal(t, read(t, "a.xlsx", formatted(t, 94, `0"歳"`, false)).records[1].Fields[0].Text, "94歳")
}

func TestAMergedCellHoldsForAllItsRows(t *testing.T) {
	book := bookOf(t, []any{"患者ID", "メモ", "回数"}, []any{7741, "a", 2}, []any{nil, "b"}, []any{}, []any{nil, "c"}, []any{nil, "d"})
	must(t, book.MergeCell("Sheet1", "A2", "A5"))
	must(t, book.MergeCell("Sheet1", "C2", "C3"))
	equal(t, shown(t, read(t, "a.xlsx", saved(t, book)).write(t), true), "[[患者ID メモ 回数] [7741 a 2] [7741 b 2] [] [7741 c] [ d]]")
}

func TestTextInNumberFormatsIsExaminedOrLeftOut(t *testing.T) {
	for _, code := range []string{`0.0"真壁様"`, `0.0\真\壁`, `[$真壁-411]0.0`, `yyyy"真壁"`, `0.0;"真壁"`, `"真壁"`, `0.0_真*壁`, `"真壁"0000`} {
		f := read(t, "a.xlsx", formatted(t, 123, code, false)).replace("真壁", "A")
		if strings.ContainsAny(unzipped(t, f.write(t))+string(f.records[1].Frame), "真壁") {
			t.Errorf("%s was carried over", code)
		}
	}
	equal(t, read(t, "a.xlsx", formatted(t, 123, `"P-"00000`, false)).records[1].Fields[0].Text, "P-00123")
}

func TestReplacedCells(t *testing.T) {
	for _, c := range []struct{ format, replacement, want string }{
		{"yyyy/m/d", "[日付]", "[[[日付]]]"}, {"yyyy/m/d", "2025-01-04", "[[2025/1/4]]"},
		{"0.0", "90歳以上", "[[90歳以上]]"}, {"0.0", "007", "[[007]]"}, {"0.0", "=1+1", "[[=1+1]]"}, {"000000", "ID1", "[[ID1]]"},
	} {
		f := read(t, "a.xlsx", formatted(t, 45366, c.format, false))
		f.records[1].Fields[0].Text = c.replacement
		written := f.write(t)
		equal(t, shown(t, written, false), c.want)
		equal(t, strings.Contains(unzipped(t, written), "45366") || strings.Contains(unzipped(t, written), "<f>"), false)
	}
}

func TestOnlyCellValuesReachTheNewWorkbook(t *testing.T) {
	book := bookOf(t, []any{"一覧"}, nil, []any{"患者ID", "氏名", "備考"}, []any{1, "真壁"}, []any{2, nil, "良好"})
	must(t, book.AddComment("Sheet1", excelize.Comment{Cell: "A1", Author: "鵜飼", Text: "鵜飼"}))
	must(t, book.SetDocProps(&excelize.DocProperties{Creator: "鵜飼"}))
	_, err := book.NewSheet("隠し")
	must(t, err)
	must(t, book.SetSheetCol("隠し", "A1", &[]any{"氏名", "真壁"}))
	must(t, book.SetSheetVisible("隠し", false))

	// A pipe allows no random access.
	f, err := tryRead("a.xlsx", io.MultiReader(strings.NewReader(saved(t, book))), format.Options{})
	must(t, err)
	equal(t, f.data(), "患者ID=1 氏名=真壁 / 患者ID=2 氏名= 備考=良好 / 氏名=真壁")
	last := f.records[len(f.records)-1]
	equal(t, [2]int{last.Sheet, last.Line}, [2]int{2, 2})
	written := f.replace("真壁", "A").drop("患者ID").write(t)
	equal(t, shown(t, written, false), "[[一覧] [] [氏名 備考] [A] [ 良好]]")
	equal(t, strings.ContainsAny(unzipped(t, written), "真鵜"), false)

	f.records = slices.DeleteFunc(f.records, func(r record.Record) bool { return r.Line == 4 })
	equal(t, shown(t, f.write(t), false), "[[一覧] [] [氏名 備考] [ 良好]]")
}

func TestStoredFormsOfCells(t *testing.T) {
	f := read(t, "a.xlsx", rawBook(t,
		`<row><c t="s"><v>0</v></c><c t="str"><f>鵜飼!A1</f><v>a_x000D_</v></c><c><f>1+1</f><v>2</v></c>`+
			`<c t="e"><v>#N/A</v></c><c t="d"><v>2024-03-15T09:30:00</v></c><c r="G1" s="9"/></row><row r="1048576"><c/></row>`,
		`<si><r><t>真</t></r><r><rPr/><t>壁</t></r><rPh><t>マカベ</t></rPh></si><si><t>鵜飼</t></si>`))
	equal(t, f.data(), "#1=真壁 #2=a\r #3=2 #4=#N/A #5=2024-03-15 09:30:00")
	equal(t, len(f.records), 2)
	equal(t, strings.ContainsAny(unzipped(t, f.write(t)), "マ鵜"), false)
}

func TestNumbersKeepEveryDigit(t *testing.T) {
	f := read(t, "a.xlsx", rawBook(t, "<row><c><v>0.30000000000000004</v></c><c><v>12345678901234567891</v></c><c><v>1e-300</v></c></row>", ""))
	for _, stored := range []string{"0.30000000000000004", "12345678901234567891", "1E-300"} {
		equal(t, strings.Contains(unzipped(t, f.write(t)), "<v>"+stored+"</v>"), true)
	}
}

func TestSheetNamesStayLegalAndDistinct(t *testing.T) {
	f := read(t, "a.xlsx", rawBook(t, "", ""))
	sheet, long := f.records[0], strings.Repeat("名", 40)
	f.records = nil
	for _, name := range []string{"[NAME]", "[name]", "'a/b'", "", long, long} {
		sheet.Fields = []record.Field{{Text: name}}
		f.records = append(f.records, sheet)
	}
	equal(t, strings.Join(opened(t, f.write(t)).GetSheetList(), "|"),
		"(NAME)|(name) (2)|a_b|Sheet|"+strings.Repeat("名", 31)+"|"+strings.Repeat("名", 27)+" (2)")
}

func TestBadWorkbooks(t *testing.T) {
	megabyte := "<si><t>" + strings.Repeat("a", 1<<20) + "</t></si>"
	for want, content := range map[string]string{
		"sheet 1, row 3, column 2: the cell is marked as a number": rawBook(t, `<row r="3"><c r="B3"><v>真壁</v></c></row>`, ""),
		"row 1, column 1: the file is damaged":                     rawBook(t, `<row><c t="s"><v>7</v></c></row>`, ""),
		"row 2, column 1: the file is damaged":                     rawBook(t, `<row r="2"><c>&真壁;</c></row>`, ""),
		"the file is damaged":                                      rawBook(t, "", "")[:200],
		"16384 columns":                                            rawBook(t, `<row><c r="XFE1"/></row>`, ""),
		"16 MiB":                                                   rawBook(t, "<row>"+strings.Repeat(`<c t="s"><v>0</v></c>`, 17)+"</row>", megabyte),
		"2 GiB":                                                    rawBook(t, "", "", &zip.FileHeader{Name: "big", UncompressedSize64: 3 << 30}),
	} {
		_, err := tryRead("a.xlsx", strings.NewReader(content), format.Options{})
		refused(t, err, want)
	}
}

func TestOverlongCellIsRefusedAndNotCut(t *testing.T) {
	f := read(t, "a.xlsx", saved(t, bookOf(t, []any{"x"}))).replace("x", strings.Repeat("真壁", 20000))
	w, err := format.NewWriter(io.Discard, f.layout)
	must(t, err)
	must(t, w.Write(f.records[0]))
	refused(t, w.Write(f.records[1]), "sheet 1, row 1, column 1", "32767")
}

func TestAnyCellTextRoundTrips(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	pieces := append([]string{"_x000D_", "_x0041", "_", "\x01", "<", "&amp;", "="}, tablePieces...)
	f := read(t, "a.xlsx", rawBook(t, strings.Repeat("<row><c><v>1</v></c></row>", 1000), ""))
	for _, row := range f.records[1:] {
		row.Fields[0].Text = randomText(random, pieces, 6) + "."
	}
	got := read(t, "a.xlsx", f.write(t)).texts()
	for i, want := range f.texts() {
		equal(t, got[i], want)
	}
}

func FuzzSheet(f *testing.F) {
	f.Add(`<row r="2"><c r="B2" t="s"><v>0</v></c><c><v>1e3</v></c><c t="inlineStr"><is><t>a</t></is></c></row>`, "<si><t>b</t></si>")
	f.Fuzz(func(t *testing.T, rows, shared string) {
		first, err := tryRead("a.xlsx", strings.NewReader(rawBook(t, rows, shared)), format.Options{})
		if err != nil || len(first.records) > 1000 {
			return
		}
		if got := read(t, "a.xlsx", first.write(t)).texts(); !slices.Equal(got, first.texts()) {
			t.Fatalf("got %q, want %q", got, first.texts())
		}
	})
}
