package main

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

func TestGoVersionsAreSpelledForPython(t *testing.T) {
	for version, want := range map[string]string{
		"0.0.0-20260402093000-012345678901+dirty": "0.0.0.dev20260402093000+g012345678901.dirty",
		"1.0.0-rc.1": "1.0.0rc1",
		"1.0.0-rc.1.0.20260403093000-abcdefabcdef": "1.0.0rc1.post0.dev20260403093000+gabcdefabcdef",
		"1.0.0":                               "1.0.0",
		"1.0.1-0.20260404093000-abcdefabcdef": "1.0.1.dev20260404093000+gabcdefabcdef",
		unknownVersion:                        "0.0.0+unknown",
		"1.0.0-nightly":                       "",
	} {
		if got, err := pythonVersion(version); got != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v", version, got, err)
		}
	}
}

func TestEveryTargetHasAWheel(t *testing.T) {
	for _, name := range allTargets {
		if system, processor, _ := strings.Cut(name, "/"); platformTags[target{system, processor}] == nil {
			t.Errorf("%s has no tag", name)
		}
	}
}

func TestAWheelHoldsTheProgramOnceAndNoData(t *testing.T) {
	settings, err := os.ReadFile("../pyproject.toml")
	if err != nil {
		t.Fatal(err)
	}
	source := fstest.MapFS{
		"pyproject.toml": {Data: settings}, "python/nanashi/__init__.py": {}, "python/nanashi/py.typed": {},
		"python/nanashi/notes.csv": {}, "python/nanashi/__pycache__/a.pyc": {}, "python/tests/test_a.py": {},
	}
	b := bundle{
		target: target{"windows", "arm64"}, version: "1.0.0", committed: time.Unix(1e9, 0),
		program: file{"nanashi.exe", 0o755, []byte("MZ")}, licences: []file{{"LICENSE", 0o644, nil}},
	}
	path, err := b.writeWheel(t.TempDir(), source)
	if err != nil || filepath.Base(path) != "nanashi-1.0.0-py3-none-win_arm64.whl" {
		t.Fatal(path, err)
	}
	wheel, err := zip.OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	defer wheel.Close() //nolint:errcheck // Only read.
	var names []string
	for _, f := range wheel.File {
		names = append(names, strings.TrimPrefix(f.Name, "nanashi-1.0.0"))
	}
	if !slices.Equal(names, []string{
		"nanashi/__init__.py", "nanashi/py.typed", ".data/scripts/nanashi.exe",
		".dist-info/licenses/LICENSE", ".dist-info/METADATA", ".dist-info/WHEEL", ".dist-info/RECORD",
	}) {
		t.Errorf("it holds %q", names)
	}
	metadata, err := fs.ReadFile(wheel, "nanashi-1.0.0.dist-info/METADATA")
	if !strings.Contains(string(metadata), "\nRequires-Dist: pyspark>=4; extra == \"spark\"\n") {
		t.Errorf("got %s, %v", metadata, err)
	}
}
