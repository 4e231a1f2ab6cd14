package replace

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"nanashi/internal/lang"
	"nanashi/internal/lang/calendar"
	"nanashi/internal/record"
)

var fixedKey = Key{Secret: "secret", Tokens: Numbered, Today: time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)}

// rowOf replaces in a row of cells joined by |. A cell is "header:LABEL=value"
// or free text with its spans marked as {LABEL:text}.
func rowOf(subject, row string) (record.Record, [][]record.Span) {
	r := record.Record{Subject: subject}
	var spans [][]record.Span
	for cell := range strings.SplitSeq(row, "|") {
		var f record.Field
		var found []record.Span
		if head, value, ok := strings.Cut(cell, "="); ok {
			header, treatment, _ := strings.Cut(head, ":")
			f = record.Field{Column: header, Text: value, Treatment: record.Treatment(treatment)}
			if treatment == "time" {
				f.Treatment, f.Kind, f.Typed = record.Treatment(record.Date), record.KindTime, true
			}
		} else {
			f.Text = markup.ReplaceAllString(cell, "$2")
			for _, m := range markup.FindAllStringSubmatchIndex(cell, -1) {
				start := utf8.RuneCountInString(markup.ReplaceAllString(cell[:m[0]], "$2"))
				found = append(found, record.Span{Start: start, End: start + utf8.RuneCountInString(cell[m[4]:m[5]]), Label: record.Label(cell[m[2]:m[3]])})
			}
		}
		r.Fields, spans = append(r.Fields, f), append(spans, found)
	}
	return r, spans
}

// applyRow takes the rows of one subject apart at ¶.
func applyRow(t *testing.T, rules, subject, rows string) string {
	t.Helper()
	scope := table(t, "[labels]\n"+rules).NewScope(NewKeyedTokens(fixedKey))
	var written []string
	for row := range strings.SplitSeq(rows, "¶") {
		var texts []string
		for _, out := range scope.Apply(rowOf(subject, row)) {
			texts = append(texts, out.Text)
		}
		written = append(written, strings.Join(texts, "|"))
	}
	return strings.Join(written, "¶")
}

// checkRows runs "row → output" lines for a subject whose dates move back by 8 days.
func checkRows(t *testing.T, rules, cases string) {
	t.Helper()
	subject := "p"
	for n := 0; daysBack(fixedKey.Secret, subject) != 8; n++ {
		subject = fmt.Sprint("p", n)
	}
	for line := range strings.Lines(strings.TrimSpace(cases)) {
		row, want, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(line), "⏎", "\n"), " → ")
		expect(t, applyRow(t, rules, subject, row), want)
	}
}

func TestShiftInText(t *testing.T) {
	checkRows(t, `DATE = "shift"`, `
		:time=20240307|:DATE=2024-03-07 09:30:00|{DATE:令和6年3月7日}に入院 → 20240228|2024-02-28 09:30:00|令和6年2月28日に入院
		{DATE:3月7日}(金)〜{DATE:9日}(日)に入院 → 2月27日(木)〜3月1日(土)に入院
		{DATE:3月7日}(金)入院、10日(月)退院、同月12日再診、10日間内服 → 2月27日(木)入院、3月2日(日)退院、同月4日再診、10日間内服
		:DATE=2025/3/7|曜日:text=金|来院曜日:text=毎週金曜 → 2025/2/27|木|毎週金曜
		{DATE:2025年3月7日}入院、10日(木)退院 → 2025年2月27日入院、[日付1]退院
		Thu {DATE:3/6} Fri {DATE:3/7} → Wed 2/26 Thu 2/27
		:DATE=2024-12-10|{DATE:2024-3-17} → 2024-12-02|2024-3-9
		10日(月)退院 → [日付1]退院
		Seen Friday, {DATE:March 7}-9. → Seen Thursday, February 27-March 1.
		{DATE:3/7}({NAME:金})と → 2/27([氏名1])と
		記載日:DATE=2024/03/20|{DATE:3/1}発症 → 2024/03/12|2/22発症
		記載日:DATE=2023/03/20|{DATE:3/1}発症 → 2023/03/12|2/21発症
		DOB {DATE:02/17/1956}, seen {DATE:3/1}|date:DATE=2023-03-20 → DOB 02/09/1956, seen 2/21|2023-03-12
		{DATE:03/04/2025} → 02/24/2025
		{DATE:03/04/2025} and {DATE:25/04/2025} → 26/03/2025 and 17/04/2025
		{DATE:2024/12/9}と{DATE:2024/12/10} → 2024/12/1と2024/12/2
		{DATE:昭和4年10月2日}生 → [日付1]生
		DOB {DATE:7-17-29}, due {DATE:7-17-29} → DOB [DATE1], due 7-9-29
		{DATE:お盆明け}に → [日付1]に`)
}

func TestOverriddenDateIsNotWidened(t *testing.T) {
	s := table(t, `labels.DATE = "shift"`).NewScope(NewTokens())
	if err := s.Override("3月7日", "某日"); err != nil {
		t.Fatal(err)
	}
	expect(t, apply(s, "{DATE:3月7日}(金)"), "某日(金)")
}

func TestIntervalsSurviveInText(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	layouts := []string{"2006年1月2日", "2006/01/02", "20060102", "Jan 2, 2006", "06.1.2"}
	for n := range 300 {
		first := time.Date(1988+random.IntN(36), 1, 1+random.IntN(365), 0, 0, 0, 0, time.UTC)
		second := first.AddDate(0, 0, random.IntN(800))
		var moved [2]time.Time
		// Each date is in a record of its own.
		for i, day := range []time.Time{first, second} {
			in := day.Format(layouts[random.IntN(len(layouts))])
			out, _, _ := strings.Cut(applyRow(t, `DATE = "shift"`, fmt.Sprint(n), "{DATE:"+in+"}|様"), "|")
			d, ok := calendar.Read(out, true)
			if !ok || out == in {
				t.Fatalf("%s became %s", in, out)
			}
			moved[i] = d.Time()
		}
		if moved[1].Sub(moved[0]) != second.Sub(first) {
			t.Fatalf("%v and %v became %v", first, second, moved)
		}
	}
}

func TestRecordsWithoutSubjectShiftApart(t *testing.T) {
	dates := map[string]bool{}
	for n := range 20 {
		cells := strings.Split(applyRow(t, `DATE = "shift"`, "", fmt.Sprint(":DATE=2024-03-07|{DATE:2024-03-07}|note ", n)), "|")
		expect(t, cells[1], cells[0])
		dates[cells[0]] = true
	}
	if len(dates) < 15 {
		t.Errorf("20 records have %d offsets", len(dates))
	}
	cells := strings.Split(applyRow(t, `DATE = "shift"`, "", ":time=2024-03-07|{DATE:2024-03-07}"), "|")
	expect(t, cells[1], cells[0])
}

func TestYearAlone(t *testing.T) {
	checkRows(t, `DATE = "year"`, `
		{DATE:2024年3月7日} → 2024年
		{DATE:令和5年4月1日} → 令和5年
		{DATE:R5.4.1}に → R5年に
		{DATE:平成31年4月1日} → 令和元年
		{DATE:March 3, 2021} {DATE:3/14/25} → 2021 2025
		{DATE:1937-01-01} {DATE:1936-12-31} → 1937 [DATE1]
		{DATE:3月7日} → [日付1]`)
}

func TestPlaces(t *testing.T) {
	for line := range strings.Lines(`東京都千代田区丸の内1-1 → 東京都 東京都 関東地方
		〒000-0012 横浜市青葉区市ケ尾町31 → 神奈川県 神奈川県 関東地方
		京都市中京区 → 京都府 京都府 近畿地方
		四日市市諏訪町 → 三重県 三重県 近畿地方
		世田谷区 → 東京都 東京都 関東地方
		大阪 → 大阪府 大阪府 近畿地方
		〒９８０−００００ → 宮城県 宮城県 東北地方
		498-0000 →
		府中市宮町 →
		中央区 →
		大阪市場前 →
		12 Elm St, Shreveport, LA 71101 → Louisiana South
		Wheeling, West Virginia, USA → West Virginia South
		Washington, D.C. 20001 → District of Columbia South
		NY → New York Northeast
		12 ELM CT →
		Port Washington 11050 →
		Perth, WA 6000 →
		12 →`) {
		in, want, _ := strings.Cut(strings.TrimSpace(line), " →")
		prefecture, _ := lang.Prefecture(in)
		state, _ := lang.State(in)
		region, _ := lang.Region(in)
		expect(t, strings.TrimSpace(prefecture+" "+state+" "+region), strings.TrimSpace(want))
	}
	checkRows(t, `ADDRESS = "region"`, `{ADDRESS:仙台市青葉区}と{ADDRESS:架空市} → 東北地方と[住所1]`)
}

func TestAgeBands(t *testing.T) {
	checkRows(t, `AGE = "age-band"`, `
		年齢:AGE=45|:AGE=94|:AGE=3ヶ月|:AGE=40代|:AGE=65歳以上|:AGE=不明 → 40代|90歳以上|10歳未満|40代|65歳以上|不明
		Pt４５歳HT。母は{AGE:94歳}、父は七十二歳で死亡。子は1歳6か月。 → Pt40代HT。母は90歳以上、父は70代で死亡。子は10歳未満。
		年齢:AGE=45|患者(45)、脈拍(72)、年齢：45 → 40代|患者(40代)、脈拍(72)、年齢：40代
		age:AGE=45|45F, a 45-year-old, 45 y/o, aged 45, 45 mg, 45 young → 40s|40sF, a 40s, 40s, aged 40s, 45 mg, 45 young`)
	for _, kept := range []string{
		"3歳児健診、1歳6か月健診、1歳半健診、65歳以上、20〜30歳、20歳から30歳、骨年齢12歳、5歳年上、3歳相当、在胎38週、10年前、平均45.2歳",
		"gestational age 32, bone age 12, over age 50, age 65 or older, age 3 months, age 40-49, for 10 years, stage 3, page 12",
	} {
		expect(t, applyRow(t, `AGE = "age-band"`, "", kept), kept)
	}
	checkRows(t, `AGE = { op = "age-band", width = "20" }`, `:AGE=45|:AGE=85|7歳 → 40-59歳|80-89歳|20歳未満`)
	if _, err := Parse(`labels.AGE = { op = "age-band", width = "0" }`); err == nil {
		t.Error("a width of 0 was taken")
	}
}

func TestDescribe(t *testing.T) {
	checkRows(t, "NAME = \"describe\"\nFACILITY = \"letter\"", `
		{FACILITY:西川病院}の{NAME:山田}さん、夫の{NAME:山田太郎}|患者氏名:NAME=山田 花子|年齢（歳）:AGE=24|性別:keep=女 → A病院の20代女性Bさん、夫のC|20代女性B|24|女
		氏名:NAME=山田花子|性別:keep=2:女|{NAME:ハナコ}、{NAME:Hanako Yamada}、{NAME:山田}先生 → 女性A|2:女|女性A、女性A、B先生
		氏名:NAME=山田 花子|主治医氏名:NAME=山田|家族年齢:keep=50 → A|B|50
		patient_name:NAME=Doe, Jane|Sex:keep=F|DOB:drop=3/9/95|visit:DATE=2025-03-08|{NAME:J. Doe}, {NAME:Mark Doe} → woman in her 20s A|F|3/9/95|[DATE1]|woman in her 20s A, B
		PID-5 Patient name:NAME=Doe|PID-7 Birth date:drop=19300101|PID-8 Sex:keep=M → man aged 90+ A|19300101|M
		Patient.name.family:NAME=Doe|Patient.gender:keep=female|Patient.birthDate:drop=2020-01-01 → girl under 10 A|female|2020-01-01
		Practitioner.name.family:NAME=Doe|Practitioner.gender:keep=female → A|female`)
}
