package replace

import (
	"slices"

	"nanashi/internal/lang"
	"nanashi/internal/record"
	"nanashi/internal/replace/surrogate"
)

var surrogateOperation = &operation{name: "surrogate", apply: invent}

// UsesSurrogates reports whether t needs Tokens.Real to be filled.
func (t *Table) UsesSurrogates() bool {
	return slices.ContainsFunc(t.rules[:], func(r rule) bool { return r.operation == surrogateOperation })
}

func invent(in input) (string, bool) {
	if in.inColumn {
		return "", false // The value of an ID column has its token in free text too.
	}
	if in.scene == nil {
		s := in.scope
		if s.cast == nil {
			s.cast = new(surrogate.Cast)
		}
		in.scene = s.cast.Enter(in.key.Secret, s.tokens.Real(), in.record, in.spans, in.japanese)
	}
	var kind string
	if in.label == record.Facility {
		kind = lang.FacilityType(in.text)
	}
	return in.scene.Invent(in.label, in.original, kind)
}
