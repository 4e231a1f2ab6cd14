package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"nanashi/internal/fault"
	"nanashi/internal/format/output"
	"nanashi/internal/format/termlist"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/release"
)

type dictCommand struct {
	List   dictListCommand   `cmd:"" help:"Print a dictionary's terms and labels."`
	Add    dictAddCommand    `cmd:"" help:"Add terms, or change their label."`
	Remove dictRemoveCommand `cmd:"" help:"Remove terms."`
	Import dictImportCommand `cmd:"" help:"Add the terms of a file."`
	Undo   dictUndoCommand   `cmd:"" help:"Remove the terms that only one imported file gave."`
	Export dictExportCommand `cmd:"" help:"Write a dictionary as CSV."`
}

type dictFlags struct {
	projectFlags
	Dictionary store.Dictionary `arg:"" enum:"protected,identifiers,rare" help:"protected (terms that must survive), identifiers (replaced wherever they occur) or rare (listed for a decision wherever they occur)."`
}

type dictListCommand struct{ dictFlags }

func (c dictListCommand) Run(ctx context.Context, st *store.Store, p store.Project) error {
	entries, err := st.Terms(ctx, store.Local, p.ID, c.Dictionary)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	for _, e := range entries {
		_, _ = fmt.Fprintf(out, "%s\t%s\n", e.Term, e.Label) // Flush repeats any error.
	}
	return out.Flush()
}

type dictAddCommand struct {
	dictFlags
	Terms []string `arg:"" name:"term" sep:"none" help:"The terms."`
	Label string   `placeholder:"LABEL" help:"Their label. The default is DISEASE or NAME."`
}

func (c dictAddCommand) Run(ctx context.Context, st *store.Store, p store.Project) error {
	label, _ := record.ParseLabel(cmp.Or(c.Label, string(c.Dictionary.DefaultLabel())))
	for i, term := range c.Terms {
		if _, err := st.AddTerm(ctx, store.Local, p.ID, c.Dictionary, lexicon.Entry{Term: term, Label: label}); err != nil {
			return fmt.Errorf("term %d: %w", i+1, err)
		}
	}
	return nil
}

type dictRemoveCommand struct {
	dictFlags
	Terms []string `arg:"" name:"term" sep:"none" help:"The terms."`
}

func (c dictRemoveCommand) Run(ctx context.Context, st *store.Store, p store.Project) error {
	var failures []error
	for i, term := range c.Terms {
		err := st.DeleteEqualTerm(ctx, store.Local, p.ID, c.Dictionary, term)
		if fault.Is(err, fault.NotFound) {
			err = fmt.Errorf("term %d is not in the dictionary", i+1)
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

type dictImportCommand struct {
	dictFlags
	File     string `arg:"" help:"A term a line, optionally with a label after a tab or comma; or a table, such as a roster."`
	List     string `placeholder:"LIST" help:"The published list that the file is: yakka, byomei, iyakuhin, shinryo or manbyo."`
	Column   string `placeholder:"HEADER|NUMBER" help:"The column of a CSV file or workbook that holds the terms."`
	Label    string `placeholder:"LABEL" help:"The label of terms that bring none. The default is DISEASE or NAME."`
	Encoding string `placeholder:"ENCODING" help:"utf-8 (the default), cp932, euc-jp, iso-2022-jp or windows-1252."`
	DryRun   bool   `help:"Only count the terms, and print the first."`
}

func (c dictImportCommand) Run(ctx context.Context, p store.Project, service *release.Service) error {
	counts, err := parseFile(c.File, func(r io.Reader) (release.TermCounts, error) {
		return service.ImportTerms(ctx, store.Local, p.ID, c.Dictionary, r,
			termlist.Source{List: c.List, Column: c.Column, Encoding: c.Encoding, Label: record.Label(c.Label)}, c.DryRun)
	})
	for _, term := range counts.First {
		fmt.Printf("%s\t%s\n", term.Term, term.Label)
	}
	if err == nil {
		fmt.Fprintf(os.Stderr, "%s %s, %d already there\n", count(counts.Added, "term"), map[bool]string{true: "would be added", false: "added"}[c.DryRun], counts.Present)
	}
	if counts.Skipped > 0 {
		fmt.Fprintf(os.Stderr, "%s skipped that could be a name; \"dict add\" protects one all the same\n", count(counts.Skipped, "term"))
	}
	return err
}

type dictUndoCommand struct {
	dictFlags
	Import int64 `arg:"" optional:"" help:"The import's number. Without one, the imports are listed."`
}

func (c dictUndoCommand) Run(ctx context.Context, st *store.Store, p store.Project, service *release.Service) error {
	if c.Import == 0 {
		imports, err := st.TermImports(ctx, store.Local, p.ID, c.Dictionary)
		for _, i := range imports {
			fmt.Printf("%d\t%s\t%s, of which undoing removes %d\n", i.ID, time.UnixMilli(i.CreatedAt).Format(time.DateTime), count(i.Terms, "term"), i.Alone)
		}
		return err
	}
	removed, err := service.UndoTermImport(ctx, store.Local, p.ID, c.Dictionary, c.Import)
	if fault.Is(err, fault.NotFound) {
		return fmt.Errorf("the dictionary has no import %d: leave out the number to list them", c.Import)
	} else if err == nil {
		fmt.Fprintf(os.Stderr, "%s removed\n", count(int(removed), "term"))
	}
	return err
}

type dictExportCommand struct {
	dictFlags
	Output string `short:"o" placeholder:"FILE" help:"The file to write. Without it, standard output."`
	Force  bool   `help:"Overwrite the file."`
}

func (c dictExportCommand) Run(ctx context.Context, st *store.Store, p store.Project) error {
	entries, err := st.Terms(ctx, store.Local, p.ID, c.Dictionary)
	if err != nil {
		return err
	}
	if c.Output == "" || c.Output == "-" {
		return lexicon.WriteList(os.Stdout, entries)
	}
	if err := release.CheckOutside(c.Workspace, c.Output); err != nil {
		return err
	}
	return output.WriteFile(c.Output, c.Force, func(w io.Writer) error { return lexicon.WriteList(w, entries) })
}
