package main

import (
	"fmt"

	"nanashi/internal/workbench/release/manifest"
)

type versionCommand struct{}

func (versionCommand) Run() error {
	_, err := fmt.Println(version())
	return err
}

func version() string { return manifest.Program() }
