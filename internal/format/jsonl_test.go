package format_test

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"nanashi/internal/format"
	"nanashi/internal/record"
)

func TestJSONFields(t *testing.T) {
	f := read(t, "a.jsonl", `{"id":12345678901234567890.10,"p":[{"name":"\u771f\u58c1"},true,"x"]}`+"\n\n")
	equal(t, f.data(), "id=12345678901234567890.10 p.name=真壁 p=x")
	equal(t, f.records[0].Fields[1].Kind, record.KindNumber)
	equal(t, f.records[0].Fields[3], record.Field{Column: "p.name", Text: "name", Kind: record.KindKey})
	equal(t, f.records[1].Heading, true)
}

func TestJSONRoundTrips(t *testing.T) {
	for _, content := range []string{
		"", "\uFEFF{}\r\n \r\n[]\r1", ` { "a" : [ 1E+2 , -0.0,null,false ] , "a":{ } }` + "\t\n",
		`"\u771F\uD842\uDFB7\/\u003C"`, `["真\u771f", "\n\u000a\"\\", "a\u0061/\/"]`,
	} {
		equal(t, read(t, "a.jsonl", content).write(t), content)
	}
}

func TestJSONFrameHoldsNoText(t *testing.T) {
	frame := func(line string) string { return string(read(t, "a.jsonl", line).records[0].Frame) }
	equal(t, frame(`{"ann":"\u771f\u58c1","n":1950}`), frame(`{"bob":"\u9d5c\u98fc","m":2024}`))
}

func TestReplacingInJSON(t *testing.T) {
	f := read(t, "a.jsonl", `{"真壁":123,"鵜飼":456,"A_2":"真壁\n"}`).replace("真壁", "A", "鵜飼", "A", "123", "0123", "456", "7")
	equal(t, f.write(t), `{"A":"0123","A_2":7,"A_2_2":"A\n"}`)
}

func TestDroppingFromJSON(t *testing.T) {
	const line = `{"a": 1, "b": {"c": null, "d": [2, 3]}, "e": "x"}`
	for columns, want := range map[string]string{
		"a": `{"b": {"c": null, "d": [2, 3]}, "e": "x"}`, "b": `{"a": 1, "e": "x"}`,
		"b.c e": `{"a": 1, "b": {"d": [2, 3]}}`, "a b e": `{}`,
	} {
		equal(t, read(t, "a.jsonl", line).drop(strings.Fields(columns)...).write(t), want)
	}
	valuesOnly := read(t, "a.jsonl", line).edit(func(f *record.Field) {
		if f.Text == "2" || f.Text == "x" {
			f.Treatment = record.Drop
		}
	})
	equal(t, valuesOnly.write(t), `{"a": 1, "b": {"c": null, "d": [3]}}`)
}

func TestMalformedJSONNamesItsLine(t *testing.T) {
	for _, line := range []string{`{"a":真壁}`, `{"a":"真壁",}`, `{"a":"真壁"`, `{} {}`} {
		_, err := tryRead("a.jsonl", strings.NewReader("{}\r\n\r\n"+line+"\n"), format.Options{})
		refused(t, err, "line 3: not valid JSON")
	}
}

func randomJSON(random *rand.Rand, depth int) string {
	text := func() string {
		return `"` + randomText(random, []string{"a", `\u0061`, "真", `\u771f`, "/", `\/`, `\n`, `\"`, `\\`, `\ud842\udfb7`, "𠮷"}, 4) + `"`
	}
	space := func() string { return randomText(random, []string{" ", "\t"}, 1) }
	kind := random.IntN(5)
	if depth == 0 || kind < 2 {
		return space() + []string{text(), text(), "-1.50e3", "0", "null", "false"}[random.IntN(6)] + space()
	}
	members := make([]string, random.IntN(4))
	for i := range members {
		if members[i] = randomJSON(random, depth-1); kind > 2 {
			members[i] = space() + text() + space() + ":" + members[i]
		}
	}
	if kind > 2 {
		return "{" + strings.Join(members, ",") + space() + "}"
	}
	return "[" + strings.Join(members, ",") + space() + "]"
}

func TestAnyJSONRoundTripsAndStaysValid(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 1000 {
		line := "[" + randomJSON(random, 3) + "]\n"
		f := read(t, "a.jsonl", line)
		equal(t, f.write(t), line)
		f.edit(func(f *record.Field) {
			f.Text = randomText(random, tablePieces, 4)
			if random.IntN(4) == 0 {
				f.Treatment = record.Drop
			}
		})
		if written := f.write(t); !json.Valid([]byte(written)) || strings.Count(written, "\n") != 1 {
			t.Fatalf("%q became %q", line, written)
		}
	}
}

func FuzzJSONL(f *testing.F) {
	f.Add(`{"a":[1e2,"\ud83d\u00e9\/",{"a":null,"a":true}]}`)
	f.Fuzz(func(t *testing.T, line string) {
		var want, got any
		file, err := tryRead("a.jsonl", strings.NewReader(line), format.Options{})
		if err != nil || json.Unmarshal([]byte(line), &want) != nil {
			return
		}
		must(t, json.Unmarshal([]byte(file.write(t)), &got))
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestPythonsMissingNumberIsNamed(t *testing.T) {
	_, err := tryRead("a.jsonl", strings.NewReader(`{"crp": NaN}`), format.Options{})
	refused(t, err, "NaN")
}
