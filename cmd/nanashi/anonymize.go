package main

import (
	"fmt"
	"os"

	"nanashi/internal/pipeline"
	"nanashi/internal/replace"
)

const tokumeiNotice = `This output is machine-only: nobody has reviewed it. 匿名加工 also requires treating rare facts and small groups,
which only the workbench does: import the files into a project, and release them from there.`

type anonymizeCommand struct {
	inputFlags
	detectorFlags
	keyFlags
	Output string `short:"o" placeholder:"OUT" help:"A file for one input file, otherwise a folder. Without it, one file goes to standard output."`
	Scope  string `env:"NANASHI_SCOPE" enum:"record,subject,run" default:"subject" placeholder:"SCOPE" help:"How far equal identifiers get equal replacements: record, subject (the default) or run."`
	Force  bool   `help:"Overwrite earlier output. An input is never overwritten."`
}

func (c anonymizeCommand) Run() error {
	key, err := c.loadKey()
	if err != nil {
		return err
	}
	if err := c.checkKeyOutside(c.Output); err != nil {
		return err
	}
	detector, table, err := c.load(c.Encoding)
	if err != nil {
		return err
	}
	in, err := c.input(detector, c.jobs())
	if err != nil {
		return err
	}
	var bar progress
	in.Progress = bar.onTerminal()
	ctx, stop := interruptible()
	defer stop()
	summary, err := pipeline.Anonymize(ctx, in, pipeline.Output{
		Table: table, Key: key, Scope: pipeline.Scope(c.Scope), Path: c.Output, Stdout: os.Stdout, Force: c.Force,
		Spare: append(c.files(), c.Key),
	})
	bar.clear()
	if err != nil {
		return err
	}
	printSummary(summary)
	if key != nil {
		fmt.Fprintln(os.Stderr, "key fingerprint:", key.Fingerprint())
	}
	if table.Standard() == replace.Tokumei {
		fmt.Fprintln(os.Stderr, tokumeiNotice)
	}
	return reportFailures(summary.Failures)
}
