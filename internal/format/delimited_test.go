package format_test

import (
	"encoding/csv"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/format"
	"nanashi/internal/record"
)

func TestTablesAsUsersSaveThem(t *testing.T) {
	const clean = "患者ID=1 氏名=真壁 備考=良好"
	for name, c := range map[string]struct{ content, want string }{
		"clean":               {"患者ID,氏名,備考\n1,真壁,良好\n", clean},
		"CR, no last end":     {"患者ID,氏名,備考\r1,真壁,良好", clean},
		"all quoted":          {"\"患者ID\",\"氏名\",\"備考\"\r\n\"1\",\"真壁\",\"良好\"\r\n", clean},
		"semicolons":          {"患者ID;氏名;備考\n1;真壁;良好\n", clean},
		"tabs":                {"一覧, 3月\n患者ID\t氏名\t備考\n1\t真壁\t良好\n", clean},
		"pipes":               {"患者ID|氏名|備考\n1|真壁|良好\n", clean},
		"sep line":            {"sep=;\r\n患者ID;氏名;備考\n1;真壁;良好\n", clean},
		"titles":              {"入院一覧,,\n作成日,2024/1/5,\n部署,内科,\n,,\n患者ID,氏名,備考\n\n1,真壁,良好\n,,\n", clean},
		"full-width title":    {"病院,内科,三月\n2024/1/5,12:00,1頁\n患者ID,氏名,備考\n1,真壁,良好\n", clean},
		"repeated header":     {"患者ID,氏名,備考\n1,真壁,良好\n患者ID,氏名,備考\n", clean},
		"groups above":        {"基本,,他\n患者ID,氏名,備考\n1,真壁,良好\n", clean},
		"merged header":       {"患者ID,基本,,備考\n,氏名,年齢,\n1,真壁,40,良好\n", "患者ID=1 氏名=真壁 年齢=40 備考=良好"},
		"known group":         {"患者ID,氏名,\n,漢字,かな\n1,真壁,まかべ\n", "患者ID=1 氏名=真壁 氏名=まかべ"},
		"unknown header":      {"Report\n\ncode;dose\nA;1,5\nB;2,5\n", "code=A dose=1,5 / code=B dose=2,5"},
		"years in header":     {"氏名,2023,2024\n真壁,1,2\n", "氏名=真壁 2023=1 2024=2"},
		"header word as data": {"番号,手段\nA,電話\nB,面会\n", "番号=A 手段=電話 / 番号=B 手段=面会"},
		"header words as data": {
			"氏名,甲,乙,丙,丁\n真壁,1,,2,3\n鵜飼,電話,メール,可,可\n",
			"氏名=真壁 甲=1 乙= 丙=2 丁=3 / 氏名=鵜飼 甲=電話 乙=メール 丙=可 丁=可",
		},
		"no header":          {"1,電話,発熱\n2,面会,良好\n", "#1=1 #2=電話 #3=発熱 / #1=2 #2=面会 #3=良好"},
		"one column":         {"name\nRoe; Ann\nPoe; Jo\n", "name=Roe; Ann / name=Poe; Jo"},
		"one titled column":  {"一覧\n\n氏名\n真壁\n", "氏名=真壁"},
		"one column of text": {"発熱あり。\n著変なし。\n", "#1=発熱あり。 / #1=著変なし。"},
		"ragged":             {"mrn,name\n1\n2,Ann,x\n", "mrn=1 / mrn=2 name=Ann #3=x"},
		"odd headers":        {",name,name\n1,Ann,Roe\n", "#1=1 name=Ann name=Roe"},
		"line breaks":        {"mrn,a\n1,\"x\r\n\"\"y\"\"\nz\"\n", "mrn=1 a=x\r\n\"y\"\nz"},
		"pasted table":       {"mrn,note\n1,\"x\n氏名\t患者ID\t電話\t備考\n真壁\t4\t5\t6\n\"\n", "mrn=1 note=x\n氏名\t患者ID\t電話\t備考\n真壁\t4\t5\t6\n"},
		"inch mark":          {"mrn,a\n1,5\" cut\n2,\"b\"\n", "mrn=1 a=5\" cut / mrn=2 a=b"},
		"unescaped quotes":   {"a,name\n\"said \"no\", left\",Ann\n", "a=\"said \"no\", left\" name=Ann"},
		"open quote":         {"a,name\n\"x,Ann\ny,\"Jo\"\n", "a=\"x name=Ann / a=y name=Jo"},
		"space before quote": {"mrn,a\n1, \"x, y\"\n", "mrn=1 a= \"x, y\""},
		"header only":        {"mrn,name\n", ""},
		"empty":              {"", ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := read(t, "a.csv", c.content)
			equal(t, f.data(), c.want)
			equal(t, f.write(t), c.content)
		})
	}
}

func TestRowsKnowTheirLine(t *testing.T) {
	f := read(t, "a.csv", "sep=,\nmrn,a\r\n1,\"x\r\ny\"\r\n\r\n2,z")
	equal(t, f.records[1].Line, 3)
	equal(t, f.records[3].Line, 6)
}

func TestReplacingAndDroppingCells(t *testing.T) {
	const table = "真壁の記録\nmrn,name,a\n1,真壁,\"x\"\n,,\n"
	equal(t, read(t, "a.csv", table).replace("真壁", `A,"B"`).write(t),
		"\"A,\"\"B\"\"の記録\"\nmrn,name,a\n1,\"A,\"\"B\"\"\",\"x\"\n,,\n")
	equal(t, read(t, "a.csv", table).drop("mrn", "a").write(t), "真壁の記録\nname\n真壁\n\n")
}

func TestCellsNeverBecomeFormulas(t *testing.T) {
	written := func(text string) string {
		return read(t, "a.csv", "1,真壁\n").replace("真壁", text).write(t)
	}
	for _, text := range []string{
		"=1+1", " =A1", "\t=A1", "@SUM(A1)", "+cmd", "-cmd", "-2+3+cmd|' /C calc'!A0", "＝１＋１", "＠SUM(A1)", "＋ｃｍｄ",
		"－SUM（A1）", `- HYPERLINK ("x")`, "-1+1", "+A1*2", "--A1", "+A1:B2", "-(MAX(1))",
	} {
		equal(t, read(t, "a.csv", written(text)).records[0].Fields[1].Text, "'"+text)
	}
	for _, text := range []string{
		"-5", "-5.2 kg", "+", "++", "(+)", "-", "+/-", "－", "=", "-ve", "+81-3-0000-4821", "-1.5E+3", "- 発熱あり", "-発熱あり",
		"- aspirin (81 mg)", "- HbA1c(NGSP) 7.2", "-Continue aspirin", "- 2+ edema", "-CRP(+)", "-[NAME]", "a=b",
	} {
		equal(t, written(text), "1,"+text+"\n")
	}
	equal(t, read(t, "a.csv", "1,真壁=A1\n").replace("真壁", "").write(t), "1,'=A1\n")
	equal(t, read(t, "a.csv", "1,\"=A\"1\n").write(t), "1,\"\"\"=A\"\"1\"\n")
}

func randomText(random *rand.Rand, pieces []string, most int) string {
	var text strings.Builder
	for range random.IntN(most + 1) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

var tablePieces = []string{",", ",", ";", "\t", `"`, `"`, "\n", "\r\n", "\r", " ", "a", "1", "氏名", "𠮷"}

func TestAnyTableRoundTrips(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		content := randomText(random, tablePieces, 30)
		equal(t, read(t, "a.csv", content).write(t), content)
	}
	// Long enough for rows to straddle the reader's buffer.
	long := "mrn,name\r\n" + strings.Repeat("1,\"あ\"\"\r\nい\"\r\n", 40000)
	f := read(t, "a.csv", long)
	equal(t, len(f.records), 40001)
	equal(t, f.write(t) == long, true)
}

func TestAnyReplacementReadsBackInAnotherParser(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		f := read(t, "a.csv", "1,\"2\",3\n").edit(func(f *record.Field) { f.Text = randomText(random, tablePieces, 6) })
		r := csv.NewReader(strings.NewReader(f.write(t)))
		r.LazyQuotes = true
		got, err := r.Read()
		must(t, err)
		if want := f.replace("\r\n", "\n").texts(); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}

func FuzzDelimited(f *testing.F) {
	f.Add("題\nmrn;name\r\n1;\"a\"\"\nb\"\n\"x\"y;")
	f.Fuzz(func(t *testing.T, content string) {
		file, err := tryRead("a.csv", strings.NewReader(content), format.Options{})
		if err != nil {
			return
		}
		if written := file.write(t); !strings.ContainsAny(content, "=@+-＝＠＋－") && file.layout.Encoding == "utf-8" {
			equal(t, written, content)
		}
	})
}
