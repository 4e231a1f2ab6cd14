package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const preamble = `Third-party software in nanashi

NOTICE, beside this file, covers the model's weights and the corpora behind them.
The modules below are unmodified. "go mod download MODULE@VERSION" fetches the
source of each, including those under the Mozilla Public License.
`

// These are inside modules whose licence files do not name them.
const (
	sqliteNotice = `SQLite (https://sqlite.org), as translated to Go in
github.com/ncruces/go-sqlite3-wasm, is in the public domain.
`
	pdfiumNotice = `github.com/klippa-app/go-pdfium holds PDFium (https://pdfium.googlesource.com/pdfium),
compiled to WebAssembly with Emscripten. It is based in part on the work of the
FreeType Team and of the Independent JPEG Group. The terms of PDFium, and of the
libraries that it is built with, follow.
`
	phoneNotice = `github.com/nyaruka/phonenumbers is a port of Google's libphonenumber and holds
its metadata. Copyright The Libphonenumber Authors, under the Apache License,
Version 2.0, whose text is in LICENSE beside this file.
`
)

// pdfiumTerms has verbatim copies, since go-pdfium ships none. They are from chrome://credits of
// Chromium 156, and for Emscripten, HarfBuzz, libjpeg, musl and OpenJPEG from Debian 12's packages.
// Compare the list with PDFium's third_party folder when go-pdfium is upgraded.
const pdfiumTerms = "packaging/pdfium"

var (
	licenceName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying)([-_][\w-]+)?(\.(txt|md|rst))?$`)
	noticeName  = regexp.MustCompile(`(?i)^(notice|patents|copyright)(\.(txt|md|rst))?$`)
)

// linked is what "go list" says of a package.
type linked struct {
	Dir, Root string
	Module    *struct {
		Path, Version, Dir string
		Main               bool
	}
}

// component is a module, or Go itself, with the folders of it that are linked.
type component struct {
	root    string
	folders []string
}

// thirdPartyLicences gathers the terms of all that is linked into the target's program.
func thirdPartyLicences(t target) ([]byte, error) {
	components, err := linkedComponents(t)
	if err != nil {
		return nil, err
	}
	text := bytes.NewBufferString(preamble)
	section := func(title, terms string) {
		rule := strings.Repeat("=", 78)
		fmt.Fprintf(text, "\n%s\n%s\n%s\n\n%s", rule, title, rule, terms)
	}
	for _, name := range slices.Sorted(maps.Keys(components)) {
		terms, err := components[name].terms()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		section(name, terms)
	}
	section("PDFium", pdfiumNotice)
	files, err := os.ReadDir(pdfiumTerms)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		terms, err := os.ReadFile(filepath.Join(pdfiumTerms, file.Name()))
		if err != nil {
			return nil, err
		}
		section("In pdfium.wasm: "+strings.TrimSuffix(file.Name(), ".txt"), string(terms))
	}
	preact, err := os.ReadFile("web/dist/preact-license")
	section("Preact", string(preact))
	section("SQLite", sqliteNotice)
	section("libphonenumber", phoneNotice)
	return text.Bytes(), err
}

func linkedComponents(t target) (map[string]component, error) {
	listed, err := t.goTool("list", "-deps", "-json=Dir,Root,Module", program)
	if err != nil {
		return nil, err
	}
	components := map[string]component{}
	for decoder := json.NewDecoder(bytes.NewReader(listed)); decoder.More(); {
		var p linked
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		name, root := "The Go runtime and standard library", p.Root
		if p.Module != nil {
			if p.Module.Main {
				continue
			}
			name, root = p.Module.Path+"@"+p.Module.Version, p.Module.Dir
		}
		components[name] = component{root, append(components[name].folders, p.Dir)}
	}
	return components, nil
}

// terms joins the licences and notices in the linked folders and those above them,
// since a module may keep borrowed code under a licence of its own.
func (c component) terms() (string, error) {
	folders := map[string]bool{c.root: true}
	for _, folder := range c.folders {
		for ; len(folder) > len(c.root); folder = filepath.Dir(folder) {
			folders[folder] = true
		}
	}
	var texts []string
	licensed := false
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return "", err
		}
		for _, entry := range entries {
			isLicence := licenceName.MatchString(entry.Name())
			if entry.IsDir() || !isLicence && !noticeName.MatchString(entry.Name()) {
				continue
			}
			content, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return "", err
			}
			licensed = licensed || isLicence
			if text := strings.Trim(string(content), "\r\n") + "\n"; !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
	}
	if !licensed {
		return "", fmt.Errorf("no licence file in %s", c.root)
	}
	return strings.Join(texts, "\n----\n\n"), nil
}
