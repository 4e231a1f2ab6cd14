package markup

import (
	"html"
	"strings"

	"nanashi/internal/record"
)

// flow reads nodes as running text, so that no tag can split a name.
func (b *builder) flow(nodes []*node, s *story) {
	// A reading belongs to all the text before it in its ruby.
	rubyStart, term := s.length, ""
	for _, n := range nodes {
		switch {
		case n.kind != elementKind:
			b.leaf(n, s)
		case n.local == "rt" || n.local == "rp":
			outer := b.base
			b.base = &stretch{s.field, rubyStart, s.length}
			b.flowElement(n, b.story("Readings"))
			b.base = outer
		case n.local == "dd" && term != "":
			b.element(n, s, func() { s.gap, s.gapPart = ": ", nil; b.flowUnbroken(n.children, s) })
			s.separate("\n")
		default:
			b.flowElement(n, s)
		}
		if n.kind == elementKind {
			if term = ""; n.local == "dt" {
				term = captionIn(n)
			}
		}
	}
}

// flowUnbroken reads a cell or definition, whose first paragraph continues the line of its caption.
func (b *builder) flowUnbroken(nodes []*node, s *story) {
	s.holdsLine = true
	b.flow(nodes, s)
	s.holdsLine = false
}

func (b *builder) flowElement(n *node, s *story) {
	gap := ""
	switch {
	case isBlock(n.local):
		gap = "\n"
	case n.local == "button" || n.local == "label" || n.local == "select":
		gap = " "
	case n.local == "sup" && strings.IndexAny(n.shortText(), "-0123456789") == 0:
		s.separate("^") // 10³ is not 103.
	}
	if gap != "" {
		s.separate(gap)
	}
	b.element(n, s, func() {
		switch collapses := s.collapses; n.local {
		case "table":
			b.table(n.children, s, &table{})
		case "pre", "textarea":
			s.collapses = false
			b.flow(n.children, s)
			s.collapses = collapses
		case "ruby":
			b.story("Readings").separate("\n")
			b.flow(n.children, s)
		default:
			b.flow(n.children, s)
			b.seek(n)
		}
	})
	if gap != "" {
		s.separate(gap)
	}
}

// element writes an element's tags around its content, unless it is left out.
func (b *builder) element(n *node, s *story, content func()) {
	outer := b.dialect
	defer func() { b.dialect = outer }()
	if b.strict {
		b.dialect = dialectOf(n, outer)
	}
	if what := b.leftOut(n); what != "" {
		b.omit(what)
		return
	}
	b.write("<")
	b.elementName(n)
	b.attributes(n, s)
	b.write(n.tail)
	if b.dialect == htmlDialect && n.local == "style" {
		b.styleSheet(n)
	} else {
		content()
	}
	if n.end != "" {
		b.endTag(n, n.end)
	}
}

func (b *builder) leftOut(n *node) string {
	switch {
	case b.dialect == htmlDialect && n.local == "meta" && n.get("http-equiv") != "" && !strings.EqualFold(n.get("http-equiv"), "content-type"):
		return "metadata"
	case b.dialect == htmlDialect:
		return unreadable(n.local)
	case n.local == "script" || n.local == "svg" || n.local == "iframe":
		return unreadable(n.local)
	case n.local == "Signature" && n.child("SignedInfo") != nil:
		return "signature"
	}
	return ""
}

func (b *builder) elementName(n *node) {
	b.name(n.name, b.dialect == htmlDialect && isHTMLName(strings.ToLower(n.name)) || isHTMLName(n.name))
}

func (b *builder) endTag(n *node, tail string) {
	b.write("</")
	b.elementName(n)
	b.write(tail)
}

// leaf reads any node but an element.
func (b *builder) leaf(n *node, s *story) {
	switch n.kind {
	case textKind:
		b.spell(s, n.text, asText)
	case cdataKind:
		if !b.strict {
			b.plain(s, b.withoutData(n.text), asText)
			return
		}
		b.put(slot{As: begin})
		b.tell(s, b.withoutData(n.text), asRaw, "")
		b.put(slot{As: endCDATA})
	case endKind:
		if isHTMLName(n.local) {
			b.endTag(n, n.tail)
		}
	case commentKind:
		// Word hides whole documents in comments, and their tags would split names.
		if holdsTags().MatchString(n.text) {
			b.omit("markup in a comment")
			return
		}
		b.write("<!--")
		b.remark(n.text, asComment)
		b.write("-->")
	case instructionKind:
		b.instruction(n.text)
	case declarationKind:
		b.declaration(n.text)
	}
}

// remark adds the text of a comment or processing instruction.
func (b *builder) remark(text string, as form) {
	if isMarker(text) {
		b.write(text)
		return
	}
	s := b.story("Comments")
	s.separate("\n")
	b.tell(s, html.UnescapeString(b.withoutData(text)), as, "")
}

var (
	isMarker       = matches(`\s*|(?:Start|End)Fragment`)
	xmlDeclaration = matches(`xml\s+version\s*=\s*["']1\.[01]["'](?:\s+encoding\s*=\s*["'][\w-]{1,20}["'])?(?:\s+standalone\s*=\s*["'](?:yes|no)["'])?\s*`)
)

func (b *builder) instruction(text string) {
	target := text[:strings.IndexAny(text+" ", spaces)]
	switch {
	case xmlDeclaration(text):
		b.write("<?", b.redeclare(text), "?>")
	case target == "xml-stylesheet":
		b.omit("linked file")
	case !b.strict || !isName(target) || strings.Contains(target, ":") || strings.EqualFold(target, "xml") || holdsTags().MatchString(text):
		b.omit("unknown content")
	default:
		b.write("<?")
		b.name(target, false)
		if data := text[len(target):]; data != "" {
			b.write(data[:1])
			b.remark(data[1:], asInstruction)
		}
		b.write("?>")
	}
}

func (b *builder) declaration(text string) {
	switch {
	case isDoctype(text):
		b.write("<!", text, ">")
	case strings.HasPrefix(strings.ToLower(text), "doctype"):
		b.omit("document type")
	case !strings.HasPrefix(text, "[if ") && !strings.HasPrefix(text, "[endif]"):
		b.omit("unknown content")
	}
}

// seek adds a field, which is not written, for an element of XML in running text whose name says that it is an identifier.
func (b *builder) seek(n *node) {
	if b.dialect == xmlDialect && !isHTMLName(n.local) {
		b.seekAnswer(n.local, n.shortText())
	}
}

func (b *builder) seekAnswer(caption, value string) {
	if label := answer(caption, value); label != "" && label != record.Age && label != record.Date {
		b.add(typed(caption, value, label, ""))
	}
}
