package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"nanashi/internal/detect"
	"nanashi/internal/fault"
	"nanashi/internal/format/column"
	"nanashi/internal/pipeline"
	"nanashi/internal/replace"
	"nanashi/internal/store"
	"nanashi/internal/workbench/ingest"
	"nanashi/internal/workbench/jobs"
	"nanashi/internal/workbench/project"
	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/review"
)

type importCommand struct {
	Paths []string `arg:"" optional:"" name:"path" sep:"none" help:"Files and folders. Without any, --column and --subject change the project's columns."`
	projectFlags
	readingFlags
	Key   string `placeholder:"HEADER" help:"The column that a record is known by. The default is its whole content."`
	Table string `env:"NANASHI_TABLE" placeholder:"NAME|FILE" help:"Switch the project to this replacement table: one that table list names, or a TOML file."`
	jobFlags
	modelFlags
	Reviewers      *int  `placeholder:"N" help:"Set how many people review each of the project's records."`
	NoWait         bool  `help:"Return once the files are read, and leave detection to servers and workers."`
	Undo           int64 `placeholder:"N" help:"Remove import N, as status numbers it."`
	DiscardReviews bool  `help:"Let --undo remove records that people have worked on."`
	DryRun         bool  `help:"Only count what --undo, or a change of columns, would do."`
	Yes            bool  `help:"Change columns though that makes hidden text readable, or sends reviewed records back."`
}

func (c importCommand) Run(ctx context.Context) error {
	changesColumns := len(c.Column) > 0 || c.Subject != ""
	switch {
	case c.Reviewers != nil && (*c.Reviewers < 1 || *c.Reviewers > review.MaxReviewers):
		return fmt.Errorf("--reviewers must be from 1 to %d", review.MaxReviewers)
	case c.Undo != 0 && (len(c.Paths) > 0 || changesColumns):
		return errors.New("--undo takes no files and no columns")
	case c.DryRun && len(c.Paths) > 0:
		return errors.New("--dry-run is for --undo and for a change of columns, and takes no files")
	case c.Undo != 0:
		return c.inProject(c.undo)
	case len(c.Paths) == 0 && !changesColumns, slices.Contains(c.Paths, "-"):
		return errors.New("name the files or folders to import: standard input cannot be read twice")
	}
	labels := strings.EqualFold(c.Format, doccanoFormat)
	if labels {
		c.Format = ""
	}
	rules, err := c.rules()
	if err != nil {
		return err
	}
	settings := ingest.Settings{Format: c.Format, Encoding: c.Encoding, Columns: rules.Treatments, Subject: rules.Subject, Key: c.Key}
	model, err := c.loadModel()
	if err != nil {
		return err
	}
	st, p, err := c.openOrCreate(ctx)
	if err != nil {
		return err
	}
	defer st.Close() //nolint:errcheck // Every write is on disk already.
	if len(c.Paths) == 0 {
		if err := c.checkColumns(ctx, st, p.ID, rules); err != nil || c.DryRun {
			return err
		}
	}
	if err := switchTable(ctx, st, p.ID, c.Table); err != nil {
		return err
	}
	if err := c.setReviewers(ctx, st, p.ID); err != nil {
		return err
	}
	run := importRun{importCommand: c, store: st, project: p.ID, cache: project.NewCache(st, model), reader: ingest.New(st)}
	if labels {
		return run.importLabels(ctx)
	}
	return run.run(ctx, settings)
}

// openOrCreate makes the workspace and the project only for files that exist.
func (c importCommand) openOrCreate(ctx context.Context) (st *store.Store, p store.Project, err error) {
	for _, path := range c.Paths {
		if _, err := os.Stat(path); err != nil {
			return nil, p, err
		}
	}
	creates := len(c.Paths) > 0 && c.Project != ""
	if st, err = c.connect(ctx, creates); fault.Is(err, fault.NotFound) && len(c.Paths) > 0 {
		return nil, p, errors.New("name the project to create: pass --project NAME")
	} else if err != nil {
		return nil, p, err
	}
	if p, err = c.findProject(ctx, st); creates && fault.Is(err, fault.NotFound) {
		if p, err = st.CreateProject(ctx, store.Local, c.Project); fault.Is(err, fault.Conflict) {
			p, err = c.findProject(ctx, st) // Another import was quicker.
		}
	}
	if err != nil {
		return nil, p, errors.Join(err, st.Close())
	}
	return st, p, nil
}

func (c importCommand) undo(ctx context.Context, st *store.Store, p store.Project) error {
	u, err := st.PreviewUndo(ctx, store.Local, p.ID, c.Undo)
	if err == nil && c.DryRun {
		fmt.Fprintf(os.Stderr, "would remove %s, %d of them reviewed, and destroy %s; %d stay with other imports\n",
			count(u.Records, "record"), u.Reviewed, count(u.Models, "trained model"), u.Staying)
		return nil
	}
	var removed int64
	if err == nil {
		removed, err = release.New(st, project.NewCache(st, nil)).UndoImport(ctx, store.Local, p.ID, c.Undo, c.DiscardReviews)
	}
	switch {
	case fault.Is(err, fault.NotFound):
		return fmt.Errorf("the project has no import %d: status lists them", c.Undo)
	case fault.Is(err, fault.Conflict):
		return fmt.Errorf("%w: pass --discard-reviews to undo it all the same", err)
	case err == nil:
		fmt.Fprintf(os.Stderr, "import %d undone: %s removed\n", c.Undo, count(int(removed), "record"))
		printDestroyed(u.Models)
	}
	return err
}

// checkColumns says what a change of columns costs, and refuses one that costs anything without --yes.
func (c importCommand) checkColumns(ctx context.Context, st *store.Store, projectID int64, rules column.Rules) error {
	effect, err := st.PreviewColumns(ctx, store.Local, projectID, rules)
	if err != nil || c.Yes && !c.DryRun || effect == (store.ColumnEffect{}) && !c.DryRun {
		return err
	}
	fmt.Fprintf(os.Stderr, "this would make hidden text readable in %s, reopen %s, and restart the review of %d\n",
		count(effect.Exposed, "record"), count(effect.Reopened, "confirmed record"), effect.Restarted)
	if c.DryRun {
		return nil
	}
	return errors.New("nothing was changed: add --yes to do it")
}

func (c importCommand) setReviewers(ctx context.Context, st *store.Store, projectID int64) error {
	if c.Reviewers == nil {
		return nil
	}
	settings, err := st.Settings(ctx, store.Local, projectID)
	if err != nil {
		return err
	}
	settings.Reviewers = *c.Reviewers
	return st.SetSettings(ctx, store.Local, projectID, settings)
}

type importRun struct {
	importCommand
	store   *store.Store
	project int64
	cache   *project.Cache
	reader  *ingest.Service
}

func (r importRun) run(ctx context.Context, settings ingest.Settings) (err error) {
	var runner *jobs.Runner
	if !r.NoWait {
		if runner, err = r.help(ctx, r.store, r.cache, r.Database != "", r.Model != ""); err != nil {
			return err
		}
		defer runner.Stop()
	}
	var outcome string
	var files []store.ImportedFile
	if len(r.Paths) > 0 {
		outcome, files, err = r.importFiles(ctx, settings)
	} else {
		var reopened int
		reopened, err = release.New(r.store, r.cache).ChangeColumns(ctx, store.Local, r.project, column.Rules{Treatments: settings.Columns, Subject: settings.Subject})
		outcome = count(reopened, "confirmed record") + " reopened\n"
	}
	if err == nil {
		err = store.Persist(ctx, func() error { return r.printColumns(ctx) })
	}
	if err == nil {
		fmt.Fprint(os.Stderr, outcome)
		err = r.detect(ctx, runner)
	}
	if ctx.Err() != nil {
		fmt.Fprintln(os.Stderr, "nanashi: run the same command again to go on")
		return ctx.Err()
	}
	return errors.Join(err, reportImported(files))
}

// reportImported names what an import left out, and is an error if that was a file or a record.
func reportImported(files []store.ImportedFile) error {
	var failures []pipeline.Failure
	unreadable := 0
	for _, file := range files {
		if file.Error != "" {
			failures = append(failures, pipeline.Failure{Path: file.Name, Err: errors.New(file.Error)})
		} else if file.Gaps != nil {
			unreadable += file.Gaps.Unreadable
		}
	}
	fmt.Fprint(os.Stderr, describeGaps(files))
	listFailures(failures)
	return leftOut(len(failures), unreadable)
}

func (r importRun) importFiles(ctx context.Context, settings ingest.Settings) (outcome string, listed []store.ImportedFile, err error) {
	found, skipped := pipeline.FindFiles(r.Paths, r.Workspace, settings.Format, settings.Encoding)
	files := make([]ingest.File, len(found))
	for i, file := range found {
		files[i] = ingest.File{Path: path.Join(file.Place...), Tree: file.Tree, Open: func() (io.ReadCloser, error) {
			if file.Err != nil {
				return nil, file.Err
			}
			if info, err := os.Stat(file.Path); err == nil && !info.Mode().IsRegular() {
				return nil, errors.New("not a regular file")
			}
			return file.Open()
		}}
	}
	done, err := r.reader.Import(ctx, store.Local, r.project, files, settings)
	if err != nil {
		return "", nil, err
	}
	outcome = fmt.Sprintf("import %d: %s\n", done.ID, describeImport(done))
	if done.Present > 0 && (len(settings.Columns) > 0 || settings.Subject != "") {
		outcome += "records that were already there keep their treatments: run import without files to change the project's columns\n"
	}
	if skipped > 0 {
		outcome += count(skipped, "hidden or lock file") + " skipped\n"
	}
	return outcome, done.Files, nil
}

func (r importRun) printColumns(ctx context.Context) error {
	columns, err := r.store.Columns(ctx, store.Local, r.project)
	if err != nil {
		return err
	}
	tools, err := r.cache.Get(ctx, r.project)
	if err != nil {
		return err
	}
	var out strings.Builder
	replacer := pipeline.Replacer{Tools: tools.Tools, Tokens: replace.NewTokens()}
	writeTreatments(&out, columns, func(header string) string { return replacer.Header(header, new(detect.Known)) })
	fmt.Fprint(os.Stderr, out.String())
	return nil
}

func writeTreatments(out *strings.Builder, columns []column.Column, anonymize func(string) string) {
	const listed = 200
	var shown []pipeline.Column
	for _, c := range columns[:min(len(columns), listed)] {
		shown = append(shown, pipeline.Column{Header: anonymize(c.Header), Treatment: c.Treatment, Why: c.Why})
	}
	writeColumns(out, shown, false)
	if len(columns) > listed {
		out.WriteString("(further columns are not listed)\n")
	}
}

// detect waits for the runner, if there is one, and says where the project stands.
func (r importRun) detect(ctx context.Context, runner *jobs.Runner) error {
	if runner != nil {
		var bar progress
		var most int64
		update := bar.onTerminal()
		err := runner.Wait(ctx, r.project, func(left int64) {
			if most = max(most, left); update != nil {
				update(pipeline.Examining, most-left, most)
			}
		})
		if bar.clear(); err != nil {
			return err
		}
	}
	return store.Persist(ctx, func() error {
		p, err := r.store.Project(ctx, store.Local, r.project)
		if err == nil {
			fmt.Fprintln(os.Stderr, describeProject(p))
		}
		return err
	})
}
