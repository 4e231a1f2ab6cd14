package markup

import (
	"bytes"
	"encoding/json"
	"io"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"nanashi/internal/format/charset"
	"nanashi/internal/format/fhir"
	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

// A Writer writes records as HTML or XML, in UTF-8. Each needs its Edits for the fields that have changed.
type Writer struct {
	out     io.Writer
	isXML   bool
	holds   func(rune) bool
	written bool
	// open has the names of the elements around the rows of an export.
	open   []string
	buffer []byte
	begun  []int
}

// NewWriter returns a writer of l.Format. A character that l.Encoding lacks is written as a reference.
func NewWriter(text io.Writer, l layout.Layout) *Writer {
	return &Writer{out: text, isXML: l.Format == layout.XML, holds: charset.Holds(l.Encoding)}
}

// Write writes a page, a document, or a part of an export.
func (w *Writer) Write(r record.Record) error {
	var f frame
	if json.Unmarshal(r.Frame, &f) != nil || len(f.Lengths) != len(r.Fields) {
		return layout.ErrFrame
	}
	texts := make([]*layout.EditedText, len(r.Fields))
	textAt := func(part *stretch) *layout.EditedText {
		i := part[0] - 1
		if i < 0 || i >= len(texts) || part[1] < 0 || part[1] > part[2] || part[2] > f.Lengths[i] {
			return nil
		}
		if texts[i] == nil {
			if text, ok := layout.NewEditedText(r, i, f.Lengths[i]); ok {
				texts[i] = text
			}
		}
		return texts[i]
	}
	w.buffer, w.begun, w.written = w.buffer[:0], w.begun[:0], true
	for _, s := range f.Slots {
		w.buffer = append(w.buffer, s.Markup...)
		if s.As >= begin {
			if !w.enclose(s.As) {
				return layout.ErrFrame
			}
			continue
		}
		if s.Base != nil && s.Part != nil {
			if base := textAt(s.Base); base != nil && base.Touches(s.Base[1], s.Base[2]) {
				continue
			}
		}
		switch {
		case s.Field < 0 || s.Field > len(r.Fields), s.Part != nil && textAt(s.Part) == nil:
			return layout.ErrFrame
		case s.Field == 0:
		case s.Part == nil:
			w.whole(r, s)
		case textAt(s.Part).Touches(s.Part[1], s.Part[2]):
			if s.As == asDecimal || s.As == asHex {
				s.As = asAttribute // which is right in text too
			}
			w.text(textAt(s.Part).Between(s.Part[1], s.Part[2]), s.As)
		case s.Spelling != "":
			w.buffer = append(w.buffer, s.Spelling...)
		default:
			w.text(textAt(s.Part).Between(s.Part[1], s.Part[2]), s.As)
		}
	}
	_, err := w.out.Write(w.buffer)
	return err
}

// Close makes a well-formed file of an XML document whose record was not written.
func (w *Writer) Close() error {
	if w.written || !w.isXML {
		return nil
	}
	w.written = true
	_, err := io.WriteString(w.out, "<empty/>\n")
	return err
}

// enclose finishes what began earlier, and reports whether anything did.
func (w *Writer) enclose(as form) bool {
	switch last := len(w.open) - 1; {
	case as == begin:
		w.begun = append(w.begun, len(w.buffer))
		return true
	case as == closeName && last >= 0:
		w.buffer, w.open = append(w.buffer, w.open[last]...), w.open[:last]
		return true
	case as >= closeName || len(w.begun) == 0:
		return false
	}
	start := w.begun[len(w.begun)-1]
	inside := string(w.buffer[start:])
	w.buffer, w.begun = w.buffer[:start], w.begun[:len(w.begun)-1]
	switch {
	case as == endOpenName:
		w.buffer, w.open = append(w.buffer, inside...), append(w.open, inside)
	case as == endCDATA && !strings.ContainsFunc(inside, func(r rune) bool { return !w.holds(r) }):
		w.buffer = append(w.buffer, "<![CDATA["+strings.ReplaceAll(inside, "]]>", "]]]]><![CDATA[>")+"]]>"...)
	default:
		w.text(inside, asText)
	}
	return true
}

var (
	isUUID   = matches(`[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}`)
	isOID    = matches(`[012](?:\.\d+)+`)
	isArcs   = matches(`\d[\d.]*`)
	isNumber = matches(`[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`)
)

// whole writes a field. A token takes the shape of its place, unless it is an original that has been put back.
func (w *Writer) whole(r record.Record, s slot) {
	f := r.Fields[s.Field-1]
	text := f.Text
	if f.Treatment == record.Drop {
		text = ""
	}
	switch {
	case s.As == asName:
		w.name(text, s.Field, s.Field <= len(r.Edits) && len(r.Edits[s.Field-1]) > 0)
		return
	case s.As == asQuantity && isNumber(text):
		w.buffer = append(w.buffer, ` value="`+text+`"`...)
		return
	case s.As == asQuantity:
		w.buffer = append(w.buffer, ` nullFlavor="MSK"`...)
		return
	case s.As == asToken:
		text = fhir.Unmarked(text)
	case s.As == asUUID && !isUUID(text):
		text = fhir.Derived(text)[0]
	case s.As == asOID && !isOID(text):
		text = "2.25." + fhir.Derived(text)[1]
	case s.As == asOIDTail && !isArcs(text):
		text = fhir.Derived(text)[1]
	case s.As == asHost && !strings.ContainsAny(text, ":/."):
		text = fhir.Derived(text)[2]
	case s.As == asLinkPart:
		text = strings.NewReplacer("+", "%20", "%2B", "+", "%40", "@", "%28", "(", "%29", ")").Replace(url.QueryEscape(text))
	case s.As == asLink && (isScriptLink(text) || schemeOf(text) == "data"):
		text = url.QueryEscape(text)
	}
	w.text(text, asAttribute)
}

// name makes a valid and distinct name of one that was replaced, which no browser knows.
func (w *Writer) name(name string, field int, replaced bool) {
	if replaced || !isName(name) || strings.Contains(name, ":") {
		name = "x-" + strings.Map(func(r rune) rune {
			if unicode.IsDigit(r) && r < 0x80 || isName(string(r)) && w.holds(r) {
				return r
			}
			return -1
		}, name) + "-" + strconv.Itoa(field)
	}
	w.buffer = append(w.buffer, name...)
}

// text escapes text for its place.
func (w *Writer) text(text string, as form) {
	for _, r := range text {
		if r < ' ' && !strings.ContainsRune("\t\r\n", r) && (w.isXML || r == 0) || r == 0xFFFE || r == 0xFFFF {
			r = unicode.ReplacementChar
		}
		switch {
		case as == asRaw:
			w.buffer = append(w.buffer, string(r)...)
		case as == asHex:
			w.buffer = append(w.buffer, "&#x"+strings.ToUpper(strconv.FormatInt(int64(r), 16))+";"...)
		case as == asDecimal || !w.holds(r):
			w.buffer = append(w.buffer, "&#"+strconv.Itoa(int(r))+";"...)
		case r == '<':
			w.buffer = append(w.buffer, "&lt;"...)
		case r == '>':
			w.buffer = append(w.buffer, "&gt;"...)
		case r == '&' && as != asComment && as != asInstruction:
			w.buffer = append(w.buffer, "&amp;"...)
		case r == '"' && as == asAttribute:
			w.buffer = append(w.buffer, "&quot;"...)
		case r == '\'' && as == asAttribute:
			w.buffer = append(w.buffer, "&#39;"...)
		case r == '-' && as == asComment && w.isXML && bytes.HasSuffix(w.buffer, []byte("-")):
			w.buffer = append(w.buffer, " -"...)
		default:
			w.buffer = append(w.buffer, string(r)...)
		}
	}
	if as == asComment && strings.HasSuffix(text, "-") {
		w.buffer = append(w.buffer, ' ')
	}
}
