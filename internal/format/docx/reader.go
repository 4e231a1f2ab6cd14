// Package docx reads a Word document as one record, and writes a new document
// from it. Only listed elements, attributes and values reach the frame; text
// goes to the fields, and all else is left out.
package docx

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format/layout"
	"nanashi/internal/format/opc"
	"nanashi/internal/record"
)

// A partKind is a kind of part that is written back.
type partKind struct{ link, root, caption string }

// partKinds is in the order of reading.
var partKinds = []partKind{
	{"officeDocument", "document", "Body"},
	{"header", "hdr", "Headers"}, {"footer", "ftr", "Footers"},
	{"footnotes", "footnotes", "Notes"}, {"endnotes", "endnotes", "Notes"}, {"comments", "comments", "Comments"},
	{"styles", "styles", "Styles"}, {"numbering", "numbering", "Numbering"}, {"settings", "settings", "Settings"},
}

// A Reader yields the one record of a document.
type Reader struct {
	record record.Record
	done   bool
}

// NewReader reads the document in file, whose first bytes may have been read
// into stream already.
func NewReader(file, stream io.Reader, isHeader func(string) bool) (*Reader, error) {
	archive, err := opc.Open(file, stream)
	if err != nil {
		return nil, err
	}
	root, err := archive.Links("")
	main := opc.TargetOf(root, "officeDocument")
	if err != nil || !strings.HasPrefix(strings.ToLower(main), "word/") {
		return nil, fault.Errorf("docx-other-zip", "%w (a zip file, but no Word document): save it as .docx or plain text", layout.ErrUnsupported)
	}
	d := &document{
		source: source{Archive: archive}, isHeader: isHeader,
		stories: map[storyKey]*story{}, aliases: map[string]int{}, partIDs: map[string]string{}, omitted: map[string]bool{},
	}
	d.listOmissions(root)
	if err := d.readParts(main); err != nil {
		return nil, err
	}
	rec, err := d.record()
	return &Reader{record: rec}, err
}

// Next returns the document, and then io.EOF.
func (r *Reader) Next() (record.Record, error) {
	if r.done {
		return record.Record{}, io.EOF
	}
	r.done = true
	return r.record, nil
}

// Layout describes the document.
func (r *Reader) Layout() layout.Layout { return layout.Layout{Format: layout.DOCX} }

// Close does nothing, since the document has been read whole.
func (r *Reader) Close() error { return nil }

// A document is a record in the making.
type document struct {
	source
	isHeader func(string) bool
	parts    []*part
	stories  map[storyKey]*story
	// aliases numbers the names of styles and bookmarks.
	aliases map[string]int
	// partIDs maps the ids of the source's links to those of the output.
	partIDs map[string]string
	// fonts holds the theme's fonts by their roles.
	fonts   map[string]string
	omitted map[string]bool
}

// A storyKey has an author if the story is that name alone.
type storyKey struct{ caption, author string }

func (d *document) story(key storyKey) *story {
	if d.stories[key] == nil {
		d.stories[key] = &story{field: len(d.stories)}
		d.stories[key].add(key.author)
	}
	return d.stories[key]
}

func (d *document) listOmissions(links map[string]opc.Link) {
	for _, l := range links {
		if word, ok := omissions[l.Kind]; ok {
			d.omitted[word] = true
		}
	}
}

func (d *document) readParts(main string) error {
	links, err := d.Links(main)
	if _, listed := d.Archive[strings.ToLower("word/_rels/"+main[len("word/"):]+".rels")]; listed && err != nil {
		return err
	}
	d.listOmissions(links)
	if name := opc.TargetOf(links, "theme"); name != "" {
		theme, err := d.parse(name)
		if err != nil {
			return err
		}
		d.fonts = themeFonts(theme)
	}
	names, kinds := []string{main}, []partKind{partKinds[0]}
	ids := slices.SortedFunc(maps.Keys(links), func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	taken := map[string]string{}
	for _, kind := range partKinds[1:] {
		for _, id := range ids {
			if links[id].Kind != kind.link {
				continue
			}
			name := strings.ToLower(links[id].Target)
			if taken[name] == "" {
				taken[name] = partID(len(names))
				names, kinds = append(names, name), append(kinds, kind)
			}
			d.partIDs[id] = taken[name]
		}
	}
	for i, name := range names {
		root, err := d.parse(name)
		if err != nil {
			return err
		}
		if root.name != kinds[i].root {
			return opc.ErrDamaged
		}
		if i > 0 {
			links, _ := d.Links(name) // Most parts have none.
			d.listOmissions(links)
		}
		d.parts = append(d.parts, d.copyPart(root, kinds[i]))
	}
	return nil
}

func (d *document) record() (record.Record, error) {
	f := frame{Parts: d.parts, Lengths: make([]int, len(d.stories))}
	r := record.Record{Line: 1, Fields: make([]record.Field, len(d.stories)), Omitted: slices.Sorted(maps.Keys(d.omitted))}
	for key, s := range d.stories {
		field := record.Field{Column: key.caption, Text: s.text.String(), Treatment: record.FreeText, Typed: true}
		if key.author != "" {
			field.Treatment = record.Treatment(record.Name)
		}
		r.Fields[s.field], f.Lengths[s.field] = field, s.length
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(f)
	r.Frame = []byte(encoded.String())
	return r, err
}
