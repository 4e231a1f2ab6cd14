package store

import (
	"context"
	"strconv"

	"nanashi/internal/fault"
)

// heldAlone selects the records that import $1 holds, and no other.
const heldAlone = `SELECT h.record_id FROM holdings h WHERE h.import_id = $1
	AND NOT EXISTS (SELECT 1 FROM holdings other WHERE other.record_id = h.record_id AND other.import_id <> $1)`

// A Loss is what goes with some records.
type Loss struct {
	Records int `json:"records"`
	// Reviewed counts the records that somebody has worked on.
	Reviewed int `json:"reviewed"`
	// Models counts the trained versions that may have learned from them.
	Models int `json:"models"`
	// taughtFrom is when the first of them was confirmed, or 0.
	taughtFrom int64
}

// An Undoing says what undoing an import takes away.
type Undoing struct {
	Loss
	// Staying counts the import's records that another import holds too.
	Staying int `json:"staying"`
}

// PreviewUndo counts what UndoImport would remove.
func (s *Store) PreviewUndo(ctx context.Context, a Actor, project, id int64) (Undoing, error) {
	return valueAs(ctx, s, a, project, Manager, func(t *tx) (Undoing, error) { return t.undoing(project, id) })
}

func (t *tx) undoing(project, id int64) (u Undoing, err error) {
	if err := t.row(`SELECT (SELECT COUNT(*) FROM holdings WHERE import_id = $1) FROM imports WHERE id = $1 AND project_id = $2`, id, project).scan(&u.Staying); err != nil {
		return u, err
	}
	records, err := list(t, integer, heldAlone, id)
	if err == nil {
		u.Loss, err = t.lossOf(project, records)
	}
	u.Staying -= u.Records
	return u, err
}

// UndoImport removes an import, its choices, the records that no other import
// held, and what was derived from them. It returns how many records it removed,
// and refuses to lose people's work unless told to discard it.
func (s *Store) UndoImport(ctx context.Context, a Actor, project, id int64, discardReviews bool) (removed int64, err error) {
	err = s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		u, err := t.undoing(project, id)
		if err != nil {
			return err
		}
		if u.Reviewed > 0 && !discardReviews {
			return fault.New(fault.Conflict, "has-reviews", "undoing import %d would lose the review work on %d of its records, and %d of the project's trained models", id, u.Reviewed, u.Models)
		}
		if removed, err = t.removeImport(project, id); err != nil {
			return err
		}
		if err := t.forgetRemoved(project, u.Loss); err != nil {
			return err
		}
		return t.audit(a, "undo-import", project, 0, strconv.FormatInt(id, 10))
	})
	if err == nil {
		_, err = s.Scrub(ctx)
	}
	return removed, err
}

// lossOf takes the time of a record's first confirmation from the log, since a decision keeps only the last.
func (t *tx) lossOf(project int64, records []int64) (Loss, error) {
	loss := Loss{Records: len(records)}
	err := eachGiven(t, givenKeys(records), integer, func(confirmed int64) error {
		if loss.Reviewed++; confirmed != 0 && (loss.taughtFrom == 0 || confirmed < loss.taughtFrom) {
			loss.taughtFrom = confirmed
		}
		return nil
	}, `SELECT COALESCE((SELECT MIN(at) FROM audit WHERE record_id = given_key AND action || '' = 'confirm'), 0) FROM given
		WHERE EXISTS (SELECT 1 FROM decisions WHERE record_id = given_key)
		OR EXISTS (SELECT 1 FROM reviews WHERE record_id = given_key AND (touched OR first_at IS NOT NULL))`)
	if err == nil && loss.taughtFrom != 0 {
		err = t.row(`SELECT COUNT(*) FROM models WHERE `+taughtModels, project, loss.taughtFrom).scan(&loss.Models)
	}
	return loss, err
}

// forgetRemoved follows the deletion of records.
func (t *tx) forgetRemoved(project int64, loss Loss) error {
	t.exec(`DELETE FROM id_numbers WHERE project_id = $1 AND number IN (SELECT number FROM id_numbers WHERE project_id = $1
		EXCEPT SELECT u.number FROM id_uses u JOIN records r ON r.id = u.record_id WHERE r.project_id = $1)`, project)
	if err := t.dropTaskResults(project); err != nil {
		return err
	}
	if err := t.enqueueLearnJob(project); err != nil {
		return err
	}
	if t.needScrub(); loss.taughtFrom == 0 {
		return nil
	}
	return t.destroyModels(project, loss.taughtFrom)
}

func (t *tx) removeImport(project, id int64) (removed int64, err error) {
	t.reviseSubjects(project)
	t.exec(`INSERT INTO stale_subjects (project_id, subject)
		SELECT DISTINCT project_id, subject FROM records WHERE subject <> '' AND id IN (`+heldAlone+`) ON CONFLICT DO NOTHING`, id)
	if removed, err = t.changed(`DELETE FROM records WHERE id IN (`+heldAlone+`)`, id); err != nil {
		return 0, err
	}
	if err := t.handOverSharedRows(id); err != nil {
		return 0, err
	}
	// The source of a file that another import has only begun is that import's to finish.
	t.dropEmptySources(`project_id = $1 AND id NOT IN (SELECT source_id FROM import_files WHERE import_id <> $2)`, project, id)
	// A record that stays keeps its file, whose columns its spans are counted in.
	t.exec(`UPDATE sources SET import_id = (SELECT MIN(h.import_id) FROM records r JOIN holdings h ON h.record_id = r.id
		WHERE r.source_id = sources.id AND h.import_id <> $1) WHERE import_id = $1`, id)
	t.exec(`DELETE FROM imports WHERE id = $1`, id)
	w := t.recordWriter(project)
	for stale := 1; stale > 0; {
		if stale, err = w.relearn(BatchRecords); err != nil {
			return 0, err
		}
	}
	return removed, t.rememberEncoding(project)
}
