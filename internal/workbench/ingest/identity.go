package ingest

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format"
	"nanashi/internal/format/jsonl"
	"nanashi/internal/lang"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/text"
)

type digest [16]byte

func digestOf(parts ...string) digest {
	var all []byte
	for _, part := range parts {
		all = append(binary.AppendUvarint(all, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(all)
	return digest(sum[:len(digest{})])
}

func (d digest) String() string { return hex.EncodeToString(d[:]) }

// sameText evens out line ends, and the characters that Japanese encodings map differently.
var sameText = strings.NewReplacer("\r\n", "\n", "\r", "\n", "〜", "～", "−", "－", "‖", "∥", "—", "―", "¢", "￠", "£", "￡", "¬", "￢")

// An identifier says what each record of one file is known by.
type identifier struct {
	path, format string
	// whole is the digest of all the file's records.
	whole      string
	keyHeader  string
	headerKeys map[string]string
	// occurrences counts the records with each content, and keys holds the place where each key was met.
	occurrences, keys *ledger
}

type place struct{ sheet, line int64 }

// A ledger holds a place as one number, which is never 0.
func (p place) number() int64    { return 1 + p.sheet<<40 + p.line }
func placeOf(number int64) place { return place{(number - 1) >> 40, (number - 1) & (1<<40 - 1)} }

// worded is a value of a fault.
func (p place) worded() error {
	if p.sheet == 0 {
		return fault.Errorf("place-line", "line %d", p.line)
	}
	return fault.Errorf("place-row", "sheet %d row %d", p.sheet, p.line)
}

// newIdentifier keeps both kinds of entry in met, since their digests differ.
func newIdentifier(path, format, keyHeader string, met *ledger) *identifier {
	return &identifier{path: path, format: format, keyHeader: keyHeader, headerKeys: map[string]string{}, occurrences: met, keys: met}
}

func (id *identifier) isDocument() bool { return format.Layout{Format: id.format}.IsDocument() }

// maxHeaders bounds what is kept of headers, since the keys of JSON may be data.
const maxHeaders = 20_000

func (id *identifier) headerKey(header string) string {
	key, ok := id.headerKeys[header]
	if !ok {
		if key = text.Key(header); len(id.headerKeys) < maxHeaders {
			id.headerKeys[strings.Clone(header)] = key
		}
	}
	return key
}

// identify gives a record its digest and key. Equal rows are told apart by their count.
func (id *identifier) identify(rec record.Record) (store.ImportRow, error) {
	row := store.ImportRow{Record: rec}
	if rec.Heading {
		return row, nil
	}
	content := id.contentOf(rec)
	occurrence, err := id.occurrences.update(content, func(n int64) int64 { return n + 1 })
	if err != nil {
		return row, err
	}
	row.Digest = digestOf(string(content[:]), strconv.FormatInt(occurrence, 10)).String()
	if rec.Subject != "" && !slices.ContainsFunc(rec.Fields, func(f record.Field) bool {
		return f.Typed || !f.Treatment.Examined() && text.Key(f.Text) == rec.Subject
	}) {
		row.OwnDigest = digestOf(row.Digest, rec.Subject).String()
	}
	key, keyed, err := id.keyOf(rec)
	if row.Key = row.Digest; keyed {
		row.Key = key.String()
	}
	return row, err
}

// contentOf depends neither on the order of columns nor on empty ones. A text
// file's name is part of it, being all that says whose note it is.
func (id *identifier) contentOf(rec record.Record) digest {
	if id.isDocument() {
		parts := []string{"text", text.Key(strings.TrimSuffix(id.path, format.Ext(id.path)))}
		if id.format == format.PDF {
			parts = append(parts, id.whole) // Two letters may have a page in common, and each needs it.
		}
		for _, f := range rec.Fields {
			parts = append(parts, strings.TrimSpace(sameText.Replace(f.Text)))
		}
		return digestOf(parts...)
	}
	literals := make([]string, len(rec.Fields))
	if id.format == format.JSONL || id.format == format.JSON {
		literals = jsonl.Literals(rec.Frame)
	}
	type cell struct{ header, text string }
	var cells []cell
	for i, f := range rec.Fields {
		if value := strings.TrimSpace(f.Text); value != "" && f.Kind != record.KindKey {
			cells = append(cells, cell{id.headerKey(f.Column), sameText.Replace(value)})
		}
		if literals[i] != "" {
			cells = append(cells, cell{id.headerKey(f.Column), literals[i]})
		}
	}
	slices.SortStableFunc(cells, func(a, b cell) int { return cmp.Compare(a.header, b.header) })
	parts := make([]string, 0, 2*len(cells))
	for _, c := range cells {
		parts = append(parts, c.header, c.text)
	}
	if id.format == format.HL7 || id.format == format.FHIR || id.format == format.SSMIX2 {
		parts = append(parts, string(rec.Frame)) // Two messages may differ only in the codes and numbers held there.
	}
	return digestOf(parts...)
}

// keyOf refuses a key that the file has had before. A record may have none.
func (id *identifier) keyOf(rec record.Record) (key digest, keyed bool, err error) {
	if id.keyHeader == "" {
		return key, false, nil
	}
	for _, f := range rec.Fields {
		if f.Kind == record.KindKey || id.headerKey(f.Column) != id.keyHeader || lang.IsPlaceholder(f.Text) {
			continue
		}
		key = digestOf("key", id.keyHeader, strings.TrimSpace(text.FoldString(f.Text)))
		here := place{int64(rec.Sheet), int64(rec.Line)}
		var earlier int64
		if _, err = id.keys.update(key, func(n int64) int64 { earlier = n; return here.number() }); err == nil && earlier != 0 {
			err = fault.Errorf("same-key", "%v and %v have the same key: the key column must tell all records apart", placeOf(earlier).worded(), here.worded())
		}
		return key, true, err
	}
	return key, false, nil
}
