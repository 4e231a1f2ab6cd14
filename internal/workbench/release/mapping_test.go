package release_test

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/record"
	"nanashi/internal/replace"
	"nanashi/internal/replace/mapping"
	"nanashi/internal/store"
	"nanashi/internal/workbench/release"
)

func (f *fixture) mappingOf(id int64, key *replace.Key) (rows []mapping.Row) {
	f.Helper()
	var file bytes.Buffer
	f.ok(f.Mapping(f.Context(), f.actor, f.project, id, key, &file))
	r := must(mapping.NewReader(&file))
	if r.Secret != "" || r.Fingerprint != "" {
		f.Errorf("the mapping can be continued: %+v", r.Settings)
	}
	f.ok(r.Each(nil, func(row mapping.Row) { rows = append(rows, row) }))
	return rows
}

func (f *fixture) lookUp(id int64, key *replace.Key, token string) release.Origin {
	return must(f.LookUp(f.Context(), f.actor, f.project, id, key, token))
}

func (f *fixture) refusesWayBack(id int64, key *replace.Key, code string) {
	f.Helper()
	f.wantFault(f.Mapping(f.Context(), f.actor, f.project, id, key, io.Discard), code)
	_, err := f.LookUp(f.Context(), f.actor, f.project, id, key, "ID000001")
	f.wantFault(err, code)
}

func (f *fixture) useLabels(source string) {
	must(f.tables().Save(f.Context(), f.actor, f.project, "ours", source))
	f.ok(f.tables().Use(f.Context(), f.actor, f.project, "ours"))
}

func TestAMappingHoldsWhatTheReleaseWrote(t *testing.T) {
	const letters = "本文\n2024年4月1日、田中一郎さんが来院。\n2023年2月3日、中村花子さんが来院。\n"
	for _, labels := range []string{`NAME = "tag"`, "NAME = \"surrogate\"\nDATE = \"shift\"", "NAME = \"role\"\nDATE = \"days\"", "NAME = \"token\"\nID = \"token\""} {
		f := newFixture(t, map[string]string{"visits.csv": visits, "letters.csv": letters})
		f.useLabels("[labels]\n" + labels)
		written, m := f.makeRelease(release.Options{Unreviewed: true})
		subjects := map[string]string{}
		for _, row := range f.mappingOf(m.Release, nil) {
			if subjects[row.Original] = row.Subject; !strings.Contains(written["visits.csv"]+written["letters.csv"], row.Replacement) {
				t.Errorf("%s: %+v is not in the release", labels, row)
			}
			if row.Label == record.ID && f.lookUp(m.Release, nil, row.Replacement).Original != row.Original {
				t.Errorf("%s: the look-up does not find %+v", labels, row)
			}
		}
		for original, want := range map[string]string{"P002": "p002", "山田": "p001", "田中一郎": "record#1", "中村花子": "record#2", "2023年2月3日": "record#2"} {
			if subjects[original] != want {
				t.Errorf("%s: %s is of %q, want %q", labels, original, subjects[original], want)
			}
		}
	}
}

func TestATokenIsFoundInAnySpellingAndBothWaysBackAreLogged(t *testing.T) {
	f := newFixture(t, map[string]string{"visits.csv": visits})
	_, m := f.makeRelease(release.Options{Unreviewed: true})
	spellings := []string{"[ID-000001]", "ID000001", " ［ｉｄ－０００００１］", "**【ID-000001】**", "1"}
	for _, token := range spellings {
		if got := f.lookUp(m.Release, nil, token); got.Original != "P001" || got.Total != 3 || !slices.Equal(got.Records, []int64{1, 3, 5}) {
			t.Errorf("%s: %+v", token, got)
		}
	}
	unknown := []string{"[ID-000009]", "P001", "[ID1]", "[氏名1]", ""}
	for _, token := range unknown {
		if got := f.lookUp(m.Release, nil, token); got.Total != 0 {
			t.Errorf("%s: %+v", token, got)
		}
	}
	f.mappingOf(m.Release, nil)
	for action, want := range map[string]int{"look-up-token": len(spellings) + len(unknown), "export-mapping": 1, "repeat-release": 0} {
		var got int
		f.ok(f.place.SQL(t).QueryRowContext(t.Context(), `SELECT COUNT(*) FROM audit WHERE action = $1 AND detail = '#1' AND record_id = 0`, action).Scan(&got))
		if got != want {
			t.Errorf("%d entries for %s, want %d", got, action, want)
		}
	}
}

func TestTheWayBackNeedsTheKeyAndAStandardThatAllowsIt(t *testing.T) {
	f := newFixture(t, map[string]string{"visits.csv": visits})
	key, other := must(replace.ParseKey(replace.NewKeyFile())), must(replace.ParseKey(replace.NewKeyFile()))
	_, keyed := f.makeRelease(release.Options{Unreviewed: true, Key: &key})
	f.refusesWayBack(keyed.Release, nil, "release-needs-key")
	f.refusesWayBack(keyed.Release, &other, "release-needs-key")
	_, own := f.makeRelease(release.Options{Unreviewed: true, OwnKey: true})
	for id, key := range map[int64]*replace.Key{keyed.Release: &key, own.Release: nil} {
		if token := f.mappingOf(id, key)[0].Replacement; f.lookUp(id, key, strings.ToLower(token)).Original != "P001" || f.lookUp(id, key, "ID000001").Total != 0 {
			t.Errorf("release %d: %s is not the token of the first subject", id, token)
		}
	}
	f.ok(f.store.FinaliseRelease(t.Context(), f.actor, f.project, own.Release))
	f.refusesWayBack(own.Release, nil, "release-key-destroyed")

	must(f.CountRare(t.Context(), f.actor, f.project, true))
	for standard, code := range map[string]string{"kamei": "release-kamei", "tokumei": "release-no-way-back", "safe-harbor": "release-no-way-back"} {
		f.useLabels("standard = \"" + standard + "\"\n[labels]\nNAME = \"tag\"")
		_, m := f.makeRelease(release.Options{})
		f.refusesWayBack(m.Release, nil, code)
	}
}

func TestTheWayBackGivesNoErasedSubjectAndNoUntrueMapping(t *testing.T) {
	f := newFixture(t, map[string]string{"visits.csv": visits})
	_, m := f.makeRelease(release.Options{Unreviewed: true})
	f.ok(f.store.Confirm(t.Context(), f.actor, f.project, 2, f.marked(2, "連絡")))
	f.wantFault(f.Mapping(t.Context(), store.Local, f.project, m.Release, nil, io.Discard), "release-records-changed")

	f.erase(false, "P002")
	f.wantFault(f.Mapping(t.Context(), f.actor, f.project, m.Release, nil, io.Discard), "release-records-gone")
	f.read(map[string]string{"again.csv": "患者ID,記録\nP002,再診。\nP004,初診。\n"}, "")
	if erased, other := f.lookUp(m.Release, nil, "ID000002"), f.lookUp(m.Release, nil, "ID000003"); erased.Total != 0 || other.Original != "P003" {
		t.Errorf("got %+v and %+v", erased, other)
	}
}
