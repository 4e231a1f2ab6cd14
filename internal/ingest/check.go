package ingest

import (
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

	"nanashi/internal/column"
	"nanashi/internal/fault"
	"nanashi/internal/format"
	"nanashi/internal/store"
)

// read opens a file's records for use.
func read(file File, c store.Choices, use func(format.Reader) error) error {
	options := format.Options{Format: c.Format, Encoding: c.Encoding, IsHeader: column.IsHeader}
	if file.Tree != nil {
		reader := format.OpenStorage(file.Tree, options)
		defer reader.Close() //nolint:errcheck // Only read.
		return use(reader)
	}
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close() //nolint:errcheck // Only read.
	reader, err := format.Open(file.Path, content, options)
	if err != nil {
		return err
	}
	defer reader.Close() //nolint:errcheck // Only read.
	return use(reader)
}

// A check is the outcome of a file's first reading: a digest of its records, or why it is left out.
type check struct {
	digest string
	err    error
}

// checkFiles reads all of every file. It refuses a choice that meets no column:
// a misspelt one would leave the column that it meant unprotected.
func checkFiles(ctx context.Context, files []File, given, choices store.Choices) ([]check, error) {
	checks, headers, readable := make([]check, len(files)), map[string]bool{}, false
	var failures strings.Builder
	for i, file := range files {
		c := &checks[i]
		c.err = read(file, choices, func(reader format.Reader) (err error) {
			c.digest, err = checkRecords(ctx, reader, newIdentifier(file.Path, reader.Layout().Format, choices.Key), headers)
			return err
		})
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if pathError, ok := errors.AsType[*fs.PathError](c.err); ok {
			c.err = pathError.Err
		}
		if readable = readable || c.err == nil; c.err != nil && failures.Len() == 0 {
			fmt.Fprintf(&failures, "; it may be in file %d, which cannot be read: %v", i+1, c.err)
		}
	}
	all := slices.Collect(maps.Keys(headers))
	unmatched := append(given.Rules.Unmatched(all), column.Rules{Subject: given.Key}.Unmatched(all)...)
	if readable && len(unmatched) > 0 {
		return nil, fault.New(fault.Invalid, "no-such-column", "no column has the header %q, so nothing was imported%s", unmatched[0], &failures)
	}
	return checks, nil
}

// checkRecords also adds the file's headers to headers.
func checkRecords(ctx context.Context, reader format.Reader, id *identifier, headers map[string]bool) (string, error) {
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
		sum.Write(rec.Frame)
	}
	return "", ctx.Err()
}
