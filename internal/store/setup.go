package store

import (
	"context"

	"nanashi/internal/lang/lexicon"
)

// A Setup is all that a project's detector and table are built from.
type Setup struct {
	Revision               int64
	Table                  Table
	Protected, Identifiers []lexicon.Entry
	// Readable has the DoubtKey of each doubtful string that a manager left readable.
	Readable map[string]bool
}

// Revision returns a number that rises whenever a project's Setup changes.
func (s *Store) Revision(ctx context.Context, project int64) (revision int64, err error) {
	err = s.read(ctx, func(t *tx) error {
		return t.row(`SELECT revision FROM projects WHERE id = $1`, project).scan(&revision)
	})
	return revision, err
}

// Setup reads a project's dictionaries and current table, for the machine's own use.
func (s *Store) Setup(ctx context.Context, project int64) (setup Setup, err error) {
	err = s.read(ctx, func(t *tx) error {
		if err := t.row(`SELECT revision FROM projects WHERE id = $1`, project).scan(&setup.Revision); err != nil {
			return err
		}
		if setup.Table, err = t.tableInUse(project); err != nil {
			return err
		}
		if setup.Protected, err = t.termEntries(project, Protected); err != nil {
			return err
		}
		if setup.Readable, err = t.readableKeys(project); err != nil {
			return err
		}
		setup.Identifiers, err = t.termEntries(project, Identifiers)
		return err
	})
	return setup, err
}

// reviseSetup tells the caches of every process that the project's Setup has changed.
func (t *tx) reviseSetup(a Actor, project int64, action, detail string) error {
	t.exec(`UPDATE projects SET revision = revision + 1 WHERE id = $1`, project)
	return t.audit(a, action, project, 0, detail)
}
