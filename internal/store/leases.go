package store

import "context"

// LeaveRecord frees a record that the actor has open, for the others. One that they have
// begun to correct stays theirs unless they skipped it. Their draft is kept either way.
func (s *Store) LeaveRecord(ctx context.Context, a Actor, project, id int64, skipped bool) error {
	return s.writeAs(ctx, a, project, Reviewer, func(t *tx) error {
		if err := t.row(`SELECT id FROM records WHERE id = $1 AND project_id = $2`, id, project).scan(new(int64)); err != nil {
			return err
		}
		return t.exec(`UPDATE reviews SET leased_until = 0 WHERE record_id = $1 AND user_id = $2 AND ($3 OR NOT touched)`, id, a.UserID, skipped)
	})
}
