package markup

import (
	"strconv"
	"strings"

	"nanashi/internal/format/column"
	"nanashi/internal/format/layout"
	"nanashi/internal/lang"
	"nanashi/internal/record"
)

// A table is read a row a line, with "caption: " before a cell that has a
// well-known caption to its left or at the top of its column.
type table struct {
	captions map[int]string
	rows     int
	// spanned has, for each column, the first row that no cell above fills.
	spanned map[int]int
}

// captionIn returns an element's text if that is a well-known caption.
func captionIn(n *node) string {
	if text := n.shortText(); text != "" && column.IsHeader(text) {
		return text
	}
	return ""
}

// answer returns the kind of identifier that a value is by its caption, or "".
func answer(caption, value string) record.Label {
	if caption == "" || value == "" || lang.IsPlaceholder(value) {
		return ""
	}
	return column.Answer(caption, value, "")
}

func isCell(n *node) bool { return n.kind == elementKind && (n.local == "td" || n.local == "th") }

func (b *builder) table(nodes []*node, s *story, t *table) {
	for _, n := range nodes {
		switch {
		case n.kind == elementKind && n.local == "tr":
			s.separate("\n")
			b.element(n, s, func() { b.row(n, s, t) })
			s.separate("\n")
		case n.kind == elementKind && among("thead", "tbody", "tfoot", "form")(n.local):
			b.element(n, s, func() { b.table(n.children, s, t) })
		default:
			b.flow([]*node{n}, s)
		}
	}
}

// place returns the column of each cell of the next row.
func (t *table) place(cells []*node) []int {
	if t.spanned == nil {
		t.spanned = map[int]int{}
	}
	places, place := make([]int, len(cells)), 0
	t.rows++
	for i, cell := range cells {
		for t.spanned[place] > t.rows {
			place++
		}
		const widest = 64
		columns, _ := strconv.Atoi(cell.get("colspan")) // What is no number is 1.
		rows, _ := strconv.Atoi(cell.get("rowspan"))
		places[i] = place
		for range min(max(columns, 1), widest) {
			if rows > 1 && place < widest {
				t.spanned[place] = t.rows + min(rows, layout.MaxColumns)
			}
			place++
		}
	}
	return places
}

func (b *builder) row(n *node, s *story, t *table) {
	var cells []*node
	var texts []string
	for _, c := range n.children {
		if isCell(c) {
			cells, texts = append(cells, c), append(texts, c.shortText())
		}
	}
	places, captions := t.place(cells), map[int]string{}
	for i, cell := range cells {
		if caption := captionIn(cell); caption != "" {
			captions[places[i]] = caption
		}
	}
	isHeader := len(captions) > 1 && 2*len(captions) > len(cells) || len(captions) > 0 && n.child("td") == nil
	i, left, boxes, between := 0, "", 0, ""
	for _, cell := range n.children {
		if !isCell(cell) {
			b.flow([]*node{cell}, s)
			continue
		}
		caption, above := captions[places[i]], t.captions[places[i]]
		switch s.gapPart = nil; {
		case boxes > 0:
			s.gap, boxes = between, boxes-1
		case left != "" && caption == "":
			s.gap = ": "
			if n, _, joined := column.Boxes(left, texts[i:]); n > 0 {
				if boxes, between = n-1, ""; strings.Contains(joined, "-") && !strings.ContainsAny(strings.Join(texts[i:i+n], ""), "-－ー‐") {
					between = "-"
				}
			}
		case above != "" && caption == "" && texts[i] != "":
			if i > 0 {
				s.gap = "\t"
			}
			b.extend(s, above)
			s.gap = ": "
		case i > 0:
			s.gap = "\t"
		}
		b.element(cell, s, func() {
			if i > 0 && left == "" && above == "" && texts[i] == "" {
				b.flow(cell.children, s) // A cell that lays out a page starts its own line.
			} else {
				b.flowUnbroken(cell.children, s)
			}
		})
		i, left = i+1, caption
	}
	if isHeader {
		t.captions = captions
	}
}
