// Package archive reads a zip as the folder that unpacking it would give, and writes nothing to disk.
package archive

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format/layout"
	"nanashi/internal/format/ssmix2"
)

// The limits of a zip, with the zips in it.
const (
	MaxFiles = 100_000
	MaxBytes = 4 << 30
	// MaxInnerBytes bounds the zips within a zip, which are held in memory. They may hold no further zip.
	MaxInnerBytes = 64 << 20
)

// ErrStorage says that a zip holds an SS-MIX2 storage, which is read as one file.
var ErrStorage = errors.New("the zip holds an SS-MIX2 storage")

// ErrNames says that the names of a zip's files are not in the given encoding.
var ErrNames = fault.New(fault.Invalid, "zip-names", "the names of the files in the zip are in another encoding")

var (
	errDamaged   = fault.New(fault.Invalid, "zip-damaged", "the zip is damaged or incomplete: make it again")
	errEmpty     = fault.New(fault.Invalid, "zip-empty", "the zip holds no file to read")
	errPassword  = fault.New(fault.Invalid, "zip-password", "the zip has a password: unpack it first")
	errMethod    = fault.New(fault.Invalid, "zip-method", "the zip is compressed by a method that cannot be read: unpack it first")
	errLink      = fault.New(fault.Invalid, "zip-link", "it is a link, not a file")
	errTooDeep   = fault.New(fault.Invalid, "zip-too-deep", "it is a zip in a zip in a zip: unpack it first")
	errTooMany   = fault.New(fault.TooLarge, "zip-too-many", "the zip holds more than %d files: split it", MaxFiles)
	errTooLarge  = fault.New(fault.TooLarge, "zip-too-large", "the zip holds more than %d GiB: split it", MaxBytes>>30)
	errInnerSize = fault.New(fault.TooLarge, "zip-inner-too-large", "the zips within the zip have more than %d MiB: unpack the outer one first", MaxInnerBytes>>20)
)

// A Folder is what a zip holds.
type Folder struct {
	Files []File
	// Clutter counts the files of the system's own, which are not listed.
	Clutter int

	bytes, innerBytes uint64
}

// A File is one file of a Folder.
type File struct {
	// Path has slashes, and never leads out of the folder. It begins as the zip's own does, without the extension.
	Path string
	// Size is what it unpacks to.
	Size int64
	// Open may be called many times. It fails for a file that cannot be unpacked.
	Open func() (io.ReadCloser, error)
}

// IsZip reports whether a file is named as a zip.
func IsZip(name string) bool { return strings.EqualFold(path.Ext(name), ".zip") }

// IsClutter reports whether a path with slashes is, or lies in, something that a system or Office left behind.
func IsClutter(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), layout.IsClutter)
}

// Read lists the zip of that name. encoding is that of the names which the zip does not mark as UTF-8.
// Errors hold no name.
func Read(name string, source *io.SectionReader, encoding string) (*Folder, error) {
	var f Folder
	if err := f.add(name, source, encoding, false); err != nil {
		return nil, err
	}
	return &f, nil
}

func (f *Folder) add(name string, source *io.SectionReader, encoding string, inner bool) error {
	entries, err := list(source)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(entries, func(e *zip.File) bool { return ssmix2.IsName(e.Name[strings.LastIndexAny(e.Name, `/\`)+1:]) }) {
		return ErrStorage
	}
	paths, err := pathsOf(entries, encoding)
	if err != nil {
		return err
	}
	var files []int
	for i, entry := range entries {
		switch {
		case paths[i] == "" || entry.Mode().IsDir() && entry.UncompressedSize64 == 0:
		case IsClutter(paths[i]):
			f.Clutter++
		default:
			files = append(files, i)
			f.bytes += min(entry.UncompressedSize64, MaxBytes+1) // The zip reader holds each file to its size.
		}
	}
	switch {
	case len(files) == 0:
		return errEmpty
	case len(f.Files)+len(files) > MaxFiles:
		return errTooMany
	case f.bytes > MaxBytes:
		return errTooLarge
	case !slices.ContainsFunc(files, func(i int) bool { return !isEncrypted(entries[i]) }):
		return errPassword
	}
	// A zip is most often named after the one folder in it.
	root := strings.TrimSuffix(name, path.Ext(name))
	if own := path.Base(root) + "/"; !slices.ContainsFunc(files, func(i int) bool { return !strings.HasPrefix(paths[i], own) }) {
		root = path.Dir(root)
	} else if strings.Trim(path.Base(root), ".") == "" {
		root = name // "...zip" must not stand for the folder above.
	}
	for _, i := range files {
		file := File{path.Join(root, paths[i]), entries[i].FileInfo().Size(), func() (io.ReadCloser, error) { return open(entries[i]) }}
		switch {
		case !IsZip(file.Path):
			f.Files = append(f.Files, file)
		case inner:
			f.refuse(file, errTooDeep)
		default:
			if err := f.addInner(file, entries[i].UncompressedSize64, encoding); err != nil {
				return err
			}
		}
	}
	if len(f.Files) > MaxFiles {
		return errTooMany
	}
	return nil
}

// addInner lists a zip within the zip. One that cannot be read is listed itself, as a file that fails to open.
func (f *Folder) addInner(file File, size uint64, encoding string) error {
	if size > MaxInnerBytes-f.innerBytes {
		f.refuse(file, errInnerSize)
		return nil
	}
	f.innerBytes += size
	content, err := readAll(file)
	if err == nil {
		err = f.add(file.Path, content, encoding, true)
	}
	switch {
	case errors.Is(err, ErrStorage):
		f.Files = append(f.Files, File{file.Path, file.Size, func() (io.ReadCloser, error) { return Section(io.NewSectionReader(content, 0, content.Size())), nil }})
	case fault.Is(err, fault.Invalid):
		f.refuse(file, err)
	default:
		return err
	}
	return nil
}

func (f *Folder) refuse(file File, why error) {
	f.Files = append(f.Files, File{file.Path, 0, func() (io.ReadCloser, error) { return nil, why }})
}

func readAll(file File) (*io.SectionReader, error) {
	r, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close() //nolint:errcheck // Only read.
	content, err := io.ReadAll(r)
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))), err
}

// Section is like io.NopCloser, but keeps the random access that a zip or a workbook is read by.
func Section(r *io.SectionReader) io.ReadCloser { return section{r} }

type section struct{ *io.SectionReader }

func (section) Close() error { return nil }

// maxDirectoryBytes has room for the largest SS-MIX2 storage that is read from a zip.
const maxDirectoryBytes = 256 << 20

// list reads the zip's directory, all of which the library holds in memory.
func list(source *io.SectionReader) ([]*zip.File, error) {
	limited := &directoryLimit{ReaderAt: source, left: maxDirectoryBytes}
	r, err := zip.NewReader(limited, source.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // pathsOf makes them safe.
		return nil, worded(err)
	}
	limited.lifted = true
	return r.File, nil
}

type directoryLimit struct {
	io.ReaderAt
	left   int
	lifted bool
}

func (d *directoryLimit) ReadAt(p []byte, offset int64) (int, error) {
	if !d.lifted {
		if d.left -= len(p); d.left < 0 {
			return 0, errTooMany
		}
	}
	return d.ReaderAt.ReadAt(p, offset)
}

func isEncrypted(entry *zip.File) bool { return entry.Flags&1 != 0 }

func open(entry *zip.File) (io.ReadCloser, error) {
	switch {
	case isEncrypted(entry):
		return nil, errPassword
	case entry.Mode()&fs.ModeSymlink != 0:
		return nil, errLink
	}
	r, err := entry.Open()
	if err != nil {
		return nil, worded(err)
	}
	return unpacking{r}, nil
}

type unpacking struct{ io.ReadCloser }

func (u unpacking) Read(p []byte) (int, error) {
	n, err := u.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = worded(err)
	}
	return n, err
}

// worded leaves alone the errors that come from the source.
func worded(err error) error {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	switch {
	case errors.Is(err, zip.ErrAlgorithm):
		return errMethod
	case corrupt, errors.Is(err, zip.ErrFormat), errors.Is(err, zip.ErrChecksum), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return errDamaged
	}
	return err
}
