package mail

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Whatever a field holds, what is written of it here is printable ASCII that cannot end its place.

func (c *composer) header(h header) {
	var words []string
	switch _, kind := knownHeader(h.Name); kind {
	case textHeader:
		words = textWords(oneLine(c.text(h.Value)))
	case addressHeader:
		words = c.addressWords(h.Mailboxes, false)
	case dateHeader:
		words = dateWords(c.text(h.Value))
	case idHeader:
		for _, piece := range h.Value {
			if id := notInID().ReplaceAllString(c.text(phrase{piece}), ""); strings.Contains(id, "@") {
				words = append(words, "<"+id+">")
			} else if id != "" {
				words = append(words, "<"+id+ownDomain+">")
			}
		}
	}
	if len(words) > 0 {
		c.line(h.Name, words...)
	}
}

// line writes a header, folded between its words.
func (c *composer) line(name string, words ...string) {
	const widest = 76
	c.out.WriteString(name + ":")
	width := len(name) + 1
	for i, word := range words {
		if width += 1 + len(word); i > 0 && width > widest {
			c.out.WriteByte('\n')
			width = 1 + len(word)
		}
		c.out.WriteString(" " + word)
	}
	c.out.WriteByte('\n')
}

func oneLine(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == '\u2028' || r == '\u2029' {
			return ' '
		}
		return r
	}, text))
}

const atom = "[\\w!#$%&'*+/=?^`{|}~-]+"

var (
	notInID      = lazily(`[^!-;=?-~]`)
	plainWords   = lazily(`^[!-~]{1,76}(?: [!-~]{1,76})*$`)
	plainName    = lazily(`^[ !#-\[\]-~]{1,70}$`)
	plainAddress = lazily(`^` + atom + `(?:\.` + atom + `)*@[\w-]+(?:\.[\w-]+)*$`)
	// dottedAddress has dots where only quotes allow them, as those of Japanese mobile phones may.
	dottedAddress = lazily(`^([\w.+-]+)(@[\w-]+(?:\.[\w-]+)*)$`)
	notInAtom     = lazily(`[^A-Za-z0-9]`)
)

func textWords(text string) []string {
	if plainWords().MatchString(text) && !strings.Contains(text, "=?") {
		return strings.Split(text, " ")
	}
	return encodedWords(text)
}

// nameWords also serves for a group.
func nameWords(name string) []string {
	if plainName().MatchString(name) && !strings.Contains(name, "=?") {
		return []string{`"` + name + `"`}
	}
	return encodedWords(name)
}

// encodedWords differs from the library's encoder in that it also encodes ASCII.
func encodedWords(text string) (words []string) {
	for _, piece := range cut(text, 39) {
		words = append(words, "=?utf-8?b?"+base64.StdEncoding.EncodeToString([]byte(piece))+"?=")
	}
	return words
}

// cut splits text between characters into pieces of at most so many bytes.
func cut(text string, most int) (pieces []string) {
	for text = strings.ToValidUTF8(text, "\uFFFD"); text != ""; {
		n := min(most, len(text))
		for n < len(text) && !utf8.RuneStart(text[n]) {
			n--
		}
		pieces, text = append(pieces, text[:n]), text[n:]
	}
	return pieces
}

func (c *composer) addressWords(list []mailbox, inGroup bool) (words []string) {
	for _, box := range list {
		entry, address := nameWords(oneLine(c.text(box.Name))), oneLine(c.text(box.Address))
		if box.IsGroup && !inGroup {
			if entry == nil {
				entry = []string{"group"}
			}
			entry = append(append(append(entry, ":"), c.addressWords(box.Members, true)...), ";")
		} else {
			entry = append(entry, writtenAddress(address)...)
		}
		if len(words) > 0 {
			words[len(words)-1] += ","
		}
		words = append(words, entry...)
	}
	return words
}

// writtenAddress makes a valid address of a replacement that is none. The replacement itself
// follows as a comment, for the recipient and for reveal: <mail1@nanashi.invalid> ([メール1]).
func writtenAddress(address string) []string {
	const longest, longestLocal = 254, 40
	if len(address) <= longest && !strings.Contains(address, "=?") {
		if plainAddress().MatchString(address) {
			return []string{"<" + address + ">"}
		} else if m := dottedAddress().FindStringSubmatch(address); m != nil {
			return []string{`<"` + m[1] + `"` + m[2] + ">"}
		}
	}
	local := cmp.Or(notInAtom().ReplaceAllString(address, ""), "unknown")
	if local[0] <= '9' {
		local = "mail" + local
	}
	words := []string{"<" + local[:min(len(local), longestLocal)] + ownDomain + ">"}
	remark := textWords(address)
	if strings.ContainsAny(address, `()\`) {
		remark = encodedWords(address)
	}
	if len(remark) > 0 {
		remark[0] = "(" + remark[0]
		remark[len(remark)-1] += ")"
	}
	return append(words, remark...)
}

func dateWords(value string) []string {
	moment, err := time.Parse(time.RFC3339, value)
	if err != nil {
		return nil
	} else if strings.HasSuffix(value, "Z") {
		return []string{moment.Format(time.RFC1123Z), "(cut to its year or month)"}
	}
	return []string{moment.Format(time.RFC1123Z)}
}

// fileNameWords returns the parameters that name a file, as RFC 2231 has them. A name never holds a folder.
func fileNameWords(name string) (words []string) {
	name = strings.NewReplacer("/", "_", `\`, "_").Replace(oneLine(name))
	if plainName().MatchString(name) && !strings.Contains(name, "=?") {
		return []string{`filename="` + name + `"`}
	}
	for i, piece := range cut(name, 15) {
		word := fmt.Sprintf("filename*%d*=", i)
		if i == 0 {
			word += "utf-8''"
		}
		for _, b := range []byte(piece) {
			word += fmt.Sprintf("%%%02X", b)
		}
		words = append(words, word)
	}
	return words
}
