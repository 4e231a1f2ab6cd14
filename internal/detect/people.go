package detect

import (
	"nanashi/internal/format/column"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
)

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
func (d *Detector) findPeople(p *passage) []record.Span {
	found := d.people().find(p)
	for i := range found {
		found[i].Reason = record.ByIdentifiers
	}
	return found
}
