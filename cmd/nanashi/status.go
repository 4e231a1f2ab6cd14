package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"nanashi/internal/store"
	"nanashi/internal/workbench/review"
)

type statusCommand struct {
	workspaceFlags
	Project string `env:"NANASHI_PROJECT" placeholder:"NAME" help:"The project. The default is all of them."`
	JSON    bool   `name:"json" help:"Print JSON: an object for one project, and a list without --project."`
}

type projectStatus struct {
	store.Project
	Imports []store.Import `json:"imports"`
}

func (c statusCommand) Run(ctx context.Context, st *store.Store) error {
	all, err := c.statuses(ctx, st)
	switch {
	case err != nil:
		return err
	case c.JSON && c.Project != "":
		return json.NewEncoder(os.Stdout).Encode(all[0])
	case c.JSON:
		return json.NewEncoder(os.Stdout).Encode(all)
	case len(all) == 0:
		fmt.Println("the workspace has no project")
	}
	for _, status := range all {
		status.print()
	}
	return nil
}

func (c statusCommand) statuses(ctx context.Context, st *store.Store) (all []projectStatus, err error) {
	projects := make([]store.Project, 1)
	if c.Project == "" {
		projects, err = st.Projects(ctx, store.Local)
	} else {
		projects[0], err = st.ProjectByName(ctx, store.Local, c.Project)
	}
	all = make([]projectStatus, len(projects))
	for i := 0; i < len(all) && err == nil; i++ {
		all[i].Project = projects[i]
		all[i].Imports, err = st.Imports(ctx, store.Local, projects[i].ID)
	}
	return all, err
}

func (s projectStatus) print() {
	fmt.Println(describeProject(s.Project))
	for _, i := range s.Imports {
		fmt.Printf("  import %d, %s, %s, %s: %s\n", i.ID, time.UnixMilli(i.CreatedAt).Format("2006-01-02 15:04"), cmp.Or(i.User, "command line"), i.State, describeImport(i))
		if i.State == store.ImportInterrupted {
			fmt.Println("    run the same command again to go on")
		}
		for _, file := range i.Files {
			if file.Error != "" {
				fmt.Printf("    %q: %s\n", file.Name, file.Error)
			}
		}
	}
}

func describeProject(p store.Project) string {
	total := 0
	var parts []string
	for _, state := range []review.State{review.Detecting, review.Pending, review.Disputed, review.Escalated, review.Confirmed, review.Held, review.Automatic} {
		if n := p.Counts[state]; n > 0 {
			total, parts = total+n, append(parts, fmt.Sprint(n, " ", state))
		}
	}
	line := p.Name + ": " + count(total, "record")
	if total > 0 {
		line += " (" + strings.Join(parts, ", ") + ")"
	}
	return line
}

func describeImport(i store.Import) string {
	line := fmt.Sprintf("%s added from %s", count(i.Added, "record"), count(i.FileCount, "file"))
	if i.Present > 0 {
		line += fmt.Sprintf(", %d already present", i.Present)
	}
	if i.Changed > 0 {
		line += fmt.Sprintf(", %d changed under a known key and not taken", i.Changed)
	}
	return line
}
