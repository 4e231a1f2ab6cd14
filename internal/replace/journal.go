package replace

import (
	"cmp"
	"encoding/hex"
	"hash/maphash"

	"nanashi/internal/lang/calendar"
	"nanashi/internal/record"
	"nanashi/internal/replace/mapping"
	"nanashi/internal/replace/people"
	"nanashi/internal/replace/surrogate"
	"nanashi/internal/text"
)

// A journal hands a scope's replacements to a mapping, each once.
type journal struct {
	keep func(mapping.Row)
	kept map[uint64]struct{}
	// surrogates has those of earlier runs by their originals, which hold even if the lists of names have changed.
	surrogates map[string]string
}

var rowSeed = maphash.MakeSeed()

// isNew leaves out of account what differs between two mentions that a mapping treats alike.
func (j *journal) isNew(row mapping.Row) bool {
	row.Trail = ""
	h := maphash.Comparable(rowSeed, row)
	_, kept := j.kept[h]
	if !kept {
		// A row that says more surely what an identifier is covers the others.
		for ; row.Sought >= 0; row.Sought-- {
			j.kept[maphash.Comparable(rowSeed, row)] = struct{}{}
		}
	}
	return !kept
}

func (j *journal) add(row mapping.Row) {
	if j.isNew(row) {
		j.keep(row)
	}
}

func (j *journal) surrogateOf(original string) (replacement string, ok bool) {
	if j != nil {
		replacement, ok = j.surrogates[original]
	}
	return replacement, ok
}

// Continue has a new scope go on from the rows that earlier runs have left of it, and
// hand keep those that it adds.
func (s *Scope) Continue(subject string, earlier []mapping.Row, keep func(mapping.Row)) {
	s.journal = &journal{keep: keep, kept: map[uint64]struct{}{}}
	if s.table.UsesSurrogates() {
		s.cast, s.journal.surrogates = new(surrogate.Cast), map[string]string{}
		s.cast.Seed(s.tokens.Key().Secret, subject)
	}
	for _, row := range earlier {
		s.journal.isNew(row)
		s.recall(row, len(earlier))
	}
}

var epoch = calendar.Date{Year: 1970, Month: 1, Day: 1}

func (s *Scope) recall(row mapping.Row, rows int) {
	// Rows may have been deleted, but hardly so many.
	const mostDeleted = 100_000
	id := identity{label: indexOf(row.Label), number: int32(row.Number)} //nolint:gosec // The mapping has checked it.
	switch {
	case row.How == mapping.Column:
		if row.Label == record.ID {
			s.meetColumnID(row.Original, false)
		}
		return
	case row.Person > 0 && row.Person <= rows+mostDeleted:
		s.people.Recall(row.Subject, row.Person, row.Label, row.Original, row.Traits)
		p := s.pseudonymOf(row.Person, row.Label)
		p.number, p.role = cmp.Or(p.number, id.number), cmp.Or(p.role, people.Role(row.Role))
		if stored, err := hex.DecodeString(row.Trail); row.How == tokenOperation.name && err == nil && len(stored) == len(digest{}) {
			p.digest = digest(stored)
		}
		s.alias(text.Key(row.Original), p)
	case row.How == daysOperation.name && row.Days != 0:
		s.dayZero = calendar.DateOf(epoch.Time().AddDate(0, 0, row.Days))
	case row.How == daysOperation.name:
		s.dayZero = calendar.Date{Year: noYear, Month: 1, Day: 1}
	case row.Number > 0:
		s.remember(id, digestsOf(keysOf(row.Original, row.Label), row.Label))
	}
	if sequence := s.table.rules[id.label].sequence; row.Role != "" {
		s.countRole(people.Role(row.Role), id.number)
	} else {
		s.counters[sequence] = max(s.counters[sequence], id.number)
	}
	if row.How == surrogateOperation.name && s.cast != nil {
		s.journal.surrogates[row.Original] = row.Replacement
		s.cast.Recall(row.Label, row.Original, typeWord(row.Label, row.Original), "", row.Trail)
	}
}

func (s *Scope) noteToken(subject, value, token string) {
	id, _ := s.seen.find(digestOf(text.Key(value)))
	s.journal.add(mapping.Row{Subject: subject, Label: record.ID, Original: value, Replacement: token, State: mapping.State{How: mapping.Column, Number: int(id.number), Sought: mapping.Stated}})
}

// note keeps the replacement of the identifier in hand.
func (s *Scope) note(a *surroundings, original, replacement string, own bool) {
	id, span := a.usedID, a.span
	row := mapping.Row{Subject: a.record.Subject, Label: id.label.label(), Original: original, Replacement: replacement}
	switch row.Number, row.Role = int(id.number), string(a.role); {
	case own || a.used == nil:
		row.How = mapping.Own
	case id.inColumn && (a.used.numbered || a.used == surrogateOperation):
		row.How, row.Sought = mapping.Column, mapping.Stated
		s.journal.add(row)
		return
	default:
		row.How = a.used.name
	}
	if a.who != nil && !id.inColumn {
		row.Person, row.Traits = a.who.Number, a.who.Traits()
	}
	switch {
	case row.How == surrogateOperation.name && s.journal.surrogates[original] == "":
		row.Trail = a.scene.Trail()
	case row.How == tokenOperation.name && a.who != nil:
		row.Trail = hex.EncodeToString(id.digest[:])
	case row.How == shiftOperation.name:
		row.Days = a.daysBack
	case row.How == daysOperation.name && s.dayZero.Year != noYear:
		row.Days = epoch.DaysTo(s.dayZero)
	}
	switch {
	case row.Label == record.Date || row.Label == record.Age:
	case span.Reason == record.ByColumn:
		row.Sought = mapping.Stated
	case span.IsWorthSeeking():
		row.Sought = mapping.Guessed
	}
	s.journal.add(row)
}
