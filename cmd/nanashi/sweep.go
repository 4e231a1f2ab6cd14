package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"nanashi/internal/store"
	"nanashi/internal/workbench/release"
)

type sweepCommand struct {
	List  sweepListCommand  `cmd:"" default:"withargs" help:"Print the matches, with ORIGINAL text around them."`
	Mask  sweepMaskCommand  `cmd:"" help:"Have every release replace the matches on some strings."`
	Clear sweepClearCommand `cmd:"" help:"Say that the matches on some strings are no identifiers."`
	Undo  sweepUndoCommand  `cmd:"" help:"Take back a mask or a clearance."`
}

type sweepFlags struct {
	projectFlags
	Unreviewed bool `help:"Also sweep pending records, as export --unreviewed does."`
	modelFlags
}

// judge gives the decision to all open matches if names is empty.
func (f sweepFlags) judge(ctx context.Context, p store.Project, service *release.Service, names []string, decision store.MatchDecision, done string) error {
	n, err := service.Judge(ctx, store.Local, p.ID, f.Unreviewed, names, decision)
	if err == nil {
		fmt.Fprintln(os.Stderr, done, count(n, "string"))
	}
	return err
}

type sweepListCommand struct {
	sweepFlags
	Settled bool `help:"List the matches that are cleared or masked, in place of those that block a release."`
	JSON    bool `name:"json" help:"Print JSON Lines, one for each string."`
}

func (c sweepListCommand) Run(ctx context.Context, p store.Project, service *release.Service) error {
	page, err := service.Matches(ctx, store.Local, p.ID, release.MatchQuery{Unreviewed: c.Unreviewed, Settled: c.Settled})
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	for _, group := range page.Groups {
		if !c.JSON {
			printMatches(out, group)
		} else if err := json.NewEncoder(out).Encode(group); err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	f := page.Figures
	fmt.Fprintf(os.Stderr, "sought %s: %s open, %d masked, %d cleared\n", count(f.Sought, "identifier"), count(f.Open, "match"), f.Masked, f.Cleared)
	return nil
}

// printMatches leaves errors to the writer's Flush.
func printMatches(out io.Writer, g release.MatchGroup) {
	state := string(g.Decision)
	if g.IsOpen() {
		state = "open"
	} else if g.Decision == store.Undecided {
		state = "masked, unreviewed"
	}
	_, _ = fmt.Fprintf(out, "%s\t%s\t%s\t%s\t%s\n", g.ID, onOneLine(g.Text), g.Label, count(g.Matches, "match"), state)
	for _, example := range g.Examples {
		e, where := example.Excerpt, ""
		if example.Kept {
			where = ", kept column"
		}
		_, _ = fmt.Fprintf(out, "  record %d%s: %s\n", e.Record, where, onOneLine(e.Before+"«"+e.Text+"»"+e.After))
	}
}

// onOneLine also keeps a record's control characters from the terminal.
func onOneLine(s string) string { return strings.Join(strings.FieldsFunc(s, unicode.IsControl), " ") }

type sweepChoice struct {
	sweepFlags
	Strings []string `arg:"" optional:"" name:"string" sep:"none" help:"The strings, or their IDs in the list."`
	All     bool     `help:"Every string that blocks a release."`
}

func (c sweepChoice) give(ctx context.Context, p store.Project, service *release.Service, decision store.MatchDecision) error {
	if c.All == (len(c.Strings) > 0) {
		return errors.New("give either some strings or --all")
	}
	return c.judge(ctx, p, service, c.Strings, decision, string(decision))
}

type sweepMaskCommand struct{ sweepChoice }

func (c sweepMaskCommand) Run(ctx context.Context, p store.Project, service *release.Service) error {
	return c.give(ctx, p, service, store.Masked)
}

type sweepClearCommand struct{ sweepChoice }

func (c sweepClearCommand) Run(ctx context.Context, p store.Project, service *release.Service) error {
	return c.give(ctx, p, service, store.Cleared)
}

type sweepUndoCommand struct {
	sweepFlags
	Strings []string `arg:"" name:"string" sep:"none" help:"The strings, or their IDs in the list."`
}

func (c sweepUndoCommand) Run(ctx context.Context, p store.Project, service *release.Service) error {
	return c.judge(ctx, p, service, c.Strings, store.Undecided, "took back the decision on")
}
