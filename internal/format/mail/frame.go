package mail

import "nanashi/internal/format/layout"

// A part is a message or one of its parts, without its text. The whole message is a record's
// frame. Its strings are all words of this package, and its numbers are places among the fields.
type part struct {
	// Headers are set for a message, and Body is what it holds.
	Headers []header `json:"headers,omitempty"`
	Body    *part    `json:"body,omitempty"`

	Type  string  `json:"type,omitempty"`
	Parts []*part `json:"parts,omitempty"`
	// Text is the content of plain text, and File that of HTML or an attachment.
	Text phrase `json:"text,omitempty"`
	File *file  `json:"file,omitempty"`

	Attached bool   `json:"attached,omitempty"`
	Name     phrase `json:"name,omitempty"`
}

const (
	messageType = "message/rfc822"
	plainType   = "text/plain"
	htmlType    = "text/html"
	mixedType   = "multipart/mixed"
)

// A phrase is text that is made of fields and fixed words.
type phrase []piece

type piece struct {
	// Field counts from 1, and is 0 for fixed words.
	Field int    `json:"f,omitempty"`
	Fixed string `json:"s,omitempty"`
}

type header struct {
	Name string `json:"name"`
	// Value is text, a date, or a piece for each message ID.
	Value     phrase    `json:"value,omitempty"`
	Mailboxes []mailbox `json:"mailboxes,omitempty"`
}

// A mailbox is an address with its name, or else a group.
type mailbox struct {
	Name    phrase    `json:"name,omitempty"`
	Address phrase    `json:"address,omitempty"`
	IsGroup bool      `json:"group,omitempty"`
	Members []mailbox `json:"members,omitempty"`
}

// A file is what another format needs to write its records back.
type file struct {
	Layout  layout.Layout `json:"layout"`
	Records []fileRecord  `json:"records"`
}

// A fileRecord has the message's fields from Start to End, counted from 0.
type fileRecord struct {
	Start   int    `json:"start"`
	End     int    `json:"end"`
	Line    int    `json:"line"`
	Sheet   int    `json:"sheet,omitempty"`
	Heading bool   `json:"heading,omitempty"`
	Frame   []byte `json:"frame,omitempty"`
}
