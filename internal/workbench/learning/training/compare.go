package training

import (
	"context"
	"slices"
	"unicode"

	"nanashi/internal/detect"
	"nanashi/internal/detect/tagger"
	"nanashi/internal/format/labelled"
	"nanashi/internal/record"
	"nanashi/internal/workbench/learning"
)

// A tally scores one model.
type tally struct {
	learning.Errors
	detector *detect.Detector
	scorer   *labelled.Scorer
}

func newTally(model *tagger.Model) *tally {
	return &tally{detector: detect.New(detect.Options{Model: model}), scorer: labelled.NewScorer(nil)}
}

// add scores a document, and returns the model's masks and the identifiers that it leaks.
func (t *tally) add(d labelled.Document) (masks, leaks []record.Span) {
	masks = slices.DeleteFunc(t.detector.Detect(d.Text), func(s record.Span) bool { return !s.Label.IsIdentifier() })
	for _, mistake := range t.scorer.Add(d, masks) {
		switch mistake.Kind {
		case labelled.Leak:
			leaks = append(leaks, mistake.Span)
		case labelled.Lost:
			t.Lost++
		}
	}
	t.Leaks += len(leaks)
	runes := []rune(d.Text)
	masked := cover(len(runes), masks, record.Label.IsIdentifier)
	allowed := cover(len(runes), d.Spans, func(l record.Label) bool { return !l.IsProtected() })
	for i, r := range runes {
		if masked[i] && !allowed[i] && !unicode.IsSpace(r) {
			t.Overmasked++
		}
	}
	return masks, leaks
}

func (t *tally) score() learning.Score {
	return learning.Score{Figures: t.scorer.Figures(), Errors: t.Errors}
}

// cover tells for each character whether a span with a wanted label lies over it.
func cover(length int, spans []record.Span, wanted func(record.Label) bool) []bool {
	covered := make([]bool, length)
	for _, span := range spans {
		if wanted(span.Label) {
			for i := span.Start; i < span.End; i++ {
				covered[i] = true
			}
		}
	}
	return covered
}

// A contest compares two models, and keeps what only the candidate lets through.
type contest struct {
	current, candidate *tagger.Model
	missed             []learning.Miss
	// sure has the strings that the current model is sure of, and dropped those
	// of them that the candidate somewhere leaves bare.
	sure, dropped map[string]bool
}

func newContest(current, candidate *tagger.Model) *contest {
	return &contest{current: current, candidate: candidate, sure: map[string]bool{}, dropped: map[string]bool{}}
}

func (t *contest) compare(ctx context.Context, cases []Case) (learning.Comparison, error) {
	current, candidate := newTally(t.current), newTally(t.candidate)
	for _, c := range cases {
		for i, d := range c.Documents {
			if err := ctx.Err(); err != nil {
				return learning.Comparison{}, err
			}
			oldMasks, oldLeaks := current.add(d)
			newMasks, newLeaks := candidate.add(d)
			known := map[record.Span]bool{}
			for _, leak := range oldLeaks {
				known[leak] = true
			}
			for _, leak := range newLeaks {
				if !known[leak] {
					t.missed = append(t.missed, learning.Miss{Case: c.ID, Document: i, Span: leak})
				}
			}
			t.noteDropped(d, oldMasks, newMasks)
		}
	}
	return learning.Comparison{Records: len(cases), Current: current.score(), Candidate: candidate.score()}, nil
}

func (t *contest) noteDropped(d labelled.Document, oldMasks, newMasks []record.Span) {
	const sure = 0.9
	runes := []rune(d.Text)
	masked, protected := cover(len(runes), newMasks, record.Label.IsIdentifier), cover(len(runes), d.Spans, record.Label.IsProtected)
	for _, span := range oldMasks {
		if span.Reason != record.ByModel || span.Score < sure || slices.Contains(protected[span.Start:span.End], true) {
			continue
		}
		s := string(runes[span.Start:span.End])
		t.sure[s] = true
		if !slices.Contains(masked[span.Start:span.End], true) {
			t.dropped[s] = true
		}
	}
}

// dropsSureMasks catches careless reviews, whose held-out labels are careless
// too and so show no leak. A site's jargon is a few strings that recur, whereas
// overlooked names are many different ones.
func (t *contest) dropsSureMasks() bool { return len(t.dropped) > max(2, len(t.sure)/10) }
