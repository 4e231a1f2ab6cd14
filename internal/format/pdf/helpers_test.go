package pdf

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"nanashi/internal/format/column"
	"nanashi/internal/record"
)

// A draft is a page of 400 by 400 points, with its content and further entries of its dictionary.
type draft struct{ content, entries string }

// sourceOf returns a file as another program might write it. /H, /V and /L are the writer's fonts, /G is one
// that names no characters, /Off is a layer that is switched off, and /Half and /Mul make paint see-through.
func sourceOf(t testing.TB, pages ...draft) []byte {
	t.Helper()
	var out bytes.Buffer
	f := file{out: bufio.NewWriter(&out)}
	f.printf("%%PDF-1.7\n")
	tree, layer := f.reserve(), f.add("<</Type/OCG/Name(draft)>>")
	garbled := f.add("<</Type/Font/Subtype/Type0/BaseFont/X/Encoding/Identity-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType2/BaseFont/X" +
		"/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>>>]>>")
	fonts := fmt.Sprintf("<</G %d 0 R", garbled) + f.writeFonts(nil)[2:]
	kids := ""
	for _, p := range pages {
		content := f.addStream([]byte(p.content))
		kids += fmt.Sprintf("%d 0 R ", f.add(fmt.Sprintf("<</Type/Page/Parent %d 0 R/MediaBox[0 0 400 400]/Contents %d 0 R%s/Resources<</Font%s"+
			"/Properties<</Off %d 0 R>>/ExtGState<</Half<</ca 0.4>>/Mul<</BM/Multiply>>>>>>>>", tree, content, p.entries, fonts, layer)))
	}
	f.put(tree, fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), kids))
	if err := f.finish(f.add(fmt.Sprintf("<</Type/Catalog/Pages %d 0 R/OCProperties<</OCGs[%d 0 R]/D<</OFF[%[2]d 0 R]>>>>>>", tree, layer))); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// show paints text of 10 points in one of the Japanese fonts.
func show(font string, x, y int, text string) string {
	codes := ""
	for _, char := range text {
		codes += utf16Hex(char)
	}
	return fmt.Sprintf("BT /%s 10 Tf %d %d Td <%s> Tj ET\n", font, x, y, codes)
}

func ja(x, y int, text string) string { return show(horizontal, x, y, text) }

func en(x, y int, text string) string {
	return fmt.Sprintf("BT /L 10 Tf %d %d Td (%s) Tj ET\n", x, y, text)
}

// picture paints a black image.
func picture(x, y, width, height int) string {
	return fmt.Sprintf("q %d 0 0 %d %d %d cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 00> EI Q\n", width, height, x, y)
}

// read returns the pages that can be read, and why the others cannot.
func read(t *testing.T, content []byte) (pages []record.Record, refused []error) {
	t.Helper()
	r, err := NewReader(bytes.NewReader(content), column.IsHeader)
	if err != nil {
		t.Fatal(err)
	}
	for {
		page, err := r.Next()
		switch {
		case errors.Is(err, io.EOF):
			return pages, refused
		case err != nil:
			refused = append(refused, err)
		default:
			pages = append(pages, page)
		}
	}
}

func readAll(t *testing.T, content []byte) []record.Record {
	t.Helper()
	pages, refused := read(t, content)
	if refused != nil {
		t.Fatal(refused)
	}
	return pages
}

func write(t *testing.T, pages ...record.Record) []byte {
	t.Helper()
	var out bytes.Buffer
	w := NewWriter(&out)
	for _, page := range pages {
		if err := w.Write(page); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// replaced returns a page with the first occurrence of old replaced.
func replaced(t *testing.T, page record.Record, old, replacement string) record.Record {
	t.Helper()
	before, after, found := strings.Cut(page.Fields[0].Text, old)
	if !found {
		t.Fatalf("no %q in %q", old, page.Fields[0].Text)
	}
	start := utf8.RuneCountInString(before)
	page.Fields = []record.Field{{Text: before + replacement + after}}
	page.Edits = [][]record.Edit{{{Start: start, End: start + utf8.RuneCountInString(old), NewStart: start, NewEnd: start + utf8.RuneCountInString(replacement)}}}
	return page
}

func textOf(pages ...record.Record) (text string) {
	for _, page := range pages {
		text += page.Fields[0].Text
	}
	return text
}

func pageOf(t *testing.T, r record.Record) Page {
	t.Helper()
	page, err := PageOf(r)
	if err != nil {
		t.Fatal(err)
	}
	return page
}
