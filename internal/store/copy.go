package store

import (
	"database/sql/driver"
	"fmt"
	"strings"

	"github.com/riverqueue/river"

	"nanashi/internal/fault"
)

// copyWorkspace copies every table from SQLite to PostgreSQL or back, and returns the
// number of rows. Both are of this version, and the target must be empty.
func copyWorkspace(from, to *tx) (rows int64, err error) {
	lite, postgres := from, to
	if from.postgres {
		lite, postgres = to, from
	}
	// Either side may wait long for the other.
	if err := postgres.exec(`SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL statement_timeout = 0`); err != nil {
		return 0, err
	}
	tables, err := sharedSchema(lite, postgres)
	if err != nil {
		return 0, err
	}
	// What the triggers would count is among the rows.
	resume, err := to.suspendTriggers(tables)
	if err != nil {
		return 0, err
	}
	for _, table := range tables {
		var used bool
		if err := to.row(`SELECT EXISTS (SELECT 1 FROM ` + quoted(table.name) + `)`).scan(&used); err != nil {
			return 0, err
		}
		if used {
			return 0, fault.New(fault.Conflict, "not-empty", "the database already holds a workspace, which is never overwritten: give an empty one")
		}
	}
	for _, table := range tables {
		n, err := table.copy(from, to)
		if err != nil {
			return 0, fmt.Errorf("table %s: %w", table.name, err)
		}
		rows += n
	}
	for _, statement := range resume {
		if err := to.exec(statement); err != nil {
			return 0, err
		}
	}
	return rows, copyJobs(from, to)
}

// copy returns the number of rows, which it counts on both sides.
func (table schemaTable) copy(from, to *tx) (rows int64, err error) {
	if err := table.copyRows(from, to); err != nil {
		return 0, err
	}
	var arrived int64
	count := `SELECT COUNT(*) FROM ` + quoted(table.name)
	if err := from.row(count).scan(&rows); err != nil {
		return 0, err
	}
	if err := to.row(count).scan(&arrived); err != nil {
		return 0, err
	}
	if arrived != rows {
		return 0, fmt.Errorf("%d of %d rows arrived", arrived, rows)
	}
	if table.identity == "" {
		return rows, nil
	}
	last, err := from.lastIdentity(table)
	if err != nil {
		return 0, err
	}
	return rows, to.continueIdentity(table, last)
}

// One statement inserts up to this many rows, and fewer if they are large.
const rowsPerInsert, bytesPerInsert = 100, 4 << 20

func (table schemaTable) copyRows(from, to *tx) error {
	var names []string
	var into []any
	for _, c := range table.columns {
		names, into = append(names, quoted(c.name)), append(into, c.holder())
	}
	columns := strings.Join(names, ", ")
	var values []any
	var size int
	flush := func() error {
		if len(values) == 0 {
			return nil
		}
		err := to.exec(`INSERT INTO `+quoted(table.name)+` (`+columns+`) VALUES `+placeholderRows(len(values), len(names)), values...)
		values, size = nil, 0
		return err
	}
	err := each(from, func(*struct{}) []any { return into }, func(struct{}) error {
		for _, holder := range into {
			value, err := holder.(driver.Valuer).Value()
			if err != nil {
				return err
			}
			switch value := value.(type) {
			case string:
				size += len(value)
			case []byte:
				size += len(value)
			}
			values = append(values, value)
		}
		if len(values) < rowsPerInsert*len(names) && size < bytesPerInsert {
			return nil
		}
		return flush()
	}, `SELECT `+columns+` FROM `+quoted(table.name))
	if err != nil {
		return err
	}
	return flush()
}

// placeholderRows is ($1, $2), ($3, $4) for four values in rows of two.
func placeholderRows(values, width int) string {
	var rows strings.Builder
	for i := range values {
		switch {
		case i == 0:
			rows.WriteString("(")
		case i%width == 0:
			rows.WriteString("), (")
		default:
			rows.WriteString(", ")
		}
		fmt.Fprintf(&rows, "$%d", i+1)
	}
	return rows.String() + ")"
}

// suspendTriggers returns the statements that end the copy. On PostgreSQL it also
// keeps every other writer out of the tables, and leaves the foreign keys in force.
func (t *tx) suspendTriggers(tables []schemaTable) (resume []string, err error) {
	var suspend []string
	if t.postgres {
		for _, table := range tables {
			name := quoted(table.name)
			suspend = append(suspend, `ALTER TABLE `+name+` DISABLE TRIGGER USER`)
			resume = append(resume, `ALTER TABLE `+name+` ENABLE TRIGGER USER`, `ANALYZE `+name)
		}
	} else {
		type trigger struct{ name, definition string }
		triggers, err := list(t, func(r *trigger) []any { return []any{&r.name, &r.definition} }, `SELECT name, sql FROM sqlite_schema WHERE type = 'trigger'`)
		if err != nil {
			return nil, err
		}
		for _, r := range triggers {
			suspend, resume = append(suspend, `DROP TRIGGER `+quoted(r.name)), append(resume, r.definition)
		}
	}
	for _, statement := range suspend {
		t.exec(statement)
	}
	return resume, nil
}

// A carriedJob is a job of any kind, with the arguments that it was stored with.
type carriedJob struct {
	kind, args string
	options    river.InsertOpts
}

func (j carriedJob) Kind() string                 { return j.kind }
func (j carriedJob) MarshalJSON() ([]byte, error) { return []byte(j.args), nil }

// copyJobs enqueues anew what is unfinished or has failed, since River's tables differ between the databases.
func copyJobs(from, to *tx) error {
	args := `json(args)`
	if from.postgres {
		args = `CAST(args AS TEXT)`
	}
	return each(from, func(j *carriedJob) []any {
		return []any{&j.kind, &j.args, &j.options.Queue, &j.options.Priority, &j.options.MaxAttempts}
	}, func(j carriedJob) error { return to.enqueue(j, j.options) },
		`SELECT kind, `+args+`, queue, priority, max_attempts FROM river_job WHERE state NOT IN ('completed', 'cancelled') ORDER BY id`)
}
