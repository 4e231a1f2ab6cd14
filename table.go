package nanashi

import (
	"fmt"
	"strings"
	"sync"

	"nanashi/internal/replace"
)

// A Table says what replaces each kind of identifier.
type Table struct {
	replacements *replace.Table
	key          *Key
	// engine serves the table's own methods.
	engine func() (*Engine, error)
}

func newTable(replacements *replace.Table, key *Key) *Table {
	t := &Table{replacements: replacements, key: key}
	t.engine = sync.OnceValues(func() (*Engine, error) { return New(Options{Table: t}) })
	return t
}

// BuiltInTable returns the table tags, letters, symbols, roles, surrogate, kamei, tokumei or safe-harbor.
func BuiltInTable(name string) (*Table, error) {
	source, ok := replace.Source(name)
	if !ok {
		return nil, fmt.Errorf("nanashi: there is no table %q: the tables are %s", name, strings.Join(replace.Names(), ", "))
	}
	return ParseTable(source)
}

// ParseTable reads a table in TOML, such as `nanashi table show tags` prints.
func ParseTable(toml string) (*Table, error) {
	replacements, err := replace.Parse(toml)
	if err != nil {
		return nil, err
	}
	return newTable(replacements, nil), nil
}

// Standard returns kamei, tokumei or safe-harbor if the table is written to support one of them.
func (t *Table) Standard() string { return string(t.replacements.Standard()) }

var defaults struct {
	sync.Once
	table *Table
}

func defaultTable() *Table {
	defaults.Do(func() { defaults.table, _ = BuiltInTable(replace.Names()[0]) }) // It is embedded.
	return defaults.table
}
