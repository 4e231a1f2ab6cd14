package xlsx

import (
	"bytes"
	"slices"
	"strconv"

	"nanashi/internal/format/layout"
)

// shortestGap is how many columns in a row must be empty all the way down to be read as one.
const shortestGap = 32

// A usage notes which columns of a sheet may hold a value.
type usage struct {
	used []bool
	// unsure is set by a cell that does not begin with its reference.
	unsure bool
}

// note takes what stands between two opening brackets of a sheet's XML.
func (u *usage) note(tag []byte) {
	end := bytes.IndexAny(tag, " \t\r\n/><")
	if end < 0 || string(tag[:end]) != "c" && !bytes.HasSuffix(tag[:end], []byte(":c")) {
		return
	}
	if bytes.HasSuffix(bytes.TrimRight(tag, " \t\r\n<"), []byte("/>")) {
		return // It has a style alone.
	}
	rest, ok := bytes.CutPrefix(tag[end:], []byte(` r="`))
	letters := rest[:len(rest)-len(bytes.TrimLeft(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))]
	column := columnOf(string(letters))
	if !ok || column == 0 || column > layout.MaxColumns || !bytes.HasPrefix(bytes.TrimLeft(rest[len(letters):], "0123456789"), []byte(`"`)) {
		u.unsure = true
		return
	}
	for len(u.used) < column {
		u.used = append(u.used, false)
	}
	u.used[column-1] = true
}

// places says in which column, counted from 0, each field of a row begins. Nil gives every column a field.
type places []int

// places gives one field to each long gap, so that a far column costs no more than a near one.
func (u *usage) places() (p places) {
	if u.unsure {
		return nil
	}
	next := 0
	for column, used := range u.used {
		if !used {
			continue
		}
		if column-next >= shortestGap {
			p, next = append(p, next), column
		}
		for ; next <= column; next++ {
			p = append(p, next)
		}
	}
	if len(p) == len(u.used) {
		return nil
	}
	return p
}

func (p places) columnOf(field int) int {
	if field >= len(p) {
		return field
	}
	return p[field]
}

// fieldOf returns the field that a column begins, if it does.
func (p places) fieldOf(column int) (field int, ok bool) {
	if p == nil {
		return column, true
	}
	return slices.BinarySearch(p, column)
}

func (p places) width(field int) int {
	if field+1 >= len(p) {
		return 1
	}
	return p[field+1] - p[field]
}

// appendEmpty adds an empty field's line to a frame.
func (p places) appendEmpty(frame []byte, field int) []byte {
	if width := p.width(field); width > 1 {
		return append(strconv.AppendInt(append(frame, gapCell), int64(width), 10), '\n')
	}
	return append(frame, textCell, '\n')
}

// widthOf returns the number of columns that a line of a frame stands for.
func widthOf(line string) int {
	if line[0] != gapCell {
		return 1
	}
	width, _ := strconv.Atoi(line[1:]) // appendEmpty wrote it.
	return width
}
