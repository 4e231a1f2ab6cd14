package reveal

import (
	"slices"

	"nanashi/internal/fault"
	"nanashi/internal/format/fhir"
	"nanashi/internal/lang/names"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// Nobody names the subject of the records that have none.
const Nobody = "-"

// A Subject has the replacements of one patient or customer.
type Subject struct {
	unnamed bool
	entries []*entry
	// These are filled on first use, since a text needs few of a mapping's subjects.
	byKey  map[string][]*entry
	starts starts
	dates  *dates
}

// Subject returns the one with an ID, which is given as the original or as its token. For no ID it is nil.
func (x *Index) Subject(id string) (*Subject, error) {
	if id == "" {
		return nil, nil //nolint:nilnil // The text may tell.
	}
	named, byToken := x.subjects[text.Key(id)], x.subjectOfToken(keyOf(id))
	switch {
	case id == Nobody && x.subjects[""] != nil:
		return x.subjects[""], nil
	case named != nil && byToken != nil && named != byToken:
		return nil, fault.Errorf("subject-ambiguous", "the subject is one patient's ID and another's token: give the token in its brackets")
	case named != nil:
		return named, nil
	case byToken != nil:
		return byToken, nil
	}
	return nil, fault.Errorf("subject-unmapped", "the mapping has no such subject: give the patient's ID, or its token")
}

// subjectOfToken returns the subject whose ID a token stands for or, as with a visit's number, who alone has it.
func (x *Index) subjectOfToken(key string) *Subject {
	t, ok := x.tokens[key]
	if !ok {
		return nil
	}
	if s := x.subjects[text.Key(fhir.Unmarked(t.original))]; s != nil {
		return s
	}
	if t.several {
		return nil
	}
	return t.subject
}

// find returns the entries of a replacement. s may be nil.
func (s *Subject) find(key string) []*entry {
	if s == nil {
		return nil
	}
	s.arrange()
	return s.byKey[key]
}

func (s *Subject) arrange() {
	if s.byKey != nil {
		return
	}
	s.byKey, s.starts = map[string][]*entry{}, starts{}
	add := func(key string, e *entry) {
		s.byKey[key] = append(s.byKey[key], e)
		s.starts.add(key)
	}
	for _, e := range s.entries {
		add(keyOf(e.replacement), e)
	}
	// A part that the records themselves have alone needs no working out.
	var parts []*entry
	for _, e := range s.entries {
		if e.how == surrogate && e.label == record.Name {
			parts = append(parts, slices.DeleteFunc(partsOf(e), func(part *entry) bool { return s.byKey[keyOf(part.replacement)] != nil })...)
		}
	}
	for _, part := range parts {
		add(keyOf(part.replacement), part)
	}
}

// partsOf pairs the surname and given name of a surrogate with the original's, which stand in the same order.
func partsOf(e *entry) (parts []*entry) {
	original, invented := names.ReadName(e.original, e.part, nil).Parts, names.ReadName(e.replacement, e.part, nil).Parts
	if len(original) < 2 || len(original) != len(invented) {
		return nil
	}
	for i := range original {
		parts = append(parts, &entry{original: spelling(original[i]), replacement: spelling(invented[i]), label: e.label, how: surrogate, cutOut: true})
	}
	return parts
}

// told returns the subjects that the ID tokens and the surrogates of full names among finds point to.
func (x *Index) told(finds []find, so holder) holder {
	for _, f := range finds {
		s := x.subjectOfToken(f.key)
		if h := x.holders[f.key]; h.first != nil && !h.several && h.first.how == surrogate && h.first.label == record.Name && isFull(h.first.replacement, h.first.part) {
			s = h.subject
		}
		if s != nil {
			so = so.with(s)
		}
	}
	return so
}

// one returns nil for no subject and for several.
func (h holder) one() *Subject {
	if h.several {
		return nil
	}
	return h.subject
}
