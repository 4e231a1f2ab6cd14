package project

import (
	"io"

	"nanashi/internal/format/termlist"
	"nanashi/internal/store"
)

// PreviewTerms shows the columns of a file for a dictionary.
func PreviewTerms(d store.Dictionary, file io.Reader, encoding string, headed *bool) (termlist.Table, error) {
	return parseFile(file, MaxDictionaryBytes, func(r io.Reader) (termlist.Table, error) {
		content, err := io.ReadAll(r)
		if err != nil || len(content) > MaxDictionaryBytes {
			return termlist.Table{}, err // parseFile reports the size.
		}
		return termlist.Preview(content, termlist.Source{Encoding: encoding, Label: d.DefaultLabel()}, headed), nil
	})
}
