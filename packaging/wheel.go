package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// platformTags say where pip may install a wheel. The Linux program needs no C library, and Go needs macOS 12.
var platformTags = map[target][]string{
	{"linux", "amd64"}:   {"manylinux_2_17_x86_64", "musllinux_1_1_x86_64"},
	{"linux", "arm64"}:   {"manylinux_2_17_aarch64", "musllinux_1_1_aarch64"},
	{"darwin", "amd64"}:  {"macosx_12_0_x86_64"},
	{"darwin", "arm64"}:  {"macosx_12_0_arm64"},
	{"windows", "amd64"}: {"win_amd64"},
	{"windows", "arm64"}: {"win_arm64"},
}

// writeWheel packs the Python package with the program, and returns the wheel's path.
// See https://packaging.python.org/en/latest/specifications/binary-distribution-format/.
func (b bundle) writeWheel(out string, source fs.FS) (string, error) {
	version, err := pythonVersion(b.version)
	if err != nil {
		return "", err
	}
	files, err := pythonModules(source)
	if err != nil {
		return "", err
	}
	metadata, err := wheelMetadata(source, version)
	if err != nil {
		return "", err
	}
	name := "nanashi-" + version
	info := name + ".dist-info/"
	// The installer puts this folder's files on the path, so the command starts without Python.
	files = append(files, file{name + ".data/scripts/" + b.program.name, b.program.mode, b.program.content})
	for _, licence := range b.licences {
		files = append(files, file{info + "licenses/" + licence.name, licence.mode, licence.content})
		metadata = fmt.Appendf(metadata, "License-File: %s\n", licence.name)
	}
	about := []byte("Wheel-Version: 1.0\nGenerator: nanashi\nRoot-Is-Purelib: false\n")
	for _, tag := range platformTags[b.target] {
		about = fmt.Appendf(about, "Tag: py3-none-%s\n", tag)
	}
	files = append(files, file{info + "METADATA", 0o644, metadata}, file{info + "WHEEL", 0o644, about})
	files = append(files, recordOf(files, info+"RECORD"))

	var wheel bytes.Buffer
	if err := writeZip(&wheel, "", files, b.committed); err != nil {
		return "", err
	}
	written := filepath.Join(out, fmt.Sprintf("%s-py3-none-%s.whl", name, strings.Join(platformTags[b.target], ".")))
	return written, os.WriteFile(written, wheel.Bytes(), 0o644)
}

// pythonModules takes code only, so that data left among it is never shipped.
func pythonModules(source fs.FS) (files []file, err error) {
	err = fs.WalkDir(source, "python/nanashi", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".py" && entry.Name() != "py.typed" {
			return err
		}
		content, err := fs.ReadFile(source, name)
		files = append(files, file{strings.TrimPrefix(name, "python/"), 0o644, content})
		return err
	})
	return files, err
}

// recordOf lists the files with their checksums, and itself without.
func recordOf(files []file, name string) file {
	var list []byte
	for _, f := range files {
		sum := sha256.Sum256(f.content)
		list = fmt.Appendf(list, "%s,sha256=%s,%d\n", f.name, base64.RawURLEncoding.EncodeToString(sum[:]), len(f.content))
	}
	return file{name, 0o644, fmt.Appendf(list, "%s,,\n", name)}
}

// wheelMetadata is the [project] of pyproject.toml, as a wheel states it.
func wheelMetadata(source fs.FS, version string) ([]byte, error) {
	settings, err := fs.ReadFile(source, "pyproject.toml")
	if err != nil {
		return nil, err
	}
	var read struct {
		BuildSystem map[string]any `toml:"build-system"`
		Tool        map[string]any
		Project     struct {
			Name, Description     string
			Dynamic, Dependencies []string
			Python                string              `toml:"requires-python"`
			Extras                map[string][]string `toml:"optional-dependencies"`
		}
	}
	if err := toml.NewDecoder(bytes.NewReader(settings)).DisallowUnknownFields().Decode(&read); err != nil {
		return nil, fmt.Errorf("pyproject.toml: %w", err)
	}
	p := read.Project
	metadata := fmt.Appendf(nil, "Metadata-Version: 2.4\nName: %s\nVersion: %s\nSummary: %s\nRequires-Python: %s\n", p.Name, version, p.Description, p.Python)
	for _, needed := range p.Dependencies {
		metadata = fmt.Appendf(metadata, "Requires-Dist: %s\n", needed)
	}
	for _, extra := range slices.Sorted(maps.Keys(p.Extras)) {
		metadata = fmt.Appendf(metadata, "Provides-Extra: %s\n", extra)
		for _, needed := range p.Extras[extra] {
			metadata = fmt.Appendf(metadata, "Requires-Dist: %s; extra == %q\n", needed, extra)
		}
	}
	return metadata, nil
}

// goVersion matches a tag, or the version that Go gives a commit after it.
var goVersion = regexp.MustCompile(`^(\d+\.\d+\.\d+)(?:-(alpha|beta|rc)\.?(\d+))?(?:[-.](?:0\.)?(\d{14})-([0-9a-f]{12}))?(?:\+(\w+))?$`)

// pythonVersion keeps the order of Go's versions in Python's spelling (PEP 440).
func pythonVersion(version string) (string, error) {
	parts := goVersion.FindStringSubmatch(version)
	if parts == nil {
		return "", fmt.Errorf("the version %s has no spelling in Python: tag as v1.2.3 or v1.2.3-rc.1", version)
	}
	spelled, stage, number, committed, commit, state := parts[1], parts[2], parts[3], parts[4], parts[5], parts[6]
	spelled += map[string]string{"alpha": "a", "beta": "b", "rc": "rc"}[stage] + number
	var local []string
	if committed != "" {
		if stage != "" {
			spelled += ".post0"
		}
		spelled, local = spelled+".dev"+committed, []string{"g" + commit}
	}
	if state != "" {
		local = append(local, state)
	}
	return strings.TrimSuffix(spelled+"+"+strings.Join(local, "."), "+"), nil
}
