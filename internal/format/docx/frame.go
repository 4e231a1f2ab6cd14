package docx

import (
	"strings"
	"unicode/utf8"
)

// A frame is a document's markup, with slots for the text of its fields.
type frame struct {
	// Parts starts with the main one.
	Parts []*part
	// Lengths has the code points of each field as it was read.
	Lengths []int
}

type part struct {
	Kind  string
	Slots []*slot
	// Tail follows the last slot.
	Tail string
}

// A stretch is a range of a field's code points.
type stretch struct{ Field, Start, End int }

// A slot is markup, and then text.
type slot struct {
	Markup string
	stretch
	// Base is what the slot is the reading of. If that is replaced, the reading goes.
	Base *stretch `json:",omitempty"`
}

// A story gathers the text of one field.
type story struct {
	field  int
	text   strings.Builder
	length int
}

func (s *story) add(text string) stretch {
	start := s.length
	s.text.WriteString(text)
	s.length += utf8.RuneCountInString(text)
	return stretch{s.field, start, s.length}
}

// endLine starts a new line, unless one has just started.
func (s *story) endLine() {
	if s.length > 0 && !strings.HasSuffix(s.text.String(), "\n") {
		s.add("\n")
	}
}
