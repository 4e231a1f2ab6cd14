package main

import (
	"context"
	"fmt"
	"slices"

	"nanashi/internal/detect"
	"nanashi/internal/detect/tagger"
	"nanashi/internal/format/labelled"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/workbench/learning"
	"nanashi/internal/workbench/learning/training"
	"nanashi/internal/workbench/review"
)

// A site is what has been learned so far. Its zero value knows nothing.
type site struct {
	model   *tagger.Model
	learned []lexicon.Entry
	cases   []training.Case
}

func (s *site) detector() *detect.Detector {
	return detect.New(detect.Options{Model: s.model, Learned: s.learned})
}

// review plays a reviewer who makes no mistake, and returns each note's corrections.
func (s *site) review(ctx context.Context, notes []labelled.Document) ([]int, error) {
	var counts []int
	for _, note := range notes {
		candidates := s.detector().Detect(note.Text)
		counts = append(counts, corrections(note, candidates))
		learned := learning.LearnedTerms(recordOf(note),
			review.Result{Spans: [][]record.Span{candidates}}, review.Result{Spans: [][]record.Span{slices.Clone(note.Spans)}})
		s.learned = append(s.learned, learned...)
		s.cases = append(s.cases, training.Case{ID: int64(len(s.cases) + 1), Documents: []labelled.Document{note}})
		if len(s.cases)%trainEvery != 0 || len(s.cases) == records {
			continue
		}
		model, report, err := training.Attempt(ctx, s.model, s.cases)
		if err != nil {
			return nil, err
		}
		if report.Accepted {
			s.model = model
		}
		fmt.Printf("after %3d records: accepted %-5t held-out %+v -> %+v, regression %+v -> %+v %v\n", len(s.cases), report.Accepted,
			report.HeldOut.Current.Errors, report.HeldOut.Candidate.Errors, report.Regression.Current.Errors, report.Regression.Candidate.Errors, report.Reasons)
	}
	return counts, nil
}

// frozen returns each note's corrections when nothing more is learned.
func (s *site) frozen(notes []labelled.Document) (counts []int) {
	d := s.detector()
	for _, note := range notes {
		counts = append(counts, corrections(note, d.Detect(note.Text)))
	}
	return counts
}

func recordOf(note labelled.Document) record.Record {
	return record.Record{Fields: []record.Field{{Text: note.Text}}}
}

// corrections counts a reviewer's edits: each identifier that is not proposed with
// its exact boundaries and label, and each mask that touches no identifier.
func corrections(note labelled.Document, candidates []record.Span) (n int) {
	for _, want := range note.Spans {
		if want.Label.IsIdentifier() && !slices.ContainsFunc(candidates, func(got record.Span) bool {
			return got.Start == want.Start && got.End == want.End && got.Label == want.Label
		}) {
			n++
		}
	}
	for _, mistake := range labelled.NewScorer(nil).Add(note, candidates) {
		if mistake.Kind == labelled.False {
			n++
		}
	}
	return n
}

// weightsAlone scores what the model itself finds, with no site dictionary and no
// search for known values, on the names that occur in none of the earlier notes.
func weightsAlone(model *tagger.Model, earlier, notes []labelled.Document) (names, leaked, falseMasks int) {
	seen := map[string]bool{}
	for _, note := range earlier {
		for _, span := range note.Spans {
			seen[textOf(note, span)] = true
		}
	}
	d := detect.New(detect.Options{Model: model})
	for _, note := range notes {
		isNew := func(s record.Span) bool { return s.Label == record.Name && !seen[textOf(note, s)] }
		for _, span := range note.Spans {
			if isNew(span) {
				names++
			}
		}
		r := recordOf(note)
		for _, mistake := range labelled.NewScorer(nil).Add(note, d.Resolve(r, d.Examine(r), new(detect.Known))[0]) {
			switch {
			case mistake.Kind == labelled.Leak && isNew(mistake.Span):
				leaked++
			case mistake.Kind == labelled.False:
				falseMasks++
			}
		}
	}
	return names, leaked, falseMasks
}

func textOf(note labelled.Document, span record.Span) string {
	return string([]rune(note.Text)[span.Start:span.End])
}
