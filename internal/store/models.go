package store

import (
	"context"
	"errors"
	"math"
	"strconv"

	"nanashi/internal/fault"
	"nanashi/internal/record"
	"nanashi/internal/workbench/learning"
)

// Models is where a project's learning stands.
type Models struct {
	// Live is the version in use. Version 0 is the built-in model, or that of --model.
	Live int64 `json:"live"`
	// Training says that a version is on its way, and Failed that its job gave up.
	Training bool `json:"training"`
	Failed   bool `json:"failed"`
	// Untrained counts the confirmations since training last began.
	Untrained int `json:"untrained"`
	// TrainEvery is 0 while learning is off.
	TrainEvery int `json:"trainEvery"`
}

// A ModelVersion is what one training made, and what the gate said of it.
type ModelVersion struct {
	Version   int64 `json:"version"`
	CreatedAt int64 `json:"createdAt"`
	Records   int   `json:"records"`
	// Baseline is the version that the gate compared it with.
	Baseline int64           `json:"baseline"`
	Report   learning.Report `json:"report"`
	// Erased says that its weights were destroyed, with records that they may have learned from.
	Erased bool `json:"erased"`
}

const versionsPerPage = 25

// Models returns where a project's learning stands, for a manager.
func (s *Store) Models(ctx context.Context, a Actor, project int64) (m Models, err error) {
	err = s.readAs(ctx, a, project, Manager, func(t *tx) error {
		settings, err := t.settings(project)
		if err != nil {
			return err
		}
		if settings.Learning {
			m.TrainEvery = settings.TrainEvery
		}
		state, err := t.trainingState(project)
		if err != nil {
			return err
		}
		m.Training, m.Failed = state.running, state.failed
		return t.row(`SELECT model, untrained FROM projects WHERE id = $1`, project).scan(&m.Live, &m.Untrained)
	})
	return m, err
}

// ModelVersions returns a page of the versions below before, newest first. 0 starts with the newest.
func (s *Store) ModelVersions(ctx context.Context, a Actor, project, before int64) (versions []ModelVersion, err error) {
	err = s.readAs(ctx, a, project, Manager, func(t *tx) error {
		versions, err = list(t, func(v *ModelVersion) []any {
			return []any{&v.Version, &v.CreatedAt, &v.Records, &v.Baseline, asJSON(&v.Report), &v.Erased}
		}, `SELECT version, created_at, records, baseline, report, erased FROM models
			WHERE project_id = $1 AND ($2 = 0 OR version < $2) ORDER BY version DESC LIMIT $3`, project, before, versionsPerPage)
		return err
	})
	return versions, err
}

// LiveModel returns the version in use, for the machine's own use.
func (s *Store) LiveModel(ctx context.Context, project int64) (int64, error) {
	return value(ctx, s, func(t *tx) (int64, error) { return t.liveModel(project) })
}

func (t *tx) liveModel(project int64) (version int64, err error) {
	err = t.row(`SELECT model FROM projects WHERE id = $1`, project).scan(&version)
	return version, err
}

// ModelWeights returns a version as tagger.Load reads it, for the machine's own use.
func (s *Store) ModelWeights(ctx context.Context, project, version int64) ([]byte, error) {
	return value(ctx, s, func(t *tx) ([]byte, error) { return t.acceptedWeights(project, version) })
}

// ExportModel is ModelWeights for a manager, who takes them out of the workspace.
func (s *Store) ExportModel(ctx context.Context, a Actor, project, version int64) (weights []byte, err error) {
	err = s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		if weights, err = t.acceptedWeights(project, version); err != nil {
			return err
		}
		return t.audit(a, "export-model", project, 0, strconv.FormatInt(version, 10))
	})
	return weights, err
}

// acceptedWeights is the only way to a version's weights, so a refused one is never used.
func (t *tx) acceptedWeights(project, version int64) (weights []byte, err error) {
	var accepted, erased bool
	switch err := t.row(`SELECT accepted, erased, weights FROM models WHERE project_id = $1 AND version = $2`, project, version).scan(&accepted, &erased, &weights); {
	case errors.Is(err, errNotFound):
		return nil, fault.New(fault.NotFound, "not-found.version", "the project has no trained version %d", version)
	case err != nil:
		return nil, err
	case erased:
		return nil, fault.New(fault.Conflict, "erased-model", "version %d was destroyed with the records that it had learned from", version)
	case !accepted:
		return nil, fault.New(fault.Conflict, "refused-model", "version %d was refused by the gate and cannot be used", version)
	}
	return weights, nil
}

// UseModel makes version 0 or an accepted one live. A training under way does not overrule it.
func (s *Store) UseModel(ctx context.Context, a Actor, project, version int64) error {
	return s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		if version != 0 {
			if _, err := t.acceptedWeights(project, version); err != nil {
				return err
			}
		}
		t.exec(`UPDATE projects SET model_choices = model_choices + 1 WHERE id = $1`, project)
		return t.makeLive(a, project, version)
	})
}

func (t *tx) makeLive(a Actor, project, version int64) error {
	t.exec(`UPDATE projects SET model = $2 WHERE id = $1`, project, version)
	if err := t.refresh(RefreshJob{Project: project, Model: version, Last: math.MaxInt64}); err != nil {
		return err
	}
	return t.audit(a, "use-model", project, 0, strconv.FormatInt(version, 10))
}

// taughtModels is true of project $1's versions that were made since the time $2, and still have weights.
const taughtModels = `project_id = $1 AND created_at >= $2 AND LENGTH(weights) > 0`

// destroyModels drops the weights of the versions made since a time, as no one record can be
// taken out of them, and trains anew if one was live. Findings hold no text, and stay.
func (t *tx) destroyModels(project, since int64) error {
	t.exec(`UPDATE projects SET removals = removals + 1 WHERE id = $1`, project)
	t.exec(`UPDATE models SET weights = NULL, erased = TRUE WHERE `+taughtModels, project, since)
	wasLive, err := t.changed(`UPDATE projects SET model = 0 WHERE id = $1 AND model IN (SELECT version FROM models WHERE project_id = $1 AND erased)`, project)
	if err == nil && wasLive > 0 {
		_, err = t.startTraining(Local, project)
	}
	return err
}

// A MissExcerpt is an identifier that a version would newly miss, in its context.
type MissExcerpt struct {
	Record int64        `json:"record"`
	Label  record.Label `json:"label"`
	Before string       `json:"before"`
	Text   string       `json:"text"`
	After  string       `json:"after"`
}

// MissExcerpts reads the first of what a version would newly miss from the records,
// and logs each as seen. It leaves out records that are gone.
func (s *Store) MissExcerpts(ctx context.Context, a Actor, project, version int64) (excerpts []MissExcerpt, err error) {
	const most, around = 100, 24
	excerpts = []MissExcerpt{}
	seen := map[int64]record.Record{}
	err = s.readAs(ctx, a, project, Manager, func(t *tx) error {
		var report learning.Report
		if err := t.row(`SELECT report FROM models WHERE project_id = $1 AND version = $2`, project, version).scan(asJSON(&report)); err != nil {
			return err
		}
		for _, miss := range report.NewlyMissed[:min(most, len(report.NewlyMissed))] {
			rec, read := seen[miss.Case]
			if !read {
				examined, err := t.examinedRecord(project, miss.Case)
				if errors.Is(err, errNotFound) {
					continue
				}
				if err != nil {
					return err
				}
				rec, seen[miss.Case] = examined.Record, examined.Record
			}
			runes, span := []rune(rec.Fields[miss.Document].Text), miss.Span
			excerpts = append(excerpts, MissExcerpt{
				Record: miss.Case, Label: span.Label, Text: string(runes[span.Start:span.End]),
				Before: string(runes[max(0, span.Start-around):span.Start]), After: string(runes[span.End:min(len(runes), span.End+around)]),
			})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return excerpts, s.writeUnlocked(ctx, func(t *tx) error {
		for id := range seen {
			t.audit(a, "list", project, id, "")
		}
		return nil
	})
}
