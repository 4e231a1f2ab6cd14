package store

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"slices"

	"nanashi/internal/fault"
)

// errNotFound also answers for what exists but is none of the actor's business.
var errNotFound = fault.New(fault.NotFound, "not-found", "not found")

type row struct {
	rows *sql.Rows
	err  error
}

func (t *tx) row(query string, args ...any) row {
	rows, err := t.query(query, args...)
	return row{rows, err}
}

// scan returns errNotFound if there is no row.
func (r row) scan(into ...any) error {
	if r.err != nil {
		return r.err
	}
	defer r.rows.Close() //nolint:errcheck // Closed below, unless something else has failed.
	if !r.rows.Next() {
		if err := r.rows.Err(); err != nil {
			return withoutData(err)
		}
		return errNotFound
	}
	if err := r.rows.Scan(into...); err != nil {
		return withoutData(err)
	}
	return withoutData(r.rows.Close())
}

// integer and textColumn are the columns of a query that has one.
func integer(n *int64) []any     { return []any{n} }
func textColumn(s *string) []any { return []any{s} }

// distinct sorts items in place, and drops the repeats.
func distinct[T int64 | string](items []T) []T {
	slices.Sort(items)
	return slices.Compact(items)
}

// list returns a query's rows, never nil. columns says where each column goes.
func list[T any](t *tx, columns func(*T) []any, query string, args ...any) ([]T, error) {
	items := []T{}
	err := each(t, columns, func(item T) error { items = append(items, item); return nil }, query, args...)
	return items, err
}

// each is list without the slice. visit must not use the transaction.
func each[T any](t *tx, columns func(*T) []any, visit func(T) error, query string, args ...any) error {
	rows, err := t.query(query, args...)
	if err != nil {
		return err
	}
	return eachRow(rows, columns, visit)
}

func eachRow[T any](rows *sql.Rows, columns func(*T) []any, visit func(T) error) error {
	defer rows.Close() //nolint:errcheck // Err reports it.
	for rows.Next() {
		var item T
		if err := rows.Scan(columns(&item)...); err != nil {
			return withoutData(err)
		}
		if err := visit(item); err != nil {
			return err
		}
	}
	return withoutData(rows.Err())
}

// asJSON stores a value as JSON text or, given a pointer, reads it. NULL leaves it unchanged.
func asJSON(value any) jsonColumn { return jsonColumn{value} }

type jsonColumn struct{ value any }

func (c jsonColumn) Value() (driver.Value, error) {
	encoded, err := json.Marshal(c.value)
	return string(encoded), err
}

func (c jsonColumn) Scan(stored any) error {
	if encoded, ok := stored.(string); ok && json.Unmarshal([]byte(encoded), c.value) == nil || stored == nil {
		return nil
	}
	return errDamaged // The decoder's own error would quote it.
}

// rewriteJSON edits a JSON column in the rows that meet a condition, and stores those that change.
func rewriteJSON[T any](t *tx, table, key, column, condition string, arg any, edit func(*T)) error {
	type row struct {
		key   int64
		value string
	}
	var changed []row
	err := each(t, func(r *row) []any { return []any{&r.key, &r.value} }, func(r row) error {
		var value T
		if err := json.Unmarshal([]byte(r.value), &value); err != nil {
			return withoutData(err)
		}
		edit(&value)
		edited, err := json.Marshal(value)
		if string(edited) != r.value {
			changed = append(changed, row{r.key, string(edited)})
		}
		return err
	}, `SELECT `+key+`, `+column+` FROM `+table+` WHERE `+column+` IS NOT NULL AND `+condition, arg)
	for i := 0; i < len(changed) && err == nil; i++ {
		err = t.exec(`UPDATE `+table+` SET `+column+` = $2 WHERE `+key+` = $1`, changed[i].key, changed[i].value)
	}
	return err
}
