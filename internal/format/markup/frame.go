package markup

// A frame is a record's markup, with slots for the text of its fields.
type frame struct {
	Slots []slot `json:"slots"`
	// Lengths has the code points of each field as it was read.
	Lengths []int `json:"lengths"`
}

// A slot is markup of a known vocabulary, and then text.
type slot struct {
	Markup string `json:"m,omitempty"`
	As     form   `json:"as,omitempty"`
	// Field counts from 1. Without a Part, it is written whole.
	Field int      `json:"f,omitempty"`
	Part  *stretch `json:"p,omitempty"`
	// Spelling is white space or a named reference, which is written unless the part is replaced.
	Spelling string `json:"s,omitempty"`
	// Base is what the slot is the reading of. If that is replaced, the reading goes.
	Base *stretch `json:"b,omitempty"`
}

// A stretch is a field, counted from 1, and a range of its code points.
type stretch [3]int

// A form says how a slot is written. Stored frames hold these numbers.
type form int

const (
	asText form = iota
	asAttribute
	asDecimal // character references
	asHex
	asRaw // inside a CDATA section
	asComment
	asInstruction
	asName
	asLink
	asLinkPart
	asToken
	asUUID
	asOID
	asOIDTail
	asHost
	asQuantity // the whole attribute "value" of CDA

	// begin marks where something starts that the next of the following three ends.
	begin
	endCDATA
	endEscaped
	endOpenName
	// closeName repeats the name of the innermost element that an earlier record opened.
	closeName
)
