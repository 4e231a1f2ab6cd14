package review

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/fault"
	"nanashi/internal/record"
)

var note = record.Record{Fields: []record.Field{
	{Text: "\n　𠮷田さん、K、Lee、090-1234-5678 \n"},
	{Text: "山田 太郎", Treatment: record.Treatment(record.Name)},
}}

func name(start, end int) record.Span {
	return record.Span{Start: start, End: end, Label: record.Name, Score: 1, Reason: record.ByReviewer}
}

func inText(spans ...record.Span) Result { return Result{Spans: [][]record.Span{spans, nil}} }

func codeOf(err error) string {
	if e, ok := errors.AsType[*fault.Error](err); ok {
		return e.Code
	}
	return ""
}

func TestSpansAreTrimmedSortedAndStandOnce(t *testing.T) {
	got, err := inText(name(9, 12), name(0, 4), name(2, 4), name(26, 28), name(9, 12)).Clean(note)
	if err != nil || !slices.Equal(got.Spans[0], []record.Span{name(2, 4), name(9, 12)}) {
		t.Errorf("got %v, %v", got, err)
	}
	if got.Spans[1] == nil || got.Overrides == nil {
		t.Error("a list is nil")
	}
}

func TestResultsThatDoNotFitAreRefused(t *testing.T) {
	for what, result := range map[string]Result{
		"too few fields": {Spans: [][]record.Span{nil}},
		"negative":       inText(name(-1, 3)),
		"past the end":   inText(name(2, 29)),
		"backwards":      inText(name(4, 2)),
		"overlapping":    inText(name(2, 4), name(3, 5)),
		"two labels":     inText(name(2, 4), record.Span{Start: 2, End: 4, Label: record.Drug}),
		"unknown label":  inText(record.Span{Start: 2, End: 4, Label: record.Ignore}),
		"text as reason": inText(record.Span{Start: 2, End: 4, Label: record.Name, Reason: "𠮷田"}),
		"not free text":  {Spans: [][]record.Span{nil, {name(0, 2)}}},
	} {
		if _, err := result.Clean(note); codeOf(err) != "bad-result" {
			t.Errorf("%s: got %v", what, err)
		}
	}
	if _, err := inText(make([]record.Span, MaxSpans+1)...).Clean(note); !fault.Is(err, fault.TooLarge) {
		t.Errorf("too many: got %v", err)
	}
}

func TestOverridesShowNoIdentifier(t *testing.T) {
	const revealing = "override-contains-original"
	result := inText(name(2, 4), name(7, 8), name(9, 12), name(13, 26))
	for replacement, want := range map[string]string{
		"担当者": "", "clerk": "", "": "",
		"𠮷田様": revealing, "吉 田": revealing, "Dr ＬＥＥ": revealing, "K氏": revealing,
		"09012345678": revealing, "山田太郎の妻": revealing,
		"a\nb": "bad-override", strings.Repeat("あ", MaxReplacement+1): "bad-override",
	} {
		result.Overrides = []Override{{"𠮷田", replacement}}
		if _, err := result.Clean(note); codeOf(err) != want {
			t.Errorf("%q: got %v, want %q", replacement, err, want)
		}
	}
}

func TestOnlyTheLastOverrideOfAMarkedIdentifierStays(t *testing.T) {
	result := inText(name(9, 12))
	result.Overrides = []Override{{"Lee", "甲"}, {"𠮷田", "乙"}, {"LEE", "丙"}}
	if got, err := result.Clean(note); err != nil || !slices.Equal(got.Overrides, []Override{{"LEE", "丙"}}) {
		t.Errorf("got %v, %v", got.Overrides, err)
	}
}
