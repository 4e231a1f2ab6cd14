package markup

import "nanashi/internal/fault"

const (
	// maxBytes and maxNodes bound a page, or one record of XML.
	maxBytes, maxNodes = 64 << 20, 2_000_000
	maxAttributes      = 1000
	maxXMLDepth        = 200
	// maxHTMLDepth is that of browsers. Old pages leave many tags open.
	maxHTMLDepth = 512
	// maxExpansion bounds what all the entities of a file expand to.
	maxExpansion, maxEntityDepth = 4 << 20, 8
)

func tooLarge() error {
	return fault.Errorf("markup-too-large", "a page or record is past the limit of %d MiB, %d nodes, or %d attributes in a tag: split it", maxBytes>>20, maxNodes, maxAttributes)
}

func tooDeep(line, limit int) error {
	return fault.Errorf("markup-too-deep", "line %d: elements are nested deeper than the limit of %d levels", line, limit)
}

func malformed(line int) error {
	return fault.Errorf("xml-malformed", "line %d: not well-formed XML: export it again, or pass --format html if it is a web page", line)
}

func tooManyEntities() error {
	return fault.Errorf("xml-entities", "its entities expand past the limit of %d MiB or %d levels", maxExpansion>>20, maxEntityDepth)
}
