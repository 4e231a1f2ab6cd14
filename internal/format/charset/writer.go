package charset

import (
	"bufio"
	"io"
	"unicode/utf8"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// A Writer encodes the UTF-8 written to it. A character that the encoding lacks
// becomes its usual look-alike, or else 〓 (? in Windows-1252).
type Writer struct {
	*bufio.Writer
	encoder *transform.Writer
}

// NewWriter writes to w in the named encoding, after a byte order mark if bom
// is set and the encoding has one.
func NewWriter(w io.Writer, encoding string, bom bool) (*Writer, error) {
	name, err := Canonical(encoding)
	if err != nil {
		return nil, err
	}
	var encode transform.Transformer = encodings[name].NewEncoder()
	if name == EUCJP || name == ISO2022JP {
		encode = &jisEncoder{sevenBits: name == ISO2022JP}
	}
	_, isUnicode := byteOrderMarks[name]
	if !isUnicode {
		encode = transform.Chain(runes.Map(fitTo(name)), encode)
	}
	if name == CP932 {
		encode = transform.Chain(encode, mapPairs(asWindowsWrites))
	}
	encoder := transform.NewWriter(w, encode)
	text := &Writer{Writer: bufio.NewWriter(encoder), encoder: encoder}
	if bom && isUnicode {
		_, err = text.WriteRune('\uFEFF')
	}
	return text, err
}

// Close flushes the text. It does not close the underlying writer.
func (w *Writer) Close() error {
	if err := w.Flush(); err != nil {
		return err
	}
	return w.encoder.Close()
}

// lookAlikes maps the code points that JIS gives some characters to those that
// Windows gives them, which are the ones the encoders know.
var lookAlikes = map[rune]rune{
	'\u301C': '\uFF5E', '\u2212': '\uFF0D', '\u2016': '\u2225', '\u2014': '\u2015',
	'¢': '￠', '£': '￡', '¬': '￢', '¥': '￥', '‾': '￣',
}

// fitTo returns a mapping onto the characters that the encoding holds.
func fitTo(name string) func(rune) rune {
	encoder := encodings[name].NewEncoder()
	holds := func(r rune) bool {
		if name == EUCJP || name == ISO2022JP {
			return eucCodes()[r] != ""
		}
		_, err := encoder.String(string(r))
		return err == nil && r != 0
	}
	fitted := map[rune]rune{}
	return func(r rune) rune {
		if r < utf8.RuneSelf {
			return r
		}
		fit, ok := fitted[r]
		if ok {
			return fit
		}
		fit = '?'
		for _, candidate := range []rune{r, lookAlikes[r], '〓'} {
			if holds(candidate) {
				fit = candidate
				break
			}
		}
		fitted[r] = fit
		return fit
	}
}
