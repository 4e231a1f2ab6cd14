package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"nanashi/internal/store"
	"nanashi/internal/text"
	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/release/groups"
)

type groupsCommand struct {
	Show     groupsShowCommand     `cmd:"" help:"Show what the applied plan costs now."`
	Columns  groupsColumnsCommand  `cmd:"" help:"List the columns that can be chosen."`
	Propose  groupsProposeCommand  `cmd:"" help:"Find the levels of least loss and show their cost. Changes nothing."`
	Apply    groupsApplyCommand    `cmd:"" help:"Do as propose does, and make releases follow that plan."`
	Withdraw groupsWithdrawCommand `cmd:"" help:"Make releases follow no plan."`
}

type groupsFlags struct {
	projectFlags
	modelFlags
	Unreviewed bool `help:"Count the pending records too, as export --unreviewed would."`
	JSON       bool `name:"json" help:"Print JSON."`
}

type groupsShowCommand struct{ groupsFlags }

func (c groupsShowCommand) Run(ctx context.Context, st *store.Store, p store.Project, service *release.Service) error {
	plan, err := st.GroupPlan(ctx, store.Local, p.ID)
	if err != nil || plan == nil {
		return cmp.Or(err, errors.New("no group plan is applied: see groups propose"))
	}
	return c.print(service.TryGroups(ctx, store.Local, p.ID, release.GroupTrial{Plan: *plan, Unreviewed: c.Unreviewed}))
}

type groupsColumnsCommand struct{ groupsFlags }

func (c groupsColumnsCommand) Run(ctx context.Context, p store.Project, service *release.Service) error {
	columns, err := service.GroupColumns(ctx, store.Local, p.ID, c.Unreviewed)
	if err == nil && c.JSON {
		return json.NewEncoder(os.Stdout).Encode(columns)
	}
	for _, column := range columns {
		fmt.Println(column.Header)
	}
	return err
}

type groupPlanFlags struct {
	groupsFlags
	K          int      `short:"k" default:"5" placeholder:"N" help:"The fewest subjects in a group. The default is 5."`
	Column     []string `sep:"none" placeholder:"HEADER" help:"A quasi-identifier column. Repeat it for more."`
	History    []string `sep:"none" placeholder:"HEADER" help:"A column whose values count as one set for each subject."`
	Facilities bool     `help:"Count the facilities named in free text as a history."`
	Level      []string `sep:"none" placeholder:"HEADER=LEVEL" help:"Set a level, such as 年齢=band:10, or =pool:5 for --facilities. The others are searched for."`
}

func (f groupPlanFlags) trial() (release.GroupTrial, error) {
	plan := groups.Plan{K: f.K}
	for i, header := range slices.Concat(f.Column, f.History) {
		plan.Columns = append(plan.Columns, groups.Choice{Header: header, History: i >= len(f.Column)})
	}
	if f.Facilities {
		plan.Columns = append(plan.Columns, groups.Choice{Facilities: true})
	}
	for i, setting := range f.Level {
		header, level := "", ""
		if sign := strings.LastIndex(setting, "="); sign >= 0 {
			header, level = text.Key(setting[:sign]), text.Key(setting[sign+1:])
		}
		at := slices.IndexFunc(plan.Columns, func(c groups.Choice) bool { return text.Key(c.Header) == header })
		if at < 0 || level == "" {
			return release.GroupTrial{}, fmt.Errorf("--level %d must be HEADER=LEVEL, with the header of a --column or --history", i+1)
		}
		plan.Columns[at].Level = groups.Level(level)
	}
	return release.GroupTrial{Plan: plan, Unreviewed: f.Unreviewed}, nil
}

// run passes the flags' plan to TryGroups or ApplyGroups.
func (f groupPlanFlags) run(ctx context.Context, p store.Project, service *release.Service, work func(*release.Service, context.Context, store.Actor, int64, release.GroupTrial) (groups.Report, error)) error {
	trial, err := f.trial()
	if err != nil {
		return err
	}
	return f.print(work(service, ctx, store.Local, p.ID, trial))
}

type groupsProposeCommand struct{ groupPlanFlags }

func (c groupsProposeCommand) Run(ctx context.Context, p store.Project, service *release.Service) error {
	return c.run(ctx, p, service, (*release.Service).TryGroups)
}

type groupsApplyCommand struct{ groupPlanFlags }

func (c groupsApplyCommand) Run(ctx context.Context, p store.Project, service *release.Service) error {
	return c.run(ctx, p, service, (*release.Service).ApplyGroups)
}

type groupsWithdrawCommand struct{ projectFlags }

func (c groupsWithdrawCommand) Run(ctx context.Context, st *store.Store, p store.Project) error {
	return st.WithdrawGroupPlan(ctx, store.Local, p.ID)
}

func (f groupsFlags) print(r groups.Report, err error) error {
	if err != nil {
		return err
	}
	if f.JSON {
		return json.NewEncoder(os.Stdout).Encode(r)
	}
	var report strings.Builder
	fmt.Fprintf(&report, "k = %d\n", r.K)
	sizes := func(name string, s groups.Sizes) {
		fmt.Fprintf(&report, "%s: %s in %s, the smallest of %d\n", name, count(s.Subjects, "subject"), count(s.Groups, "group"), s.Smallest)
	}
	sizes("before", r.Before)
	sizes("after", r.After)
	fmt.Fprintf(&report, "suppressed: %s, %s\n\n", count(r.SuppressedSubjects, "subject"), count(r.SuppressedRecords, "record"))
	// The header comes last, since tabwriter does not know that kanji are wide.
	report.WriteString("level\tvalues\tchanged\tladder\tcolumn\n")
	for i, c := range r.Columns {
		choice := r.Plan.Columns[i]
		fmt.Fprintf(&report, "%s\t%d -> %d\t%d\t%s\t%s\n", choice.Level, c.ValuesBefore, c.ValuesAfter, c.ChangedCells,
			strings.Trim(fmt.Sprint(c.Ladder), "[]"), cmp.Or(strings.Join(strings.Fields(choice.Header), " "), "(facilities in free text)"))
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, err = fmt.Fprint(out, report.String())
	if r.Before.Subjects == 0 {
		fmt.Fprintln(os.Stderr, "no record is confirmed, so nothing was counted: pass --unreviewed to count the pending ones")
	}
	return cmp.Or(err, out.Flush())
}
