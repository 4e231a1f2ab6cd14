package detect

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/detect/tagger"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
)

// marked shows the identifiers in place, as ⟦text|LABEL⟧.
func marked(s string, spans []record.Span) string {
	var out strings.Builder
	runes, at := []rune(s), 0
	for _, span := range spans {
		if span.Label.IsIdentifier() {
			out.WriteString(string(runes[at:span.Start]) + "⟦" + string(runes[span.Start:span.End]) + "|" + string(span.Label) + "⟧")
			at = span.End
		}
	}
	return out.String() + string(runes[at:])
}

var markup = regexp.MustCompile(`⟦|\|[A-Z]+⟧`)

func check(t *testing.T, d *Detector, want string, columns ...record.Field) {
	t.Helper()
	s := markup.ReplaceAllString(want, "")
	r := record.Record{Fields: append([]record.Field{{Text: s}}, columns...)}
	findings := d.Examine(r)
	var known Known
	known.Learn(r, findings)
	if got := marked(s, d.Resolve(r, findings, &known)[0]); got != want {
		tail := func(s string) string { return string([]rune(s)[max(0, len([]rune(s))-200):]) }
		t.Errorf("\n got %s\nwant %s", tail(got), tail(want))
	}
}

func name(value string) record.Field {
	return record.Field{Text: value, Treatment: record.Treatment(record.Name)}
}

func TestDetect(t *testing.T) {
	d := New(Options{})
	for _, want := range []string{
		"⟦佐藤一|NAME⟧さんは⟦山田病院|FACILITY⟧から⟦西川会病院|FACILITY⟧へ転院。連絡先は⟦03-1234-5678|PHONE⟧。主治医は⟦鈴木|NAME⟧先生。⟦山田病院|FACILITY⟧には報告済み。",
		"アムロジピンとフェンタニルを継続。⟦東京都千代田区|ADDRESS⟧在住、患者ID ⟦11223344|ID⟧。",
		"🎉⟦𠮷岡|NAME⟧さんと⟦柏木|NAME⟧さんが来院",
		"主訴:頭痛\r\n既往:なし\r\n担当:⟦鵜飼|NAME⟧",
		"⟦梶浦|NAME⟧様の連絡先は⟦090-0000-1234|PHONE⟧",
		"⟦㈱ｶﾞｲｱ商会|FACILITY⟧の⟦ﾊﾞﾊﾞ|NAME⟧様",
		"CC: ⟦u1@example.jp|EMAIL⟧ ⟦u2@example.jp|EMAIL⟧ ⟦u3@example.jp|EMAIL⟧",
		"記録:⟦真壁|NAME⟧\n\n⟦真壁 千景|NAME⟧ 看護師",
		"℡⟦０９０－００００－５６７８|PHONE⟧",
		"℡⟦０９０ー００００ー５６７８|PHONE⟧",
		"自宅TEL⟦03-0000-4821|PHONE⟧まで",
		"県営住宅から転居。⟦青葉町2-8|ADDRESS⟧ ⟦鵜飼|NAME⟧宅に同居",
		"〒⟦000-0012|ADDRESS⟧ ⟦架空市月見町3-4-5 コーポ楓203号室|ADDRESS⟧",
		"主治医の⟦雲母坂|NAME⟧先生より説明",
		"(￣▽￣)￣￣ ⟦真壁|NAME⟧さん退院！",
		"⟦橋本|NAME⟧さんは橋本病、⟦川崎市|ADDRESS⟧在住、川崎病の既往",
		"⟦川崎病院|FACILITY⟧の⟦木村|NAME⟧病棟師長",
		"per ⟦Smith|NAME⟧'s sign-out",
		"⟦3/7|DATE⟧入院。在胎31 3/7週、MMT 4/5、1/2錠",
		"WBC 3300-8600、輸液 100-200-1000 mL、⟦2025-03-14|DATE⟧",
		"Echo: LA 44 mm. Moved from ⟦Shreveport, LA|ADDRESS⟧.",
		"⟦真壁|NAME⟧が⟦鵜飼|NAME⟧に電話し、⟦真壁|NAME⟧が来院",
		"Mr ⟦Foley|NAME⟧ voided after the Foley was removed.",
		"Mrs ⟦Foley|NAME⟧ has a Foley in place. The ⟦Foley|NAME⟧ family visited.",
		"ツムラ葛根湯を⟦ツムラ|NAME⟧さんに処方",
		strings.Repeat("著変なし。", 3000) + "長女の⟦梶浦澪|NAME⟧さんに説明",
		strings.Repeat("経過良好", 5000) + "担当は⟦鵜飼|NAME⟧医師",
	} {
		check(t, d, want)
	}
}

func TestNameAcrossEveryWindowEdge(t *testing.T) {
	d := New(Options{})
	for length := 985; length < 1005; length++ {
		filler := string([]rune(strings.Repeat("経過良好", 300))[1200-length:])
		check(t, d, filler+"長女の⟦梶浦澪|NAME⟧さんに説明"+strings.Repeat("経過良好", 30))
	}
}

func TestKnownValuesMatchWholeWords(t *testing.T) {
	check(t, New(Options{}), "⟦橋本|NAME⟧は橋本病。原因不明の関節痛、一日三回", name("橋本 一"), name("原"), name("関"))
}

func TestKnownNamesAreSoughtInEveryScript(t *testing.T) {
	// Without findings only the search can mask, whatever the model knows.
	for value, want := range map[string]string{
		"山田 太郎":             "⟦山田|NAME⟧、⟦ヤマダ|NAME⟧、⟦ﾔﾏﾀﾞ ﾀﾛｳ|NAME⟧、⟦たろう|NAME⟧、⟦Taro Yamada|NAME⟧、⟦yamadatarou|NAME⟧、ヤマダイ",
		"髙橋花子":              "⟦高橋|NAME⟧と⟦花子|NAME⟧と⟦TAKAHASHI|NAME⟧",
		"サトウ ジュンコ":          "⟦佐藤|NAME⟧、⟦順子|NAME⟧、⟦Satoh|NAME⟧、砂糖",
		"Denis399 Okafor12": "⟦Denis399|NAME⟧ called",
		"Hope Okafor":       "We hope that ⟦Hope|NAME⟧ and ⟦okafor|NAME⟧ agree",
	} {
		s := markup.ReplaceAllString(want, "")
		r := record.Record{Fields: []record.Field{{Text: s}, name(value)}}
		var known Known
		known.Learn(r, make(record.Findings, 2))
		if got := marked(s, New(Options{}).Resolve(r, make(record.Findings, 2), &known)[0]); got != want {
			t.Errorf("%s:\n got %s\nwant %s", value, got, want)
		}
	}
}

func TestSiteDictionaries(t *testing.T) {
	d := New(Options{
		Identifiers: []lexicon.Entry{{Term: "kmakabe", Label: record.Name}, {Term: "原", Label: record.Name}},
		Protected:   []lexicon.Entry{{Term: "柏木式体操", Label: record.Regimen}, {Term: "青空ケアセンター", Label: record.Regimen}},
	})
	check(t, d, "担当は⟦kmakabe|NAME⟧です")
	check(t, d, "原因は不明と⟦原|NAME⟧さんに説明")
	check(t, d, "⟦柏木|NAME⟧さんに柏木式体操を指導")
	check(t, d, "青空ケアセンターを継続")
}

func TestProtectedTermsAreLabelled(t *testing.T) {
	spans := New(Options{}).Detect("アムロジピンとフェンタニルを継続。")
	if len(spans) != 2 || spans[0].Label != record.Drug || spans[0].End != 6 || spans[1].Label != record.Drug {
		t.Errorf("got %+v", spans)
	}
}

func TestOverlappingCandidatesBecomeOne(t *testing.T) {
	for s, findings := range map[string][]record.Span{
		"番号⟦09000001234|PHONE⟧、至急": {
			{Start: 2, End: 13, Label: record.Phone, Score: 0.9, Reason: record.Rule("phone")},
			{Start: 2, End: 13, Label: record.ID, Score: 0.8, Reason: record.ByModel},
		},
		"⟦青葉台鷺沼医院|ADDRESS⟧へ": {
			{Start: 0, End: 5, Label: record.Address, Score: 0.9, Reason: record.ByModel},
			{Start: 3, End: 7, Label: record.Facility, Score: 0.9, Reason: record.ByModel},
		},
	} {
		r := record.Record{Fields: []record.Field{{Text: markup.ReplaceAllString(s, "")}}}
		if got := marked(r.Fields[0].Text, New(Options{}).Resolve(r, record.Findings{findings}, new(Known))[0]); got != s {
			t.Errorf("got %s, want %s", got, s)
		}
	}
}

func TestSpansAreOrderedAndExplained(t *testing.T) {
	parts := strings.Split("山田|さん|ﾊﾞﾊﾞ|㈱|㍻3年4月|髙橋病院|橋本病| |　|\r\n|090-0000-1234|Dr. Smith|a@example.jp|🎉|ー|ﾟ|\u200b|東京都港区1-2-3|\t|94歳|'s sign|\uFFFD", "|")
	random, d := rand.New(rand.NewPCG(1, 2)), New(Options{})
	for range 1500 {
		var s string
		for range random.IntN(14) {
			s += parts[random.IntN(len(parts))]
		}
		end := 0
		for _, span := range d.Detect(s) {
			if span.Start < end || span.Len() <= 0 || span.End > len([]rune(s)) || span.Score <= 0 || span.Score > 1 || span.Reason == "" {
				t.Fatalf("%q: span %+v after %d", s, span, end)
			}
			end = span.End
		}
	}
}

// modelled settles a text in which the model found only the given words, and is sure of them.
func modelled(want string, label record.Label, found string, columns ...record.Field) string {
	s := markup.ReplaceAllString(want, "")
	runes := []rune(s)
	start := len([]rune(s[:strings.Index(s, found)]))
	p := &passage{runes: runes, findings: []record.Span{{Start: start, End: start + len([]rune(found)), Label: label, Score: 0.99, Reason: record.ByModel}}}
	rules := p.weighNumbers(findRules(nil, runes), nil, false)
	r := record.Record{Fields: append([]record.Field{{Text: s}}, columns...)}
	findings := make(record.Findings, len(r.Fields))
	findings[0] = slices.Concat(rules, p.findings, p.byLayout())
	var known Known
	known.Learn(r, findings)
	return marked(s, New(Options{}).Resolve(r, findings, &known)[0])
}

func TestRulesAroundTheModelsSpans(t *testing.T) {
	for _, c := range []struct {
		label       record.Label
		found, want string
	}{
		{record.Name, "真壁", "午後 ⟦真壁|NAME⟧⟦93|AGE⟧ CT中止"},
		{record.Name, "Okafor", "next ⟦Okafor|NAME⟧ ⟦97|AGE⟧ hip pain"},
		{record.Name, "真壁", "⟦真壁|NAME⟧ 93点"},
		{record.Name, "Okafor", "⟦Okafor|NAME⟧ 97 on room air"},
		{record.Name, "Okafor", "⟦Okafor|NAME⟧ 97 kg"},
		{record.ID, "第", "患者番号 第⟦1234567|ID⟧号"},
		{record.Name, "真壁", "⟦真壁|NAME⟧ 96/54"},
		{record.Name, "真壁", "⟦真壁|NAME⟧の書類は⟦15|DATE⟧までに提出"},
		{record.ID, "p5527", "call the resident p⟦5527|PHONE⟧ today"},
		{record.ID, "第A12-34567", "免許 第⟦A12-34567|ID⟧号"},
		{record.ID, "G4P2012", "31 G4P2012 at term"},
		{record.Name, "真壁", "真壁ら4)は再発が多いとした"},
		{record.Name, "真壁", "真壁ら(2015)の分類"},
		{record.Name, "Okafor", "see Okafor et al. [12]"},
		{record.Name, "Okafor", "Okafor et al., Gut 2011;60:1-9"},
		{record.Name, "真壁", "真壁らは再発が多いと報告している。自験例に再発はない"},
		{record.Name, "真壁", "⟦真壁|NAME⟧らは転倒はなかったと報告している"},
		{record.Name, "真壁", "同席(⟦真壁|NAME⟧ら3)。"},
		{record.Name, "真壁", "真壁らは1987年に同じ例を報告した"},
		{record.Name, "真壁", "真壁(1987)の分類では、自験例は軽症である"},
		{record.Name, "真壁", "長男の⟦真壁|NAME⟧(1987)が付き添う"},
		{record.Name, "真壁 颯碧", "⟦まかべ そあ|NAME⟧ ⟦真壁 颯碧|NAME⟧ 4歳"},
		{record.Name, "真壁 颯碧", "⟦真壁 颯碧|NAME⟧(⟦マカベ ソア|NAME⟧)"},
		{record.Name, "真壁 颯碧", "⟦真壁 颯碧|NAME⟧ ごはん たべた"},
		{record.Age, "96の", "⟦96|AGE⟧の叔母と同居"},
		{record.Age, "96", "96"},
		{record.Name, "True", "True"},
		{record.Name, "True", "seen with Mr ⟦True|NAME⟧"},
		{record.Age, "86", "86の叔母と同居"},
		{record.Age, "96", "SpO2 96で経過"},
		{record.Age, "96", "96 kgに増えた"},
		{record.Phone, "x", "内線⟦4041|PHONE⟧ x2"},
		{record.ID, "L858R/T790M", "sent for L858R/T790M today"},
		{record.ID, "4901234000017", "JANは箱の底の4901234000017です"},
	} {
		if got := modelled(c.want, c.label, c.found); got != c.want {
			t.Errorf("\n got %s\nwant %s", got, c.want)
		}
	}
	const cited = "⟦真壁|NAME⟧ら4)は再発が多いとした"
	if got := modelled(cited, record.Name, "真壁", name("真壁 千景")); got != cited {
		t.Errorf("a known name stays readable: %s", got)
	}
}

func TestPlainCellsStay(t *testing.T) {
	for _, model := range []*tagger.Model{tagger.Builtin(), tagger.Builtin().Fast()} {
		d := New(Options{Model: model})
		for cell := range strings.FieldsSeq("True false NA mg IU sc qd lt 95 104 ⟦kim|NAME⟧ ⟦wu|NAME⟧") {
			check(t, d, cell)
		}
	}
}
