package project

import (
	"context"
	"slices"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/replace"
	"nanashi/internal/store"
)

// ParseTable is replace.Parse for a table that a user sent.
func ParseTable(source string) (*replace.Table, error) {
	table, err := replace.Parse(source)
	if err != nil {
		return nil, fault.New(fault.Invalid, "bad-table", "%v", err)
	}
	return table, nil
}

// BuiltinTables lists the tables that every project has, the default first.
func BuiltinTables() (tables []store.Table) {
	for _, name := range replace.Names() {
		source, _ := replace.Source(name)
		tables = append(tables, store.Table{Name: name, Source: source, Builtin: true})
	}
	return tables
}

// Source returns the TOML of a table in use.
func Source(table store.Table) string {
	if table.Builtin {
		table.Source, _ = replace.Source(table.Name)
	}
	return table.Source
}

// Tables are those that a project can choose from. Its own hide a built-in one of their name, which
// a later version may have brought.
type Tables struct{ Store *store.Store }

// List has the built-in tables first.
func (t Tables) List(ctx context.Context, a store.Actor, project int64) ([]store.Table, error) {
	own, err := t.Store.OwnTables(ctx, a, project)
	return append(slices.DeleteFunc(BuiltinTables(), func(builtin store.Table) bool { return has(own, builtin.Name) }), own...), err
}

func has(tables []store.Table, name string) bool {
	return slices.ContainsFunc(tables, func(table store.Table) bool { return table.Name == name })
}

// Save adds a table to a project, or replaces the one of that name.
func (t Tables) Save(ctx context.Context, a store.Actor, project int64, name, source string) (table store.Table, err error) {
	if err := t.mayChange(ctx, a, project, strings.TrimSpace(name)); err != nil {
		return table, err
	}
	if table.Name, err = store.CheckedTitle(name); err != nil {
		return table, err
	}
	if strings.Trim(table.Name, ".") == "" || strings.Contains(name, "/") {
		return table, fault.New(fault.Invalid, "bad-name.table", "a table's name cannot hold a slash or be only dots")
	}
	if _, err := ParseTable(source); err != nil {
		return table, err
	}
	table.Source = source
	return table, t.Store.SaveTable(ctx, a, project, table)
}

// Use makes a built-in or saved table the project's.
func (t Tables) Use(ctx context.Context, a store.Actor, project int64, name string) error {
	return t.Store.UseTable(ctx, a, project, name, slices.Contains(replace.Names(), name))
}

// Delete removes a saved table that is not in use.
func (t Tables) Delete(ctx context.Context, a store.Actor, project int64, name string) error {
	if err := t.mayChange(ctx, a, project, name); err != nil {
		return err
	}
	return t.Store.DeleteTable(ctx, a, project, name)
}

func (t Tables) mayChange(ctx context.Context, a store.Actor, project int64, name string) error {
	if err := t.Store.Require(ctx, a, project, store.Manager); err != nil {
		return err
	}
	own, err := t.Store.OwnTables(ctx, a, project)
	if err == nil && slices.Contains(replace.Names(), strings.ToLower(name)) && !has(own, name) {
		return fault.New(fault.Conflict, "builtin-table", "a built-in table cannot be changed: save a copy under another name")
	}
	return err
}
