package markup

import (
	"bufio"
	"errors"
	"io"
	"strings"
)

type kind int

const (
	textKind kind = iota
	elementKind
	endKind
	cdataKind
	commentKind
	instructionKind
	// declarationKind is a DOCTYPE, or whatever else opens with "<!".
	declarationKind
)

// A node is a token, and in a tree an element with its content. All is as the source spells it.
type node struct {
	kind       kind
	line       int
	name, text string
	// local is the name without its prefix or, in HTML, in lower case.
	local      string
	attributes []attribute
	// tail closes a tag: ">" or "/>", with any space before it. end is that of the end tag, if there is one.
	tail, end string
	parent    *node
	children  []*node
}

type attribute struct{ space, name, equals, quote, value string }

func (n *node) isEmptyTag() bool { return strings.HasSuffix(n.tail, "/>") }

const spaces = " \t\r\n\f"

func isSpace(c byte) bool    { return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f' }
func isBlank(s string) bool  { return strings.Trim(s, spaces) == "" }
func isLetter(c byte) bool   { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isNameEnd(c byte) bool  { return isSpace(c) || c == '/' || c == '>' }
func isNotSpace(c byte) bool { return !isSpace(c) }

// A scanner splits text into tokens. The libraries' scanners do not tell how attributes and
// references were spelled, and encoding/xml refuses names such as 患者ＩＤ.
type scanner struct {
	in     *bufio.Reader
	isHTML bool
	line   int
	// held counts the bytes and nodes since the last record.
	heldBytes, heldNodes int
	// rawUntil names the element whose content is not markup.
	rawUntil string
	taken    []byte
	err      error
}

func newScanner(text io.Reader, isHTML bool) *scanner {
	return &scanner{in: bufio.NewReader(text), isHTML: isHTML, line: 1}
}

func (s *scanner) peek(n int) []byte {
	if s.err != nil {
		return nil
	}
	next, err := s.in.Peek(n)
	if err != nil && !errors.Is(err, io.EOF) {
		s.err = err
	}
	return next
}

func (s *scanner) at(prefix string) bool {
	return strings.EqualFold(string(s.peek(len(prefix))), prefix)
}

// advance takes bytes up to the first that stop accepts, and reports whether there is one.
func (s *scanner) advance(stop func(byte) bool) bool {
	for len(s.peek(1)) > 0 {
		next, n := s.peek(s.in.Buffered()), 0
		for ; n < len(next) && !stop(next[n]); n++ {
			if next[n] == '\n' {
				s.line++
			}
		}
		s.taken = append(s.taken, next[:n]...)
		if s.skip(n); n < len(next) {
			return true
		}
	}
	return false
}

func (s *scanner) skip(n int) {
	_, _ = s.in.Discard(n) // They have been peeked at.
	if s.heldBytes += n; s.heldBytes > maxBytes {
		s.err = tooLarge()
	}
}

// step takes one byte, which is no line end.
func (s *scanner) step() {
	s.taken = append(s.taken, s.peek(1)...)
	s.skip(1)
}

func (s *scanner) take() string {
	text := string(s.taken)
	s.taken = s.taken[:0]
	return text
}

func (s *scanner) until(stop func(byte) bool) string {
	s.advance(stop)
	return s.take()
}

// between returns what stands between two marks. HTML may end without the second.
func (s *scanner) between(open, end string) string {
	s.skip(len(open))
	for s.advance(func(c byte) bool { return c == end[0] }) {
		if s.at(end) {
			s.skip(len(end))
			return s.take()
		}
		s.step()
	}
	s.refuse()
	return s.take()
}

// refuse notes a fault that HTML forgives and XML does not.
func (s *scanner) refuse() {
	if !s.isHTML && s.err == nil {
		s.err = malformed(s.line)
	}
}

// next returns the next token, or io.EOF.
func (s *scanner) next() (*node, error) {
	n := &node{line: s.line}
	switch {
	case len(s.peek(1)) == 0 && s.err == nil:
		return nil, io.EOF
	case s.rawUntil != "":
		n.text = s.text(func() bool { return s.at("</" + s.rawUntil) })
		s.rawUntil = ""
	case !s.atMarkup():
		n.text = s.text(s.atMarkup)
	case s.isHTML && (s.at("<!-->") || s.at("<!--->")):
		n.kind, n.text = declarationKind, s.between("<!", ">")
	case s.at("<!--"):
		n.kind, n.text = commentKind, s.between("<!--", "-->")
	case s.at("<![CDATA["):
		n.kind, n.text = cdataKind, s.between("<![CDATA[", "]]>")
	case s.at("<!"):
		n.kind, n.text = declarationKind, s.declaration()
	case s.at("<?") && s.isHTML:
		n.kind, n.text = instructionKind, strings.TrimSuffix(s.between("<?", ">"), "?")
	case s.at("<?"):
		n.kind, n.text = instructionKind, s.between("<?", "?>")
	default:
		s.tag(n)
	}
	if s.heldNodes += 1 + len(n.attributes); s.heldNodes > maxNodes {
		s.err = tooLarge()
	}
	return n, s.err
}

func (s *scanner) atMarkup() bool {
	next := s.peek(3)
	if len(next) == 0 || next[0] != '<' {
		return false
	}
	return !s.isHTML || len(next) == 3 && (isLetter(next[1]) || next[1] == '!' || next[1] == '?' || next[1] == '/' && isLetter(next[2]))
}

func (s *scanner) text(ends func() bool) string {
	for s.advance(func(c byte) bool { return c == '<' }) && !ends() {
		s.step()
	}
	return s.take()
}

// declaration reads a DOCTYPE, with the declarations and comments in its brackets.
func (s *scanner) declaration() string {
	if s.isHTML {
		return s.between("<!", ">")
	}
	var all strings.Builder
	s.skip(len("<!"))
	for depth := 1; s.advance(func(c byte) bool { return c == '<' || c == '>' || c == '"' || c == '\'' }); {
		all.WriteString(s.take())
		switch c := string(s.peek(1)); {
		case s.at("<!--"):
			s.between("<!--", "-->")
		case c == "<":
			depth++
			s.step()
		case c != ">":
			all.WriteString(c + s.between(c, c) + c)
		case depth == 1:
			s.skip(1)
			return all.String()
		default:
			depth--
			s.step()
		}
	}
	s.refuse()
	return s.take()
}

func (s *scanner) tag(n *node) {
	n.kind = elementKind
	if s.skip(1); s.at("/") {
		n.kind = endKind
		s.skip(1)
	}
	n.name = s.until(isNameEnd)
	if n.local = localName(n.name); s.isHTML {
		n.local = strings.ToLower(n.name)
	} else if !isName(n.name) {
		s.refuse()
	}
	for n.tail == "" {
		switch space := s.until(isNotSpace); {
		case s.at(">"):
			n.tail = space + ">"
			s.skip(1)
		case s.at("/>"):
			n.tail = space + "/>"
			s.skip(2)
		case len(s.peek(1)) == 0:
			n.tail = ">"
			s.refuse()
		case s.at("/"), s.at("="):
			s.refuse()
			s.skip(1)
		case len(n.attributes) == maxAttributes:
			s.err = tooLarge()
		default:
			n.attributes = append(n.attributes, s.attribute(space))
		}
	}
	if s.isHTML && n.kind == elementKind && !n.isEmptyTag() && isRawText(n.local) {
		s.rawUntil = n.local
	}
}

func (s *scanner) attribute(space string) attribute {
	a := attribute{space: space, name: s.until(func(c byte) bool { return isNameEnd(c) || c == '=' })}
	const mostSpaces = 64
	if s.at("=") || strings.HasPrefix(strings.TrimLeft(string(s.peek(mostSpaces)), spaces), "=") {
		a.equals = s.until(isNotSpace) + "="
		s.skip(1)
		a.equals += s.until(isNotSpace)
		if s.at(`"`) || s.at("'") {
			a.quote = string(s.peek(1))
			a.value = s.between(a.quote, a.quote)
		} else {
			a.value = s.until(func(c byte) bool { return isSpace(c) || c == '>' })
		}
	}
	if a.quote == "" || space == "" || !isName(a.name) {
		s.refuse()
	}
	return a
}
