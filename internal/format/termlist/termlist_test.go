package termlist

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/japanese"

	"nanashi/internal/record"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func zipped(content string, names ...string) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range names {
		must(must(archive.Create(name)).Write([]byte(content)))
	}
	must(0, archive.Close())
	return file.String()
}

// master writes rows, given by their filled columns, as a claims master is published.
func master(kind string, width int, rows ...map[int]string) string {
	var file string
	for _, row := range rows {
		cells := make([]string, width)
		cells[0], cells[1] = "0", kind
		for number, value := range row {
			cells[number-1] = value
		}
		file += `"` + strings.Join(cells, `","`) + "\"\r\n"
	}
	return must(japanese.ShiftJIS.NewEncoder().String(file + "\x1A"))
}

func workbook(sheet string, rows ...[]string) string {
	book := excelize.NewFile()
	must(0, book.SetSheetName("Sheet1", sheet))
	for i, row := range rows {
		must(0, book.SetSheetRow(sheet, must(excelize.CoordinatesToCellName(1, i+1)), &row))
	}
	return must(book.WriteToBuffer()).String()
}

func TestRead(t *testing.T) {
	list := func(name string) Source { return Source{List: name, Label: record.Disease} }
	names := func(column string) Source { return Source{Column: column, Label: record.Name} }
	const staff = "真壁 千景/NAME 原/NAME"
	diseases := master("B", 46, map[int]string{3: "0000999", 6: "未コード化傷病名"}, map[int]string{3: "1", 6: "架空性鵜飼症候群", 8: "鵜飼症候群"}, map[int]string{3: "2", 6: "痔"})
	roster := workbook("氏名", []string{"職員名簿"}, nil, []string{"氏名", "所属"}, []string{"真壁 千景", "外来"}, []string{"原", "病棟"})
	for name, test := range map[string]struct {
		file    string
		source  Source
		want    string
		skipped int
	}{
		"plain":  {"橋本病\n橋本\nさとう\n癌\n", Source{Label: record.Disease}, "橋本病/DISEASE", 3},
		"byomei": {zipped(diseases, "b.txt", "__MACOSX/._b.txt"), list("byomei"), "架空性鵜飼症候群/DISEASE 鵜飼症候群/DISEASE", 1},
		"iyakuhin": {
			master("Y", 40, map[int]string{5: "ナナシピンＯＤ錠５ｍｇ「サトウ」", 38: "【般】ムメイジン塩酸塩錠５ｍｇ"}), list("iyakuhin"),
			"ナナシピンＯＤ錠５ｍｇ「サトウ」/DRUG ムメイジン塩酸塩錠５ｍｇ/DRUG ナナシピン/DRUG ムメイジン塩酸塩/DRUG ムメイジン/DRUG", 0,
		},
		"shinryo": {
			master("S", 150, map[int]string{5: "鵜飼試験", 85: "D"}, map[int]string{5: "真壁手術", 85: "K", 113: "真壁式再建術"}), list("shinryo"),
			"鵜飼試験/TEST 真壁手術/REGIMEN 真壁式再建術/REGIMEN", 0,
		},
		"yakka": {
			"区分,成分名,品名\n外用薬,,架空水「カクウヤク」\n外用薬,,カクウヤク軟膏\n内用薬,,ヨシダ錠\n", list("yakka"),
			"架空水「カクウヤク」/DRUG カクウヤク軟膏/DRUG ヨシダ錠/DRUG 架空水/DRUG", 1,
		},
		"manbyo":            {"\uFEFF出現形,標準病名,信頼度LEVEL\n鵜飼熱,発熱,S\n真壁さん,,F\n三枝,,C\n", list("manbyo"), "鵜飼熱/DISEASE", 1},
		"header":            {"職員名簿\n\n番号;Staff Name\n1;真壁　千景\n\n2;-\n番号;Staff Name\n3;原\n", names("staff name"), staff, 0},
		"number":            {"職員名簿\n氏名\t所属\n真壁 千景\t外来\n原\t病棟\n", names("1"), staff, 0},
		"number, no header": {"真壁 千景,看護師\n原,医師\n", names("1"), staff, 0},
		"workbook":          {roster, names("氏名"), staff, 0},
		"workbook, number":  {roster, names("１"), staff, 0},
	} {
		entries, skipped, err := Read([]byte(test.file), test.source)
		var got []string
		for _, e := range entries {
			got = append(got, e.Term+"/"+string(e.Label))
		}
		if err != nil || strings.Join(got, " ") != test.want || skipped != test.skipped {
			t.Errorf("%s: got %v, %d skipped, %v", name, got, skipped, err)
		}
	}

	for want, test := range map[string]struct {
		file   string
		source Source
	}{
		"line 1: not a row of this master": {diseases, list("iyakuhin")},
		"holds 2 CSV":                      {zipped(diseases, "a.csv", "b.csv"), list("byomei")},
		"damaged":                          {zipped(diseases, "a.csv")[:40], list("byomei")},
		"a list of people":                 {roster, Source{Label: record.Disease}},
		"no column has the header":         {"番号,鵜飼\n", names("氏名")},
		"same header":                      {"氏名,氏名\n鵜飼,原\n", names("氏名")},
		"column 3 is empty":                {"鵜飼,医師\n", names("3")},
		"published lists are":              {"", list("other")},
		"protected dictionary":             {diseases, Source{List: "byomei", Label: record.Name}},
	} {
		if _, _, err := Read([]byte(test.file), test.source); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "鵜飼") {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
