package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"

	"nanashi/internal/format/output"
	"nanashi/internal/pipeline"
	"nanashi/internal/replace"
	"nanashi/internal/store"
	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/release/manifest"
)

type releaseCommand struct {
	List     releaseListCommand     `cmd:"" help:"List a project's releases, newest first."`
	Repeat   releaseRepeatCommand   `cmd:"" help:"Write a release again, byte for byte."`
	Report   releaseReportCommand   `cmd:"" help:"Write a release's report, manifest and checksums, without its data."`
	Mapping  releaseMappingCommand  `cmd:"" help:"Write a release's mapping, which holds the originals, for reveal."`
	LookUp   releaseLookUpCommand   `cmd:"" help:"Print the ID behind a token of a release."`
	Finalise releaseFinaliseCommand `cmd:"" aliases:"finalize" help:"Destroy a release's own key and the list of its records, for good."`
	Verify   releaseVerifyCommand   `cmd:"" help:"Check a folder against the manifest in it. This needs no workspace."`
}

// folderFlags are shared by the commands that write a release's files.
type folderFlags struct {
	projectFlags
	Output   string `short:"o" required:"" placeholder:"FOLDER" help:"The folder to write to."`
	Force    bool   `help:"Overwrite files in a folder that is not empty."`
	Language string `enum:"records,ja,en" default:"records" placeholder:"ja|en" help:"The language of the report. The default is that of most records."`
}

func (f folderFlags) folder() (release.Folder, error) {
	if f.Output == "-" {
		return release.Folder{}, errors.New("a release is written to a folder: pass -o FOLDER")
	}
	return release.Folder{Path: f.Output, Force: f.Force, Workspace: f.Workspace}, keyFlags{f.KeyFile}.checkKeyOutside(f.Output)
}

func (f folderFlags) language() manifest.Language {
	if f.Language == "records" {
		return ""
	}
	return manifest.Language(f.Language)
}

// keyFor is loadKey for a release into a folder.
func (f keyFlags) keyFor(to release.Folder) (*replace.Key, error) {
	if err := f.checkKeyOutside(to.Path); err != nil {
		return nil, err
	}
	return f.releaseKey()
}

func (f keyFlags) releaseKey() (*replace.Key, error) {
	return loadKey(f, func(file io.Reader) (*replace.Key, error) {
		key, err := pipeline.ReadKey(file)
		return &key, err
	})
}

type releaseNumber struct {
	Number int64 `arg:"" help:"The release, as release list numbers it."`
}

type releaseListCommand struct{ projectFlags }

func (c releaseListCommand) Run(ctx context.Context, st *store.Store, p store.Project) error {
	releases, err := st.Releases(ctx, store.Local, p.ID)
	if err != nil {
		return err
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(out, "release\tmade\tby\trecords\tstandard\tkey\tstate") // Flush repeats any error.
	for _, r := range releases {
		records, key := fmt.Sprint(r.Records), cmp.Or(string(r.Key), string(manifest.ProjectKey))
		if r.Unreviewed > 0 {
			records += fmt.Sprintf(" (%d machine-only)", r.Unreviewed)
		}
		if r.Key == manifest.FileKey {
			key += " " + r.Fingerprint
		}
		_, _ = fmt.Fprintf(out, "%d\t%s\t%s\t%s\t%s\t%s\t%s\n", r.ID, time.UnixMilli(r.At).Format("2006-01-02 15:04"),
			cmp.Or(r.User, "-"), records, cmp.Or(r.Standard, "-"), key, releaseState(r))
	}
	return out.Flush()
}

func releaseState(r store.Release) string {
	state := map[store.ReleaseState]string{store.ReleaseWritten: "written", store.ReleaseFailed: "failed",
		store.ReleaseStarted: "unfinished"}[r.State]
	switch {
	case r.FinalisedAt != 0:
		return state + ", finalised"
	case replace.Standard(r.Standard) == replace.Tokumei:
		return state + ", NOT FINALISED"
	}
	return state
}

type releaseRepeatCommand struct {
	releaseNumber
	folderFlags
	keyFlags
	modelFlags
}

func (c releaseRepeatCommand) Run(ctx context.Context, p store.Project, service *release.Service) error {
	to, err := c.folder()
	if err != nil {
		return err
	}
	key, err := c.keyFor(to)
	if err != nil {
		return err
	}
	m, err := service.Repeat(ctx, store.Local, p.ID, c.Number, key, c.language(), to)
	if err == nil {
		fmt.Fprintf(os.Stderr, "release %d written again: %s, with the same checksums\n", m.Release, count(len(m.Files), "file"))
	}
	return err
}

type releaseReportCommand struct {
	releaseNumber
	folderFlags
}

func (c releaseReportCommand) Run(ctx context.Context, p store.Project, service *release.Service) error {
	to, err := c.folder()
	if err != nil {
		return err
	}
	return service.Papers(ctx, store.Local, p.ID, c.Number, c.language(), to)
}

type releaseMappingCommand struct {
	releaseNumber
	projectFlags
	keyFlags
	modelFlags
	Output string `short:"o" required:"" placeholder:"FILE" help:"The file to write. Never hand it to a recipient."`
	Force  bool   `help:"Overwrite the file."`
}

func (c releaseMappingCommand) Run(ctx context.Context, p store.Project, service *release.Service) error {
	if err := c.checkOutput(); err != nil {
		return err
	}
	key, err := c.releaseKey()
	if err != nil {
		return err
	}
	return output.WriteFile(c.Output, c.Force, func(w io.Writer) error { return service.Mapping(ctx, store.Local, p.ID, c.Number, key, w) })
}

func (c releaseMappingCommand) checkOutput() error {
	if c.Output == "-" {
		return errors.New("a mapping is written to a private file: pass -o FILE")
	}
	path, err := filepath.Abs(c.Output)
	if err != nil {
		return err
	}
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Stat(filepath.Join(filepath.Dir(path), manifest.SumsName)); err == nil {
			return errors.New("the mapping would lie in the folder of a release, and it holds every original: keep it apart")
		}
	}
	guard := output.Guard{Overwrite: c.Force}
	for _, key := range []string{c.Key, c.KeyFile} {
		if info, err := os.Stat(key); err == nil {
			guard.AddInput(info)
		}
	}
	return cmp.Or(release.CheckOutside(c.Workspace, c.Output), guard.CheckFile(c.Output))
}

type releaseLookUpCommand struct {
	releaseNumber
	Token string `arg:"" help:"The token of an ID column, such as [ID-000012] or ID000012."`
	projectFlags
	keyFlags
}

func (c releaseLookUpCommand) Run(ctx context.Context, p store.Project, service *release.Service) error {
	key, err := c.releaseKey()
	if err != nil {
		return err
	}
	found, err := service.LookUp(ctx, store.Local, p.ID, c.Number, key, c.Token)
	if err != nil {
		return err
	} else if found.Total == 0 {
		return fmt.Errorf("release %d has no such token, or its records have been erased", c.Number)
	}
	listed := strings.Trim(fmt.Sprint(found.Records), "[]")
	if found.Total > len(found.Records) {
		listed += " and more"
	}
	fmt.Fprintf(os.Stderr, "it stands in %s: %s\n", count(found.Total, "record"), listed)
	_, err = fmt.Println(found.Original)
	return err
}

type releaseFinaliseCommand struct {
	releaseNumber
	projectFlags
}

func (c releaseFinaliseCommand) Run(ctx context.Context, st *store.Store, p store.Project) error {
	err := st.FinaliseRelease(ctx, store.Local, p.ID, c.Number)
	if err == nil {
		fmt.Fprintf(os.Stderr, "release %d is finalised: its key and the list of its records are destroyed. release report writes a report that says so\n", c.Number)
	}
	return err
}

type releaseVerifyCommand struct {
	Folder string `arg:"" type:"existingdir" help:"A folder that export wrote, or an unpacked download."`
}

func (c releaseVerifyCommand) Run() error {
	m, mismatches, err := manifest.Verify(os.DirFS(c.Folder))
	if err != nil {
		return fmt.Errorf("%s: %w", c.Folder, err)
	}
	for _, mismatch := range mismatches {
		fmt.Fprintf(os.Stderr, "%q %s\n", mismatch.Path, mismatch.Cause)
	}
	if len(mismatches) > 0 {
		return fmt.Errorf("the folder is not release %d as it was made", m.Release)
	}
	_, err = fmt.Printf("release %d is intact: %s\nSHA-256 of the checksum list, as on the report: %s\n", m.Release, count(len(m.Files), "file"), m.Digest())
	return err
}
