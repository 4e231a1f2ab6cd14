package labelled

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/record"
)

func span(start, end int, label record.Label) record.Span {
	return record.Span{Start: start, End: end, Label: label}
}

func TestReadThenWrite(t *testing.T) {
	in := "\uFEFF" + `{"id":"a","text":"🎉𠮷岡 <b>","label":[[4,7,"ignore"],[1,3,"NAME"]]}` + "\r\n\r\n" +
		`{"text":"川崎病","labels":[[0,3,"DISEASE"]]}` + "\n" + `{"id":12345678901234567890,"text":"","label":null}`
	want := `{"id":"a","text":"🎉𠮷岡 <b>","label":[[1,3,"NAME"],[4,7,"IGNORE"]]}
{"id":3,"text":"川崎病","label":[[0,3,"DISEASE"]]}
{"id":12345678901234567890,"text":"","label":[]}
`
	var out strings.Builder
	for d, err := range Read(strings.NewReader(in)) {
		if err != nil {
			t.Fatal(err)
		}
		if err := Write(&out, d); err != nil {
			t.Fatal(err)
		}
	}
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}

func TestReadRefusesWithLineAndWithoutContent(t *testing.T) {
	for line, want := range map[string]string{
		`{"text":"真壁","label":[[0,3,"NAME"]]}`:  "outside the text",
		`{"text":"真壁","label":[[1,1,"NAME"]]}`:  "is empty",
		`{"text":"真壁","label":[[-1,1,"NAME"]]}`: "outside the text",
		`{"text":"真壁","label":[[0,2,"真壁"]]}`:    "unknown label",
		`{"text":"真壁","label":[[0,2]]}`:         "span 1 is not",
		`{"text":"真壁","label":["真壁"]}`:          "not a list",
		`{"body":"真壁"}`:                         `"text"`,
		`真壁`:                                    "not a JSON object",
		"{\"text\":\"\x90\x5e\"}":               "not UTF-8",
		strings.Repeat(" ", MaxLineBytes+1):     "limit",
	} {
		var got string
		for _, err := range Read(strings.NewReader("\n" + line)) {
			if err != nil {
				got = err.Error()
			}
		}
		if !strings.HasPrefix(got, "line 2: ") || !strings.Contains(got, want) || strings.Contains(got, "真壁") {
			t.Errorf("got %q, want line 2 and %q", got, want)
		}
	}
}

func TestReadTextsIgnoresLabels(t *testing.T) {
	var texts []string
	for d, err := range ReadTexts(strings.NewReader(`{"text":"良好","label":"positive"}`)) {
		if err != nil || d.Spans != nil {
			t.Fatal(d, err)
		}
		texts = append(texts, d.Text)
	}
	if !slices.Equal(texts, []string{"良好"}) {
		t.Errorf("got %q", texts)
	}
}

func TestScorer(t *testing.T) {
	gold := Document{Text: "真壁 千景と鵜飼は川崎病、本日、某所", Spans: []record.Span{
		span(0, 5, record.Name), span(6, 8, record.Name), span(9, 12, record.Disease), span(16, 18, record.Ignore),
	}}
	s := NewScorer(nil)
	errs := s.Add(gold, []record.Span{
		span(0, 2, record.Address), span(3, 5, record.Address), span(6, 7, record.Name),
		span(9, 11, record.Name), span(16, 18, record.Address),
	})
	wantErrs := []Error{{Leak, span(6, 8, record.Name)}, {False, span(9, 11, record.Name)}, {Lost, span(9, 12, record.Disease)}}
	if !slices.Equal(errs, wantErrs) {
		t.Errorf("got %v, want %v", errs, wantErrs)
	}
	want := `identifiers     2
recall          0.5
precision       0.7143
labelled        0.0
strict_f1       0.0
clean           0.0
kept            0.0
false_10k       1111.1111
recall_by_label {'NAME': 0.5}`
	if got := s.Figures().String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestOtherLabelsCountNeitherWay(t *testing.T) {
	s := NewScorer([]record.Label{record.Address})
	s.Add(Document{Text: "真壁", Spans: []record.Span{span(0, 2, record.Name)}}, []record.Span{span(0, 2, record.Name)})
	got, err := json.Marshal(s.Figures())
	want := `{"identifiers":0,"recall":null,"precision":null,"labelled":null,"strict_f1":null,"clean":null,"kept":null,` +
		`"false_10k":0,"recall_by_label":{}}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}
