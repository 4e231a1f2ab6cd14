package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"nanashi/internal/format/output"
	"nanashi/internal/store"
	"nanashi/internal/workbench/project"
	"nanashi/internal/workbench/release"
)

type modelCommand struct {
	List   modelListCommand   `cmd:"" help:"List the versions and what the gate said of each."`
	Train  modelTrainCommand  `cmd:"" help:"Train on the confirmed records. The new version goes live if the gate accepts it."`
	Use    modelUseCommand    `cmd:"" help:"Make an accepted version live, or the built-in model."`
	Export modelExportCommand `cmd:"" help:"Write an accepted version to a file, for --model."`
}

type modelListCommand struct{ projectFlags }

func (c modelListCommand) Run(ctx context.Context, st *store.Store, p store.Project) error {
	models, err := st.Models(ctx, store.Local, p.ID)
	if err != nil {
		return err
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	row := func(version int64, rest string) {
		live := map[bool]string{true: " (live)"}[version == models.Live]
		_, _ = fmt.Fprintf(out, "%d%s\t%s\n", version, live, rest) // Flush repeats any error.
	}
	_, _ = fmt.Fprintln(out, "version\ttrained\trecords\tgate")
	for before := int64(0); ; {
		page, err := st.ModelVersions(ctx, store.Local, p.ID, before)
		if err != nil {
			return err
		}
		if len(page) == 0 {
			break
		}
		for _, v := range page {
			row(v.Version, fmt.Sprintf("%s\t%d\t%s", time.UnixMilli(v.CreatedAt).Format("2006-01-02 15:04"), v.Records, decision(v)))
			before = v.Version
		}
	}
	row(0, "built in\t-\t-")
	return out.Flush()
}

func decision(v store.ModelVersion) string {
	if v.Erased {
		return "destroyed with records that it had learned from"
	}
	if !v.Report.Accepted {
		return "refused: " + strings.Join(v.Report.Reasons, ", ")
	}
	held := v.Report.HeldOut
	return fmt.Sprintf("accepted: %s in %s, against %d of version %d",
		count(held.Candidate.Leaks, "leak"), count(held.Records, "held-out record"), held.Current.Leaks, v.Baseline)
}

type modelTrainCommand struct {
	projectFlags
	modelFlags
}

func (c modelTrainCommand) Run(ctx context.Context, st *store.Store, p store.Project, cache *project.Cache) error {
	runner, err := jobFlags{}.help(ctx, st, cache, c.Database != "", c.Model != "")
	if err != nil {
		return err
	}
	defer runner.Stop()
	version, err := st.StartTraining(ctx, store.Local, p.ID)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "training version %d\n", version)
	trained, err := runner.WaitForModel(ctx, p.ID, version)
	if err != nil {
		return err
	}
	live, err := st.LiveModel(ctx, p.ID)
	if err == nil {
		fmt.Fprintf(os.Stderr, "version %d was %s\nversion %d is live\n", version, decision(trained), live)
	}
	return err
}

type modelUseCommand struct {
	projectFlags
	Version int64 `arg:"" help:"A version from the list. 0 is the built-in model."`
}

func (c modelUseCommand) Run(ctx context.Context, st *store.Store, p store.Project) error {
	err := st.UseModel(ctx, store.Local, p.ID, c.Version)
	if err == nil {
		fmt.Fprintf(os.Stderr, "version %d is live; the server applies it to the records that nobody has opened\n", c.Version)
	}
	return err
}

type modelExportCommand struct {
	projectFlags
	Version *int64 `arg:"" optional:"" help:"A version from the list. The default is the live one."`
	Output  string `short:"o" required:"" placeholder:"MODEL" help:"Where to write the model. It holds words of the records in effect: guard it as you do them."`
	Force   bool   `help:"Overwrite the file."`
}

func (c modelExportCommand) Run(ctx context.Context, st *store.Store, p store.Project) error {
	version, err := st.LiveModel(ctx, p.ID)
	if err != nil {
		return err
	}
	if c.Version != nil {
		version = *c.Version
	}
	if version == 0 {
		return errors.New("version 0 is the built-in model, which needs no file: name a trained version")
	}
	if err := release.CheckOutside(c.Workspace, c.Output); err != nil {
		return err
	}
	return output.WriteFile(c.Output, c.Force, func(w io.Writer) error {
		weights, err := st.ExportModel(ctx, store.Local, p.ID, version)
		if err == nil {
			_, err = w.Write(weights)
		}
		return err
	})
}
