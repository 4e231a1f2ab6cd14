// Package surrogate invents identifiers in the script and form of real ones, so
// that an identifier that was missed hides among them.
//
// Every choice derives from a secret, the subject and the original. A choice
// that is real, or that the subject's cast already uses, gives way to the next.
package surrogate

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/lang/names"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A Cast remembers the surrogates of one subject, by hashes and without any
// text. The zero value is ready. It is not safe for concurrent use.
type Cast struct {
	seed [16]byte
	memory
}

// A Scene invents the identifiers of one record.
type Scene struct {
	*Cast
	real     *Real
	japanese bool
	// names holds the record's names as they were read in their places.
	names map[string]*names.Name
	trail trail
}

// Enter starts a record, whose spans are given by field. japanese says that it
// is written in Japanese. No surrogate will equal one of its identifiers, one of
// the cast's earlier records, or a member of real, which may be nil.
func (c *Cast) Enter(secret string, real *Real, r record.Record, spans [][]record.Span, japanese bool) *Scene {
	if c.seed == [16]byte{} {
		c.seed = seedOf(secret, r)
	}
	s := &Scene{Cast: c, real: real, japanese: japanese}
	mentions := names.MentionsOf(r, spans)
	for _, m := range mentions {
		if m.Label != record.Name {
			s.avoid(keysOf(m.Label, m.Text))
		}
	}
	s.meetPeople(mentions)
	return s
}

// seedOf takes a record without a subject for a subject of its own, since one
// mapping for all of them could be reversed by counting.
func seedOf(secret string, r record.Record) [16]byte {
	h := sha256.New()
	h.Write([]byte("surrogate\x00" + secret + "\x00" + text.Key(r.Subject)))
	if r.Subject == "" {
		for _, f := range r.Fields {
			h.Write([]byte("\x00" + f.Text))
		}
	}
	return [16]byte(h.Sum(nil))
}

// longest is far above any identifier's length in code points.
const longest = 200

// Invent returns the surrogate of an identifier, or false if it cannot read the
// identifier or finds nothing free. typeWord is what a facility is, if known, and whole
// the name that this one is short for, if any.
func (s *Scene) Invent(label record.Label, original, typeWord, whole string) (string, bool) {
	if !s.trail.following {
		s.trail.choices = s.trail.choices[:0]
	}
	folded := text.FoldString(original)
	if utf8.RuneCountInString(folded) > longest || !strings.ContainsFunc(folded, text.IsWordy) {
		return "", false
	}
	var invented string
	switch label {
	case record.Name:
		invented = s.person(cmp.Or(whole, original))
	case record.Facility:
		invented = inWidthOf(original, s.facility(folded, typeWord, text.FoldString(whole)))
	case record.Address:
		invented = inWidthOf(original, s.address(folded))
	case record.Phone:
		invented = inWidthOf(original, s.phone(folded))
	case record.ID:
		invented = inWidthOf(original, s.code(folded))
	case record.Email:
		invented = s.email(folded)
	case record.URL:
		invented = s.url(folded)
	}
	if invented == "" || s.isReal(names.Bare(invented)) || names.Bare(invented) == names.Bare(original) {
		return "", false
	}
	return invented, true
}

// avoid notes real keys that the shared set lacks.
func (s *Scene) avoid(keys []string) {
	for _, key := range keys {
		if !s.real.holds(key) {
			s.set(slotOf(aboutReal, 0, key), 0)
		}
	}
}

func (s *Scene) isReal(key string) bool {
	return s.real.has(key) || s.remembers(slotOf(aboutReal, 0, key))
}

// areFree reports whether none of a surrogate's keys is real or taken.
func (s *Scene) areFree(about topic, keys []string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return s.remembers(slotOf(about, 0, key)) || s.isReal(key) })
}

func (s *Scene) take(about topic, keys []string) {
	for _, key := range keys {
		s.set(slotOf(about, 0, key), 0)
	}
}

// dice returns the subject's random numbers for one attempt at a key.
func (s *Scene) dice(key string, attempt uint32) *rand.Rand {
	sum := sha256.Sum256(append(binary.BigEndian.AppendUint32(s.seed[:], attempt), key...))
	return rand.New(rand.NewPCG(binary.BigEndian.Uint64(sum[:]), binary.BigEndian.Uint64(sum[8:]))) //nolint:gosec // Seeded by the secret.
}

// draw returns the first result of invent that is free, and for the same key
// always that of the same dice. It returns nothing if none is free.
func (s *Scene) draw(label record.Label, key string, invent func(*rand.Rand) string) string {
	const attempts = 64
	key = string(label) + " " + key
	at := slotOf(aboutShape, 0, key)
	if attempt, ok := s.trail.next(); ok {
		invented := invent(s.dice(key, attempt))
		s.take(aboutDrawn, keysOf(label, invented))
		s.set(at, attempt)
		return invented
	}
	// The attempt comes first in the trail, since the words that it takes depend on it.
	from := len(s.trail.choices)
	try := func(attempt uint32) string {
		if !s.trail.following {
			s.trail.choices = append(s.trail.choices[:from], attempt)
		}
		return invent(s.dice(key, attempt))
	}
	if attempt, ok := s.find(at); ok {
		return try(attempt)
	}
	for attempt := range uint32(attempts) {
		invented := try(attempt)
		// Of what is drawn, only an ID could read as a clinical term: CA125, B12.
		if keys := keysOf(label, invented); s.areFree(aboutDrawn, keys) && (label != record.ID || !looksProtected(invented)) {
			s.take(aboutDrawn, keys)
			s.set(at, attempt)
			return invented
		}
	}
	return ""
}

func oneOf[T any](dice *rand.Rand, choices []T) T { return choices[dice.IntN(len(choices))] }
