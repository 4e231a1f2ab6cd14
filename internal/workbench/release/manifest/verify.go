package manifest

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"nanashi/internal/format/layout"
)

// A Mismatch is a file that is not as the manifest says.
type Mismatch struct {
	Path string
	// Cause is Missing, Changed or Unlisted.
	Cause string
}

// The causes of a mismatch.
const (
	Missing  = "is missing"
	Changed  = "differs from its checksum"
	Unlisted = "is not part of the release"
)

// Verify compares a folder with the manifest in it. A file that the manifest does
// not list is a mismatch too, since it would be handed over with the rest.
func Verify(folder fs.FS) (*Manifest, []Mismatch, error) {
	m, err := read(folder)
	if err != nil {
		return nil, nil, err
	}
	unseen := map[string]string{SumsName: m.Digest()}
	for _, f := range m.Files {
		unseen[f.Path] = f.SHA256
	}
	var mismatches []Mismatch
	// Only what the walk meets is opened, so a manifest cannot point outside its folder.
	err = fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		want, listed := unseen[path]
		switch {
		case err != nil:
			return err
		case listed && entry.Type().IsRegular():
			delete(unseen, path)
			got, err := sumOf(folder, path)
			if got != want {
				mismatches = append(mismatches, Mismatch{path, Changed})
			}
			return err
		case !entry.IsDir() && !isHarmless(path, entry.Name()):
			mismatches = append(mismatches, Mismatch{path, Unlisted})
		}
		return nil
	})
	for _, f := range append(m.Files, File{Path: SumsName}) {
		if _, missing := unseen[f.Path]; missing {
			mismatches = append(mismatches, Mismatch{f.Path, Missing})
		}
	}
	return m, mismatches, err
}

// isHarmless is true of the papers, and of what a file manager leaves in a folder that it shows.
func isHarmless(path, name string) bool {
	return path == JSONName || path == ReportName || layout.IsFolderNote(name)
}

func read(folder fs.FS) (*Manifest, error) {
	content, err := fs.ReadFile(folder, JSONName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s in it: it is not a release, or one that was not written to its end", JSONName)
	} else if err != nil {
		return nil, err
	}
	var m Manifest
	err = json.Unmarshal(content, &m)
	switch {
	case m.Version > Version:
		return nil, fmt.Errorf("%s is of version %d, and this nanashi knows %d: upgrade nanashi", JSONName, m.Version, Version)
	case err != nil || m.Version == 0 || len(m.Files) == 0:
		return nil, fmt.Errorf("%s is damaged", JSONName)
	}
	return &m, nil
}

func sumOf(folder fs.FS, path string) (string, error) {
	file, err := folder.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close() //nolint:errcheck // Only read.
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return hex.EncodeToString(sum.Sum(nil)), err
}
