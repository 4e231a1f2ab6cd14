package store

import (
	"context"
	"slices"

	"nanashi/internal/workbench/review"
)

// Records visits the project's records in the order of import: those of one
// state, or all if it is empty.
func (v *View) Records(state review.State, visit func(Stored) error) error {
	return viewEach(v, storedInto, visit, `SELECT `+storedColumns+storedTables+`WHERE r.project_id = $1 AND ($2 = '' OR r.state = $2) ORDER BY r.id`, v.project, state)
}

// A Preset is what a record's review is to start from.
type Preset struct {
	Record int64
	Result review.Result
}

const presetsPerWrite = 500

// SetPresets gives pending records their presets, except those that a person has
// edited or once decided. It returns the records that took theirs.
func (s *Store) SetPresets(ctx context.Context, a Actor, project int64, presets []Preset) (set []int64, err error) {
	for part := range slices.Chunk(presets, presetsPerWrite) {
		err := s.writeAs(ctx, a, project, Manager, func(t *tx) error {
			for _, p := range part {
				taken, err := t.setPreset(a, project, p)
				if err != nil {
					return err
				}
				if taken {
					set = append(set, p.Record)
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return set, nil
}

func (t *tx) setPreset(a Actor, project int64, p Preset) (bool, error) {
	changed, err := t.changed(`UPDATE contents SET preset = $3 WHERE record_id = $2
		AND EXISTS (SELECT 1 FROM records WHERE id = $2 AND project_id = $1 AND state = 'pending')
		AND NOT EXISTS (SELECT 1 FROM decisions WHERE record_id = $2)
		AND NOT EXISTS (SELECT 1 FROM reviews WHERE record_id = $2 AND touched)`, project, p.Record, asJSON(p.Result))
	if err != nil || changed == 0 {
		return false, err
	}
	// An untouched draft starts afresh on opening once its lease is over.
	t.exec(`UPDATE reviews SET leased_until = 0 WHERE record_id = $1`, p.Record)
	return true, t.audit(a, "import-labels", project, p.Record, "")
}
