package store

import (
	"context"

	"github.com/riverqueue/river"

	"nanashi/internal/record"
)

// A DoubtJob counts the doubtful strings of a project's unopened records.
type DoubtJob struct {
	Project int64 `json:"project"`
}

// Kind names the job for River.
func (DoubtJob) Kind() string { return "doubts" }

// A DoubtCount says how far the latest count has come.
type DoubtCount struct {
	Running bool `json:"running"`
	// Records counts the unopened records that it has read.
	Records int `json:"records"`
	// CountedAt is 0 until a count has ended.
	CountedAt int64 `json:"countedAt"`
}

func (t *tx) doubtCount(project int64) (c DoubtCount, err error) {
	err = t.row(`SELECT COALESCE(MAX(records), 0), COALESCE(MAX(counted_at), 0), EXISTS (SELECT 1 FROM river_job WHERE kind = $2
		AND state IN ('available', 'running', 'retryable', 'scheduled') AND CAST(args ->> 'project' AS BIGINT) = $1)
		FROM doubt_counts WHERE project_id = $1`, project, DoubtJob{}.Kind()).scan(&c.Records, &c.CountedAt, &c.Running)
	return c, err
}

// DoubtCount is for a manager.
func (s *Store) DoubtCount(ctx context.Context, a Actor, project int64) (DoubtCount, error) {
	return valueAs(ctx, s, a, project, Manager, func(t *tx) (DoubtCount, error) { return t.doubtCount(project) })
}

// CountDoubts queues a count, unless one is under way.
func (s *Store) CountDoubts(ctx context.Context, a Actor, project int64) error {
	return s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		if count, err := t.doubtCount(project); err != nil || count.Running {
			return err
		}
		t.exec(`INSERT INTO doubt_counts (project_id, records, counted_at) VALUES ($1, 0, 0) ON CONFLICT (project_id) DO UPDATE SET records = 0`, project)
		if err := t.enqueue(DoubtJob{project}, river.InsertOpts{Queue: TrainQueue}); err != nil {
			return err
		}
		return t.audit(a, "count-doubts", project, 0, "")
	})
}

// Unopened returns the next records that nobody has opened and whose review will start from the
// machine's candidates, with what is known of their subjects. It reads nobody's work.
func (s *Store) Unopened(ctx context.Context, project, after int64) (batch []Stored, known map[string][]record.Value, err error) {
	const atOnce = 500
	known = map[string][]record.Value{}
	err = s.read(ctx, func(t *tx) error {
		batch, err = list(t, func(s *Stored) []any { return []any{&s.ID, asJSON(&s.Record), asJSON(&s.Findings)} },
			`SELECT r.id, c.body, c.findings FROM records r JOIN contents c ON c.record_id = r.id
			WHERE r.project_id = $1 AND r.id > $2 AND c.preset IS NULL AND c.findings IS NOT NULL AND `+unopened+` ORDER BY r.id LIMIT $3`, project, after, atOnce)
		for i := 0; i < len(batch) && err == nil; i++ {
			if subject := batch[i].Record.Subject; subject != "" && known[subject] == nil {
				known[subject], err = t.knownForExamination(project, subject)
			}
		}
		return err
	})
	return batch, known, err
}

// NoteDoubtProgress stores how many records a count has read.
func (s *Store) NoteDoubtProgress(ctx context.Context, project int64, records int) error {
	return s.writeIn(ctx, project, func(t *tx) error {
		return t.exec(`UPDATE doubt_counts SET records = $2 WHERE project_id = $1`, project, records)
	})
}

// A DoubtTally is what a count found of one string.
type DoubtTally struct {
	// Key is its DoubtKey.
	Key string
	// Records counts those that it is doubted in, and Marked those of them in which it is a candidate.
	Records, Marked int
	// Candidates and NearMisses are some of its places, each in another record.
	Candidates, NearMisses []Place
}

// SaveDoubts replaces a project's list. It leaves out the places whose records have gone meanwhile.
func (s *Store) SaveDoubts(ctx context.Context, project int64, tallies []*DoubtTally) error {
	const columns = `number, record_id, field, span_start, span_end, label, is_marked, term_key, records, marked`
	g := given{columns: columns}
	for i, tally := range tallies {
		for isMarked, places := range [][]Place{tally.NearMisses, tally.Candidates} {
			for _, p := range places {
				g.add(i+1, p.Record, p.Field, p.Span.Start, p.Span.End, p.Span.Label, isMarked, tally.Key, tally.Records, tally.Marked)
			}
		}
	}
	return s.writeIn(ctx, project, func(t *tx) error {
		t.exec(`DELETE FROM doubts WHERE project_id = $1`, project)
		t.execGiven(g, `INSERT INTO doubts (project_id, `+columns+`) SELECT CAST($1 AS BIGINT), `+columns+` FROM given
			WHERE EXISTS (SELECT 1 FROM records WHERE id = given.record_id)`, project)
		return t.exec(`UPDATE doubt_counts SET counted_at = $2 WHERE project_id = $1`, project, t.now)
	})
}
