package markup

import (
	"errors"
	"html"
	"io"
	"slices"
	"strings"
	"unicode"
)

func localName(name string) string { return name[strings.LastIndexByte(name, ':')+1:] }

// isName reports whether XML allows a name.
func isName(name string) bool {
	for i, r := range name {
		starts := r == '_' || r < 0x80 && isLetter(byte(r)) || r >= 0xC0 && r < 0x2000 && unicode.IsLetter(r) || r > 0x3000 && r < 0xD800 || r >= 0xF900 && r < 0xFFFE || r > 0xFFFF && r < 0xF0000
		if !starts && (i == 0 || r != '-' && r != '.' && r != ':' && (r < '0' || r > '9') && !unicode.IsMark(r)) {
			return false
		}
	}
	return name != ""
}

// get returns the value of an attribute by its local name, to decide on. It is not for writing.
func (n *node) get(name string) string {
	if n != nil {
		for _, a := range n.attributes {
			if strings.EqualFold(localName(a.name), name) {
				return html.UnescapeString(a.value)
			}
		}
	}
	return ""
}

// child returns the first element of that name, or nil.
func (n *node) child(local string) *node {
	if n != nil {
		for _, c := range n.children {
			if c.kind == elementKind && c.local == local {
				return c
			}
		}
	}
	return nil
}

func (n *node) hasElements() bool {
	return slices.ContainsFunc(n.children, func(c *node) bool { return c.kind == elementKind })
}

func (n *node) hasText() bool {
	return slices.ContainsFunc(n.children, func(c *node) bool { return (c.kind == textKind || c.kind == cdataKind) && !isBlank(c.text) })
}

// shortText returns an element's text, or "" if that is too long for a caption.
func (n *node) shortText() string {
	const longest, mostNodes = 120, 60
	var text string
	var nodes int
	var gather func(*node) bool
	gather = func(n *node) bool {
		if n.kind == textKind || n.kind == cdataKind {
			text += strings.Trim(html.UnescapeString(n.text[:min(len(n.text), 20*longest)]), "\r\n\t")
		}
		nodes++
		return len(strings.TrimSpace(text)) <= longest && nodes < mostNodes && (n.local == "rt" || !slices.ContainsFunc(n.children, func(c *node) bool { return !gather(c) }))
	}
	if n == nil || !gather(n) {
		return ""
	}
	return strings.TrimRight(strings.Join(strings.Fields(text), " "), " :：")
}

// A tree grows by tokens. Its root stands for the file.
type tree struct {
	root, open *node
	depth      int
}

func newTree() *tree {
	root := &node{kind: elementKind}
	return &tree{root: root, open: root}
}

func (t *tree) add(n *node, opens bool, limit int) error {
	n.parent, t.open.children = t.open, append(t.open.children, n)
	if opens {
		if t.open, t.depth = n, t.depth+1; t.depth > limit {
			return tooDeep(n.line, limit)
		}
	}
	return nil
}

// closeThrough closes an open element and all that is open inside it.
func (t *tree) closeThrough(n *node) {
	for ; t.open != n.parent; t.open = t.open.parent {
		t.depth--
	}
}

// nearest returns the innermost open element that is wanted, unless a fence comes first.
func (t *tree) nearest(wanted, fence func(string) bool) *node {
	for n := t.open; n != t.root; n = n.parent {
		if wanted(n.local) {
			return n
		} else if fence(n.local) {
			break
		}
	}
	return nil
}

func among(names ...string) func(string) bool {
	return func(name string) bool { return slices.Contains(names, name) }
}

// implied returns the open element that a start tag of HTML ends, or nil.
func (t *tree) implied(name string) *node {
	switch name {
	case "td", "th":
		return t.nearest(among("td", "th"), among("table"))
	case "tr":
		return t.nearest(among("tr"), among("table"))
	case "thead", "tbody", "tfoot":
		return t.nearest(among("thead", "tbody", "tfoot"), among("table"))
	case "li":
		return t.nearest(among("li"), among("ul", "ol", "table"))
	case "dt", "dd":
		return t.nearest(among("dt", "dd"), among("dl", "table"))
	case "rt", "rp", "rb":
		return t.nearest(among("rt", "rp", "rb"), among("ruby"))
	case "option", "a":
		return t.nearest(among(name), isBlock)
	}
	if isBlock(name) && name != "br" {
		return t.nearest(among("p"), isBlock)
	}
	return nil
}

// parseHTML forgives as browsers do. It moves nothing, so the tags are written in the order that they came in.
func parseHTML(text io.Reader) (*node, error) {
	s, t := newScanner(text, true), newTree()
	for {
		n, err := s.next()
		if errors.Is(err, io.EOF) {
			return t.root, nil
		} else if err != nil {
			return nil, err
		}
		switch n.kind {
		case elementKind:
			if ended := t.implied(n.local); ended != nil {
				t.closeThrough(ended)
			}
		case endKind:
			if ended := t.nearest(among(n.local), among("table")); ended != nil {
				ended.end = n.tail
				t.closeThrough(ended)
				continue
			}
		}
		if err := t.add(n, n.kind == elementKind && !n.isEmptyTag() && !isVoid(n.local), maxHTMLDepth); err != nil {
			return nil, err
		}
	}
}
