package replace

import (
	"maps"
	"slices"

	"nanashi/internal/record"
)

// Clone returns a scope that goes on from s with other tokens, and leaves s as it is. It has no mapping,
// and no overrides: unless the table WidensDates, those leave no trace in the numbering.
func (s *Scope) Clone(tokens Tokens) *Scope {
	clone := *s
	clone.tokens, clone.journal, clone.overrides = tokens, nil, nil
	clone.seen = identities{slices.Clone(s.seen.list), maps.Clone(s.seen.index)}
	clone.roles, clone.pseudonyms = maps.Clone(s.roles), slices.Clone(s.pseudonyms)
	clone.people = s.people.Clone()
	if s.cast != nil {
		clone.cast = s.cast.Clone()
	}
	return &clone
}

// WidensDates reports whether a date takes in the words around it, which an overridden one does not.
func (t *Table) WidensDates() bool {
	return slices.ContainsFunc([]*operation{daysOperation, shiftOperation, yearMonthOperation, yearOperation}, func(op *operation) bool { return t.uses(record.Date, op) })
}
