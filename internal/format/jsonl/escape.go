package jsonl

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// A form is a way to write a character in a JSON string.
type form int

const (
	literal form = iota
	short        // \n
	hex          // \u000a
)

const shortLetters, shortValues = `"\/bfnrt`, "\"\\/\b\f\n\r\t"

// escaping records how a line's writer escaped characters. It goes by classes of
// characters, so it says nothing of the text and suits replacements too.
type escaping struct {
	// Forms holds the classes that are not written in their usual form.
	Forms map[rune]form `json:"forms,omitempty"`
	// Exceptions holds the characters that differ from their class, by their
	// position among all the characters in the line's strings.
	Exceptions map[int]form `json:"exceptions,omitempty"`
	UpperHex   bool         `json:"upperHex,omitempty"`

	position int
	// seen is indexed by class.
	seen [classes]bool
}

// Each ASCII symbol and control character is a class; these are the others.
const (
	alphanumeric = utf8.RuneSelf + iota
	lineSeparator
	basicPlane
	astral
	classes
)

func classOf(r rune) rune {
	switch {
	case r == '\u2028' || r == '\u2029':
		return lineSeparator
	case r > 0xFFFF:
		return astral
	case r >= utf8.RuneSelf:
		return basicPlane
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		return alphanumeric
	}
	return r
}

// usualForm is the shortest form that JSON allows.
func usualForm(r rune) form {
	switch {
	case r >= ' ' && r != '"' && r != '\\':
		return literal
	case strings.ContainsRune(shortValues, r):
		return short
	}
	return hex
}

func (e *escaping) classForm(r rune) form {
	if f, ok := e.Forms[classOf(r)]; ok {
		return f
	}
	return usualForm(r)
}

// observe notes that the next character, r, was written in the form f.
func (e *escaping) observe(r rune, f form) {
	class := classOf(r)
	switch {
	case f == e.classForm(r):
	case e.seen[class]:
		if e.Exceptions == nil {
			e.Exceptions = map[int]form{}
		}
		e.Exceptions[e.position] = f
	default:
		if e.Forms == nil {
			e.Forms = map[rune]form{}
		}
		e.Forms[class] = f
	}
	e.seen[class] = true
	e.position++
}

// unquote decodes the valid JSON string at the start of data, and returns its
// length there. Half of a surrogate pair becomes U+FFFD.
func (e *escaping) unquote(data []byte) (text string, n int) {
	var out strings.Builder
	for n = 1; data[n] != '"'; {
		r, size := utf8.DecodeRune(data[n:])
		f := literal
		switch {
		case r == '\\' && data[n+1] == 'u':
			r, size, f = e.codeUnit(data[n:]), 6, hex
			if utf16.IsSurrogate(r) {
				if r = utf16.DecodeRune(r, e.codeUnit(data[n+6:])); r != utf8.RuneError {
					size = 12
				}
			}
		case r == '\\':
			r, size, f = rune(shortValues[strings.IndexByte(shortLetters, data[n+1])]), 2, short
		}
		e.observe(r, f)
		out.WriteRune(r)
		n += size
	}
	return out.String(), n + 1
}

// codeUnit reads the \uXXXX at the start of data, or returns 0 if there is none.
func (e *escaping) codeUnit(data []byte) rune {
	if data[0] != '\\' || data[1] != 'u' {
		return 0
	}
	digits := string(data[2:6])
	e.UpperHex = e.UpperHex || strings.ContainsAny(digits, "ABCDEF")
	unit, _ := strconv.ParseUint(digits, 16, 16) // the line has been validated
	return rune(unit)
}

func (e *escaping) appendQuoted(out []byte, text string) []byte {
	hexFormat := `\u%04x`
	if e.UpperHex {
		hexFormat = `\u%04X`
	}
	out = append(out, '"')
	for _, r := range text {
		f, ok := e.Exceptions[e.position]
		if !ok {
			f = e.classForm(r)
		}
		e.position++
		// After a replacement, an exception may fall on a character that it does not suit.
		if f == literal || f == short && !strings.ContainsRune(shortValues, r) {
			f = usualForm(r)
		}
		switch f {
		case literal:
			out = utf8.AppendRune(out, r)
		case short:
			out = append(out, '\\', shortLetters[strings.IndexRune(shortValues, r)])
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, hexFormat, unit)
			}
		}
	}
	return append(out, '"')
}
