package demo

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/detect"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/review"
)

// mistakes are a name to leave unmarked, and a harmless word to mark as one. Each stands once in its note.
type mistakes struct{ missed, needless string }

// planted is the reason of a needless mark, so that the screen does not blame the model for it.
const planted record.Reason = "planted"

// An Exercise is a record with two planted mistakes, which do not depend on what the model gets wrong.
type Exercise struct {
	Record   int64       `json:"record"`
	Field    int         `json:"field"`
	Missed   record.Span `json:"missed"`
	Needless record.Span `json:"needless"`
}

// plant examines a project's first records, and has their reviews start from the machine's marks with the mistakes.
func plant(ctx context.Context, st *store.Store, project int64, all []mistakes) (exercises []Exercise, err error) {
	batch, err := st.Unexamined(ctx, store.DetectJob{Project: project, Last: math.MaxInt64})
	if err != nil {
		return nil, err
	}
	if len(batch) < len(all) {
		return nil, errors.New("the demo's records were examined before it was filled")
	}
	detector := detect.New(detect.Options{})
	var presets []store.Preset
	for i, m := range all {
		e := &batch[i]
		e.Findings = detector.Examine(e.Record)
		var known detect.Known
		known.Learn(e.Record, e.Findings)
		result := review.Result{Spans: detector.Resolve(e.Record, e.Findings, &known)}.Fitted(e.Record)

		note := len(e.Record.Fields) - 1
		text := e.Record.Fields[note].Text
		x := Exercise{e.ID(), note, nameAt(text, m.missed), nameAt(text, m.needless)}
		spans := slices.DeleteFunc(result.Spans[note], func(s record.Span) bool { return s.Overlaps(x.Missed) || s.Overlaps(x.Needless) })
		result.Spans[note] = review.WithMark(spans, x.Needless)
		exercises, presets = append(exercises, x), append(presets, store.Preset{Record: x.Record, Result: result})
	}
	if err := st.SaveFindings(ctx, project, batch[:len(all)]); err != nil {
		return nil, err
	}
	_, err = st.SetPresets(ctx, store.Local, project, presets)
	return exercises, err
}

func nameAt(text, word string) record.Span {
	before, _, _ := strings.Cut(text, word)
	start := utf8.RuneCountInString(before)
	return record.Span{Start: start, End: start + utf8.RuneCountInString(word), Label: record.Name, Score: 1, Reason: planted}
}
