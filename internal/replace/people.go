package replace

import (
	"cmp"
	"slices"
	"strconv"

	"nanashi/internal/record"
	"nanashi/internal/replace/people"
	"nanashi/internal/text"
)

// A pseudonym is what a scope remembers of a person or facility.
type pseudonym struct {
	identity
	// role is the one in its tag. It stays, whatever later records tell.
	role people.Role
}

// meet settles who is who in the record in hand.
func (s *Scope) meet(a *surroundings) {
	owner := a.record.Subject
	// The rows of a table that names no subject are about different people. Documents are one conversation.
	if owner == "" && !slices.ContainsFunc(a.record.Fields, func(f record.Field) bool { return f.Column == "" && f.Treatment.Examined() }) {
		s.strangers++
		owner = "\x00" + strconv.Itoa(s.strangers)
	}
	a.mentions = s.people.Meet(owner, a.record, a.spans)
}

// mentionAt returns nil for what is no name or facility.
func (a *surroundings) mentionAt(field int, span record.Span) *people.Mention {
	if _, whole := a.record.Fields[field].Treatment.Label(); whole {
		span.Start = 0
	}
	i, found := slices.BinarySearchFunc(a.mentions, span.Start, func(m people.Mention, start int) int { return cmp.Or(m.Index-field, m.Span.Start-start) })
	if !found {
		return nil
	}
	return &a.mentions[i]
}

func (s *Scope) pseudonymOf(number int, label record.Label) *pseudonym {
	for len(s.pseudonyms) < number {
		s.pseudonyms = append(s.pseudonyms, pseudonym{})
	}
	p := &s.pseudonyms[number-1]
	p.label = indexOf(label)
	return p
}

var roleOperation = &operation{name: "role", only: record.Name, numbered: true, apply: always(roleTag)}

// roleTags has the Japanese and English words for the roles that have a tag.
var roleTags = map[people.Role][2]string{
	people.Patient: {"患者", "PATIENT"}, people.Family: {"家族", "FAMILY"}, people.Doctor: {"医師", "DOCTOR"}, people.Nurse: {"看護師", "NURSE"},
}

func roleTag(in input) string {
	words, told := roleTags[in.role]
	if !told {
		return tag(in)
	}
	word := words[1]
	if in.japanese {
		word = words[0]
	}
	if in.role == people.Patient && in.number == 1 {
		return "[" + word + "]"
	}
	return "[" + word + strconv.Itoa(in.number) + "]"
}

// byPerson is byRule for a mention of a person or facility.
func (s *Scope) byPerson(keys []string, original string, a *surroundings) string {
	p := s.pseudonymOf(a.who.Number, a.who.Label)
	if _, told := roleTags[a.who.Role()]; p.number == 0 && told && s.table.uses(a.who.Label, roleOperation) && !a.span.IsDoubtfulNumber(original) {
		p.role = a.who.Role()
		p.number = s.countRole(p.role, 0)
	}
	if p.digest == (digest{}) {
		p.digest = digestOf(text.Key(a.who.Fullest()))
	}
	a.role = p.role
	replacement := s.operate(&p.identity, original, a)
	s.alias(keys[0], p)
	return replacement
}

// alias gives a string the person's number if the detector later takes it for something else.
func (s *Scope) alias(key string, p *pseudonym) {
	id := p.identity
	id.digest = digestOf(key)
	if _, met := s.seen.find(id.digest); !met && p.role == "" {
		s.seen.put(id)
	}
}

// countRole returns the next number of a role or, given one, notes it as taken.
func (s *Scope) countRole(role people.Role, taken int32) int32 {
	if s.roles == nil {
		s.roles = map[people.Role]int32{}
	}
	s.roles[role] = max(s.roles[role], cmp.Or(taken, s.roles[role]+1))
	return s.roles[role]
}
