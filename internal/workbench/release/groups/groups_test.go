package groups

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/record"
)

func outputsOf(r record.Record) (outputs []record.Output) {
	for _, f := range r.Fields {
		outputs = append(outputs, record.Output{Text: f.Text})
	}
	return outputs
}

// count takes each record for a subject of its own.
func count(t testing.TB, p Plan, records []record.Record) *Data {
	t.Helper()
	counter := NewCounter(p.Columns)
	for i, r := range records {
		if err := counter.Add(fmt.Sprint(i), r, outputsOf(r)); err != nil {
			t.Fatal(err)
		}
	}
	data, err := counter.Data(nil)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestLevels(t *testing.T) {
	plain := func(header string) record.Field { return record.Field{Column: header} }
	age := record.Field{Column: "年齢", Treatment: record.Treatment(record.Age)}
	moment := record.Field{Column: "PID-7", Kind: record.KindTime, Typed: true}
	typed := record.Field{Column: "DG1-3", Typed: true}
	for _, c := range []struct {
		field   record.Field
		level   Level
		history bool
		// Values are separated by |. The level must be on their ladder.
		values, want string
	}{
		{age, "band:10", false, "41|４５歳|52才|58|不明|不明", "40～49歳|40～49歳|50～59歳|50～59歳|不明|不明"},
		{age, "band:10", false, "3ヶ月|25|41|45|72|90歳以上", "30歳未満|30歳未満|40～49歳|40～49歳|70歳以上|70歳以上"},
		{age, "band:5", false, "40代|40代|11|12|71|72", "40代|40代|10～14|10～14|70～74|70～74"},
		{plain("age"), "band:10", false, "11|19|23|24|90+|90+", "10 to 19|10 to 19|20 to 29|20 to 29|90+|90+"},
		{plain("change"), "band:5", false, "-3.5|-1|2|4.5", "(-5) to under 0|(-5) to under 0|0 to under 5|0 to under 5"},
		{plain("金額"), "band:1000", false, "1,200円|1900円|15,000円|15999円", "1000～1999円|1000～1999円|15000～15999円|15000～15999円"},
		{plain("受診日"), "month", false, "2024/3/5|令和6年3月20日|20240301|2024-03-31 10:00:00", "2024年3月中|2024年3月中|2024年3月中|2024年3月中"},
		{plain("seen"), "month", false, "2024-03-05|March 9, 2024", "2024-M03|2024-M03"},
		{plain("生年月"), "years:5", false, "1958年3月|昭和30年1月|1959/12|1956年2月|[日付1]|[日付2]", "1955～1959年|1955～1959年|1955～1959年|1955～1959年|*|*"},
		{moment, "month", false, "19580317|195803011030+0900|1958-03-17|1958-03-02", "195803|195803|1958-03|1958-03"},
		{moment, "years:10", false, "19580317|1951-03-17|2024-03-05T10:00:00+09:00|2021-01-05T11:00:00Z", "1950|1950|2020-01-01T00:00:00Z|2020-01-01T00:00:00Z"},
		{plain("住所"), "prefecture", false, "東京都港区|東京都八王子市1-2", "東京都|東京都"},
		{plain("住所"), "region", false, "東京都港区|千葉県柏市", "関東地方|関東地方"},
		{plain("郵便番号"), "prefix:3", false, "〒105-0011|1050022", "105*|105*"},
		{plain("ICD"), "prefix:3", false, "E11.9|e110", "E11*|E11*"},
		{typed, "prefix:3", false, "E11.9|E110", "E11|E11"},
		{typed, "pool:2", false, "M|M|X|Y", "M|M||"},
		{plain("job"), "pool:2", false, "nurse|nurse|mayor|diver", "nurse|nurse|other|other"},
		{plain("商品"), "pool:2", true, "米、琴、鞍|槍, 米|コカ・コーラ/米|米・コカ・コーラ", "その他、米|その他, 米|コカ・コーラ/米|米・コカ・コーラ"},
		{plain("sex"), "hidden", false, "M||F", "*|*|*"},
	} {
		var records []record.Record
		for v := range strings.SplitSeq(c.values, "|") {
			c.field.Text = v
			records = append(records, record.Record{Fields: []record.Field{c.field}})
		}
		plan := Plan{2, []Choice{{Header: c.field.Column, History: c.history, Level: c.level}}}
		data := count(t, plan, records)
		outcome := data.Resolve(plan)
		var got []string
		for i, r := range records {
			outputs := outputsOf(r)
			if err := outcome.Generalise(fmt.Sprint(i), r, outputs); err != nil {
				t.Fatal(err)
			}
			got = append(got, outputs[0].Text)
		}
		ladder, suppressed := data.ladder(0, 2), outcome.Figures().SuppressedSubjects
		if strings.Join(got, "|") != c.want || suppressed > 0 || !slices.Contains(ladder, c.level) {
			t.Errorf("%s at %s = %q with %d suppressed, want %s; ladder %v", c.values, c.level, got, suppressed, c.want, ladder)
		}
	}
}

func TestFacilitiesArePooledInPlace(t *testing.T) {
	plan := Plan{2, []Choice{{Facilities: true, Level: "pool:2"}}}
	r := record.Record{Fields: []record.Field{{Text: "original"}}}
	written := func(facility string) []record.Output {
		return []record.Output{{Text: facility + "の[氏名1]", Replacements: []record.Replacement{
			{Span: record.Span{Label: record.Facility}, End: 4}, {Span: record.Span{Label: record.Name}, Start: 5, End: 10}}}}
	}
	counter := NewCounter(plan.Columns)
	for _, facility := range []string{"甲野病院", "乙野病院"} {
		if err := counter.Add(facility, r, written(facility)); err != nil {
			t.Fatal(err)
		}
	}
	data, _ := counter.Data(nil)
	outcome, outputs := data.Resolve(plan), written("甲野病院")
	err := outcome.Generalise("甲野病院", r, outputs)
	if name := outputs[0].Replacements[1]; err != nil || outputs[0].Text != "その他の[氏名1]" || name.Start != 4 || name.End != 9 {
		t.Errorf("%+v, %v", outputs, err)
	}
	if outcome.Generalise("甲野病院", r, written("丙野病院")) == nil {
		t.Error("a value that was not counted is written")
	}
}

// randomRows have a sex and numbers from 0 to 99.
func randomRows(subjects, columns int) (Plan, []record.Record) {
	random, plan := rand.New(rand.NewPCG(1, 2)), Plan{K: DefaultK} //nolint:gosec // Seeded.
	for i := range columns {
		plan.Columns = append(plan.Columns, Choice{Header: fmt.Sprint("c", i)})
	}
	records := make([]record.Record, subjects)
	for i := range records {
		records[i].Fields = []record.Field{{Column: "c0", Text: []string{"M", "F"}[random.IntN(2)]}}
		for _, c := range plan.Columns[1:] {
			records[i].Fields = append(records[i].Fields, record.Field{Column: c.Header, Text: fmt.Sprint(random.IntN(100))})
		}
	}
	return plan, records
}

func TestProposal(t *testing.T) {
	// 500 subjects fill 2 × 20 groups of five, but not 2 × 100.
	plan, records := randomRows(500, 2)
	if got := count(t, plan, records).Resolve(plan).Report(); got.Plan.Columns[0].Level != Exact || got.Plan.Columns[1].Level != "band:5" {
		t.Errorf("proposed %+v", got.Plan)
	}
	plan.Columns[1].Level = "band:50"
	if got := count(t, plan, records).Resolve(plan).Report(); got.Plan.Columns[1].Level != "band:50" || got.After.Groups != 4 {
		t.Errorf("a given level became %+v", got.Plan)
	}
	plan, records = randomRows(500, MaxColumns)
	if got := count(t, plan, records).Resolve(plan).Figures(); got.After.Smallest < DefaultK || got.After.Groups < 10 || got.SuppressedSubjects > 25 {
		t.Errorf("with the most columns: %+v", got)
	}
}

func TestBadPlans(t *testing.T) {
	for _, p := range []Plan{
		{1, []Choice{{Header: "a"}}}, {5, nil}, {5, []Choice{{}}}, {5, []Choice{{Header: "Age"}, {Header: "ａｇｅ "}}},
		{5, []Choice{{Header: "a", Level: "band"}}}, {5, []Choice{{Header: "a", Level: "band:0"}}}, {5, []Choice{{Header: "a", Level: "month:2"}}},
	} {
		if p.Check() == nil {
			t.Errorf("%+v is accepted", p)
		}
	}
}

func BenchmarkPropose(b *testing.B) {
	plan, records := randomRows(100_000, 6)
	for b.Loop() {
		count(b, plan, records).Resolve(plan).Report()
	}
}
