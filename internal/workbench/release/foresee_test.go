package release_test

import (
	"reflect"
	"testing"

	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/release/groups"
)

func TestGroupsAreForeseenOnceForEachChange(t *testing.T) {
	f := newFixture(t, nil)
	f.read(map[string]string{"a.csv": "患者ID,性別,本文\nP1,男,咳が続く。\nP2,男,熱が続く。\nP3,女,咳が続く。\nP4,女,熱が続く。\n"}, "")
	f.treat("性別", record.Keep)
	f.treat("本文", record.FreeText)
	f.examine()
	for id := range int64(3) {
		f.confirm(id + 1)
	}
	f.ok(f.store.SetGroupPlan(t.Context(), f.actor, f.project, groups.Plan{K: 2, Columns: []groups.Choice{{Header: "性別", Level: "exact"}}}))
	f.ok(f.store.WatchForSweep(t.Context(), f.actor, f.project, false))
	want := func(confirmed, suppressed int) {
		t.Helper()
		first := must(f.Readiness(t.Context(), f.actor, f.project, false, false))
		if first.Confirmed != confirmed || first.LeftOut.Suppressed != suppressed {
			t.Fatalf("%+v, want %d confirmed and %d suppressed", first, confirmed, suppressed)
		}
		if again := must(f.Readiness(t.Context(), f.actor, f.project, false, true)); !reflect.DeepEqual(again, first) {
			t.Fatalf("%+v, then %+v", first, again)
		}
	}
	want(2, 1)
	f.confirm(4)
	if quick := must(f.Readiness(t.Context(), f.actor, f.project, false, true)); !quick.GroupsPending || quick.Groups != nil {
		t.Errorf("a quick answer after a change is %+v", quick)
	}
	want(4, 0)
	must(f.desk.Reopen(t.Context(), f.actor, f.project, 1))
	want(2, 1)

	// Damage behind the store's back shows only to whoever reads the records.
	must(f.place.SQL(t).ExecContext(t.Context(), `UPDATE decisions SET result = '{"spans":[]}'`))
	want(2, 1)
	if anew := must(release.New(f.store, f.cache).Readiness(t.Context(), store.Local, f.project, false, false)); !anew.GroupsFail {
		t.Errorf("the damage does not show: %+v", anew)
	}
}
