package text

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestReadUndoesForms(t *testing.T) {
	for input, want := range map[string]string{
		`"\u5ca9\u702c様\r\n\ud842\udfb7野\tO\"Hara"`:           "\"岩瀬様\n吉野\tO\"Hara\"",
		`b'\xe5\xb2\xa9\xe7\x80\xac' \\u5ca9 \U00020BB7`:      "b'岩瀬' 岩 吉",
		`C:\new\report.txt \\nas01\team\notes`:                `C:\new\report.txt \\nas01\team\notes`,
		`?q=%E5%B2%A9%E7%80%AC&tel=03%2D0000 iwa77%40mail.jp`: "?q=岩瀬&tel=03-0000 iwa77@mail.jp",
		`50%20mL、95%CI、酸素40%30分、EF60%DCM`:                     "50%20mL、95%CI、酸素40%30分、EF60%DCM",
		`&#23721;&#x702C;&nbsp;O&amp;#39;Hara R&D; A&notes;`:  "岩瀬 O'Hara R&D; A&notes;",
		"=?ISO-2022-JP?B?GyRCNGRAJRsoQg==?= =?utf-8?Q?_Jo?=":  "岩瀬 Jo",
		"=E5=B2=A9=E7=\r\n=80=AC=20Ha=\nra":                   "岩瀬 Hara",
		"BE=-2 Hb=12 K=41":                                    "BE=-2 Hb=12 K=41",
		`<b>岩</b><span style="color:red">瀬</span><br/>**花**子`: "岩瀬\n花子",
		`<a href="mailto:x">岩瀬</a> <S>痛い ****1234`:            `<a href="mailto:x">岩瀬</a> <S>痛い ****1234`,
		"氏名: 岩 瀬 花 子 / I W A S E  H A N A":                    "氏名: 岩瀬花子 / IWASE HANA",
		"月 火 水 木 金 / S S R S / 岩瀬 花":                          "月 火 水 木 金 / S S R S / 岩瀬 花",
	} {
		if got := string(Read(input).Runes); got != want {
			t.Errorf("Read(%q) = %q, want %q", input, got, want)
		}
	}
}

func cut(s string, width int) string {
	var lines []string
	for line := range strings.SplitSeq(s, "\n") {
		runes := []rune(line)
		for ; len(runes) > width; runes = runes[width:] {
			lines = append(lines, string(runes[:width]))
		}
		lines = append(lines, string(runes))
	}
	return strings.Join(lines, "\n")
}

func TestReadJoinsWrappedLines(t *testing.T) {
	japanese := "経過\n先週から続く発熱のため長男の岩瀬隆之介さんと来院し、胸部の写真で右下葉に浸潤影を認めたので2023年11月14日から抗菌薬を始めた。食事は半分ほどとれており、水分も足りている。\n以上"
	english := "She came with her son after a week of fever and was started on antibiotics, which Dr Halloran will review when the cultures are back from the laboratory on Monday morning."
	for _, width := range []int{17, 20, 24} {
		if got := string(Read(cut(japanese, width)).Runes); got != japanese {
			t.Errorf("at %d: %q", width, got)
		}
	}
	for input, want := range map[string]string{
		cut(english, 33): english,
		"> She came with her son after a\n> week of fever, and saw Dr\n> Halloran.":       "> She came with her son after a week of fever, and saw Dr Halloran.",
		"If the fever returns, please ring 617-555-\n0188 or write to ines.hal\nlo@x.org": "If the fever returns, please ring 617-555-0188 or write to ines.hal\nlo@x.org",
		"If the fever returns, please write to ines.hal\nloran@example.org":               "If the fever returns, please write to ines.halloran@example.org",
	} {
		if got := string(Read(input).Runes); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestReadKeepsRowsApart(t *testing.T) {
	for _, table := range []string{
		"白血球  6100  7200  8300\n血小板  2140  1980  2260\n赤血球  4100  4050  3980\n好中球  3100  4200  5100",
		"1001,岩瀬花子,2023/11/14,81\n1002,大庭正人,2023/11/15,77\n1003,小暮和子,2023/11/16,69\n1004,高城一郎,2023/11/17,72",
	} {
		if r := Read(table); string(r.Runes) != table || !r.Literal || len(r.Breaks) > 0 {
			t.Errorf("got %q with breaks %v", string(r.Runes), r.Breaks)
		}
	}
}

func TestReadCutsLongBlanksShort(t *testing.T) {
	for _, blank := range []string{"\n", "\r\n", " \n", "> \n", "　", "\t"} {
		s := "岩瀬" + strings.Repeat(blank, 5000) + "\n花子"
		r, length := Read(s), len([]rune(s))
		start, end := r.Original(len(r.Runes)-2, len(r.Runes))
		if len(r.Runes) > 300 || r.Literal || start != length-2 || end != length || !strings.Contains(string(r.Runes), "\n") {
			t.Errorf("%q: %d runes are read, the last two from %d to %d", blank, len(r.Runes), start, end)
		}
	}
}

func TestBare(t *testing.T) {
	for input, want := range map[string][2]string{
		"岩瀬 花子":            {"岩瀬 花子", ""},
		"2023年1\r\n1月14日":  {"2023年11月14日", "\r\n"},
		"岩\n> > 瀬":         {"岩瀬", "\n> > "},
		"Ines\nHalloran":   {"Ines Halloran", "\n"},
		"岩瀬</b>&#33457;子":  {"岩瀬花子", "</b>"},
		`14\nMarch\u00202`: {"14 March 2", `\n`},
	} {
		if bare, layout := Bare(input); bare != want[0] || layout != want[1] {
			t.Errorf("Bare(%q) = %q, %q", input, bare, layout)
		}
	}
}

func TestReadMapsBackInOrder(t *testing.T) {
	parts := strings.Split(`\n|\r|\u5ca9|\|%40|%E5%B2%A9|&amp;|&#10;|=E5=B2=A9|=?utf-8?B?5bKp54Cs?=|<b>|</td>|**|A | |> |岩|ﾊﾞ|ﾞ|㈱|word |1|-|@|。`+"|\n|\r\n|=\n|\u200b|\xff", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var s strings.Builder
		for range random.IntN(120) {
			s.WriteString(parts[random.IntN(len(parts))])
		}
		r, previous := Read(s.String()), 0
		for i, c := range r.Runes {
			start, end := r.Original(i, i+1)
			if first, last := r.Cover(start, end); c < 0 || start < previous || end <= start || end > len([]rune(s.String())) || first > i || last <= i {
				t.Fatalf("%q: rune %d comes from %d to %d", s.String(), i, start, end)
			}
			previous = start
		}
		if r.Literal && len(r.Runes) != len(Fold(s.String()).Runes) {
			t.Fatalf("%q is not literal", s.String())
		}
		Bare(s.String())
	}
}
