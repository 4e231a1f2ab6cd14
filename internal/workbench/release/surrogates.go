package release

import (
	"cmp"

	"nanashi/internal/record"
	"nanashi/internal/replace/surrogate"
)

// Real is every identifier of the project, unless avoidOnly came first. Only a
// table with surrogates asks for it.
func (r *renderer) Real() *surrogate.Real {
	if r.real == nil {
		r.real = new(surrogate.Real)
		r.err = cmp.Or(r.err, r.eachIdentifier(func(_ string, v record.Value) { r.real.Add(v.Label, v.Text) }))
	}
	return r.real
}

// avoidOnly makes surrogates avoid one subject's identifiers, for a preview,
// which cannot wait for those of the whole project.
func (r *renderer) avoidOnly(subject string) error {
	if !r.Table.UsesSurrogates() {
		return nil
	}
	r.real = new(surrogate.Real)
	known, err := r.view.Known(subject)
	if err != nil {
		return err
	}
	for _, v := range known {
		r.real.Add(v.Label, v.Text)
	}
	return nil
}
