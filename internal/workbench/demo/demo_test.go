package demo

import (
	"slices"
	"strings"
	"testing"

	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/testkit/storetest"
	"nanashi/internal/workbench/review"
)

func TestFillImportsEverySampleAndPlantsItsMistakes(t *testing.T) {
	ctx, st := t.Context(), storetest.New(t)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	demo, err := Fill(ctx, st)
	must(err)
	_, err = st.SignIn(ctx, demo.Name, demo.Password)
	must(err)
	session, err := st.Enter(ctx, demo.Entry)
	must(err)
	projects, err := st.Projects(ctx, session.User.Actor())
	must(err)
	if len(projects) != len(samples) {
		t.Fatalf("got %+v", projects)
	}
	for _, p := range projects {
		n := slices.IndexFunc(samples, func(s sample) bool { return s.name == p.Name })
		if waiting, want := p.Counts[review.Detecting], []int{18, 4}[n]; waiting != want || p.Counts[review.Pending] != 2 {
			t.Errorf("%s has %v, want %d to examine and 2 to review", p.Name, p.Counts, want)
		}
		var stored []store.Stored
		must(st.View(ctx, store.Local, p.ID, store.Manager, func(v *store.View) error {
			return v.Records(review.Pending, func(s store.Stored) error { stored = append(stored, s); return nil })
		}))
		for i, m := range samples[n].mistakes {
			x := demo.Exercises[p.ID][i]
			text, marks := stored[i].Record.Fields[x.Field].Text, stored[i].Preset.Spans[x.Field]
			for word, span := range map[string]record.Span{m.missed: x.Missed, m.needless: x.Needless} {
				if strings.Count(text, word) != 1 || string([]rune(text)[span.Start:span.End]) != word {
					t.Errorf("%s does not stand once, at %v", word, span)
				}
			}
			if x.Record != stored[i].ID || slices.ContainsFunc(marks, x.Missed.Overlaps) || !slices.Contains(marks, x.Needless) || len(marks) < 5 {
				t.Errorf("%+v is not planted among the machine's marks: %v", x, marks)
			}
		}
	}
}
