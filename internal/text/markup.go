package text

import (
	"regexp"
	"strings"
)

// plainTag is an HTML tag with no attribute that could name anybody. Other tags stay in the reading.
var plainTag = regexp.MustCompile(`(?i)^<(/?[a-z][a-z\d]{0,9})(?:\s+(?:(?:style|color|size|face|lang|dir|align|valign|width|border|colspan|rowspan)=(?:"[^"<>()@/]*"|[\w#%]+)))*\s*/?>`)

// tagTexts says what a reader sees of each tag.
var tagTexts = func() map[string]string {
	texts := map[string]string{"rt": "(", "/rt": ")", "/td": "\t", "/th": "\t", "td": "", "th": "", "tr": "", "/tr": "\n"}
	for text, names := range map[string]string{
		"":   "b i u s em strong span font mark small big ins ruby rb wbr code",
		"\n": "br hr p div li ul ol dl dt dd table tbody thead blockquote pre h1 h2 h3 h4 h5 h6 html body",
	} {
		for name := range strings.FieldsSeq(names) {
			texts[name], texts["/"+name] = text, text
		}
	}
	return texts
}()

func (d *decoder) tag(i int) int {
	m := plainTag.FindStringSubmatch(d.ahead(i))
	if m == nil {
		return i
	}
	name := strings.ToLower(m[1])
	text, known := tagTexts[name]
	// <S> and <P> head the parts of a SOAP note, unless they are closed.
	if !known || len(name) == 1 && m[1] != name && !strings.Contains(d.ahead(i), "</"+m[1]+">") {
		return i
	}
	return d.add(i, i+len(m[0]), text)
}

var boldText = regexp.MustCompile(`^\*\*[^\s*][^\n*\\<&%=]*\*\*(?:[^*]|$)`)

// emphasis drops the stars of Markdown's bold text, but not those that hide part of a number.
func (d *decoder) emphasis(i int) int {
	if i > 0 && (d.s[i-1] == '*' || d.s[i-1] == '-' || IsDigit(rune(d.s[i-1]))) || !boldText.MatchString(d.ahead(i)) {
		return i
	}
	closing := i + 2 + strings.Index(d.s[i+2:], "**")
	d.add(i, i+2, "")
	return d.add(closing, closing+2, "")
}
