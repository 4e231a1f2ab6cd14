package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"nanashi/internal/store"
	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/release/manifest"
)

type exportCommand struct {
	folderFlags
	Unreviewed bool   `help:"Also export pending records, which no person has checked."`
	Table      string `placeholder:"NAME|FILE" help:"First switch the project to this replacement table, as table use does."`
	keyFlags
	NewKey bool `help:"Give the release a key of its own, which links with no other and which release finalise destroys."`
	modelFlags
	Format string `enum:"source,doccano" default:"source" placeholder:"FORMAT" help:"source (the default), or doccano for the ORIGINAL text with its spans."`
}

func (c exportCommand) Run(ctx context.Context, st *store.Store, p store.Project, service *release.Service) error {
	if c.Format == doccanoFormat && c.Unreviewed {
		return errors.New("--format doccano writes confirmed records only: leave out --unreviewed")
	}
	to, err := c.folder()
	if err != nil {
		return err
	}
	options := release.Options{Unreviewed: c.Unreviewed, OwnKey: c.NewKey, FinaliseTokumei: true, Language: c.language()}
	if options.Key, err = c.keyFor(to); err != nil {
		return err
	}

	if err := switchTable(ctx, st, p.ID, c.Table); err != nil {
		return err
	}
	if c.Format == doccanoFormat {
		summary, err := service.ExportLabels(ctx, store.Local, p.ID, to)
		if err == nil {
			printExport(summary)
			fmt.Fprintln(os.Stderr, release.LabelsFile, "is NOT anonymized: it holds the original text with every identifier")
		}
		return err
	}
	made, err := service.Make(ctx, store.Local, p.ID, options, to)
	if err == nil {
		printExport(made.Summary)
		printRelease(made.Manifest, c.Output)
	}
	return err
}

func printRelease(m *manifest.Manifest, folder string) {
	fmt.Fprintf(os.Stderr, "this is release %d, and its report is %s\n", m.Release, filepath.Join(folder, manifest.ReportName))
	switch {
	case m.Key.Destroyed != nil:
		fmt.Fprintln(os.Stderr, "it is finalised: its key is destroyed, so keep these files, which cannot be written again")
	case m.Key.Kind == manifest.OwnKey:
		fmt.Fprintf(os.Stderr, "it has a key of its own, which nanashi release finalise %d destroys\n", m.Release)
	}
}

func printExport(s release.Summary) {
	fmt.Fprintf(os.Stderr, "exported %s in %s: %s\n", count(s.Confirmed+s.Automatic+s.Unreviewed, "record"), count(s.Files, "file"),
		listCounts([]int{s.Confirmed, s.Automatic, s.Unreviewed}, "confirmed", "without free text", "checked by no person"))
	if s.UnfinishedFiles > 0 {
		fmt.Fprintf(os.Stderr, "rows are missing from %s imported only in part: see status\n", count(s.UnfinishedFiles, "file"))
	}
	fmt.Fprint(os.Stderr, describeGaps(s.FilesWithGaps))
	if left := s.LeftOut; left != (release.LeftOut{}) {
		fmt.Fprintf(os.Stderr, "left out %s: %s\n", count(left.Total(), "record"),
			listCounts([]int{left.Pending, left.Disputed, left.Escalated, left.Held, left.Flagged, left.Detecting, left.Suppressed},
				"pending", "with differences", "waiting for a manager", "held", "flagged for another look", "still being detected", "in groups that are too small"))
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
