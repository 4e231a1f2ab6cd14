package release_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"nanashi/internal/fault"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/replace"
	"nanashi/internal/store"
	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/release/groups"
	"nanashi/internal/workbench/release/manifest"
	"nanashi/internal/workbench/release/rareterm"
	"nanashi/internal/workbench/review"
)

func (f *fixture) makeRelease(options release.Options) (files, *manifest.Manifest) {
	f.Helper()
	written := files{}
	made, err := f.Make(f.Context(), f.actor, f.project, options, written)
	f.ok(err)
	return written, made.Manifest
}

func (f *fixture) repeats(id int64, key *replace.Key, want files) {
	f.Helper()
	got := files{}
	_, err := f.Repeat(f.Context(), f.actor, f.project, id, key, "", got)
	if err != nil || !maps.Equal(got, want) {
		f.Fatalf("repeating gave %v and\n%q\nwant\n%q", err, got, want)
	}
}

// refusesRepeat also checks that no file got its name.
func (f *fixture) refusesRepeat(id int64, key *replace.Key, code string) {
	f.Helper()
	out := f.TempDir()
	_, err := f.Repeat(f.Context(), f.actor, f.project, id, key, "", release.Folder{Path: out, Workspace: f.place.Folder})
	f.wantFault(err, code)
	if left := must(os.ReadDir(out)); len(left) > 0 {
		f.Errorf("%s left %v", code, left)
	}
}

func (f *fixture) wantFault(err error, code string) {
	f.Helper()
	if e, ok := errors.AsType[*fault.Error](err); !ok || e.Code != code {
		f.Errorf("got %v, want %s", err, code)
	}
}

func (f *fixture) releases() []store.Release {
	return must(f.store.Releases(f.Context(), f.actor, f.project))
}

func (f *fixture) inDatabaseFiles(text string) bool { return len(f.place.OnDisk(f, text)) > 0 }

func TestRepeatIsNotDisturbedByLaterWork(t *testing.T) {
	f := newFixture(t, map[string]string{"visits.csv": visits})
	f.confirm(3)
	first, m := f.makeRelease(release.Options{})

	f.store.Now = func() time.Time { return time.Now().AddDate(1, 0, 0) }
	f.confirm(1) // Comes first, and so would renumber.
	f.confirm(5, review.Override{Original: "佐藤", Replacement: "甲"})
	f.read(map[string]string{"more.csv": "患者ID,氏名,記録\nP000,伊藤次郎,\n"}, "")
	f.examine()
	if now, _ := f.export(false); !strings.Contains(now["visits.csv"], "甲医師が") {
		t.Fatalf("the override does not reach the released record, so this tests nothing: %q", now)
	}
	f.ok(f.tables().Use(t.Context(), f.actor, f.project, "letters"))
	f.repeats(m.Release, nil, first)
}

func TestEveryFormatRepeatsToTheSameZip(t *testing.T) {
	inputs := map[string]string{"book.xlsx": workbook()}
	for _, name := range []string{"notes.csv", "note.txt", "patients.json", "referral.docx", "result.hl7", "fhir/bundle.json", "fhir/bulk/Patient.ndjson"} {
		inputs[name] = string(must(os.ReadFile("../../../examples/" + name))) //nolint:gosec // The repository's own.
	}
	f := newFixture(t, inputs)
	var first, again bytes.Buffer
	made := must(f.Make(t.Context(), f.actor, f.project, release.Options{Unreviewed: true, OwnKey: true}, &release.Download{To: &first}))
	f.store.Now = func() time.Time { return time.Now().AddDate(80, 0, 0) } // By then every birth date is too old to stay.
	must(f.Repeat(t.Context(), f.actor, f.project, made.Manifest.Release, nil, "", &release.Download{To: &again}))
	if len(made.Manifest.Files) != len(inputs) || !bytes.Equal(first.Bytes(), again.Bytes()) {
		t.Errorf("%d files, in zips of %d and %d bytes", len(made.Manifest.Files), first.Len(), again.Len())
	}
}

func TestRepeatSaysWhatHasChanged(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "星見の会に参加。"})
	_, machine := f.makeRelease(release.Options{Unreviewed: true})
	f.confirm(1)
	written, m := f.makeRelease(release.Options{})

	f.store.Now = func() time.Time { return time.Now().Add(time.Minute) }
	must(f.desk.Reopen(t.Context(), f.actor, f.project, 1))
	f.refusesRepeat(m.Release, nil, "release-records-reopened")
	f.confirm(1)
	f.repeats(m.Release, nil, written)

	must(f.desk.Reopen(t.Context(), f.actor, f.project, 1))
	f.ok(f.store.Confirm(t.Context(), f.actor, f.project, 1, f.marked(1, "星見")))
	f.refusesRepeat(m.Release, nil, "release-records-changed")

	must(f.store.UndoImport(t.Context(), f.actor, f.project, 1, true))
	f.refusesRepeat(machine.Release, nil, "release-records-gone")

	f.read(map[string]string{"b.txt": "月見の会に参加。"}, "")
	f.examine()
	_, machine = f.makeRelease(release.Options{Unreviewed: true})
	must(f.store.AddTerm(t.Context(), f.actor, f.project, store.Identifiers, lexicon.Entry{Term: "月見の会に参加", Label: record.Rare}))
	f.refusesRepeat(machine.Release, nil, "release-differs")
}

func TestKeyFileIsUsedAndNeverStored(t *testing.T) {
	f := newFixture(t, map[string]string{"visits.csv": visits})
	key, other := must(replace.ParseKey(replace.NewKeyFile())), must(replace.ParseKey(replace.NewKeyFile()))
	plain, _ := f.makeRelease(release.Options{})
	keyed, m := f.makeRelease(release.Options{Key: &key})
	if keyed["visits.csv"] == plain["visits.csv"] || m.Key.Kind != manifest.FileKey || f.inDatabaseFiles(key.Secret) {
		t.Errorf("got %q under %+v", keyed["visits.csv"], m.Key)
	}
	f.refusesRepeat(m.Release, nil, "release-needs-key")
	f.refusesRepeat(m.Release, &other, "release-needs-key")
	f.refusesRepeat(1, &key, "release-takes-no-key")
	f.repeats(m.Release, &key, keyed)
	f.wantFault(f.store.FinaliseRelease(t.Context(), f.actor, f.project, m.Release), "release-shares-key")

	must(f.tables().Save(t.Context(), f.actor, f.project, "ours", "standard = \"safe-harbor\"\n[labels]\nNAME = \"tag\""))
	f.ok(f.tables().Use(t.Context(), f.actor, f.project, "ours"))
	_, err := f.Make(t.Context(), f.actor, f.project, release.Options{Key: &key}, files{})
	f.wantFault(err, "key-not-allowed")
	one, _ := f.export(false)
	if another, _ := f.export(false); maps.Equal(one, another) || len(f.releases()) != 4 {
		t.Errorf("both are %q, among %d releases", one, len(f.releases()))
	}
}

func TestFinalisingLeavesNoKeyAndNoList(t *testing.T) {
	f := newFixture(t, map[string]string{"visits.csv": visits})
	f.confirm(1)
	written, m := f.makeRelease(release.Options{OwnKey: true})
	f.repeats(m.Release, nil, written)
	db := f.place.SQL(t)
	var secret string
	f.ok(db.QueryRowContext(t.Context(), `SELECT secret FROM export_keys`).Scan(&secret))
	if !f.inDatabaseFiles(secret) {
		t.Fatal("the search does not find the key while it is there")
	}

	for range 2 {
		f.ok(f.store.FinaliseRelease(t.Context(), f.actor, f.project, m.Release))
	}
	var traces int
	f.ok(db.QueryRowContext(t.Context(), `SELECT (SELECT COUNT(*) FROM exported_records) + (SELECT COUNT(*) FROM audit WHERE record_id <> 0 AND detail LIKE '%#%')`).Scan(&traces))
	if f.inDatabaseFiles(secret) || traces > 0 {
		t.Errorf("the key, or %d rows that tie a record to the release, remain", traces)
	}
	f.refusesRepeat(m.Release, nil, "release-finalised")
	papers := files{}
	f.ok(f.Papers(t.Context(), f.actor, f.project, m.Release, manifest.English, papers))
	if papers[manifest.SumsName] != written[manifest.SumsName] || !strings.Contains(papers[manifest.ReportName], "Destroyed 2") {
		t.Errorf("got %q", papers)
	}
}

// fullDisk takes no file.
type fullDisk struct{ files }

func (fullDisk) Add(string, func(io.Writer) error) error { return io.ErrShortWrite }

func TestAFailedReleaseIsListedAsSuch(t *testing.T) {
	f := newFixture(t, map[string]string{"visits.csv": visits})
	if _, err := f.Make(t.Context(), f.actor, f.project, release.Options{}, fullDisk{}); !errors.Is(err, io.ErrShortWrite) {
		t.Fatal(err)
	}
	if got := f.releases(); len(got) != 1 || got[0].State != store.ReleaseFailed {
		t.Errorf("got %+v", got)
	}
	f.refusesRepeat(1, nil, "release-unfinished")
}

func TestOpenMatchRefusesBeforeAnythingIsRecorded(t *testing.T) {
	f := newFixture(t, map[string]string{"visits.csv": visits})
	draft := f.marked(2)
	draft.Result.Spans[2] = nil // Leaves a phone number that another record has too.
	f.ok(f.store.Confirm(t.Context(), f.actor, f.project, 2, draft))
	f.read(map[string]string{"list.csv": "患者ID,電話番号\nP002,03-1234-5678\n"}, "")
	f.examine()
	written := files{}
	_, err := f.Make(t.Context(), f.actor, f.project, release.Options{}, written)
	if f.wantFault(err, "sweep-hits"); len(written)+len(f.releases()) > 0 {
		t.Errorf("wrote %q and recorded %+v", written, f.releases())
	}
}

func TestPapersCountAndHoldNoIdentifier(t *testing.T) {
	f := newFixture(t, map[string]string{
		"山田太郎.csv":   "患者ID,氏名,病棟,記録（山田太郎さん）\nP001,山田太郎,東,山田さんは橋本病。電話は03-1234-5678。\nP002,鈴木花子,西,著変なし。\n",
		"calls.json": `[{"patient_id":"P003","calls":{"hanako@example.com":"不在"}}]`,
	})
	must(f.tables().Save(t.Context(), f.actor, f.project, "鈴木用", "[labels]\nPHONE = { op = \"fixed\", text = \"佐藤へ\" }\n[strings]\n\"kmakabe\" = \"甲\"\n"))
	f.ok(f.tables().Use(t.Context(), f.actor, f.project, "鈴木用"))
	f.confirm(2)
	written, m := f.makeRelease(release.Options{Unreviewed: true})
	for _, name := range []string{manifest.JSONName, manifest.ReportName, manifest.SumsName} {
		for _, secret := range []string{"山田", "鈴木", "佐藤", "kmakabe", "hanako", "P001", "1234-5678"} {
			if strings.Contains(written[name], secret) {
				t.Errorf("%s holds %s", name, secret)
			}
		}
	}
	phone := m.Table.Labels[slices.Index(record.IdentifierLabels, record.Phone)]
	if m.Records != (manifest.Records{Confirmed: 1, Unreviewed: 2, Subjects: 3}) || !m.MachineOnly || m.Language != manifest.Japanese ||
		!reflect.DeepEqual(phone, manifest.Rule{Label: record.Phone, Operation: "fixed", InText: 1}) || m.Remaining.Protected[record.Disease] != 1 ||
		m.Review.People != 1 || !slices.Equal(m.Review.ByReviews, []manifest.Reviewed{{Reviews: 1, Records: 1}}) ||
		!slices.Contains(m.Remaining.Columns, manifest.Column{Header: "氏名", Treatment: "NAME", Operation: "tag"}) || !m.Remaining.MoreColumns {
		t.Errorf("got %s\nin %q", written[manifest.JSONName], slices.Collect(maps.Keys(written)))
	}
}

func TestRepeatKeepsItsSurrogatesWhenTheyBecomeReal(t *testing.T) {
	f := newFixture(t, map[string]string{"a.csv": "患者ID,氏名\nP001,山田 太郎\n"})
	f.ok(f.tables().Use(t.Context(), f.actor, f.project, "surrogate"))
	name := func(written files) string { return strings.Split(strings.TrimSpace(written["a.csv"]), ",")[2] }
	// The second release has had to avoid the first one's name, and the third both.
	var kept []files
	for i := range 3 {
		written, _ := f.makeRelease(release.Options{})
		if i > 0 && name(written) == name(kept[i-1]) {
			t.Fatalf("%s is real by now, so this tests nothing", name(written))
		}
		kept = append(kept, written)
		f.read(map[string]string{fmt.Sprint(i, ".csv"): fmt.Sprintf("患者ID,氏名\nQ%d,%s\n", i, name(written))}, "")
		f.examine()
	}
	for i, written := range kept {
		f.repeats(int64(i+1), nil, written)
	}
}

func TestTokumeiNeedsRarityAndRepeatsWithItsOwnGroups(t *testing.T) {
	rows := "患者ID,性別,記録\nP0,女,橋本病で通院。\n"
	for i := range 3 {
		rows += fmt.Sprintf("P%d,男,著変なし。\n", i+1)
	}
	f := newFixture(t, map[string]string{"a.csv": rows})
	f.ok(f.tables().Use(t.Context(), f.actor, f.project, "tokumei"))
	for id := range int64(4) {
		f.confirm(id + 1)
	}
	refused := func(code string) {
		_, err := f.Make(t.Context(), f.actor, f.project, release.Options{}, files{})
		f.wantFault(err, code)
	}
	refused("rarity-not-done")
	must(f.CountRare(t.Context(), f.actor, f.project, false))
	refused("rarity-undecided")
	if len(f.releases()) > 0 {
		t.Fatal("a refused release was recorded")
	}
	must(f.store.DecideRare(t.Context(), f.actor, f.project, store.RareDecision{Status: rareterm.Accept, Matching: &store.RareFilter{}}))

	f.ok(f.store.SetGroupPlan(t.Context(), f.actor, f.project, groups.Plan{K: 3, Columns: []groups.Choice{{Header: "性別", Level: groups.Exact}}}))
	written, m := f.makeRelease(release.Options{})
	if m.LeftOut.Suppressed != 1 || m.Records.Confirmed != 3 || m.Groups.After.Smallest != 3 || m.Rarity.Accepted == 0 || m.Key != (manifest.Key{Kind: manifest.OwnKey}) {
		t.Errorf("got %s", written[manifest.JSONName])
	}
	f.ok(f.store.SetGroupPlan(t.Context(), f.actor, f.project, groups.Plan{K: 3, Columns: []groups.Choice{{Header: "性別", Level: groups.Hidden}}}))
	f.repeats(m.Release, nil, written)

	_, m = f.makeRelease(release.Options{FinaliseTokumei: true})
	var kept int
	f.ok(f.place.SQL(t).QueryRowContext(t.Context(), `SELECT (SELECT COUNT(*) FROM export_keys WHERE export_id = 2) + (SELECT COUNT(*) FROM exported_records WHERE export_id = 2)`).Scan(&kept))
	if m.Key.Destroyed == nil || f.releases()[0].FinalisedAt == 0 || kept > 0 {
		t.Errorf("got %+v, and %d rows", f.releases()[0], kept)
	}
}

func TestErasureReachesWhatReleasesKeep(t *testing.T) {
	f := newFixture(t, map[string]string{"a.csv": "患者ID,氏名\nP001,雲母坂一郎\nP002,鈴木花子\n"})
	must(f.tables().Save(t.Context(), f.actor, f.project, "ours", "[labels]\nNAME = \"tag\"\n[strings]\n\"雲母坂一郎\" = \"甲\"\n"))
	f.ok(f.tables().Use(t.Context(), f.actor, f.project, "ours"))
	_, m := f.makeRelease(release.Options{})
	must(f.store.EraseSubjects(t.Context(), f.actor, f.project, store.ErasureRequest{Subjects: []string{"P001"}}))
	if f.inDatabaseFiles("雲母坂") {
		t.Error("the name is still in the workspace")
	}
	f.refusesRepeat(m.Release, nil, "release-records-gone")
}
