package delimited

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

var (
	// active matches what makes a cell that opens with a sign do something.
	active = regexp.MustCompile(`(?is)` + strings.Join([]string{
		`[a-z][\w.]*\((?:[^-+±]|[-+]+[^-+/)])`,                 // a call, but not CRP(+)
		`(?:hyperlink|webservice|dde|import[a-z]+|image)\s+\(`, // a call that reaches out
		`\|.*!|![$a-z]+\d`,                                        // a link to a program or a sheet
		`^[-+\s]*[\d.]+\s*[+*^&=]\s*[-\w("]`,                      // arithmetic
		`^[-+]+[=@]\w|^[-+]+\$?[a-z][\w$.]*(?:$|[+*^&=!]|:\$?\w)`, // a reference, but not a phrase
	}, "|"))
	operand = regexp.MustCompile(`[\pL\pN"]`)
)

// isFormula reports whether a spreadsheet would evaluate a cell. Signed numbers,
// findings such as ++ and +/-, and bullet lines are not formulas.
func isFormula(text string) bool {
	text = strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
	switch first, _ := utf8.DecodeRuneInString(text); first {
	case '=', '＝', '@', '＠':
		return operand.MatchString(text)
	case '+', '＋', '-', '－':
		return active.MatchString(width.Fold.String(text))
	}
	return false
}
