// Package mapping keeps what replaced each identifier, so that later runs write the same and
// the originals can be put back. It is a CSV file that only grows.
package mapping

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/record"
)

// Settings are what all runs with one mapping share. They stand in the header of its last column.
type Settings struct {
	Standard, Scope string
	// Rules is a digest of the table's operations, since another table counts and spells pseudonyms differently.
	Rules string
	// Secret gives the offsets and surrogates, unless they come from the key file with that Fingerprint.
	Secret, Fingerprint string
}

const version = "nanashi-mapping-1"

var header = []string{"subject", "label", "original", "replacement"}

// The reasons why a mapping is refused. None quotes it.
var (
	ErrNoMapping = fault.Errorf("foreign-mapping", "not a mapping that nanashi wrote: name a new file, or an unchanged copy")
	ErrVersion   = fault.Errorf("newer-mapping", "the mapping is from a newer version of nanashi")
)

// Opens reports whether the start of a file is that of a mapping.
func Opens(start []byte) bool {
	line, _, _ := bytes.Cut(start, []byte("\n"))
	return bytes.Contains(line, []byte("state (nanashi-mapping-"))
}

// A Writer writes rows as CSV. Flush reports any error.
type Writer struct{ csv *csv.Writer }

// NewWriter starts a file, with the mark by which Excel knows UTF-8.
func NewWriter(to io.Writer, s Settings) *Writer {
	buffer := bufio.NewWriterSize(to, 64<<10)
	_, _ = buffer.WriteString("\uFEFF")
	w := continueWriter(buffer)
	_ = w.csv.Write(append(slices.Clip(header), fmt.Sprintf("state (%s standard=%s scope=%s rules=%s secret=%s key=%s)", version, s.Standard, s.Scope, s.Rules, s.Secret, s.Fingerprint)))
	return w
}

func continueWriter(to io.Writer) *Writer {
	w := &Writer{csv.NewWriter(bufio.NewWriterSize(to, 64<<10))} // It takes the buffer over.
	w.csv.UseCRLF = true
	return w
}

// Add writes a row.
func (w *Writer) Add(r Row) { _ = w.csv.Write(r.cells()) }

// Flush completes the file.
func (w *Writer) Flush() error {
	w.csv.Flush()
	return w.csv.Error()
}

// A Reader reads a mapping's rows.
type Reader struct {
	Settings
	// Empty says that no row follows the header.
	Empty bool
	csv   *csv.Reader
}

// NewReader reads the header.
func NewReader(from io.Reader) (*Reader, error) {
	buffer := bufio.NewReaderSize(from, 256<<10)
	if mark, _ := buffer.Peek(3); string(mark) == "\uFEFF" {
		_, _ = buffer.Discard(3)
	}
	r := &Reader{csv: csv.NewReader(buffer)}
	cells, err := r.csv.Read()
	if _, malformed := errors.AsType[*csv.ParseError](err); err != nil && !malformed && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if len(cells) != len(header)+1 || !slices.Equal(cells[:len(header)], header) || !strings.HasPrefix(cells[4], "state (nanashi-mapping-") {
		return nil, ErrNoMapping
	}
	words := strings.Fields(strings.Trim(cells[4][len("state"):], " ()"))
	if words[0] != version {
		return nil, ErrVersion
	}
	for _, setting := range words[1:] {
		name, value, _ := strings.Cut(setting, "=")
		if to := map[string]*string{"standard": &r.Standard, "scope": &r.Scope, "rules": &r.Rules, "secret": &r.Secret, "key": &r.Fingerprint}[name]; to != nil {
			*to = value
		}
	}
	_, err = buffer.Peek(1) // The CSV reader has no buffer but this.
	r.Empty, r.csv.ReuseRecord = errors.Is(err, io.EOF), true
	return r, nil
}

// Each visits the rows that are wanted, which are all if wanted is nil.
func (r *Reader) Each(wanted func(subject string, label record.Label) bool, visit func(Row)) error {
	const changed = "line %d of the mapping has been changed, as a spreadsheet does on saving: use an unchanged copy, or delete the line"
	for {
		cells, err := r.csv.Read()
		if malformed, is := errors.AsType[*csv.ParseError](err); is {
			return fault.Errorf("changed-mapping", changed, malformed.StartLine)
		} else if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch row, taken, sound := parseRow(cells, wanted); {
		case !sound && strings.Join(cells, "") != "":
			line, _ := r.csv.FieldPos(0)
			return fault.Errorf("changed-mapping", changed, line)
		case taken:
			visit(row)
		}
	}
}
