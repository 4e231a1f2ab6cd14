package release_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/format/termlist"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/ingest"
	"nanashi/internal/workbench/release"
)

func (f *fixture) erase(dryRun bool, ids ...string) store.Erasure {
	return must(f.Erase(f.Context(), f.actor, f.project, store.ErasureRequest{Subjects: ids, DryRun: dryRun}))
}

func numbers(list store.RecordList) (records []int64) {
	for _, r := range list.First {
		records = append(records, r.Record)
	}
	return records
}

func TestErasureReachesThePersonAndNobodyElse(t *testing.T) {
	f := newFixture(t, map[string]string{
		"a.csv": "鴨志田医師の担当患者（不破 慧 ほか）,,,\n患者ID,氏名,担当医,記録\n" +
			"41000007,不破 慧,鴨志田 剛,鴨志田医師が診察。\n" + // 1
			",不破　慧,,IDのない行。\n" + // 2
			",不破 慧子,鴨志田 剛,別人の行。\n" + // 3
			"41000008,楠 千夏,,同室の不破慧さんと散歩。\n" + // 4
			"41000009,楠 千秋,,検体410000071を提出。\n", // 5
		"書類/不破慧_同意書.txt":  "同意を得た。",                    // 7
		"書類/不破慧子_同意書.txt": "同意を得た。",                    // 8
		"書類/申し送り.txt":     "不破 慧さんは明日退院。",              // 9
		"b.csv":           "患者ID,記録\n41000008,著変なし。\n", // 6
	})
	f.ok(f.store.Hold(f.Context(), f.actor, f.project, 6, f.marked(6), "不破 慧の記録と取り違えか"))
	must(f.ImportTerms(f.Context(), f.actor, f.project, store.Identifiers, strings.NewReader("鴨志田医師\n不破 慧\n"), termlist.Source{}, false))

	planned := f.erase(true, "41000007")
	if who := planned.People; len(who) != 1 || who[0].ID != "41000007" || !slices.Equal(who[0].Names, []string{"不破 慧"}) || planned.Records != 3 ||
		!slices.Equal(numbers(planned.Unfiled), []int64{2, 7}) || !slices.Equal(numbers(planned.Mentions), []int64{4, 9}) || planned.Shared != 1 {
		t.Fatalf("the dry run gave %+v", planned)
	}
	if done := f.erase(false, "41000007"); done.Records != 3 || done.Terms != planned.Terms || len(done.People) > 0 {
		t.Errorf("erasure gave %+v", done)
	}
	if found := f.place.OnDisk(t, "IDのない行", "不破慧_同意書", "不破 慧の記録", "不破 慧 ほか"); len(found) > 0 {
		t.Errorf("the workspace still holds %q", found)
	}
	others := []string{"別人の行", "不破慧子_同意書", "鴨志田医師の担当患者（erased ほか）", "erasedの記録と取り違えか", "410000071"}
	if found := f.place.OnDisk(t, others...); len(found) != len(others) {
		t.Errorf("of %q only %q stayed", others, found)
	}
	if terms := must(f.store.Terms(t.Context(), f.actor, f.project, store.Identifiers)); len(terms) == 0 || terms[0].Term != "鴨志田医師" {
		t.Errorf("the roster has %v", terms)
	}
}

func TestANamesakesRowIsNotErased(t *testing.T) {
	f := newFixture(t, map[string]string{"a.csv": "患者ID,氏名,記録\nP1,佐藤 一郎,咳。\nP2,佐藤 一郎,熱。\n,佐藤 一郎,どちらの記録か不明。\n"})
	if planned := f.erase(true, "P1"); planned.Records != 1 || !slices.Equal(numbers(planned.Mentions), []int64{2, 3}) {
		t.Errorf("got %+v", planned)
	}
}

func TestErasureTakesKeysAndProtectedTerms(t *testing.T) {
	f := newFixture(t, nil)
	f.readWith(map[string]string{"a.jsonl": `{"患者ID":"P1","家族":{"雨宮 志乃":"妻"},"記録":"雨宮式体操を継続。"}` + "\n" + `{"患者ID":"P2","記録":"橋本病。"}` + "\n"},
		ingest.Settings{Columns: map[string]record.Treatment{"家族.雨宮 志乃": record.Drop}})
	f.examine()
	for _, term := range []string{"雨宮式体操", "橋本病"} {
		must(f.store.AddTerm(t.Context(), f.actor, f.project, store.Protected, lexicon.Entry{Term: term, Label: record.Disease}))
	}
	if done := f.erase(false, "P1"); done.Terms != 1 || !done.Scrubbed {
		t.Errorf("got %+v", done)
	}
	if found := f.place.OnDisk(t, "雨宮", "志乃", "橋本病"); !slices.Equal(found, []string{"橋本病"}) {
		t.Errorf("the workspace holds %q", found)
	}
}

func TestAnUnrelatedReleaseRepeatsAfterAnErasure(t *testing.T) {
	rows := "患者ID,氏名,記録\n"
	for i, name := range strings.Fields("佐藤 鈴木 高橋 田中 伊藤 渡辺 山本 中村 小林 加藤") {
		rows += "P" + string(rune('A'+i)) + "," + name + " 一郎,\n"
	}
	f := newFixture(t, map[string]string{"a.csv": rows})
	f.ok(f.tables().Use(t.Context(), f.actor, f.project, "surrogate"))
	first := files{}
	made := must(f.Make(t.Context(), f.actor, f.project, release.Options{}, first))
	f.read(map[string]string{"b.csv": "患者ID,氏名,記録\nQ1,不破 慧,\n"}, "")
	f.erase(false, "Q1")
	// Now the first release's surrogates are real people's names.
	f.read(map[string]string{"c.csv": strings.ReplaceAll(first["a.csv"], "ID-", "R")}, "")
	again := files{}
	must(f.Repeat(t.Context(), f.actor, f.project, made.Manifest.Release, nil, "", again))
	if !maps.Equal(first, again) {
		t.Errorf("got %q, want %q", again["a.csv"], first["a.csv"])
	}
}
