package training

import (
	"fmt"
	"testing"

	"nanashi/internal/record"
	"nanashi/internal/workbench/learning"
	"nanashi/internal/workbench/review"
)

func TestLearnedTermsAreAdditionsAndResizings(t *testing.T) {
	r := record.Record{Fields: []record.Field{{Text: "佐藤一 鈴木 高橋 3月5日 ゾルパ 佐藤一 田中"}}}
	span := func(start, end int, label record.Label) record.Span {
		return record.Span{Start: start, End: end, Label: label}
	}
	candidates := []record.Span{span(0, 2, record.Name), span(4, 6, record.Name), span(7, 9, record.Name), span(15, 18, record.Name)}
	result := []record.Span{span(0, 3, record.Name), span(4, 6, record.Facility), span(10, 14, record.Date),
		span(15, 18, record.Drug), span(19, 22, record.Name), span(23, 25, record.Name)}
	got := fmt.Sprint(learning.LearnedTerms(r, review.Result{Spans: [][]record.Span{candidates}}, review.Result{Spans: [][]record.Span{result}}))
	if want := "[{佐藤一 NAME} {ゾルパ DRUG} {田中 NAME}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
