package release_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/format/column"
	"nanashi/internal/format/termlist"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/ingest"
	"nanashi/internal/workbench/review"
)

func TestAnUploadsChoicesReachNoOtherRecord(t *testing.T) {
	const header, first = "患者ID,氏名,記録\n", "P1,雪村 静,発熱なし。\n"
	for _, choice := range []record.Treatment{record.Keep, record.FreeText} {
		f := newFixture(t, map[string]string{"a.csv": header + first})
		f.confirm(1)
		f.readWith(map[string]string{"b.csv": header + first + "P2,鷲尾 航,咳。\n"}, ingest.Settings{Columns: map[string]record.Treatment{"氏名": choice}})
		f.read(map[string]string{"c.csv": header + "P3,九重 環,\n"}, "")
		f.examine()
		written, summary := f.export(false)
		if all := strings.Join(slices.Collect(maps.Values(written)), ""); summary.Confirmed != 1 || strings.Contains(all, "雪村") || strings.Contains(all, "九重") {
			t.Errorf("%s: got %q", choice, written)
		}
	}
}

func TestAColumnChangeIsCountedFirstAndKeepsTheTimes(t *testing.T) {
	f := newFixture(t, map[string]string{"a.csv": "患者ID,氏名,記録\nP1,雪村 静,雪村さん来院。\nP2,鷲尾 航,咳。\nP3,,咳。\n"})
	f.confirm(1)
	rules := func(header string, to record.Treatment) column.Rules {
		return column.Rules{Treatments: map[string]record.Treatment{header: to}}
	}
	for _, c := range []struct {
		rules column.Rules
		want  store.ColumnEffect
	}{
		{rules("氏名", record.Keep), store.ColumnEffect{Exposed: 2}}, {rules("記録", record.Keep), store.ColumnEffect{Exposed: 1}},
		{rules("氏名", record.FreeText), store.ColumnEffect{Reopened: 1}}, {rules("氏名", record.Drop), store.ColumnEffect{}},
	} {
		if got := must(f.store.PreviewColumns(t.Context(), f.actor, f.project, c.rules)); got != c.want {
			t.Errorf("%v: got %+v", c.rules, got)
		}
	}
	before := must(f.store.Dashboard(t.Context(), f.actor, f.project)).Progress
	f.later()
	must(f.ChangeColumns(t.Context(), f.actor, f.project, rules("氏名", record.Drop)))
	if after := must(f.store.Dashboard(t.Context(), f.actor, f.project)).Progress; len(before) == 0 || !slices.Equal(before, after) {
		t.Errorf("the progress was %v and is %v", before, after)
	}
}

func TestEachFileLeavesWithAllItsRows(t *testing.T) {
	f := newFixture(t, map[string]string{"a.csv": "患者ID,氏名,記録\nP1,雪村 静,ぽぴゅと雪村さん。\nP2,鷲尾 航,咳。\n"})
	second := map[string]string{"b.csv": "記録,患者ID,氏名\n熱。,P3,九重 環\nぽぴゅと雪村さん。,P1,雪村 静\n咳。,P2,鷲尾 航\n"}
	f.read(second, "")
	f.read(second, "")
	f.examine()
	f.ok(f.store.Confirm(t.Context(), f.actor, f.project, 1, f.marked(1, "ぽぴゅ")))
	f.confirm(3)
	const shared = "[氏名2]と[氏名1]さん。"
	want := files{
		"a.csv": "患者ID,氏名,記録\n[ID-000001],[氏名1]," + shared + "\n",
		"b.csv": "記録,患者ID,氏名\n熱。,[ID-000003],[氏名1]\n" + shared + ",[ID-000001],[氏名1]\n",
	}
	if got, summary := f.export(false); !maps.Equal(got, want) || summary.Confirmed != 2 || summary.Repeated != 1 {
		t.Errorf("got %q, %+v", got, summary)
	}
	must(f.ChangeColumns(t.Context(), f.actor, f.project, column.Rules{Treatments: map[string]record.Treatment{"氏名": record.Drop}}))
	if got, _ := f.export(false); !strings.HasSuffix(got["b.csv"], "さん。,[ID-000001]\n") {
		t.Errorf("without the names, got %q", got)
	}
}

func TestAnUndoneFileHandsItsRowsOver(t *testing.T) {
	const header = "患者ID,体重\n"
	f := newFixture(t, map[string]string{"a.csv": header + "P1,60\nP2,70\n"})
	f.read(map[string]string{"b.csv": header + "P3,80\nP2,70\n"}, "")
	f.examine()
	if planned := must(f.store.PreviewUndo(t.Context(), f.actor, f.project, 1)); planned.Records != 1 || planned.Staying != 1 {
		t.Errorf("got %+v", planned)
	}
	must(f.UndoImport(t.Context(), f.actor, f.project, 1, false))
	if got, _ := f.export(false); !maps.Equal(got, files{"b.csv": header + "[ID-000003],80\n[ID-000002],70\n"}) {
		t.Errorf("got %q", got)
	}
}

func TestEqualRowsOfTwoPatientsAreTwoRecords(t *testing.T) {
	const visit = "記載日,記録\n2024/04/01,著変なし。\n"
	folders := map[string]string{"30000001/経過.csv": visit, "30000002/経過.csv": visit}
	f := newFixture(t, folders)
	f.read(folders, "")
	if pending := must(f.store.Project(t.Context(), f.actor, f.project)).Counts[review.Pending]; pending != 2 || f.erase(true, "30000002").Records != 1 {
		t.Errorf("got %d records", pending)
	}
}

func TestBundlesThatShareAResourceStayWhole(t *testing.T) {
	bundle := func(patient string) string {
		return `{"resourceType":"Bundle","type":"collection","entry":[{"resource":{"resourceType":"Organization","id":"o1","active":true}},` +
			`{"resource":{"resourceType":"Patient","id":"` + patient + `","managingOrganization":{"reference":"Organization/o1"}}}]}`
	}
	written, _ := newFixture(t, map[string]string{"a.json": bundle("p1"), "b.json": bundle("p2")}).export(false)
	if got := written["b.json"]; strings.Count(got, `"resourceType"`) != 3 || strings.Contains(got, "o1") {
		t.Errorf("got %q", written)
	}
}

func TestDictionaryFiles(t *testing.T) {
	f := newFixture(t, map[string]string{"a.csv": "患者ID,氏名,記録\nP1,ゾルバ,四十万が対応。タカベンス開始。\n"})
	read := func(d store.Dictionary, file string, dryRun bool) (int, error) {
		counts, err := f.ImportTerms(t.Context(), f.actor, f.project, d, strings.NewReader(file), termlist.Source{}, dryRun)
		return counts.Added, err
	}
	terms := func(d store.Dictionary) (all []string) {
		for _, e := range must(f.store.Terms(t.Context(), f.actor, f.project, d)) {
			all = append(all, e.Term)
		}
		return all
	}
	const roster = "職員番号,氏名,所属\n1001,四十万 恵,外科\n1002,佐藤 一郎,内科\n"
	for file, code := range map[string]string{
		roster: "list-of-people", "四十万 恵\n佐藤 一郎\n鈴木花子\nMary Jones\n": "list-of-people", "%PDF-1.7\n1 0 obj\n": "not-a-list", `{\rtf1 a}`: "not-a-list",
	} {
		if _, err := read(store.Protected, file, false); faultCode(err) != code {
			t.Errorf("%q gave %v", file, err)
		}
	}
	must(read(store.Protected, "薬品名,薬価\nタカベンス錠25mg,5.9\nゾルバ,10\n", false))
	if got := terms(store.Protected); !slices.Equal(got, []string{"タカベンス錠25mg", "タカベンス"}) {
		t.Errorf("protected %q", got)
	}
	if added := must(read(store.Identifiers, roster, true)); added != 2 || len(terms(store.Identifiers)) > 0 {
		t.Errorf("the dry run counts %d and adds %q", added, terms(store.Identifiers))
	}
	must(read(store.Identifiers, roster+"1003,鈴木 花子,内科\n", false))
	if marks := f.open(1).Result.Spans[2]; len(marks) != 2 || marks[0].End != 3 || marks[0].Label != record.Name || !marks[1].Label.IsProtected() {
		t.Errorf("the marks are %+v", marks)
	}

	must(read(store.Identifiers, "佐藤 一郎\n", false))
	must(f.store.AddTerm(t.Context(), f.actor, f.project, store.Identifiers, lexicon.Entry{Term: "鈴木 花子", Label: record.Name}))
	first := must(f.store.TermImports(t.Context(), f.actor, f.project, store.Identifiers))[1]
	must(f.UndoTermImport(t.Context(), f.actor, f.project, store.Identifiers, first.ID))
	if got := terms(store.Identifiers); first.Terms != 3 || first.Alone != 1 || !slices.Equal(got, []string{"佐藤 一郎", "鈴木 花子"}) {
		t.Errorf("undoing %+v left %q", first, got)
	}
}
