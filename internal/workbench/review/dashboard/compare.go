package dashboard

import (
	"slices"

	"nanashi/internal/record"
	"nanashi/internal/workbench/review"
)

// Corrections count what people changed in the machine's candidates.
type Corrections struct {
	// Added marks touch no candidate.
	Added int `json:"added"`
	// Changed marks overlap a candidate with other boundaries or another label.
	Changed int `json:"changed"`
	// Removed candidates touch no mark.
	Removed int `json:"removed"`
}

func correctionsOf(candidates, result review.Result) (c Corrections) {
	for field := range max(len(candidates.Spans), len(result.Spans)) {
		proposed, final := spansOf(candidates, field), spansOf(result, field)
		for _, span := range final {
			switch candidate, found := firstOver(proposed, span); {
			case !found:
				c.Added++
			case !review.SameMark(candidate, span):
				c.Changed++
			}
		}
		for _, candidate := range proposed {
			if _, found := firstOver(final, candidate); !found {
				c.Removed++
			}
		}
	}
	return c
}

// Agreement compares the first results that people gave, each without seeing another's.
type Agreement struct {
	// Records were compared, out of Total with several first results.
	Records int              `json:"records"`
	Total   int              `json:"total"`
	Labels  []LabelAgreement `json:"labels" nullable:"false"`
}

// A LabelAgreement sums over every pair of reviewers. Matched over Marks is their F1.
type LabelAgreement struct {
	Label record.Label `json:"label"`
	// Marks counts those of both reviewers, and Matched those that the other made too.
	Marks   int `json:"marks"`
	Matched int `json:"matched"`
}

// NewAgreement returns an agreement with every label and no record, out of total.
func NewAgreement(total int) Agreement {
	a := Agreement{Total: total}
	for _, label := range slices.Concat(record.IdentifierLabels, record.ProtectedLabels) {
		a.Labels = append(a.Labels, LabelAgreement{Label: label})
	}
	return a
}

// Add compares the first results of one record.
func (a *Agreement) Add(results []review.Result) {
	a.Records++
	for i, one := range results {
		for _, another := range results[:i] {
			a.match(one, another)
			a.match(another, one)
		}
	}
}

func (a *Agreement) match(own, other review.Result) {
	for field, spans := range own.Spans {
		for _, span := range spans {
			tally := &a.Labels[slices.IndexFunc(a.Labels, func(l LabelAgreement) bool { return l.Label == span.Label })]
			tally.Marks++
			if theirs, found := firstOver(spansOf(other, field), span); found && review.SameMark(theirs, span) {
				tally.Matched++
			}
		}
	}
}

func spansOf(result review.Result, field int) []record.Span {
	if field < len(result.Spans) {
		return result.Spans[field]
	}
	return nil
}

// firstOver returns the first of some sorted, disjoint spans that overlaps another.
func firstOver(spans []record.Span, other record.Span) (record.Span, bool) {
	i, _ := slices.BinarySearchFunc(spans, other.Start+1, func(s record.Span, end int) int { return s.End - end })
	if i == len(spans) || !spans[i].Overlaps(other) {
		return record.Span{}, false
	}
	return spans[i], true
}
