package main

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"nanashi"

	"nanashi/internal/replace"
)

const tokumeiNotice = `This output is machine-only: nobody has reviewed it. 匿名加工 also requires treating rare facts and small groups,
which only the workbench does: import the files into a project, and release them from there.`

type anonymizeCommand struct {
	inputFlags
	detectorFlags
	keyFlags
	Output  string `short:"o" placeholder:"OUT" help:"A file for one input file, otherwise a folder. Without it, one file goes to standard output."`
	Scope   string `env:"NANASHI_SCOPE" enum:"record,subject,run" default:"subject" placeholder:"SCOPE" help:"How far equal identifiers get equal replacements: record, subject (the default) or run."`
	Mapping string `env:"NANASHI_MAPPING" placeholder:"FILE" help:"A private CSV of what replaced what, for reveal. If it exists it is continued, and every pseudonym and offset is kept."`
	Force   bool   `help:"Overwrite earlier output. An input is never overwritten."`
}

func (c anonymizeCommand) Run(ctx context.Context) error {
	key, err := loadKey(c.keyFlags, nanashi.ReadKey)
	if err != nil {
		return err
	}
	if err := c.checkKeyOutside(c.Output); err != nil {
		return err
	}
	options, err := c.options(c.Encoding)
	if err != nil {
		return err
	}
	options.Key, options.Scope = key, nanashi.Scope(c.Scope)
	in, inputErr := c.input()
	engine, err := nanashi.New(options)
	if err := cmp.Or(inputErr, err); err != nil {
		return err
	}
	if c.Mapping != "" {
		engine = engine.WithMapping(nanashi.MappingFile(c.Mapping))
	}
	var bar progress
	in.Progress = bar.onTerminal()
	summary, err := engine.AnonymizeFiles(ctx, in, nanashi.Output{Path: c.Output, Writer: os.Stdout, Force: c.Force, Spare: append(c.files(), c.Key)})
	if bar.clear(); err != nil && summary.Failures == nil {
		return err
	}
	printSummary(summary)
	if key != nil {
		fmt.Fprintln(os.Stderr, "key fingerprint:", key.Fingerprint())
	}
	if options.Table.Standard() == string(replace.Tokumei) {
		fmt.Fprintln(os.Stderr, tokumeiNotice)
	}
	return reportFailures(summary.Failures)
}
