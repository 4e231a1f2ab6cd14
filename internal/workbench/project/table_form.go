package project

import (
	"regexp"
	"strings"

	"nanashi/internal/replace"
	"nanashi/internal/store"
)

var commentLines = regexp.MustCompile(`(?m)^(#.*\n)+\n?`)

// WithoutGuides takes the comments out of the built-in tables. They are English and speak of
// the command line, and the page has a guide of its own.
func WithoutGuides(tables []store.Table) []store.Table {
	for i, table := range tables {
		if table.Builtin {
			tables[i].Source = strings.TrimLeft(commentLines.ReplaceAllString(table.Source, ""), "\n")
		}
	}
	return tables
}

// A TableForm is a table both as it is written and as a form.
type TableForm struct {
	Source string `json:"source"`
	replace.Form
}

// EditTable makes a form's changes to a table that a user sent. It saves nothing.
func EditTable(source string, changes replace.Changes, japanese bool) (TableForm, error) {
	table, err := ParseTable(source)
	if err != nil {
		return TableForm{}, err
	}
	edited, err := replace.Edit(source, changes)
	if err == nil && edited != source {
		table, err = ParseTable(edited)
	}
	if err != nil {
		return TableForm{}, err
	}
	return TableForm{edited, table.Form(japanese)}, nil
}
