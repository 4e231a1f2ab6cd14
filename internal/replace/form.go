package replace

import (
	"cmp"
	"strings"
	"time"
	"unicode/utf8"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A Form shows a table to somebody who does not read TOML.
type Form struct {
	Standard Standard `json:"standard,omitempty"`
	Rows     []Row    `json:"rows" nullable:"false"`
	Strings  []String `json:"strings" nullable:"false"`
}

// A Row is a label's rule, what that makes of a sample, and the rules that it could have instead.
type Row struct {
	Rule
	Sample  string   `json:"sample"`
	Example string   `json:"example"`
	Choices []Choice `json:"choices" nullable:"false"`
}

// A Choice is an operation that suits a label under the table's standard.
type Choice struct {
	Operation string `json:"op"`
	Parameter string `json:"parameter,omitempty" enum:"prefix,text,char,width,from"`
	// Argument is one to begin with.
	Argument string `json:"argument"`
	Example  string `json:"example"`
	TOML     string `json:"toml"`
}

var firstArguments = map[string]string{"prefix": "N", "text": "○○", "char": "*", "width": "10"}

// Form describes t, with Japanese or English samples.
func (t *Table) Form(japanese bool) Form {
	form := Form{Standard: t.standard, Strings: []String{}}
	for i, r := range t.rules {
		label := labelIndex(i).label()
		s := sampleOf(label, japanese)
		row := Row{Rule: Rule{label, r.name, r.argument}, Sample: s.value, Example: s.replacedBy(r)}
		for _, op := range operations {
			if cmp.Or(op.only, label) == label && t.standard.checkOperation(op, 0) == nil {
				argument := firstArguments[op.parameter]
				example := s.replacedBy(rule{operation: op, argument: argument})
				row.Choices = append(row.Choices, Choice{op.name, op.parameter, argument, example, Rule{label, op.name, argument}.toml()})
			}
		}
		form.Rows = append(form.Rows, row)
	}
	for _, entry := range t.entries {
		s := String{Term: entry.Term, Label: entry.Label}
		if replacement, own := t.strings[text.Key(entry.Term)]; own {
			s.Text = &replacement
		}
		form.Strings = append(form.Strings, s)
	}
	return form
}

// A sample is a fictional identifier in a record of its own.
type sample struct {
	label    record.Label
	value    string
	japanese bool
}

var sampleValues = map[record.Label][2]string{
	record.Facility: {"青葉中央病院", "Lakeview General Hospital"},
	record.Name:     {"山田太郎", "John Carter"},
	record.Address:  {"神奈川県横浜市青葉区桜台1-2-3", "12 Elm Street, Dayton, Ohio"},
	record.ID:       {"20481357", "20481357"},
	record.Email:    {"taro@example.jp", "john@example.com"},
	record.Phone:    {"03-1234-5678", "617-555-0142"},
	record.Date:     {"2024年4月12日", "April 12, 2024"},
	record.Age:      {"94歳 / 45歳", "94 years old / 45 years old"},
	record.URL:      {"https://example.jp/taro", "https://example.com/john"},
	record.Rare:     {"元市長", "former mayor"},
}

func sampleOf(label record.Label, japanese bool) sample {
	return sample{label, inLanguage(sampleValues[label], japanese), japanese}
}

func inLanguage(pair [2]string, japanese bool) string {
	if japanese {
		return pair[0]
	}
	return pair[1]
}

// sampleKey is fixed, so that an example changes only with its rule.
var sampleKey = Key{Secret: "sample", Tokens: Numbered, Today: time.Date(2024, 5, 1, 0, 0, 0, 0, time.UTC)}

func (s sample) replacedBy(r rule) string {
	t := &Table{}
	t.rules[indexOf(s.label)] = r
	t.complete()
	words := func(japanese, english string) string { return inLanguage([2]string{japanese, english}, s.japanese) }
	// The columns are what describe, role and days read.
	rec := record.Record{Subject: "sample", Fields: []record.Field{
		{Text: s.value},
		{Column: words("患者氏名", "Patient name"), Text: sampleOf(record.Name, s.japanese).value, Treatment: record.Treatment(record.Name)},
		{Column: words("年齢", "Age"), Text: "45", Treatment: record.Keep},
		{Column: words("性別", "Sex"), Text: "M", Treatment: record.Keep},
		{Column: cmp.Or(r.argument, "date"), Text: "2024-04-09", Treatment: record.Treatment(record.Date)},
	}}
	if r.operation != daysOperation {
		rec.Fields = rec.Fields[:4]
	}
	spans := make([][]record.Span, len(rec.Fields))
	// What follows the identifier is left to the engine, which finds a lower age only to band it.
	identifier, _, _ := strings.Cut(s.value, " / ")
	spans[0] = []record.Span{{End: utf8.RuneCountInString(identifier), Label: s.label, Score: 1}}
	return t.NewScope(NewKeyedTokens(sampleKey)).Apply(rec, spans)[0].Text
}
