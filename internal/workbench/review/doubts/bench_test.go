package doubts

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"nanashi/internal/store"
	"nanashi/internal/testkit/storetest"
	"nanashi/internal/workbench/ingest"
	"nanashi/internal/workbench/project"
)

// BenchmarkList reads every page of a full list, counted in 100,000 records that each hold two doubts.
func BenchmarkList(b *testing.B) {
	const records, words = 100_000, 1100
	ctx, st := b.Context(), storetest.New(b)
	must := func(err error) {
		b.Helper()
		if err != nil {
			b.Fatal(err)
		}
	}
	word := func(n int) string { return fmt.Sprintf("Word%04dx", n%words) }
	scores := map[string]float64{}
	for n := range words {
		scores[word(n)] = []float64{0.05, 0.3}[n%2]
	}
	var notes strings.Builder
	notes.WriteString("patient_id,note\n")
	for i := range records {
		fmt.Fprintf(&notes, "%d,Visit %d: went from %s to %s and slept well.\n", 10_000_000+i/7, i, word(i), word(i*31+1))
	}
	p, err := st.CreateProject(ctx, store.Local, "bench")
	must(err)
	file := ingest.File{Path: "notes.csv", Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(notes.String())), nil }}
	_, err = ingest.New(st).Import(ctx, store.Local, p.ID, []ingest.File{file}, ingest.Settings{})
	must(err)
	storetest.Score(b, st, p.ID, scores)

	began := time.Now()
	must(st.CountDoubts(ctx, store.Local, p.ID))
	must(Counter{st, project.NewCache(st, nil)}.Work(ctx, store.DoubtJob{Project: p.ID}))
	counting := time.Since(began)

	var pages []time.Duration
	for b.Loop() {
		listed := 0
		for page := (store.DoubtPage{}); listed == 0 || page.After != 0; listed += len(page.Doubts) {
			began := time.Now()
			page, err = st.Doubts(ctx, store.Local, p.ID, page.After)
			must(err)
			if pages = append(pages, time.Since(began)); len(page.Doubts) == 0 {
				b.Fatal("a page is empty")
			}
		}
		if listed != mostListed {
			b.Fatalf("%d strings are listed", listed)
		}
	}
	slices.Sort(pages)
	b.ReportMetric(counting.Seconds(), "count-s")
	b.ReportMetric(pages[len(pages)*95/100].Seconds()*1000, "page-p95-ms")
}
