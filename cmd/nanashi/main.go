// Command nanashi anonymizes Japanese and English free text.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"nanashi/internal/format/output"
	"nanashi/internal/workbench/release/manifest"
)

// commands is the command line. Each command has a file of its own.
type commands struct {
	Anonymize anonymizeCommand `cmd:"" group:"Without a review:" help:"Replace the identifiers in files, folders or standard input."`
	Reveal    revealCommand    `cmd:"" group:"Without a review:" help:"Put the originals back, by the mapping of anonymize."`
	Open      openCommand      `cmd:"" group:"Without a review:" help:"Anonymize one document in the browser, with no account or workspace."`
	Detect    detectCommand    `cmd:"" group:"Without a review:" help:"List identifiers and protected terms as JSON Lines."`
	Table     tableCommand     `cmd:"" group:"Without a review:" help:"List and print replacement tables."`
	Key       keyCommand       `cmd:"" group:"Without a review:" help:"Make a key, to link the output of several runs or to encrypt a workspace."`
	Eval      evalCommand      `cmd:"" group:"Without a review:" help:"Measure detection against labelled documents."`
	Train     trainCommand     `cmd:"" group:"Without a review:" help:"Adapt the built-in model to a site's labelled documents."`

	Demo   demoCommand   `cmd:"" group:"Review:" help:"Try the review workbench on fictional records."`
	Serve  serveCommand  `cmd:"" group:"Review:" help:"Serve the review workbench and its API."`
	Import importCommand `cmd:"" group:"Review:" help:"Read files and folders into a project, for review."`
	Status statusCommand `cmd:"" group:"Review:" help:"Show how far projects and their imports have come."`
	Dict   dictCommand   `cmd:"" group:"Review:" help:"List and change a project's dictionaries."`
	Model  modelCommand  `cmd:"" group:"Review:" help:"List, train and switch the versions of a project's model."`

	Export  exportCommand  `cmd:"" group:"Release:" help:"Write a project's confirmed records in their source format."`
	Sweep   sweepCommand   `cmd:"" group:"Release:" help:"List, mask and clear the known identifiers that an export would leave readable."`
	Rare    rareCommand    `cmd:"" group:"Release:" help:"Find the terms that single someone out, and decide on them."`
	Groups  groupsCommand  `cmd:"" group:"Release:" help:"Generalise and suppress until k subjects share each combination of values."`
	Release releaseCommand `cmd:"" group:"Release:" help:"List, repeat, finalise and verify the releases that export made."`
	Erase   eraseCommand   `cmd:"" group:"Release:" help:"Remove subjects or a whole project, also from the database's files."`

	User    userCommand    `cmd:"" group:"Administration:" help:"Manage the accounts of a workspace."`
	Token   tokenCommand   `cmd:"" group:"Administration:" help:"Make, list and revoke API tokens."`
	Audit   auditCommand   `cmd:"" group:"Administration:" help:"Search, export and verify the audit log."`
	Backup  backupCommand  `cmd:"" group:"Administration:" help:"Copy a workspace into one file, also while it is being served."`
	Restore restoreCommand `cmd:"" group:"Administration:" help:"Make a new workspace from a backup, with the same key, another or none."`
	Move    moveCommand    `cmd:"" group:"Administration:" help:"Move a workspace from its folder into an empty PostgreSQL database."`
	Worker  workerCommand  `cmd:"" group:"Administration:" help:"Take jobs from a workspace, beside its servers."`
	Jobs    jobsCommand    `cmd:"" group:"Administration:" help:"List the background jobs, and retry those that failed."`
	Health  healthCommand  `cmd:"" group:"Administration:" help:"Ask a server or worker whether it is ready."`
	Version versionCommand `cmd:"" group:"Administration:" help:"Print the version."`

	Pipe        pipeCommand      `cmd:"" hidden:"" help:"Answer the calls of the Python package."`
	VersionFlag kong.VersionFlag `name:"version" hidden:""`
}

const exitInterrupted = 130

// tuneCollector spares a short command the collections during which the dictionary and model
// load. From the first one on it is stricter than Go, which would let the heap double.
func tuneCollector() {
	const firstAt, percent = 176 << 20, 40
	debug.SetGCPercent(-1)
	limit := debug.SetMemoryLimit(firstAt)
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}, struct{}{})
}

var parserOptions = []kong.Option{
	kong.Name("nanashi"),
	kong.Description("Anonymize Japanese and English free text."),
	kong.Vars{"version": version(), "rateLimit": strconv.Itoa(defaultRateLimit)},
	kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
}

func main() {
	if os.Getenv("GOGC") == "" {
		tuneCollector()
	}
	forgetEmptyVariables()
	opsFlags{LogLevel: slog.LevelWarn}.startLog()
	if len(os.Args) == 1 {
		os.Args = append(os.Args, "--help")
	}
	command := kong.Parse(new(commands), parserOptions...)
	output.RemoveUnfinished()
	err := run(command)
	output.Finish()
	switch {
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "nanashi: interrupted")
		os.Exit(exitInterrupted)
	case err != nil:
		fmt.Fprintln(os.Stderr, "nanashi:", err)
		os.Exit(1)
	}
}

// forgetEmptyVariables lets NANASHI_JOBS= mean the default, as scripts expect.
func forgetEmptyVariables() {
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); value == "" && strings.HasPrefix(name, "NANASHI_") {
			_ = os.Unsetenv(name)
		}
	}
}

type versionCommand struct{}

func (versionCommand) Run() error {
	_, err := fmt.Println(version())
	return err
}

func version() string { return manifest.Program() }
