package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"nanashi/internal/format/output"
	"nanashi/internal/store"
	"nanashi/internal/workbench/audit"
)

type auditCommand struct {
	List   auditListCommand   `cmd:"" help:"List entries, newest first."`
	Export auditExportCommand `cmd:"" help:"Write entries as JSON Lines or CSV, and print a checkpoint."`
	Verify auditVerifyCommand `cmd:"" help:"Check the log, or an exported file, for tampering, and print a checkpoint."`
}

// auditSelection ignores NANASHI_PROJECT, which would narrow an export unnoticed.
type auditSelection struct {
	workspaceFlags
	User      string `placeholder:"NAME" help:"Only this user's entries."`
	Action    string `placeholder:"CODE" help:"Only this action, such as view or sign-in-failed."`
	Project   string `placeholder:"NAME" xor:"project" help:"Only this project's entries."`
	ProjectID int64  `placeholder:"NUMBER" xor:"project" help:"The same by number, also for an erased project."`
	Record    int64  `placeholder:"NUMBER" help:"Only the entries about this record."`
	From      string `placeholder:"DATE" help:"The first year, month, day or time, in the local zone."`
	To        string `placeholder:"DATE" help:"The last, which is included."`
}

func (s auditSelection) filter(ctx context.Context, st *store.Store) (store.AuditFilter, error) {
	period, err := audit.ParsePeriod(s.From, s.To, time.Local)
	project := store.Project{ID: s.ProjectID}
	if err == nil && s.Project != "" {
		project, err = st.ProjectByName(ctx, store.Local, s.Project)
	}
	return store.AuditFilter{Project: project.ID, Record: s.Record, User: s.User, Action: s.Action, Period: period}, err
}

type auditListCommand struct {
	auditSelection
	Limit uint `default:"100" placeholder:"N" help:"List at most so many, or with 0 all. The default is 100."`
}

func (c auditListCommand) Run(ctx context.Context, st *store.Store) error {
	filter, err := c.filter(ctx, st)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	for listed := uint(0); ; {
		page, err := st.SearchAudit(ctx, store.Local, store.WholeLog, filter)
		if err != nil {
			return err
		}
		for _, e := range page.Entries {
			if listed++; c.Limit != 0 && listed > c.Limit {
				err := out.Flush()
				fmt.Fprintln(os.Stderr, "There are more: --limit 0 lists all.")
				return err
			}
			_, _ = fmt.Fprintf(out, "%s\t%s\t%s\tproject %d\tentry %d\trecord %d\t%s\n", // Flush repeats any error.
				time.UnixMilli(e.At).Format(time.DateTime), cmp.Or(e.User, "-"), e.Action, e.ProjectID, e.Seq, e.RecordID, e.Detail)
		}
		if page.Next == 0 && listed == 0 {
			fmt.Fprintln(os.Stderr, "No entry matches.")
		}
		if err := out.Flush(); err != nil || page.Next == 0 {
			return err
		}
		filter.Before = page.Next
	}
}

type auditExportCommand struct {
	auditSelection
	Output    string `short:"o" placeholder:"FILE" help:"The file to write. The default is standard output."`
	Format    string `enum:",jsonl,csv" default:"" placeholder:"jsonl|csv" help:"The default is csv for a file named so, and otherwise jsonl."`
	Overwrite bool   `help:"Replace the file if it exists."`
}

func (c auditExportCommand) Run(ctx context.Context, st *store.Store) error {
	filter, err := c.filter(ctx, st)
	if err != nil {
		return err
	}
	to, commit := io.Writer(os.Stdout), func() error { return nil }
	if c.Output != "" && c.Output != "-" {
		file, err := output.Create(c.Output, c.Overwrite)
		if err != nil {
			return err
		}
		defer file.Discard()
		if err := (&output.Guard{Overwrite: c.Overwrite}).CheckFile(c.Output); err != nil {
			return err
		}
		to, commit = file, file.Commit
	}
	export, err := st.ExportAudit(ctx, store.Local, store.WholeLog, filter)
	if err != nil {
		return err
	}
	writer := audit.NewJSONLines(to)
	if c.Format == "csv" || c.Format == "" && strings.EqualFold(filepath.Ext(c.Output), ".csv") {
		writer = audit.NewCSV(to, time.Local)
	}
	checkpoint, err := export.Write(ctx, writer)
	if err == nil {
		err = commit()
	}
	if err == nil {
		fmt.Fprintln(os.Stderr, checkpointLabel, checkpoint)
	}
	return err
}

const checkpointLabel = "Checkpoint, to be kept elsewhere:"

type auditVerifyCommand struct {
	File string `arg:"" optional:"" help:"An exported JSON Lines file, to check in place of the workspace."`
	workspaceFlags
	Checkpoint []string `placeholder:"CHECKPOINT" help:"An earlier checkpoint, up to which the log must be unchanged. May be repeated."`
}

func (c auditVerifyCommand) Run() error {
	if c.File != "" {
		return c.verifyFile()
	}
	return c.inWorkspace(func(ctx context.Context, st *store.Store) error {
		report, err := st.VerifyAudit(ctx, store.Local, store.WholeLog, c.Checkpoint)
		for _, problem := range report.Problems {
			fmt.Print(problem)
			if problem.After != 0 {
				fmt.Printf(" (after %s)", time.UnixMilli(problem.After).Format(time.DateTime))
			}
			fmt.Println()
		}
		if len(report.Problems) > 0 {
			err = errors.Join(errors.New("the audit log is not as it was written"), err)
		}
		if err == nil {
			c.printSound(report.Entries)
			fmt.Println(checkpointLabel, report.Checkpoint)
		}
		return err
	})
}

func (c auditVerifyCommand) verifyFile() error {
	file, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // Only read.
	entries, own, err := audit.CheckFile(file)
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	for _, typed := range c.Checkpoint {
		given, err := audit.ParseCheckpoint(typed)
		if err != nil {
			return err
		}
		if given != own {
			return fmt.Errorf("%s: its checkpoint is %s: it was rewritten, or %s is not that of this export", c.File, own, given)
		}
	}
	c.printSound(entries)
	fmt.Println("The file's checkpoint:", own)
	return nil
}

func (c auditVerifyCommand) printSound(entries int64) {
	fmt.Printf("Entries checked: %d. All match their hashes.\n", entries)
	if len(c.Checkpoint) == 0 {
		fmt.Println("Only --checkpoint shows that nobody recomputed the hashes.")
	} else {
		fmt.Println("Everything up to the given checkpoint is unchanged.")
	}
}
