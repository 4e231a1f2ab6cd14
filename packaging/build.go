package main

import (
	"debug/buildinfo"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const program = "./cmd/nanashi"

type target struct{ system, processor string }

// goTool runs the go command for the target, whatever the builder's own settings are.
func (t target) goTool(arguments ...string) ([]byte, error) {
	return command([]string{
		"GOOS=" + t.system, "GOARCH=" + t.processor, "GOAMD64=v1", "GOARM64=v8.0",
		"CGO_ENABLED=0", "GOWORK=off", "GOFLAGS=-trimpath",
	}, "go", arguments...)
}

// file is one entry of a package.
type file struct {
	name    string // With forward slashes.
	mode    fs.FileMode
	content []byte
}

// bundle is what a target's packages hold.
type bundle struct {
	target
	version   string    // As the program prints it, without the v.
	committed time.Time // The date of every file, so that a later build is the same.
	program   file
	licences  []file
	manual    []file
}

func (b bundle) files() []file { return slices.Concat([]file{b.program}, b.licences, b.manual) }

// build compiles the program in scratch and gathers its licences.
func build(t target, scratch string) (bundle, error) {
	name := "nanashi"
	if t.system == "windows" {
		name += ".exe"
	}
	path := filepath.Join(scratch, name)
	if _, err := t.goTool("build", "-buildvcs=true", "-ldflags=-s -w", "-o", path, program); err != nil {
		return bundle{}, err
	}
	version, committed, err := readStamp(path)
	if err != nil {
		return bundle{}, err
	}
	binary, err := os.ReadFile(path)
	if err != nil {
		return bundle{}, err
	}
	thirdParty, err := thirdPartyLicences(t)
	if err != nil {
		return bundle{}, err
	}
	own, err := readFiles("LICENSE", "NOTICE")
	licences := append(own, file{"THIRD-PARTY-LICENSES.txt", 0o644, thirdParty})
	return bundle{target: t, version: version, committed: committed, program: file{name, 0o755, binary}, licences: licences}, err
}

// unknownVersion is that of source without its git history, from which only a wheel is made.
const unknownVersion = "0.0.0+unknown"

// readStamp reads the version that Go derived from the tag or commit, and the commit's time.
func readStamp(binary string) (version string, committed time.Time, err error) {
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		return "", committed, err
	}
	version, stamped := strings.CutPrefix(info.Main.Version, "v")
	for _, setting := range info.Settings {
		if stamped && setting.Key == "vcs.time" {
			committed, err = time.Parse(time.RFC3339, setting.Value)
			return version, committed, err
		}
	}
	return unknownVersion, time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC), nil
}

// documents reads tracked files only, so that records left in examples are never shipped.
func documents() ([]file, error) {
	listed, err := command(nil, "git", "ls-files", "-z", "README*", "CHANGELOG.md", "docs", ":!docs/*.go", "examples")
	if err != nil {
		return nil, err
	}
	return readFiles(strings.Split(strings.TrimSuffix(string(listed), "\x00"), "\x00")...)
}

func readFiles(names ...string) ([]file, error) {
	var files []file
	for _, name := range names {
		content, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name, 0o644, content})
	}
	return files, nil
}
