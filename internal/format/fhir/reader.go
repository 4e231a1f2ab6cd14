// Package fhir reads and writes FHIR R4 in JSON: resources, Bundles and bulk
// NDJSON. Each value is treated by its data type.
package fhir

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"

	"nanashi/internal/fault"
	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

// MaxDocumentBytes bounds a resource or Bundle, which is held in memory.
const MaxDocumentBytes = 256 << 20

const whitespace = " \t\r\n"

var (
	errTooLarge  = fault.Errorf("fhir-too-large", "a resource or Bundle is larger than the limit of %d MiB: export it as NDJSON", MaxDocumentBytes>>20)
	resourceName = regexp.MustCompile(`^[A-Z][A-Za-z]{2,63}$`)
	firstIndent  = regexp.MustCompile(`^\s*[{\[][^\n]*\n([ \t]{1,8})`)
)

// Sniff reports whether the first value of a JSON text, or the first item of that
// array, has a resourceType. It returns a reader of the whole text.
func Sniff(text io.Reader) (bool, io.Reader) {
	var seen bytes.Buffer
	source := &stickyReader{Reader: text}
	found := hasResourceType(json.NewDecoder(io.TeeReader(io.LimitReader(source, MaxDocumentBytes), &seen)))
	return found, io.MultiReader(&seen, source)
}

// A stickyReader repeats its first error, so that sniffing does not swallow it.
type stickyReader struct {
	io.Reader
	err error
}

func (r *stickyReader) Read(p []byte) (n int, err error) {
	if r.err == nil {
		n, r.err = r.Reader.Read(p)
	}
	return n, r.err
}

func hasResourceType(decoder *json.Decoder) bool {
	open, _ := decoder.Token()
	if open == json.Delim('[') {
		open, _ = decoder.Token()
	}
	for open == json.Delim('{') && decoder.More() {
		key, err := decoder.Token()
		if err == nil && key == "resourceType" {
			var name string
			return decoder.Decode(&name) == nil && resourceName.MatchString(name)
		}
		if err != nil || decoder.Decode(new(json.RawMessage)) != nil {
			break
		}
	}
	return false
}

// A Reader yields a record for each resource or Bundle entry, and a Heading
// record for each Bundle's envelope.
type Reader struct {
	source *bufio.Reader
	// ahead holds the lines that were read to tell NDJSON from one document.
	ahead [][]byte
	line  int
	// bundle is the document whose entries are being read.
	bundle *bundle
}

// NewReader returns a reader of decoded text, and completes l.
func NewReader(text io.Reader, l *layout.Layout) (*Reader, error) {
	r := &Reader{source: bufio.NewReader(text)}
	var filled [][]byte
	var head []byte
	for len(filled) < 2 {
		line, err := r.readLine()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if head = append(head, line...); len(head) > MaxDocumentBytes {
			return nil, errTooLarge
		}
		if len(bytes.Trim(line, whitespace)) > 0 {
			filled = append(filled, line)
		}
	}
	l.LineEnd = layout.FirstLineEnd(string(head))
	// The second line counts too, since the first may be the broken one.
	if len(filled) < 2 || json.Valid(filled[0]) || filled[0][0] == '{' && filled[1][0] == '{' {
		r.ahead = slices.Collect(bytes.Lines(head))
		return r, nil
	}
	document, err := io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(head), r.source), MaxDocumentBytes+1))
	if err != nil {
		return nil, err
	}
	if len(document) > MaxDocumentBytes {
		return nil, errTooLarge
	}
	var syntax *json.SyntaxError
	if errors.As(json.Unmarshal(document, new(json.RawMessage)), &syntax) {
		return nil, fault.AtLine(1+bytes.Count(document[:max(syntax.Offset-1, 0)], []byte("\n")), errNotJSON)
	}
	r.ahead = [][]byte{document}
	return r, nil
}

func (r *Reader) readLine() ([]byte, error) {
	var line []byte
	for {
		chunk, err := r.source.ReadSlice('\n')
		switch line = append(line, chunk...); {
		case len(line) > MaxDocumentBytes:
			return nil, errTooLarge
		case errors.Is(err, io.EOF) && len(line) > 0:
			return line, nil
		case !errors.Is(err, bufio.ErrBufferFull):
			return line, err
		}
	}
}

// Next returns the next record, or io.EOF. It may be called again after a
// *layout.RecordError.
func (r *Reader) Next() (record.Record, error) {
	if r.bundle != nil && len(r.bundle.entries) > 0 {
		return r.bundle.next()
	}
	r.bundle = nil
	for {
		var document []byte
		var err error
		if len(r.ahead) > 0 {
			document, r.ahead = r.ahead[0], r.ahead[1:]
		} else if document, err = r.readLine(); err != nil {
			return record.Record{}, err
		}
		if r.line++; len(bytes.Trim(document, whitespace)) > 0 {
			return r.open(document)
		}
	}
}

// open returns the first record of a document.
func (r *Reader) open(document []byte) (record.Record, error) {
	root, err := parse(document)
	if err != nil {
		return record.Record{}, &layout.RecordError{Line: r.line, Cause: err}
	}
	f := frame{}
	if match := firstIndent.FindSubmatch(document); match != nil {
		f.Indent = string(match[1])
	}
	b := &bundle{document: document, line: r.line, isArray: root.kind == arrayKind}
	switch entries := root.get("entry"); {
	case b.isArray:
		b.entries, root = root.items, &value{kind: entriesKind}
	case !resourceName.MatchString(root.str("resourceType")):
		return record.Record{}, notAResource(r.line)
	case root.str("resourceType") == "Bundle" && entries != nil && entries.kind == arrayKind:
		b.entries = entries.items
		*entries = value{key: entries.key, kind: entriesKind}
	default:
		w := walker{targets: indexOf(nil)}
		return w.record(root, "", f, record.Record{Line: r.line, Subject: w.targets.subjectOf(root)})
	}
	r.bundle, b.targets, f.Part = b, indexOf(b.entries), envelopePart
	w := walker{targets: b.targets}
	return w.record(root, "", f, record.Record{Line: r.line, Heading: true, Subject: b.targets.onlyPatient})
}

func notAResource(line int) error {
	return &layout.RecordError{Line: line, Cause: fault.Errorf("not-fhir", "not a FHIR resource: it has no resourceType")}
}

// A bundle is a Bundle, or an array of resources, that is being read.
type bundle struct {
	entries []*value
	isArray bool
	targets *index
	// line is that of the byte at offset in the document.
	document     []byte
	line, offset int
}

func (b *bundle) next() (record.Record, error) {
	entry := b.entries[0]
	b.entries = b.entries[1:]
	b.line += bytes.Count(b.document[b.offset:entry.offset], []byte("\n"))
	b.offset = entry.offset
	resource := resourceOf(entry)
	if entry.kind != objectKind || (b.isArray || resource != nil) && !resourceName.MatchString(resource.str("resourceType")) {
		return record.Record{}, notAResource(b.line)
	}
	w := walker{targets: b.targets}
	return w.record(entry, "BundleEntry", frame{Part: entryPart}, record.Record{Line: b.line, Subject: b.targets.subjectOfEntry(entry)})
}
