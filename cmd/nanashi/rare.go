package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"nanashi/internal/store"
	"nanashi/internal/workbench/project"
	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/release/rareterm"
)

type rareCommand struct {
	List     rareListCommand     `cmd:"" help:"Count the terms if need be, and print those that single someone out."`
	Accept   rareAcceptCommand   `cmd:"" help:"Replace listed terms as RARE everywhere."`
	Clear    rareClearCommand    `cmd:"" help:"Let listed terms stay as they are."`
	Undo     rareUndoCommand     `cmd:"" help:"Take decisions back."`
	Import   rareImportCommand   `cmd:"" help:"Add the terms of a file to the rare list. \"dict\" edits that list."`
	Settings rareSettingsCommand `cmd:"" help:"Print or change k and the columns whose values are counted."`
}

type rareFlags struct {
	projectFlags
	Unreviewed bool   `help:"Count for a release that also holds pending records."`
	Kind       string `enum:",disease,drug,facility,value,other" default:"" placeholder:"KIND" help:"Only this kind: disease, drug, facility, value or other."`
	Reason     string `enum:",rare-list,few-in-project,few-in-release,accepted-earlier" default:"" placeholder:"REASON" help:"Only those listed for this reason: rare-list, few-in-project, few-in-release or accepted-earlier."`
}

func (f rareFlags) filter(status rareterm.Status) store.RareFilter {
	return store.RareFilter{Kind: rareterm.Kind(f.Kind), Reason: rareterm.Reason(f.Reason), Status: status}
}

// counted runs work on an analysis that is up to date, and then says what is left to do.
func (f rareFlags) counted(work func(context.Context, *store.Store, store.Project) error) error {
	return f.inProject(func(ctx context.Context, st *store.Store, p store.Project) error {
		if _, err := release.New(st, project.NewCache(st, nil)).CountRare(ctx, store.Local, p.ID, f.Unreviewed); err != nil {
			return err
		}
		if err := work(ctx, st, p); err != nil {
			return err
		}
		a, err := st.RareAnalysis(ctx, store.Local, p.ID)
		if err != nil || a == nil {
			return err
		}
		fmt.Fprintf(os.Stderr, "for a release of %s with k = %d: %d undecided, %d accepted, %d cleared; no decision needed on %d already replaced and %d outside the release\n",
			count(a.Records, "record"), a.K, a.Counts[rareterm.Undecided], a.Counts[rareterm.Accept], a.Counts[rareterm.Clear], a.Counts[rareterm.Replaced], a.Counts[rareterm.Unreleased])
		if !f.Unreviewed && a.Counts[rareterm.Unreleased] > 0 {
			fmt.Fprintln(os.Stderr, "pass --unreviewed if the release is to hold pending records")
		}
		return nil
	})
}

type rareListCommand struct {
	rareFlags
	Status string `enum:",undecided,accepted,cleared,replaced,unreleased" default:"" placeholder:"STATUS" help:"Only those that are undecided, accepted, cleared, replaced or unreleased. Without it, all but the replaced."`
	JSON   bool   `name:"json" help:"Print JSON Lines."`
}

func (c rareListCommand) Run() error {
	return c.counted(func(ctx context.Context, st *store.Store, p store.Project) error {
		out := bufio.NewWriter(os.Stdout)
		lines := json.NewEncoder(out)
		err := st.EachRareTerm(ctx, store.Local, p.ID, c.filter(rareterm.Status(c.Status)), func(t store.RareTerm) (err error) {
			switch {
			case c.Status == "" && t.Status == rareterm.Replaced:
			case c.JSON:
				err = lines.Encode(t)
			default:
				_, err = fmt.Fprintf(out, "%s\t%s\t%d\t%d\t%s\t%s\n", t.Term, t.Kind, t.Subjects, t.Released, t.Reason, t.Status)
			}
			return err
		})
		return errors.Join(err, out.Flush())
	})
}

type rareDecisionFlags struct {
	rareFlags
	Terms []string `arg:"" optional:"" name:"term" sep:"none" help:"The terms."`
	All   bool     `help:"All that are undecided (for undo: all that are decided), within --kind and --reason."`
}

// decide gives a status to the terms named or, with --all, to those that have one of the others.
func (f rareDecisionFlags) decide(to rareterm.Status, from ...rareterm.Status) error {
	if f.All == (len(f.Terms) > 0) || !f.All && f.Kind+f.Reason != "" {
		return errors.New("name terms, or pass --all, which --kind and --reason narrow")
	}
	return f.counted(func(ctx context.Context, st *store.Store, p store.Project) error {
		if !f.All {
			_, err := st.DecideRare(ctx, store.Local, p.ID, store.RareDecision{Status: to, Terms: f.Terms})
			return err
		}
		for _, status := range from {
			filter := f.filter(status)
			if _, err := st.DecideRare(ctx, store.Local, p.ID, store.RareDecision{Status: to, Matching: &filter}); err != nil {
				return err
			}
		}
		return nil
	})
}

type (
	rareAcceptCommand struct{ rareDecisionFlags }
	rareClearCommand  struct{ rareDecisionFlags }
	rareUndoCommand   struct{ rareDecisionFlags }
)

func (c rareAcceptCommand) Run() error { return c.decide(rareterm.Accept, rareterm.Undecided) }
func (c rareClearCommand) Run() error  { return c.decide(rareterm.Clear, rareterm.Undecided) }
func (c rareUndoCommand) Run() error {
	return c.decide(rareterm.Undecided, rareterm.Accept, rareterm.Clear)
}

type rareImportCommand struct {
	projectFlags
	File     string `arg:"" help:"A term a line, the 指定難病 list as CSV or a workbook, or NANDO's JSON."`
	Encoding string `placeholder:"ENCODING" help:"utf-8 (the default), cp932, euc-jp, iso-2022-jp or windows-1252."`
}

func (c rareImportCommand) Run(ctx context.Context, p store.Project, service *release.Service) error {
	return dictImportCommand{dictFlags: dictFlags{c.projectFlags, store.RareList}, File: c.File, Encoding: c.Encoding}.Run(ctx, p, service)
}

type rareSettingsCommand struct {
	projectFlags
	K         *int     `name:"k" short:"k" placeholder:"N" help:"List the terms that fewer subjects hold. It is 5 at first."`
	Column    []string `sep:"none" xor:"columns" placeholder:"HEADER" help:"A column whose values are counted, such as a product's. Repeat it for each: together they replace the earlier choice."`
	NoColumns bool     `xor:"columns" help:"Count no column's values."`
}

func (c rareSettingsCommand) Run(ctx context.Context, st *store.Store, p store.Project) error {
	settings, err := st.RareSettings(ctx, store.Local, p.ID)
	if err != nil {
		return err
	}
	choosesColumns := len(c.Column) > 0 || c.NoColumns
	if c.K != nil {
		settings.K = *c.K
	}
	if choosesColumns {
		settings.Columns = c.Column
	}
	if c.K != nil || choosesColumns {
		if err := st.SetRareSettings(ctx, store.Local, p.ID, settings); err != nil {
			return err
		}
	}
	_, err = fmt.Printf("k\t%d\ncolumns\t%s\n", settings.K, strings.Join(settings.Columns, "\t"))
	return err
}
