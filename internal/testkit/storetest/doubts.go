package storetest

import (
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"nanashi/internal/record"
	"nanashi/internal/store"
)

// Score examines a project's new records as a model would that gives these words these
// scores as names, and finds nothing else. The last field must be text that folding leaves as long.
func Score(t testing.TB, st *store.Store, project int64, scores map[string]float64) {
	t.Helper()
	batch, err := st.Unexamined(t.Context(), store.DetectJob{Project: project, Last: math.MaxInt64})
	if err != nil {
		t.Fatal(err)
	}
	for i, e := range batch {
		var found []record.Span
		last := len(e.Record.Fields) - 1
		for word, score := range scores {
			if before, _, stands := strings.Cut(e.Record.Fields[last].Text, word); stands {
				start := utf8.RuneCountInString(before)
				found = append(found, record.Span{Start: start, End: start + utf8.RuneCountInString(word), Label: record.Name, Score: score, Reason: record.ByModel})
			}
		}
		record.SortSpans(found)
		batch[i].Findings = append(make(record.Findings, last), found)
	}
	if err := st.SaveFindings(t.Context(), project, batch); err != nil {
		t.Fatal(err)
	}
}
