package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"nanashi/internal/store"
	"nanashi/internal/workbench/release"
)

// doccanoFormat makes import and export work on labelled text instead of records.
const doccanoFormat = "doccano"

func (r importRun) importLabels(ctx context.Context) error {
	if len(r.Column) > 0 || r.Subject != "" || r.Key != "" {
		return errors.New("--format doccano takes no --column, --subject or --key")
	}
	service := release.New(r.store, r.cache)
	for _, path := range r.Paths {
		counts, err := parseFile(path, func(file io.Reader) (release.LabelCounts, error) {
			return service.ImportLabels(ctx, store.Local, r.project, file, r.Encoding)
		})
		if err != nil {
			return err
		}
		fmt.Fprintf(os.Stderr, "%s: %s applied (%d as new records), %d skipped\n", path, count(counts.Applied, "line"), counts.Added, counts.Skipped)
	}
	return r.detect(ctx, nil)
}
