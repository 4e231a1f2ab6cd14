package hl7

import (
	"encoding/base64"
	"regexp"
	"strings"
	"unicode"

	"nanashi/internal/format/charset"
)

var (
	plainText = whole(`(?:text|tx|ft)?/(?:plain|txt|text)?|text/plain/|/text/plain`)
	// markup can spell a name in ways that the detector does not see.
	markup = regexp.MustCompile(`^\s*(?:%PDF-|\{\\rtf|<[?!a-zA-Z])`)
)

// isAttachment reports whether a field is encapsulated data, whatever its declared type.
func (p *parser) isAttachment(raw string) bool {
	if strings.Count(raw, p.Delimiters.component()) < 4 {
		return false
	}
	encoding := strings.SplitN(raw, p.Delimiters.component(), 5)[3]
	return strings.EqualFold(encoding, "Base64") || encoding == "Hex"
}

// attachment reads the components of an ED value: the source, type, subtype,
// encoding and data. Only plain text can be examined.
func (p *parser) attachment(parts []string) {
	media := strings.ToLower(at(parts, 1) + "/" + at(parts, 2))
	var s style
	content, ok := "", len(parts) == 5 && plainText.MatchString(media)
	if ok {
		content, ok = p.attachedText(parts[3], p.unescape(parts[4], &s), &s)
	}
	switch {
	case ok:
		p.composite("HD", parts[0], p.Delimiters.subcomponent())
		for _, word := range parts[1:4] {
			p.shape = append(append(p.shape, p.Delimiters.component()...), word...)
		}
		p.shape = append(p.shape, p.Delimiters.component()...)
		p.add(valueMark, "text", content, s)
	case strings.Contains(media, "pdf"):
		p.omit("pdf")
	case strings.HasPrefix(media, "im"):
		p.omit("image")
	default:
		p.omit("attachment")
	}
}

// attachedText decodes an attachment that is in UTF-8 or the message's character set.
func (p *parser) attachedText(encoding, data string, s *style) (content string, ok bool) {
	if strings.EqualFold(encoding, "Base64") {
		raw, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(data, "=\r\n "))
		if err != nil {
			return "", false
		}
		*s = style{Base64: charset.UTF8}
		if data, err = decode(raw, s.Base64); err != nil {
			s.Base64 = p.Encoding
			if data, err = decode(raw, s.Base64); err != nil {
				return "", false
			}
		}
	} else if encoding != "A" {
		return "", false
	}
	isBinary := strings.ContainsFunc(data, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) })
	return data, !isBinary && !markup.MatchString(data) && !holdsEncodedData(data)
}

// holdsEncodedData reports whether text has a run of base64, which could hide
// anything. Both letter cases and a digit tell it from a gene sequence or a rule.
func holdsEncodedData(text string) bool {
	const shortest = 64
	var length int
	var upper, lower, digit bool
	for i := range len(text) {
		switch b := text[i]; {
		case 'A' <= b && b <= 'Z':
			upper = true
		case 'a' <= b && b <= 'z':
			lower = true
		case '0' <= b && b <= '9':
			digit = true
		case b == '+' || b == '/':
			// These do not count, as lists such as Na/K/Cl are full of them.
			length = max(0, length-8)
			continue
		default:
			length, upper, lower, digit = 0, false, false, false
			continue
		}
		if length++; length >= shortest && upper && lower && digit {
			return true
		}
	}
	return false
}

func (p *parser) omit(what string) { p.record.Omitted = append(p.record.Omitted, what) }
