package hl7

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/format/charset"
)

const (
	esc      = 0x1B
	utf8BOM  = "\uFEFF"
	shiftJIS = `SHIFT[-_ ]?JIS|SJIS|CP932|MS932|WINDOWS-31J`
)

var (
	namesJIS      = whole(`ISO ?IR(?:13|14|87|159)|JIS X ?02.*|ISO-?2022-?JP`)
	namesShiftJIS = whole(shiftJIS)
)

// declaredEncoding returns the encoding that MSH-18 names, or "". The header is not
// yet decoded, and a kanji may hold the byte of a separator, so later fields count too.
func declaredEncoding(message []byte, d delimiters) string {
	const charsetField, mostFields = 18, 64
	header := message
	if end := bytes.IndexAny(message, lineEnds); end >= 0 {
		header = message[:end]
	}
	fields := bytes.SplitN(header, []byte(d.field()), mostFields)
	for _, field := range fields[min(charsetField-1, len(fields)):] {
		for name := range strings.SplitSeq(strings.ToUpper(string(field)), d.repetition()) {
			switch name = strings.TrimSpace(name); {
			case name == "":
			case name == "UNICODE UTF-8", name == "UTF-8", name == "UTF8":
				return charset.UTF8
			case name == "8859/1", name == "ISO-8859-1":
				return charset.Windows1252
			case namesJIS.MatchString(name):
				return charset.ISO2022JP
			case namesShiftJIS.MatchString(name):
				return charset.CP932
			}
		}
	}
	return ""
}

func isPlainASCII(data []byte) bool {
	return !slices.ContainsFunc(data, func(b byte) bool { return b == 0 || b == esc || b >= utf8.RuneSelf })
}

func decode(data []byte, encoding string) (string, error) {
	if isPlainASCII(data) {
		return string(data), nil
	}
	text, err := charset.NewReader(bytes.NewReader(data), encoding)
	if err != nil {
		return "", err
	}
	decoded, err := io.ReadAll(text)
	return string(decoded), err
}

func encode(text []byte, encoding string) ([]byte, error) {
	if encoding == charset.UTF8 || isPlainASCII(text) {
		return text, nil
	}
	var out bytes.Buffer
	encoder, err := charset.NewWriter(&out, encoding, false)
	if err != nil {
		return nil, err
	}
	if _, err := encoder.Write(text); err != nil {
		return nil, err
	}
	err = encoder.Close()
	return out.Bytes(), err
}

func isUTF16(encoding string) bool { return encoding == charset.UTF16LE || encoding == charset.UTF16BE }
