package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"nanashi/internal/project"
	"nanashi/internal/release"
	"nanashi/internal/store"
)

type exportCommand struct {
	projectFlags
	Output     string `short:"o" required:"" placeholder:"FOLDER" help:"The folder to write to."`
	Force      bool   `help:"Overwrite files in a folder that is not empty."`
	Unreviewed bool   `help:"Also export pending records, which no person has checked."`
	modelFlags
	Format string `enum:"source,doccano" default:"source" placeholder:"FORMAT" help:"source (the default), or doccano for the ORIGINAL text with its spans."`
}

func (c exportCommand) Run() error {
	if c.Format == doccanoFormat && c.Unreviewed {
		return errors.New("--format doccano writes confirmed records only: leave out --unreviewed")
	}
	if c.Output == "-" {
		return errors.New("export writes to a folder: pass -o FOLDER")
	}
	model, err := c.loadModel()
	if err != nil {
		return err
	}
	return c.inProject(func(ctx context.Context, st *store.Store, p store.Project) error {
		service := release.New(st, project.NewCache(st, model))
		to := release.Folder{Path: c.Output, Force: c.Force, Workspace: c.Workspace}
		var summary release.Summary
		if c.Format == doccanoFormat {
			summary, err = service.ExportLabels(ctx, store.Local, p.ID, to)
		} else {
			summary, err = service.Export(ctx, store.Local, p.ID, c.Unreviewed, to)
		}
		if err != nil {
			return err
		}
		printExport(summary)
		if c.Format == doccanoFormat {
			fmt.Fprintln(os.Stderr, release.LabelsFile, "is NOT anonymized: it holds the original text with every identifier")
		}
		return nil
	})
}

func printExport(s release.Summary) {
	fmt.Fprintf(os.Stderr, "exported %s in %s: %s\n", count(s.Confirmed+s.Automatic+s.Unreviewed, "record"), count(s.Files, "file"),
		listCounts([]int{s.Confirmed, s.Automatic, s.Unreviewed}, "confirmed", "without free text", "checked by no person"))
	if s.UnfinishedFiles > 0 {
		fmt.Fprintf(os.Stderr, "%d of the files are imported only in part, and their other rows are missing: see status\n", s.UnfinishedFiles)
	}
	fmt.Fprint(os.Stderr, describeGaps(s.FilesWithGaps))
	if left := s.LeftOut; left != (release.LeftOut{}) {
		fmt.Fprintf(os.Stderr, "left out %s: %s\n", count(left.Pending+left.Disputed+left.Escalated+left.Held+left.Flagged+left.Detecting, "record"),
			listCounts([]int{left.Pending, left.Disputed, left.Escalated, left.Held, left.Flagged, left.Detecting},
				"pending", "with differences", "waiting for a manager", "held", "flagged for another look", "still being detected"))
	}
}

// listCounts names the counts that are not zero.
func listCounts(counts []int, names ...string) string {
	var parts []string
	for i, n := range counts {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", names[i]))
		}
	}
	return strings.Join(parts, ", ")
}
