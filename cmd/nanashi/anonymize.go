package main

import (
	"os"

	"nanashi/internal/batch"
)

type anonymizeCommand struct {
	inputFlags
	detectorFlags
	Output string `short:"o" placeholder:"OUT" help:"A file for one input file, otherwise a folder. Without it, one file goes to standard output."`
	Scope  string `env:"NANASHI_SCOPE" enum:"record,subject,run" default:"subject" placeholder:"SCOPE" help:"How far equal identifiers get equal replacements: record, subject (the default) or run."`
	Force  bool   `help:"Overwrite earlier output. An input is never overwritten."`
}

func (c anonymizeCommand) Run() error {
	detector, table, err := c.load()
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
	summary, err := batch.Anonymize(ctx, in, batch.Output{
		Table: table, Scope: batch.Scope(c.Scope), Path: c.Output, Stdout: os.Stdout, Force: c.Force, Spare: c.files(),
	})
	bar.clear()
	if err != nil {
		return err
	}
	printSummary(summary)
	return reportFailures(summary.Failures)
}
