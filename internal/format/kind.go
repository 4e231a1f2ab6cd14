package format

import (
	"bytes"
	"path/filepath"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format/layout"
	"nanashi/internal/format/parquet"
)

// formats maps extensions, and the spellings of --format, to formats.
var formats = map[string]string{
	"": Text, "text": Text, "txt": Text, "plain": Text, "md": Text, "log": Text,
	"csv": CSV, "tsv": TSV, "tab": TSV, "jsonl": JSONL, "ndjson": JSONL, "xlsx": XLSX,
	"json": JSON, "docx": DOCX, "pdf": PDF,
	"parquet": Parquet, "pq": Parquet,
	"eml": EML, "mbox": MBOX, "mbx": MBOX,
	"html": HTML, "htm": HTML, "xhtml": HTML, "xml": XML, "cda": XML,
	"hl7": HL7, "fhir": FHIR, "ssmix2": SSMIX2, "ss-mix2": SSMIX2,
}

var (
	saveAsWorkbook = fault.Errorf("save-as-workbook", "save it as .xlsx or CSV")
	saveAsDocument = fault.Errorf("save-as-document", "save it as .docx or plain text")
	saveAsMail     = fault.Errorf("save-as-mail", "save it from the mail program as .eml or .mbox")
	unpack         = fault.Errorf("unpack", "unpack it first")
)

// conversions says what to do with the kinds of file that users bring by mistake.
var conversions = map[string]error{
	"xls": saveAsWorkbook, "xlsb": saveAsWorkbook, "xlsm": saveAsWorkbook, "ods": saveAsWorkbook, "numbers": saveAsWorkbook,
	"msg": saveAsMail, "pst": saveAsMail, "ost": saveAsMail,
	"doc": saveAsDocument, "docm": saveAsDocument, "odt": saveAsDocument, "rtf": saveAsDocument,
	"zip": unpack, "gz": unpack, "tgz": unpack, "7z": unpack, "tar": unpack,
}

// The formats, as Layout.Format names them.
const (
	Text  = layout.Text
	CSV   = layout.CSV
	TSV   = layout.TSV
	JSONL = layout.JSONL
	XLSX  = layout.XLSX
	DOCX  = layout.DOCX
	JSON  = layout.JSON
	PDF   = layout.PDF
	HL7   = layout.HL7
	HTML  = layout.HTML
	XML   = layout.XML
	FHIR  = layout.FHIR

	Parquet = layout.Parquet
)

// Of returns the format in which Open reads a file: the one that is named, or
// else the one that its extension stands for. A name without an extension is text.
func Of(name, named string) (string, error) {
	if named != "" {
		if format, ok := formats[strings.ToLower(strings.TrimPrefix(named, "."))]; ok {
			return format, nil
		}
		return "", fault.Errorf("unknown-format", "unknown format: use text, csv, tsv, jsonl, json, parquet, xlsx, docx, pdf, eml, mbox, html, xml, hl7, fhir or ssmix2")
	}
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(unzippedName(name)), "."))
	if format, ok := formats[extension]; ok {
		return format, nil
	}
	if advice, ok := conversions[extension]; ok {
		return "", fault.Errorf("convertible-file", "%w (.%s): %v", ErrUnsupported, extension, advice)
	}
	// An unknown extension may be part of a person's name, so it is not quoted.
	return "", fault.Errorf("unknown-extension", "%w: convert it to text, CSV, TSV, JSON, xlsx, docx, PDF, HTML, XML, HL7 or FHIR, or pass --format if it is one", ErrUnsupported)
}

const signatureBytes = 8

// checkSignature refuses a file whose first bytes belie its name. PDF and RTF
// can pass for text while holding names in forms that no detector sees.
func checkSignature(head []byte, format string) error {
	starts := func(signature string) bool { return bytes.HasPrefix(head, []byte(signature)) }
	switch {
	case starts("\xD0\xCF\x11\xE0"):
		return fault.Errorf("locked-or-old-office", "%w (password-protected, .xls or .doc): save it without a password as .xlsx, .docx or plain text", ErrUnsupported)
	case starts("%PDF-") && format != PDF:
		return fault.Errorf("misnamed-pdf", "%w (PDF under another name): end its name with .pdf, or pass --format pdf", ErrUnsupported)
	case starts(`{\rtf`):
		return fault.Errorf("rtf", "%w (RTF): %s", ErrUnsupported, saveAsDocument)
	case starts(parquet.Signature+"\x15") && format != Parquet:
		return fault.Errorf("misnamed-parquet", "%w (Parquet): pass --format parquet", ErrUnsupported)
	case starts("\x1F\x8B"):
		return fault.Errorf("gzip", "%w (gzip): %s", ErrUnsupported, unpack)
	case starts("PK\x03\x04") && format != XLSX && format != DOCX:
		return fault.Errorf("misnamed-zip", "%w (zip): pass --format xlsx or docx if it is one, or %s", ErrUnsupported, unpack)
	case !starts("PK\x03\x04") && format == DOCX:
		return fault.Errorf("not-docx", "%w (not a Word document): %s, or name its real format with --format", ErrUnsupported, saveAsDocument)
	case !starts("PK\x03\x04") && format == XLSX:
		return fault.Errorf("not-xlsx", "%w (not a workbook): %s, or name its real format with --format", ErrUnsupported, saveAsWorkbook)
	}
	return nil
}
