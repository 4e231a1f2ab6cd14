package docx

import (
	"encoding/xml"
	"iter"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format/opc"
)

const (
	// MaxXMLBytes bounds the XML that is read from a document, images apart.
	MaxXMLBytes = 64 << 20
	// MaxDepth bounds the nesting of XML elements.
	MaxDepth = 200
	// maxElements bounds the memory that a part of very short elements takes.
	maxElements = 2_000_000
)

var (
	errTooLarge = fault.Errorf("docx-too-large", "the document has more than the limit of %d MiB or %d elements of XML: split it", MaxXMLBytes>>20, maxElements)
	errTooDeep  = fault.Errorf("docx-too-deep", "the document is nested deeper than the limit of %d", MaxDepth)
)

const wordNamespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"

// A node is an XML element. The names of Word's own elements and attributes are
// bare. A link's id is "r:id", and any other name is its local part after a colon.
type node struct {
	name       string
	attributes []attribute
	children   []*node
	text       string
}

type attribute struct{ name, value string }

func nameOf(n xml.Name) string {
	switch n.Space {
	case wordNamespace, "http://purl.oclc.org/ooxml/wordprocessingml/main":
		return n.Local
	case opc.LinkNamespace, "http://purl.oclc.org/ooxml/officeDocument/relationships":
		return "r:" + n.Local
	}
	return ":" + n.Local
}

// A source parses the parts of one document, within one allowance.
type source struct {
	opc.Archive
	bytes    uint64
	elements int
}

func (s *source) parse(name string) (*node, error) {
	content, err := s.Part(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	if s.bytes += s.Archive[strings.ToLower(name)].UncompressedSize64; s.bytes > MaxXMLBytes {
		return nil, errTooLarge
	}
	decoder := xml.NewDecoder(content)
	for {
		token, err := decoder.Token()
		if err != nil {
			return nil, opc.ErrDamaged
		}
		if start, ok := token.(xml.StartElement); ok {
			return s.element(decoder, start, 1)
		}
	}
}

func (s *source) element(decoder *xml.Decoder, start xml.StartElement, depth int) (*node, error) {
	if depth > MaxDepth {
		return nil, errTooDeep
	}
	if s.elements++; s.elements > maxElements {
		return nil, errTooLarge
	}
	n := &node{name: nameOf(start.Name)}
	for _, a := range start.Attr {
		n.attributes = append(n.attributes, attribute{nameOf(a.Name), a.Value})
	}
	var text []byte
	for {
		token, err := decoder.Token()
		if err != nil {
			return nil, opc.ErrDamaged
		}
		switch token := token.(type) {
		case xml.StartElement:
			child, err := s.element(decoder, token, depth+1)
			if err != nil {
				return nil, err
			}
			n.children = append(n.children, child)
		case xml.CharData:
			text = append(text, token...)
		case xml.EndElement:
			n.text = string(text)
			return n, nil
		}
	}
}

func (n *node) attribute(name string) string {
	for _, a := range n.attributes {
		if a.name == name {
			return a.value
		}
	}
	return ""
}

// all yields the descendants of that name, but not those inside one another.
func (n *node) all(name string) iter.Seq[*node] {
	return func(yield func(*node) bool) { n.search(name, yield) }
}

func (n *node) search(name string, yield func(*node) bool) bool {
	for _, child := range n.children {
		if child.name == name && !yield(child) || child.name != name && !child.search(name, yield) {
			return false
		}
	}
	return true
}

// first returns the first descendant of that name, or a node without a name.
func (n *node) first(name string) *node {
	for found := range n.all(name) {
		return found
	}
	return &node{}
}
