package release_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/fault"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/release"
)

// confirmUnmarked confirms records with every candidate removed.
func (f *fixture) confirmUnmarked(ids ...int64) {
	for _, id := range ids {
		draft := f.marked(id)
		draft.Result.Spans[len(draft.Result.Spans)-1] = []record.Span{}
		f.ok(f.store.Confirm(f.Context(), f.actor, f.project, id, draft))
	}
}

func (f *fixture) matches(q release.MatchQuery) release.MatchPage {
	return must(f.Matches(f.Context(), f.actor, f.project, q))
}

func (f *fixture) judge(decision store.MatchDecision, names ...string) error {
	_, err := f.Judge(f.Context(), f.actor, f.project, false, names, decision)
	return err
}

// wantBlocked checks that an export is refused, and without record text.
func (f *fixture) wantBlocked(secret string) {
	f.Helper()
	_, err := f.tryExport(false)
	if refusal, ok := errors.AsType[*fault.Error](err); !ok || refusal.Code != "sweep-hits" || strings.Contains(err.Error(), secret) {
		f.Fatalf("the export gave %v", err)
	}
}

func (f *fixture) tryExport(unreviewed bool) (files, error) {
	written := files{}
	_, err := f.Export(f.Context(), f.actor, f.project, unreviewed, written)
	return written, err
}

func TestAMatchBlocksUntilItHasADecision(t *testing.T) {
	f := newFixture(t, map[string]string{"a.csv": "患者ID,氏名,記録\nP1,勅使河原 篤,発熱なし。\nP2,山田 花子,同室の勅使河原篤と口論した。\n"})
	f.confirmUnmarked(2) // The name's own record stays out of the release.
	f.wantBlocked("勅使河原")
	page := f.matches(release.MatchQuery{})
	if len(page.Groups) != 1 || page.Figures.Open != 1 || page.Groups[0].Examples[0].Excerpt != (store.Excerpt{Record: 2, Before: "同室の", Text: "勅使河原篤", After: "と口論した。", Label: record.Name}) {
		t.Fatalf("%+v", page)
	}
	for decision, readable := range map[store.MatchDecision]bool{store.Cleared: true, store.Masked: false} {
		f.ok(f.judge(decision, "勅使河原 篤"))
		if written, _ := f.export(false); strings.Contains(written["a.csv"], "勅使河原") != readable || !strings.Contains(written["a.csv"], "と口論した。") {
			t.Errorf("%s: %q", decision, written)
		}
		if settled := f.matches(release.MatchQuery{Settled: true}); len(settled.Groups) != 1 || settled.Figures.Open != 0 {
			t.Errorf("%s: %+v", decision, settled)
		}
		f.ok(f.judge(store.Undecided, page.Groups[0].ID))
		f.wantBlocked("勅使河原")
	}
	if spans := f.open(2).Result.Spans[2]; len(spans) != 0 {
		t.Errorf("the decision changed: %v", spans)
	}
}

func TestADateIsClearedForOneSubject(t *testing.T) {
	f := newFixture(t, map[string]string{"a.csv": "患者ID,生年月日,記録\nP1,1950-04-05,昭和25年4月5日の生まれ。\nP2,1950-04-05,昭和25年4月5日の生まれ。\nP3,1960-01-01,昭和25年4月5日の生まれ。\n"})
	f.confirmUnmarked(1, 2, 3)
	first := f.matches(release.MatchQuery{Limit: 1})
	if first.Figures.Open != 2 || len(first.Groups) != 1 || f.judge(store.Cleared, "昭和25年4月5日") == nil {
		t.Fatalf("%+v", first)
	}
	f.ok(f.judge(store.Cleared, first.Groups[0].ID))
	if next := f.matches(release.MatchQuery{Limit: 1, After: first.After}); next.Figures.Open != 1 || len(next.Groups) != 1 || next.After != 0 {
		t.Fatalf("%+v", next)
	}
	f.ok(f.judge(store.Masked))
	if written, _ := f.export(false); strings.Count(written["a.csv"], "昭和25年4月5日") != 2 {
		t.Errorf("%q", written)
	}
}

// A subject's date is in its last record, pages after its first and in another file.
func TestASubjectsOwnIdentifiersReachAllItsRecordsAndNoOthers(t *testing.T) {
	const header, note = "患者ID,生年月日,記録\n", ",昭和25年4月5日の生まれ。\n"
	var filler strings.Builder
	for i := range store.BatchRecords {
		fmt.Fprintf(&filler, "P2,,第%d報。\n", i)
	}
	f := newFixture(t, nil)
	for _, file := range []map[string]string{
		{"a.csv": header + "P2," + note + "P1," + note + "P3," + note + "," + note + ",1950-04-05" + note},
		{"b.csv": header + filler.String() + "P2,1950-04-05,発熱なし。\n"},
	} {
		f.read(file, "")
		f.examine()
	}
	f.confirmUnmarked(1, 2, 3, 4, 5)
	var records []int64
	for _, group := range f.matches(release.MatchQuery{}).Groups {
		records = append(records, group.Examples[0].Excerpt.Record)
	}
	if slices.Sort(records); !slices.Equal(records, []int64{1, 5}) {
		t.Errorf("hits in records %v", records)
	}
}

func TestAHeadingIsSearchedForItsSubjectsDates(t *testing.T) {
	for born, want := range map[string]int{"1950-04-05": 1, "1950-04-06": 0} {
		f := newFixture(t, map[string]string{"bundle.json": `{"resourceType":"Bundle","type":"collection","meta":{"security":[{"code":"19500405"}]},
			"entry":[{"resource":{"resourceType":"Patient","id":"p1","birthDate":"` + born + `"}}]}`})
		if page := f.matches(release.MatchQuery{Unreviewed: true, Settled: true}); page.Figures.Masked != want {
			t.Errorf("born %s: %+v", born, page)
		}
	}
}

func TestAMatchInAKeptColumnBlocksAndCanBeMasked(t *testing.T) {
	f := newFixture(t, map[string]string{"a.csv": "患者ID,薬剤コード\n7700123456,620098801\n7700999999,7700123456\n250000,620098802\n7700555555,250000\n"})
	f.wantBlocked("7700123456")
	if page := f.matches(release.MatchQuery{}); page.Figures.Open != 1 || !page.Groups[0].Examples[0].Kept {
		t.Fatalf("%+v", page)
	}
	f.ok(f.judge(store.Masked))
	if written, _ := f.export(false); strings.Contains(written["a.csv"], "7700123456") || !strings.Contains(written["a.csv"], ",620098801\n") || !strings.Contains(written["a.csv"], ",250000\n") {
		t.Errorf("%q", written)
	}
}

func TestMatchesInUnreviewedTextAreMasked(t *testing.T) {
	f := newFixture(t, map[string]string{
		"a.csv":       "患者ID,施設名,記録\nP1,訪問看護の窓口,発熱なし。\n",
		"訪問看護の窓口.csv": "患者ID,訪問看護の窓口からの記録\nP2,訪問看護の窓口に伝えた。\n",
	})
	if figures := f.matches(release.MatchQuery{Unreviewed: true}).Figures; figures.Open != 0 || figures.Masked != 3 {
		t.Errorf("%+v", figures)
	}
	written, _ := f.export(true)
	for path, content := range written {
		if strings.Contains(path+content, "窓口") {
			t.Errorf("%s: %q", path, content)
		}
	}
}

func TestAGuessThatReviewersRemovedIsNotSought(t *testing.T) {
	f := newFixture(t, map[string]string{"a.csv": "患者ID,記録\nP1,長女の佐々木由美さんと面談。\nP2,佐々木由美さんの本を読む。\nP3,田村健一さんが来院。\nP4,田村健一さんに電話。\n"})
	f.confirmUnmarked(1, 2)
	f.confirm(3)
	f.confirmUnmarked(4)
	var texts []string
	for _, group := range f.matches(release.MatchQuery{}).Groups {
		texts = append(texts, group.Text)
	}
	if !slices.Equal(texts, []string{"田村健一"}) {
		t.Errorf("%q", texts)
	}
}
