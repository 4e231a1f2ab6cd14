package replace

import (
	"slices"

	"nanashi/internal/lang"
	"nanashi/internal/record"
	"nanashi/internal/replace/surrogate"
	"nanashi/internal/text"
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
	if earlier, ok := in.scope.journal.surrogateOf(in.original); ok {
		return earlier, true
	}
	var whole string
	if in.who != nil && !in.scope.people.ByStrings {
		whole = in.who.Whole()
	}
	return in.scene.Invent(in.label, in.original, typeWord(in.label, in.original), whole)
}

func typeWord(label record.Label, original string) string {
	if label != record.Facility {
		return ""
	}
	return lang.FacilityType(text.FoldString(original))
}
