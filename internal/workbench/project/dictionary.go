package project

import (
	"cmp"
	"errors"
	"io"

	"nanashi/internal/fault"
	"nanashi/internal/format/charset"
	"nanashi/internal/format/termlist"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/store"
)

// MaxDictionaryBytes is the size of the largest dictionary file that is read.
const MaxDictionaryBytes = 64 << 20

// ReadTerms reads a file for a dictionary, and counts the protected terms that it leaves out as possible names.
func ReadTerms(d store.Dictionary, file io.Reader, source termlist.Source) (entries []lexicon.Entry, skipped int, err error) {
	label, known := record.ParseLabel(cmp.Or(string(source.Label), string(d.DefaultLabel())))
	if !known || label.IsProtected() != (d == store.Protected) {
		return nil, 0, fault.New(fault.Invalid, "bad-label", "this dictionary does not take that label")
	}
	source.Label = label
	entries, err = parseFile(file, MaxDictionaryBytes, func(r io.Reader) (entries []lexicon.Entry, err error) {
		content, err := io.ReadAll(r)
		if err != nil || len(content) > MaxDictionaryBytes {
			return nil, err // parseFile reports the size.
		}
		if d == store.RareList && source.List+source.Column == "" && source.Columns == nil {
			return termlist.ReadRare(content, source.Encoding)
		}
		entries, skipped, err = termlist.Read(content, source)
		return entries, err
	})
	return entries, skipped, err
}

// ParseText decodes a user's file of up to limit bytes for parse, whose errors
// must quote none of it, and turns them into faults.
func ParseText[T any](file io.Reader, encoding string, limit int64, parse func(io.Reader) (T, error)) (T, error) {
	return parseFile(file, limit, func(r io.Reader) (value T, err error) {
		decoded, err := charset.NewReader(r, encoding)
		if err != nil {
			return value, err
		}
		return parse(decoded)
	})
}

func parseFile[T any](file io.Reader, limit int64, parse func(io.Reader) (T, error)) (T, error) {
	source := &watchedReader{Reader: io.LimitReader(file, limit+1)}
	value, err := parse(source)
	switch cause, garbled := errors.AsType[*charset.Error](err); {
	case source.count > limit:
		err = fault.New(fault.TooLarge, "too-large.list", "the file is larger than %d MB: split it", limit>>20)
	case source.err != nil:
		err = source.err
	case garbled:
		err = fault.New(fault.Invalid, "wrong-encoding", "%v", cause)
	case errors.Is(err, termlist.ErrPeople):
		err = fault.New(fault.Invalid, "list-of-people", "%v", err)
	case errors.Is(err, termlist.ErrNoList):
		err = fault.New(fault.Invalid, "not-a-list", "%v", err)
	case err != nil:
		err = fault.New(fault.Invalid, "bad-file", "%v", err)
	}
	return value, err
}

// A watchedReader tells a failure to read from a fault in what was read.
type watchedReader struct {
	io.Reader
	count int64
	err   error
}

func (w *watchedReader) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if w.count += int64(n); !errors.Is(err, io.EOF) {
		w.err = err
	}
	return n, err
}
