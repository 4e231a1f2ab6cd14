package docx

import (
	"slices"
	"strings"

	"nanashi/internal/format/opc"
)

// A copier turns the tree of one part into markup and slots.
type copier struct {
	*document
	part     *part
	markup   strings.Builder
	readings []rubyText
	flow
}

// A flow is where text is going, and the paragraph that is being read.
type flow struct {
	caption           string
	line              []segment
	inserted, deleted bool
	// inCell holds paragraphs back until their table row ends.
	inCell bool
}

// A segment is a run's text, or context that is not written back if it has no slot.
type segment struct {
	text              string
	slot              *slot
	inserted, deleted bool
}

const namespaces = ` xmlns:w="` + wordNamespace + `" xmlns:r="` + opc.LinkNamespace + `" xmlns:v="urn:schemas-microsoft-com:vml"`

func (d *document) copyPart(root *node, kind partKind) *part {
	settleFieldCodes(root)
	c := &copier{document: d, part: &part{Kind: kind.link}, flow: flow{caption: kind.caption}}
	c.markup.WriteString("<w:" + root.name + namespaces + ">")
	c.children(root)
	c.endLine()
	for _, r := range c.readings {
		r.tie()
	}
	c.part.Tail = c.markup.String() + "</w:" + root.name + ">"
	return c.part
}

func (c *copier) children(n *node) {
	for _, child := range n.children {
		c.copy(child)
	}
}

// characters is how the elements that stand for a character are read.
var characters = map[string]string{"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": " "}

func (c *copier) copy(n *node) {
	switch n.name {
	case "t", "delText":
		name := "w:t"
		if c.deleted {
			name = "w:delText"
		}
		c.markup.WriteString("<" + name + ` xml:space="preserve">`)
		c.line = append(c.line, segment{n.text, c.newSlot(), c.inserted, c.deleted})
		c.markup.WriteString("</" + name + ">")
	case "instrText":
		c.markup.WriteString(`<w:instrText xml:space="preserve">` + escape(n.text) + "</w:instrText>")
	case "fldSimple":
		if pageField.MatchString(n.attribute("instr")) {
			c.element(n, c.children)
		} else {
			c.children(n)
		}
	case "hyperlink":
		if n.attribute("anchor") != "" && n.attribute("r:id") == "" {
			c.element(n, c.children)
		} else {
			c.children(n)
		}
	case "p":
		c.element(n, c.children)
		if c.inCell {
			c.context("\n")
		} else {
			c.endLine()
		}
	case "r":
		c.element(n, c.run)
	case "ins", "moveTo", "del", "moveFrom":
		c.change(n)
	case "tbl":
		c.table(n)
	case "ruby":
		c.ruby(n)
	case "drawing", "pict", "object":
		c.drawing(n)
	case ":AlternateContent":
		c.alternatives(n)
	case ":oMath", ":oMathPara":
		c.omitted["equation"] = true
	default:
		switch {
		case wrappers[n.name]:
			c.children(n)
		case elements[n.name]:
			c.element(n, c.children)
		case n.first("t").name != "":
			c.omitted["unknown content"] = true
		}
	}
}

// element writes n around what content writes, unless n means nothing without
// an attribute that cannot be kept.
func (c *copier) element(n *node, content func(*node)) {
	if !c.startTag(n) {
		return
	}
	content(n)
	c.markup.WriteString("</w:" + n.name + ">")
}

func (c *copier) run(n *node) {
	for _, child := range n.children {
		if character, ok := characters[child.name]; ok {
			c.context(character)
		}
		c.copy(child)
	}
}

func (c *copier) newSlot() *slot {
	s := &slot{Markup: c.markup.String()}
	c.markup.Reset()
	c.part.Slots = append(c.part.Slots, s)
	return s
}

func (c *copier) context(text string) {
	c.line = append(c.line, segment{text, nil, c.inserted, c.deleted})
}

// endLine moves the line to its story. A deletion may be one letter of a name,
// so it is examined in a copy of the line as it was before the changes.
func (c *copier) endLine() {
	line := c.line
	c.line = nil
	for _, deletions := range []bool{false, true} {
		if !slices.ContainsFunc(line, func(s segment) bool { return s.slot != nil && s.deleted == deletions }) {
			continue
		}
		caption := c.caption
		if deletions {
			caption = "Before tracked changes"
		}
		to := c.story(storyKey{caption: caption})
		to.endLine()
		for _, s := range line {
			if s.deleted && !deletions || deletions && s.inserted && !s.deleted {
				continue
			}
			if place := to.add(s.text); s.slot != nil && s.deleted == deletions {
				s.slot.stretch = place
			}
		}
	}
}

// aside copies what interrupts a paragraph into another story.
func (c *copier) aside(caption string, content func()) {
	outer := c.flow
	c.flow = flow{caption: caption, deleted: c.deleted}
	content()
	c.endLine()
	c.flow = outer
}

// change copies a tracked change. A move becomes a deletion and an insertion.
func (c *copier) change(n *node) {
	inserted, deleted := c.inserted, c.deleted
	if n.name == "ins" || n.name == "moveTo" {
		n.name, c.inserted = "ins", true
	} else {
		n.name, c.deleted = "del", true
	}
	c.element(n, c.children)
	c.inserted, c.deleted = inserted, deleted
}

// ruby leaves the base in its paragraph, and ties the reading to it.
func (c *copier) ruby(n *node) {
	var reading, base []*slot
	c.element(n, func(n *node) {
		for _, child := range n.children {
			from := len(c.part.Slots)
			if child.name == "rt" {
				c.aside("Readings", func() { c.copy(child) })
				reading = append(reading, c.part.Slots[from:]...)
			} else {
				c.copy(child)
				base = append(base, c.part.Slots[from:]...)
			}
		}
	})
	if len(base) > 0 {
		c.readings = append(c.readings, rubyText{reading, base[0], base[len(base)-1]})
	}
}

// A rubyText waits until the slots of its base have their places.
type rubyText struct {
	reading     []*slot
	first, last *slot
}

func (r rubyText) tie() {
	base := r.first.stretch
	if r.last.Field == base.Field {
		base.End = max(base.End, r.last.End)
	}
	for _, s := range r.reading {
		s.Base = &base
	}
}
