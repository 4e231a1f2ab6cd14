package record

import "strings"

// A Record is one unit of a file: a row, a JSON line or a whole text file.
type Record struct {
	// Line is where the record starts in its file or sheet, counted from 1.
	Line int `json:"line"`
	// Sheet numbers the sheets of a workbook from 1, and is 0 elsewhere.
	Sheet int `json:"sheet,omitempty"`
	// Heading marks a part of the file that is not a data row: a sheet name, a
	// title, the header or an empty row. It is examined like any other.
	Heading bool `json:"heading,omitempty"`
	// Subject names the patient or customer, if the file says who that is.
	Subject string  `json:"subject,omitempty"`
	Fields  []Field `json:"fields"`
	// Frame is whatever the format needs, beside the fields, to write the record
	// back. It holds no text of the source, since it is never examined.
	Frame []byte `json:"frame,omitempty"`
	// Omitted names, by fixed words such as "image" or "pdf", each part of the
	// source that cannot be examined and so is not written back.
	Omitted []string `json:"omitted,omitempty"`
	// Edits lists, in order, the replacements made in each field. It is for a
	// writer that must lay the text back over its formatting.
	Edits [][]Edit `json:"-"`
}

// An Edit says that the code points from Start to End of a field's original
// text became those from NewStart to NewEnd.
type Edit struct{ Start, End, NewStart, NewEnd int }

// Size is roughly the memory that r takes, in bytes.
func (r Record) Size() int {
	size := len(r.Frame)
	for _, f := range r.Fields {
		size += len(f.Column) + len(f.Text) + 16
	}
	return size
}

// A Field is one value of a record.
type Field struct {
	// Column is the header or key path above the value, or empty. It is source
	// text: formats never write it, and messages never quote it unexamined.
	Column    string    `json:"column,omitempty"`
	Text      string    `json:"text"`
	Kind      Kind      `json:"kind,omitempty"`
	Treatment Treatment `json:"treatment,omitempty" required:"true"`
	// Dropped is the label that a dropped field would have had. Its value is still sought in free text.
	Dropped Label `json:"dropped,omitempty"`
	// Typed is set if the format gave the treatment, from the field's data type.
	Typed bool `json:"typed,omitempty"`
	// Subject is set in a message about two patients, for the fields of the one who is not the record's.
	Subject string `json:"subject,omitempty"`
}

// IsProse reports whether f holds free text that people read and label.
func (f Field) IsProse() bool {
	return f.Treatment.Examined() && f.Kind != KindKey && f.Kind != KindDisplay && strings.TrimSpace(f.Text) != ""
}

// A Kind says how the source stored a field.
type Kind string

// A plain string has the empty kind.
const (
	// KindNumber is a JSON or spreadsheet number, with Text as it is displayed.
	KindNumber Kind = "number"
	// KindNumbers is a stretch of a very long JSON array of small numbers, with its commas.
	KindNumbers Kind = "numbers"
	// KindBoxes is an identifier that a form spelled over several cells, after its caption.
	KindBoxes Kind = "boxes"
	// KindDate is a spreadsheet date, with Text as 2006-01-02[ 15:04:05].
	KindDate Kind = "date"
	// KindKey is the key of a JSON object.
	KindKey Kind = "key"
	// KindDisplay is the wording beside a code of HL7 or FHIR. It should come from a
	// list, but a site may have typed it, so it is examined, and read if anything is found.
	KindDisplay Kind = "display"
	// KindFileName is the name of an attachment, without its extension.
	KindFileName Kind = "file-name"
	// KindTime is a date or time of HL7 (20240102153000.1+0900) or ISO 8601, of any
	// precision. Its replacement is a valid one, shifted or cut, under every table.
	KindTime Kind = "time"
	// KindToken is an ID that links records. Its replacement is distinct and has
	// only ASCII letters and digits, under every table: ID000123.
	KindToken Kind = "token"
)

// A Treatment says what happens to a field: one of the constants below, or an
// identifier label, which replaces the field whole.
type Treatment string

// Formats leave Treatment empty, which is examined as FreeText is.
const (
	FreeText Treatment = "text"
	Keep     Treatment = "keep"
	Drop     Treatment = "drop"
)

// Label returns the label of a field that is an identifier by definition.
func (t Treatment) Label() (Label, bool) { return Label(t), Label(t).IsIdentifier() }

// Examined reports whether the field goes through detection.
func (t Treatment) Examined() bool { return t == FreeText || t == "" }
