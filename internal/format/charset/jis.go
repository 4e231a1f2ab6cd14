package charset

import (
	"bytes"
	"regexp"
	"sync"
	"unicode/utf8"

	"nanashi/internal/fault"

	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/transform"
)

// The library writes no JIS X 0212 in ISO-2022-JP, though it reads it. In EUC-JP it prefers Windows'
// own codes for those kanji, which iconv refuses. So both are written from this table.
var eucCodes = sync.OnceValue(func() map[rune]string {
	codes, decoder := map[rune]string{}, japanese.EUCJP.NewDecoder()
	add := func(prefix string, firstRow, lastRow byte) {
		for row := firstRow; row <= lastRow; row++ {
			for cell := byte(1); cell <= 94; cell++ {
				code := prefix + string([]byte{0xA0 + row, 0xA0 + cell})
				decoded, _ := decoder.String(code)
				if r, _ := utf8.DecodeRuneInString(decoded); r != utf8.RuneError && codes[r] == "" {
					codes[r] = code
				}
			}
		}
	}
	// JIS X 0208, JIS X 0212, and last the rows that Windows adds.
	add("", 1, 8)
	add("", 16, 84)
	add("\x8F", 1, 77)
	add("", 13, 13)
	add("", 89, 92)
	for r := '｡'; r <= 'ﾟ'; r++ {
		codes[r] = string([]byte{0x8E, byte(0xA1 + r - '｡')})
	}
	return codes
})

// A jisEncoder writes EUC-JP, or the same codes in seven bits as ISO-2022-JP. It takes only what eucCodes has.
type jisEncoder struct {
	sevenBits bool
	// set is the escape sequence in force, or empty at the start.
	set string
}

const toASCII = "\x1b(B"

func (e *jisEncoder) Reset() { e.set = "" }

func (e *jisEncoder) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	const longest = len("\x1b$(Dxx")
	for nSrc < len(src) {
		r, size := utf8.DecodeRune(src[nSrc:])
		if !atEOF && !utf8.FullRune(src[nSrc:]) {
			return nDst, nSrc, transform.ErrShortSrc
		} else if len(dst)-nDst < longest {
			return nDst, nSrc, transform.ErrShortDst
		}
		nDst, nSrc = len(e.append(dst[:nDst], r)), nSrc+size
	}
	if atEOF && len(dst)-nDst < len(toASCII) {
		return nDst, nSrc, transform.ErrShortDst
	} else if atEOF {
		nDst = len(e.switchTo(dst[:nDst], toASCII))
	}
	return nDst, nSrc, nil
}

func (e *jisEncoder) append(out []byte, r rune) []byte {
	if r < utf8.RuneSelf {
		return append(e.switchTo(out, toASCII), byte(r))
	}
	code, set := eucCodes()[r], "\x1b$B"
	switch {
	case !e.sevenBits:
		return append(out, code...)
	case code[0] == 0x8E:
		code, set = code[1:], "\x1b(I"
	case code[0] == 0x8F:
		code, set = code[1:], "\x1b$(D"
	}
	out = e.switchTo(out, set)
	for _, b := range []byte(code) {
		out = append(out, b&0x7F)
	}
	return out
}

func (e *jisEncoder) switchTo(out []byte, set string) []byte {
	if set == e.set || e.set == "" && set == toASCII {
		return out
	}
	e.set = set
	return append(out, set...)
}

// HasJISEscape reports whether text switches to a Japanese character set, as ISO-2022-JP that was not
// decoded does. Other escapes, such as a log's colours, are text.
func HasJISEscape(text []byte) bool {
	return bytes.Contains(text, []byte("\x1b$")) || bytes.Contains(text, []byte("\x1b(I"))
}

var toJISX0213 = regexp.MustCompile(`\x1b\$\([OPQ]`)

// JISX0213Advice returns what to do with text in ISO-2022-JP-2004, or nothing for other text.
func JISX0213Advice(text []byte) error {
	if !toJISX0213.Match(text) {
		return nil
	}
	return fault.Errorf("is-jis-x0213", "it uses JIS X 0213, which cannot be read: convert it, as iconv -f ISO-2022-JP-3 -t UTF-8 does, and pass --encoding utf-8")
}
