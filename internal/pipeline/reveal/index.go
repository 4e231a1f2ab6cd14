// Package reveal puts the originals back in place of what a mapping says replaced them, also
// where a language model has respelled that. What it cannot place for certain it leaves and lists.
package reveal

import (
	"context"
	"errors"
	"strings"

	"nanashi/internal/lang/names"
	"nanashi/internal/record"
	"nanashi/internal/replace"
	"nanashi/internal/replace/mapping"
	"nanashi/internal/text"
)

// An Index is a mapping, arranged by its replacements. It is not safe for concurrent use.
type Index struct {
	subjects map[string]*Subject
	// tokens has those of ID columns, which mean the same in everybody's records.
	tokens map[string]token
	// holders says who has a replacement, by its key. Dates are left out, since they always need their subject.
	holders map[string]holder
	starts  starts
	// shared has the replacements of all subjects, if they were numbered together.
	shared *Subject
	// sole is set if only one subject has replacements.
	sole *Subject
	// shifts says that somebody's dates were shifted, and counts that they became numbers of days.
	shifts, counts bool
	// derived leads from what FHIR makes of a token to its key. It is filled on first use.
	derived map[string]string
}

type token struct {
	original string
	// bare is set if it was written without brackets, as in HL7 and FHIR.
	bare bool
	holder
}

// A holder is the first subject that has a replacement.
type holder struct {
	subject *Subject
	several bool
	// first is the replacement's first entry there.
	first *entry
}

func (h holder) with(s *Subject) holder {
	if h.subject == nil {
		h.subject = s
	}
	h.several = h.several || h.subject != s
	return h
}

// A how is the way back from an operation.
type how uint8

const (
	// numbered is one replacement for all forms of an identifier: a tag, a letter, a number.
	numbered how = iota + 1
	keyed
	surrogate
	own
	shifted
	counted
)

// hows leaves out the operations that coarsen or delete.
var hows = map[string]how{
	"tag": numbered, "role": numbered, "letter": numbered, "number": numbered, "token": keyed,
	"surrogate": surrogate, mapping.Own: own, "shift": shifted, "days": counted,
}

// An entry is what is needed of a row.
type entry struct {
	original, replacement string
	label                 record.Label
	person, days          int32
	how                   how
	// inColumn is set for a column's value, and part is what the column holds of a name.
	inColumn bool
	part     names.Role
	// cutOut is set for a part of a surrogate that the records never had alone.
	cutOut bool
}

func (e *entry) isDate() bool { return e.how == shifted || e.how == counted }

// Load reads a mapping, unless its standard forbids the way back.
func Load(ctx context.Context, m *mapping.Mapping) (*Index, error) {
	if m == nil {
		return nil, errors.New("there is no mapping to reveal by")
	}
	x := &Index{subjects: map[string]*Subject{}, tokens: map[string]token{}, holders: map[string]holder{}, starts: starts{}}
	err := m.Read(func(r *mapping.Reader) error {
		if err := replace.Standard(r.Standard).CheckReveal(); err != nil {
			return err
		}
		if r.Scope == "run" {
			x.shared = new(Subject)
		}
		return r.Each(func(string, record.Label) bool { return ctx.Err() == nil }, x.add)
	})
	if err != nil {
		return nil, err
	}
	var all holder
	for _, s := range x.subjects {
		if len(s.entries) > 0 {
			all = all.with(s)
		}
	}
	if !all.several {
		x.sole = all.subject
	}
	return x, ctx.Err()
}

// add copies what it keeps, in order to let go of the row's line.
func (x *Index) add(row mapping.Row) {
	s := x.subjects[row.Subject]
	if s == nil {
		s = &Subject{unnamed: row.Subject == ""}
		x.subjects[strings.Clone(row.Subject)] = s
	}
	if row.How == mapping.Column {
		key := keyOf(row.Replacement)
		t, met := x.tokens[key]
		if !met {
			t.original = strings.Clone(row.Original)
		}
		if !s.unnamed { // The name of a file does not make its ID somebody else's.
			t.holder = t.with(s)
		}
		t.bare = t.bare || !strings.HasPrefix(row.Replacement, "[")
		x.tokens[key] = t
		return
	}
	if hows[row.How] == 0 || row.Replacement == "" {
		return
	}
	both := row.Original + row.Replacement
	e := &entry{original: both[:len(row.Original)], replacement: both[len(row.Original):], how: hows[row.How], inColumn: row.Sought == mapping.Stated}
	e.label, e.person, e.days = constant(row.Label), int32(row.Person), int32(row.Days) //nolint:gosec // The mapping has checked them.
	if _, part, ok := strings.Cut(row.Traits, "/"); ok && len(part) == 1 {
		e.part = names.Role(part[0] - '0')
	}
	if e.isDate() {
		x.shifts, x.counts = x.shifts || e.how == shifted, x.counts || e.how == counted
		s.entries = append(s.entries, e)
		return
	}
	pool := x.pool(s)
	pool.entries = append(pool.entries, e)
	key := keyOf(e.replacement)
	h := x.holders[key]
	if h.first == nil {
		h.first = e
		x.starts.add(key)
	}
	x.holders[key] = h.with(s)
}

func constant(label record.Label) record.Label {
	for _, known := range record.IdentifierLabels {
		if known == label {
			return known
		}
	}
	return label
}

// pool returns where a subject's replacements are, but for its dates.
func (x *Index) pool(s *Subject) *Subject {
	if x.shared != nil {
		return x.shared
	}
	return s
}

var keys text.Memo[string]

// keyOf is equal for the ways to write one replacement.
func keyOf(replacement string) string {
	return keys.Get(replacement, func() string {
		runes := text.Fold(replacement).Runes
		for at := range min(len(runes), 2) {
			if t, ok := tagAt(runes, at); ok && t.start == 0 && t.end == len(runes) && (t.opener != 0 || t.isToken()) {
				return t.key
			}
		}
		return phraseKey(runes)
	})
}
