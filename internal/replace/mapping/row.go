package mapping

import (
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/record"
)

// A Row says what replaced an identifier in a subject's records.
type Row struct {
	// Subject is a text.Key, and empty for records that name none.
	Subject               string
	Label                 record.Label
	Original, Replacement string
	State
}

// State is what a later run needs in order to go on, and reveal in order to go back.
type State struct {
	// How is the operation that wrote the replacement, or one of the constants below.
	How string
	// Number is that of a tag, a letter or an ID column's token, and Role that of a tag that names one.
	Number int
	Role   string
	// Person numbers a subject's people and facilities, and Traits is what is known of this one.
	Person int
	Traits string
	// Trail has the choices behind a surrogate, or the digest behind a person's token.
	Trail string
	// Days is how far the subject's dates were shifted back, or what day 0 is in days since 1970.
	Days int
	// Sought is Guessed or Stated for an identifier that is sought in all of the subject's records.
	Sought int
}

// Besides an operation, these can be how a replacement came about.
const (
	// Column is the token of an ID column's value.
	Column = "column"
	// Own is a particular string of the table, or a reviewer's own replacement.
	Own = "own"
)

// How surely an identifier is known.
const (
	Guessed = 1 + iota
	Stated
)

// MaxNumber is above any count of people or IDs, and keeps a damaged file from taking all memory.
const MaxNumber = 1<<31 - 2

func (s *State) fields() (texts [4]*string, numbers [4]*int) {
	return [...]*string{&s.How, &s.Role, &s.Traits, &s.Trail}, [...]*int{&s.Number, &s.Person, &s.Days, &s.Sought}
}

var textNames, numberNames = [...]string{"how", "role", "traits", "trail"}, [...]string{"number", "person", "days", "sought"}

func (s State) appendTo(cell []byte) []byte {
	texts, numbers := s.fields()
	for i, value := range texts {
		if *value != "" {
			cell = append(append(append(append(cell, textNames[i]...), '='), *value...), ' ')
		}
	}
	for i, value := range numbers {
		if *value != 0 {
			cell = append(strconv.AppendInt(append(append(cell, numberNames[i]...), '='), int64(*value), 10), ' ')
		}
	}
	return cell
}

func parseState(cell string) (s State, ok bool) {
	texts, numbers := s.fields()
	for setting := range strings.FieldsSeq(cell) {
		name, value, _ := strings.Cut(setting, "=")
		if i := slices.Index(textNames[:], name); i >= 0 {
			*texts[i] = value
		} else if i := slices.Index(numberNames[:], name); i >= 0 {
			number, err := strconv.ParseInt(value, 10, 32)
			if *numbers[i] = int(number); err != nil || number > MaxNumber || number < 0 && name != "days" {
				return s, false
			}
		}
	}
	return s, true
}

const checkName = "check="

// check notices a row that a spreadsheet has changed, by dropping zeros or respelling a date.
func check(cells []string, state string) uint64 {
	var buffer [256]byte
	joined := buffer[:0]
	for _, cell := range cells {
		joined = append(append(joined, cell...), 0)
	}
	return uint64(crc32.ChecksumIEEE(append(joined, state...)) >> 8)
}

// asText keeps a spreadsheet from taking a cell for a formula.
func asText(cell string) string {
	cell = strings.ReplaceAll(cell, "\r", "") // A CSV reader drops them.
	if first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(cell, unicode.IsSpace)); strings.ContainsRune("=+-@'＝＋－＠", first) || strings.HasPrefix(cell, "\t") {
		return "'" + cell
	}
	return cell
}

func (r Row) cells() []string {
	cells := []string{asText(r.Subject), string(r.Label), asText(r.Original), asText(r.Replacement), ""}
	state := r.appendTo(make([]byte, 0, 96))
	cells[4] = string(strconv.AppendUint(append(state, checkName...), check(cells[:4], string(state)), 16))
	return cells
}

// parseRow reads only the rows that are wanted, and checks all.
func parseRow(cells []string, wanted func(subject string, label record.Label) bool) (r Row, taken, sound bool) {
	state, written, _ := strings.Cut(cells[4], checkName)
	if sum, err := strconv.ParseUint(written, 16, 32); err != nil || sum != check(cells[:4], state) {
		return r, false, false
	}
	plain := func(cell string) string { return strings.TrimPrefix(cell, "'") }
	r = Row{Subject: plain(cells[0]), Label: record.Label(cells[1]), Original: plain(cells[2]), Replacement: plain(cells[3])}
	if wanted != nil && !wanted(r.Subject, r.Label) {
		return r, false, true
	}
	r.State, sound = parseState(state)
	return r, true, sound && r.Label.IsIdentifier()
}
