package labelled

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"nanashi/internal/record"
)

// Figures sum up a Scorer. Ratios are rounded to four places, and nil where
// there was nothing to count.
type Figures struct {
	Identifiers int `json:"identifiers"`
	// Recall is the share of identifiers masked whole, under any label.
	Recall *float64 `json:"recall"`
	// Precision is the share of masked characters that belong to an identifier.
	Precision *float64 `json:"precision"`
	// Labelled is the share of caught identifiers that got the right label.
	Labelled *float64 `json:"labelled"`
	// StrictF1 asks for exact boundaries and label.
	StrictF1 *float64 `json:"strict_f1"`
	// Clean is the share of documents with identifiers in which none leaks.
	Clean *float64 `json:"clean"`
	// Kept is the share of protected terms with no character masked.
	Kept *float64 `json:"kept"`
	// False10k counts masked characters outside identifiers, per 10,000.
	False10k      *float64                 `json:"false_10k"`
	RecallByLabel map[record.Label]float64 `json:"recall_by_label"`
}

// Figures returns the figures of the documents added so far.
func (s *Scorer) Figures() Figures {
	var total, caught int
	byLabel := map[record.Label]float64{}
	for label, n := range s.total {
		total += n
		caught += s.caught[label]
		byLabel[label] = *ratio(s.caught[label], n)
	}
	return Figures{
		Identifiers:   total,
		Recall:        ratio(caught, total),
		Precision:     ratio(s.right, s.masked),
		Labelled:      ratio(s.labelled, caught),
		StrictF1:      ratio(2*s.exact, s.spans),
		Clean:         ratio(s.clean, s.documents),
		Kept:          ratio(s.terms-s.lost, s.terms),
		False10k:      ratio(10_000*(s.masked-s.right), s.chars),
		RecallByLabel: byLabel,
	}
}

// ratio rounds through decimal text, which is exact where scaling is not.
func ratio(part, whole int) *float64 {
	if whole == 0 {
		return nil
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(float64(part)/float64(whole), 'f', 4, 64), 64)
	return &rounded
}

// String lays the figures out one a line, without a final line end.
func (f Figures) String() string {
	var byLabel []string
	for _, label := range slices.Sorted(maps.Keys(f.RecallByLabel)) {
		recall := f.RecallByLabel[label]
		byLabel = append(byLabel, fmt.Sprintf("'%s': %s", label, decimal(&recall)))
	}
	var lines []string
	for _, row := range [][2]string{
		{"identifiers", strconv.Itoa(f.Identifiers)},
		{"recall", decimal(f.Recall)},
		{"precision", decimal(f.Precision)},
		{"labelled", decimal(f.Labelled)},
		{"strict_f1", decimal(f.StrictF1)},
		{"clean", decimal(f.Clean)},
		{"kept", decimal(f.Kept)},
		{"false_10k", decimal(f.False10k)},
		{"recall_by_label", "{" + strings.Join(byLabel, ", ") + "}"},
	} {
		lines = append(lines, fmt.Sprintf("%-16s%s", row[0], row[1]))
	}
	return strings.Join(lines, "\n")
}

func decimal(value *float64) string {
	if value == nil {
		return "None"
	}
	s := strconv.FormatFloat(*value, 'f', -1, 64)
	if !strings.Contains(s, ".") {
		s += ".0"
	}
	return s
}
