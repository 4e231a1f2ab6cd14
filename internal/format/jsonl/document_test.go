package jsonl

import (
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"nanashi/internal/record"
)

func readDocument(text string) (records []record.Record, err error) {
	r, err := NewDocumentReader(strings.NewReader(text), func(key string) bool { return key == "name" })
	for err == nil {
		var next record.Record
		if next, err = r.Next(); errors.Is(err, io.EOF) {
			return records, nil
		}
		records = append(records, next)
	}
	return nil, err
}

func writeDocument(t *testing.T, records []record.Record) string {
	t.Helper()
	var out strings.Builder
	w := NewDocumentWriter(&out)
	for _, r := range records {
		if err := w.Write(r); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTheRecordsOfADocument(t *testing.T) {
	for text, want := range map[string]int{
		`[{"a":1},{"a":2}]`:                      2,
		`{"rows":[{"a":1},{"a":2}]}`:             2,
		`{"count":2,"rows":[{"a":1},{"a":2}]}`:   3,
		`{"name":"真壁","rows":[{"a":1},{"a":2}]}`: 1,
		`{"tags":["a","b"]}`:                     1,
	} {
		records, err := readDocument(text)
		got := 0
		for _, r := range records {
			if !r.Heading {
				got++
			}
		}
		if err != nil || got != want {
			t.Errorf("%s: %d records, %v; want %d", text, got, err, want)
		}
	}
}

func TestRefusedDocuments(t *testing.T) {
	for text, want := range map[string]string{
		"{}\n{\"真壁\":1}": "line 2: not valid JSON",
		"":               "line 1: not valid JSON",
		strings.Repeat("[", MaxDepth+1) + strings.Repeat("]", MaxDepth+1): "nested deeper",
	} {
		if _, err := readDocument(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestDocumentsComeBackExactAndSubsetsValid(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // A seeded test.
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	space := func() string { return pick("", " ", "\r\n\t") }
	var value func(depth int) string
	value = func(depth int) string {
		if depth == 0 {
			return space() + pick(`1.50E2`, `null`, `"E\u771F,]"`, `"真"`) + space()
		}
		brackets := pick("[]", "{}")
		var members []string
		for i := range random.IntN(4) {
			key := ""
			if brackets == "{}" {
				key = space() + `"` + strings.Repeat("k", i) + `":`
			}
			members = append(members, key+value(depth-1))
		}
		return space() + brackets[:1] + strings.Join(members, ",") + space() + brackets[1:] + space()
	}
	for range 1000 {
		text := value(random.IntN(5))
		records, err := readDocument(text)
		if got := writeDocument(t, records); err != nil || got != text {
			t.Fatalf("%q came back as %q, %v", text, got, err)
		}
		var subset []record.Record
		for _, r := range records {
			if r.Heading || random.IntN(2) == 0 {
				subset = append(subset, r)
			}
		}
		if got := writeDocument(t, subset); !json.Valid([]byte(got)) {
			t.Fatalf("a subset of %q is %q", text, got)
		}
	}
}

func FuzzDocument(f *testing.F) {
	f.Add(`{"n": 1, "rows": [ {"a": "\u771f"} , {"b": [true]} ] }`)
	f.Add(`[1, "a", []]`)
	f.Fuzz(func(t *testing.T, text string) {
		if records, err := readDocument(text); err == nil && !json.Valid([]byte(writeDocument(t, records))) {
			t.Error("the output is not JSON")
		}
	})
}
