package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"nanashi/internal/detect/tagger"
	"nanashi/internal/pipeline"
	"nanashi/internal/store"
	"nanashi/internal/workbench/project"
	"nanashi/internal/workbench/release"
)

// workspaceFlags are shared by the commands that use a workspace.
type workspaceFlags struct {
	Workspace string `env:"NANASHI_WORKSPACE" default:"nanashi-workspace" placeholder:"FOLDER" help:"The folder that holds projects and accounts. The default is ./nanashi-workspace."`
	Database  string `env:"NANASHI_DATABASE" placeholder:"URL" help:"Keep them in PostgreSQL instead: postgres://USER@HOST/NAME. Give a password in PGPASSWORD or ~/.pgpass."`
	KeyFile   string `env:"NANASHI_KEY_FILE" placeholder:"FILE" help:"A key file, made by key new, with which the workspace's folder and its backups are encrypted."`
}

// open opens a workspace that exists.
func (f workspaceFlags) open(ctx context.Context) (*store.Store, error) { return f.connect(ctx, false) }

// create opens the workspace, making it if need be.
func (f workspaceFlags) create(ctx context.Context) (*store.Store, error) {
	return f.connect(ctx, true)
}

func (f workspaceFlags) connect(ctx context.Context, create bool) (*store.Store, error) {
	if f.Database != "" && f.KeyFile != "" {
		return nil, errKeyWithDatabase("--key-file (NANASHI_KEY_FILE)")
	}
	if f.Database != "" {
		return store.Connect(ctx, f.Database, create, pipeline.Facts{})
	}
	key, err := f.storageKey()
	if err != nil {
		return nil, err
	}
	folder := store.Folder{Path: f.Workspace, Key: key}
	if create {
		return folder.Create(ctx, pipeline.Facts{})
	}
	return folder.Open(ctx, pipeline.Facts{})
}

func errKeyWithDatabase(flag string) error {
	return fmt.Errorf("%s does not encrypt PostgreSQL: leave it out with --database, and encrypt the database server's disks", flag)
}

// storageKey returns nil without --key-file.
func (f workspaceFlags) storageKey() (*store.Key, error) {
	return f.readStorageKey("--key-file", f.KeyFile)
}

// readStorageKey never repeats a path that names no file: it may be the key itself.
func (f workspaceFlags) readStorageKey(flag, path string) (*store.Key, error) {
	if path == "" {
		return nil, nil
	}
	key, err := parseFile(path, pipeline.ReadKey)
	if unread, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s names a key file, and this one cannot be read: %w", flag, unread.Err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	if _, err := os.Stat(f.Workspace); err == nil && release.CheckOutside(f.Workspace, path) != nil {
		return nil, fmt.Errorf("%s lies inside the workspace, where it protects nothing: keep it elsewhere", flag)
	}
	return store.NewKey(key.Secret, key.Fingerprint()), nil
}

// inWorkspace runs work on a workspace that exists, until it is done or interrupted.
func (f workspaceFlags) inWorkspace(work func(context.Context, *store.Store) error) error {
	ctx, stop := interruptible()
	defer stop()
	st, err := f.open(ctx)
	if err != nil {
		return err
	}
	return errors.Join(work(ctx, st), st.Close())
}

// projectFlags are shared by the commands that work on one project.
type projectFlags struct {
	workspaceFlags
	Project string `env:"NANASHI_PROJECT" placeholder:"NAME" help:"The project. It may be left out while the workspace has only one."`
}

// inProject runs work on the project until it is done or interrupted.
func (f projectFlags) inProject(work func(context.Context, *store.Store, store.Project) error) error {
	return f.inWorkspace(func(ctx context.Context, st *store.Store) error {
		p, err := f.findProject(ctx, st)
		if err != nil {
			return err
		}
		return work(ctx, st, p)
	})
}

func (f projectFlags) findProject(ctx context.Context, st *store.Store) (store.Project, error) {
	if f.Project != "" {
		return st.ProjectByName(ctx, store.Local, f.Project)
	}
	projects, err := st.Projects(ctx, store.Local)
	if err == nil && len(projects) == 1 {
		return projects[0], nil
	}
	return store.Project{}, cmp.Or(err, fmt.Errorf("the workspace has %s: pass --project NAME", count(len(projects), "project")))
}

// run gives a command what its Run asks for, from the command's own flags: a context that ends on
// Ctrl-C, the open workspace, the project, and the services on it.
func run(command *kong.Context) (err error) {
	flags := command.Selected().Target.Interface()
	var cleanups []func()
	defer func() {
		for _, cleanup := range slices.Backward(cleanups) {
			cleanup()
		}
	}()
	for _, provider := range []any{
		func() context.Context {
			ctx, stop := interruptible()
			cleanups = append(cleanups, stop)
			return ctx
		},
		func(ctx context.Context) (*store.Store, error) {
			st, failed := flags.(interface {
				open(context.Context) (*store.Store, error)
			}).open(ctx)
			if failed == nil {
				cleanups = append(cleanups, func() { err = errors.Join(err, st.Close()) })
			}
			return st, failed
		},
		func(ctx context.Context, st *store.Store) (store.Project, error) {
			return flags.(interface {
				findProject(context.Context, *store.Store) (store.Project, error)
			}).findProject(ctx, st)
		},
		func(st *store.Store) (*project.Cache, error) {
			if chosen, ok := flags.(interface{ loadModel() (*tagger.Model, error) }); ok {
				model, err := chosen.loadModel()
				return project.NewCache(st, model), err
			}
			return project.NewCache(st, nil), nil
		},
		release.New,
	} {
		if err := command.BindSingletonProvider(provider); err != nil {
			return err
		}
	}
	return command.Run()
}
