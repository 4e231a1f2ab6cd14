package text

import (
	"html"
	"io"
	"mime"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
)

// An escape is a range of bytes that stands for other text, or for none.
type escape struct {
	start, end int
	text       string
}

// A decoder finds the escapes of one text.
type decoder struct {
	s     string
	found []escape
	// printable is set once the text has shown itself to be quoted-printable.
	printable bool
}

// findEscapes returns the escapes of s in order.
func findEscapes(s string) []escape {
	d := decoder{s: s, printable: strings.Contains(s, "uoted-printable") || strings.Contains(s, "uoted-Printable")}
	for i := 0; i < len(s); {
		end := i
		switch s[i] {
		case '\\':
			end = d.backslash(i)
		case '%':
			end = d.percent(i)
		case '&':
			end = d.entity(i)
		case '=':
			end = max(d.mimeWord(i), d.quotedPrintable(i))
		case '<':
			end = d.tag(i)
		case '*':
			end = d.emphasis(i)
		case 0x1B:
			if code := terminalCode.FindString(d.ahead(i)); code != "" {
				end = d.add(i, i+len(code), "")
			}
		}
		i = max(end, i+1)
	}
	return d.found
}

// add returns the end of the escape, for the search to go on from.
func (d *decoder) add(start, end int, text string) int {
	d.found = append(d.found, escape{start, end, text})
	return end
}

// longestToken bounds the look around an escape, in bytes.
const longestToken = 200

// ahead returns the bounded rest of the text.
func (d *decoder) ahead(i int) string { return d.s[min(i, len(d.s)):min(i+longestToken, len(d.s))] }

// token returns what stands before and after i up to a space or a non-ASCII character.
func (d *decoder) token(i int) (before, after string) {
	start, end := i, i
	for start > max(0, i-longestToken) && d.s[start-1] > ' ' && d.s[start-1] < utf8.RuneSelf {
		start--
	}
	for end < min(len(d.s), i+longestToken) && d.s[end] > ' ' && d.s[end] < utf8.RuneSelf {
		end++
	}
	return d.s[start:i], d.s[i:end]
}

var (
	// More than one backslash comes from JSON inside JSON.
	unicodeEscape = regexp.MustCompile(`^\\{1,4}u([dD][89abAB][[:xdigit:]]{2})\\{1,4}u([[:xdigit:]]{4})|^\\{1,4}u([[:xdigit:]]{4})`)
	longEscape    = regexp.MustCompile(`^\\{1,4}U([[:xdigit:]]{8})`)
	controlEscape = regexp.MustCompile(`^\\{1,4}([nrt"/])`)
	terminalCode  = regexp.MustCompile(`^\x1b(?:\[[\d;:?]*[A-Za-z]|\(B)`)
	windowsPath   = regexp.MustCompile(`^\W?(?:[A-Za-z]:\\[^nrt]|[A-Za-z]:\\\w+\\|\\\\[\w.-]{3,}\\)`)
	controls      = map[string]string{"n": "\n", "r": "\r", "t": "\t", `"`: `"`, "/": "/"}
)

func hexRune(digits string) rune {
	n, _ := strconv.ParseUint(digits, 16, 31)
	return rune(n)
}

func (d *decoder) backslash(i int) int {
	rest := d.ahead(i)
	if m := longEscape.FindStringSubmatch(rest); m != nil {
		return d.add(i, i+len(m[0]), string(hexRune(m[1])))
	}
	if m := unicodeEscape.FindStringSubmatch(rest); m != nil && m[1] != "" {
		return d.add(i, i+len(m[0]), string(utf16.DecodeRune(hexRune(m[1]), hexRune(m[2]))))
	} else if m != nil {
		return d.add(i, i+len(m[0]), string(hexRune(m[3])))
	}
	if r, end := d.encodedRune(i, `\x`); end > i {
		return d.add(i, end, string(r))
	}
	m := controlEscape.FindStringSubmatch(rest)
	if m == nil {
		return i
	}
	if before, after := d.token(i); windowsPath.MatchString(before + after) {
		return i
	}
	return d.add(i, i+len(m[0]), controls[m[1]])
}

// encodedRune reads one character whose UTF-8 bytes each follow a prefix in hexadecimal.
func (d *decoder) encodedRune(i int, prefix string) (r rune, end int) {
	var bytes []byte
	for end = i; !utf8.FullRune(bytes); end += len(prefix) + 2 {
		if prefix == "=" && len(bytes) > 0 {
			end += softBreak(d.ahead(end))
		}
		digits, ok := strings.CutPrefix(d.ahead(end), prefix)
		if !ok || len(digits) < 2 {
			return 0, i
		}
		b, err := strconv.ParseUint(digits[:2], 16, 8)
		if err != nil {
			return 0, i
		}
		bytes = append(bytes, byte(b))
	}
	if r, _ = utf8.DecodeRune(bytes); r == utf8.RuneError {
		return 0, i
	}
	return r, end
}

// inQuery tells a percent escape after a digit from a strength and its volume: 50%20mL.
var inQuery = regexp.MustCompile(`[?&]\w+=|\w=\S*%\S*%|%[2-5][A-Fa-f]\w*%|%40[\w-]+\.[a-z]{2}`)

func (d *decoder) percent(i int) int {
	r, end := d.encodedRune(i, "%")
	if end == i {
		return i
	}
	if r < utf8.RuneSelf {
		before, after := d.token(i)
		afterLetter := before != "" && IsLatin(rune(before[len(before)-1])) && r >= ' '
		if !afterLetter && !inQuery.MatchString(before+after) {
			return i
		}
	}
	return d.add(i, end, string(r))
}

var entityShape = regexp.MustCompile(`^&(?:amp;)?(?:#\d{1,7}|#[xX][[:xdigit:]]{1,6}|[A-Za-z][A-Za-z\d]{1,30});`)

func (d *decoder) entity(i int) int {
	written := entityShape.FindString(d.ahead(i))
	// A second pass reads what was escaped twice. Text that is no entity keeps its semicolon.
	if text := html.UnescapeString(html.UnescapeString(written)); text != written && (text == ";" || !strings.HasSuffix(text, ";")) {
		return d.add(i, i+len(written), text)
	}
	return i
}

const encodedWord = `=\?[\w.:-]{1,40}\?[BbQq]\?[!->@-~]{0,1000}\?=`

var (
	// A header's text is cut into words anywhere, so they are read together.
	mimeWords   = regexp.MustCompile(`^` + encodedWord + `(?:\s{0,8}` + encodedWord + `)*`)
	mimeDecoder = mime.WordDecoder{CharsetReader: func(charset string, input io.Reader) (io.Reader, error) {
		encoding, err := htmlindex.Get(charset)
		if err != nil {
			return nil, err
		}
		return encoding.NewDecoder().Reader(input), nil
	}}
)

func (d *decoder) mimeWord(i int) int {
	const longestHeader = 2000
	if !strings.HasPrefix(d.s[i:], "=?") {
		return i
	}
	written := mimeWords.FindString(d.s[i:min(len(d.s), i+longestHeader)])
	if text, err := mimeDecoder.DecodeHeader(written); err == nil && text != written {
		return d.add(i, i+len(written), text)
	}
	return i
}

func (d *decoder) quotedPrintable(i int) int {
	if n := softBreak(d.ahead(i)); n > 0 && d.printable {
		return d.add(i, i+n, "")
	}
	r, end := d.encodedRune(i, "=")
	if end == i || r < utf8.RuneSelf && !d.printable {
		return i
	}
	d.printable = true
	return d.add(i, end, string(r))
}

// softBreak returns the length of the line end of quoted-printable text that s begins with.
func softBreak(s string) int {
	for _, mark := range []string{"=\n", "=\r\n"} {
		if strings.HasPrefix(s, mark) {
			return len(mark)
		}
	}
	return 0
}
