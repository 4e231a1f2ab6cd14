package pipeline

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"nanashi/internal/detect"
	"nanashi/internal/format"
	"nanashi/internal/format/archive"
	"nanashi/internal/format/charset"
	"nanashi/internal/format/layout"
	"nanashi/internal/format/ssmix2"
	"nanashi/internal/record"
	"nanashi/internal/replace"
	"nanashi/internal/replace/mapping"
)

// stdinName stands for standard input in messages.
const stdinName = "stdin"

// A source is one input file, standard input, or an SS-MIX2 storage.
type source struct {
	path  string
	stdin bool
	info  fs.FileInfo
	// zipped is set for a file in a zip, which has no info.
	zipped *archive.File
	// tree is set for the root folder of a storage.
	tree iter.Seq[ssmix2.File]
	// place is the file's folders and name below the output folder, before they
	// are anonymized, and target is the path that it is written to.
	place  []string
	target string
	// err is why the file is left out.
	err error
	// bad lists the records that are left out of a file that is not.
	bad []*format.RecordError

	layout format.Layout
	// reasons says why each column got its treatment.
	reasons map[columnKey]string
	// start and end bound the file's entries in the spool.
	start, end int64
	// records is set for what is no file.
	records []record.Record
	// known is what is sought in the headings, while they are written.
	known *detect.Known
}

// inputs is what a list of paths stands for.
type inputs struct {
	sources []*source
	folders []fs.FileInfo
	// skipped counts the hidden and lock files met in folders.
	skipped int
	seen    map[string]bool
	// format and encoding are those that were named, if any.
	format, encoding string
	// storages says that the paths are SS-MIX2 storages, and metStorage that a
	// walk has met one although they are not.
	storages, metStorage bool
	// inMemory says that the only source has its records.
	inMemory bool
}

// findInputs lists the files of paths in order, and those of a folder by name.
// The folder outputPath, if it lies among them, is not entered.
func findInputs(paths []string, outputPath, namedFormat, encoding string) *inputs {
	in := &inputs{seen: map[string]bool{}, storages: format.IsStorage(namedFormat), encoding: encoding}
	in.format, _ = format.Of("", namedFormat) // Reading will say if it is unknown.
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	outputInfo, _ := os.Stat(outputPath)
	for _, path := range paths {
		if path == "-" {
			in.add(&source{path: stdinName, stdin: true, place: []string{stdinName + ".txt"}})
			continue
		}
		info, err := os.Stat(path)
		place := []string{filepath.Base(absolute(path))}
		switch {
		case err != nil || !info.IsDir():
			in.addFile(&source{path: path, info: info, place: place, err: err}, len(paths) == 1)
		case len(paths) == 1:
			in.addFolder(path, info, nil, outputInfo)
		default:
			in.addFolder(path, info, place, outputInfo)
		}
	}
	return in
}

// A File is one of the files that a list of paths stands for.
type File struct {
	// Path is where it is, and Place is its folders and name below the folder that was named.
	Path  string
	Place []string
	// Err is why it cannot be read.
	Err error
	// Tree is set for the root folder of an SS-MIX2 storage.
	Tree iter.Seq[ssmix2.File]
	// Open opens a file, which may be in a zip.
	Open func() (io.ReadCloser, error)
}

// FindFiles lists the files that a run over paths would read, and counts the
// hidden and lock files that it would skip. The folder except is not entered.
func FindFiles(paths []string, except, namedFormat, encoding string) (files []File, skipped int) {
	in := findInputs(paths, except, namedFormat, encoding)
	for _, s := range in.sources {
		files = append(files, File{s.path, s.place, s.err, s.tree, s.openFile})
	}
	return files, in.skipped
}

func (in *inputs) walk(folder string, info fs.FileInfo, place []string, output fs.FileInfo) {
	in.folders = append(in.folders, info)
	entries, err := os.ReadDir(folder)
	if err != nil {
		in.add(&source{path: folder, place: place, err: err})
		return
	}
	for _, entry := range entries {
		if in.metStorage = in.metStorage || ssmix2.IsName(entry.Name()); in.metStorage {
			return
		}
		if layout.IsClutter(entry.Name()) {
			in.skipped++
			continue
		}
		s := &source{path: filepath.Join(folder, entry.Name()), place: append(slices.Clip(place), entry.Name())}
		s.info, s.err = os.Stat(s.path)
		switch {
		case s.err != nil, s.info.Mode().IsRegular():
		case output != nil && os.SameFile(s.info, output):
			continue
		case entry.IsDir():
			in.walk(s.path, s.info, s.place, output)
			continue
		case s.info.IsDir():
			s.err = errors.New("a link to a folder is not followed: name it on the command line")
		default:
			s.err = errors.New("not a regular file")
		}
		in.addFile(s, false)
	}
}

// add lists a file once, however often the paths lead to it.
func (in *inputs) add(s *source) {
	key := "-"
	if !s.stdin {
		key = absolute(s.path)
	}
	if !in.seen[key] {
		if s.err == nil {
			s.err = s.checkNoSecret()
		}
		in.seen[key] = true
		in.sources = append(in.sources, s)
	}
}

// checkNoSecret goes by content, so that it knows a copy of a key or a mapping, and one that this run does not use.
func (s *source) checkNoSecret() error {
	if s.zipped == nil && (s.info == nil || !s.info.Mode().IsRegular()) {
		return nil
	}
	file, err := s.openFile()
	if err != nil {
		return nil //nolint:nilerr // Reading it will say why.
	}
	defer file.Close() //nolint:errcheck // Only read.
	return CheckNoSecret(file)
}

// CheckNoSecret reads the start of a file, and refuses a mapping or a key file.
func CheckNoSecret(file io.Reader) error {
	start, _ := io.ReadAll(io.LimitReader(file, replace.MaxKeyFile+1))
	return checkNoSecret(start)
}

// ErrSecret is wrapped by the refusal of a mapping or a key file.
var ErrSecret = errors.New("is never read as input: keep it apart from the records")

func checkNoSecret(start []byte) error {
	if mapping.Opens(start) {
		return fmt.Errorf("a mapping %w", ErrSecret)
	}
	if _, err := ReadKey(bytes.NewReader(start)); len(start) <= replace.MaxKeyFile && !errors.Is(err, replace.ErrNoKey) {
		return fmt.Errorf("a key file %w", ErrSecret)
	}
	return nil
}

// ReadKey reads a key file, which an editor may have saved as UTF-16.
func ReadKey(file io.Reader) (replace.Key, error) {
	decoded, err := charset.NewReader(io.LimitReader(file, 2*replace.MaxKeyFile+4), charset.UTF8)
	if err != nil {
		return replace.Key{}, replace.ErrNoKey
	}
	content, err := io.ReadAll(decoded)
	if err != nil {
		return replace.Key{}, replace.ErrNoKey
	}
	return replace.ParseKey(content)
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}
