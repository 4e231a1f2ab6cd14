package markup

import (
	"errors"
	"io"
	"slices"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

// sampleBytes is as much of a file as is read to tell a document from an export of rows.
const sampleBytes = 4 << 20

// An export yields the records of an XML file. The tags of the elements around its rows are
// headings, and each element that stands in those is a record. A document is one record.
type export struct {
	file
	scanner *scanner
	tree    *tree
	ended   bool
	hasRoot bool
	// around names the elements around the rows, from the root. It is empty for a document.
	around []string
	// inside has those whose start tags have been yielded, after the tree's root.
	inside []*node
}

func openXML(text io.Reader, encoding string) (*export, error) {
	e := &export{file: file{encoding: encoding, prefixes: map[string]string{}}, scanner: newScanner(text, false), tree: newTree()}
	e.inside = []*node{e.tree.root}
	for enough := sampleBytes; !e.ended && e.around == nil; enough *= 2 {
		for !e.ended && e.scanner.heldBytes < enough && e.scanner.heldNodes < enough/8 {
			if err := e.grow(); err != nil {
				return nil, err
			}
		}
		e.around = aroundRows(e.tree.root, e.ended)
	}
	return e, nil
}

// grow adds a token to the tree.
func (e *export) grow() error {
	n, err := e.scanner.next()
	atTop := e.tree.open == e.tree.root
	switch {
	case errors.Is(err, io.EOF) && (!atTop || !e.hasRoot):
		return malformed(e.scanner.line)
	case errors.Is(err, io.EOF):
		e.ended = true
		return nil
	case err != nil:
		return err
	case n.kind == endKind && n.name == e.tree.open.name && len(n.attributes) == 0 && !n.isEmptyTag():
		e.tree.open.end = n.tail
		e.tree.closeThrough(e.tree.open)
		return nil
	case n.kind == endKind, n.kind == declarationKind && e.hasRoot, strings.Count(n.name, ":") > 1,
		atTop && (n.kind == elementKind && e.hasRoot || n.kind == cdataKind || n.kind == textKind && !isBlank(n.text)):
		return malformed(n.line)
	case n.kind == declarationKind:
		e.entities.declare(n.text)
	case n.kind == elementKind:
		if e.hasRoot = true; e.tree.depth < 3 {
			if err := checkNamespace(n.namespace()); err != nil {
				return err
			}
		}
	}
	return e.tree.add(n, n.kind == elementKind && !n.isEmptyTag(), maxXMLDepth)
}

// checkNamespace refuses the kinds of XML whose elements' names are no captions, and which have a better reader.
func checkNamespace(namespace string) error {
	switch {
	case namespace == "http://hl7.org/fhir":
		return fault.Errorf("xml-fhir", "%w (FHIR in XML): export it as JSON", layout.ErrUnsupported)
	case namespace == "urn:hl7-org:v2xml":
		return fault.Errorf("xml-hl7", "%w (HL7 v2 in XML): export it as messages with the usual | delimiters", layout.ErrUnsupported)
	case isOffice(namespace):
		return fault.Errorf("xml-office", "%w (an office document in XML): save it as .docx or .xlsx", layout.ErrUnsupported)
	}
	return nil
}

var isOffice = matches(`urn:schemas-microsoft-com:office:spreadsheet|urn:oasis:names:tc:opendocument:.*|` +
	`http://schemas\.microsoft\.com/office/(?:word/2003/wordml|2006/xmlPackage)|http://schemas\.openxmlformats\.org/\w+ml/.*`)

func (e *export) isOpen(n *node) bool {
	for open := e.tree.open; open != nil; open = open.parent {
		if open == n {
			return !e.ended
		}
	}
	return false
}

// childAt waits for a child of an element, and returns nil if it has no more.
func (e *export) childAt(parent *node, i int) (*node, error) {
	for i >= len(parent.children) && e.isOpen(parent) {
		if err := e.grow(); err != nil {
			return nil, err
		}
	}
	if i >= len(parent.children) {
		return nil, nil
	}
	return parent.children[i], nil
}

// gather returns the nodes of the next record: one element that holds others, or the values that stand together.
// stop is the element around rows that comes next, if any.
func (e *export) gather(parent *node) (nodes []*node, stop *node, err error) {
	depth, met := len(e.inside)-1, map[string]bool{}
	for i := 0; ; i++ {
		n, err := e.childAt(parent, i)
		if err != nil || n == nil {
			return parent.children[:i], nil, err
		}
		if n.kind != elementKind {
			continue
		}
		if depth < len(e.around) && n.name == e.around[depth] && !n.isEmptyTag() {
			return parent.children[:i], n, nil
		}
		for e.isOpen(n) {
			if err := e.grow(); err != nil {
				return nil, nil, err
			}
		}
		switch isRow := n.hasElements() || len(n.attributes) > 1 || met[n.name]; {
		case len(e.around) == 0:
		case isRow && len(met) > 0:
			for isSpacing(parent.children[i-1]) {
				i--
			}
			return parent.children[:i], nil, nil
		case isRow:
			return parent.children[:i+1], nil, nil
		default:
			met[n.name] = true
		}
	}
}

func isSpacing(n *node) bool { return n.kind == textKind && isBlank(n.text) }

func (e *export) next() (record.Record, error) {
	if len(e.inside) == 0 {
		return record.Record{}, io.EOF
	}
	parent := e.inside[len(e.inside)-1]
	nodes, stop, err := e.gather(parent)
	if err != nil {
		return record.Record{}, err
	}
	e.scanner.heldBytes, e.scanner.heldNodes = 0, 0
	d := xmlDialect
	for _, n := range e.inside {
		d = dialectOf(n, d)
	}
	b := newBuilder(&e.file, d, e.scanner.line)
	first := slices.IndexFunc(nodes, func(n *node) bool { return n.kind == elementKind })
	b.rec.Heading = first < 0
	b.data(nodes)
	taken := len(nodes)
	switch {
	case first >= 0:
		if b.rec.Line = nodes[first].line; len(e.around) == 0 {
			e.inside = nil
		}
	case stop != nil:
		b.rec.Line, b.dialect, taken = stop.line, dialectOf(stop, d), taken+1
		b.write("<")
		b.put(slot{As: begin})
		b.elementName(stop)
		b.put(slot{As: endOpenName})
		b.attributes(stop, nil)
		b.write(stop.tail)
		e.inside = append(e.inside, stop)
	default:
		if e.inside = e.inside[:len(e.inside)-1]; parent != e.tree.root {
			b.write("</")
			b.put(slot{As: closeName})
			b.write(parent.end)
		}
	}
	clear(parent.children[:taken])
	parent.children = parent.children[taken:]
	return b.record()
}
