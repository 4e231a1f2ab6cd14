package release_test

import (
	"fmt"
	"strings"
	"testing"

	"nanashi/internal/format/column"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/release/rareterm"
)

func (f *fixture) decideRare(status rareterm.Status, terms ...string) {
	must(f.store.DecideRare(f.Context(), f.actor, f.project, store.RareDecision{Status: status, Terms: terms}))
}

func TestAnAcceptedTermIsReplacedEverywhereUntilItIsTakenBack(t *testing.T) {
	f := newFixture(t, map[string]string{"ファブリー病の一覧.csv": "患者ID,区分,ファブリー病の経過\n" +
		"1001,ファブリー病,ファブリー病のため通院を続けている。\n1002,なし,母が古典型ファブリー病だと話している。\n"})
	must(f.store.ChangeColumns(t.Context(), f.actor, f.project, column.Rules{Treatments: map[string]record.Treatment{"区分": record.Keep}}))
	f.confirm(1)
	must(f.CountRare(t.Context(), f.actor, f.project, false))
	f.decideRare(rareterm.Accept, "ﾌｧﾌﾞﾘｰ病")

	pending := f.open(2)
	if spans := pending.Result.Spans[2]; len(spans) != 1 || spans[0].Label != record.Rare {
		t.Errorf("candidates: %v", spans)
	}
	rec := record.Record{Subject: "1002", Fields: []record.Field{{}, {Text: "ファブリー病", Treatment: record.Keep}, {Text: pending.Fields[2].Text}}}
	if shown := must(f.Preview(t.Context(), f.actor, f.project, 2, rec, pending.Result, nil)); strings.Contains(shown[1].Text+shown[2].Text, "病") {
		t.Errorf("preview: %v", shown)
	}
	f.confirm(2)
	written, _ := f.export(false)
	if all := fmt.Sprint(written); strings.Contains(all, "ファブリー") || strings.Contains(all, "古典型") || !strings.Contains(all, "[希少1]のため通院") {
		t.Errorf("accepted: %s", all)
	}

	f.decideRare(rareterm.Undecided, "ファブリー病")
	written, _ = f.export(false)
	if all := fmt.Sprint(written); !strings.Contains(all, "ファブリー病のため") || !strings.Contains(all, "古典型ファブリー病だと") {
		t.Errorf("taken back: %s", all)
	}
}

func TestOnlyTheSubjectsOfAReleaseHideATerm(t *testing.T) {
	notes := "患者ID,本文\n"
	for i := range 5 {
		notes += fmt.Sprintf("100%d,間質性肺炎のため通院を続けている。\n", i)
	}
	f := newFixture(t, map[string]string{"notes.csv": notes})
	undecided := func(unreviewed bool) int {
		return must(f.CountRare(t.Context(), f.actor, f.project, unreviewed)).Counts[rareterm.Undecided]
	}
	if n := undecided(true); n != 0 {
		t.Errorf("%d terms are rare among five", n)
	}
	f.confirm(1)
	if !must(f.store.RareAnalysis(t.Context(), f.actor, f.project)).Stale {
		t.Error("a confirmation leaves the count fresh")
	}
	if n := undecided(false); n != 1 {
		t.Errorf("%d terms are rare in a release of one", n)
	}
	page := must(f.store.SearchRareTerms(t.Context(), f.actor, f.project, store.RareFilter{Query: "肺炎"}, 0))
	if term := page.Terms[0]; term.Subjects != 5 || term.Released != 1 || term.Reason != rareterm.FewInRelease || term.Excerpt.Text != "間質性肺炎" {
		t.Errorf("%+v", term)
	}
	if _, err := f.store.DecideRare(t.Context(), f.actor, f.project, store.RareDecision{Status: rareterm.Clear, Matching: &store.RareFilter{}, Analysis: 1}); err == nil {
		t.Error("a decision on an earlier list settles the new one")
	}
}

func BenchmarkCountRare(b *testing.B) {
	var notes strings.Builder
	notes.WriteString("患者ID,本文\n")
	for i := range 2000 {
		fmt.Fprintf(&notes, "%d,山田さんは糖尿病と高血圧症で青葉病院に通院中。アムロジピン5mgを内服している。GX%d欠損症の疑いがあり、来月に精査を予定する。\n", 10000+i/2, i)
	}
	f := newFixture(b, map[string]string{"notes.csv": notes.String()})
	for k := 2; b.Loop(); k++ {
		f.ok(f.store.SetRareSettings(b.Context(), f.actor, f.project, rareterm.Settings{K: k}))
		must(f.CountRare(b.Context(), f.actor, f.project, true))
	}
}

func TestATermThatBecameRareBlocksATokumeiRelease(t *testing.T) {
	f := newFixture(t, map[string]string{"a.csv": "患者ID,本文\n1001,間質性肺炎のため通院を続けている。\n1002,シトリン欠損症のため通院を続けている。\n"})
	f.ok(f.tables().Use(t.Context(), f.actor, f.project, "tokumei"))
	f.confirm(1)
	must(f.CountRare(t.Context(), f.actor, f.project, false))
	f.decideRare(rareterm.Accept, "間質性肺炎")
	undecided := func() int { return must(f.Readiness(t.Context(), f.actor, f.project, false, false)).Rarity.Undecided }
	if n := undecided(); n != 0 {
		t.Errorf("%d undecided before the second record is confirmed", n)
	}
	f.confirm(2)
	if n := undecided(); n != 1 {
		t.Errorf("%d undecided after", n)
	}
}
