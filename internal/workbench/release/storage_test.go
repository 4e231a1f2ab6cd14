package release_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"

	"nanashi/internal/format/ssmix2"
	"nanashi/internal/store"
	"nanashi/internal/workbench/ingest"
)

func TestAStorageIsExportedAsATree(t *testing.T) {
	f := newFixture(t, map[string]string{"note.txt": "経過良好。"})
	storage := []ingest.File{{Path: "root", Tree: ssmix2.Folder("../../../examples/ssmix2", nil)}}
	for range 2 { // The second import adds nothing.
		must(ingest.New(f.store).Import(t.Context(), store.Local, f.project, storage, ingest.Settings{Format: "ssmix2"}))
	}
	f.examine()
	written, summary := f.export(true)
	if len(written) != 5 || summary.Files != 5 {
		t.Fatalf("%d files, summary = %+v", len(written), summary)
	}
	delete(written, "note.txt")
	identifiers := regexp.MustCompile(`47120385|58203917|66120(4958|5377)|19610412|真壁|五十嵐|ツムギ|鵜飼`)
	for place, content := range written {
		message := must(japanese.ISO2022JP.NewDecoder().String(content))
		id, _, _ := strings.Cut(path.Base(place), "_")
		if !ssmix2.IsName(path.Base(place)) || !strings.HasPrefix(place, path.Join(id[:3], id[3:6], id)) || !strings.Contains(message, "PID|0001||"+id+"|") {
			t.Errorf("%s does not fit its message %q", place, message)
		}
		if found := identifiers.FindAllString(place+message, -1); found != nil {
			t.Errorf("%s leaves %v", place, found)
		}
	}
}

func TestAZippedStorageIsRecognisedOnImport(t *testing.T) {
	f, name := newFixture(t, nil), filepath.Join(t.TempDir(), "root.zip")
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	f.ok(errors.Join(archive.AddFS(os.DirFS("../../../examples/ssmix2")), archive.Close(), os.WriteFile(name, content.Bytes(), 0o600)))
	file := ingest.File{Path: "root.zip", Open: func() (io.ReadCloser, error) { return os.Open(name) }} //nolint:gosec // Our own file.
	must(ingest.New(f.store).Import(t.Context(), store.Local, f.project, []ingest.File{file}, ingest.Settings{}))
	f.examine()
	if written, _ := f.export(true); len(written) != 4 {
		t.Errorf("%d files", len(written))
	}
}
