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
		// A call straight after the sign, but not CRP(+).
		`^[-+(]+[a-z_][\w.]*\((?:[^-+±]|[-+]+[^-+/)])`,
		// Anywhere, a function that reaches out or builds text.
		`\b(?:hyperlink|webservice|filterxml|dde|rtd|import(?:xml|data|html|feed|range))\s*\(`,
		`\b(?:image|call|exec|register|indirect|concat|concatenate|char|sum|if)\(`,
		// A link to a program or a sheet.
		`\|.*!|![$a-z]+\d`,
		// Arithmetic, but not 2+ edema.
		`^[-+\s]*[\d.]+\s*[+*^&=](?:\s*[\d("]|[a-z])`,
		// A name or a reference, but not a phrase.
		`^[-+]+[=@]\w|^[-+]+\$?[a-z][\w$.]*(?:$|[*^&=!]|[+:]\$?\w)`,
	}, "|"))
	operand = regexp.MustCompile(`[\pL\pN"]`)
)

// isFormula reports whether a spreadsheet would evaluate a cell. Signed numbers,
// findings such as ++, +/- and -ve, and bullet lines are not formulas.
func isFormula(text string) bool {
	text = strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
	switch first, _ := utf8.DecodeRuneInString(text); first {
	case '=', '＝', '@', '＠':
		return operand.MatchString(text)
	case '+', '＋', '-', '－':
		return text[1:] != "ve" && active.MatchString(width.Fold.String(text))
	}
	return false
}
