package store

import "context"

const dismissedFlags = ` FROM flags WHERE project_id = $1 AND dismissed = TRUE AND (SELECT state FROM records WHERE id = record_id) = 'confirmed'`

// DismissedFlags returns a page of the occurrences that a manager dismissed, or a reviewer saw and left.
func (s *Store) DismissedFlags(ctx context.Context, a Actor, project, after int64) (FlagPage, error) {
	return s.flagPage(ctx, a, project, after, dismissedFlags)
}

// RestoreFlag takes back a dismissal or, with everywhere, all for the same string. The records are
// checked again, since the string may have been marked or forgotten meanwhile.
func (s *Store) RestoreFlag(ctx context.Context, a Actor, project, id int64, everywhere bool) error {
	return s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		records, err := t.changeFlags(`dismissed = FALSE, shown_to = NULL`, dismissedFlags, project, id, everywhere)
		if err != nil {
			return err
		}
		for _, id := range records {
			t.exec(`INSERT INTO unchecked_records (record_id, project_id) VALUES ($1, $2) ON CONFLICT DO NOTHING`, id, project)
			t.audit(a, "restore-flag", project, id, "")
		}
		return t.enqueueLearnJob(project)
	})
}
