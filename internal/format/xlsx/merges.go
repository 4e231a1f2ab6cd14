package xlsx

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"

	"nanashi/internal/format/opc"
	"nanashi/internal/record"
)

// A merge is a cell that reaches down over several rows.
type merge struct {
	// column is the sheet's until the merge is open, and then the number of its field.
	column, lastRow int
	field           record.Field
	frame           []byte
}

// merges gives a merged cell's value to the rows under it, as a patient's ID over their visits.
type merges struct {
	byFirstRow map[int][]merge
	open       []merge
}

var mergeTag = regexp.MustCompile(`^(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3})(\d+):[A-Z]+(\d+)`)

// readMerges goes through a sheet beforehand, since its merges stand after its rows.
// It looks at tags alone, which is many times quicker than parsing, and shows each to see.
func (a archive) readMerges(name string, see func(tag []byte)) (m merges, err error) {
	content, err := a.Part(name)
	if err != nil {
		return m, err
	}
	defer func() { _ = content.Close() }()
	m.byFirstRow = map[int][]merge{}
	for xml, count := bufio.NewReader(content), 0; count <= maxRows; {
		tag, err := xml.ReadSlice('<')
		if errors.Is(err, io.EOF) {
			return m, nil
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return m, opc.ErrDamaged
		}
		if see(tag); !bytes.Contains(tag, []byte("mergeCell")) {
			continue
		}
		if ref := mergeTag.FindStringSubmatch(string(tag)); ref != nil && ref[2] != ref[3] {
			first, _ := strconv.Atoi(ref[2]) // A number out of range is no row.
			last, _ := strconv.Atoi(ref[3])
			m.byFirstRow[first] = append(m.byFirstRow[first], merge{column: columnOf(ref[1]) - 1, lastRow: last})
			count++
		}
	}
	return m, opc.ErrTooLarge
}

// fill completes a row that holds a value, and returns the bytes that it gained.
func (m *merges) fill(row *record.Record, p places) (size int) {
	m.open = slices.DeleteFunc(m.open, func(cell merge) bool { return cell.lastRow < row.Line })
	if len(row.Fields) == 0 || len(m.open)+len(m.byFirstRow[row.Line]) == 0 {
		return 0
	}
	frames := bytes.SplitAfter(row.Frame, []byte("\n"))[:len(row.Fields)]
	for _, cell := range m.open {
		for len(row.Fields) <= cell.column {
			row.Fields, frames = append(row.Fields, record.Field{}), append(frames, p.appendEmpty(nil, len(frames)))
		}
		if size += cellOverhead; row.Fields[cell.column].Text == "" {
			row.Fields[cell.column], frames[cell.column] = cell.field, cell.frame
			size += len(cell.field.Text)
		}
	}
	for _, cell := range m.byFirstRow[row.Line] {
		if i, ok := p.fieldOf(cell.column); ok && i < len(row.Fields) && row.Fields[i].Text != "" {
			cell.column, cell.field, cell.frame = i, row.Fields[i], frames[i]
			m.open = append(m.open, cell)
		}
	}
	row.Frame = bytes.Join(frames, nil)
	return size
}
