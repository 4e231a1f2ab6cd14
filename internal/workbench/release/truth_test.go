package release_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"nanashi/internal/store"
	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/release/groups"
	"nanashi/internal/workbench/release/manifest"
	"nanashi/internal/workbench/review"
)

func (f *fixture) later() {
	now := f.store.Now
	f.store.Now = func() time.Time { return now().Add(48 * time.Hour) }
}

func (f *fixture) released(options release.Options) (files, int64) {
	written := files{}
	return written, must(f.Make(f.Context(), f.actor, f.project, options, written)).Manifest.Release
}

func TestAGroupPlanHoldsInFreeTextAndInTheReport(t *testing.T) {
	rows := "患者ID,年齢,住所,職業,入院日,記録\n"
	for i := range 4 {
		rows += fmt.Sprintf("P%d,%d,東京都港区芝%d丁目,%s,2024/0%d/10,%[2]d歳男性、%[4]s。東京都在住。2024年%[5]d月11日に手術。2019年6月1日に初診。Hb %[2]d。\n",
			i, 25+4*i+40*(i/2), i+1, []string{"漁師", "棋士", "力士", "神主"}[i], i+3)
	}
	f := newFixture(t, map[string]string{"a.csv": rows})
	must(f.tables().Save(t.Context(), f.actor, f.project, "ours", "[labels]\nADDRESS = \"prefecture\"\nDATE = \"year-month\"\n"))
	f.ok(f.tables().Use(t.Context(), f.actor, f.project, "ours"))
	f.ok(f.store.SetGroupPlan(t.Context(), f.actor, f.project, groups.Plan{K: 2, Columns: []groups.Choice{
		{Header: "年齢", Level: "band:20"}, {Header: "住所", Level: "region"}, {Header: "職業", Level: "pool:2"}, {Header: "入院日", Level: "years:1"},
	}}))
	written, _ := f.released(release.Options{Unreviewed: true, Language: manifest.English})
	if want := "関東地方,その他,2024年,20～39歳男性、その他。関東地方在住。2024年に手術。2019年6月に初診。Hb 25。\n"; !strings.Contains(written["a.csv"], want) {
		t.Errorf("got %s", written["a.csv"])
	}
	if report := written[manifest.ReportName]; !strings.Contains(report, "then by the group plan: Region") || strings.Contains(report, "prefectures") {
		t.Errorf("got %s", report)
	}
}

func TestAGroupPlanKeepsWhatFHIRRefersTo(t *testing.T) {
	lines := `{"resourceType":"Organization","id":"o1","active":true}` + "\n"
	for i := range 2 {
		lines += fmt.Sprintf(`{"resourceType":"Patient","id":"p%d","gender":"male","managingOrganization":{"reference":"Organization/o1"}}`+"\n", i)
	}
	f := newFixture(t, map[string]string{"a.ndjson": lines})
	f.ok(f.store.SetGroupPlan(t.Context(), f.actor, f.project, groups.Plan{K: 2, Columns: []groups.Choice{{Header: "Patient.gender", Level: groups.Exact}}}))
	if written, _ := f.export(false); strings.Count(written["a.ndjson"], "\n") != 3 {
		t.Errorf("got %q", written)
	}
}

func TestTheReportClaimsOnlyWhatIsLeft(t *testing.T) {
	for address, states := range map[string]bool{`"12 Elm St, Dayton, OH 45402"`: true, "12 Elm St": false} {
		f := newFixture(t, map[string]string{"a.csv": "mrn,address\nP1," + address + "\n"})
		f.ok(f.tables().Use(t.Context(), f.actor, f.project, "safe-harbor"))
		written, _ := f.released(release.Options{})
		if report := written[manifest.ReportName]; strings.Contains(report, "ZIP") || strings.Contains(report, "<td>states") != states {
			t.Errorf("%s gives %s", written["a.csv"], report)
		}
	}
}

func TestLaterPapersKeepTheLanguageAndTellOfTheKey(t *testing.T) {
	f := newFixture(t, map[string]string{"a.csv": "患者ID,体重\nP1,60\n"})
	first, id := f.released(release.Options{OwnKey: true, Language: manifest.English})
	again, last := files{}, files{}
	must(f.Repeat(t.Context(), f.actor, f.project, id, nil, "", again))
	if again[manifest.ReportName] != first[manifest.ReportName] {
		t.Errorf("the repeat's report is %s", again[manifest.ReportName])
	}
	history := func(filter store.AuditFilter) (actions []string) {
		filter.Record = 1
		for _, e := range must(f.store.Audit(t.Context(), f.actor, f.project, filter)) {
			actions = append(actions, e.Action)
		}
		return actions
	}
	f.released(release.Options{})
	if all, repeats := history(store.AuditFilter{}), history(store.AuditFilter{Action: "repeat-release"}); !slices.Equal(all, []string{"export", "repeat-release", "export"}) || len(repeats) != 1 {
		t.Errorf("the record's history is %v, with the repeats %v", all, repeats)
	}
	f.ok(f.RepeatAndFinalise(t.Context(), f.actor, f.project, id, "", last))
	if last["a.csv"] != first["a.csv"] || !strings.Contains(last[manifest.ReportName], "Destroyed 20") || !strings.Contains(last[manifest.JSONName], `"destroyed"`) {
		t.Errorf("got %q", last)
	}
	if got := history(store.AuditFilter{}); len(got) != 1 {
		t.Errorf("the log still tells that a finalised release has the record: %v", got)
	}
}

func TestAMistypedCheckpointIsNoTampering(t *testing.T) {
	f := newFixture(t, nil)
	checkpoint := must(f.store.VerifyAudit(t.Context(), f.actor, f.project, nil)).Checkpoint
	for _, typed := range []string{checkpoint[:len(checkpoint)-8] + "00000000", strings.Replace(checkpoint, "-", "-9", 1)} {
		report := must(f.store.VerifyAudit(t.Context(), f.actor, f.project, []string{typed}))
		if last := must(f.store.Audit(t.Context(), f.actor, f.project, store.AuditFilter{}))[0]; len(report.Problems) != 1 || last.Action != "verify-unmatched" {
			t.Errorf("got %+v, and logged %s", report, last.Action)
		}
	}
}

func TestATypedReplacementChangesNoConfirmedRecord(t *testing.T) {
	f := newFixture(t, map[string]string{"a.csv": "患者ID,記録\nP1,朝、鷲尾さん来院。\nP1,昼、鷲尾さん来院。\nP1,夜、鷲尾さん来院。\n"})
	f.confirm(2, review.Override{Original: "鷲尾", Replacement: "夫"})
	f.confirm(3)
	draft := f.marked(1)
	draft.Result.Overrides = []review.Override{{Original: "鷲尾", Replacement: "兄"}}
	if shown := must(f.desk.Preview(t.Context(), f.actor, f.project, 1, draft.Result, nil))[1].Text; shown != "朝、兄さん来院。" {
		t.Errorf("the preview is %q", shown)
	}
	f.later()
	f.confirm(1, draft.Result.Overrides...)
	written, _ := f.export(false)
	for _, want := range []string{"朝、兄さん", "昼、夫さん", "夜、夫さん"} {
		if !strings.Contains(written["a.csv"], want) {
			t.Errorf("got %s", written["a.csv"])
		}
	}
}

func TestAHeldDisputeResumesWithEverybodysMarks(t *testing.T) {
	f := newFixture(t, map[string]string{"a.csv": "患者ID,記録\nP1,ぽぴゅとるんたが来た。\n"})
	settings := must(f.store.Settings(t.Context(), f.actor, f.project))
	settings.Reviewers = 2
	f.ok(f.store.SetSettings(t.Context(), store.Local, f.project, settings))
	for user, word := range []string{"ぽぴゅ", "るんた"} {
		f.actor.UserID = int64(user + 1)
		f.ok(f.store.Confirm(t.Context(), f.actor, f.project, 1, f.marked(1, word)))
	}
	f.actor.UserID = 3
	must(f.desk.TakeOver(t.Context(), f.actor, f.project, 1))
	f.ok(f.store.Hold(t.Context(), f.actor, f.project, 1, f.marked(1), "要確認"))
	if marks := must(f.desk.Reopen(t.Context(), f.actor, f.project, 1)).Result.Spans[1]; len(marks) != 2 {
		t.Errorf("got %+v", marks)
	}
}
