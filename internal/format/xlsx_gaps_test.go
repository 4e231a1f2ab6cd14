package format_test

import (
	"strings"
	"testing"

	"nanashi/internal/format"
)

func TestAFarColumnCostsNoFieldsAndKeepsItsPlace(t *testing.T) {
	book := bookOf(t, []any{"氏名", "備考"}, []any{"山田", "a"}, []any{"佐藤"}, []any{"鈴木", "c"})
	for cell, value := range map[string]any{"ALL1": "所見", "ALL2": "遠い", "XFD4": 12} {
		must(t, book.SetCellValue("Sheet1", cell, value))
	}
	must(t, book.MergeCell("Sheet1", "ALL2", "ALL3"))
	must(t, book.MergeCell("Sheet1", "CA2", "CA4"))
	unnumbered := rawBook(t, `<row><c r="A1"><v>1</v></c><c r="CA1"/><c><v>2</v></c><c r="ALL1"><v>3</v></c></row>`, "")
	for content, fields := range map[string]int{saved(t, book): 6, unnumbered: 1000} {
		joined, err := tryRead("a.xlsx", strings.NewReader(content), format.Options{IsHeader: isHeader, JoinGaps: true})
		must(t, err)
		whole := read(t, "a.xlsx", content)
		last, wholeLast := joined.records[len(joined.records)-1].Fields, whole.records[len(whole.records)-1].Fields
		equal(t, len(last), fields)
		equal(t, last[fields-1], wholeLast[len(wholeLast)-1])
		equal(t, unzipped(t, joined.write(t)), unzipped(t, whole.write(t)))
		equal(t, unzipped(t, joined.drop("備考").write(t)), unzipped(t, whole.drop("備考").write(t)))
	}
}
