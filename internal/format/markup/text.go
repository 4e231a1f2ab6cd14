package markup

import (
	"cmp"
	"encoding/base64"
	"html"
	"strings"
	"unicode"
)

var (
	reference = pattern(`&(?:#\d+|#[xX][\da-fA-F]+|[\pL_][\pL\d_.-]*);?`)
	// collapsing finds white space other than one space between words.
	collapsing = pattern(`^[ \t\r\n\f]+|[ \t\r\n\f]{2,}|[\t\r\n\f]| $`)
	// encodedRun finds data that no detector can read: a data URI, or base64 in one line or many.
	encodedRun = pattern(`(?i:data:[\w/+.-]+(?:;[\w=-]+)*,)\S*|(?:[A-Za-z\d+/]{60,}={0,2}\s*)+(?:[A-Za-z\d+/]+={1,2})?`)
	entityRule = pattern(`<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)'|SYSTEM|PUBLIC)`)
)

// entities are those that a DOCTYPE declares. None is ever fetched.
type entities struct {
	// declared is nil without a DOCTYPE.
	declared map[string]string
	spent    int
}

func (e *entities) declare(doctype string) {
	e.declared = map[string]string{}
	for _, rule := range entityRule().FindAllStringSubmatch(doctype, -1) {
		if name, value := "&"+rule[1]+";", rule[2]+rule[3]; e.declared[name] == "" && !strings.Contains(value, "<") {
			e.declared[name] = value
		}
	}
}

// resolve returns what a reference stands for.
func (b *builder) resolve(ref string, depth int) string {
	if value := b.entities.declared[ref]; value != "" && b.strict {
		if b.entities.spent += len(value); b.entities.spent > maxExpansion || depth == maxEntityDepth {
			b.err = cmp.Or(b.err, tooManyEntities())
		}
		if b.err != nil {
			return ""
		}
		return reference().ReplaceAllStringFunc(value, func(inner string) string { return b.resolve(inner, depth+1) })
	}
	text := html.UnescapeString(ref)
	if b.strict && strings.HasSuffix(ref, ";") && strings.HasSuffix(text, ";") && len(text) > 1 && b.entities.declared != nil {
		b.omit("linked file")
		return ""
	}
	return text
}

// decode returns a value without its references. In HTML, "&copy=1" is none.
func (b *builder) decode(raw string) string {
	if !strings.Contains(raw, "&") {
		return raw
	}
	return reference().ReplaceAllStringFunc(raw, func(ref string) string {
		if ref[1] != '#' && !strings.HasSuffix(ref, ";") {
			return ref
		}
		return b.resolve(ref, 0)
	})
}

var isXMLEntity = words("&amp; &lt; &gt; &quot; &apos;")

// spell adds source text to a story, and notes how its references were written.
func (b *builder) spell(s *story, raw string, as form) {
	raw = b.withoutData(raw)
	for strings.Contains(raw, "&") {
		at := reference().FindStringIndex(raw)
		if at == nil {
			break
		}
		b.plain(s, raw[:at[0]], as)
		ref := raw[at[0]:at[1]]
		switch text := b.resolve(ref, 0); {
		case strings.HasPrefix(ref, "&#x"), strings.HasPrefix(ref, "&#X"):
			b.tell(s, text, asHex, "")
		case strings.HasPrefix(ref, "&#"):
			b.tell(s, text, asDecimal, "")
		case isXMLEntity(ref), !b.strict && strings.HasSuffix(ref, ";") && len([]rune(text)) == 1:
			b.tell(s, text, as, ref)
		default:
			b.tell(s, text, as, "")
		}
		raw = raw[at[1]:]
	}
	b.plain(s, raw, as)
}

func (b *builder) plain(s *story, text string, as form) {
	from := 0
	if s.collapses && as == asText {
		for _, at := range collapsing().FindAllStringIndex(text, -1) {
			b.tell(s, text[from:at[0]], as, "")
			b.space(s, text[at[0]:at[1]])
			from = at[1]
		}
	}
	b.tell(s, text[from:], as, "")
}

// withoutData leaves encoded data out of a text. A gene's sequence, in one letter case, stays.
func (b *builder) withoutData(text string) string {
	if !strings.Contains(text, "data:") && !hasLongWord(text) {
		return text
	}
	return encodedRun().ReplaceAllStringFunc(text, func(run string) string {
		if !strings.ContainsAny(run, ":0123456789") && !isMixedCase(run) {
			return run
		}
		b.omit("binary")
		return ""
	})
}

func hasLongWord(text string) bool {
	const long = 60
	run := 0
	for i := 0; i < len(text) && run < long; i++ {
		if run++; text[i] <= ' ' || text[i] > 'z' {
			run = 0
		}
	}
	return run == long
}

func isMixedCase(s string) bool {
	return strings.ContainsFunc(s, unicode.IsUpper) && strings.ContainsFunc(s, unicode.IsLower)
}

// isBase64 reports whether a whole value is base64 that no word or code would be.
func isBase64(value string) bool {
	const shortest, shortestUnpadded = 8, 16
	if value = strings.Trim(value, spaces); len(value) < shortest || len(value)%4 != 0 || !isMixedCase(value) {
		return false
	}
	decoded, err := base64.StdEncoding.DecodeString(value)
	isText := !strings.ContainsFunc(string(decoded), func(r rune) bool { return !isWide(r) && r != '　' && (r < ' ' || r > '~') })
	return err == nil && (strings.HasSuffix(value, "=") || len(value) >= shortestUnpadded && isText)
}
