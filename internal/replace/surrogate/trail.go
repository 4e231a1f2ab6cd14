package surrogate

import (
	"strconv"
	"strings"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A trail lists the choices behind one surrogate, so that a later run can make its cast
// remember them: words of the pools, and attempts at a shape.
type trail struct {
	choices []uint32
	// following is set while choices are those of an earlier run, still to be taken.
	following bool
}

func (t *trail) note(choice uint32) {
	if !t.following {
		t.choices = append(t.choices, choice)
	}
}

func (t *trail) next() (choice uint32, ok bool) {
	if ok = t.following && len(t.choices) > 0; ok {
		choice, t.choices = t.choices[0], t.choices[1:]
	}
	return choice, ok
}

// nextPick passes over a word that the lists no longer have.
func (t *trail) nextPick() (pick, bool) {
	choice, ok := t.next()
	return pick(choice), ok && pick(choice).exists()
}

// Trail returns the choices behind the last surrogate.
func (s *Scene) Trail() string {
	written := make([]string, len(s.trail.choices))
	for i, choice := range s.trail.choices {
		written[i] = strconv.FormatUint(uint64(choice), 36)
	}
	return strings.Join(written, ".")
}

// Seed fixes the cast's dice for a subject, where they would follow its first record.
func (c *Cast) Seed(secret, subject string) {
	c.seed = seedOf(secret, record.Record{Subject: subject})
}

// Recall has the cast remember a surrogate of an earlier run, by its Trail.
func (c *Cast) Recall(label record.Label, original, typeWord, whole, written string) {
	s := &Scene{Cast: c, japanese: strings.ContainsFunc(original, text.IsJapanese), trail: trail{following: true}}
	for choice := range strings.SplitSeq(written, ".") {
		if n, err := strconv.ParseUint(choice, 36, 32); err == nil {
			s.trail.choices = append(s.trail.choices, uint32(n))
		}
	}
	s.avoid(keysOf(label, original))
	s.Invent(label, original, typeWord, whole)
}
