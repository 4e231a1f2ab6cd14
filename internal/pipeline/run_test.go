package pipeline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"nanashi/internal/detect"
	"nanashi/internal/record"
	"nanashi/internal/replace"
)

func tags(t *testing.T) *replace.Table {
	t.Helper()
	source, _ := replace.Source("tags")
	table, err := replace.Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// visits is a CSV of many batches, in which each patient's rows lie far apart.
func visits(rows int) string {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // A seeded test.
	names := []string{"真壁 千景", "鵜飼 澪", "梶浦 誠", "柏木 葵"}
	var csv strings.Builder
	csv.WriteString("患者ID,氏名,科,記録\n")
	for range rows {
		patient := random.IntN(rows / 3)
		fmt.Fprintf(&csv, "%d,%s,内科,電話は03-0000-%04d\n", 10000+patient, names[patient%len(names)], random.IntN(5))
	}
	return csv.String()
}

func csvInput(r io.Reader, jobs int) Input {
	return Input{Stdin: r, Format: "csv", Jobs: jobs}
}

func TestTheResultDoesNotDependOnJobs(t *testing.T) {
	const rows = 3000
	for _, scope := range []Scope{PerSubject, PerRun} {
		var results [2]bytes.Buffer
		for i, jobs := range []int{1, 7} {
			summary, err := Anonymize(t.Context(), NewTools(detect.Options{}, tags(t)), csvInput(strings.NewReader(visits(rows)), jobs), Output{Scope: scope, Stdout: &results[i]})
			if err != nil || summary.Records != rows || summary.Replaced[record.Phone] != rows {
				t.Fatalf("summary = %+v, error = %v", summary, err)
			}
		}
		if results[0].String() != results[1].String() {
			t.Errorf("scope %s: 1 job and 7 jobs differ", scope)
		}
	}
}

func TestANameInTheLastRowIsMaskedInTheFirst(t *testing.T) {
	header, rest, _ := strings.Cut(visits(1500), "\n")
	csv := header + "\n1,,内科,kmakabeです\n2,,内科,kmakabeです\n" + rest + "1,kmakabe,内科,\n"
	var out bytes.Buffer
	if _, err := Anonymize(t.Context(), NewTools(detect.Options{}, tags(t)), csvInput(strings.NewReader(csv), 2), Output{Stdout: &out}); err != nil {
		t.Fatal(err)
	}
	if first := strings.Split(out.String(), "\n")[1]; first != "[ID-000001],,内科,[氏名1]です" {
		t.Errorf("first row = %s", first)
	}
}

func TestAnInterruptedRunLeavesNothing(t *testing.T) {
	for _, during := range []string{Examining, Matching, Writing} {
		folder := t.TempDir()
		t.Setenv("TMPDIR", folder)
		ctx, cancel := context.WithCancel(t.Context())
		in := csvInput(strings.NewReader(visits(3000)), 2)
		in.Progress = func(pass string, done, total int64) {
			if pass == during && done > total/2 {
				cancel()
			}
		}
		_, err := Anonymize(ctx, NewTools(detect.Options{}, tags(t)), in, Output{Path: filepath.Join(folder, "out.csv")})
		cancel()
		if left, _ := os.ReadDir(folder); !errors.Is(err, context.Canceled) || len(left) > 0 {
			t.Errorf("%s: error = %v, left = %v", during, err, left)
		}
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestAnInterruptDoesNotWaitForInput(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	silent := readerFunc(func([]byte) (int, error) {
		cancel()
		<-t.Context().Done()
		return 0, io.EOF
	})
	if _, err := Anonymize(ctx, NewTools(detect.Options{}, tags(t)), csvInput(silent, 2), Output{Stdout: io.Discard}); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestAFileThatCannotBeWrittenIsAFailure(t *testing.T) {
	summary, err := Anonymize(t.Context(), NewTools(detect.Options{}, tags(t)), csvInput(strings.NewReader(visits(9)), 1), Output{Stdout: fullDisk{}})
	if err != nil || summary.Files != 0 || len(summary.Failures) != 1 || !errors.Is(summary.Failures[0].Err, errFull) {
		t.Errorf("summary = %+v, error = %v", summary, err)
	}
}

func TestTheSpoolKeepsEveryFieldOfARecord(t *testing.T) {
	span := record.Span{Start: 1, End: 3, Label: record.Name, Score: 0.1, Reason: record.ByModel}
	field := record.Field{Column: "記録", Text: "🎉𠮷岡", Kind: record.KindKey, Treatment: record.FreeText, Dropped: record.ID, Typed: true, Subject: "1002"}
	r := record.Record{Line: 70000, Sheet: 2, Heading: true, Subject: "1001", Frame: []byte{0, 255}, Fields: []record.Field{field, {}}, Omitted: []string{"pdf"}}
	for _, value := range []any{span, field, r} {
		for f, v := range reflect.ValueOf(value).Fields() {
			// Only a workspace has model versions, and edits are made after the spool.
			if v.IsZero() && f.Name != "Model" && f.Name != "With" && f.Name != "Edits" {
				t.Errorf("%T.%s is new: add it to this test, encode and decode", value, f.Name)
			}
		}
	}
	findings := record.Findings{{span, span}, nil}
	values := []record.Value{{Text: "𠮷岡", Label: record.Name, Stated: true}, {Text: "1001", Label: record.ID}}
	body := encode(r, findings, values)
	if gotRecord, gotFindings := decode(body); !reflect.DeepEqual(decodeValues(body), values) || !reflect.DeepEqual(gotRecord, r) || !reflect.DeepEqual(gotFindings, findings) {
		t.Errorf("got %+v and %+v", gotRecord, gotFindings)
	}
}
