package mail

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
)

// content undoes the transfer encoding of the body.
func (e entity) content() ([]byte, error) {
	switch encoding, _ := e.field("content-transfer-encoding"); encoding {
	case "", "7bit", "8bit", "7-bit", "8-bit", "binary":
		return e.body, nil
	case "base64":
		return fromBase64(e.body)
	case "quoted-printable":
		return fromQuotedPrintable(e.body), nil
	case "x-uuencode", "uuencode", "x-uue", "uue":
		return fromUUEncode(e.body)
	}
	return nil, errDamaged()
}

// fromBase64 also takes padding that is missing, or that ends each line.
func fromBase64(encoded []byte) (out []byte, err error) {
	bare := make([]byte, 0, len(encoded))
	for word := range bytes.FieldsSeq(encoded) {
		bare = append(bare, word...)
	}
	for run := range bytes.SplitSeq(bare, []byte("=")) {
		if out, err = base64.RawStdEncoding.AppendDecode(out, run); err != nil {
			return nil, errDamaged()
		}
	}
	return out, nil
}

// fromQuotedPrintable lets raw escape characters through, which the library's reader refuses.
func fromQuotedPrintable(encoded []byte) (out []byte) {
	for line := range bytes.Lines(encoded) {
		bare := withoutLineEnd(line)
		content, goesOn := bytes.CutSuffix(bytes.TrimRight(bare, " \t"), []byte("="))
		if out = appendUnescaped(out, content, '='); !goesOn {
			out = append(out, line[len(bare):]...)
		}
	}
	return out
}

// appendUnescaped reads each mark that two hexadecimal digits follow as a byte.
func appendUnescaped(out, escaped []byte, mark byte) []byte {
	for i := 0; i < len(escaped); i++ {
		if escaped[i] == mark && i+2 < len(escaped) {
			if longer, err := hex.AppendDecode(out, escaped[i+1:i+3]); err == nil {
				out, i = longer, i+2
				continue
			}
		}
		out = append(out, escaped[i])
	}
	return out
}

func fromUUEncode(encoded []byte) (out []byte, err error) {
	begun := false
	for line := range bytes.Lines(encoded) {
		switch line = withoutLineEnd(line); {
		case !begun:
			begun = bytes.HasPrefix(line, []byte("begin "))
		case string(line) == "end":
			return out, nil
		case len(line) > 0:
			sixBits := func(i int) byte {
				if i >= len(line) {
					return 0 // A space that was trimmed on the way.
				}
				return (line[i] - ' ') & 0x3F
			}
			for n := range int(sixBits(0)) {
				at, shift := 1+n/3*4+n%3, 2+n%3*2
				out = append(out, sixBits(at)<<shift|sixBits(at+1)>>(6-shift))
			}
		}
	}
	return nil, errDamaged()
}
