package hl7

// A frame is a message without its values.
type frame struct {
	Encoding   string     `json:"encoding"`
	Delimiters delimiters `json:"delimiters"`
	// Shape has the segment names, delimiters, line ends and framing bytes, and a
	// mark in place of each value.
	Shape string `json:"shape"`
	// Styles is keyed by the index of the field.
	Styles map[int]style `json:"styles,omitempty"`
}

// The marks in a shape. No delimiter or framing byte is among them.
const (
	valueMark = '\t'
	// firstMark takes a field and writes its first word; restMark writes the others.
	firstMark = '('
	restMark  = ')'
	// unwrittenMark takes a field that is there only to be sought in free text.
	unwrittenMark = '_'
	// lineMark writes the next line of the last field that has Lines.
	lineMark = '\x01'
	// countMark is the number of messages in a batch, or of batches in a file.
	countMark = '+'
)

// A style says how a value is written, where that is not the usual way.
type style struct {
	// Repeats says that each line is a repetition of the field.
	Repeats bool `json:"repeats,omitempty"`
	// Lines is the number of segments over which the text runs.
	Lines int `json:"lines,omitempty"`
	// Bare holds the delimiters that a text had unescaped, as in 5×10^4.
	Bare        string `json:"bare,omitempty"`
	HexLineEnds bool   `json:"hexLineEnds,omitempty"`
	// Numeric says that only digits are valid, so that a tag is left out.
	Numeric bool `json:"numeric,omitempty"`
	// Base64 is the character set of an attachment.
	Base64  string   `json:"base64,omitempty"`
	Formats []format `json:"formats,omitempty"`
	// Length is that of the text to which Formats apply, in characters.
	Length int `json:"length,omitempty"`
}

func (s style) isUsual() bool {
	return !s.Repeats && s.Lines == 0 && !s.HexLineEnds && !s.Numeric && s.Bare == "" && s.Base64 == "" && s.Formats == nil
}

// A format is an escape sequence such as \H\, and the number of characters before it.
type format struct {
	At   int    `json:"at"`
	Name string `json:"name"`
}
