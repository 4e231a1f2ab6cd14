package pdf

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode"

	"nanashi/internal/record"
)

// A Writer writes each record as a page.
type Writer struct {
	file
	tree, fonts int
	pages       []string
	// used has the characters that are written in the Japanese font.
	used map[rune]bool
}

// NewWriter returns a writer to out.
func NewWriter(out io.Writer) *Writer {
	w := &Writer{file: file{out: bufio.NewWriter(out)}, used: map[rune]bool{}}
	w.printf("%%PDF-1.7\n%%\xE2\xE3\xCF\xD3\n")
	w.tree, w.fonts = w.reserve(), w.reserve()
	return w
}

// Write writes a page. It needs r.Edits if the text has changed.
func (w *Writer) Write(r record.Record) error {
	page, err := PageOf(r)
	if err != nil {
		return err
	}
	rules, runs, err := fit(page, r)
	if err != nil {
		return err
	}
	w.writePage(page, rules, runs)
	return nil
}

// Close completes the file, with a blank page if there was no record.
func (w *Writer) Close() error {
	if len(w.pages) == 0 {
		w.writePage(Page{Width: 595, Height: 842}, nil, nil)
	}
	w.put(w.fonts, w.writeFonts(w.used))
	w.put(w.tree, fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(w.pages), strings.Join(w.pages, " ")))
	return w.finish(w.add(fmt.Sprintf("<</Type/Catalog/Pages %d 0 R>>", w.tree)))
}

func (w *Writer) writePage(page Page, rules []Rule, runs []fitted) {
	var content bytes.Buffer
	for _, r := range rules {
		fmt.Fprintf(&content, "%.2f g %.2f %.2f %.2f %.2f re f\n", r.Gray, r.X, page.Height-r.Y-r.Height, r.Width, r.Height)
	}
	for _, run := range runs {
		w.writeRun(&content, run, page.Height)
	}
	stream := w.addStream(content.Bytes())
	number := w.add(fmt.Sprintf("<</Type/Page/Parent %d 0 R/MediaBox[0 0 %.2f %.2f]/Resources<</Font %d 0 R>>/Contents %d 0 R>>", w.tree, page.Width, page.Height, w.fonts, stream))
	w.pages = append(w.pages, fmt.Sprintf("%d 0 R", number))
}

// writeRun writes text in hexadecimal, so that none of it can be taken for an operator.
func (w *Writer) writeRun(content *bytes.Buffer, run fitted, pageHeight float64) {
	gray := 0.0
	if run.Angle%90 != 0 {
		gray = 0.8 // A watermark.
	}
	fmt.Fprintf(content, "BT %.1f g\n", gray)
	scale, at := run.Width/(widthOf(run.text)*run.Size), point{run.X, run.Y}
	for text := run.text; len(text) > 0; {
		font, n := fontOf(text[0], run.Vertical), 1
		for n < len(text) && fontOf(text[n], run.Vertical) == font {
			n++
		}
		// Vertical characters hang from the middle of their top, and the others stand on a baseline.
		origin, right, up := at.moved(run.Angle, 0, middle*run.Size), point{scale, 0}.turned(run.Angle), point{0, -1}.turned(run.Angle)
		if font == vertical {
			origin, right, up = at, up, point{-right.x, -right.y}
		}
		fmt.Fprintf(content, "/%s %.2f Tf %.4f %.4f %.4f %.4f %.2f %.2f Tm <", font, run.Size, right.x, -right.y, up.x, -up.y, origin.x, pageHeight-origin.y)
		for _, char := range text[:n] {
			if code, ok := latinCode(char); ok {
				fmt.Fprintf(content, "%02X", code)
			} else {
				w.used[char] = true
				content.WriteString(utf16Hex(char))
			}
		}
		content.WriteString("> Tj\n")
		at, text = at.moved(run.Angle, widthOf(text[:n])*run.Size*scale, 0), text[n:]
	}
	content.WriteString("ET\n")
}

func fontOf(char rune, isVertical bool) string {
	if _, ok := latinCode(char); ok {
		return latin
	}
	if isVertical && !isHalfWidthKana(char) {
		return vertical
	}
	return horizontal
}

// printable makes a space of a line end or other control character.
func printable(char rune) rune {
	if unicode.IsControl(char) {
		return ' '
	}
	return char
}
