package erasure

import (
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/lang"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// People are those who are being erased, known by their own IDs and full names.
// The staff and relatives in their records are not among them. The zero value is empty.
type People struct {
	// all has every ID and name, and sure lacks the names that somebody else has too.
	all, sure Traces
	names     []string
}

// AddID takes in a patient's or customer's number.
func (p *People) AddID(id string) { p.add(id, record.ID) }

func (p *People) add(value string, label record.Label) {
	key := text.Key(value)
	p.all.Add(key, label)
	p.sure.Add(key, label)
}

// Meet takes in one of their records, and returns the names that it gives its subject.
func (p *People) Meet(rec record.Record) []string {
	names := fullNames(rec)
	for _, name := range names {
		if !p.all.Is(name) {
			p.names = append(p.names, text.Key(name))
		}
		p.add(name, record.Name)
	}
	return names
}

// MeetOther takes in a record of somebody who stays, and may be a namesake.
func (p *People) MeetOther(rec record.Record) {
	for _, name := range fullNames(rec) {
		p.sure.forget(text.Key(name))
	}
}

// fullNames reads the columns for the subject's own name, and joins those of surname and given name.
func fullNames(rec record.Record) (names []string) {
	var part string
	for _, f := range rec.Fields {
		value := strings.TrimSpace(f.Text)
		if f.Kind == record.KindKey || lang.OwnColumn(f.Column) != lang.OwnName || lang.IsPlaceholder(value) {
			continue
		}
		switch {
		case part != "":
			names, part = append(names, part+" "+value), ""
		case text.KindsWithReadings(text.Key(value))&(text.Surname|text.GivenName) != 0:
			part = value
		default:
			names = append(names, value)
		}
	}
	return names
}

// MayBeIn is a quick test of a record's keyed text.
func (p *People) MayBeIn(keyed string) (found bool) {
	p.all.each(keyed, func(int, string) { found = true })
	return found
}

// In reports whether a text names one of them.
func (p *People) In(s string) bool { return p.all.In(s) }

// Mentions lists the IDs and names of theirs that the texts hold.
func (p *People) Mentions(texts ...string) (keys []string) {
	for _, s := range texts {
		for _, m := range p.all.find(s) {
			keys = append(keys, m.key)
		}
	}
	return keys
}

// Own reports whether a record without a subject is theirs: by the name in its name
// column or, if it has none, by the path of its file.
func (p *People) Own(rec record.Record, path string) bool {
	if names := fullNames(rec); len(names) > 0 {
		return slices.ContainsFunc(names, p.sure.Is)
	}
	// A shorter number may be a year, and a longer name another person's.
	const shortestID = 5
	runes := []rune(path)
	return slices.ContainsFunc(p.sure.find(path), func(m match) bool {
		if p.sure.labels[m.key] == record.ID {
			return len(m.key) >= shortestID
		}
		after, _ := utf8.DecodeRuneInString(string(runes[m.end:]))
		return (m.start == 0 || !text.IsKanji(runes[m.start-1])) && (!text.IsJapanese(after) || strings.ContainsRune("様殿氏さの", after))
	})
}

// Pointers returns what is to be cut from texts that stay, given the traces that no other record holds.
// Of the names among those it takes only parts of their own, if those are known.
func (p *People) Pointers(alone *Traces) *Traces {
	var pointers Traces
	for key, label := range p.sure.labels {
		pointers.Add(key, label)
	}
	for key, label := range alone.labels {
		if label != record.Name || len(p.names) == 0 || slices.ContainsFunc(p.names, func(name string) bool { return strings.Contains(name, key) }) {
			pointers.Add(key, label)
		}
	}
	return &pointers
}
