package ingest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format"
	"nanashi/internal/format/column"
	"nanashi/internal/record"
	"nanashi/internal/store"
)

// read opens a file's records for use.
func read(file File, c store.Choices, use func(*format.Skipper) error) error {
	options := format.Options{Format: c.Format, Encoding: cmp.Or(file.Encoding, c.Encoding), IsHeader: column.IsHeader}
	if file.Tree != nil {
		reader := format.OpenStorage(file.Tree, options)
		defer reader.Close() //nolint:errcheck // Only read.
		return use(&format.Skipper{Reader: reader})
	}
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close() //nolint:errcheck // Only read.
	// An upload comes without a format.
	if c.Format == "" && format.IsZippedStorage(file.Path, content) {
		options.Format = format.SSMIX2
	}
	reader, err := format.Open(file.Path, content, options)
	if err != nil {
		return err
	}
	defer reader.Close() //nolint:errcheck // Only read.
	return use(&format.Skipper{Reader: reader})
}

// A check is the outcome of a file's first reading: a digest of its records and
// its gaps, or why it is left out.
type check struct {
	digest  string
	records int
	gaps    *store.Gaps
	err     error
}

// checkFiles reads all of every file. It refuses a choice that meets no column:
// a misspelt one would leave the column that it meant unprotected.
func checkFiles(ctx context.Context, files []File, given, choices store.Choices) ([]check, error) {
	checks, headers, readable := make([]check, len(files)), map[string]bool{}, false
	for i, file := range files {
		c := &checks[i]
		c.err = read(file, choices, func(reader *format.Skipper) (err error) {
			var met ledger
			defer met.close()
			omitted := map[string]int{}
			c.digest, err = checkRecords(ctx, counter{reader, &c.records}, newIdentifier(file.Path, reader.Layout().Format, choices.Key, &met), headers, omitted)
			c.gaps = store.NewGaps(reader.Bad, omitted)
			return err
		})
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if pathError, ok := errors.AsType[*fs.PathError](c.err); ok {
			c.err = pathError.Err
		}
		readable = readable || c.err == nil
	}
	all := slices.Collect(maps.Keys(headers))
	for _, choice := range []struct {
		purpose error
		column.Rules
	}{
		{fault.Errorf("for-treatment", "a treatment"), column.Rules{Treatments: given.Rules.Treatments}},
		{fault.Errorf("for-subject", "the subject"), column.Rules{Subject: given.Rules.Subject}},
		{fault.Errorf("for-key", "the key"), column.Rules{Subject: given.Key}},
	} {
		if unmatched := choice.Unmatched(all); readable && len(unmatched) > 0 {
			// Only the command line shows more than the fault, and its user typed the header.
			return nil, fmt.Errorf("%q: %w", unmatched[0], noSuchColumn(choice.purpose, checks))
		}
	}
	return checks, nil
}

// A counter counts the records that are read, without the headings.
type counter struct {
	format.Reader
	records *int
}

func (c counter) Next() (record.Record, error) {
	rec, err := c.Reader.Next()
	if err == nil && !rec.Heading {
		*c.records++
	}
	return rec, err
}

func noSuchColumn(purpose error, checks []check) error {
	const refusal = "no column has the header that was given for %v, so nothing was imported"
	if i := slices.IndexFunc(checks, func(c check) bool { return c.err != nil }); i >= 0 {
		return fault.Errorf("no-such-column.unread", refusal+"; it may be in file %d, which cannot be read: %v", purpose, i+1, checks[i].err)
	}
	return fault.Errorf("no-such-column.import", refusal, purpose)
}

// checkRecords also adds the file's headers to headers, and counts its omitted parts.
func checkRecords(ctx context.Context, reader format.Reader, id *identifier, headers map[string]bool, omitted map[string]int) (string, error) {
	sum := sha256.New()
	for ctx.Err() == nil {
		rec, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return hex.EncodeToString(sum.Sum(nil)), nil
		}
		if err == nil && !rec.Heading {
			_, _, err = id.keyOf(rec)
		}
		if err != nil {
			return "", err
		}
		for _, f := range rec.Fields {
			if !headers[f.Column] && len(headers) < maxHeaders {
				headers[strings.Clone(f.Column)] = true
			}
			sum.Write(append([]byte(f.Text), 0))
		}
		for _, kind := range rec.Omitted {
			omitted[kind]++
		}
		sum.Write(rec.Frame)
	}
	return "", ctx.Err()
}
