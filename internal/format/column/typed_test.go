package column

import (
	"slices"
	"testing"

	"nanashi/internal/record"
)

func TestOnlyARuleChangesATypedField(t *testing.T) {
	rules, err := ParseRules([]string{"PID-8 Sex=drop"}, "")
	if err != nil {
		t.Fatal(err)
	}
	r := record.Record{Subject: "own", Fields: []record.Field{
		{Column: "Drug name", Text: "真壁", Treatment: "NAME", Typed: true},
		{Column: "PID-8 Sex", Text: "F", Treatment: record.Keep, Typed: true},
		{Column: "patient_id", Text: "48213"},
	}}
	plan := Settle([]record.Record{r}, rules)
	plan.Apply(&r)
	got := []record.Treatment{r.Fields[0].Treatment, r.Fields[1].Treatment, r.Fields[2].Treatment}
	if !slices.Equal(got, []record.Treatment{"NAME", record.Drop, "ID"}) || r.Subject != "own" || len(plan.Columns) != 2 {
		t.Errorf("record = %+v, columns = %+v", r, plan.Columns)
	}
}
