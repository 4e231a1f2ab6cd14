package layout

import (
	"cmp"
	"io"
	"strings"
)

// FirstLineEnd returns the first CRLF, LF or CR of text, or "" if there is none.
func FirstLineEnd(text string) string {
	i := strings.IndexAny(text, "\r\n")
	switch {
	case i < 0:
		return ""
	case strings.HasPrefix(text[i:], "\r\n"):
		return "\r\n"
	case text[i] == '\r':
		return "\r"
	}
	return "\n"
}

// Lines writes records so that each starts a line, even when one that ended its
// file without a line end is not written last.
type Lines struct {
	out     io.Writer
	lineEnd string
	open    bool
}

// NewLines returns a Lines that writes to out.
func NewLines(out io.Writer, l Layout) *Lines {
	return &Lines{out: out, lineEnd: cmp.Or(l.LineEnd, "\n")}
}

// Write writes the text of one record, which includes its line end if it has one.
func (l *Lines) Write(text []byte) error {
	if len(text) == 0 {
		return nil
	}
	if l.open {
		if _, err := io.WriteString(l.out, l.lineEnd); err != nil {
			return err
		}
	}
	last := text[len(text)-1]
	l.open = last != '\n' && last != '\r'
	_, err := l.out.Write(text)
	return err
}
