package review

import (
	"slices"
	"strings"
	"testing"

	"nanashi/internal/record"
)

func noteOf(text string) record.Record {
	return record.Record{Subject: "P1", Fields: []record.Field{{Text: text}}}
}

func TestPassagesAreKnownAgainOnlyWhereTheyMeanTheSame(t *testing.T) {
	const sentence, other = "夜間は良眠しており、ナースコールはなかった。", "食事は全量を摂取し、むせ込みは見られない。"
	for _, c := range []struct{ name, first, second, known string }{
		{"a sentence anywhere", sentence + other, "本日の記録\n\n  " + sentence + "発熱あり", sentence},
		{"a short line under another heading", "好きな花の名前は次のとおり\nさくら\n以上を本人から聞き取った", "同居する孫の名前は次のとおり\nさくら\n以上を本人から聞き取った", "以上を本人から聞き取った"},
		{"a short sentence after another", sentence + "原です。", other + "原です。", ""},
		{"a short field", "原", "原", ""},
		{"a line whose last word goes on", "午後の予定を確認したところ、相手は山\nに行くとのこと。", "午後の予定を確認したところ、相手は山\n田さんとのこと。", ""},
		{"a line whose first word began before", "担当は森の\n里について話し、退院の日を決めた。", "担当は中\n里について話し、退院の日を決めた。", ""},
		{"a title is no end", "She slept well. She was seen on the ward by Prof. Brown today.", "She ate little. She was seen on the ward by Prof. Green today.", ""},
		{"English", "No fever. She walked to the window twice.", "She slept well. She walked to the window twice. Pain is less.", "She walked to the window twice."},
	} {
		var known []string
		for _, p := range Passages(noteOf(c.second)) {
			if slices.ContainsFunc(Passages(noteOf(c.first)), func(earlier Passage) bool { return earlier.Key == p.Key }) {
				known = append(known, string([]rune(c.second)[p.Start:p.End]))
			}
		}
		if got := strings.Join(known, "|"); got != c.known {
			t.Errorf("%s: %q is known again, want %q", c.name, got, c.known)
		}
	}
	if found := Passages(record.Record{Fields: []record.Field{{Text: sentence}}}); found != nil {
		t.Errorf("a record without a subject has %v", found)
	}
}

func TestNoRulingHoldsForAPassageThatDoesNotStandAlone(t *testing.T) {
	const sentence = "桜井さんが面会に来られ、病状を説明した。"
	length := len([]rune(sentence))
	name := record.Span{End: 2, Label: record.Name}
	for why, spans := range map[string][]record.Span{
		"it is marked in two ways": {name},
		"a mark goes on":           {{Start: length - 2, End: length + 2, Label: record.Name}},
		"a name was moved":         {name, {Start: length, End: length + 2, Label: record.Name, With: record.Place{Field: 1}}},
	} {
		s := Sitting{Rules: Rules{Record: noteOf(sentence + sentence)}}
		rulings := s.Rulings(Result{Spans: [][]record.Span{spans}})
		if ruling, dropped := rulings[Passages(s.Rules.Record)[0].Key]; ruling != nil || !dropped {
			t.Errorf("%s, yet the ruling is %v", why, ruling)
		}
	}
}

func TestNothingIsWithheldFromCarriedText(t *testing.T) {
	rec := noteOf("桜井さんが面会に来られ、病状を説明した。")
	name := record.Span{End: 2, Label: record.Name, Score: 1, Reason: record.ByModel}
	candidates := Result{Spans: [][]record.Span{{name}}}
	recalled := []Carried{{Passages(rec)[0], Ruling{Marks: []record.Span{name}}}}
	always := Draw{Share: 100, Done: FirstRecords, Chance: func(int) int { return 0 }}
	for _, c := range []struct {
		recalled []Carried
		running  Withheld
		marks    int
	}{{nil, nil, 0}, {recalled, nil, 1}, {recalled, Withheld{{0, name}}, 1}} {
		s := Sitting{Case: &Case{State: Pending}, Rules: Rules{Record: rec, Needed: 2}, Recalled: c.recalled, Withheld: c.running, Withholds: c.running != nil}
		if shown := s.Open(candidates, false, always); len(shown.Spans[0]) != c.marks || s.Withholds != (c.marks == 0) {
			t.Errorf("%+v: shows %v", c, shown)
		}
	}
}
