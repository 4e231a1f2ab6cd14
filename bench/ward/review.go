package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/detect/tagger"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/ingest"
	"nanashi/internal/workbench/project"
	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/desk"
)

// noteField is the column of the text.
const noteField = 1

type figures struct {
	// Of all characters, written are in lines that are new to their patient, and shown were not carried.
	characters, written, shown int
	// corrections were made by the reviewers, and spared by carrying.
	corrections, spared int
	notes, differing    int
}

// simulate reviews notes in an empty workspace, in their order.
func simulate(ctx context.Context, st *store.Store, model *tagger.Model, notes []note, reviewers int) (f figures, err error) {
	tools := project.NewCache(st, model)
	projectID, err := prepare(ctx, st, tools, notes)
	if err != nil {
		return f, err
	}
	releases := release.New(st, tools)
	reviewing := desk.New(st, releases)
	lines, days := map[[2]string]bool{}, map[string]int{}
	for i, n := range notes {
		id, actor := int64(i+1), store.Actor{UserID: int64(1 + days[n.patient]%reviewers), Admin: true}
		days[n.patient]++
		examined, err := st.ConsultRecord(ctx, actor, projectID, id)
		if err != nil {
			return f, err
		}
		candidates, err := releases.Candidates(ctx, projectID, examined.Record, examined.Findings)
		if err != nil {
			return f, err
		}
		r, err := reviewing.Open(ctx, actor, projectID, id)
		if err != nil {
			return f, err
		}
		f.count(n, r, candidates, lines)
		r.Result.Spans[noteField] = readWhatIsNew(n, r)
		if err := st.Confirm(ctx, actor, projectID, id, review.Draft{Version: r.Version, Result: r.Result}); err != nil {
			return f, err
		}
		if r, err = reviewing.Open(ctx, actor, projectID, id); err != nil {
			return f, err
		}
		if r.State != review.Confirmed || mistakes(r.Result, n) > 0 {
			f.differing++
		}
	}
	return f, nil
}

// prepare imports and examines the notes. No candidate is withheld, which chance would decide.
func prepare(ctx context.Context, st *store.Store, tools *project.Cache, notes []note) (int64, error) {
	var file bytes.Buffer
	p, err := st.CreateProject(ctx, store.Local, "ward")
	if err = errors.Join(err, writeCSV(&file, notes)); err != nil {
		return 0, err
	}
	st.Chance = func(n int) int { return n - 1 }
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(file.Bytes())), nil }
	imported, err := ingest.New(st).Import(ctx, store.Local, p.ID, []ingest.File{{Path: "ward.csv", Open: open}}, ingest.Settings{})
	if err != nil {
		return 0, err
	}
	batch, err := st.Unexamined(ctx, store.DetectJob{Project: p.ID, First: 1, Last: int64(len(notes))})
	if err != nil || len(batch) != len(notes) {
		return 0, errors.Join(err, fmt.Errorf("%d of %d notes were imported", imported.Added, len(notes)))
	}
	current, err := tools.Get(ctx, p.ID)
	if err != nil {
		return 0, err
	}
	for i := range batch {
		batch[i].Findings = current.Detector.Examine(batch[i].Record)
	}
	return p.ID, st.SaveFindings(ctx, p.ID, batch)
}

// readWhatIsNew leaves as it is whatever touches carried text, and marks the rest without fault.
func readWhatIsNew(n note, r *desk.Review) []record.Span {
	isCarried := func(s record.Span) bool {
		return slices.ContainsFunc(r.Carried[noteField], func(c review.Stretch) bool { return s.Overlaps(record.Span{Start: c.Start, End: c.End}) })
	}
	left := slices.DeleteFunc(slices.Clone(r.Result.Spans[noteField]), func(s record.Span) bool {
		return !isCarried(s) && (s.Label.IsIdentifier() || slices.ContainsFunc(n.identifiers, s.Overlaps))
	})
	return append(left, slices.DeleteFunc(slices.Clone(n.identifiers), isCarried)...)
}

// mistakes counts the identifiers that only one of a result and the truth has, with those boundaries and that label.
func mistakes(result review.Result, n note) int {
	marked, right := 0, 0
	for _, s := range result.Spans[noteField] {
		if s.Label.IsIdentifier() {
			marked++
		}
		if slices.Contains(n.identifiers, record.Span{Start: s.Start, End: s.End, Label: s.Label}) {
			right++
		}
	}
	return marked + len(n.identifiers) - 2*right
}

func (f *figures) count(n note, r *desk.Review, candidates review.Result, seenLines map[[2]string]bool) {
	length, left := utf8.RuneCountInString(n.text), mistakes(r.Result, n)
	f.notes, f.characters, f.shown = f.notes+1, f.characters+length, f.shown+length
	f.corrections, f.spared = f.corrections+left, f.spared+mistakes(candidates, n)-left
	for _, c := range r.Carried[noteField] {
		f.shown -= c.End - c.Start
	}
	for line := range strings.Lines(n.text) {
		for sentence := range strings.SplitAfterSeq(line, "。") {
			if key := [2]string{n.patient, sentence}; !seenLines[key] {
				seenLines[key] = true
				f.written += utf8.RuneCountInString(sentence)
			}
		}
	}
}
