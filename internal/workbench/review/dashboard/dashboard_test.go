package dashboard

import (
	"slices"
	"testing"

	"nanashi/internal/record"
	"nanashi/internal/workbench/review"
)

func span(start, end int, label record.Label) record.Span {
	return record.Span{Start: start, End: end, Label: label}
}

func result(spans ...record.Span) review.Result { return review.Result{Spans: [][]record.Span{spans}} }

func TestCorrectionsCountEachMarkOnce(t *testing.T) {
	candidates := result(span(0, 2, record.Name), span(4, 6, record.Name), span(8, 10, record.Phone), span(12, 14, record.Date), span(20, 22, record.Name), span(22, 24, record.Name))
	final := result(span(0, 2, record.Name), span(4, 7, record.Name), span(8, 10, record.ID), span(14, 16, record.Name), span(20, 24, record.Name))
	got := Sum([]Work{Measure(1, candidates, final, 0)}).Corrections
	if want := (Corrections{Added: 1, Changed: 3, Removed: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAgreementComparesEveryPair(t *testing.T) {
	name, date := span(0, 2, record.Name), span(4, 8, record.Date)
	agreement := NewAgreement(1)
	agreement.Add([]review.Result{result(name, date), result(name, date), result(span(0, 3, record.Name), date)})
	got := slices.DeleteFunc(agreement.Labels, func(l LabelAgreement) bool { return l.Marks == 0 })
	if want := []LabelAgreement{{record.Name, 6, 2}, {record.Date, 6, 6}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPeriodsCoverAllWorkInOrder(t *testing.T) {
	for _, n := range []int{0, 1, 19, 21, 1000} {
		work := make([]Work, n)
		for i := range work {
			work[i] = Work{rank: i + 1, activeMs: int64(10 * (i + 1))}
		}
		last := 0
		for _, p := range Periods(work) {
			if p.First != last+1 || p.Records != p.Last-last || p.MedianMs != int64(5*(p.First+p.Last)) {
				t.Fatalf("of %d, after %d: %+v", n, last, p)
			}
			last = p.Last
		}
		if last != n {
			t.Errorf("of %d, the last is %d", n, last)
		}
	}
}

func TestEvenlyKeepsBothEnds(t *testing.T) {
	for total, want := range map[int][]int{0: {}, 1: {0}, 3: {0, 1, 2}, 100_000: {0, 33_333, 66_666, 99_999}} {
		if got := Evenly(total, 4); !slices.Equal(got, want) {
			t.Errorf("of %d: got %v, want %v", total, got, want)
		}
	}
}
