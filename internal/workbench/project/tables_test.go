package project

import (
	"errors"
	"slices"
	"testing"

	"nanashi/internal/fault"
	"nanashi/internal/replace"
	"nanashi/internal/store"
)

func TestATableSavedBeforeItsNameWasBuiltInWins(t *testing.T) {
	st, id := newProject(t)
	tables, ctx := Tables{st}, t.Context()
	const old, edited = "labels.NAME = 'letter'", "labels.NAME = 'delete'"
	if err := st.SaveTable(ctx, store.Local, id, store.Table{Name: "kamei", Source: old}); err != nil {
		t.Fatal(err)
	}
	expect := func(want store.Table) {
		t.Helper()
		if err := tables.Use(ctx, store.Local, id, "kamei"); err != nil {
			t.Fatal(err)
		}
		used, listed := Source(must(st.Setup(ctx, id)).Table), must(tables.List(ctx, store.Local, id))
		if used != want.Source || len(listed) != len(replace.Names()) || !slices.Contains(listed, want) {
			t.Fatalf("uses %.30q, of %d tables; want %.30q", used, len(listed), want.Source)
		}
	}
	expect(store.Table{Name: "kamei", Source: old})
	must(tables.Save(ctx, store.Local, id, "kamei", edited))
	expect(store.Table{Name: "kamei", Source: edited})
	if err := errors.Join(tables.Use(ctx, store.Local, id, "tags"), tables.Delete(ctx, store.Local, id, "kamei")); err != nil {
		t.Fatal(err)
	}
	builtin, _ := replace.Source("kamei")
	expect(store.Table{Name: "kamei", Source: builtin, Builtin: true})
	if _, err := tables.Save(ctx, store.Local, id, "kamei", old); !fault.Is(err, fault.Conflict) {
		t.Errorf("saving over the built-in table: %v", err)
	}
}
