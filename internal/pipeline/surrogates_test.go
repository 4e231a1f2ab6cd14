package pipeline

import (
	"bytes"
	"encoding/csv"
	"strings"
	"testing"

	"nanashi/internal/detect"
	"nanashi/internal/replace"
)

func TestSurrogatesAvoidTheWholeRunAtAnyNumberOfJobs(t *testing.T) {
	table, err := replace.Parse("[labels]\nNAME = \"surrogate\"\nID = \"surrogate\"\n")
	if err != nil {
		t.Fatal(err)
	}
	// The commonest surnames come last, when most surrogates would have been chosen.
	input := visits(900) + "1,佐藤 和子,内科,\n2,鈴木 博,内科,\n3,高橋 茂,内科,\n7710045821,田中 幸子,内科,患者ID 7710045821\n"
	key := replace.Key{Secret: "secret", Tokens: replace.Numbered}
	var results [2]bytes.Buffer
	for i, jobs := range []int{1, 7} {
		if _, err := Anonymize(t.Context(), NewTools(detect.Options{}, table), csvInput(strings.NewReader(input), jobs), Output{Key: &key, Stdout: &results[i]}); err != nil {
			t.Fatal(err)
		}
	}
	if results[0].String() != results[1].String() {
		t.Error("1 job and 7 jobs differ")
	}
	rows, err := csv.NewReader(&results[0]).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	nameOf := map[string]string{}
	for _, row := range rows[1:] {
		parts := strings.Fields(row[1])
		if len(parts) != 2 || strings.Contains(input, ","+parts[0]+" ") || strings.Contains(input, " "+parts[1]+",") {
			t.Fatalf("%q is real or no name", row[1])
		}
		if earlier, ok := nameOf[row[0]]; ok && earlier != row[1] {
			t.Fatalf("one patient is %s and %s", earlier, row[1])
		}
		nameOf[row[0]] = row[1]
	}
	if last := rows[len(rows)-1]; !strings.HasSuffix(last[3], last[0]) {
		t.Errorf("the ID lost its token in the text: %q", last)
	}
}
