package training

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"nanashi/internal/format/labelled"
	"nanashi/internal/record"
	"nanashi/internal/workbench/learning"
)

// regressionFile has a fictional document a line. No model is trained on it.
//
//go:embed regression.txt
var regressionFile string

var regressionCases = sync.OnceValue(func() (cases []Case) {
	for line := range strings.Lines(regressionFile) {
		cases = append(cases, Case{Documents: []labelled.Document{ParseMarked(strings.TrimSpace(line))}})
	}
	return cases
})

var builtinScore = sync.OnceValue(func() learning.Errors {
	builtin := newTally(nil)
	for _, c := range regressionCases() {
		builtin.add(c.Documents[0])
	}
	return builtin.Errors
})

var marked = regexp.MustCompile(`⟦([^|⟧]+)\|([A-Z]+)⟧`)

// ParseMarked reads a text whose spans are written in place, as ⟦text|LABEL⟧.
func ParseMarked(s string) labelled.Document {
	d := labelled.Document{Text: marked.ReplaceAllString(s, "$1")}
	read, end := 0, 0
	for _, m := range marked.FindAllStringSubmatchIndex(s, -1) {
		start := end + utf8.RuneCountInString(s[read:m[0]])
		read, end = m[1], start+utf8.RuneCountInString(s[m[2]:m[3]])
		d.Spans = append(d.Spans, record.Span{Start: start, End: end, Label: record.Label(s[m[4]:m[5]])})
	}
	return d
}
