package replace

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/record"
)

func edited(t *testing.T, source string, changes Changes) (string, Form) {
	t.Helper()
	source, err := Edit(source, changes)
	if err != nil {
		t.Fatal(err)
	}
	table, err := Parse(source)
	if err != nil {
		t.Fatalf("%v in\n%s", err, source)
	}
	return source, table.Form(true)
}

func TestEditTouchesOnlyWhatChanges(t *testing.T) {
	got, _ := edited(t, "# ours\r\n[labels] # all\r\n  name = 'letter'  # agreed\r\n\r\n# next\r\n[strings]\r\na1 = \"x\"\r\nb1 = \"y\" # why\r\nc1 = \"z\"", Changes{
		Rules:  []Rule{{record.Name, "fixed", `"\`}, {record.Age, "age-band", ""}},
		Remove: []string{"a1", "b1"},
		Add:    []String{{Term: "西川会", Label: record.Facility}},
	})
	want := "# ours\r\n[labels] # all\r\n  NAME = { op = \"fixed\", text = \"\\\"\\\\\" }  # agreed\r\nAGE = \"age-band\"\r\n\r\n# next\r\n[strings]\r\n# why\r\nc1 = \"z\"\r\n\"西川会\" = { label = \"FACILITY\" }\r\n"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestEditsOfAnyLayoutLoseNothing(t *testing.T) {
	sources := []string{
		"", "# note", "\uFEFF[labels] # note", "[strings]\n\"03-1234-5678\" = \"代表\" # note",
		"standard = 'kamei' # note\n[labels.NAME]\nop = 'mask'\nchar = '●'\n[strings.\"a.b\"]\n",
		"labels = { DATE = 'year', NAME.op = 'role' } # note\nstrings.kmakabe.label = 'NAME'",
		"[labels]\nNAME.op = 'fixed'\n# note\nNAME.text = '''\nA\n# B'''\n",
	}
	for _, name := range Names() {
		source, _ := Source(name)
		sources = append(sources, source)
	}
	random := rand.New(rand.NewPCG(1, 2))
	awkward := []string{"", "\"", "a\\b", "x\ny = 1", "#\x7f\a", "[labels]", "𠮷"}
	for _, source := range sources {
		hadNote := strings.Contains(source, "# note")
		_, want := edited(t, source, Changes{})
		for round := range 4 {
			i := random.IntN(labelCount)
			choice := want.Rows[i].Choices[random.IntN(len(want.Rows[i].Choices))]
			if choice.Parameter == "text" || choice.Parameter == "prefix" {
				choice.Argument = awkward[random.IntN(len(awkward))]
			}
			want.Rows[i].Rule = Rule{want.Rows[i].Label, choice.Operation, choice.Argument}
			added := String{"語" + string(rune('a'+round)) + `"z`, record.Name, &awkward[random.IntN(len(awkward))]}
			want.Strings = append(want.Strings, added)
			var got Form
			source, got = edited(t, source, Changes{Rules: []Rule{want.Rows[i].Rule}, Add: []String{added}})
			sameRules := slices.EqualFunc(got.Rows, want.Rows, func(a, b Row) bool { return a.Rule == b.Rule })
			if !sameRules || got.Standard != want.Standard || !reflect.DeepEqual(got.Strings, want.Strings) || hadNote != strings.Contains(source, "# note") {
				t.Fatalf("setting %v and adding %v gave\n%s", want.Rows[i].Rule, added, source)
			}
		}
	}
}

func TestFormExamplesShowWhatEachOperationDoes(t *testing.T) {
	_, form := edited(t, `[strings]`+"\n"+`"03-1234-5678" = "代表"`, Changes{Rules: []Rule{{record.Date, "days", "手術日"}, {record.Age, "age-band", "5"}}})
	examples := map[string]string{}
	for _, row := range form.Rows {
		examples[string(row.Label)] = row.Example
		for _, choice := range row.Choices {
			examples[string(row.Label)+" "+choice.Operation] = choice.Example
		}
	}
	for choice, want := range map[string]string{
		"DATE": "[day 3]", "AGE": "90歳以上 / 45-49歳", "AGE top-code": "90歳以上 / 45歳", "NAME": "[氏名1]", "NAME role": "[患者]", "NAME describe": "40代男性A",
		"FACILITY letter": "A病院", "ADDRESS municipality": "神奈川県横浜市", "ADDRESS region": "関東地方", "PHONE area-code": "03-xxxx-xxxx", "DATE year": "2024年", "ID mask": "********",
	} {
		if examples[choice] != want {
			t.Errorf("%s gives %q, want %q", choice, examples[choice], want)
		}
	}
	if own := form.Strings[0].Text; own == nil || *own != "代表" {
		t.Errorf("the number's own replacement is %v", own)
	}
	_, form = edited(t, `standard = "safe-harbor"`, Changes{})
	if slices.ContainsFunc(form.Rows[indexOf(record.Date)].Choices, func(c Choice) bool { return c.Operation == "shift" }) {
		t.Error("safe-harbor offers an operation that it refuses")
	}
}
