package replace

import (
	"maps"
	"slices"
)

// Clone returns a scope that goes on from s with other tokens, and leaves s as it is. It has no mapping.
func (s *Scope) Clone(tokens Tokens) *Scope {
	clone := *s
	clone.tokens, clone.journal = tokens, nil
	clone.seen = identities{slices.Clone(s.seen.list), maps.Clone(s.seen.index)}
	clone.overrides, clone.roles, clone.pseudonyms = maps.Clone(s.overrides), maps.Clone(s.roles), slices.Clone(s.pseudonyms)
	clone.people = s.people.Clone()
	if s.cast != nil {
		clone.cast = s.cast.Clone()
	}
	return &clone
}
