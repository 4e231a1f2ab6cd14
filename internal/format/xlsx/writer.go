package xlsx

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"nanashi/internal/fault"
	"nanashi/internal/format/layout"
	"nanashi/internal/format/opc"
	"nanashi/internal/record"
)

// Excel's limits, in UTF-16 units.
const (
	maxCellUnits      = 32767
	maxSheetNameUnits = 31
)

// A Writer streams records into a new workbook. Rows follow one another without
// gaps, so any subset of the data rows makes a table.
type Writer struct {
	epoch
	zip    *zip.Writer
	sheet  io.Writer // nil until a sheet is open
	rows   int
	names  []string
	taken  layout.Names
	styles styles
	// formats caches parseFormat.
	formats map[string]numberFormat
	row     bytes.Buffer
}

// NewWriter returns a writer to w.
func NewWriter(w io.Writer, l layout.Layout) *Writer {
	return &Writer{
		epoch:   epoch{from1904: l.Date1904},
		zip:     zip.NewWriter(w),
		taken:   layout.Names{"history": 1}, // Excel reserves this name
		styles:  styles{index: map[style]int{{}: 0}, list: []style{{}}},
		formats: map[string]numberFormat{},
	}
}

// Write starts a sheet or adds a row.
func (w *Writer) Write(r record.Record) error {
	if string(r.Frame) == sheetFrame && len(r.Fields) == 1 {
		if r.Fields[0].Treatment == record.Drop {
			return w.startSheet("")
		}
		return w.startSheet(r.Fields[0].Text)
	}
	cells := strings.Split(string(r.Frame), "\n")
	if w.sheet == nil || len(cells) != len(r.Fields)+1 {
		return layout.ErrFrame
	}
	if w.rows++; w.rows > maxRows {
		return fault.Errorf("xlsx-too-many-rows", "sheet %d has more than the %d rows that Excel allows", r.Sheet, maxRows)
	}
	w.row.Reset()
	fmt.Fprintf(&w.row, `<row r="%d">`, w.rows)
	column, inSource := 0, 0
	for i, f := range r.Fields {
		if cells[i] == "" {
			return layout.ErrFrame
		}
		width := widthOf(cells[i])
		switch inSource += width; {
		case f.Treatment == record.Drop:
			continue
		case len(f.Text) > maxCellUnits && len(utf16.Encode([]rune(f.Text))) > maxCellUnits:
			return atCell(r.Sheet, r.Line, inSource,
				fault.Errorf("xlsx-long-cell", "the cell is longer than the %d characters that Excel allows: save the sheet as CSV", maxCellUnits))
		}
		if column += width; f.Text != "" {
			w.writeCell(columnName(column)+strconv.Itoa(w.rows), f.Text, cells[i][0], cells[i][1:])
		}
	}
	w.row.WriteString("</row>")
	_, err := w.row.WriteTo(w.sheet)
	return err
}

func (w *Writer) writeCell(reference, text string, cellType byte, code string) {
	format, ok := w.formats[code]
	if !ok && !strings.HasPrefix(code, builtinPrefix) {
		format = parseFormat(code)
		w.formats[code] = format
	}
	if stored, ok := w.store(text, cellType, format); ok {
		storedType := byte(numberCell)
		if cellType == booleanCell || cellType == errorCell {
			storedType = cellType
		}
		fmt.Fprintf(&w.row, `<c r="%s" s="%d" t="%c"><v>%s</v></c>`, reference, w.styles.id(style{code: code}), storedType, stored)
		return
	}
	look := style{wrap: strings.Contains(text, "\n"), quotePrefix: strings.IndexAny(text, "=+-@＝＋－＠") == 0}
	fmt.Fprintf(&w.row, `<c r="%s" s="%d" t="inlineStr"><is><t xml:space="preserve">%s</t></is></c>`, reference, w.styles.id(look), escape(text))
}

func columnName(column int) (name string) {
	for ; column > 0; column = (column - 1) / 26 {
		name = string(rune('A'+(column-1)%26)) + name
	}
	return name
}

func (w *Writer) startSheet(name string) (err error) {
	if err := w.endSheet(); err != nil {
		return err
	}
	w.names = append(w.names, w.taken.Claim(func(n int) (string, string) {
		legal := legalSheetName(name, n)
		return legal, strings.ToLower(legal)
	}))
	w.rows = 0
	if w.sheet, err = w.zip.Create(fmt.Sprintf("xl/worksheets/sheet%d.xml", len(w.names))); err != nil {
		return err
	}
	// The columns are wide enough for a date and time, which would show as ####.
	_, err = io.WriteString(w.sheet, opc.XMLHeader+`<worksheet xmlns="`+mainNamespace+`">`+
		`<sheetFormatPr defaultColWidth="20" defaultRowHeight="15"/><sheetData>`)
	return err
}

func (w *Writer) endSheet() error {
	if w.sheet == nil {
		return nil
	}
	_, err := io.WriteString(w.sheet, "</sheetData></worksheet>")
	return err
}

// legalSheetName returns the nth variant of name that Excel accepts.
func legalSheetName(name string, n int) string {
	suffix := ""
	if n > 1 {
		suffix = fmt.Sprintf(" (%d)", n)
	}
	var legal []rune
	room := maxSheetNameUnits - len(suffix)
	for _, r := range strings.TrimLeft(name, "'") {
		switch {
		case r == '[':
			r = '('
		case r == ']':
			r = ')'
		case strings.ContainsRune(`:\/?*`, r) || unicode.IsControl(r):
			r = '_'
		}
		if room -= utf16.RuneLen(r); room < 0 {
			break
		}
		legal = append(legal, r)
	}
	if name = strings.TrimRight(string(legal), "'"); strings.TrimSpace(name) == "" {
		name = "Sheet"
	}
	return name + suffix
}

// Close completes the workbook. It does not close the destination.
func (w *Writer) Close() error {
	if w.sheet == nil {
		if err := w.startSheet(""); err != nil {
			return err
		}
	}
	if err := w.endSheet(); err != nil {
		return err
	}
	for _, p := range skeleton(w.names, w.from1904, w.styles.list) {
		file, err := w.zip.Create(p.name)
		if err != nil {
			return err
		}
		if _, err := io.WriteString(file, opc.XMLHeader+p.content); err != nil {
			return err
		}
	}
	return w.zip.Close()
}
