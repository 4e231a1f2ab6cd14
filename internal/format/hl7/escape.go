package hl7

import (
	"encoding/hex"
	"fmt"
	"strings"
	"unicode/utf8"

	"nanashi/internal/fault"
)

// delimiters are MSH-1 and MSH-2: the field, component, repetition, escape and
// subcomponent characters, and from version 2.7 the truncation character.
type delimiters string

const usualDelimiters delimiters = `|^~\&`

// escapeLetters names each delimiter, in order, in an escape sequence.
const escapeLetters = "FSRETP"

func (d delimiters) field() string        { return string(d[0:1]) }
func (d delimiters) component() string    { return string(d[1:2]) }
func (d delimiters) repetition() string   { return string(d[2:3]) }
func (d delimiters) escape() string       { return string(d[3:4]) }
func (d delimiters) subcomponent() string { return string(d[4:5]) }

// valid reports whether there are five or six, all distinct and none found in a
// time, a number or a type code.
func (d delimiters) valid() bool {
	for i := range len(d) {
		if !isDelimiter(d[i]) || strings.IndexByte(string(d), d[i]) != i {
			return false
		}
	}
	return len(d) == 5 || len(d) == 6
}

func isDelimiter(b byte) bool { return strings.IndexByte("|^~\\&#!$%'*,/:;<=>?@[]`{}", b) >= 0 }

var (
	formatting = whole(`[HN]|C2842|\.(?:fi|nf|ce|(?:sp|sk|in|ti) ?[-+]?\d{0,3})`)
	hexData    = whole(`X(?:[\dA-Fa-f]{2})+`)
	shift      = whole(`[CM](?:[\dA-Fa-f]{2}){2,3}`)

	errShift = fault.Errorf("hl7-charset-escape", `the message switches character sets with \C or \M escapes: export it in ISO-2022-JP or UTF-8`)
	errHex   = fault.Errorf("hl7-hex-escape", `a \X escape holds bytes that are not text in the message's character set`)
)

// unescape returns the text that raw stands for, and notes in s what the text
// cannot hold. An escape character that starts no sequence is taken literally.
func (d delimiters) unescape(raw, encoding string, s *style) (string, error) {
	escape := d.escape()
	if !strings.Contains(raw, escape) {
		return raw, nil
	}
	var out strings.Builder
	var pending []byte // a character may be spread over several \X sequences
	length := 0
	put := func(text string) {
		out.WriteString(text)
		length += utf8.RuneCountInString(text)
	}
	for raw != "" || pending != nil {
		name, rest, closed := "", "", false
		if strings.HasPrefix(raw, escape) {
			name, rest, closed = strings.Cut(raw[1:], escape)
		}
		if closed && hexData.MatchString(name) {
			pending, _ = hex.AppendDecode(pending, []byte(name[1:])) // the digits have been checked
			raw = rest
			continue
		}
		if pending != nil {
			text, err := decode(pending, encoding)
			if err != nil {
				return "", errHex
			}
			s.HexLineEnds = s.HexLineEnds || strings.Contains(text, "\n")
			put(text)
			pending = nil
			continue
		}
		letter := strings.Index(escapeLetters[:len(d)], name)
		switch {
		case closed && len(name) == 1 && letter >= 0:
			put(string(d[letter : letter+1]))
		case closed && name == ".br":
			put("\n")
		case closed && formatting.MatchString(name):
			put(format{Name: name}.spacing())
			s.Formats = append(s.Formats, format{At: length, Name: name})
		case closed && shift.MatchString(name):
			return "", errShift
		default:
			end := len(raw)
			if i := strings.Index(raw[1:], escape); i >= 0 {
				end = 1 + i
			}
			put(raw[:end])
			rest = raw[end:]
		}
		raw = rest
	}
	if s.Formats != nil {
		s.Length = length
	}
	return out.String(), nil
}

// spacing returns what stands in the text for a formatting command that parts words.
func (f format) spacing() string {
	switch f.Name[:min(len(f.Name), 3)] {
	case ".sp", ".ce":
		return "\n"
	case ".sk":
		return " "
	}
	return ""
}

// appendEscaped undoes unescape. Formatting is restored only to a text of the
// original length, since its place in another is not known.
func (d delimiters) appendEscaped(out []byte, text string, s style) []byte {
	sequence := func(name string) { out = append(append(append(out, d[3]), name...), d[3]) }
	formats := s.Formats
	if formats != nil && utf8.RuneCountInString(text) != s.Length {
		formats = nil
	}
	position := 0
	restore := func() {
		for ; len(formats) > 0 && formats[0].At <= position; formats = formats[1:] {
			if formats[0].spacing() == "" {
				sequence(formats[0].Name)
			}
		}
	}
	for _, r := range text {
		restore()
		position++
		delimiter := strings.IndexRune(string(d), r)
		switch {
		case len(formats) > 0 && formats[0].At == position && formats[0].spacing() == string(r):
			sequence(formats[0].Name)
		case r == '\n' && s.Repeats:
			out = append(out, d.repetition()...)
		case r == '\n' && !s.HexLineEnds:
			sequence(".br")
		case r < ' ' && r != '\t':
			sequence(fmt.Sprintf("X%02X", r))
		case delimiter >= 0 && !strings.ContainsRune(s.Bare, r):
			sequence(escapeLetters[delimiter : delimiter+1])
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	restore()
	return out
}
