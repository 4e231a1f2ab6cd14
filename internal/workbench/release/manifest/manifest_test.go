package manifest

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"nanashi/internal/format/output"
	"nanashi/internal/record"
	"nanashi/internal/replace"
	"nanashi/internal/workbench/release/groups"
	"nanashi/internal/workbench/review/dashboard"
	"nanashi/internal/workbench/review/estimate"
)

func example(standard string) *Manifest {
	m := &Manifest{Version: Version, Release: 7, Project: 1, Created: time.Date(2026, 4, 1, 9, 30, 0, 0, time.UTC), Program: "nanashi v1.0.0", Language: Japanese,
		Records: Records{Confirmed: 1200, Automatic: 40, Subjects: 310},
		LeftOut: LeftOut{Pending: 1, Disputed: 1, Escalated: 1, Held: 1, Flagged: 1, Detecting: 1, Suppressed: 1, Unreadable: 1, UnfinishedFiles: 1, Parts: map[string]int{"pdf": 2}},
		Table:   Table{Standard: standard, Strings: 2, TypedDates: "shift", Labels: []Rule{{Label: record.Date, Operation: "year", InText: 3}}},
		Key:     Key{Kind: OwnKey}, Models: []int64{0, 2},
		Review: Review{People: 3, ByReviews: []Reviewed{{2, 1200}},
			Agreement: dashboard.Agreement{Records: 10, Total: 10, Labels: []dashboard.LabelAgreement{{Label: record.Name, Marks: 40, Matched: 38}, {Label: record.URL}}}},
		Remaining: Remaining{Columns: []Column{{"<script>所見", record.FreeText, "", ""}, {"生年月日", "DATE", "year", "years:5"}}, MoreColumns: true, PlainText: true, TypedDates: 4,
			Protected: map[record.Label]int{record.Drug: 5}},
	}
	sizes := groups.Sizes{Buckets: []groups.Bucket{{From: 1, To: 1}, {From: 2, To: 4}, {From: 5, Subjects: 310}}}
	m.Rarity = &Rarity{K: 5, Accepted: 12, Cleared: 30, Undecided: 1}
	m.Groups = &Groups{groups.Figures{K: 5, Before: sizes, After: sizes}, []groups.Choice{{Header: "年齢", Level: "band:10"}, {Facilities: true, Level: groups.Hidden}}}
	m.Estimate = estimate.From(estimate.Counts{Withheld: 40, Caught: 36, Reviewed: 1200, Added: 30, NotCovered: 1})
	for _, path := range []string{"a.csv", "外来/b.txt"} {
		m.Files = append(m.Files, File{path, int64(len(path)), fmt.Sprintf("%x", sha256.Sum256([]byte(path)))})
	}
	return m
}

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var buffer bytes.Buffer
	if err := write(&buffer); err != nil {
		t.Fatal(err)
	}
	return buffer.String()
}

func reportOf(t *testing.T, m *Manifest, in Language) string {
	t.Helper()
	return written(t, func(w io.Writer) error { return m.WriteReport(w, in) })
}

func TestReportIsWholeInBothLanguages(t *testing.T) {
	duties := map[string]string{"": "personal data", "kamei": "internal use only", "tokumei": "Not finalised", "safe-harbor": "actual knowledge"}
	for standard, duty := range duties {
		full, bare := example(standard), &Manifest{MachineOnly: true, Table: Table{Standard: standard, Builtin: "tags"}, Key: Key{OwnKey, new(time.Now())}}
		for _, m := range []*Manifest{full, bare} {
			for in, machine := range map[Language]string{English: "Machine-only output", Japanese: "自動処理のみ"} {
				page := reportOf(t, m, in)
				if strings.Contains(page, "%!") || strings.Contains(page, "<script") || strings.Contains(page, "ZgotmplZ") || strings.Contains(page, machine) != m.MachineOnly {
					t.Errorf("%q in %s:\n%s", standard, in, page)
				}
			}
		}
		for _, want := range []string{duty, "1,200", "95.0%", "&lt;script&gt;所見", full.Digest(), estimate.Assumptions("en")[1]} {
			if !strings.Contains(reportOf(t, full, English), want) {
				t.Errorf("%q lacks %q", standard, want)
			}
		}
	}
}

func TestEveryBuiltInOperationHasWords(t *testing.T) {
	for _, name := range replace.Names() {
		source, _ := replace.Source(name)
		table, err := replace.Parse(source)
		if err != nil {
			t.Fatal(err)
		}
		for _, label := range record.IdentifierLabels {
			if words["operation."+table.Operation(label)].ja == "" {
				t.Errorf("%s of %s has none", table.Operation(label), name)
			}
		}
	}
}

func TestNoDataFileGetsAPapersName(t *testing.T) {
	for _, paper := range []string{JSONName, ReportName, SumsName} {
		stem, extension, _ := strings.Cut(strings.ToUpper(paper), ".")
		for _, got := range []string{new(output.Names).Claim("", stem, "."+extension), new(output.Names).Claim("", paper, "")} {
			if strings.EqualFold(got, paper) {
				t.Errorf("a data file is called %s", got)
			}
		}
	}
}

func TestVerify(t *testing.T) {
	m, folder := example(""), fstest.MapFS{}
	put := func(path, content string) { folder[path] = &fstest.MapFile{Data: []byte(content)} }
	expect := func(want ...Mismatch) {
		t.Helper()
		if _, got, err := Verify(folder); err != nil || !slices.Equal(got, want) {
			t.Errorf("got %v and %v, want %v", err, got, want)
		}
	}
	for _, path := range []string{"a.csv", "外来/b.txt", "外来/Thumbs.db", ReportName} {
		put(path, path)
	}
	put(SumsName, written(t, m.WriteSums))
	put(JSONName, written(t, m.WriteJSON))
	expect()

	put("a.csv", "a.csV")
	put(".original.csv", "")
	delete(folder, "外来/b.txt")
	expect(Mismatch{".original.csv", Unlisted}, Mismatch{"a.csv", Changed}, Mismatch{"外来/b.txt", Missing})

	for content, want := range map[string]string{`{"manifestVersion":2,"files":{}}`: "upgrade", `{}`: "damaged", `{"manifestVersion":1,`: "damaged"} {
		put(JSONName, content)
		if _, _, err := Verify(folder); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", content, err)
		}
	}
}
