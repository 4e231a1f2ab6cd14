package store

import (
	"context"

	"github.com/riverqueue/river"
)

// A RefreshJob examines with a new live model a batch of the records from First to
// Last that nobody has opened, and leaves the rest to another such job.
type RefreshJob struct {
	Project int64 `json:"project"`
	Model   int64 `json:"model"`
	First   int64 `json:"first"`
	Last    int64 `json:"last"`
}

// Kind names the job for River.
func (RefreshJob) Kind() string { return "refresh" }

// refreshRecords is small, so that neither a new import nor a reviewer's write waits long.
const refreshRecords = 50

// unopened is true of a record r that waits and that nobody has been shown for review.
const unopened = `r.state = 'pending' AND NOT EXISTS (SELECT 1 FROM reviews WHERE record_id = r.id)
	AND NOT EXISTS (SELECT 1 FROM decisions WHERE record_id = r.id)`

func (t *tx) refresh(job RefreshJob) error {
	const lowest = 4
	// On its way into PostgreSQL, a larger number is rounded to one that no int64 holds.
	job.Last = min(job.Last, 1<<53-1)
	return t.enqueue(job, river.InsertOpts{Queue: DetectQueue, Priority: lowest})
}

// refreshOutdated catches records whose detection began before the live model changed.
func (t *tx) refreshOutdated(project int64, batch []Examination) error {
	live, err := t.liveModel(project)
	if err != nil || len(batch) == 0 || batch[0].Model == live {
		return err
	}
	return t.refresh(RefreshJob{Project: project, Model: live, First: batch[0].id, Last: batch[len(batch)-1].id})
}

// Outdated returns a job's next batch.
func (s *Store) Outdated(ctx context.Context, job RefreshJob) ([]Examination, error) {
	return value(ctx, s, func(t *tx) ([]Examination, error) {
		return list(t, func(e *Examination) []any { return []any{&e.id, &e.revision, asJSON(&e.Record)} },
			`SELECT r.id, c.revision, c.body FROM records r JOIN contents c ON c.record_id = r.id
			WHERE r.project_id = $1 AND r.id BETWEEN $3 AND $4 AND r.model <> $2 AND `+unopened+` ORDER BY r.id LIMIT $5`,
			job.Project, job.Model, job.First, job.Last, refreshRecords)
	})
}

// SaveRefreshed replaces the findings of the records that are still unopened, and
// queues the job's remainder. It does neither if another model has gone live.
func (s *Store) SaveRefreshed(ctx context.Context, job RefreshJob, batch []Examination) error {
	ready, err := s.readyToSave(batch)
	if err != nil {
		return err
	}
	return s.writeIn(ctx, job.Project, func(t *tx) error {
		if live, err := t.liveModel(job.Project); err != nil || live != job.Model {
			return err
		}
		w := t.recordWriter(job.Project)
		// What only the old model knew of a subject goes last, so that each subject is gathered once.
		if len(batch) == 0 {
			if stale, err := w.relearn(refreshRecords); err != nil || stale == 0 {
				return err
			}
		}
		saved, err := w.saveFindings(ready, `findings IS NOT NULL AND (SELECT `+unopened+` FROM records r WHERE r.id = given_id)`)
		if err != nil {
			return err
		}
		for _, e := range saved {
			w.markStale(e.Record.Subject)
		}
		if err := w.finish(); err != nil {
			return err
		}
		if len(batch) > 0 {
			job.First = batch[len(batch)-1].id + 1
		}
		return t.refresh(job)
	})
}
