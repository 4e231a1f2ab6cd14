package rarity

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"nanashi/internal/detect"
	"nanashi/internal/record"
	"nanashi/internal/text"
	"nanashi/internal/workbench/release/rareterm"
)

func TestTermsAreFoundByTheirForm(t *testing.T) {
	for sentence, want := range map[string]string{
		"2019年にファブリー病と診断。":                                    "ファブリー病",
		"既往歴シトリン欠損症、母もやもや病。":                                  "シトリン欠損症 もやもや病",
		"3月5日ギラン・バレー症候群を発症した。":                                "ギラン・バレー症候群",
		"糖尿病高血圧症あり。糖尿病性腎症。":                                   "糖尿病 高血圧症 糖尿病性腎症",
		"糖原病1a型と22q11.2欠失症候群の疑い":                              "糖原病1a型 22q11.2欠失症候群",
		"消化器症状と炎症、重症のため東病棟へ。両側病変。":                            "",
		"ミガーラスタット123mgを隔日。クレアチニン 1.2 mg/dL":                   "ミガーラスタット",
		"He was diagnosed with maple syrup urine disease.":    "maple syrup urine disease",
		"The diagnosis of the disease is mild sarcoidosis":    "sarcoidosis",
		"22q11.2 deletion syndrome; osteogenesis imperfecta.": "22q11.2 deletion syndrome osteogenesis imperfecta",
		"Started migalastat 123 mg, taken 5 mg at a time":     "migalastat",
	} {
		runes := text.Fold(sentence).Runes
		var got []string
		for _, s := range byForm(runes, nil) {
			got = append(got, string(runes[s.Start:s.End]))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", sentence, got, want)
		}
	}
}

func spanOf(s, part string, label record.Label) record.Span {
	before, _, _ := strings.Cut(s, part)
	start := utf8.RuneCountInString(before)
	return record.Span{Start: start, End: start + utf8.RuneCountInString(part), Label: label, Reason: record.ByReviewer}
}

func shown(s string, spans []record.Span) string {
	runes := []rune(s)
	for _, span := range slices.Backward(spans) {
		if span.Label.IsIdentifier() {
			runes = slices.Replace(runes, span.Start, span.End, []rune("["+span.Label+"]")...)
		}
	}
	return string(runes)
}

func TestAcceptedTermsAreMarked(t *testing.T) {
	accepted := NewAccepted([]string{"ファブリー病", "川崎病", "ギラン・バレー症候群", "Fabry disease", "ALL", "ラック", "原", "12", "アミロイドーシス"}, rareterm.Columns{"商品"})
	for _, c := range []struct {
		text, marked string
		label        record.Label
		want         string
	}{
		{text: "ﾌｧﾌﾞﾘｰ病とギランバレー 症候群", want: "[RARE]と[RARE]"},
		{text: "has FABRY\ndisease.", want: "has [RARE]."},
		{text: "ALL, not all or TALL", want: "[RARE], not all or TALL"},
		{text: "トラックとラックの原因は12", want: "トラックと[RARE]の原因は12"},
		{text: "遺伝性ATTRアミロイドーシスと古典型ファブリー病2型", want: "[RARE]と[RARE]"},
		{text: "川崎病の既往", marked: "川崎病", label: record.Disease, want: "[RARE]の既往"},
		{text: "川崎病後の冠動脈瘤あり", marked: "川崎病後の冠動脈瘤", label: record.Disease, want: "[RARE]あり"},
		{text: "川崎病院で川崎病", marked: "川崎病院", label: record.Facility, want: "[FACILITY]で[RARE]"},
		{text: "山田ファブリー病", marked: "山田", label: record.Name, want: "[NAME][RARE]"},
	} {
		var spans []record.Span
		if c.marked != "" {
			spans = append(spans, spanOf(c.text, c.marked, c.label))
		}
		_, marked := accepted.Mark(record.Record{Fields: []record.Field{{Text: c.text}}}, [][]record.Span{spans})
		if got := shown(c.text, marked[0]); got != c.want {
			t.Errorf("%s: got %s, want %s", c.text, got, c.want)
		}
	}

	row := record.Record{Fields: []record.Field{{Column: "商品", Text: " 12", Treatment: record.Keep}, {Column: "数量", Text: "12", Treatment: record.Keep}}}
	copied, marked := accepted.Mark(row, nil)
	if shown(" 12", marked[0]) != " [RARE]" || len(marked[1]) > 0 || !copied.Fields[0].Treatment.Examined() || row.Fields[0].Treatment != record.Keep {
		t.Errorf("a short value: %v in %+v", marked, copied)
	}
}

func TestAnIdentifierThatATermTookInStaysMaskedWithoutIt(t *testing.T) {
	r := record.Record{Fields: []record.Field{{Text: "橋本病と川崎病"}}}
	_, marked := NewAccepted([]string{"橋本病", "川崎病"}, nil).Mark(r, [][]record.Span{{spanOf(r.Fields[0].Text, "橋本", record.Name)}})
	_, again := NewAccepted(nil, nil).Mark(r, marked)
	if got := shown(r.Fields[0].Text, again[0]); got != "[RARE]と川崎病" {
		t.Error(got)
	}
}

func TestSubjectsAreCounted(t *testing.T) {
	var items []Item
	add := func(subject, product, note string, released bool, spans ...record.Span) {
		items = append(items, Item{int64(len(items) + 1), record.Record{Subject: subject, Fields: []record.Field{
			{Column: "商品", Text: product, Treatment: record.Keep}, {Text: note},
		}}, [][]record.Span{nil, spans}, released})
	}
	add("a", "青汁", "ファブリー病。糖尿病。痛風腎症。川崎病", true)
	add("a", "-", "ﾌｧﾌﾞﾘｰ病。2型糖尿病", true)
	add("b", "酵素 茶", "さくら医院から。糖尿病。川崎病", true, spanOf("さくら医院", "さくら医院", record.Facility))
	add("c", "酵素茶", "青汁を飲む。糖尿病。川崎病", true)
	add("", "酵素茶", "痛風腎症", false)
	add("", "", "痛風腎症とポンペ病", false)
	census := NewCensus(rareterm.Settings{K: 3, Columns: rareterm.Columns{"商品"}}, detect.New(detect.Options{}), []string{"川崎病", "ゴーシェ病"}, nil)
	for _, pass := range []func(Item){census.Gather, census.Count} {
		for _, item := range items {
			pass(item)
		}
	}
	var got []string
	for _, term := range census.Listed() {
		got = append(got, fmt.Sprintln(term.Text, term.Kind, term.Subjects, term.Released, term.Reason, term.Status, term.Example.Record))
	}
	const want = `川崎病 disease 3 3 rare-list undecided 1
2型糖尿病 disease 1 1 few-in-project undecided 2
ファブリー病 disease 1 1 few-in-project undecided 1
ポンペ病 disease 1 0 few-in-project unreleased 6
さくら医院 facility 1 0 few-in-project replaced 3
青汁 value 2 2 few-in-project undecided 1
痛風腎症 disease 3 1 few-in-release undecided 1
酵素 茶 value 3 2 few-in-release undecided 3
`
	if strings.Join(got, "") != want {
		t.Error(strings.Join(got, ""))
	}
}
