package fhir

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"nanashi/internal/format/column"
	"nanashi/internal/record"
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
	// heads are the cells of the last row of headers, and row those of this one so far.
	heads, row []string
	// inHead says that the open cell is a header, and hasData that the row has another.
	inHead, hasData bool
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
		text = strings.Trim(text, " ")
		treatment := record.FreeText
		if label := n.cellLabel(text); label != "" {
			treatment = record.Treatment(label)
		}
		p := n.field(n.at, text, treatment, "")
		p.Form = asXHTML
		n.pieces = append(n.pieces, p)
	}
	n.text.Reset()
}

// cellLabel notes the text of a header, and judges that of another cell by the header beside or above it.
func (n *narrator) cellLabel(text string) record.Label {
	i := len(n.row) - 1
	switch {
	case i < 0:
	case n.inHead:
		n.row[i] = text
	case i > 0 && n.row[i-1] != "":
		return column.Answer(n.row[i-1], text, "")
	case i < len(n.heads):
		return column.Answer(n.heads[i], text, "")
	}
	return ""
}

// enterBlock follows the rows and cells of a table.
func (n *narrator) enterBlock(name string) {
	switch name {
	case "table":
		n.heads, n.row = nil, nil
	case "tr":
		if !n.hasData && n.row != nil {
			n.heads = n.row
		}
		n.row, n.hasData = nil, false
	case "th", "td":
		n.row, n.inHead = append(n.row, ""), name == "th"
		n.hasData = n.hasData || !n.inHead
	}
}

// isStruckOut tells text that no longer holds. Without its markup it would read as if it did.
func isStruckOut(name string, tag xml.StartElement) bool {
	return name == "del" || name == "s" || name == "strike" || slices.ContainsFunc(tag.Attr, func(a xml.Attr) bool {
		return a.Name.Local == "style" && strings.Contains(a.Value, "line-through") || a.Name.Local == "class" && strings.Contains(a.Value, "strikethrough")
	})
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
	case !blocks[name] && isStruckOut(name, tag):
		e.unread = true
		n.omit("struck-out text")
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
		n.enterBlock(name)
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
		if block == "table" {
			n.enterBlock(block)
		}
	}
	n.open = n.open[:max(len(n.open)-1, 0)]
}
