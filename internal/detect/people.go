package detect

import (
	"sync"

	"nanashi/internal/format/column"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
)

// A roster is a dictionary of identifiers. The zero value is empty.
type roster struct {
	terms *lexicon.Lexicon
	// people finds the persons among them by surname, given name or reading.
	people func() *search
}

func newRoster(entries []lexicon.Entry) roster {
	if len(entries) == 0 {
		return roster{}
	}
	return roster{lexicon.New(entries), sync.OnceValue(func() *search { return listedPeople(entries) })}
}

// listedPeople returns the search for the persons of a dictionary. A list without labels
// calls every term a name, so only those that look like one are taken apart.
func listedPeople(entries []lexicon.Entry) *search {
	s := newSearch(nil)
	for _, e := range entries {
		if e.Label != record.Name {
			continue
		}
		if name := ValueText(e.Term); column.IsPersonName(name) {
			s.addValue(record.Value{Text: name, Label: record.Name})
		}
	}
	return s
}

// findPeople takes a part of a name that is also an ordinary word only where the context suggests one.
func (d *Detector) findPeople(p *passage) (found []record.Span) {
	for _, r := range d.identifiers {
		if r.terms != nil {
			found = append(found, r.people().find(p)...)
		}
	}
	for i := range found {
		found[i].Reason = record.ByIdentifiers
	}
	return found
}
