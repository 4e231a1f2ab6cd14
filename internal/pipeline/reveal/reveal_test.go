package reveal

import (
	"bytes"
	"strings"
	"testing"

	"nanashi/internal/record"
	"nanashi/internal/replace/mapping"
)

func row(subject string, label record.Label, original, replacement string, state mapping.State) mapping.Row {
	return mapping.Row{Subject: subject, Label: label, Original: original, Replacement: replacement, State: state}
}

func index(t testing.TB, scope string, rows ...mapping.Row) *Index {
	t.Helper()
	var file bytes.Buffer
	w := mapping.NewWriter(&file, mapping.Settings{Scope: scope})
	for _, r := range rows {
		w.Add(r)
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	x, err := Load(t.Context(), mapping.InMemory(file.Bytes()))
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func by(how string, person int) mapping.State { return mapping.State{How: how, Person: person} }

var (
	tenDaysBack = mapping.State{How: "shift", Days: 10}
	fromApril22 = mapping.State{How: "days", Days: 19469}
	rows        = []mapping.Row{
		row("p1", record.ID, "P1", "[ID-000001]", by(mapping.Column, 0)),
		row("p1", record.Name, "山田", "[氏名1]", by("tag", 1)),
		row("p1", record.Name, "山田太郎", "[氏名1]", by("tag", 1)),
		row("p1", record.Name, "Taro Yamada", "[NAME1]", by("tag", 1)),
		row("p1", record.Name, "佐藤", "[医師1]", by("role", 2)),
		row("p1", record.Name, "森 花子", "[患者]", by("role", 3)),
		row("p1", record.Phone, "03-0000-1111", "[電話1]", by("tag", 0)),
		row("p1", record.Age, "94", "[AGE1]", by("tag", 0)),
		row("p1", record.Date, "2023年4月30日", "2023年4月20日", tenDaysBack),
		row("p1", record.Date, "10/30", "10/20", tenDaysBack),
		row("p1", record.Date, "4/15", "4/5", tenDaysBack),
		row("p1", record.Date, "13日", "3日", tenDaysBack),
		row("p1", record.Address, "東京都港区1-2", "東京都", by("prefecture", 0)),
		row("p2", record.ID, "P2", "ID000002", by(mapping.Column, 0)),
		row("p2", record.Name, "鈴木", "[氏名1]", by("tag", 1)),
		row("p2", record.Name, "髙橋一郎", "中田次郎", by("surrogate", 2)),
		row("p2", record.Name, "John Smith", "Mark Brown", by("surrogate", 3)),
		row("p2", record.Name, "小林", "石原", by("surrogate", 4)),
		row("p2", record.Phone, "03-0000-2222", "03-2669-9843", by("surrogate", 0)),
		row("p2", record.Name, "伊藤", "[NAME-K56RVDQQLZYDP6T]", by("token", 5)),
		row("p3", record.Name, "加藤", "A", by("letter", 1)),
		row("p3", record.Facility, "東都病院", "B病院", by("letter", 2)),
		row("p3", record.Name, "木村", "N1", by("number", 3)),
		row("p3", record.Facility, "西病院", "某院", by(mapping.Own, 4)),
		row("p3", record.Facility, "北病院", "某院", by(mapping.Own, 5)),
		row("p3", record.Facility, "南病院", "<本院>", by(mapping.Own, 6)),
		row("p3", record.Date, "4/25", "[day 3]", fromApril22),
	}
)

func TestText(t *testing.T) {
	x := index(t, "subject", rows...)
	for _, c := range []struct{ subject, text, want, unplaced string }{
		{"P1", `**[氏名1]**、[**氏名1**]、\[氏名1\]、【氏名１】、（氏名 1）、〔NAME_1〕、<name1>、{{Name\_1}}、氏名1さん`, "**山田太郎**" + strings.Repeat("、山田太郎", 8) + "さん", ""},
		{"[ID-000001]", "Mr. [氏名1] saw [DOCTOR1].", "Mr. Taro Yamada saw 佐藤.", ""},
		{"P1", "[患者]と【患者】さん、[氏名9]", "森 花子と森 花子さん、[氏名9]", "[氏名9] unknown"},
		{"P1", "【患者】 [患者]", "【患者】 森 花子", "【患者】 doubtful"},
		{"P1", "電話1: [電話1]", "電話1: 03-0000-1111", ""},
		{"P1", "医師1名 (patient) (age 1) filename1 [1] 東京都", "", ""},
		{"P1", "2023年4月20日、2023/4/20、April 20, 2023、4月20日(木)", "2023年4月30日、2023/4/30、April 30, 2023、4月30日(日)", ""},
		{"P1", "次回は2023年4月27日。", "次回は2023年5月7日。", "2023年4月27日 date-not-in-mapping"},
		{"P1", "10/20に再診。", "10/30に再診。", ""},
		{"P1", "BP 120/80、MMT 4/5、MMSE 10/20、3日間、1/2錠、110/20、2019年版", "", "10/20 doubtful"},
		{"", "[氏名1]、[医師1]", "[氏名1]、佐藤", "[氏名1] several-subjects"},
		{"", "2023年4月20日", "", "2023年4月20日 several-subjects"},
		{"", "ID-000001: [氏名1]\r\n[ID-000002]: [氏名1]\r\n[氏名1]", "P1: 山田太郎\r\nP2: 鈴木\r\n[氏名1]", "[氏名1] several-subjects"},
		{"", "中田 次郎さん\n[氏名1]と中田さん、次郎さん", "髙橋一郎さん\n鈴木と髙橋さん、一郎さん", ""},
		{"P2", "MARK BROWN、Mr. Brown、brown stool、Brownian、石原さん、0326699843", "John Smith、Mr. Smith、brown stool、Brownian、小林さん、03-0000-2222", ""},
		{"P2", "Brown stool. Told Brown.", "Brown stool. Told Smith.", "Brown doubtful"},
		{"P1", "[name-k56rvdqqlzydp6t]、K56RVDQQLZYDP6T", "伊藤、伊藤", ""},
		{"P3", "Aさん、Dr. A、B病院、N1氏", "加藤さん、Dr. 加藤、東都病院、木村氏", ""},
		{"P3", "ビタミンA、A型、A patient、HbA1c、T2N1M0、AB病院、本院", "", ""},
		{"P3", "Aは来院", "", "A doubtful"},
		{"P3", "某院と<本院>", "某院と南病院", "某院 several-originals"},
		{"P3", "[day 3]、[Day -2]、(day 3)", "4/25、2023-04-20、(day 3)", "[Day -2] date-not-in-mapping"},
	} {
		subject, err := x.Subject(c.subject)
		if err != nil {
			t.Fatal(err)
		}
		if c.want == "" {
			c.want = c.text
		}
		got := x.Text(c.text, subject)
		var unplaced []string
		for _, u := range got.Unplaced {
			unplaced = append(unplaced, u.Text, u.Why)
		}
		if got.Text != c.want || strings.Join(unplaced, " ") != c.unplaced {
			t.Errorf("%s\n got %s %q\nwant %s %q", c.text, got.Text, unplaced, c.want, c.unplaced)
		}
	}
}

func TestOffsetsAreThoseOfTheRevealedText(t *testing.T) {
	x := index(t, "subject", rows[:3]...)
	got := x.Text("𠮷ｶﾞ[氏名1]と[氏名2]", nil)
	if got.Restored[0] != (Restored{3, 7, record.Name}) || got.Unplaced[0] != (Unplaced{8, 13, "[氏名2]", Unknown}) {
		t.Errorf("%+v", got)
	}
}

func TestTagsOfOneNumberingNeedNoSubject(t *testing.T) {
	x := index(t, "run", row("p1", record.Facility, "東都病院", "[施設1]", by("tag", 1)), row("p2", record.Facility, "東都病院", "[施設1]", by("tag", 1)))
	if got := x.Text("[施設1]", nil); got.Text != "東都病院" {
		t.Errorf("%+v", got)
	}
}

func FuzzText(f *testing.F) {
	f.Add("\\[氏名1\\] ID000002 [day -3] 2023年4月20日(木)〜22日 Aさん ㈱中田 次郎")
	x := index(f, "subject", rows...)
	f.Fuzz(func(t *testing.T, s string) {
		s = strings.ToValidUTF8(s, "")
		for _, subject := range []*Subject{nil, x.subjects["p1"], x.subjects["p2"], x.subjects["p3"]} {
			if got := x.Text(s, subject); len(got.Restored) == 0 && got.Text != s {
				t.Errorf("%q became %q", s, got.Text)
			}
		}
	})
}
