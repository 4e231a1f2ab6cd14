package fhir

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strings"
)

var (
	// blocks are the elements that are kept. The text of any other joins its block's.
	blocks = set(`div p h1 h2 h3 h4 h5 h6 ul ol li dl dt dd table caption thead tbody tfoot tr th td pre blockquote hr`)
	// otherBlocks are not allowed in a narrative, and become divs.
	otherBlocks = set(`address article aside figure footer header main nav section center`)
	// unread are the elements whose content is left out, with the word that lists them.
	unread = map[string]string{
		"img": "image", "svg": "image", "object": "embedded object", "embed": "embedded object",
		"iframe": "embedded object", "script": "", "style": "", "head": "",
	}
	spaces      = regexp.MustCompile(`[ \t\r\n]+`)
	isCellCount = regexp.MustCompile(`^\d{1,3}$`)
)

// narrative makes a field of each block of XHTML, so that tags cannot split a name.
func (w *walker) narrative(xhtml string, at place) *shape {
	decoder := xml.NewDecoder(strings.NewReader(xhtml))
	decoder.Strict, decoder.AutoClose, decoder.Entity = false, xml.HTMLAutoClose, xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	n := narrator{walker: w, at: at}
	fields := len(w.fields)
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			n.flush()
			return &shape{Role: narrativeRole, Pieces: n.pieces}
		}
		if err != nil || len(n.open) > MaxDepth {
			w.fields = w.fields[:fields]
			w.omit("malformed narrative")
			return &shape{Role: narrativeRole}
		}
		switch token := token.(type) {
		case xml.StartElement:
			n.start(token)
		case xml.EndElement:
			n.end()
		case xml.CharData:
			n.write(string(token))
		}
	}
}

type narrator struct {
	*walker
	at     place
	pieces []piece
	text   strings.Builder
	open   []openElement
}

type openElement struct {
	// block is the name that was written, if any.
	block                string
	unread, preformatted bool
}

func (n *narrator) inside() openElement {
	if len(n.open) == 0 {
		return openElement{}
	}
	return n.open[len(n.open)-1]
}

func (n *narrator) write(text string) {
	switch e := n.inside(); {
	case e.unread:
	case e.preformatted:
		n.text.WriteString(text)
	default:
		n.text.WriteString(spaces.ReplaceAllString(text, " "))
	}
}

func (n *narrator) flush() {
	if text := n.text.String(); strings.TrimSpace(text) != "" {
		p := n.prose(n.at, strings.Trim(text, " "))
		p.Form = asXHTML
		n.pieces = append(n.pieces, p)
	}
	n.text.Reset()
}

func (n *narrator) start(tag xml.StartElement) {
	name := strings.ToLower(tag.Name.Local)
	if otherBlocks[name] {
		name = "div"
	}
	e := n.inside()
	e.block = ""
	switch what, isUnread := unread[name]; {
	case e.unread:
	case isUnread:
		if e.unread = true; what != "" {
			n.omit(what)
		}
	case name == "br":
		n.text.WriteByte('\n')
	case name == "sup": // 10³ must not become 103
		n.text.WriteByte('^')
	case name == "rt":
		n.text.WriteByte(' ')
	case name == "div" && len(n.open) == 0: // the writer has its own root
		n.flush()
	case blocks[name]:
		n.flush()
		e.block, e.preformatted = name, e.preformatted || name == "pre"
		for _, a := range tag.Attr {
			key := a.Name.Local
			if (key == "colspan" || key == "rowspan") && isCellCount.MatchString(a.Value) && !strings.Contains(name, key) {
				name += " " + key + `="` + a.Value + `"`
			}
		}
		n.pieces = append(n.pieces, literal("<"+name+">"))
	}
	n.open = append(n.open, e)
}

func (n *narrator) end() {
	if block := n.inside().block; block != "" {
		n.flush()
		n.pieces = append(n.pieces, literal("</"+block+">"))
	}
	n.open = n.open[:max(len(n.open)-1, 0)]
}
