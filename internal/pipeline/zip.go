package pipeline

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nanashi/internal/format"
	"nanashi/internal/format/archive"
	"nanashi/internal/format/charset"
)

// addFile lists a file, or those in it if it is a zip. alone says that nothing else was named,
// so that the zip is the root of the output, as a folder would be.
func (in *inputs) addFile(s *source, alone bool) {
	if s.err != nil || !archive.IsZip(s.path) || !s.info.Mode().IsRegular() || in.seen[absolute(s.path)] ||
		slices.Contains([]string{format.SSMIX2, format.XLSX, format.DOCX}, in.format) {
		in.add(s)
		return
	}
	folder, err := in.unzip(s)
	if err != nil {
		if s.err = err; errors.Is(err, archive.ErrStorage) {
			s.err = nil // It is read as one file, or refused as one.
		}
		in.add(s)
		return
	}
	in.seen[absolute(s.path)] = true
	in.folders, in.skipped = append(in.folders, s.info), in.skipped+folder.Clutter
	for _, file := range folder.Files {
		names := strings.Split(file.Path, "/") // The first stands for the zip.
		entry := &source{path: filepath.Join(s.path, filepath.Join(names[1:]...)), place: slices.Concat(s.place[:len(s.place)-1], names), zipped: &file}
		if alone {
			entry.place = names[1:]
		}
		entry.err = entry.checkNoSecret()
		in.sources = append(in.sources, entry)
	}
}

// unzip takes names that are valid UTF-8 as such, since macOS does not mark them.
func (in *inputs) unzip(s *source) (*archive.Folder, error) {
	name, content := filepath.Base(s.path), io.NewSectionReader(reopened(s.path), 0, s.info.Size())
	folder, err := archive.Read(name, content, charset.UTF8)
	if errors.Is(err, archive.ErrNames) && in.encoding != "" {
		folder, err = archive.Read(name, content, in.encoding)
	}
	if errors.Is(err, archive.ErrNames) {
		err = fmt.Errorf("%w: pass --encoding cp932 if both they and the files are Japanese Windows', or unpack it first", err)
	}
	return folder, err
}

// reopened reads the file at a path without keeping it open, since a folder may hold more zips than a process may have files.
type reopened string

func (path reopened) ReadAt(p []byte, offset int64) (int, error) {
	file, err := os.Open(string(path))
	if err != nil {
		return 0, err
	}
	defer file.Close() //nolint:errcheck // Only read.
	return file.ReadAt(p, offset)
}

// openFile opens a source that is a file, on disk or in a zip.
func (s *source) openFile() (io.ReadCloser, error) {
	if s.zipped != nil {
		return s.zipped.Open()
	}
	return os.Open(s.path)
}

// A countingFile counts what is read of a file that is read out of order.
type countingFile struct {
	*os.File
	input *countingReader
}

func (c countingFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := c.File.ReadAt(p, offset)
	c.input.count += int64(n)
	return n, err
}
