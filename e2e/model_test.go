package e2e

import (
	"bytes"
	"testing"

	"nanashi/internal/detect/tagger"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/learning"
)

func TestModelPageExplainsAndRollsBack(t *testing.T) {
	s := newSite(t)
	project := s.addProject("退院サマリー 2024", "看護記録.csv", wardNotes)
	var weights bytes.Buffer
	check(t, tagger.Builtin().Save(&weights))
	leaks := func(current, candidate int) (c learning.Comparison) {
		c.Records, c.Current.Leaks, c.Candidate.Leaks = 20, current, candidate
		return c
	}
	for i, report := range []learning.Report{
		{Accepted: true, Trained: 80, HeldOut: leaks(12, 4), Replay: leaks(9, 0), Regression: leaks(1, 1), NewlyMissed: []learning.Miss{}},
		{
			Reasons: []string{learning.LeaksMore}, Trained: 80, HeldOut: leaks(4, 5), Replay: leaks(0, 0), Regression: leaks(1, 1),
			NewlyMissed: []learning.Miss{{Case: 2, Document: 4, Span: record.Span{Start: 28, End: 31, Label: record.Name}}},
		},
	} {
		job := store.TrainJob{Project: project, Version: int64(i + 1)}
		check(t, s.Store.SaveModel(t.Context(), job, store.Trained{Records: 100, Baseline: int64(i), Report: report, Weights: weights.Bytes()}))
	}
	b := s.atProjects()
	b.visit(projectPage(project, "model"))
	b.enterOn(`[data-version="2"] [name=misses]`)
	b.waitText(".model-misses mark", "梶浦澪")
	b.waitGone("[name=use]") // One is live and the other refused.
	for _, in := range []struct{ language, reason string }{{"ja", "見逃しが増えます"}, {"en", "misses more identifiers"}} {
		b.speak(in.language)
		b.waitText(`[data-version="2"] .notice`, in.reason)
		b.screenshot("model-" + in.language)
	}
	b.enterOn("[name=use-base]")
	b.waitText(".model-live", "Base model")
	b.wantFocus(".page *")
	b.enterOn(`[data-version="1"] [name=use]`)
	b.waitText(".model-live", "Version 1")
	b.wantFocus(".page *")
}
