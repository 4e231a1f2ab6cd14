package training

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/format/labelled"
	"nanashi/internal/record"
	"nanashi/internal/workbench/learning"
)

var surnames = strings.Fields(`青木 石井 上田 遠藤 岡田 加藤 木村 工藤 小林 斎藤 清水 菅原 関口 高木 千葉 土屋 中島 西村 野口 橋本
	平野 福田 本田 前田 三浦 村上 望月 矢野 横山 和田 安藤 今井 内田 大塚 金子 菊地 熊谷 小島 坂本 柴田
	杉山 田村 中野 永井 服部 早川 藤井 松井 宮本 山口 吉川 渡部 荒木 岩崎 大西 片山 北村 黒田 桜井 島田`)

// reviewed returns a record for each surname, with the spans that mark makes of the right ones.
func reviewed(mark func([]record.Span) []record.Span) []Case {
	var cases []Case
	for i, name := range surnames {
		d := ParseMarked(fmt.Sprintf("⟦%d月%d日|DATE⟧、⟦%s|NAME⟧さんは⟦鵜飼式|REGIMEN⟧で離床した。昼食は全量摂取。⟦%s|NAME⟧先生が回診。",
			i%12+1, i%28+1, name, surnames[(i+7)%len(surnames)]))
		d.Spans = mark(d.Spans)
		cases = append(cases, Case{ID: int64(i), Subject: name, Documents: []labelled.Document{d}})
	}
	return cases
}

func carefully(spans []record.Span) []record.Span { return spans }

func TestGate(t *testing.T) {
	for name, test := range map[string]struct {
		cases  []Case
		reason string
	}{
		"careful reviews": {reviewed(carefully), ""},
		"few reviews":     {reviewed(carefully)[:6], learning.TooLittleData},
		"names left unmarked": {reviewed(func(spans []record.Span) []record.Span {
			return slices.DeleteFunc(spans, func(s record.Span) bool { return s.Label == record.Name })
		}), learning.DropsSureMasks},
	} {
		t.Run(name, func(t *testing.T) {
			model, report, err := Attempt(t.Context(), nil, test.cases)
			if err != nil {
				t.Fatal(err)
			}
			encoded, err := json.Marshal(report)
			if err != nil || strings.ContainsFunc(string(encoded), func(r rune) bool { return r > 0x7F }) {
				t.Errorf("the report holds record text, or cannot be stored: %v", err)
			}
			if report.Accepted != (test.reason == "") || test.reason != "" && !slices.Contains(report.Reasons, test.reason) {
				t.Errorf("want the reason %q, got %s", test.reason, encoded)
			}
			if (model == nil) != (test.reason == learning.TooLittleData) {
				t.Errorf("model: %v", model != nil)
			}
		})
	}
}

func TestGateRefusesWhatConfirmedRecordsContradict(t *testing.T) {
	for reason, mark := range map[string]func([]record.Span) []record.Span{
		learning.LeaksMore: func(spans []record.Span) []record.Span { return spans[:1] },
		learning.MasksOrdinary: func(spans []record.Span) []record.Span {
			return append(spans, record.Span{Start: spans[3].Start - 8, End: spans[3].Start - 1, Label: record.Name})
		},
		learning.MasksProtected: func(spans []record.Span) []record.Span { spans[2].Label = record.Name; return spans },
	} {
		train := func(mark func([]record.Span) []record.Span) (documents []labelled.Document) {
			for _, c := range reviewed(mark) {
				documents = append(documents, c.Documents...)
			}
			return documents
		}
		model, err := Train(t.Context(), train(mark))
		if err != nil {
			t.Fatal(err)
		}
		var report learning.Report
		if err := judge(t.Context(), &report, nil, model, reviewed(carefully)[:12], nil); err != nil {
			t.Fatal(err)
		}
		if !slices.Contains(report.Reasons, reason) || (len(report.NewlyMissed) > 0) != (reason == learning.LeaksMore) {
			t.Errorf("want %s, got %v with %d misses", reason, report.Reasons, len(report.NewlyMissed))
		}
	}
}

func TestSubjectsStayHeldOut(t *testing.T) {
	cases := reviewed(carefully)
	_, early := split(cases[:30])
	for _, c := range cases[:30] {
		c.ID += 100
		cases = append(cases, c)
	}
	trained, _ := split(cases)
	for _, c := range early {
		if slices.ContainsFunc(trained, func(d Case) bool { return d.Subject == c.Subject }) {
			t.Errorf("the subject of record %d is trained on later", c.ID)
		}
	}
	if len(early) == 0 {
		t.Error("nothing is held out")
	}
}

func TestSwappedNamesKeepTheirPlacesAndScripts(t *testing.T) {
	d := ParseMarked("⟦森|NAME⟧と⟦ito|NAME⟧が⟦橋本病|DISEASE⟧の⟦佐々木|NAME⟧を診た")
	changed := false
	for _, c := range swapped(slices.Repeat([]labelled.Document{d}, 5)) {
		var parts []string
		for _, span := range c.Spans {
			parts = append(parts, string([]rune(c.Text)[span.Start:span.End]))
		}
		if c.Text != parts[0]+"とitoが橋本病の"+parts[3]+"を診た" || parts[1] != "ito" || parts[2] != "橋本病" {
			t.Errorf("%s has the spans %q", c.Text, parts)
		}
		changed = changed || c.Text != d.Text
	}
	if !changed {
		t.Error("no name was swapped")
	}
}
