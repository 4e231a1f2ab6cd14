package delimited

import (
	"bytes"
	"slices"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

// A Writer writes rows with the quoting and line ends that they were read with.
type Writer struct {
	out       *layout.Lines
	separator byte
	row       []byte
}

// NewWriter returns a writer to out.
func NewWriter(out *layout.Lines, l layout.Layout) (*Writer, error) {
	if len(l.Separator) != 1 {
		return nil, fault.Errorf("csv-no-separator", "the layout names no separator")
	}
	return &Writer{out: out, separator: l.Separator[0]}, out.Write([]byte(l.SeparatorLine))
}

// Write writes one row.
func (w *Writer) Write(r record.Record) error {
	styles := bytes.TrimRight(r.Frame, "\r\n")
	if len(styles) != len(r.Fields) {
		return layout.ErrFrame
	}
	w.row = w.row[:0]
	written := 0
	for i, f := range r.Fields {
		if f.Treatment == record.Drop {
			continue
		}
		if written++; written > 1 {
			w.row = append(w.row, w.separator)
		}
		w.appendCell(f.Text, styles[i])
	}
	w.row = append(w.row, r.Frame[len(styles):]...)
	return w.out.Write(w.row)
}

func (w *Writer) appendCell(text string, style byte) {
	if isFormula(text) {
		text = "'" + text
	}
	if style != quoted && w.standsBare(text, style) {
		w.row = append(w.row, text...)
		return
	}
	w.row = append(w.row, '"')
	w.row = append(w.row, strings.ReplaceAll(text, `"`, `""`)...)
	w.row = append(w.row, '"')
}

// standsBare reports whether text, written without quotes, reads back as itself.
func (w *Writer) standsBare(text string, was byte) bool {
	style, size, _ := scanCell([]byte(text), w.separator, true)
	if size != len(text) || style == bare {
		return size == len(text)
	}
	// Spreadsheets drop stray quotes, and may split where we do not.
	pieces := strings.Split(strings.ReplaceAll(text, `"`, ""), string(w.separator))
	return style == stray && was == stray && !slices.ContainsFunc(pieces, isFormula)
}
