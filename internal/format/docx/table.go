package docx

import (
	"strconv"
	"strings"
	"unicode"

	"nanashi/internal/format/column"
)

// table reads each row as a line, with "caption: " before a cell that has a
// well-known caption to its left or at the top of its column.
func (c *copier) table(n *node) {
	c.endLine()
	outer := c.inCell
	c.inCell = true
	var columns map[int]string
	c.element(n, func(n *node) {
		for _, child := range unwrapped(n.children) {
			if child.name == "tr" {
				columns = c.row(child, columns)
			} else {
				c.copy(child)
			}
		}
	})
	c.inCell = outer
}

// row copies a row under the captions of its columns, and returns those of the next row.
func (c *copier) row(n *node, columns map[int]string) map[int]string {
	n.children = unwrapped(n.children)
	captions, places := map[int]string{}, map[*node]int{}
	place := 0
	for _, cell := range n.children {
		if cell.name != "tc" {
			continue
		}
		if text := shortText(cell); text != "" && c.isHeader(text) {
			captions[place] = text
		}
		places[cell] = place
		span, _ := strconv.Atoi(cell.first("gridSpan").attribute("val"))
		place += max(span, 1)
	}
	isHeader := len(captions) > 1 && 2*len(captions) > len(places)
	c.element(n, func(n *node) {
		left, boxes, between := "", 0, ""
		for i, cell := range n.children {
			place, isCell := places[cell]
			if !isCell {
				c.copy(cell)
				continue
			}
			for len(c.line) > 0 && c.line[len(c.line)-1] == (segment{"\n", nil, c.inserted, c.deleted}) {
				c.line = c.line[:len(c.line)-1]
			}
			caption := captions[place]
			switch {
			case place == 0:
			case boxes > 0:
				c.context(between)
				c.copy(cell)
				boxes, left = boxes-1, ""
				continue
			case left != "" && caption == "":
				c.context(": ")
				boxes, between = furtherBoxes(left, n.children[i:])
			default:
				c.context("\t")
			}
			if above := columns[place]; above != "" && caption == "" && left == "" {
				c.context(above + ": ")
			}
			c.copy(cell)
			left = caption
		}
	})
	c.endLine()
	if isHeader {
		return captions
	}
	return columns
}

// furtherBoxes counts the cells after the first that spell one identifier with it, and says what is read between them.
func furtherBoxes(caption string, row []*node) (n int, between string) {
	var cells []string
	for _, cell := range row {
		if cell.name == "tc" {
			cells = append(cells, shortText(cell))
		}
	}
	n, _, joined := column.Boxes(caption, cells)
	if n > 0 && strings.Contains(joined, "-") && !strings.ContainsAny(strings.Join(cells[:n], ""), "-－ー‐") {
		between = "-"
	}
	return max(n-1, 0), between
}

// unwrapped puts the content of wrappers in their place.
func unwrapped(nodes []*node) []*node {
	var flat []*node
	for _, n := range nodes {
		if wrappers[n.name] {
			flat = append(flat, unwrapped(n.children)...)
		} else {
			flat = append(flat, n)
		}
	}
	return flat
}

// shortText returns a cell's text, or "" if that is too long for a caption.
func shortText(cell *node) string {
	text := ""
	for t := range cell.all("t") {
		if len(text)+len(t.text) > column.LongestCaption {
			return ""
		}
		text += t.text
	}
	return strings.TrimRightFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == ':' || r == '：' })
}
