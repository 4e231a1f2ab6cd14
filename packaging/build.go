package main

import (
	"debug/buildinfo"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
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
	files     []file
}

// build compiles the program in scratch and gathers what goes with it.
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
	licences, err := thirdPartyLicences(t)
	if err != nil {
		return bundle{}, err
	}
	manual, err := documents()
	files := append([]file{{name, 0o755, binary}, {"THIRD-PARTY-LICENSES.txt", 0o644, licences}}, manual...)
	return bundle{t, version, committed, files}, err
}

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
	return "", committed, errors.New("the program got no version from git: build in an ordinary clone")
}

// documents reads tracked files only, so that records left in examples are never shipped.
func documents() ([]file, error) {
	listed, err := command(nil, "git", "ls-files", "-z", "README*", "CHANGELOG.md", "LICENSE", "NOTICE", "docs", ":!docs/*.go", "examples")
	if err != nil {
		return nil, err
	}
	var files []file
	for name := range strings.SplitSeq(strings.TrimSuffix(string(listed), "\x00"), "\x00") {
		content, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name, 0o644, content})
	}
	return files, nil
}
