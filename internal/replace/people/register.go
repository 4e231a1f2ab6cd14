// Package people says which mentions of a subject's records mean one person, or one facility.
//
// It goes record by record, and never revises what it has said, so that a later extract can
// go on from a mapping. In doubt a mention stays apart: a false merge would tell something false.
package people

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nanashi/internal/lang/names"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A Person is a person or a facility, with the forms that it has been written in.
type Person struct {
	// Number counts those of a Register from 1.
	Number int
	label  record.Label
	forms  []*form
	// parts are those of all the forms.
	parts  []part
	traits traits
}

// Role is empty unless the records have told it.
func (p *Person) Role() Role { return p.traits.role }

// IsSubject reports whether a column has given the person's name as the subject's own.
func (p *Person) IsSubject() bool { return p.traits.subject }

// Fullest returns the form that says most.
func (p *Person) Fullest() string { return p.fullest().text }

func (p *Person) fullest() *form {
	inKanji := func(f *form) int { return -int(append(slices.Clip(f.parts), part{})[0].script) }
	return slices.MaxFunc(p.forms, func(a, b *form) int {
		return cmp.Or(len(a.parts)-len(b.parts), inKanji(a)-inKanji(b), len(a.key)-len(b.key), strings.Compare(b.text, a.text))
	})
}

// A Register holds the people of one scope. The zero value is ready.
type Register struct {
	// ByStrings makes one person of equal strings and of nothing else.
	ByStrings bool

	people []*Person
	forms  map[formKey]*form
	// index has the people who have a form with a lookup, and equal the last with each key, whoever's they are.
	index map[lookup][]*Person
	equal map[lookup]*Person
}

type formKey struct {
	label  record.Label
	text   string
	stated names.Role
}

// A lookup holds within an owner: a subject, or a record that stands alone.
type lookup struct{ owner, key string }

// A Mention is a name or a facility in its place, and whose it is.
type Mention struct {
	names.Mention
	*Person
	form *form
	told traits
}

// Traits is what a mapping keeps of the mention and its person, for Recall.
func (m *Mention) Traits() string {
	if m.form.stated == names.Unsure {
		return m.traits.String()
	}
	return fmt.Sprintf("%s/%d", m.traits, m.form.stated)
}

// Recall takes in a mention of an earlier run. Its number must be within reason.
func (r *Register) Recall(owner string, number int, label record.Label, written, traits string) {
	traits, column, _ := strings.Cut(traits, "/")
	stated, _ := strconv.ParseUint(column, 10, 8)
	for len(r.people) < number {
		r.newPerson(label)
	}
	p := r.people[number-1]
	p.label, p.traits = label, parseTraits(traits).with(p.traits)
	r.add(owner, p, r.read(label, written, names.Role(stated)))
}

func (r *Register) newPerson(label record.Label) *Person {
	r.people = append(r.people, &Person{Number: len(r.people) + 1, label: label})
	return r.people[len(r.people)-1]
}

// readForms is shared, since the same staff stand in the records of many subjects. A form never changes.
var readForms text.Memo[*form]

func (r *Register) read(label record.Label, written string, stated names.Role) *form {
	at := formKey{label, written, stated}
	if r.forms == nil {
		r.forms, r.index, r.equal = map[formKey]*form{}, map[lookup][]*Person{}, map[lookup]*Person{}
	}
	if r.forms[at] == nil {
		f := readForms.Get(fmt.Sprint(label, " ", stated, " ", written), func() *form {
			if label == record.Name {
				return readName(strings.Clone(written), stated)
			}
			return readFacility(strings.Clone(written))
		})
		at.text = f.text
		r.forms[at] = f
	}
	return r.forms[at]
}

func (r *Register) add(owner string, p *Person, f *form) {
	r.equal[lookup{string(p.label), f.key}] = p
	if !slices.Contains(p.forms, f) {
		p.forms, p.parts = append(p.forms, f), append(p.parts, f.parts...)
	}
	lookups := f.offers
	if p.traits.role == Patient {
		lookups = append(slices.Clip(lookups), patientLookup)
	}
	for _, key := range lookups {
		at := lookup{owner, key}
		if i, found := slices.BinarySearchFunc(r.index[at], p.Number, func(p *Person, n int) int { return p.Number - n }); !found {
			r.index[at] = slices.Insert(r.index[at], i, p)
		}
	}
}

const patientLookup = "a patient"

// Among more people who share a name, the last ones are doubt enough.
const mostSharing = 24

// candidates returns the people whom a form may mean, the earliest first.
func (r *Register) candidates(owner string, label record.Label, f *form) (found []*Person) {
	for _, key := range f.seeks {
		sharing := r.index[lookup{owner, key}]
		found = append(found, sharing[max(len(sharing)-mostSharing, 0):]...)
	}
	slices.SortFunc(found, func(a, b *Person) int { return a.Number - b.Number })
	return slices.DeleteFunc(slices.Compact(found), func(p *Person) bool { return p.label != label })
}

// Whole returns the name that a mention is the nickname or short form of, or "".
func (m *Mention) Whole() string {
	if m.label == record.Facility {
		if first := m.forms[0]; first.facility.stem != m.form.facility.stem {
			return first.text
		}
		return ""
	}
	if len(m.form.parts) != 1 || m.form.initials != "" {
		return ""
	}
	word := m.form.parts[0]
	for _, own := range m.forms {
		if at := slices.IndexFunc(own.parts, func(p part) bool { return !word.is(p) && word.isShortFor(p) }); at >= 0 && own.isFull() && word.script == names.Latin {
			return own.parts[at].text
		}
	}
	return ""
}
