package markup

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format/charset"
	"nanashi/internal/format/layout"
)

var (
	encodingName = pattern(`(?i)((?:charset|encoding)\s*=\s*["']?\s*)([\w-]+)`)
	xmlProlog    = pattern(`^\s*<\?xml\s[^>]*>`)
	metaTag      = pattern(`(?is)<!--.*?-->|<meta\s[^>]*>`)
)

func declaredIn(text string) string {
	if found := encodingName().FindStringSubmatch(text); found != nil {
		return found[2]
	}
	return ""
}

// declaredEncoding returns the name in the XML declaration or, in a page, in a meta element.
func declaredEncoding(head []byte, isHTML bool) string {
	if name := declaredIn(string(xmlProlog().Find(head))); name != "" || !isHTML {
		return name
	}
	for _, tag := range metaTag().FindAll(head, -1) {
		if name := declaredIn(string(tag)); name != "" && tag[1] != '!' {
			return name
		}
	}
	return ""
}

// decode returns a file's text. A byte order mark decides its encoding, or else its declaration, or else the one named.
func decode(source io.Reader, named string, l *layout.Layout) (io.Reader, error) {
	const headBytes = 16 << 10
	buffered := bufio.NewReaderSize(source, headBytes)
	head, _ := buffered.Peek(headBytes) // An error comes again on reading.
	declared := declaredEncoding(head, l.Format == layout.HTML)
	// What can be read as ASCII is not UTF-16, though .NET's strings say so.
	if strings.HasPrefix(string(head), "\uFEFF") || strings.HasPrefix(strings.ToLower(declared), "utf-16") || strings.EqualFold(declared, "unicode") {
		declared = ""
	}
	if declared != "" {
		var err error
		if named, err = charset.Canonical(declared); err != nil {
			return nil, fault.Errorf("markup-unknown-encoding", "it declares an encoding that cannot be read: save it as UTF-8")
		}
	}
	text, err := charset.NewReader(buffered, named)
	if err != nil {
		return nil, err
	}
	if l.Encoding, l.BOM = text.Encoding, text.BOM; declared != "" {
		return declaredText{text}, nil
	}
	return text, nil
}

// declaredText does not advise --encoding, which a declaration overrides.
type declaredText struct{ io.Reader }

func (t declaredText) Read(p []byte) (int, error) {
	n, err := t.Reader.Read(p)
	if bad, ok := errors.AsType[*charset.Error](err); ok {
		bad.Advice = fault.Errorf("markup-wrong-declaration", "the file declares that encoding; correct its charset or XML declaration")
	}
	return n, err
}

// encodingAs returns a declared name if it is true of the output, and else one that is.
func (b *builder) encodingAs(declared string) string {
	isUTF16 := b.encoding == charset.UTF16LE || b.encoding == charset.UTF16BE
	canonical, err := charset.Canonical(declared)
	switch {
	case declared != "" && err == nil && (canonical == b.encoding || isUTF16 && canonical == charset.UTF16LE):
		return declared
	case b.encoding == charset.CP932:
		return "Shift_JIS"
	case isUTF16:
		return "utf-16"
	}
	return b.encoding
}

func (b *builder) redeclare(declaration string) string {
	return encodingName().ReplaceAllString(declaration, "${1}"+b.encodingAs(declaredIn(declaration)))
}
