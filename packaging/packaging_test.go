package main

import (
	"archive/zip"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

// module makes a module of files that each hold their own name, with the folder a/b linked.
func module(t *testing.T, names ...string) component {
	files := fstest.MapFS{"a/b/b.go": {}}
	for _, name := range names {
		files[name] = &fstest.MapFile{Data: []byte(name)}
	}
	root := t.TempDir()
	if err := os.CopyFS(root, files); err != nil {
		t.Fatal(err)
	}
	return component{root, []string{filepath.Join(root, "a", "b")}}
}

func TestTermsAreThoseOfLinkedFolders(t *testing.T) {
	got, err := module(t, "LICENSE.md", "NOTICE", "a/License.txt", "a/b/notice.go", "unused/LICENSE").terms()
	if want := "LICENSE.md\n\n----\n\nNOTICE\n\n----\n\na/License.txt\n"; err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestModuleWithoutLicenceIsRefused(t *testing.T) {
	if _, err := module(t, "NOTICE", "license.go", "unused/LICENSE").terms(); err == nil {
		t.Error("a module without a licence passed")
	}
}

func TestLicencesCoverWhatIsEmbedded(t *testing.T) {
	t.Chdir("..")
	text, err := thirdPartyLicences(target{"linux", "amd64"})
	if err != nil {
		t.Fatal(err)
	}
	for want, linked := range map[string]bool{
		"The Go Authors": true, "ICOT Free Software": true, "Jason Miller": true, "Mozilla Public License Version 2.0": true,
		"github.com/ncruces/go-sqlite3-wasm/": true, "github.com/chromedp/": false,
		"Copyright 2014 The PDFium Authors": true, "The FreeType Project LICENSE": true, "Maxim Shemanarev": true, "Thomas G. Lane": true,
		"Universite catholique de Louvain": true, "Marti Maria Saguer": true, "UNICODE LICENSE V3": true, "Emscripten authors": true,
	} {
		if strings.Contains(string(text), want) != linked {
			t.Errorf("%q should be present: %t", want, linked)
		}
	}
}

func TestWindowsGetsAZip(t *testing.T) {
	b := bundle{
		target: target{"windows", "arm64"}, version: "1.0.0", committed: time.Unix(1e9, 0),
		program: file{"nanashi.exe", 0o755, nil}, manual: []file{{"docs/a.md", 0o644, []byte("text")}},
	}
	path, err := b.writeArchive(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close() //nolint:errcheck // Only read.
	if got, err := fs.ReadFile(archive, "nanashi_1.0.0_windows_arm64/docs/a.md"); string(got) != "text" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestDpkgOrdersVersionsAsGoDoes(t *testing.T) {
	if _, err := exec.LookPath("dpkg"); err != nil {
		t.Skip("needs dpkg")
	}
	rising := []string{
		"0.0.0-20260401093000-ffffffffffff", "0.0.0-20260402093000-000000000000+dirty",
		"1.0.0-rc.1", "1.0.0-rc.1.0.20260403093000-abcdefabcdef", "1.0.0", "1.0.1-0.20260404093000-abcdefabcdef", "1.0.1",
	}
	for i, later := range rising[1:] {
		if err := exec.Command("dpkg", "--compare-versions", debianVersion(rising[i]), "lt", debianVersion(later)).Run(); err != nil {
			t.Errorf("%s is not before %s: %v", rising[i], later, err)
		}
	}
}
