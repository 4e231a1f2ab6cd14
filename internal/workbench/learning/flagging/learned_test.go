package flagging_test

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/testkit/storetest"
	"nanashi/internal/workbench/ingest"
	"nanashi/internal/workbench/learning/flagging"
	"nanashi/internal/workbench/project"
	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/desk"
)

// A ward is project 1, whose records are numbered from 1. The machine finds nothing in
// them by itself, so that every candidate comes from a learned term.
type ward struct {
	testing.TB
	flagging.Checker
	release *release.Service
	desk    *desk.Service
	actor   store.Actor
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (w *ward) ok(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *ward) want(got any, want string) {
	w.Helper()
	if fmt.Sprint(got) != want {
		w.Fatalf("got %v, want %s", got, want)
	}
}

func newWard(t testing.TB, notes ...string) *ward {
	st := storetest.New(t)
	w := &ward{TB: t, Checker: flagging.Checker{Store: st, Projects: project.NewCache(st, nil)}, actor: store.Actor{UserID: 1, Admin: true}}
	w.release = release.New(st, w.Projects)
	w.desk = desk.New(st, w.release)
	must(st.CreateProject(t.Context(), store.Local, "ward"))
	w.add(notes...)
	return w
}

func (w *ward) add(notes ...string) {
	content := "note\n" + strings.Join(notes, "\n") + "\n"
	file := ingest.File{Path: "notes.csv", Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(content)), nil }}
	must(ingest.New(w.Store).Import(w.Context(), store.Local, 1, []ingest.File{file}, ingest.Settings{}))
	batch := must(w.Store.Unexamined(w.Context(), store.DetectJob{Project: 1, First: 1, Last: 1 << 30}))
	for i := range batch {
		batch[i].Findings = make([][]record.Span, 1)
	}
	w.ok(w.Store.SaveFindings(w.Context(), 1, batch))
}

func (w *ward) open(id int64) *desk.Review   { return must(w.desk.Open(w.Context(), w.actor, 1, id)) }
func (w *ward) reopen(id int64) *desk.Review { return must(w.desk.Reopen(w.Context(), w.actor, 1, id)) }

// confirm applies edits such as "橋本/NAME", or "橋本/" to remove a span.
func (w *ward) confirm(r *desk.Review, edits ...string) {
	w.Helper()
	for _, edit := range edits {
		word, label, _ := strings.Cut(edit, "/")
		before, _, _ := strings.Cut(r.Fields[0].Text, word)
		start := utf8.RuneCountInString(before)
		mark := record.Span{Start: start, End: start + utf8.RuneCountInString(word), Label: record.Label(label)}
		if r.Result.Spans[0] = slices.DeleteFunc(r.Result.Spans[0], mark.Overlaps); label != "" {
			r.Result.Spans[0] = append(r.Result.Spans[0], mark)
		}
	}
	w.ok(w.Store.Confirm(w.Context(), w.actor, 1, r.ID, review.Draft{Version: r.Version, Result: r.Result}))
}

func marks(r *desk.Review) (all []string) {
	for _, s := range r.Result.Spans[0] {
		all = append(all, fmt.Sprintf("%s/%s/%s", string([]rune(r.Fields[0].Text)[s.Start:s.End]), s.Label, s.Reason))
	}
	return all
}

func (w *ward) flags() (flags []store.Flag, listed []string) {
	w.ok(w.Check(w.Context(), 1))
	flags = must(w.Store.Flags(w.Context(), w.actor, 1, 0)).Flags
	for _, f := range flags {
		listed = append(listed, fmt.Sprint(f.Excerpt.Record, ":", f.Excerpt.Text))
	}
	return flags, listed
}

func (w *ward) wantFlags(want string) []store.Flag {
	w.Helper()
	flags, listed := w.flags()
	w.want(listed, want)
	return flags
}

func (w *ward) learned() []store.Term {
	return must(w.Store.SearchLearnedTerms(w.Context(), w.actor, 1, "", 0)).Terms
}

func (w *ward) export() (string, release.Summary) {
	var out bytes.Buffer
	summary := must(w.release.Export(w.Context(), w.actor, 1, false, &release.Download{To: &out}))
	return out.String(), summary
}

func TestAnAdditionIsProposedUntilItsDecisionLosesIt(t *testing.T) {
	w := newWard(t, "橋本花子より連絡。", "ハシモトに伝えた。", "橋本が来院。")
	w.confirm(w.open(1), "橋本花子/NAME")
	w.want(marks(w.open(2)), "[ハシモト/NAME/learned]")

	w.actor.UserID = 2
	w.confirm(w.reopen(1))
	w.want(len(w.learned()), "1")
	w.confirm(w.reopen(1), "橋本花子/")
	w.want(marks(w.open(3)), "[]")
}

func TestLearnedTermsGoWithTheirImportOrByHand(t *testing.T) {
	w := newWard(t, "橋本より連絡。")
	w.add("橋本と高橋が来院。", "高橋より連絡。", "橋本と高橋に伝えた。")
	w.confirm(w.open(2))
	w.confirm(w.open(1), "橋本/NAME")
	w.confirm(w.open(3), "高橋/NAME")
	w.wantFlags("[2:橋本 2:高橋]")
	must(w.Store.UndoImport(w.Context(), w.actor, 1, 1, true))
	w.wantFlags("[2:高橋]")
	w.ok(w.Store.RemoveLearnedTerm(w.Context(), w.actor, 1, w.learned()[0].ID))
	w.wantFlags("[]")
	w.want(marks(w.open(4)), "[]")
}

func TestNothingIsLearnedOrProposedWhileLearningIsOff(t *testing.T) {
	w := newWard(t, "橋本より連絡。", "橋本と高橋が来院。", "橋本と高橋に伝えた。")
	set := func(on bool) {
		settings := must(w.Store.Settings(w.Context(), w.actor, 1))
		settings.Learning = on
		w.ok(w.Store.SetSettings(w.Context(), w.actor, 1, settings))
	}
	w.confirm(w.open(1), "橋本/NAME")
	w.wantFlags("[]")
	set(false)
	w.want(marks(w.open(2)), "[]")
	w.confirm(w.open(2), "高橋/NAME")
	set(true)
	w.want(marks(w.open(3)), "[橋本/NAME/learned]")
}

func TestAFlaggedRecordStaysOutOfExportsUntilSomeoneLooks(t *testing.T) {
	w := newWard(t, "橋本が来院。発熱あり。", "橋本より連絡。")
	w.confirm(w.open(1), "発熱/RARE")
	w.export()
	w.confirm(w.open(2), "橋本/NAME")
	out, summary := w.export()
	if strings.Contains(out, "来院") || summary.Confirmed != 1 || summary.LeftOut.Flagged != 1 {
		t.Fatalf("%q %+v", out, summary)
	}
	exports := w.wantFlags("[1:橋本]")[0].Exports
	if len(exports) != 1 || exports[0].ID != 1 {
		t.Fatal(exports)
	}
	w.want(must(w.Store.Project(t.Context(), w.actor, 1)).Attention, "1")
	w.want(marks(w.open(1)), "[発熱/RARE/reviewer]")

	r := w.reopen(1)
	w.want(marks(r), "[橋本/NAME/learned 発熱/RARE/reviewer]")
	w.confirm(r)
	if out, summary = w.export(); strings.Contains(out, "橋本") || summary.Confirmed != 2 {
		t.Fatalf("%q %+v", out, summary)
	}
}

func TestOnlyWhatNobodySawIsFlagged(t *testing.T) {
	w := newWard(t, "橋本より連絡。", "橋本が来院。", "橋本に伝えた。", "橋本へ電話。", "橋本も同席。", "橋本は帰宅。", "橋本と面談。")
	older := []*desk.Review{w.open(2), w.open(3), w.open(4), w.open(5)}
	w.confirm(w.open(1), "橋本/NAME")
	w.wantFlags("[]")
	w.confirm(w.open(6), "橋本/")
	for _, r := range older {
		w.confirm(r)
	}
	flags := w.wantFlags("[2:橋本 3:橋本 4:橋本 5:橋本]")
	w.confirm(w.reopen(2), "橋本/")
	w.ok(w.Store.DismissFlag(t.Context(), w.actor, 1, flags[1].ID, false))
	w.wantFlags("[4:橋本 5:橋本]")
	w.ok(w.Store.DismissFlag(t.Context(), w.actor, 1, flags[2].ID, true))
	w.wantFlags("[]")
	w.want(marks(w.open(7)), "[橋本/NAME/learned]")
}

func TestAProtectedTermWaitsIfItWouldExposeAName(t *testing.T) {
	w := newWard(t, "ゾルパクス、ベルモラ錠、川崎法、ヌボラ散を開始。", "ベルモラより連絡。ベルモラ錠を継続。", "ゾルパクスと川崎法とヌボラ散を継続。", "川崎法とヌボラ散を中止。")
	must(w.Store.AddTerm(t.Context(), w.actor, 1, store.Identifiers, lexicon.Entry{Term: "ベルモラ", Label: record.Facility}))
	must(w.Store.AddTerm(t.Context(), w.actor, 1, store.Identifiers, lexicon.Entry{Term: "ヌボラ", Label: record.Name}))
	waiting := func() (terms []store.WaitingTerm, listed []string) {
		w.ok(w.Check(t.Context(), 1))
		terms = must(w.Store.WaitingTerms(t.Context(), w.actor, 1))
		for _, term := range terms {
			listed = append(listed, fmt.Sprint(term.Term, term.Risks, len(term.Excerpts)))
		}
		return terms, listed
	}
	w.confirm(w.open(1), "ゾルパクス/DRUG", "ベルモラ錠/DRUG", "川崎法/REGIMEN", "ヌボラ散/DRUG")
	terms, listed := waiting()
	w.want(listed, "[ベルモラ錠[dictionary records] 1 川崎法[name] 0 ヌボラ散[dictionary records] 2]")
	third := w.open(3)
	w.want(marks(third), "[ゾルパクス/DRUG/site-dictionary ヌボラ/NAME/identifier-dictionary]")

	w.ok(w.Store.AcceptTerm(t.Context(), w.actor, 1, terms[1].ID))
	w.ok(w.Store.RemoveLearnedTerm(t.Context(), w.actor, 1, terms[2].ID))
	w.confirm(third, "ヌボラ散/DRUG")
	_, listed = waiting()
	w.want(listed, "[ベルモラ錠[dictionary records] 1]")
	w.want(marks(w.open(4)), "[川崎法/REGIMEN/site-dictionary ヌボラ/NAME/identifier-dictionary]")
}

// BenchmarkConfirmAndNext teaches one identifier each time, beside 400,000 protected terms.
func BenchmarkConfirmAndNext(b *testing.B) {
	notes, terms := make([]string, b.N+1), make([]lexicon.Entry, 400_000)
	for i := range notes {
		notes[i] = fmt.Sprintf("K%06d %s", i, strings.Repeat("発熱と咳で受診した。", 50))
	}
	for i := range terms {
		terms[i] = lexicon.Entry{Term: fmt.Sprint("薬", i), Label: record.Drug}
	}
	w := newWard(b, notes...)
	must(w.Store.AddTerms(b.Context(), w.actor, 1, store.Protected, terms))
	r := w.open(1)
	b.ResetTimer()
	for i := range b.N {
		w.confirm(r, fmt.Sprintf("K%06d/ID", i))
		r = must(w.desk.Next(b.Context(), w.actor, 1, nil)).Review
	}
}
