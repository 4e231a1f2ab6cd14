package jobs

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"nanashi/internal/format/labelled"
	"nanashi/internal/store"
	"nanashi/internal/workbench/learning/training"
	"nanashi/internal/workbench/project"
)

type trainer struct {
	store *store.Store
	cache *project.Cache
}

func (x trainer) work(ctx context.Context, job store.TrainJob) error {
	for {
		if err := x.train(ctx, job); !errors.Is(err, store.ErrRecordsRemoved) {
			return err
		}
	}
}

func (x trainer) train(ctx context.Context, job store.TrainJob) error {
	set, err := x.store.TrainingRecords(ctx, job)
	if err != nil || set.Done {
		return err
	}
	tools, err := x.cache.Get(ctx, job.Project)
	if err != nil {
		return err
	}
	cases, fields := casesOf(set.Records)
	model, report, err := training.Attempt(ctx, tools.Model, cases)
	if err != nil {
		return err
	}
	// Which fields are free text can change, but their numbers cannot.
	for i, miss := range report.NewlyMissed {
		report.NewlyMissed[i].Document = fields[miss.Case][miss.Document]
	}
	var weights bytes.Buffer
	if model != nil {
		if err := model.Save(&weights); err != nil {
			return err
		}
	}
	return x.store.SaveModel(ctx, job, store.Trained{Records: len(cases), Baseline: tools.Version, Report: report, Weights: weights.Bytes(), Removals: set.Removals})
}

// casesOf returns the cases, oldest first, and for each the field that each document is.
func casesOf(records []store.Agreed) (cases []training.Case, fields map[int64][]int) {
	fields = map[int64][]int{}
	for _, r := range slices.Backward(records) {
		c, result := training.Case{ID: r.ID, Subject: r.Record.Subject}, r.Result.Fitted(r.Record)
		for i, field := range r.Record.Fields {
			if field.IsProse() {
				c.Documents = append(c.Documents, labelled.Document{Text: field.Text, Spans: result.Spans[i]})
				fields[r.ID] = append(fields[r.ID], i)
			}
		}
		if len(c.Documents) > 0 {
			cases = append(cases, c)
		}
	}
	return cases, fields
}

// WaitForModel returns a version that is being trained, once the gate has judged it.
func (r *Runner) WaitForModel(ctx context.Context, project, version int64) (trained store.ModelVersion, err error) {
	err = r.poll(ctx, func() (done bool, err error) {
		models, err := r.store.Models(ctx, store.Local, project)
		if err != nil {
			return false, err
		}
		versions, err := r.store.ModelVersions(ctx, store.Local, project, version+1)
		switch {
		case err != nil:
			return false, err
		case len(versions) > 0 && versions[0].Version == version:
			trained = versions[0]
			return true, nil
		case !models.Training:
			return false, errors.New("training failed: mend the cause that the log gives and try again")
		}
		return false, nil
	})
	return trained, err
}
