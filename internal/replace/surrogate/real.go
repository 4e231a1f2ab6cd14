package surrogate

import (
	"strings"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// Real is the set of identifiers that no surrogate may equal. It holds hashes
// of eight bytes and no text. The zero value is empty. Once it is filled it is
// safe for concurrent use.
type Real struct {
	// Base is a set that counts too, or nil.
	Base  *Real
	slots map[slot]struct{}
	// avoided is nil unless the set is watched or replaying.
	avoided   map[uint64]bool
	replaying bool
}

// Add adds an identifier and, for a name, its parts in every script.
func (r *Real) Add(label record.Label, identifier string) {
	if label == record.Date || label == record.Age {
		return
	}
	if r.slots == nil {
		r.slots = map[slot]struct{}{}
	}
	if label == record.Name {
		// Names recur, and are costly to read.
		added := slotOf(aboutAdded, 0, identifier)
		if _, ok := r.slots[added]; ok {
			return
		}
		r.slots[added] = struct{}{}
	}
	for _, key := range keysOf(label, identifier) {
		r.slots[slotOf(aboutReal, 0, key)] = struct{}{}
	}
}

// holds is has for a key that is no would-be surrogate, and so must not be noted.
func (r *Real) holds(key string) bool {
	if r == nil {
		return false
	}
	_, ok := r.slots[slotOf(aboutReal, 0, key)]
	return ok || r.Base.holds(key)
}

func (r *Real) has(key string) bool {
	if r == nil {
		return false
	}
	if r.replaying {
		return r.avoided[lastingHash(key)]
	}
	ok := r.holds(key)
	if ok && r.avoided != nil {
		r.avoided[lastingHash(key)] = true
	}
	return ok
}

// keysOf returns the forms in which an identifier is real.
func keysOf(label record.Label, identifier string) []string {
	keys := []string{bare(identifier)}
	switch label {
	case record.Name:
		keys = append(keys, readName(identifier, unsure, new(Cast)).keys()...)
	case record.Phone:
		if _, national := splitPhone(fold(identifier)); national != keys[0] {
			keys = append(keys, national)
		}
	}
	return keys
}

// bare is text.Key without punctuation.
func bare(s string) string {
	return strings.Map(func(r rune) rune {
		if text.IsWordy(r) {
			return r
		}
		return -1
	}, text.Key(s))
}

// A mention is an identifier in its place in a record.
type mention struct {
	label record.Label
	text  string
	// field is set if the identifier is the whole of one.
	field *record.Field
	// before and after are the text around an identifier in free text.
	before, after string
	// follows says that before reaches back to the previous mention.
	follows bool
}

func mentionsOf(r record.Record, spans [][]record.Span) []mention {
	const context = 12
	var mentions []mention
	for i, f := range r.Fields {
		if label, whole := f.Treatment.Label(); whole {
			if value := strings.TrimSpace(f.Text); value != "" {
				mentions = append(mentions, mention{label: label, text: value, field: &r.Fields[i]})
			}
			continue
		}
		if !f.Treatment.Examined() || i >= len(spans) || len(spans[i]) == 0 {
			continue
		}
		runes, end := []rune(f.Text), 0
		for _, span := range spans[i] {
			if !span.Label.IsIdentifier() || span.Start < end || span.Start >= min(span.End, len(runes)) {
				continue
			}
			from := max(end, span.Start-context)
			m := mention{label: span.Label, before: fold(string(runes[from:span.Start])), follows: from == end && end > 0}
			end = min(span.End, len(runes))
			m.text, _ = text.Bare(string(runes[span.Start:end]))
			m.after = string(runes[end:min(end+context, len(runes))])
			mentions = append(mentions, m)
		}
	}
	return mentions
}
