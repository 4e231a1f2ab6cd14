// Package termlist reads dictionary terms from the files that sites have: plain
// lists, a column of a table, and the published Japanese medical lists.
package termlist

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/detect/lexicon"
	"nanashi/internal/format/charset"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A Source says how to read a file. Without a List or Column it is a plain list.
type Source struct {
	// List names a published list: yakka, byomei, iyakuhin, shinryo or manbyo.
	List string
	// Column is the header of a table's column, or its number from 1.
	Column string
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
	case s.List == "" && s.Column == "":
		read = readPlain
	case s.List == "":
		read = readColumn
	case s.Column != "":
		return nil, 0, errors.New("name a published list or a column, not both")
	case !published:
		return nil, 0, errors.New("the published lists are yakka, byomei, iyakuhin, shinryo and manbyo")
	case !s.Label.IsProtected():
		return nil, 0, errors.New("a published list belongs in the protected dictionary")
	}
	if entries, err = read(file, s); err != nil || !s.Label.IsProtected() {
		return entries, 0, err
	}
	all := len(entries)
	entries = slices.DeleteFunc(entries, func(e lexicon.Entry) bool { return couldBeName(e.Term) })
	return entries, all - len(entries), nil
}

func readPlain(file []byte, s Source) ([]lexicon.Entry, error) {
	if bytes.HasPrefix(file, zipSignature) {
		return nil, errors.New("this is a workbook or a zip file: name its column, or the published list that it is")
	}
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
	}
	for _, term := range terms {
		term = strings.Join(strings.Fields(term), " ")
		if utf8.RuneCountInString(term) > lexicon.MaxTermRunes {
			return fmt.Errorf("the term is longer than %d characters", lexicon.MaxTermRunes)
		}
		// A cell such as "-" stands for no value.
		if !c.seen[term] && strings.ContainsFunc(term, text.IsWordy) {
			c.seen[term] = true
			c.entries = append(c.entries, lexicon.Entry{Term: term, Label: label})
		}
	}
	return nil
}
