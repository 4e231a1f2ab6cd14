package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"

	"github.com/riverqueue/river"

	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/text"
	"nanashi/internal/workbench/learning"
	"nanashi/internal/workbench/review"
)

// LearnQueue has one worker, so that the confirmations during a scan share the next.
const LearnQueue = "lessons"

// A LearnJob seeks a project's new learned terms in its records.
type LearnJob struct {
	Project int64 `json:"project"`
}

// Kind names the job for River.
func (LearnJob) Kind() string { return "lessons" }

func (t *tx) enqueueLearnJob(project int64) error {
	first, err := t.changed(`UPDATE projects SET lessons_queued = TRUE WHERE id = $1 AND NOT lessons_queued`, project)
	if err != nil || first == 0 {
		return err
	}
	return t.enqueue(LearnJob{project}, river.InsertOpts{Queue: LearnQueue})
}

// BeginLearnJob makes whatever happens from now on enqueue another.
func (s *Store) BeginLearnJob(ctx context.Context, job LearnJob) error {
	return s.writeIn(ctx, job.Project, func(t *tx) error {
		t.keepsSweep = true
		return t.exec(`UPDATE projects SET lessons_queued = FALSE WHERE id = $1`, job.Project)
	})
}

// takeLearnedTerms stores what a decision teaches, in the transaction that confirms it,
// so that the next record has it.
func (t *tx) takeLearnedTerms(project, id int64) error {
	var rec record.Record
	var result review.Result
	if err := t.row(`SELECT c.body, d.result FROM contents c JOIN decisions d ON d.record_id = c.record_id WHERE c.record_id = $1`, id).
		scan(asJSON(&rec), asJSON(&result)); err != nil {
		return err
	}
	if err := t.dropUntaught(id, rec, result); err != nil {
		return err
	}
	settings, err := t.settings(project)
	if err != nil {
		return err
	}
	proposals, err := t.proposals(id, `(touched OR submitted_at IS NOT NULL)`)
	if err != nil {
		return err
	}
	if err := t.noteSeen(project, id, result); err != nil {
		return err
	}
	if settings.Learning {
		for _, candidates := range proposals {
			for _, e := range learning.LearnedTerms(rec, candidates, result) {
				if err := t.addLearnedTerm(project, id, e); err != nil {
					return err
				}
			}
		}
	}
	// A project that has learned nothing needs no job.
	due, err := t.changed(`INSERT INTO unchecked_records (record_id, project_id)
		SELECT $2, id FROM projects WHERE id = $1 AND (lessons_added > 0 OR EXISTS (SELECT 1 FROM lessons WHERE project_id = $1))
		ON CONFLICT (record_id) DO UPDATE SET project_id = excluded.project_id`, project, id)
	if err != nil || due == 0 {
		return err
	}
	return t.enqueueLearnJob(project)
}

// proposals returns the candidates of a record's reviews that meet a condition.
func (t *tx) proposals(id int64, condition string) ([]review.Result, error) {
	return list(t, func(r *review.Result) []any { return []any{asJSON(r)} },
		`SELECT candidates FROM reviews WHERE record_id = $1 AND `+condition+` ORDER BY user_id`, id)
}

func dictionaryOf(label record.Label) Dictionary {
	if label.IsProtected() {
		return Protected
	}
	return Identifiers
}

// dropUntaught takes back what an earlier decision on a record taught and this one lacks.
func (t *tx) dropUntaught(id int64, rec record.Record, result review.Result) error {
	taught, err := list(t, termColumns, `SELECT l.id, l.term_key, l.label FROM lesson_sources s JOIN lessons l ON l.id = s.lesson_id WHERE s.record_id = $1`, id)
	if err != nil || len(taught) == 0 {
		return err
	}
	marked := map[lexicon.Entry]bool{}
	for _, e := range learning.LearnedTerms(rec, review.Result{}, result) {
		marked[lexicon.Entry{Term: termKey(e.Term), Label: e.Label}] = true
	}
	for _, learnedTerm := range taught {
		if !marked[lexicon.Entry{Term: learnedTerm.Term, Label: learnedTerm.Label}] {
			t.exec(`DELETE FROM lesson_sources WHERE record_id = $1 AND lesson_id = $2`, id, learnedTerm.ID)
		}
	}
	return nil
}

func refusalOf(key string) string {
	digest := sha256.Sum256([]byte(key))
	return hex.EncodeToString(digest[:])
}

// addLearnedTerm puts an identifier to use at once. A protected term must be checked first.
func (t *tx) addLearnedTerm(project, source int64, e lexicon.Entry) error {
	d, key := dictionaryOf(e.Label), termKey(e.Term)
	var needless bool
	err := t.row(`SELECT $2 = 'protected' AND (EXISTS (SELECT 1 FROM refused_terms WHERE project_id = $1 AND digest = $4)
		OR EXISTS (SELECT 1 FROM terms WHERE project_id = $1 AND dictionary = $2 AND term_key = $3))`, project, d, key, refusalOf(key)).scan(&needless)
	if err != nil || needless {
		return err
	}
	var id, serial int64
	if err := t.row(`INSERT INTO lessons (project_id, dictionary, term, term_key, label) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (project_id, dictionary, term_key) DO UPDATE SET term_key = excluded.term_key RETURNING id, serial`,
		project, d, e.Term, key, e.Label).scan(&id, &serial); err != nil {
		return err
	}
	if d == Identifiers && serial == 0 {
		if err := t.useLearnedTerm(project, id); err != nil {
			return err
		}
	}
	return t.exec(`INSERT INTO lesson_sources (record_id, lesson_id) VALUES ($1, $2) ON CONFLICT DO NOTHING`, source, id)
}

func (t *tx) useLearnedTerm(project, id int64) error {
	var serial int64
	if err := t.row(`UPDATE projects SET lessons_added = lessons_added + 1 WHERE id = $1 RETURNING lessons_added`, project).scan(&serial); err != nil {
		return err
	}
	return t.exec(`UPDATE lessons SET serial = $2, risks = NULL WHERE id = $1`, id, serial)
}

// A LearnMark says how far a cache has followed a project's learned terms. The zero value has none.
type LearnMark struct {
	added, dropped int64
	learning       bool
}

// LearnedTermsSince returns the learned terms in use that came after mark or, with anew set, all of
// them. None is in use while the project's learning is off.
func (s *Store) LearnedTermsSince(ctx context.Context, project int64, mark LearnMark) (entries []lexicon.Entry, anew bool, now LearnMark, err error) {
	err = s.read(ctx, func(t *tx) error {
		settings, err := t.settings(project)
		if now.learning = settings.Learning; err != nil || !now.learning {
			anew = mark.learning
			return err
		}
		if err := t.row(`SELECT lessons_added, lessons_dropped FROM projects WHERE id = $1`, project).scan(&now.added, &now.dropped); err != nil || now == mark {
			return err
		}
		if anew = now.dropped != mark.dropped; anew {
			mark.added = 0
		}
		entries, err = list(t, func(e *lexicon.Entry) []any { return []any{&e.Term, &e.Label} },
			`SELECT term, label FROM lessons WHERE project_id = $1 AND serial > $2 ORDER BY serial`, project, mark.added)
		return err
	})
	return entries, anew, now, err
}

// SearchLearnedTerms returns a page of the learned terms in use that contain query.
func (s *Store) SearchLearnedTerms(ctx context.Context, a Actor, project int64, query string, after int64) (page TermPage, err error) {
	const matching = ` FROM lessons WHERE project_id = $1 AND serial > 0 AND REPLACE(term_key, ' ', '') LIKE $2 ESCAPE '\'`
	pattern := "%" + termPattern.Replace(text.Key(query)) + "%"
	err = s.readAs(ctx, a, project, Reviewer, func(t *tx) error {
		if err := t.row(`SELECT COUNT(*)`+matching, project, pattern).scan(&page.Total); err != nil {
			return err
		}
		page.Terms, err = list(t, termColumns, `SELECT id, term, label`+matching+` AND ($3 = 0 OR id < $3) ORDER BY id DESC LIMIT $4`,
			project, pattern, after, termsPerPage+1)
		return err
	})
	if len(page.Terms) > termsPerPage {
		page.Terms, page.After = page.Terms[:termsPerPage], page.Terms[termsPerPage-1].ID
	}
	if err != nil || len(page.Terms) == 0 {
		return page, err
	}
	return page, s.writeUnlocked(ctx, func(t *tx) error { return t.audit(a, "list-lessons", project, 0, "") })
}

// RemoveLearnedTerm forgets a learned term, or rejects a waiting one. A protected term is never
// learned again, while an identifier is once somebody adds it again.
func (s *Store) RemoveLearnedTerm(ctx context.Context, a Actor, project, id int64) error {
	return s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		var d Dictionary
		var key string
		err := t.row(`DELETE FROM lessons WHERE project_id = $1 AND id = $2 RETURNING dictionary, term_key`, project, id).scan(&d, &key)
		switch {
		case errors.Is(err, errNotFound):
			return nil // It went with its record, or a colleague was faster.
		case err == nil && d == Protected:
			err = t.exec(`INSERT INTO refused_terms (project_id, digest) VALUES ($1, $2) ON CONFLICT DO NOTHING`, project, refusalOf(key))
		}
		if err != nil {
			return err
		}
		if err := t.enqueueLearnJob(project); err != nil {
			return err
		}
		return t.audit(a, "remove-lesson", project, 0, string(d))
	})
}
