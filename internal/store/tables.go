package store

import (
	"context"

	"nanashi/internal/fault"
)

// A Table is a replacement table as it is written.
type Table struct {
	Name    string `json:"name"`
	Source  string `json:"source"`
	Builtin bool   `json:"builtin"`
}

// OwnTables lists the tables that a project has saved.
func (s *Store) OwnTables(ctx context.Context, a Actor, project int64) ([]Table, error) {
	return valueAs(ctx, s, a, project, Reviewer, func(t *tx) ([]Table, error) { return t.ownTables(project) })
}

func (t *tx) ownTables(project int64) ([]Table, error) {
	return list(t, func(table *Table) []any { return []any{&table.Name, &table.Source} },
		`SELECT name, source FROM replacement_tables WHERE project_id = $1 ORDER BY name`, project)
}

// SaveTable adds a table to a project, or replaces the one of that name.
func (s *Store) SaveTable(ctx context.Context, a Actor, project int64, table Table) error {
	return s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		t.exec(`INSERT INTO replacement_tables (project_id, name, source) VALUES ($1, $2, $3)
			ON CONFLICT (project_id, name) DO UPDATE SET source = excluded.source`, project, table.Name, table.Source)
		return t.reviseSetup(a, project, "save-table", "")
	})
}

// UseTable makes a table the project's. It must be saved, unless it is built in.
func (s *Store) UseTable(ctx context.Context, a Actor, project int64, name string, builtin bool) error {
	return s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		if err := t.row(`SELECT 1 WHERE $3 OR EXISTS (SELECT 1 FROM replacement_tables WHERE project_id = $1 AND name = $2)`, project, name, builtin).scan(new(int64)); err != nil {
			return err
		}
		t.exec(`UPDATE projects SET table_name = $2 WHERE id = $1`, project, name)
		return t.reviseSetup(a, project, "use-table", "")
	})
}

// DeleteTable removes a saved table that is not in use.
func (s *Store) DeleteTable(ctx context.Context, a Actor, project int64, name string) error {
	return s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		var current string
		if err := t.row(`SELECT table_name FROM projects WHERE id = $1`, project).scan(&current); err != nil {
			return err
		}
		if name == current {
			return fault.New(fault.Conflict, "table-in-use", "the project uses this table: choose another first")
		}
		if err := t.row(`DELETE FROM replacement_tables WHERE project_id = $1 AND name = $2 RETURNING name`, project, name).scan(&name); err != nil {
			return err
		}
		return t.audit(a, "delete-table", project, 0, "")
	})
}

// tableInUse has no source for a built-in table.
func (t *tx) tableInUse(project int64) (table Table, err error) {
	err = t.row(`SELECT p.table_name, COALESCE(r.source, ''), r.name IS NULL FROM projects p
		LEFT JOIN replacement_tables r ON r.project_id = p.id AND r.name = p.table_name WHERE p.id = $1`, project).scan(&table.Name, &table.Source, &table.Builtin)
	return table, err
}

// TableInUse returns the project's table, of which the source is left out if it is built in.
func (v *View) TableInUse() (Table, error) { return v.t.tableInUse(v.project) }
