package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/replace"
	"nanashi/internal/store"
	"nanashi/internal/workbench/project"
)

type tableCommand struct {
	List tableListCommand `cmd:"" help:"List the tables."`
	Show tableShowCommand `cmd:"" help:"Print a table, to copy and edit."`
	Use  tableUseCommand  `cmd:"" help:"Switch a project to a table."`
}

type tableFlags struct {
	workspaceFlags
	Project string `placeholder:"NAME" help:"Include this project's own tables."`
}

func (f tableFlags) tables() (tables []store.Table, err error) {
	if f.Project == "" {
		return project.BuiltinTables(), nil
	}
	err = projectFlags(f).inProject(func(ctx context.Context, st *store.Store, p store.Project) error {
		tables, err = (project.Tables{Store: st}).List(ctx, store.Local, p.ID)
		return err
	})
	return tables, err
}

func tableNames(tables []store.Table) (names []string) {
	for _, table := range tables {
		names = append(names, table.Name)
	}
	return names
}

type tableListCommand struct{ tableFlags }

func (c tableListCommand) Run() error {
	tables, err := c.tables()
	if err == nil {
		_, err = fmt.Println(strings.Join(tableNames(tables), "\n"))
	}
	return err
}

type tableShowCommand struct {
	Name string `arg:"" help:"The table's name."`
	tableFlags
}

func (c tableShowCommand) Run() error {
	tables, err := c.tables()
	if err != nil {
		return err
	}
	for _, table := range slices.Backward(tables) { // The project's own come last, and win.
		if table.Name == c.Name || table.Builtin && strings.EqualFold(table.Name, c.Name) {
			_, err := fmt.Print(table.Source)
			return err
		}
	}
	return fmt.Errorf("there is no table %q: the tables are %s", c.Name, strings.Join(tableNames(tables), ", "))
}

type tableUseCommand struct {
	Table string `arg:"" name:"name|file" help:"One that table list names, or a TOML file."`
	projectFlags
}

func (c tableUseCommand) Run(ctx context.Context, st *store.Store, p store.Project) error {
	return switchTable(ctx, st, p.ID, c.Table)
}

// switchTable saves a file's table in the project, under the file's name.
func switchTable(ctx context.Context, st *store.Store, projectID int64, given string) error {
	if given == "" {
		return nil
	}
	tables, err := (project.Tables{Store: st}).List(ctx, store.Local, projectID)
	if err != nil {
		return err
	}
	name := given
	if _, builtin := replace.Source(strings.ToLower(name)); builtin {
		if !slices.Contains(tableNames(tables), name) {
			name = strings.ToLower(name)
		}
	} else if _, err := os.Stat(given); err == nil {
		source, err := readTableFile(given)
		if err != nil {
			return err
		}
		name = filepath.Base(given)
		if _, err := (project.Tables{Store: st}).Save(ctx, store.Local, projectID, name, source); err != nil {
			return fmt.Errorf("%s: %w", given, err)
		}
	}
	err = (project.Tables{Store: st}).Use(ctx, store.Local, projectID, name)
	if fault.Is(err, fault.NotFound) {
		return fmt.Errorf("the table %s is neither a file, a table of the project nor one of %s", name, strings.Join(replace.Names(), ", "))
	}
	return err
}
