package store

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

// A schemaTable is a table of the migrations, as the database describes it.
type schemaTable struct {
	name    string
	columns []schemaColumn
	// identity is the column that the database numbers, if any.
	identity string
	// parents are the other tables that it refers to.
	parents []string
}

type schemaColumn struct{ name, declared string }

// holder reads the column as the type that both databases take for it. SQLite
// alone would also hand over a number as a boolean, or text as bytes.
func (c schemaColumn) holder() any {
	switch c.declared {
	case "BOOLEAN":
		return new(sql.Null[bool])
	case "TEXT":
		return new(sql.Null[string])
	case "BLOB":
		return new(sql.Null[[]byte])
	}
	return new(sql.Null[any])
}

func quoted(name string) string { return `"` + name + `"` }

// notOfLibraries leaves out the tables in which SQLite, goose and River keep their own state.
func notOfLibraries(name string) string {
	return fmt.Sprintf(`%[1]s NOT LIKE 'sqlite%%' AND %[1]s NOT LIKE 'goose%%' AND %[1]s NOT LIKE 'river%%'`, name)
}

// sharedSchema returns the tables, each after those that it refers to. It fails if a
// column is in one of the databases only, whose values a copy would lose.
func sharedSchema(lite, postgres *tx) ([]schemaTable, error) {
	tables, err := sqliteSchema(lite)
	if err != nil {
		return nil, err
	}
	unmatched, err := list(postgres, textColumn, `SELECT table_name || '.' || column_name FROM information_schema.columns
		JOIN information_schema.tables USING (table_catalog, table_schema, table_name)
		WHERE table_schema = current_schema() AND table_type = 'BASE TABLE' AND is_generated = 'NEVER' AND `+notOfLibraries("table_name"))
	if err != nil {
		return nil, err
	}
	for _, table := range tables {
		for _, c := range table.columns {
			if i := slices.Index(unmatched, table.name+"."+c.name); i >= 0 {
				unmatched = slices.Delete(unmatched, i, i+1)
			} else {
				unmatched = append(unmatched, table.name+"."+c.name)
			}
		}
	}
	if len(unmatched) > 0 {
		return nil, fmt.Errorf("SQLite and PostgreSQL differ in the columns %s", strings.Join(unmatched, ", "))
	}
	return parentsFirst(tables)
}

func sqliteSchema(t *tx) ([]schemaTable, error) {
	tables, err := list(t, func(table *schemaTable) []any { return []any{&table.name, &table.identity} },
		`SELECT s.name, CASE WHEN s.sql LIKE '%AUTOINCREMENT%' THEN (SELECT name FROM pragma_table_info(s.name) WHERE pk = 1) ELSE '' END
		FROM sqlite_schema s WHERE s.type = 'table' AND `+notOfLibraries("s.name")+` ORDER BY s.name`)
	for i := 0; i < len(tables) && err == nil; i++ {
		table := &tables[i]
		table.columns, err = list(t, func(c *schemaColumn) []any { return []any{&c.name, &c.declared} }, `SELECT name, type FROM pragma_table_info($1)`, table.name)
		if err == nil {
			table.parents, err = list(t, textColumn, `SELECT "table" FROM pragma_foreign_key_list($1) WHERE "table" <> $1`, table.name)
		}
	}
	return tables, err
}

func parentsFirst(waiting []schemaTable) (ordered []schemaTable, err error) {
	for len(waiting) > 0 {
		next := slices.IndexFunc(waiting, func(table schemaTable) bool {
			return !slices.ContainsFunc(waiting, func(other schemaTable) bool { return slices.Contains(table.parents, other.name) })
		})
		if next < 0 {
			return nil, fmt.Errorf("the table %s depends on a circle of references", waiting[0].name)
		}
		ordered = append(ordered, waiting[next])
		waiting = slices.Delete(waiting, next, next+1)
	}
	return ordered, nil
}

// lastIdentity returns the highest number ever given, whose row may be gone. The
// audit log and earlier releases still name it.
func (t *tx) lastIdentity(table schemaTable) (last int64, err error) {
	given := `SELECT seq FROM sqlite_sequence WHERE name = '` + table.name + `'`
	if t.postgres {
		var sequence string
		if err := t.row(`SELECT pg_get_serial_sequence($1, $2)`, quoted(table.name), table.identity).scan(&sequence); err != nil {
			return 0, err
		}
		given = `SELECT CASE WHEN is_called THEN last_value ELSE last_value - 1 END FROM ` + sequence
	}
	err = t.row(`SELECT COALESCE(MAX(n), 0) FROM (SELECT MAX(` + quoted(table.identity) + `) n FROM ` + quoted(table.name) + ` UNION ALL ` + given + `) numbers`).scan(&last)
	return last, err
}

func (t *tx) continueIdentity(table schemaTable, last int64) error {
	if t.postgres {
		return t.exec(fmt.Sprintf(`ALTER TABLE %s ALTER COLUMN %s RESTART WITH %d`, quoted(table.name), quoted(table.identity), last+1))
	}
	t.exec(`DELETE FROM sqlite_sequence WHERE name = $1`, table.name)
	return t.exec(`INSERT INTO sqlite_sequence (name, seq) VALUES ($1, $2)`, table.name, last)
}
