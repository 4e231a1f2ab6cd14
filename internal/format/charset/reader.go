package charset

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"nanashi/internal/fault"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// An Error says where the input stops being text in the named encoding.
type Error struct {
	Line     int
	Encoding string
	// Advice names the flag to pass.
	Advice error
}

func (e *Error) Error() string { return e.Unwrap().Error() }

// Unwrap returns the error as a fault, for a page to word.
func (e *Error) Unwrap() error {
	return fault.Errorf("not-text", "line %d: not %s text: %v", e.Line, e.Encoding, e.Advice)
}

// A Reader yields valid UTF-8 without a byte order mark, or fails with an *Error.
type Reader struct {
	io.Reader
	// Encoding is the canonical name of the one in use. A byte order mark
	// overrides the name that was given.
	Encoding string
	// BOM says that the input began with a byte order mark.
	BOM bool
}

// NewReader decodes r from the named encoding, or from UTF-8 if the name is empty.
func NewReader(r io.Reader, encoding string) (*Reader, error) {
	name, err := Canonical(encoding)
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewReaderSize(r, sampleBytes)
	head, err := buffered.Peek(3)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	text := &Reader{Encoding: name}
	for marked, mark := range byteOrderMarks {
		if bytes.HasPrefix(head, []byte(mark)) {
			text.Encoding, text.BOM = marked, true
		}
	}
	var source io.Reader = buffered
	if !text.BOM && (name == CP932 || name == EUCJP || name == Windows1252) {
		source = &mislabelCheck{source: buffered, encoding: name, line: 1}
	}
	var decoder transform.Transformer = encodings[name].NewDecoder()
	if name == CP932 {
		decoder = transform.Chain(mapPairs(userDefinedToGeta), decoder)
	}
	decoded := transform.NewReader(source, unicode.BOMOverride(decoder))
	text.Reader = transform.NewReader(decoded, &textCheck{encoding: text.Encoding, bom: text.BOM, line: 1})
	return text, nil
}

const esc, escapeBytes = 0x1B, 4

// textCheck passes decoded text through, up to the first sign that it is not text.
type textCheck struct {
	transform.NopResetter
	encoding string
	bom      bool
	line     int
	afterCR  bool
}

func (c *textCheck) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	n := 0
	for n < len(src) && err == nil {
		r, size := utf8.DecodeRune(src[n:])
		switch {
		case n+size > len(dst):
			err = transform.ErrShortDst
		case r == utf8.RuneError && !atEOF && !utf8.FullRune(src[n:]), r == esc && !atEOF && len(src)-n < escapeBytes:
			err = transform.ErrShortSrc
		case r == esc && HasJISEscape(src[n:min(n+escapeBytes, len(src))]):
			err = &Error{Line: c.line, Encoding: c.encoding, Advice: cmp.Or(JISX0213Advice(src[n:]), c.advice(r))}
		case r == 0, r == utf8.RuneError && (size == 1 || c.encoding != UTF8):
			err = &Error{Line: c.line, Encoding: c.encoding, Advice: c.advice(r)}
		default:
			if r == '\r' || r == '\n' && !c.afterCR {
				c.line++
			}
			c.afterCR = r == '\r'
			n += size
		}
	}
	return copy(dst, src[:n]), n, err
}

func (c *textCheck) advice(bad rune) error {
	switch {
	case c.bom:
		return fault.Errorf("mixed-encodings", "the file is damaged or mixes encodings; export it again")
	case bad == 0:
		return fault.Errorf("maybe-utf16", "it holds a NUL byte; if it is UTF-16, pass --encoding utf-16")
	case bad == esc:
		return fault.Errorf("maybe-jis", "it holds an escape character; if it is JIS, pass --encoding iso-2022-jp")
	case c.encoding == ISO2022JP:
		return fault.Errorf("maybe-jis-x0213", "if it uses JIS X 0213, convert it, as iconv -f ISO-2022-JP-3 -t UTF-8 does; or else name its encoding: --encoding utf-8, cp932 or euc-jp")
	case c.encoding == UTF8:
		return fault.Errorf("maybe-cp932", "pass --encoding cp932 (Shift_JIS), euc-jp or windows-1252, whichever it was saved in")
	}
	return fault.Errorf("other-encoding", "name the encoding it was saved in: --encoding utf-8, cp932, euc-jp or windows-1252")
}

const sampleBytes = 64 << 10

// mislabelCheck refuses UTF-8 or EUC-JP that a laxer decoder would turn into
// nonsense without complaint. It looks once, from the first byte beyond ASCII.
type mislabelCheck struct {
	source   *bufio.Reader
	encoding string
	line     int
	done     bool
}

func (c *mislabelCheck) Read(p []byte) (int, error) {
	if c.done {
		return c.source.Read(p)
	}
	sample, err := c.source.Peek(sampleBytes)
	if err != nil && (len(sample) == 0 || !errors.Is(err, io.EOF)) {
		return 0, err
	}
	ascii := sample[:min(len(p), len(sample))]
	if end := slices.IndexFunc(ascii, func(b byte) bool { return b >= utf8.RuneSelf }); end >= 0 {
		ascii = ascii[:end]
	}
	if len(ascii) > 0 || len(p) == 0 {
		c.line += bytes.Count(ascii, []byte("\n"))
		return c.source.Read(p[:len(ascii)])
	}
	switch {
	case isUTF8(sample, c.encoding):
		return 0, &Error{Line: c.line, Encoding: c.encoding, Advice: fault.Errorf("is-utf8", "it is UTF-8; pass --encoding utf-8")}
	case c.encoding == CP932 && isEUCJP(sample):
		return 0, &Error{Line: c.line, Encoding: c.encoding, Advice: fault.Errorf("is-euc-jp", "it is EUC-JP; pass --encoding euc-jp")}
	}
	c.done = true
	return c.source.Read(p)
}

// isUTF8 reports whether sample is UTF-8. Two-byte sequences do not settle that
// for the Japanese encodings, in which they occur by chance.
func isUTF8(sample []byte, named string) bool {
	settled := false
	for utf8.FullRune(sample) {
		r, size := utf8.DecodeRune(sample)
		if r == utf8.RuneError && size == 1 {
			return false
		}
		settled = settled || size > 2 || size == 2 && named == Windows1252
		sample = sample[size:]
	}
	return settled
}

// isEUCJP reports whether sample is EUC-JP, and not merely half-width katakana
// that happen to come in pairs.
func isEUCJP(sample []byte) bool {
	settled := false
	for i := 0; i+1 < len(sample); i++ {
		lead, trail := sample[i], sample[i+1]
		if lead < utf8.RuneSelf {
			continue
		}
		if lead < 0xA1 && lead != 0x8E || lead > 0xF4 || trail < 0xA1 {
			return false
		}
		// A1, A4 and A5 lead punctuation and kana.
		settled = settled || lead == 0xA1 || lead == 0xA4 || lead == 0xA5 || lead != 0x8E && trail >= 0xE0
		i++
	}
	return settled
}
