package mail

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"nanashi/internal/format/charset"
)

const utf8BOM = "\xEF\xBB\xBF"

// decode reads text in the character set that it declares, or else in the one that the user named.
func (p *parser) decode(raw []byte, declared string) (string, error) {
	decoded, err := decodeAs(raw, declared)
	if err != nil && p.named != "" && !strings.HasPrefix(p.named, "utf-16") { // Any bytes pass for UTF-16.
		if decoded, err := decodeAs(raw, p.named); err == nil && !strings.Contains(strings.ToLower(declared), "utf-7") {
			return decoded, nil
		}
	}
	return decoded, err
}

// declaresNothing is also true of ASCII, which mailers write when they do not know.
func declaresNothing(label string) bool {
	return slices.Contains([]string{"", "us-ascii", "ascii", "ansi_x3.4-1968", "unknown-8bit", "x-unknown"}, strings.ToLower(label))
}

var (
	jisLabel = lazily(`^(?:(?:cs)?iso-?2022-?jp.*|cp5022[012]|jis)$`)
	// strippedJIS is ISO-2022-JP whose escape characters were lost on the way.
	strippedJIS = lazily(`\$B(?:[!-t][!-~]){2,}\([BJ]`)
)

func decodeAs(raw []byte, label string) (decoded string, err error) {
	label = strings.ToLower(strings.TrimSpace(label))
	name, unknown := charset.Canonical(label)
	switch isJIS := charset.HasJISEscape(raw); {
	case jisLabel().MatchString(label), declaresNothing(label) && isJIS:
		decoded, err = decodeJIS(raw)
	case declaresNothing(label):
		decoded, err = read(raw, charset.UTF8)
	case label == "utf-16" && len(raw) > 0 && raw[0] < 0xFE:
		err = errGarbled() // Mailers disagree on the byte order of UTF-16 without a mark.
	case name == charset.Windows1252 && (looksJapanese(raw) || holdsUTF8(raw)):
		err = errGarbled()
	case unknown == nil:
		decoded, err = read(raw, name)
	default:
		decoded, err = decodeOther(raw, label)
	}
	isGarbled := func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) && r != 0x1B && r != 0x1A }
	if err == nil && (strings.ContainsFunc(decoded, isGarbled) || strippedJIS().MatchString(decoded)) {
		return "", errGarbled()
	}
	return decoded, err
}

func read(raw []byte, encoding string) (string, error) {
	if encoding == charset.UTF8 && utf8.Valid(raw) && !charset.HasJISEscape(raw) {
		return strings.TrimPrefix(string(raw), utf8BOM), nil // Most headers are, and need no buffers.
	}
	reader, err := charset.NewReader(bytes.NewReader(raw), encoding)
	if err != nil {
		return "", err
	}
	decoded, err := io.ReadAll(reader)
	if err != nil {
		return "", errGarbled()
	}
	return string(decoded), nil
}

// decodeOther reads the character sets that only mail declares, such as Chinese and Cyrillic ones.
func decodeOther(raw []byte, label string) (string, error) {
	encoding, err := htmlindex.Get(label)
	if err != nil {
		return "", errUnknownCharset()
	}
	name, _ := htmlindex.Name(encoding)
	if known, err := charset.Canonical(name); err == nil {
		return decodeAs(raw, known)
	}
	isLatin := slices.Contains([]string{"iso-8859-2", "iso-8859-15", "windows-1250", "x-user-defined"}, name)
	isUTF8 := utf8.Valid(raw) && bytes.ContainsFunc(raw, func(r rune) bool { return r >= 0x800 })
	decoded, err := encoding.NewDecoder().Bytes(raw)
	if err != nil || isUTF8 || isLatin && (looksJapanese(raw) || holdsUTF8(raw)) || bytes.ContainsRune(decoded, utf8.RuneError) || charset.HasJISEscape(decoded) {
		return "", errGarbled()
	}
	return string(decoded), nil
}

// looksJapanese finds what Western text never has: three characters in a row of Shift_JIS's kana
// and common kanji, or of EUC-JP. Web forms send both under a Western label.
func looksJapanese(raw []byte) bool {
	isShiftLead := func(b byte) bool { return 0x81 <= b && b <= 0x9F }
	for i := 0; i+6 <= len(raw); i++ {
		run := raw[i : i+6]
		if run[0] >= 0x81 && run[0] != run[2] &&
			(isShiftLead(run[0]) && isShiftLead(run[2]) && isShiftLead(run[4]) && min(run[1], run[3], run[5]) >= 0x40 || slices.Min(run) >= 0xA1) {
			return true
		}
	}
	return false
}

// holdsUTF8 finds UTF-8 amid Western text, as a mailing list's footer adds it: two wide characters
// in a row, or an accent that would be read as a capital inside a word, as in RenÃ©e.
func holdsUTF8(raw []byte) bool {
	const firstWide, lastAccent = 0x800, 0x33F
	isWide := func(r rune) bool { return r >= firstWide && r != utf8.RuneError }
	isLower := func(r rune) bool { return 'a' <= r && r <= 'z' }
	var before rune
	for _, r := range string(raw) {
		if isWide(before) && isWide(r) || isLower(before) && utf8.RuneSelf <= r && r <= lastAccent || 'À' <= before && before <= 'ÿ' && isLower(r) {
			return true
		}
		before = r
	}
	return false
}

// decodeJIS reads ISO-2022-JP, also as Windows' mailers write it.
func decodeJIS(raw []byte) (string, error) {
	const shiftOut = 0x0E
	decoded, err := read(raw, charset.ISO2022JP)
	if bytes.IndexByte(raw, shiftOut) < 0 && (err == nil || bytes.IndexByte(raw, 0x1B) < 0) {
		return decoded, err
	}
	shifted, ok := jisToCP932(raw)
	if !ok {
		return "", errGarbled()
	}
	return read(shifted, charset.CP932)
}

// jisToCP932 undoes what such mailers do: they count on past the last row of JIS for IBM's kanji and
// user-defined characters, and write half-width katakana in any of three ways.
func jisToCP932(raw []byte) (out []byte, ok bool) {
	const roman, kanji, kana = 0, 1, 2
	sets := map[string]int{"\x1b(B": roman, "\x1b(J": roman, "\x1b$B": kanji, "\x1b$@": kanji, "\x1b(I": kana}
	set, shifted := roman, false
	for i := 0; i < len(raw); i++ {
		switch b := raw[i]; {
		case b == 0x1B:
			if set, ok = sets[string(raw[i:min(i+3, len(raw))])]; !ok {
				return nil, false
			}
			i += 2
		case b == 0x0E, b == 0x0F:
			shifted = b == 0x0E
		case b <= ' ', set == roman && !shifted && b < 0x80:
			if out = append(out, b); b == '\n' {
				set, shifted = roman, false
			}
		case (set == kana || shifted) && b <= 0x5F, set != kanji && 0xA1 <= b && b <= 0xDF:
			out = append(out, b|0x80)
		case set == kanji && b <= 0x98 && i+1 < len(raw) && '!' <= raw[i+1] && raw[i+1] <= '~':
			i++
			lead, trail := (b-'!')/2+0x81, raw[i]+0x1F
			if lead > 0x9F {
				lead += 0x40
			}
			if b%2 == 0 {
				trail += 0x5F
			} else if trail >= 0x7F {
				trail++
			}
			out = append(out, lead, trail)
		default:
			return nil, false
		}
	}
	return out, true
}

const encodedWordPattern = `=\?([\w.:-]+)(?:\*[\w-]*)?\?([BbQq])\?([^?]*)\?=`

var (
	encodedWord = lazily(encodedWordPattern)
	brokenWord  = lazily(`=\?[^?\s]*\?[BbQq]\?`)
)

// decodeWords reads the encoded words in text. Neighbours are joined as bytes, since mailers split characters between them.
func (p *parser) decodeWords(text string) (string, error) {
	var out strings.Builder
	var held []byte
	words, read := encodedWord().FindAllStringSubmatchIndex(text, -1), 0
	for i, m := range words {
		if between := text[read:m[0]]; i == 0 || strings.TrimSpace(between) != "" {
			out.WriteString(between)
		}
		read = m[1]
		label, encoded := text[m[2]:m[3]], text[m[6]:m[7]]
		if strings.EqualFold(text[m[4]:m[5]], "q") {
			held = appendUnescaped(held, []byte(strings.ReplaceAll(encoded, "_", " ")), '=')
		} else if raw, err := fromBase64([]byte(encoded)); err == nil {
			held = append(held, raw...)
		} else {
			return "", err
		}
		if i+1 < len(words) {
			if next := words[i+1]; strings.TrimSpace(text[read:next[0]]) == "" && strings.EqualFold(label, text[next[2]:next[3]]) {
				continue
			}
		}
		decoded, err := p.decode(held, label)
		if err != nil {
			return "", err
		}
		out.WriteString(decoded)
		held = nil
	}
	out.WriteString(text[read:])
	return out.String(), nil
}

// headerText also reads words that were encoded twice, and refuses any that are left.
func (p *parser) headerText(text string) (decoded string, err error) {
	for range 3 {
		if !brokenWord().MatchString(text) {
			return text, nil
		} else if text, err = p.decodeWords(text); err != nil {
			return "", err
		}
	}
	return "", errDamaged()
}

// rawText reads the bytes of a header, which should be ASCII or UTF-8 but may be in the body's character set.
func (p *parser) rawText(value, ofBody string) (string, error) {
	if decoded, err := decodeAs([]byte(value), ""); err == nil {
		return decoded, nil
	} else if strings.HasPrefix(strings.ToLower(ofBody), "utf-16") {
		ofBody = ""
	}
	return p.decode([]byte(value), ofBody)
}
