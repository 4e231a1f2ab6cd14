// Package charset turns bytes into text and back. It never guesses: input that
// is not text in the named encoding is refused, since garbled text would hide
// every name from the detector.
package charset

import (
	"strings"

	"nanashi/internal/fault"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
)

// The encodings, by their canonical names.
const (
	UTF8        = "utf-8"
	UTF16LE     = "utf-16le"
	UTF16BE     = "utf-16be"
	CP932       = "cp932"
	EUCJP       = "euc-jp"
	ISO2022JP   = "iso-2022-jp"
	Windows1252 = "windows-1252"
)

var encodings = map[string]encoding.Encoding{
	UTF8:        encoding.Nop, // the library's decoder would paper over bad bytes
	UTF16LE:     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	UTF16BE:     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	CP932:       japanese.ShiftJIS,
	EUCJP:       japanese.EUCJP,
	ISO2022JP:   japanese.ISO2022JP,
	Windows1252: charmap.Windows1252,
}

var byteOrderMarks = map[string]string{UTF8: "\xEF\xBB\xBF", UTF16LE: "\xFF\xFE", UTF16BE: "\xFE\xFF"}

var spellings = map[string]string{
	"": UTF8, "utf8": UTF8, "utf8bom": UTF8, "utf8sig": UTF8, "ascii": UTF8, "usascii": UTF8,
	"utf16": UTF16LE, "utf16le": UTF16LE, "unicode": UTF16LE, "utf16be": UTF16BE,
	"cp932": CP932, "ms932": CP932, "sjis": CP932, "shiftjis": CP932, "xsjis": CP932,
	"windows31j": CP932, "windows932": CP932, "mskanji": CP932, "sjiswin": CP932,
	"eucjp": EUCJP, "euc": EUCJP, "cp51932": EUCJP, "iso2022jp": ISO2022JP, "jis": ISO2022JP,
	"windows1252": Windows1252, "cp1252": Windows1252, "latin1": Windows1252, "iso88591": Windows1252,
}

var namePunctuation = strings.NewReplacer("-", "", "_", "", " ", "")

// Canonical returns the canonical name of an encoding as a user spells it. The
// empty name is UTF-8.
func Canonical(name string) (string, error) {
	if canonical, ok := spellings[namePunctuation.Replace(strings.ToLower(name))]; ok {
		return canonical, nil
	}
	return "", fault.Errorf("unknown-encoding", "unknown encoding: use utf-8, utf-16, utf-16be, cp932, euc-jp, iso-2022-jp or windows-1252")
}
