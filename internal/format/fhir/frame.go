package fhir

// A frame is what Record.Frame holds, as JSON.
type frame struct {
	Part   part   `json:"part,omitempty"`
	Indent string `json:"indent,omitempty"`
	Shape  *shape `json:"shape"`
}

// A part says where in its file a record stands.
type part int

const (
	resourcePart part = iota
	envelopePart      // a Bundle without its entries, or an array without its resources
	entryPart         // an item of the last envelope
)

// A shape is a value with fields in place of its text. Fields count from 1.
type shape struct {
	// Key is a word of the standard. Any other key is in KeyField.
	Key      string   `json:"k,omitempty"`
	KeyField int      `json:"kf,omitempty"`
	Kind     kind     `json:"t,omitempty"`
	Items    []*shape `json:"i,omitempty"`
	Pieces   []piece  `json:"p,omitempty"`
	Mask     mask     `json:"m,omitempty"`
	Role     role     `json:"r,omitempty"`
	// Charset and BOM are those of an attachment's text.
	Charset string `json:"charset,omitempty"`
	BOM     bool   `json:"bom,omitempty"`
}

// A piece is a part of a string: fixed words, or a field in some form.
type piece struct {
	Literal string `json:"l,omitempty"`
	Field   int    `json:"f,omitempty"`
	Form    form   `json:"as,omitempty"`
}

func literal(text string) piece { return piece{Literal: text} }

// A form says how a field's text is written.
type form int

const (
	asText form = iota
	asUUID
	asOID // the digits of a UUID, to follow 2.25
	asHost
	asURLPart
	asXHTML
)

// A mask says what stands in for a required element of which nothing is left.
type mask int

const (
	optional      mask = iota
	maskText           // the word "masked"
	maskObject         // an object with the extension data-absent-reason
	maskPrimitive      // such an object, under the key with "_" before it
)

// A role marks a value that takes more than filling in.
type role int

const (
	extensionRole role = iota + 1 // goes if only its URL is left
	narrativeRole                 // the inside of a div
	ageRole                       // a number that may come back as a range
	dataRole                      // an attachment's text, to be encoded
	sizeRole
	hashRole
	lowAgeRole // an age that is a lower bound already
	answerRole // an integer that may come back as a string
)
