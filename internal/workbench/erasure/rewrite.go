package erasure

import (
	"errors"
	"slices"
	"strings"

	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// Erased stands where a name or number was.
const Erased = "erased"

// Cut replaces the traces in a text, and leaves the rest, which may be others' too.
func (t *Traces) Cut(s string) string {
	found := t.find(s)
	if len(found) == 0 {
		return s
	}
	var cut strings.Builder
	runes, read := []rune(s), 0
	for _, m := range found {
		if m.start >= read {
			cut.WriteString(string(runes[read:m.start]) + Erased)
		}
		read = max(read, m.end)
	}
	return cut.String() + string(runes[read:])
}

// Heading rewrites the titles and identifier fields that hold a trace, and reports
// whether there were any. The headers of columns stay, since other records are filed under them.
func (t *Traces) Heading(heading *record.Record) (changed bool) {
	for i, f := range heading.Fields {
		if (f.Column == "" || f.Typed) && f.Kind != record.KindKey && t.In(f.Text) {
			heading.Fields[i].Text, changed = t.Cut(f.Text), true
		}
	}
	return changed
}

// Table removes the lines of a replacement table that list a trace among its strings.
func (t *Traces) Table(source string, stringsOf func(source string) ([]lexicon.Entry, error)) (string, error) {
	entries, err := stringsOf(source)
	if err != nil {
		return "", err
	}
	var gone []string
	kept := slices.DeleteFunc(entries, func(e lexicon.Entry) bool {
		if t.Is(e.Term) {
			gone = append(gone, text.Key(e.Term))
		}
		return t.Is(e.Term)
	})
	if len(gone) == 0 {
		return source, nil
	}
	source = strings.Join(slices.DeleteFunc(strings.SplitAfter(source, "\n"), func(line string) bool {
		term, _, _ := strings.Cut(line, "=")
		return slices.Contains(gone, text.Key(strings.Trim(term, "\"' \t")))
	}), "")
	if entries, err = stringsOf(source); err != nil || !slices.Equal(entries, kept) {
		return "", errors.New("it does not give each string a line of its own")
	}
	return source, nil
}
