package store

import (
	"context"
	"errors"
	"strconv"

	"github.com/riverqueue/river"

	"nanashi/internal/fault"
	"nanashi/internal/record"
	"nanashi/internal/workbench/learning"
	"nanashi/internal/workbench/review"
)

// TrainQueue has one worker, so that training leaves room for detection and review.
const TrainQueue = "train"

// A TrainJob makes one version of a project's model.
type TrainJob struct {
	Project int64 `json:"project"`
	Version int64 `json:"version"`
	// Choices is how often people had chosen the live version when training was asked for.
	Choices int64 `json:"choices"`
}

// Kind names the job for River.
func (TrainJob) Kind() string { return "train" }

// Training reads the latest confirmed records, up to so many and so much text.
const (
	trainingRecords = 3000
	trainingBytes   = 12 << 20
)

const trainingAttempts = 3

// A trainingState says what has become of the job for a project's next version.
type trainingState struct {
	next            TrainJob
	running, failed bool
}

func (t *tx) trainingState(project int64) (s trainingState, err error) {
	s.next.Project = project
	if err := t.row(`SELECT model_choices, COALESCE((SELECT MAX(version) FROM models WHERE project_id = $1), 0) + 1 FROM projects WHERE id = $1`,
		project).scan(&s.next.Choices, &s.next.Version); err != nil {
		return s, err
	}
	var jobs, unfinished int
	err = t.row(`SELECT COUNT(*), COUNT(*) - COUNT(finalized_at) FROM river_job
		WHERE kind = 'train' AND CAST(args ->> 'project' AS BIGINT) = $1 AND CAST(args ->> 'version' AS BIGINT) = $2`,
		project, s.next.Version).scan(&jobs, &unfinished)
	s.running, s.failed = unfinished > 0, unfinished == 0 && jobs > 0
	return s, err
}

// startTraining returns the version that is being trained, whether it was already or not.
func (t *tx) startTraining(a Actor, project int64) (version int64, err error) {
	state, err := t.trainingState(project)
	if err != nil || state.running {
		return state.next.Version, err
	}
	t.exec(`UPDATE projects SET untrained = 0 WHERE id = $1`, project)
	if err := t.enqueue(state.next, river.InsertOpts{Queue: TrainQueue, MaxAttempts: trainingAttempts}); err != nil {
		return 0, err
	}
	return state.next.Version, t.audit(a, "train-model", project, 0, strconv.FormatInt(state.next.Version, 10))
}

// countForTraining notes a confirmation, and starts training if that makes enough.
func (t *tx) countForTraining(project int64) error {
	t.exec(`UPDATE projects SET untrained = untrained + 1 WHERE id = $1`, project)
	return t.trainIfDue(project)
}

func (t *tx) trainIfDue(project int64) error {
	settings, err := t.settings(project)
	if err != nil || !settings.Learning {
		return err
	}
	var untrained int
	if err := t.row(`SELECT untrained FROM projects WHERE id = $1`, project).scan(&untrained); err != nil || untrained < settings.TrainEvery {
		return err
	}
	_, err = t.startTraining(Local, project)
	return err
}

// StartTraining asks for a new model, unless one is on its way, and returns its version.
func (s *Store) StartTraining(ctx context.Context, a Actor, project int64) (version int64, err error) {
	err = s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		counts, err := t.counts(project)
		if err != nil {
			return err
		}
		if counts[review.Confirmed] == 0 {
			return fault.New(fault.Conflict, "nothing-to-learn", "no record is confirmed yet, so there is nothing to train on")
		}
		version, err = t.startTraining(a, project)
		return err
	})
	return version, err
}

// An Agreed is a confirmed record with its result.
type Agreed struct {
	ID     int64
	Record record.Record
	Result review.Result
}

// A TrainingSet is what a job trains on.
type TrainingSet struct {
	// Records has the latest decision first.
	Records []Agreed
	// Done says that an earlier run of the job has saved its version.
	Done bool
	// Removals goes back to SaveModel.
	Removals int64
}

// TrainingRecords returns what a job trains on.
func (s *Store) TrainingRecords(ctx context.Context, job TrainJob) (set TrainingSet, err error) {
	err = s.read(ctx, func(t *tx) error {
		if err := t.row(`SELECT EXISTS (SELECT 1 FROM models WHERE project_id = $1 AND version = $2), removals FROM projects WHERE id = $1`,
			job.Project, job.Version).scan(&set.Done, &set.Removals); err != nil || set.Done {
			return err
		}
		// A flagged record probably leaves an identifier unmarked, and would teach the model to miss it.
		latest, err := list(t, integer,
			`SELECT r.id FROM records r JOIN decisions d ON d.record_id = r.id
			WHERE r.project_id = $1 AND r.state = 'confirmed' AND NOT EXISTS (SELECT 1 FROM flags WHERE record_id = r.id AND NOT dismissed)
			ORDER BY d.decided_at DESC, r.id DESC LIMIT $2`, job.Project, trainingRecords)
		if err != nil {
			return err
		}
		size := 0
		for _, id := range latest {
			agreed := Agreed{ID: id}
			if err := t.row(`SELECT c.body, d.result FROM contents c JOIN decisions d ON d.record_id = c.record_id WHERE c.record_id = $1`,
				id).scan(asJSON(&agreed.Record), asJSON(&agreed.Result)); err != nil {
				return err
			}
			set.Records = append(set.Records, agreed)
			if size += agreed.Record.Size(); size > trainingBytes {
				break
			}
		}
		return nil
	})
	return set, err
}

// A Trained is the outcome of a TrainJob.
type Trained struct {
	Records int
	// Baseline is the version that the gate compared it with.
	Baseline int64
	// Report's misses give a record's ID and the number of its field.
	Report  learning.Report
	Weights []byte
	// Removals is that of the TrainingSet.
	Removals int64
}

// ErrRecordsRemoved says that training must begin again, as it may have read records that are erased.
var ErrRecordsRemoved = errors.New("records were removed during training")

// SaveModel keeps a version. An accepted one goes live, unless a person has chosen
// the live version since training was asked for.
func (s *Store) SaveModel(ctx context.Context, job TrainJob, trained Trained) error {
	return s.writeIn(ctx, job.Project, func(t *tx) error {
		var choices, removals int64
		if err := t.row(`SELECT model_choices, removals FROM projects WHERE id = $1`, job.Project).scan(&choices, &removals); err != nil {
			return err
		}
		if removals != trained.Removals {
			return ErrRecordsRemoved
		}
		added, err := t.changed(`INSERT INTO models (project_id, version, created_at, records, baseline, accepted, report, weights)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING`,
			job.Project, job.Version, t.now, trained.Records, trained.Baseline, trained.Report.Accepted, asJSON(trained.Report), trained.Weights)
		if err != nil || added == 0 {
			return err
		}
		if trained.Report.Accepted && choices == job.Choices {
			if err := t.makeLive(Local, job.Project, job.Version); err != nil {
				return err
			}
		}
		return t.trainIfDue(job.Project)
	})
}
