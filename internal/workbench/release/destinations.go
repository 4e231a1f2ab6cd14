package release

import (
	"archive/zip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"nanashi/internal/format/output"
)

// A Folder is a Destination on disk. A file appears only once it is whole.
type Folder struct {
	Path string
	// Force allows a folder that is not empty, and overwrites files in it.
	Force bool
	// Workspace is a folder that is never written to.
	Workspace string
}

// Expect checks every path before any is written.
func (f Folder) Expect(paths []string) error {
	guard := output.Guard{Overwrite: f.Force}
	if err := CheckOutside(f.Workspace, f.Path); err != nil {
		return err
	}
	if err := guard.CheckFolder(f.Path); err != nil {
		return err
	}
	if err := guard.CheckEmpty(f.Path); err != nil {
		return err
	}
	outside := map[string]bool{}
	for _, path := range paths {
		path = filepath.Join(f.Path, path)
		// A new file lies where its folder does, and following the links for each is slow.
		if _, missing := os.Lstat(path); missing == nil || !outside[filepath.Dir(path)] {
			if err := CheckOutside(f.Workspace, path); err != nil {
				return err
			}
			outside[filepath.Dir(path)] = missing != nil
		}
		if err := guard.CheckFile(path); err != nil {
			return err
		}
	}
	return nil
}

// Add writes one file.
func (f Folder) Add(path string, content func(io.Writer) error) error {
	return output.WriteFile(filepath.Join(f.Path, path), f.Force, content)
}

// CheckOutside refuses a path that is the workspace or lies in it. One in PostgreSQL has no folder.
func CheckOutside(workspace, path string) error {
	if _, err := os.Stat(workspace); err == nil && output.IsWithin(workspace, path) {
		return fmt.Errorf("%s is inside the workspace, which holds the original records: choose another output", path)
	}
	return nil
}

// A Download is a Destination that writes one stream: the only file, or a zip of several.
type Download struct {
	To io.Writer
	// Name is the name to save the stream under, once the export has begun.
	Name string

	archive *zip.Writer
	left    int
}

// zipTime is fixed, so that the same files give the same zip.
var zipTime = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// Expect chooses between the file and the zip.
func (d *Download) Expect(paths []string) error {
	d.Name, d.left = filepath.Base(paths[0]), len(paths)
	if len(paths) > 1 {
		d.Name, d.archive = "anonymized.zip", zip.NewWriter(d.To)
	}
	return nil
}

// Add writes one file. The zip is completed only after the last.
func (d *Download) Add(path string, content func(io.Writer) error) error {
	if d.archive == nil {
		return content(d.To)
	}
	entry, err := d.archive.CreateHeader(&zip.FileHeader{Name: filepath.ToSlash(path), Method: zip.Deflate, Modified: zipTime})
	if err != nil {
		return err
	}
	if err := content(entry); err != nil {
		return err
	}
	if d.left--; d.left > 0 {
		return nil
	}
	return d.archive.Close()
}
