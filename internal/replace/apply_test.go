package replace

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/japanese"

	"nanashi/internal/record"
)

// table parses a built-in table by name, or else the TOML itself.
func table(t testing.TB, source string) *Table {
	t.Helper()
	if builtIn, ok := Source(source); ok {
		source = builtIn
	}
	parsed, err := Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

var markup = regexp.MustCompile(`(?s)\{([A-Z]+):(.*?)\}`)

// apply replaces in one row. A cell is "LABEL=value" for a column with that
// treatment, or free text with its spans marked as {LABEL:text}.
func apply(s *Scope, cells ...string) string {
	var r record.Record
	spans := make([][]record.Span, len(cells))
	for i, cell := range cells {
		if treatment, value, ok := strings.Cut(cell, "="); ok {
			r.Fields = append(r.Fields, record.Field{Text: value, Treatment: record.Treatment(treatment)})
			continue
		}
		for _, m := range markup.FindAllStringSubmatchIndex(cell, -1) {
			start := utf8.RuneCountInString(markup.ReplaceAllString(cell[:m[0]], "$2"))
			end := start + utf8.RuneCountInString(cell[m[4]:m[5]])
			spans[i] = append(spans[i], record.Span{Start: start, End: end, Label: record.Label(cell[m[2]:m[3]])})
		}
		r.Fields = append(r.Fields, record.Field{Text: markup.ReplaceAllString(cell, "$2")})
	}
	var texts []string
	for _, out := range s.Apply(r, spans) {
		texts = append(texts, out.Text)
	}
	return strings.Join(texts, "|")
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

const transfer = "{NAME:佐藤一}さんは{FACILITY:山田病院}から{FACILITY:西川会病院}へ転院。連絡先は{PHONE:03-1234-5678}。" +
	"主治医は{NAME:鈴木}先生。{FACILITY:山田病院}には報告済み。"

func TestApply(t *testing.T) {
	for _, c := range []struct{ table, in, want string }{
		{"tags", transfer, "[氏名1]さんは[施設1]から[施設2]へ転院。連絡先は[電話1]。主治医は[氏名2]先生。[施設1]には報告済み。"},
		{"letters", transfer, "AさんはB病院からC病院へ転院。連絡先は03-xxxx-xxxx。主治医はD先生。B病院には報告済み。"},
		{"symbols", transfer, "N1さんはO1からO2へ転院。連絡先は。主治医はN2先生。O1には報告済み。"},
		{"tags", "{DRUG:アムロジピン}を継続。{ADDRESS:東京都千代田区}在住、患者ID {ID:11223344}。", "アムロジピンを継続。[住所1]在住、患者ID [ID1]。"},
		{"letters", "{NAME:真壁}が{NAME:鵜飼}に電話し、{NAME:真壁}が来院", "AがBに電話し、Aが来院"},
		{"tags", "CC: {EMAIL:u1@example.jp} {EMAIL:u2@example.jp} {EMAIL:U1@example.jp}", "CC: [EMAIL1] [EMAIL2] [EMAIL1]"},
		{"tags", "{NAME:Ann Lee}, {AGE:94} y/o, room {ID:94}", "[NAME1], 90+ y/o, room [ID1]"},
		{"tags", "{NAME:髙橋 一}、{NAME:高橋一}、{ADDRESS:高橋一}、{NAME:ﾊﾞﾊﾞ}、{NAME:ババ}", "[氏名1]、[氏名1]、[氏名1]、[氏名2]、[氏名2]"},
		{"tags", "{PHONE:090-0000-1234}と{PHONE:０９０（００００）１２３４}と{ID:09000001234}", "[電話1]と[電話1]と[電話1]"},
		{"letters", "{ADDRESS:青葉町2-8}と{NAME:真壁}と{ADDRESS:月見町1}", "[住所1]とAと[住所2]"},
		{`labels = {NAME = {op = "fixed", text = "○○"}, ID.op = "mask"}`, "{NAME:真壁}様 {ID:12-34} {URL:@a}", "○○様 **** [URL1]"},
		{`labels = {NAME = {op = "number", prefix = "X"}, ID = {op = "number", prefix = "X"}}`, "{NAME:a} {ID:b}", "X1 X2"},
		{`strings."山田病院" = "甲病院"`, "{FACILITY:山田 病院}と{FACILITY:西川会病院}", "甲病院と[施設1]"},

		{"tags", "NAME= 真壁 千景\u3000|NAME=|NAME=不明|PHONE=-|DATE=N/A|NAME=Na|keep=鵜飼|drop=鵜飼", " [氏名1]\u3000||不明|-|N/A|[氏名2]|鵜飼|鵜飼"},
		{"tags", "AGE=45|AGE=89|AGE=94|AGE=９０歳|AGE=九十四|AGE=生後120日|AGE=96 months|AGE=80代|AGE=45.1234", "45|89|90歳以上|90歳以上|90歳以上|生後120日|96 months|80代|45.1234"},
		{"symbols", "AGE=45 真壁|AGE=1950|AGE=3月5日|AGE=50.4.1", "[年齢1]|[年齢2]|[年齢3]|[年齢4]"},
		{"tags", "see {ID:777}, {ID:００１２３}|ID=00123|ID=123", "see [ID1], [ID-000001]|[ID-000001]|[ID-000002]"},
		{"symbols", "ID=00123|see {ID:00123}", "[ID-000001]|see "},
	} {
		expect(t, apply(table(t, c.table).NewScope(NewTokens()), strings.Split(c.in, "|")...), c.want)
	}
}

func TestColumnNamesDecideTheLanguageToo(t *testing.T) {
	r := record.Record{Fields: []record.Field{{Column: "年齢", Text: "94", Treatment: "AGE"}}}
	expect(t, table(t, "tags").NewScope(NewTokens()).Apply(r, nil)[0].Text, "90歳以上")
}

func TestNumberingRestartsButTokensDoNot(t *testing.T) {
	for _, name := range []string{"tags", "letters", "symbols", `labels.ID = "mask"`, `strings.7 = "x"`} {
		tab, tokens := table(t, name), NewTokens()
		first := apply(tab.NewScope(tokens), "ID=7", "NAME=真壁")
		expect(t, apply(tab.NewScope(tokens), "ID=8", "NAME=鵜飼"), strings.Replace(first, "000001", "000002", 1))
		expect(t, apply(tab.NewScope(tokens), "ID=７"), "[ID-000001]")
	}
}

func TestLettersContinuePastZ(t *testing.T) {
	s := table(t, "letters").NewScope(NewTokens())
	for range 2 {
		var got []string
		for i := range 703 {
			got = append(got, apply(s, fmt.Sprint("NAME=n", i)))
		}
		expect(t, strings.Join([]string{got[0], got[25], got[26], got[701], got[702]}, " "), "A Z AA ZZ AAA")
	}
}

func TestOverride(t *testing.T) {
	s := table(t, "tags").NewScope(NewTokens())
	for original, replacement := range map[string]string{"髙橋": "高 橋さん", "Lee": "ＬＥＥ", "03-0000-4821": "0300004821"} {
		if s.Override(original, replacement) == nil {
			t.Errorf("%q accepted for %q", replacement, original)
		}
	}
	for original, replacement := range map[string]string{"髙橋": "長女", "03-0000-4821": "自宅"} {
		if err := s.Override(original, replacement); err != nil {
			t.Fatal(err)
		}
	}
	expect(t, apply(s, "{NAME:高橋}、{NAME:真壁}、{PHONE:03(0000)4821}"), "長女、[氏名2]、自宅")
}

func TestBuiltInReplacementsFitLegacyEncodings(t *testing.T) {
	for _, name := range Names() {
		for _, label := range record.IdentifierLabels {
			out := apply(table(t, name).NewScope(NewTokens()), string(label)+"=94髙")
			if _, err := japanese.ISO2022JP.NewEncoder().String(out); err != nil || strings.Contains(out, "髙") {
				t.Errorf("%s, %s: %q", name, label, out)
			}
		}
	}
}

func TestTextOutsideSpansIsUnchanged(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune("真壁𠮷🎉ﾊﾞ\u3099\ufe00 \r\naZ019-/年月市県郡歳九十+")
	labels := slices.Concat(record.IdentifierLabels, record.ProtectedLabels)
	for _, name := range Names() {
		tab := table(t, name)
		for range 1000 {
			in := make([]rune, random.IntN(40))
			for i := range in {
				in[i] = alphabet[random.IntN(len(alphabet))]
			}
			var spans, identifiers []record.Span
			for at := random.IntN(4); at < len(in); at += random.IntN(4) {
				span := record.Span{Start: at, End: min(at+1+random.IntN(8), len(in)), Label: labels[random.IntN(len(labels))]}
				if spans, at = append(spans, span), span.End; span.Label.IsIdentifier() {
					identifiers = append(identifiers, span)
				}
			}
			out := tab.NewScope(NewTokens()).Apply(record.Record{Fields: []record.Field{{Text: string(in)}}}, [][]record.Span{spans})[0]
			// Shifting and banding reach beyond the spans, to weekdays and lower ages.
			reaches := tab.uses(record.Date, shiftOperation) || tab.uses(record.Age, ageBandOperation)
			if !reaches && len(out.Replacements) != len(identifiers) {
				t.Fatalf("%q: %d replacements for %d identifiers", string(in), len(out.Replacements), len(identifiers))
			}
			for _, span := range identifiers {
				if !slices.ContainsFunc(out.Replacements, func(r record.Replacement) bool {
					return r.Span == span || reaches && r.Span.Start <= span.Start && r.Span.End >= span.End
				}) {
					t.Fatalf("%s, %q: %v is not replaced", name, string(in), span)
				}
			}
			restored := []rune(out.Text)
			for _, r := range slices.Backward(out.Replacements) {
				restored = slices.Replace(restored, r.Start, r.End, in[r.Span.Start:r.Span.End]...)
			}
			expect(t, string(restored), string(in))
		}
	}
}

// BenchmarkScope reports the memory that a subject with five identifiers keeps.
func BenchmarkScope(b *testing.B) {
	tab, tokens := table(b, "tags"), NewTokens()
	var scopes []*Scope
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	for b.Loop() {
		s := tab.NewScope(tokens)
		apply(s, fmt.Sprint("ID=", len(scopes)), "NAME=真壁 千景", "DATE=1950/4/1", "PHONE=03-0000-4821", "ADDRESS=架空市月見町3")
		scopes = append(scopes, s)
	}
	runtime.GC()
	runtime.ReadMemStats(&after)
	b.ReportMetric(float64(after.HeapAlloc-before.HeapAlloc)/float64(len(scopes)), "B/subject")
	runtime.KeepAlive(scopes)
}
