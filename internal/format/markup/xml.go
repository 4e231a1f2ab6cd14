package markup

import (
	"cmp"
	"slices"
	"strings"

	"nanashi/internal/format/column"
	"nanashi/internal/record"
)

const (
	cdaNamespace   = "urn:hl7-org:v3"
	xhtmlNamespace = "http://www.w3.org/1999/xhtml"
)

var (
	// isGeneric names what says little without its parent: a drug's name is not a patient's.
	isGeneric = words(`name id no number code value text type first last middle family given full sei mei kana kanji line data item field
		row record entry column property key unit 名 姓 名称 名前 番号 値 漢字 カナ かな コード`)
	isEncoded      = matches(`(?i)b64|.*base64.*|.*hexbinary|bin\.hex`)
	holdsHTML      = pattern(`(?i)<(?:html|body|div|p|br|span|font|b|strong|a|table|img|ruby|script)(?:\s[^<>]*)?/?>|&#x?[\da-f]+;`)
	isSchemaPlaces = matches(`\s*(?:(?:urn:hl7-org:\w+|(?:\.\.?/)*(?:(?i:xsd|schemas?|coreschemas|infrastructure|cda)/)*[A-Za-z_]+\d{0,2}(?:_V\d\d)?\.xsd)\s*)+`)
)

// namespace returns that of an element, if the element declares it.
func (n *node) namespace() string {
	name := "xmlns"
	if prefix, _, ok := strings.Cut(n.name, ":"); ok {
		name += ":" + prefix
	}
	if i := slices.IndexFunc(n.attributes, func(a attribute) bool { return a.name == name }); i >= 0 {
		return n.attributes[i].value
	}
	return ""
}

func dialectOf(n *node, outer dialect) dialect {
	switch namespace := n.namespace(); {
	case namespace == cdaNamespace, n.local == "ClinicalDocument":
		return cdaDialect
	case namespace == xhtmlNamespace:
		return htmlDialect
	}
	return outer
}

// keyOf returns the attribute that names an element such as <field name="氏名">, or "".
func keyOf(n *node) string {
	if !among("field", "column", "col", "item", "property", "entry", "data", "param", "attribute", "value", "項目")(strings.ToLower(n.local)) || !n.hasText() && n.get("value") == "" {
		return ""
	}
	for _, key := range []string{"name", "key", "label", "caption", "名称"} {
		if n.get(key) != "" {
			return key
		}
	}
	return ""
}

// captionOf returns an element's name, after its parent's where it says little alone.
func captionOf(n *node) string {
	if key := keyOf(n); key != "" {
		return n.get(key)
	}
	return under(n.parent, n.local)
}

func under(parent *node, name string) string {
	const mostNames = 3
	caption := name
	for names := 1; names < mostNames && parent != nil && parent.parent != nil && isGeneric(strings.ToLower(name)); names++ {
		caption, name, parent = parent.local+"."+caption, parent.local, parent.parent
	}
	return caption
}

func attributeCaption(n *node, name string) string {
	if strings.EqualFold(name, "value") || name == "V" {
		return captionOf(n)
	}
	return under(n, name)
}

// cell returns the field for a value of XML, which the plan of columns treats by its caption.
// A heading has no plan, so there the caption is judged at once.
func (b *builder) cell(caption, value string) record.Field {
	if !b.rec.Heading {
		return record.Field{Column: caption}
	}
	return typed(caption, "", cmp.Or(record.Treatment(answer(caption, value)), record.FreeText), "")
}

// data reads nodes of XML that stand between elements, or are elements of data.
func (b *builder) data(nodes []*node) {
	for _, n := range nodes {
		switch {
		case n.kind == elementKind:
			b.element(n, nil, func() { b.content(n) })
		case n.kind == textKind && isBlank(n.text):
			b.write(n.text)
		default:
			b.leaf(n, &story{template: b.cell(n.parent.local, "")})
		}
	}
}

func (b *builder) content(n *node) {
	switch {
	case slices.ContainsFunc(n.attributes, func(a attribute) bool { return isEncoded(a.value) }) || n.hasText() && isEncoded(n.local):
		if n.hasText() || n.hasElements() {
			b.omit(attachmentName(n.get("mediaType")))
		}
	case b.dialect == htmlDialect:
		b.running(n, b.story("Body"))
	case b.dialect == cdaDialect:
		b.cdaContent(n)
	case isRunningText(n):
		b.running(n, &story{template: b.cell(captionOf(n), ""), collapses: true})
	case n.hasText():
		f := b.cell(captionOf(n), n.shortText())
		if label := partLabel(n); label != "" {
			f = typed(f.Column, "", label, "")
		}
		b.value(n, f)
	default:
		b.data(n.children)
	}
}

// partLabel returns the label of a part of a name or address, whatever the part is called.
func partLabel(n *node) record.Label {
	if n.parent == nil || len(n.parent.children) > 40 || column.IsHeader(n.local) {
		return ""
	}
	if label := answer(n.parent.local, n.shortText()); label == record.Address || label == record.Name && column.IsPersonHeader(n.parent.local) {
		return label
	}
	return ""
}

func attachmentName(mediaType string) string {
	switch {
	case mediaType == "application/pdf":
		return "pdf"
	case strings.HasPrefix(mediaType, "image/"):
		return "image"
	}
	return "attachment"
}

// isRunningText reports whether an element has others within its text, or only those that format text.
func isRunningText(n *node) bool {
	return n.hasElements() && (n.hasText() || !slices.ContainsFunc(n.children, func(c *node) bool {
		return c.kind == elementKind && !among("b", "i", "u", "em", "strong", "span", "font", "ruby", "p", "br", "sub", "sup")(c.local) && (c.local != "table" || c.child("tr") == nil)
	}))
}

func (b *builder) running(n *node, s *story) {
	s.separate("\n")
	b.flow(n.children, s)
	s.separate("\n")
}

// value reads the text of an element that holds no other, as one field.
func (b *builder) value(n *node, f record.Field) {
	s := &story{template: f}
	if len(n.children) != 1 {
		b.flow(n.children, s)
		return
	}
	only := n.children[0]
	text, closing := only.text, endCDATA
	if only.kind == textKind {
		text, closing = b.decode(text), endEscaped
	}
	_, isWhole := f.Treatment.Label()
	switch trimmed := strings.Trim(only.text, spaces); {
	case only.kind != textKind && only.kind != cdataKind:
		b.leaf(only, s)
	case isBase64(text) && !isWhole, strings.HasPrefix(strings.TrimLeft(text, spaces), `{\rtf`):
		b.omit("binary")
	case holdsHTML().MatchString(text):
		b.embeddedHTML(text, s, closing)
	case only.kind == cdataKind:
		b.leaf(only, s)
	default:
		before, after, _ := strings.Cut(only.text, trimmed)
		b.write(before)
		b.spell(s, trimmed, asText)
		b.write(after)
	}
}

// embeddedHTML reads a value that is itself markup, as a feed's or a rich-text field's is.
func (b *builder) embeddedHTML(text string, s *story, closing form) {
	root, err := parseHTML(strings.NewReader(text))
	if err != nil {
		b.err = cmp.Or(b.err, err)
		return
	}
	outer := b.dialect
	b.dialect, b.strict, s.collapses = htmlDialect, false, true
	b.put(slot{As: begin})
	b.flow(root.children, s)
	b.put(slot{As: closing})
	b.dialect, b.strict = outer, true
}

// schemaAttribute writes an attribute of XML Schema, and reports whether it is one.
func (b *builder) schemaAttribute(a attribute, value string) bool {
	switch name := localName(a.name); {
	case name == "schemaLocation" || name == "noNamespaceSchemaLocation":
		if isSchemaPlaces(value) {
			b.valued(a, typed("", "", record.Keep, record.KindKey), asAttribute)
		} else {
			b.omit("linked file")
		}
	case name != a.name && name == "type" && isDataType(value), name == "nil" && (value == "true" || value == "false"):
		b.keep(a, value)
	default:
		return false
	}
	return true
}

var isDataType = matches(`(?:[a-z]{1,3}\d?:)?(?:[A-Z]{2,4}(?:_[A-Z]{2,4}){0,3}|string|int|integer|long|decimal|double|boolean|date|dateTime)`)

func (b *builder) xmlAttribute(n *node, a attribute, value string) {
	switch name := localName(a.name); {
	case b.schemaAttribute(a, value):
	case name == "href" || name == "src":
		b.link(a, value)
	case isBase64(value) || holdsEscapes().MatchString(value) && !strings.Contains(value, "://"):
		b.omit("binary")
	case strings.EqualFold(name, keyOf(n)):
		b.valued(a, typed("", "", record.FreeText, record.KindKey), asAttribute)
	default:
		b.valued(a, b.cell(attributeCaption(n, name), value), asAttribute)
	}
}
