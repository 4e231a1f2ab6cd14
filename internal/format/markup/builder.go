package markup

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/format/column"
	"nanashi/internal/record"
)

// A file is what the records of one file share.
type file struct {
	encoding string
	entities entities
	prefixes map[string]string
}

type dialect int

const (
	htmlDialect dialect = iota
	xmlDialect
	cdaDialect
)

// A builder makes one record.
type builder struct {
	*file
	dialect dialect
	// strict is set where the syntax is XML's, whatever the dialect.
	strict bool
	rec    record.Record
	slots  []slot
	markup strings.Builder

	stories []*story
	// named has the stories that run through the record, and keys the fields of unknown names.
	named   map[string]*story
	keys    map[string]int
	aliases map[string]int
	omitted map[string]bool
	// base is what the ruby being read belongs to.
	base *stretch
	err  error
}

func newBuilder(f *file, d dialect, line int) *builder {
	return &builder{
		file: f, dialect: d, strict: d != htmlDialect, rec: record.Record{Line: line},
		named: map[string]*story{}, keys: map[string]int{}, aliases: map[string]int{}, omitted: map[string]bool{},
	}
}

// write adds markup, which must hold nothing of the source but known words and white space.
func (b *builder) write(markup ...string) {
	for _, m := range markup {
		b.markup.WriteString(m)
	}
}

func (b *builder) put(s slot) {
	s.Markup, s.Base = b.markup.String(), b.base
	b.markup.Reset()
	b.slots = append(b.slots, s)
}

func (b *builder) omit(what string) { b.omitted[what] = true }

func (b *builder) add(f record.Field) int {
	b.rec.Fields = append(b.rec.Fields, f)
	return len(b.rec.Fields)
}

// whole adds a field that fills one slot.
func (b *builder) whole(f record.Field, as form) { b.put(slot{Field: b.add(f), As: as}) }

func typed[T record.Label | record.Treatment](caption, text string, treatment T, kind record.Kind) record.Field {
	return record.Field{Column: caption, Text: text, Treatment: record.Treatment(treatment), Kind: kind, Typed: true}
}

// name writes the name of an element or attribute. One that is not known is examined, as a key of JSON is.
func (b *builder) name(name string, known bool) {
	if prefix, local, ok := strings.Cut(name, ":"); ok && !known {
		b.write(b.prefix(prefix), ":")
		name = local
	}
	if known || b.dialect == cdaDialect && isCDAName(name) || b.strict && isFieldName(name) {
		b.write(name)
		return
	}
	if b.keys[name] == 0 {
		b.keys[name] = b.add(typed("", name, record.FreeText, record.KindKey))
	}
	b.put(slot{Field: b.keys[name], As: asName})
}

func isFieldName(name string) bool {
	return isGeneric(strings.ToLower(name)) || column.NamesField(name)
}

// prefix returns a namespace's prefix, which must be the same in all records.
func (b *builder) prefix(prefix string) string {
	if isPrefix(prefix) {
		return prefix
	}
	if b.prefixes[prefix] == "" {
		b.prefixes[prefix] = "prefix" + strconv.Itoa(len(b.prefixes)+1)
	}
	return b.prefixes[prefix]
}

// alias returns a class or anchor as it is if it is made of known words, and else numbers it.
func (b *builder) alias(name string) string {
	if isPlainName(name) {
		return name
	}
	if b.aliases[name] == 0 {
		b.aliases[name] = len(b.aliases) + 1
	}
	return "name-" + strconv.Itoa(b.aliases[name])
}

func (b *builder) record() (record.Record, error) {
	b.put(slot{})
	for _, s := range b.stories {
		b.rec.Fields[s.field-1].Text = s.text.String()
	}
	f := frame{Slots: b.slots, Lengths: make([]int, len(b.rec.Fields))}
	for i, field := range b.rec.Fields {
		f.Lengths[i] = utf8.RuneCountInString(field.Text)
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(f)
	b.rec.Frame, b.rec.Omitted = []byte(encoded.String()), slices.Sorted(maps.Keys(b.omitted))
	return b.rec, cmp.Or(b.err, err)
}

// A story gathers a field whose text lies in many slots. It becomes a field with its first text.
type story struct {
	template record.Field
	field    int
	text     strings.Builder
	length   int
	last     rune
	// collapses says that white space reads as one space, as a browser shows it.
	collapses bool
	// gap is what will be read between the text so far and any more, and gapPart the slot that spells it.
	gap     string
	gapPart *stretch
	// holdsLine keeps the gap as it is until there is more text.
	holdsLine bool
}

// story returns the one that runs through the record under a caption.
func (b *builder) story(caption string) *story {
	if b.named[caption] == nil {
		b.named[caption] = &story{template: typed(caption, "", record.FreeText, ""), collapses: caption == "Body"}
	}
	return b.named[caption]
}

// wrapped is the gap of a line end in the source, which is nothing between Japanese characters.
const wrapped = "\r"

// separate asks for a gap before further text. A new line outranks any other.
func (s *story) separate(gap string) {
	if s.gap != "\n" && !s.holdsLine {
		s.gap, s.gapPart = gap, nil
	}
}

func isWide(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || r == 'ー'
}

// extend adds text to a story, after any gap, and returns where it lies.
func (b *builder) extend(s *story, text string) *stretch {
	if s.field == 0 {
		s.field, b.stories = b.add(s.template), append(b.stories, s)
	}
	first, _ := utf8.DecodeRuneInString(text)
	switch {
	case s.length == 0, s.gap == wrapped && isWide(s.last) && isWide(first):
		s.gap = ""
	case s.gap == wrapped:
		s.gap = " "
	}
	start := s.length + len(s.gap)
	if s.gapPart != nil {
		*s.gapPart = stretch{s.field, s.length, start}
	}
	s.text.WriteString(s.gap + text)
	s.length, s.gap, s.gapPart, s.holdsLine = start+utf8.RuneCountInString(text), "", nil, false
	s.last, _ = utf8.DecodeLastRuneInString(text)
	return &stretch{s.field, start, s.length}
}

// tell adds text to a story and gives it a slot, which is the last one if they adjoin.
func (b *builder) tell(s *story, text string, as form, spelling string) {
	if text == "" {
		return
	}
	part := b.extend(s, text)
	if n := len(b.slots); n > 0 && b.markup.Len() == 0 && spelling == "" {
		if last := b.slots[n-1]; last.Field == s.field && last.As == as && last.Spelling == "" && last.Base == b.base && last.Part != nil && last.Part[2] == part[1] {
			last.Part[2] = part[2]
			return
		}
	}
	b.put(slot{Field: s.field, Part: part, As: as, Spelling: spelling})
}

// space adds white space that collapses.
func (b *builder) space(s *story, space string) {
	if s.length == 0 || s.gap != "" {
		b.write(space)
		return
	}
	if s.gap, s.gapPart = " ", (&stretch{s.field, s.length, s.length}); strings.ContainsAny(space, "\r\n") {
		s.gap = wrapped
	}
	b.put(slot{Field: s.field, Part: s.gapPart, Spelling: space})
}
