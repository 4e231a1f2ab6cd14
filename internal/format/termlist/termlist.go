// Package termlist reads dictionary terms from the files that sites have: plain
// lists, a column of a table, and the published Japanese medical lists.
package termlist

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/fault"
	"nanashi/internal/format/charset"
	"nanashi/internal/format/column"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A Source says how to read a file. Without a List or Column it is a plain list, or a table of known headers.
type Source struct {
	// List names a published list: yakka, byomei, iyakuhin, shinryo or manbyo.
	List string
	// Column is the header of a table's column, or its number from 1.
	Column string
	// Columns, if set, outranks Column.
	Columns *Columns
	// Encoding is UTF-8 if empty. The claims masters have their own.
	Encoding string
	// Label is given to terms that bring none, and says which dictionary they are for.
	Label record.Label
}

// Read returns a file's terms. It leaves out, and counts, the protected terms
// that would let a name through. Its errors quote nothing of the file.
func Read(file []byte, s Source) (entries []lexicon.Entry, skipped int, err error) {
	read, published := lists[strings.ToLower(s.List)]
	switch {
	case isDocument(file):
		return nil, 0, ErrNoList
	case s.List == "" && s.Columns != nil:
		read = readColumns
	case s.List == "" && s.Column == "":
		read = readAny
	case s.List == "":
		read = readColumn
	case s.Column != "":
		return nil, 0, fault.Errorf("list-and-column", "name a published list or a column, not both")
	case !published:
		return nil, 0, fault.Errorf("unknown-published-list", "the published lists are yakka, byomei, iyakuhin, shinryo and manbyo")
	case !s.Label.IsProtected():
		return nil, 0, fault.Errorf("published-not-protected", "a published list belongs in the protected dictionary")
	}
	if entries, err = read(file, s); err != nil || !s.Label.IsProtected() {
		return entries, 0, err
	}
	all, fullNames := len(entries), 0
	entries = slices.DeleteFunc(entries, func(e lexicon.Entry) bool {
		if couldBeName(e.Term) || published || !isFullName(e.Term) {
			return couldBeName(e.Term)
		}
		fullNames++
		return true
	})
	// The rest of a roster are the names that no dictionary knows.
	if skipped = all - len(entries); !published && 2*skipped > all && (fullNames >= 3 || skipped >= 10) {
		return nil, 0, ErrPeople
	}
	return entries, skipped, nil
}

// The errors for a file that is something else than it was taken for.
var (
	ErrPeople = fault.Errorf("terms-are-people", "this is a list of people, whose names would stay readable: import it as identifiers")
	ErrNoList = fault.Errorf("terms-in-document", "this is a document or an image, not a list: save the terms as text, CSV or .xlsx")
)

// isDocument knows PDF, RTF, the old Office files, Word, and images.
func isDocument(file []byte) bool {
	kind := http.DetectContentType(file)
	return kind == "application/pdf" || strings.HasPrefix(kind, "image/") && kind != "image/bmp" ||
		bytes.HasPrefix(file, []byte(`{\rtf`)) || bytes.HasPrefix(file, []byte("\xd0\xcf\x11\xe0")) ||
		bytes.HasPrefix(file, zipSignature) && bytes.Contains(file, []byte("word/document.xml"))
}

// isFullName is true of a surname with a given name, but not of 川崎 病.
func isFullName(term string) bool {
	folded := strings.TrimSpace(text.FoldString(term))
	parts := strings.Fields(folded)
	return column.IsPersonName(folded) && (len(parts) != 2 || !strings.ContainsFunc(folded, text.IsJapanese) ||
		text.KindsWithReadings(parts[1])&text.GivenName != 0)
}

func readPlain(file []byte, s Source) ([]lexicon.Entry, error) {
	decoded, err := charset.NewReader(bytes.NewReader(file), s.Encoding)
	if err != nil {
		return nil, err
	}
	return lexicon.ReadList(decoded, s.Label)
}

func couldBeName(term string) bool {
	const longestName = 10
	if utf8.RuneCountInString(term) > longestName {
		return false
	}
	word := text.Key(term)
	kinds := text.KindsWithReadings(word)
	return utf8.RuneCountInString(word) == 1 || kinds&(text.Surname|text.GivenName) != 0
}

// A collection gathers the terms of a table, each once.
type collection struct {
	entries []lexicon.Entry
	seen    map[string]bool
}

func (c *collection) add(label record.Label, terms ...string) error {
	if c.seen == nil {
		c.seen = map[string]bool{}
		for _, e := range c.entries {
			c.seen[e.Term] = true
		}
	}
	for _, term := range terms {
		term = strings.Join(strings.Fields(term), " ")
		if utf8.RuneCountInString(term) > lexicon.MaxTermRunes {
			return fault.Errorf("long-term", "the term is longer than %d characters", lexicon.MaxTermRunes)
		}
		// A cell such as "-" stands for no value.
		if !c.seen[term] && strings.ContainsFunc(term, text.IsWordy) {
			c.seen[term] = true
			c.entries = append(c.entries, lexicon.Entry{Term: term, Label: label})
		}
	}
	return nil
}
