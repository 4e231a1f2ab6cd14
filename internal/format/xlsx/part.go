package xlsx

import (
	"bufio"
	"encoding/xml"
	"errors"
	"io"

	"nanashi/internal/fault"
	"nanashi/internal/format/layout"
	"nanashi/internal/format/opc"
)

var errRowTooLong = fault.Errorf("xlsx-long-row", "a row or a string is longer than the limit of %d MiB", layout.MaxRowBytes>>20)

// An archive streams the parts of a workbook.
type archive struct{ opc.Archive }

// A part streams the XML of one file in the archive.
type part struct {
	io.Closer
	decoder *xml.Decoder
	// allowance is renewed for each row or string, and bounds the size of tokens.
	allowance *io.LimitedReader
	depth     int
}

func (a archive) open(name string) (*part, error) {
	content, err := a.Part(name)
	if err != nil {
		return nil, err
	}
	p := &part{Closer: content, allowance: &io.LimitedReader{R: content}}
	p.decoder = xml.NewDecoder(bufio.NewReaderSize(p.allowance, 32<<10))
	p.renew()
	return p, nil
}

func (p *part) renew() { p.allowance.N = layout.MaxRowBytes }

// token returns the next token, or io.EOF after a whole document.
func (p *part) token() (xml.Token, error) {
	token, err := p.decoder.RawToken()
	switch token.(type) {
	case xml.StartElement:
		p.depth++
	case xml.EndElement:
		p.depth--
	}
	switch {
	case err == nil:
		return token, nil
	case p.allowance.N <= 0:
		return nil, errRowTooLong
	case errors.Is(err, io.EOF) && p.depth == 0:
		return nil, io.EOF
	}
	return nil, opc.ErrDamaged
}

// children calls visit for each child of the element that has just started, and
// passes over whatever of a child visit leaves unread.
func (p *part) children(visit func(xml.StartElement) error) error {
	for depth := p.depth; p.depth >= depth; {
		token, err := p.token()
		if err != nil {
			return err
		}
		if start, ok := token.(xml.StartElement); ok && p.depth == depth+1 {
			if err := visit(start); err != nil {
				return err
			}
		}
	}
	return nil
}

// appendText reads the characters of the element that has just started.
func (p *part) appendText(text []byte) ([]byte, error) {
	for depth := p.depth; p.depth >= depth; {
		token, err := p.token()
		if err != nil {
			return nil, err
		}
		if chars, ok := token.(xml.CharData); ok {
			text = append(text, chars...)
		}
	}
	return text, nil
}

// richText joins the runs of the string that has just started, without its furigana.
func (p *part) richText() (string, error) {
	var text []byte
	run := func(e xml.StartElement) (err error) {
		if e.Name.Local == "t" {
			text, err = p.appendText(text)
		}
		return err
	}
	err := p.children(func(e xml.StartElement) error {
		if e.Name.Local == "r" {
			return p.children(run)
		}
		return run(e)
	})
	return unescape(string(text)), err
}

// walk calls visit for each child of the root element of a part.
func (a archive) walk(name string, visit func(*part, xml.StartElement) error) error {
	p, err := a.open(name)
	if err != nil {
		return err
	}
	defer func() { _ = p.Close() }()
	for {
		token, err := p.token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if start, ok := token.(xml.StartElement); ok && p.depth == 2 {
			err = visit(p, start)
		}
		if err != nil {
			return err
		}
	}
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
