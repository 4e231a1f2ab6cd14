package replace

import (
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"nanashi/internal/lang"
	"nanashi/internal/lang/calendar"
	"nanashi/internal/record"
)

func TestAShiftedTimeKeepsItsForm(t *testing.T) {
	now := time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	for in, want := range map[string]string{
		"20240301":                      "20230814",
		"20240301153000.1+0900":         "20230814153000.1+0900",
		"2024030115":                    "2023081415",
		"20240301091502123":             "20230814091502123",
		"2024-03-01":                    "2023-08-14",
		"2024-03-01T23:59:60.120+09:00": "2023-08-14T23:59:60.120+09:00",
		"2024-03-01T00:00:00Z":          "2023-08-14T00:00:00Z",
		"2024-03":                       "2023-08",
		"202403":                        "202308",
		"2024":                          "2023",
		"15:30:00":                      "15:30:00",
		"99991231":                      "99991231",
		"1936-06-02":                    "1935-11-15",
		"1936-06-01":                    "",
		"1920":                          "",
		"20240230":                      "",
		"2024030199":                    "",
		"2024-03-01 真壁":                 "",
		"不明":                            "",
	} {
		if got := shiftTime(in, 200, func(d calendar.Date) bool { return !d.Time().AddDate(lang.AgeLimit, 0, 0).After(now) }); got != want {
			t.Errorf("%s gave %q, want %q", in, got, want)
		}
	}
}

func typed(text string, label record.Label, kind record.Kind) record.Field {
	return record.Field{Text: text, Treatment: record.Treatment(label), Kind: kind, Typed: true}
}

func TestASubjectsDatesMoveTogether(t *testing.T) {
	random, tokens := rand.New(rand.NewPCG(1, 2)), NewTokens() //nolint:gosec // A seeded test.
	offset := func(tokens Tokens, name, subject string) int {
		day := time.Date(2000, 1, 1+random.IntN(9000), 0, 0, 0, 0, time.UTC)
		r := record.Record{Subject: subject, Fields: []record.Field{typed(day.Format(time.DateOnly), record.Date, record.KindTime)}}
		shifted, err := time.Parse(time.DateOnly, table(t, name).NewScope(tokens).Apply(r, nil)[0].Text)
		if err != nil {
			t.Fatal(err)
		}
		return int(day.Sub(shifted).Hours() / 24)
	}
	bySubject, byRun := map[int]bool{}, map[int]bool{}
	for i := range 50 {
		subject := strconv.Itoa(i)
		days := offset(tokens, "tags", subject)
		if days < 1 || days > 365 || offset(tokens, "surrogate", subject) != days || offset(tokens, "symbols", subject) != days {
			t.Errorf("subject %d: the offset %d is out of range, or not the only one", i, days)
		}
		bySubject[days], byRun[offset(NewTokens(), "tags", "0")] = true, true
	}
	if len(bySubject) < 20 || len(byRun) < 20 {
		t.Errorf("50 subjects have %d offsets, and 50 runs %d", len(bySubject), len(byRun))
	}
}

func TestTypedIDsAreBareTokensUnderEveryTable(t *testing.T) {
	for name, note := range map[string]string{"tags": "ID000001です", "letters": "です", "symbols": "です"} {
		r := record.Record{Fields: []record.Field{
			{Text: "48213です"}, typed("48213", record.ID, record.KindToken), typed("unknown", record.ID, record.KindToken),
			typed("", record.ID, record.KindToken), {Text: "真壁", Treatment: record.Drop, Typed: true},
		}}
		outputs := table(t, name).NewScope(NewTokens()).Apply(r, [][]record.Span{{{End: 5, Label: record.ID}}})
		for i, want := range []string{note, "ID000001", "ID000002", "", ""} {
			expect(t, outputs[i].Text, want)
		}
	}
}

// Beside the true month in a note, a shifted date would give its offset away.
func TestLettersCutsTypedDatesAsItCutsTheText(t *testing.T) {
	r := record.Record{Subject: "1", Fields: []record.Field{typed("20240315", record.Date, record.KindTime)}}
	if got := table(t, "letters").NewScope(NewTokens()).Apply(r, nil)[0].Text; got != "202403" {
		t.Errorf("got %q", got)
	}
}
