package main

import (
	"context"

	"nanashi/internal/store"
)

// workspaceFlags are shared by the commands that use a workspace.
type workspaceFlags struct {
	Workspace string `env:"NANASHI_WORKSPACE" default:"nanashi-workspace" placeholder:"FOLDER" help:"The folder that holds projects and accounts. The default is ./nanashi-workspace."`
}

// open opens a workspace that exists.
func (f workspaceFlags) open(ctx context.Context) (*store.Store, error) {
	return store.Open(ctx, f.Workspace)
}

// create opens the workspace, making it if need be.
func (f workspaceFlags) create(ctx context.Context) (*store.Store, error) {
	return store.Create(ctx, f.Workspace)
}

// projectFlags are shared by the commands that work on one project.
type projectFlags struct {
	workspaceFlags
	Project string `env:"NANASHI_PROJECT" placeholder:"NAME" help:"The project. It may be left out while the workspace has only one."`
}
