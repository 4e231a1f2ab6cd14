package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// nfpm is run by version, which keeps its dependencies out of go.mod.
const nfpm = "github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.48.0"

// writeDeb lays the files out in scratch, where nfpm.yaml looks for them, and returns the package's path.
func (b bundle) writeDeb(out, scratch string) (string, error) {
	for _, f := range slices.Concat(b.licences, b.manual) { // The program was compiled into scratch.
		path := filepath.Join(scratch, "doc", f.name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return "", err
		}
		if err := os.WriteFile(path, f.content, f.mode); err != nil {
			return "", err
		}
	}
	version := debianVersion(b.version)
	path := filepath.Join(out, fmt.Sprintf("nanashi_%s_%s.deb", version, b.processor))
	_, err := command([]string{
		"CGO_ENABLED=0", "SCRATCH=" + filepath.ToSlash(scratch), "VERSION=" + version, "PROCESSOR=" + b.processor,
		fmt.Sprint("SOURCE_DATE_EPOCH=", b.committed.Unix()),
	}, "go", "run", nfpm, "package", "--config", "packaging/deb/nfpm.yaml", "--target", path)
	return path, err
}

// debianVersion keeps the order of Go's versions, in which 1.0.0-rc.1 comes before 1.0.0.
// A hyphen would begin a Debian revision.
func debianVersion(version string) string {
	return strings.ReplaceAll(strings.Replace(version, "-", "~", 1), "-", ".")
}
