package ssmix2

import (
	"archive/zip"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"nanashi/internal/fault"
)

// Limits of a zip file. A folder has none.
const (
	MaxZipFiles      = 1_000_000
	MaxUnzippedBytes = 4 << 30
)

// A File is one file under a storage's root.
type File struct {
	// Path is below the root, with slashes.
	Path string
	Open func() (io.ReadCloser, error)
	// Err is set instead of Open for a folder that cannot be listed, or a link.
	Err error
}

// Folder yields the files under root by name, holding one folder's list at a
// time. The folder except, which may be nil, is not entered.
func Folder(root string, except fs.FileInfo) iter.Seq[File] {
	return func(yield func(File) bool) {
		// The separator makes a root that is a link count as its folder.
		_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			below, _ := filepath.Rel(root, path) // It was joined to root.
			file := File{Path: filepath.ToSlash(below)}
			switch {
			case err != nil:
				file.Err = err
			case entry.IsDir():
				if except != nil {
					if info, err := entry.Info(); err == nil && os.SameFile(info, except) {
						return fs.SkipDir
					}
				}
				return nil
			case entry.Type().IsRegular():
				file.Open = func() (io.ReadCloser, error) { return os.Open(path) } //nolint:gosec // The user's own tree.
			default:
				file.Err = fault.Errorf("ssmix2-link", "not a regular file, and links are not followed")
			}
			if !yield(file) {
				return fs.SkipAll
			}
			return nil
		})
	}
}

// Zip yields the files of a zipped root.
func Zip(source *io.SectionReader) (iter.Seq[File], error) {
	archive, err := zip.NewReader(source, source.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // No name of the zip is ever written to.
		return nil, fault.Errorf("ssmix2-not-root", "--format ssmix2 takes the root folder of a storage, or a zip of it")
	}
	var total uint64
	for _, f := range archive.File {
		total += min(f.UncompressedSize64, MaxUnzippedBytes+1) // The zip reader holds each file to it.
	}
	if len(archive.File) > MaxZipFiles || total > MaxUnzippedBytes {
		return nil, fault.Errorf("ssmix2-zip-too-large", "the zip holds more than %d files or %d GB: unpack it and name the folder", MaxZipFiles, MaxUnzippedBytes>>30)
	}
	return func(yield func(File) bool) {
		for _, f := range archive.File {
			path := strings.ReplaceAll(f.Name, `\`, "/")
			if !strings.HasSuffix(path, "/") && !yield(File{Path: path, Open: f.Open}) {
				return
			}
		}
	}, nil
}
