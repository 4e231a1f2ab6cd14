package main

import (
	"context"
	"fmt"
	"os"

	"nanashi"

	"nanashi/internal/pipeline/reveal"
)

type revealCommand struct {
	Paths []string `arg:"" optional:"" name:"path" sep:"none" help:"Files and folders. Without any, standard input."`
	formatFlags
	Subject string `placeholder:"ID" help:"The patient's ID or its token, for text that does not say whose it is. - means the records without an ID."`
	Mapping string `env:"NANASHI_MAPPING" required:"" placeholder:"FILE" help:"The file that anonymize --mapping wrote."`
	Output  string `short:"o" placeholder:"OUT" help:"A file for one input file, otherwise a folder. Without it, one file goes to standard output."`
	Force   bool   `help:"Overwrite earlier output. An input is never overwritten."`
}

var whyUnplaced = map[reveal.Why]string{
	reveal.Unknown:          "is not in the mapping, or not this subject's",
	reveal.SeveralSubjects:  "needs a subject",
	reveal.SeveralOriginals: "stands for several originals",
	reveal.Doubtful:         "may be no replacement, and stays",
	reveal.DateNotInMapping: "is not in the mapping, and was moved like the other dates",
}

func (c revealCommand) Run(ctx context.Context) error {
	in, err := inputFlags{c.Paths, readingFlags{formatFlags: c.formatFlags}}.input()
	if err != nil {
		return err
	}
	summary, err := nanashi.RevealFiles(ctx, nanashi.MappingFile(c.Mapping), c.Subject, in, nanashi.Output{Path: c.Output, Writer: os.Stdout, Force: c.Force})
	if err != nil && summary.Failures == nil {
		return err
	}
	if summary.Files > 0 {
		fmt.Fprintf(os.Stderr, "%s put back in %s\n", count(summary.Restored, "original"), count(summary.Files, "file"))
	}
	for _, u := range summary.Unplaced {
		where := "in its path"
		if u.Line > 0 {
			where = fmt.Sprint("line ", u.Line)
		}
		fmt.Fprintf(os.Stderr, "%s, %s: %s %s\n", u.Path, where, u.Text, whyUnplaced[u.Why])
	}
	if summary.More > 0 {
		fmt.Fprintf(os.Stderr, "and %d more\n", summary.More)
	}
	return reportFailures(summary.Failures)
}
