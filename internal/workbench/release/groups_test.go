package release_test

import (
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/fault"
	"nanashi/internal/format/column"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/release/groups"
	"nanashi/internal/workbench/review"
)

// randomClinic makes three files that share some columns. The rows of the notes wait for review.
func randomClinic(random *rand.Rand) map[string]string {
	// Early options are common and late ones rare.
	skewed := func(options string) string {
		list := strings.Fields(options)
		return list[min(int(random.ExpFloat64()*1.2), len(list)-1)]
	}
	people, visits, notes := "患者ID,年齢,性別,住所\n", "患者ID,商品,受診日,性別\n", "患者ID,年齢,商品,本文\n"
	for i := range 60 + random.IntN(60) {
		id, age, sex := fmt.Sprint(7000000+i), 20+random.IntN(80), skewed("男 女 女 女 不明")
		goods := func() string {
			const sold = "米 茶 塩 酢 琴 鞍"
			return `"` + skewed(sold) + skewed("、 , ; /") + skewed(sold) + `"`
		}
		if random.IntN(12) == 0 {
			id = ""
		}
		for older := range 1 + random.IntN(8)/7 {
			people += fmt.Sprintf("%s,%d,%s,%s%d-1\n", id, age+older, sex, skewed("東京都港区芝 東京都北区王子 千葉県柏市柏 京都府宇治市宇治 沖縄県那覇市泉崎"), i+1)
		}
		for range random.IntN(3) {
			visits += fmt.Sprintf("%s,%s,%s/%d/%d,%s\n", id, goods(), skewed("2024 2024 2023 2011"), 1+random.IntN(12), 1+random.IntN(28), sex)
		}
		if random.IntN(5) == 0 {
			notes += fmt.Sprintf("%s,%d,%s,本日は体温%d度で、食欲もあり経過は良好である。\n", id, age, goods(), 35+i%4)
		}
	}
	return map[string]string{"people.csv": people, "visits.csv": visits, "notes.csv": notes}
}

// recount gives the size of each group in CSV files, as a recipient would count it.
func recount(written files, plan groups.Plan) (sizes []int, rows int) {
	facts := map[string][]string{}
	for name, content := range written {
		table := must(csv.NewReader(strings.NewReader(content)).ReadAll())
		for line, row := range table[1:] {
			rows++
			subject, tuple := row[slices.Index(table[0], "患者ID")], ""
			if subject == "" {
				subject = fmt.Sprint(name, line)
			}
			own := facts[subject]
			for _, c := range plan.Columns {
				switch at := slices.Index(table[0], c.Header); {
				case at >= 0 && c.History:
					for _, item := range strings.FieldsFunc(row[at], func(r rune) bool { return strings.ContainsRune("、,;/", r) }) {
						own = append(own, "has "+item)
					}
				case at >= 0:
					tuple += fmt.Sprintf("%s=%q ", c.Header, row[at])
				}
			}
			if tuple != "" {
				own = append(own, tuple)
			}
			facts[subject] = own
		}
	}
	counts := map[string]int{}
	for _, own := range facts {
		slices.Sort(own)
		counts[strings.Join(slices.Compact(own), "\n")]++
	}
	return slices.Collect(maps.Values(counts)), rows
}

func (f *fixture) treat(header string, treatment record.Treatment) {
	rules := must(column.ParseRules([]string{header + "=" + string(treatment)}, ""))
	must(f.store.ChangeColumns(f.Context(), store.Local, f.project, rules))
}

func faultCode(err error) string {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known.Code
	}
	return fmt.Sprint(err)
}

func TestKHoldsInTheExportedFiles(t *testing.T) {
	var suppressed, changed, recounted int
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 7)) //nolint:gosec // Seeded.
		f := newFixture(t, nil)
		f.read(randomClinic(random), "")
		f.treat("商品", record.Keep)
		f.treat("性別", record.Keep)
		f.examine()
		f.ok(f.tables().Use(t.Context(), store.Local, f.project, []string{"letters", "letters", "letters", "tags"}[seed%4]))

		trial := release.GroupTrial{Plan: groups.Plan{K: 2 + random.IntN(4)}}
		for _, i := range random.Perm(5)[:2+random.IntN(3)] {
			trial.Plan.Columns = append(trial.Plan.Columns, groups.Choice{Header: []string{"年齢", "性別", "住所", "受診日", "商品"}[i], History: i == 4})
		}
		// One level is the manager's own, and the others are proposed.
		ladder := must(f.TryGroups(t.Context(), f.actor, f.project, trial)).Columns[0].Ladder
		trial.Plan.Columns[0].Level = ladder[random.IntN(len(ladder))]
		plan := must(f.ApplyGroups(t.Context(), f.actor, f.project, trial)).Plan

		check := func(when string, unreviewed bool) {
			promised := must(f.TryGroups(t.Context(), f.actor, f.project, release.GroupTrial{Plan: plan, Unreviewed: unreviewed}))
			written := files{}
			made := must(f.Make(t.Context(), f.actor, f.project, release.Options{Unreviewed: unreviewed, DataOnly: true}, written))
			sizes, rows := recount(written, plan)
			if slices.Min(sizes) < plan.K || slices.Min(sizes) != promised.After.Smallest || len(sizes) != promised.After.Groups ||
				rows != promised.Records-promised.SuppressedRecords || made.LeftOut.Suppressed != promised.SuppressedRecords || (made.LeftOut.Pending == 0) != unreviewed {
				t.Errorf("seed %d, %s: %+v gave %d rows in groups of %v, and left out %+v; promised %+v", seed, when, plan, rows, sizes, made.LeftOut, promised.Figures)
			}
			suppressed, changed, recounted = suppressed+promised.SuppressedSubjects, changed+promised.ChangedCells, recounted+len(sizes)
		}
		check("as applied", false)
		// The notes came first, so these are some of them.
		for id := range int64(4) {
			if f.open(id+1).State == review.Pending {
				f.confirm(id + 1)
			}
		}
		check("after more review", false)
		check("with the pending records", true)
	}
	if suppressed < 50 || changed < 500 || recounted < 100 {
		t.Errorf("the cases are too easy: %d suppressed, %d changed, %d groups", suppressed, changed, recounted)
	}
}

const sixPeople = "患者ID,年齢,性別\n7000001,41,男\n7000002,42,男\n7000003,43,男\n7000004,55,男\n7000005,56,男\n7000006,67,女\n"

func TestAGroupPlanFromTrialToWithdrawal(t *testing.T) {
	f := newFixture(t, map[string]string{"a.csv": sixPeople})
	f.treat("性別", record.Keep)
	whole, _ := f.export(false)
	trial := release.GroupTrial{Plan: groups.Plan{K: 2, Columns: []groups.Choice{{Header: "年齢", Level: "band:10"}, {Header: "性別", Level: groups.Exact}}}}
	must(f.TryGroups(t.Context(), f.actor, f.project, trial))
	if written, _ := f.export(false); !maps.Equal(written, whole) {
		t.Error("a trial changed the release")
	}

	must(f.ApplyGroups(t.Context(), f.actor, f.project, trial))
	written, again := files{}, files{}
	made := must(f.Make(t.Context(), f.actor, f.project, release.Options{DataOnly: true}, written))
	// The top band is coded among those who stay, and so tells nothing of the woman of 67.
	if got := written["a.csv"]; strings.Count(got, "40～49,男") != 3 || strings.Count(got, "50～59,男") != 2 || strings.Contains(got, "女") {
		t.Errorf("wrote %s", got)
	}
	must(f.Repeat(t.Context(), f.actor, f.project, made.Manifest.Release, nil, "", again))
	if !maps.Equal(files{"a.csv": again["a.csv"]}, written) {
		t.Errorf("repeated as %s", again)
	}

	trial.Plan.K = 6
	if _, err := f.ApplyGroups(t.Context(), f.actor, f.project, trial); faultCode(err) != "all-suppressed" {
		t.Errorf("applying a plan that leaves nobody: %v", err)
	}
	f.ok(f.store.SetGroupPlan(t.Context(), f.actor, f.project, trial.Plan))
	if _, err := f.Export(t.Context(), f.actor, f.project, false, files{}); faultCode(err) != "all-suppressed" {
		t.Errorf("releasing with a plan that leaves nobody: %v", err)
	}
	f.treat("性別", record.Drop)
	if _, err := f.Export(t.Context(), f.actor, f.project, false, files{}); faultCode(err) != "group-column-missing" {
		t.Errorf("releasing without a column of the plan: %v", err)
	}
	f.ok(f.store.WithdrawGroupPlan(t.Context(), f.actor, f.project))
	if written, _ := f.export(false); !strings.Contains(written["a.csv"], ",67\n") {
		t.Errorf("after withdrawal: %s", written)
	}
}

func TestGroupsInTypedAndJSONFiles(t *testing.T) {
	var hl7, fhir, jsonl string
	for i, sex := range []string{"M", "F"} {
		hl7 += fmt.Sprintf("MSH|^~\\&|||||20240315103000||ADT^A01|M1000%d|P|2.5\rPID|1||771004582%[1]d||||198%d0317|%s\r", i, i+4, sex)
		fhir += fmt.Sprintf(`{"resourceType":"Patient","id":"p%d","gender":%q,"birthDate":"198%d-03-17"}`+"\n", i, []string{"male", "female"}[i], i+4)
		jsonl += fmt.Sprintf(`{"weight":6%d}`+"\n", i)
	}
	f := newFixture(t, map[string]string{"a.hl7": hl7, "b.ndjson": fhir, "c.jsonl": jsonl})
	plan := groups.Plan{K: 2, Columns: []groups.Choice{{Header: "PID-7 Birth date", Level: "years:10"}, {Header: "PID-8 Sex", Level: groups.Hidden},
		{Header: "Patient.birthDate", Level: "years:10"}, {Header: "Patient.gender", Level: "pool:2"}, {Header: "weight", Level: "band:10"}}}
	must(f.ApplyGroups(t.Context(), f.actor, f.project, release.GroupTrial{Plan: plan, Unreviewed: true}))
	written, _ := f.export(true)
	for name, want := range map[string]string{"a.hl7": "||||1980|\r", "b.ndjson": `","birthDate":"1980"}`, "c.jsonl": `{"weight":"60 to 69"}`} {
		if strings.Count(written[name], want) != 2 || strings.Contains(written[name], "gender") {
			t.Errorf("%s: %q", name, written[name])
		}
	}
}
