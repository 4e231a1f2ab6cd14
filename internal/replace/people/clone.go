package people

import (
	"maps"
	"slices"
)

// Clone returns a register that goes on from r, and leaves r as it is.
func (r *Register) Clone() Register {
	clone := Register{r.ByStrings, make([]*Person, len(r.people)), maps.Clone(r.forms), maps.Clone(r.index), maps.Clone(r.equal)}
	for i, p := range r.people {
		clone.people[i] = &Person{p.Number, p.label, slices.Clip(p.forms), slices.Clip(p.parts), p.traits}
	}
	for at, sharing := range r.index {
		own := make([]*Person, len(sharing))
		for i, p := range sharing {
			own[i] = clone.people[p.Number-1]
		}
		clone.index[at] = own
	}
	for at, p := range r.equal {
		clone.equal[at] = clone.people[p.Number-1]
	}
	return clone
}
