package ssmix2

import (
	"fmt"
	"math/rand/v2"
	"path"
	"strings"
	"testing"
	"time"

	"nanashi/internal/record"
)

const sampleName = "0047120385_20240311_OML-11_000000661204958_20240311235959999_01_1"

func named(t *testing.T, name string) record.Record {
	t.Helper()
	fields, err := fieldsOf(name)
	if err != nil {
		t.Fatal(err)
	}
	return record.Record{Fields: fields}
}

func TestAnUnchangedNameGivesItsOwnPath(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 1)) //nolint:gosec // A seeded test.
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	for range 1000 {
		id := fmt.Sprintf("%0*d", 6+random.IntN(8), random.IntN(1e9))
		moment := time.UnixMilli(random.Int64N(2e12)).UTC()
		date, kind := pick(absent, moment.Format(dateLayout)), pick("ADT-00", "OMD", "OMP-12")
		name := strings.Join([]string{
			id, date, kind, pick(noOrder, fmt.Sprintf("%015d", random.IntN(1e9))),
			strings.Replace(moment.Format(timeLayout), ".", "", 1), pick(absent, "01", "064"), pick("0", "1", "2"),
		}, "_")
		got, err := new(Paths).Claim(named(t, name))
		if want := path.Join(id[:3], id[3:6], id, date, kind, name); got != want || err != nil {
			t.Fatalf("path = %s, %v, want %s", got, err, want)
		}
	}
}

func TestEqualNamesGetDistinctPaths(t *testing.T) {
	var paths Paths
	seen := map[string]bool{}
	neighbour := strings.Replace(sampleName, "20240311235959999", "20240312000000001", 1)
	for _, name := range []string{neighbour, sampleName, sampleName, sampleName, neighbour, sampleName} {
		got, err := paths.Claim(named(t, name))
		if err != nil || seen[got] || !IsName(path.Base(got)) {
			t.Fatalf("path = %s, %v, after %v", got, err, seen)
		}
		seen[got] = true
	}
}

func TestOnlyCodesAndFillersAreKept(t *testing.T) {
	for name, want := range map[string]string{
		sampleName: "OML-11 01 1",
		"123456_-_ADT-00_999999999999999_20240311091502_-_0": "- ADT-00 999999999999999 - 0",
		"123456_20240311_OMD_7_20240311091502123_Makabe_2":   "OMD 2",
	} {
		var kept []string
		for _, f := range named(t, name).Fields {
			if f.Treatment == record.Keep {
				kept = append(kept, f.Text)
			}
		}
		if got := strings.Join(kept, " "); got != want {
			t.Errorf("%s keeps %s", name, got)
		}
	}
}

func TestAReplacementCannotLeaveTheTree(t *testing.T) {
	for part := range nameParts {
		for _, text := range []string{"../..", "[氏名1]", "a_b"} {
			r := named(t, sampleName)
			r.Fields[part].Text = text
			if got, err := new(Paths).Claim(r); err == nil {
				t.Errorf("part %d as %s gives %s", part, text, got)
			}
		}
	}
}

func FuzzName(f *testing.F) {
	f.Add(sampleName)
	f.Add("1_-_ADT-00_999999999999999_20240311091502_-_0")
	f.Fuzz(func(t *testing.T, name string) {
		if !IsName(name) {
			return
		}
		fields, err := fieldsOf(name)
		if err != nil {
			return
		}
		got, err := new(Paths).Claim(record.Record{Fields: fields})
		if err != nil || strings.Count(got, "/") != 5 || !IsName(path.Base(got)) {
			t.Errorf("path = %s, %v", got, err)
		}
	})
}

func TestATimestampMayLackDigitsOfItsMilliseconds(t *testing.T) {
	fields, err := fieldsOf("7710045_20230714_OML-11_1_202307140930005_01_1")
	if err != nil || fields[timestamp].Text != "20230714093000.500" {
		t.Errorf("fields = %v, error = %v", fields, err)
	}
}
