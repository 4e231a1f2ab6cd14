package fhir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

func read(text string) (records []record.Record, bad []int, l layout.Layout, err error) {
	reader, err := NewReader(strings.NewReader(text), &l)
	for err == nil {
		var r record.Record
		var one *layout.RecordError
		if r, err = reader.Next(); errors.As(err, &one) {
			bad, err = append(bad, one.Line), nil
		} else if err == nil {
			records = append(records, r)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return records, bad, l, err
}

func write(t testing.TB, records []record.Record, l layout.Layout) string {
	t.Helper()
	var out strings.Builder
	w := NewWriter(&out, l)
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

// deleting stands for a table that deletes all that it may, and numbers the tokens.
func deleting(records []record.Record) []record.Record {
	tokens := map[string]int{}
	for _, r := range records {
		for i, f := range r.Fields {
			switch {
			case f.Kind == record.KindToken:
				if tokens[f.Text] == 0 {
					tokens[f.Text] = len(tokens) + 1
				}
				r.Fields[i].Text = fmt.Sprint("ID", tokens[f.Text])
			case f.Treatment == record.Treatment(record.Age):
				r.Fields[i].Text = "90歳以上"
			case f.Treatment != record.Keep && f.Kind != record.KindTime && f.Kind != record.KindKey:
				r.Fields[i].Text = ""
			}
		}
	}
	return records
}

func TestWhatIsLeftAfterDeleting(t *testing.T) {
	const reason = `{"extension":[{"url":"http://hl7.org/fhir/StructureDefinition/data-absent-reason","valueCode":"masked"}]}`
	for _, c := range []struct{ resource, members, want string }{
		{"Patient", `"name":[{"text":"真壁"}],"extension":[{"url":"note","valueString":"真壁"}],"active":true`, `"active":true`},
		{"Patient", `"name":[{"given":["A","B"],"_given":[null,{"extension":[{"url":"q","valueCode":"MID"}]}]}]`,
			`"name":[{"given":[null],"_given":[{"extension":[{"url":"q","valueCode":"MID"}]}]}]`},
		{"Observation", `"code":{"text":"x"},"note":[{"text":"x"}]`, `"code":` + reason + `,"note":[{"text":"masked"}]`},
		{"Provenance", `"recorded":"yesterday"`, `"_recorded":` + reason},
		{"Condition", `"onsetAge":{"value":97,"code":"a"}`, `"onsetAge":{"value":90,"comparator":">=","code":"a"}`},
		{"Basic", `"text":{"div":"<div><p onclick='x'>a<script>b</script></p></div>"}`, `"text":{"div":"<div xmlns=\"http://www.w3.org/1999/xhtml\">masked</div>"}`},
		{"Media", `"content":{"contentType":"text/rtf; name=makabe","data":"YQ==","size":1}`, `"content":{"contentType":"text/rtf"}`},
		{"Basic", `"code":{"coding":[{"system":"http://h.example/cs/staff","code":"7","display":"梶浦"}]}`,
			`"code":{"coding":[{"system":"https://id1.invalid/staff","code":"7"}]}`},
		{"Basic", `"identifier":[{"system":"http://h.example/makabe","value":"7"}],"author":{"reference":"Basic?identifier=http://h.example/makabe%7C7"}`,
			`"identifier":[{"system":"https://id1.invalid","value":"ID2"}],"author":{"reference":"Basic?identifier=https://id1.invalid|ID2"}`},
		{"Basic", `"id":"a","subject":{"reference":"http://h.example/Patient/a/_history/2"},"author":{"reference":"Patient/A"}`,
			`"id":"ID1","subject":{"reference":"https://id2.invalid/Patient/ID1/_history/2"},"author":{"reference":"Patient/ID3"}`},
	} {
		start := `{"resourceType":"` + c.resource + `",`
		records, _, l, err := read(start + c.members + "}")
		if got := write(t, deleting(records), l); err != nil || got != start+c.want+"}\n" {
			t.Errorf("%s\n got %s want %s (error %v)", c.members, got, c.want, err)
		}
	}
}

func TestEachEntryHasItsPatient(t *testing.T) {
	records, _, l, err := read(`{"resourceType":"Bundle","total":6,"entry":[
		{"resource":{"resourceType":"Observation","subject":{"reference":"urn:uuid:1"}}},
		{"fullUrl":"urn:uuid:1","resource":{"resourceType":"Patient","id":"A","identifier":[{"value":"77"}]}},
		{"resource":{"resourceType":"Coverage","subscriber":{"reference":"Patient/A"},"beneficiary":{"reference":"http://h/Patient/b/_history/1"}}},
		{"resource":{"resourceType":"Condition","subject":{"reference":"Patient?identifier=s%7C77"}}},
		{"resource":{"resourceType":"Appointment","participant":[{"actor":{"reference":"Patient/b"}}]}},
		{"resource":{"resourceType":"Practitioner"}}],"type":"searchset"}`)
	var subjects []string
	for _, r := range records {
		subjects = append(subjects, r.Subject)
	}
	if want := []string{"", "a", "a", "b", "a", "b", ""}; err != nil || !slices.Equal(subjects, want) {
		t.Fatalf("subjects = %q, want %q (error %v)", subjects, want, err)
	}
	if got := strings.Join(strings.Fields(write(t, records[:1], l)), ""); got != `{"resourceType":"Bundle","type":"searchset"}` {
		t.Errorf("the envelope alone = %s", got)
	}
}

func TestBadLinesAreListedAndTheOthersGoOn(t *testing.T) {
	const good = `{"resourceType":"Patient"}` + "\n"
	deep := `{"resourceType":"Basic","a":` + strings.Repeat("[", MaxDepth) + strings.Repeat("]", MaxDepth) + "}\n"
	records, bad, _, err := read("{\"真壁\n" + good + "\n{}\n" + deep + good)
	if err != nil || len(records) != 2 || !slices.Equal(bad, []int{1, 4, 5}) {
		t.Errorf("%d records, bad lines %v, error %v", len(records), bad, err)
	}
	if _, _, _, err := read("{\n \"resourceType\": \"Patient\",\n 真壁\n}"); fmt.Sprint(err) != "line 3: not valid JSON" {
		t.Errorf("error = %v", err)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestAnEndlessDocumentIsRefused(t *testing.T) {
	if _, err := NewReader(endless{}, &layout.Layout{}); !errors.Is(err, errTooLarge) {
		t.Errorf("error = %v", err)
	}
}

func TestSniff(t *testing.T) {
	for text, want := range map[string]bool{
		`{"a":{"b":[1]},"resourceType":"Patient"}`: true, `[{"resourceType":"Patient"}]`: true,
		`{"a":{"resourceType":"Patient"}}`: false, `{"text":"resourceType"}`: false, `{"resourceType":3}`: false, ``: false,
	} {
		got, whole := Sniff(strings.NewReader(text))
		if rest, _ := io.ReadAll(whole); got != want || string(rest) != text {
			t.Errorf("%s: %v, and then %s", text, got, rest)
		}
	}
}

func TestAResourceWithoutIdentifiersComesBackExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 4)) //nolint:gosec // A seeded test.
	letters := []rune("aZ0 \"\\/<&\n\t真カ😀")
	text := func() string {
		runes := []rune("x")
		for range random.IntN(12) {
			runes = append(runes, letters[random.IntN(len(letters))])
		}
		var p printer
		p.quote(string(runes))
		return p.String()
	}
	for range 300 {
		var entries []string
		for range 1 + random.IntN(3) {
			members := []string{
				`"resourceType":"Observation"`, `"note":[{"text":` + text() + `},{"text":` + text() + `}]`, `"issued":"2024-03-15T09:30:00.10Z"`,
				fmt.Sprintf(`"valueQuantity":{"value":%d.%d0,"unit":%s}`, random.IntN(99), random.IntN(99), text()),
				`"vendor":{` + text() + `:[true,1E+2,` + text() + `]}`,
			}
			random.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
			entries = append(entries, `{"resource":{`+strings.Join(members, ",")+`}}`)
		}
		source := json.RawMessage(`{"resourceType":"Bundle","entry":[` + strings.Join(entries, ",") + `],"type":"collection"}`)
		var want strings.Builder
		encoder := json.NewEncoder(&want)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", []string{"", "  ", "\t"}[random.IntN(3)])
		if err := encoder.Encode(source); err != nil {
			t.Fatal(err)
		}
		records, _, l, err := read(want.String())
		if got := write(t, records, l); err != nil || got != want.String() {
			t.Fatalf("got %s want %s (error %v)", got, &want, err)
		}
	}
}

// FuzzReader checks that whatever is read is written as JSON, and that no frame holds the source's text.
func FuzzReader(f *testing.F) {
	for _, name := range []string{"bundle.json", "bulk/Patient.ndjson", "bulk/DiagnosticReport.ndjson"} {
		example, err := os.ReadFile("../../../examples/fhir/" + name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(example))
		// Small seeds mutate faster.
		if root, err := parse(example); err == nil {
			for _, entry := range root.get("entry").list() {
				var p printer
				p.print(resourceOf(entry), 0)
				f.Add(p.String())
			}
		}
	}
	f.Add(`[{"resourceType":"Basic","真":1,"subject":{"reference":"/Patient/真?真=真|真#真"},"text":{"div":"<p 真='真'><真>a</p>"}}]`)
	f.Fuzz(func(t *testing.T, text string) {
		records, _, l, _ := read(text)
		for _, r := range records {
			if isJapanese.Match(r.Frame) {
				t.Fatalf("source text in the frame %s", r.Frame)
			}
		}
		for _, out := range []string{write(t, records, l), write(t, deleting(records), l)} {
			for decoder := json.NewDecoder(strings.NewReader(out)); decoder.More(); {
				if err := decoder.Decode(new(json.RawMessage)); err != nil {
					t.Fatalf("%v in %s", err, out)
				}
			}
		}
	})
}
