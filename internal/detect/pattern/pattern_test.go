package pattern

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// check runs one case a line. «» encloses what must be masked, under label,
// and nothing else may be masked under any label.
func check(t *testing.T, label record.Label, cases string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(cases)) {
		want := string(text.Fold(strings.ReplaceAll(strings.TrimSpace(line), "⏎", "\n")).Runes)
		runes := []rune(strings.NewReplacer("«", "", "»", "").Replace(want))
		var got strings.Builder
		at := 0
		for _, span := range Find(runes) {
			if span.Score < masked {
				continue
			}
			got.WriteString(string(runes[at:span.Start]) + "«" + string(runes[span.Start:span.End]) + "»")
			if at = span.End; span.Label != label {
				got.WriteString(string(span.Reason))
			}
		}
		if got.WriteString(string(runes[at:])); got.String() != want {
			t.Errorf("\n got %q\nwant %q", got.String(), want)
		}
	}
}

func TestClinicalTextIsKept(t *testing.T) {
	check(t, "", `
		WBC 3300-8600、輸液 100-200-1000 mL、Plt 215000、PLT215000、AFP 123456 ng/mL
		在胎31 3/7週、MMT 4/5、1/2錠、NRS 7/10、HDS-R 12/30、GCS 14/15、BP 120/80、視力 1.2/0.8
		GA 38 2/7, pain 8/10, strength 5/5, 2/6 systolic murmur, 24/7 care, Apgars 8/9, 3/12 nodes
		cT2N1M0、pT3a、T2強調、S1/2、肝S5/6、L4/5、C5-6、Th12、R0切除、H2ブロッカー、M1、T1-2
		I10、E11.9、ICD-10 code: C34.90、YJコード 2171022F1029、CPT code 99213、病名コード 8833421
		BRAF V600E、c.1799T>A、p.Gly12Asp、5382insC、G20210A、rs12345678、NM_000546.6、HLA-B*5701、CYP2C19
		NCT01234567、KEYNOTE-189、JCOG0802、PMID 12345678、CA19-9 1234、COVID-19、mFOLFOX6、SARS-CoV-2
		ヘパリン10000単位、1200000 IU、12,345,678円、$1234567、¥1980000、HCV-RNA 1250000、30x40x50mm
		BS 112-148-203、2-2-2、1-0-1、10-10-10単位、0800-1700、2019-2021、150-450
		Temp 98.6 F, T 99F, HR 96, SpO2 94%, Na 140, Cl 102, glucose (98), 100m歩行、血圧90代、脈拍は96
		K 3.5に低下、Cr 1.12、pH 7.35、Hb 9.8、3日前、5年3ヶ月、2021年に手術、1日3回、一日三回、十分な説明
		he may 2 hours later, dec 10 mg, 2 head CT, 3 mile walk, 12 lead ST changes, version 1.2.10
		89歳、85 y/o、90歳以上、いきいき百歳体操、区分3、肺区域1-2、第3病棟、県営住宅から転居
		Echo: LA 44 mm. O2 2LPM, @home, 5mg @ 0800, knee extension 10, stable.Info given, pt.no pain
		pin site clean, will pass urine, password reset requested, クリニカルパス3日目、#1 高血圧 #2 糖尿病
		0.9% NaCl 500 mL, 1/2 NS, 1:100000, 10:30:45, 0.1234, 0.5678, in case 3, order 2 units
		ID: 14 day course, per ID 500mg, serial 12-lead ECGs, serial 7s, last visit 1998, turned 90 degrees, pH 7.350-7.450
		1/3から1/2へ増量、内服1-1-1、the password is incorrect.
		日齢100、自宅 120-130、自宅 135/85、未満 100、記号と番号を確認、酸素は90代、体重は95になった
		Gleason 3+4=7、TP 6.8/Alb 3.5、AST/ALT 25/30、Na/K/Cl 140/4.1/102、BUN/Cr 12/0.8、I/O 1500/1200、T-Bil 1.2、R 18、S1 S2
		5-FU 400mg/m2、TS-1 80mg、Day1-14、day 1/8/15、q3w、3-0バイクリル、14Fr、22G、1日2-3回、4-5日、PEEP 5、46,XY、t(9;22)(q34;q11.2)
		Vicodin 5/500, Advair 250/50, Norco 5/325, Percocet 10/325, 20/20 vision, G2P1001, 1/4 tab, insulin 70/30, Sinemet 25/100
		H/H 7.9/24 on admission, H&H 9.1/27, then H 10.2/31 after two units
		貧血ありH/H 8.4/25
		E/A 0.8、LVDd/Ds 48/32、瞳孔 3/3、#6 90%、#7 99%、S3 12mm、H-J 3、M 2.5、大3/小2、尿 5/便 1、1/2量、2/3程度、12誘導`)
}

func TestDoubtfulShapes(t *testing.T) {
	for input, want := range map[string]string{"maybe 3/7 then": "3/7", "used 8KX41T today": "8KX41T", "305号室へ": "305号室"} {
		runes := []rune(input)
		spans := Find(runes)
		if len(spans) != 1 || spans[0].Score >= masked || string(runes[spans[0].Start:spans[0].End]) != want {
			t.Errorf("%s: got %v, want a doubtful %s", input, spans, want)
		}
	}
}

func TestSpansAreOrderedAndNamed(t *testing.T) {
	pieces := strings.Fields(`0 1 4 12 94 090 2024 1234 - / . : , ( ) @ # + 〒 年 月 日 歳 令和 R 市 町 丁目 号室 第 三 十 〇 の あ ID No TEL 内線
		May St Flat at dot com http:// www. pass PIN x one ninety コーポ 山 é`)
	pieces = append(pieces, " ", " ", " ", "\n")
	random := rand.New(rand.NewPCG(1, 2))
	for range 30000 {
		var input strings.Builder
		for range random.IntN(14) {
			input.WriteString(pieces[random.IntN(len(pieces))])
		}
		runes := []rune(input.String())
		at := 0
		for _, span := range Find(runes) {
			named := slices.Contains(Names, strings.TrimPrefix(string(span.Reason), "rule:"))
			if span.Start < at || span.End <= span.Start || span.End > len(runes) || !named {
				t.Fatalf("%q: bad span %+v", input.String(), span)
			}
			at = span.End
		}
	}
}

// BenchmarkFind reads a note, and a million characters of each input that
// could make a rule read the same text again and again.
func BenchmarkFind(b *testing.B) {
	for name, unit := range map[string]string{
		"note": "4/12入院。患者ID 00123456、94歳女性。BP 128/76、WBC 8600。アムロジピン5mgを継続し、経過は良好。長女(090-0000-1234)へ説明した。\n" +
			"Seen on March 3, 2024 for follow-up. She lives at 12 Elm Street and takes metformin 500 mg twice daily.\n",
		"digits": "1", "letters": "a", "numerals": "一", "spaced": "1 ", "dashed": "1-", "dotted": "1.", "alnum": "a1", "slashed": "1/",
		"at": "a@", "colons": "a:", "urls": "http://", "hosts": "a.", "spoken": "one ", "days": "1,2", "places": "市1", "captions": "ID 12 ", "secrets": "pin:",
		"addresses": "1.1.1.1/", "postcodes": "zip111-",
	} {
		runes := []rune(strings.Repeat(unit, 1_000_000/len([]rune(unit))))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Find(runes)
			}
			b.ReportMetric(float64(b.N*len(runes))/b.Elapsed().Seconds(), "chars/s")
		})
	}
}
