package main

import (
	"fmt"
	"strings"

	"nanashi/internal/replace"
)

type tableCommand struct {
	List tableListCommand `cmd:"" help:"List the built-in tables."`
	Show tableShowCommand `cmd:"" help:"Print a built-in table, to copy and edit."`
}

type tableListCommand struct{}

func (tableListCommand) Run() error {
	_, err := fmt.Println(strings.Join(replace.Names(), "\n"))
	return err
}

type tableShowCommand struct {
	Name string `arg:"" help:"The table's name."`
}

func (c tableShowCommand) Run() error {
	source, ok := replace.Source(strings.ToLower(c.Name))
	if !ok {
		return fmt.Errorf("there is no table %q: the tables are %s", c.Name, strings.Join(replace.Names(), ", "))
	}
	_, err := fmt.Print(source)
	return err
}
