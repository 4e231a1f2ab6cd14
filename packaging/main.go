// Command packaging builds the archives, Python wheels and Debian packages, with their
// checksums. Run it from the root of a clone:
//
//	go run ./packaging [-out FOLDER] [-deb=false] [-only-wheel] [SYSTEM/PROCESSOR ...]
//
// One commit and one version of Go always give the same bytes.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var allTargets = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

func main() {
	out := flag.String("out", "dist", "the `folder` to write to")
	deb := flag.Bool("deb", true, "also build a .deb for each Linux target")
	onlyWheel := flag.Bool("only-wheel", false, "build nothing but each target's wheel, as pip asks")
	flag.Usage = func() {
		fmt.Fprintf(os.Stderr, "Usage: go run ./packaging [flags] [TARGET ...]\nThe default is every target: %s\n", strings.Join(allTargets, " "))
		flag.PrintDefaults()
	}
	flag.Parse()
	names := flag.Args()
	if len(names) == 0 {
		names = allTargets
	}
	if err := run(names, *out, *deb, *onlyWheel); err != nil {
		fmt.Fprintln(os.Stderr, "packaging:", err)
		os.Exit(1)
	}
}

func run(names []string, out string, deb, onlyWheel bool) error {
	for _, name := range names {
		if !slices.Contains(allTargets, name) {
			return fmt.Errorf("%s is not a target: choose from %s, after any flags", name, strings.Join(allTargets, " "))
		}
	}
	if _, err := os.Stat("go.mod"); err != nil {
		return errors.New("run this from the root of a git clone, whose commit gives the version")
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var made []string
	for _, name := range names {
		system, processor, _ := strings.Cut(name, "/")
		paths, err := pack(target{system, processor}, out, deb && system == "linux", onlyWheel)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		fmt.Println(strings.Join(paths, "\n"))
		made = append(made, paths...)
	}
	if onlyWheel {
		return nil
	}
	return writeChecksums(filepath.Join(out, "SHA256SUMS"), made)
}

// pack builds one target's packages and returns their paths.
func pack(t target, out string, deb, onlyWheel bool) (paths []string, err error) {
	scratch, err := os.MkdirTemp("", "nanashi-packaging-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	b, err := build(t, scratch)
	if err != nil {
		return nil, err
	}
	if b.version == unknownVersion && !onlyWheel {
		return nil, errors.New("the program got no version from git: build in an ordinary clone")
	}
	wheel, err := b.writeWheel(out, os.DirFS("."))
	if err != nil || onlyWheel {
		return []string{wheel}, err
	}
	if b.manual, err = documents(); err != nil {
		return nil, err
	}
	archive, err := b.writeArchive(out)
	if err != nil || !deb {
		return []string{wheel, archive}, err
	}
	debian, err := b.writeDeb(out, scratch)
	return []string{wheel, archive, debian}, err
}

// writeChecksums writes the format that sha256sum --check reads.
func writeChecksums(list string, paths []string) error {
	var sums []byte
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(content), filepath.Base(path))
	}
	return os.WriteFile(list, sums, 0o644)
}

// command runs a program with extra variables and returns what it printed.
func command(variables []string, name string, arguments ...string) ([]byte, error) {
	c := exec.Command(name, arguments...)
	c.Env, c.Stderr = append(os.Environ(), variables...), os.Stderr
	printed, err := c.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", name, arguments[0], err)
	}
	return printed, nil
}
