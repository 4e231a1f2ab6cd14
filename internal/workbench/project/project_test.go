package project

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/fault"
	"nanashi/internal/format/termlist"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/testkit/storetest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newProject(t testing.TB) (*store.Store, int64) {
	st := storetest.New(t)
	return st, must(st.CreateProject(t.Context(), store.Local, "test")).ID
}

func importTerms(t testing.TB, st *store.Store, id int64, d store.Dictionary, file string, source termlist.Source) (int, error) {
	entries, _, err := ReadTerms(d, strings.NewReader(file), source)
	if err != nil {
		return 0, err
	}
	return st.AddTerms(t.Context(), store.Local, id, d, entries)
}

func TestDictionarySurvivesExportAndImport(t *testing.T) {
	st, from := newProject(t)
	terms := []string{"name,tag", "山田", "=SUM(A1)", "'=SUM(A1)", "+81 90", "＠home", "-", "'tis", "# note", `"Bud" Smith`, "Smith, John", "a,NAME", "a\tb", "Ann A", "Anna", "end;"}
	for _, term := range terms {
		must(st.AddTerm(t.Context(), store.Local, from, store.Identifiers, lexicon.Entry{Term: term, Label: record.Rare}))
	}
	want := must(st.Terms(t.Context(), store.Local, from, store.Identifiers))
	var file bytes.Buffer
	if err := lexicon.WriteList(&file, want); err != nil {
		t.Fatal(err)
	}
	rows, bom := strings.CutPrefix(file.String(), "\uFEFF")
	for _, row := range must(csv.NewReader(strings.NewReader(rows)).ReadAll()) {
		if !bom || strings.ContainsRune("=+-@＠", []rune(row[0])[0]) {
			t.Errorf("BOM %v, cell %q", bom, row[0])
		}
	}
	to := must(st.CreateProject(t.Context(), store.Local, "other")).ID
	for _, counts := range []int{len(terms), 0} {
		if got := must(importTerms(t, st, to, store.Identifiers, file.String(), termlist.Source{Encoding: "cp932"})); got != counts {
			t.Errorf("got %+v, want %+v", got, counts)
		}
	}
	if got := must(st.Terms(t.Context(), store.Local, to, store.Identifiers)); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestFaultyDictionaryAddsNothing(t *testing.T) {
	st, id := newProject(t)
	for _, file := range []string{"橋本病\n山田\tNAME\n", "橋本病\n\x8eR\x93c\n"} {
		if _, err := importTerms(t, st, id, store.Protected, file, termlist.Source{}); !fault.Is(err, fault.Invalid) || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("got %v", err)
		}
	}
	if terms := must(st.Terms(t.Context(), store.Local, id, store.Protected)); len(terms) > 0 {
		t.Errorf("got %v", terms)
	}
}

func numberedTerms(n int) string {
	var file strings.Builder
	for i := range n {
		fmt.Fprintf(&file, "Term %d病\n", i*7919%n)
	}
	return file.String()
}

func TestSearchTerms(t *testing.T) {
	st, id := newProject(t)
	must(importTerms(t, st, id, store.Protected, numberedTerms(250)+"5%液\n", termlist.Source{}))
	for query, want := range map[string]int{"": 251, "ＴＥＲＭ　１": 111, "%": 1, "_": 0} {
		seen := map[int64]bool{}
		for page := (store.TermPage{}); ; {
			page = must(st.SearchTerms(t.Context(), store.Local, id, store.Protected, query, page.After))
			for _, term := range page.Terms {
				seen[term.ID] = true
			}
			if page.After == 0 {
				if page.Total != want || len(seen) != want {
					t.Errorf("%q: a total of %d and %d terms, want %d", query, page.Total, len(seen), want)
				}
				break
			}
		}
	}
}

func TestCacheFollowsChanges(t *testing.T) {
	st, id := newProject(t)
	cache := NewCache(st, nil)
	tools := must(cache.Get(t.Context(), id))
	if must(cache.Get(t.Context(), id)) != tools {
		t.Error("the tools were built twice")
	}
	found := func() bool {
		spans := must(cache.Get(t.Context(), id)).Detector.Detect("please bring a lantern again")
		return slices.ContainsFunc(spans, func(s record.Span) bool { return s.Reason == record.ByIdentifiers })
	}
	must(st.AddTerm(t.Context(), store.Local, id, store.Identifiers, lexicon.Entry{Term: "lantern", Label: record.Name}))
	if !found() {
		t.Error("an added term is not found")
	}
	if err := st.DeleteEqualTerm(t.Context(), store.Local, id, store.Identifiers, "LANTERN"); err != nil || found() {
		t.Errorf("a removed term is still found (%v)", err)
	}
}

func TestTablesAreGuarded(t *testing.T) {
	st, id := newProject(t)
	ctx, a := t.Context(), store.Local
	save := func(name, source string) error {
		_, err := (Tables{Store: st}).Save(ctx, a, id, name, source)
		return err
	}
	const source = "[labels]\nNAME = \"letter\"\n"
	for i, step := range []struct {
		err  error
		want fault.Kind
	}{
		{save("Tags", source), fault.Conflict},
		{save("site", "[labels"), fault.Invalid},
		{(Tables{Store: st}).Use(ctx, a, id, "site"), fault.NotFound},
		{save("site", source), 0},
		{(Tables{Store: st}).Use(ctx, a, id, "site"), 0},
		{(Tables{Store: st}).Delete(ctx, a, id, "site"), fault.Conflict},
		{(Tables{Store: st}).Use(ctx, a, id, "letters"), 0},
		{(Tables{Store: st}).Delete(ctx, a, id, "tags"), fault.Conflict},
		{(Tables{Store: st}).Delete(ctx, a, id, "site"), 0},
		{(Tables{Store: st}).Delete(ctx, a, id, "site"), fault.NotFound},
	} {
		if (step.err != nil || step.want != 0) && !fault.Is(step.err, step.want) {
			t.Errorf("step %d: %v", i+1, step.err)
		}
	}
}

func BenchmarkImportTerms(b *testing.B) {
	file := numberedTerms(400_000)
	for b.Loop() {
		st, id := newProject(b)
		must(importTerms(b, st, id, store.Protected, file, termlist.Source{}))
	}
}
