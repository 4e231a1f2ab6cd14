package format

import (
	"errors"
	"io"
	"iter"
	"path"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format/layout"
	"nanashi/internal/format/ssmix2"
	"nanashi/internal/record"
)

// SSMIX2 is the format of an SS-MIX2 standard storage, whose records are files.
const SSMIX2 = layout.SSMIX2

// ErrStorage refuses a storage, or a file of one, that is not read as such.
var ErrStorage = fault.Errorf("ssmix2-loose-file", "%w (SS-MIX2, whose paths hold IDs and dates): pass --format ssmix2 and the storage's root folder", ErrUnsupported)

// IsStorage reports whether the name of a format stands for SSMIX2.
func IsStorage(named string) bool {
	format, _ := Of("", named)
	return format == SSMIX2
}

// OpenStorage reads the files under the root of an SS-MIX2 storage. Unlike other
// errors, a RecordError of it names its file.
func OpenStorage(files iter.Seq[ssmix2.File], o Options) Reader {
	o.Format = HL7
	return ssmix2.NewReader(files, func(r io.Reader) (ssmix2.Messages, error) { return Open("", r, o) })
}

// IsZippedStorage reports whether a file is a zip with a storage in it.
func IsZippedStorage(name string, r io.Reader) bool {
	if !strings.EqualFold(path.Ext(name), ".zip") {
		return false
	}
	files, err := zippedFiles(r)
	if err != nil {
		return false
	}
	for file := range files {
		if ssmix2.IsName(path.Base(file.Path)) {
			return true
		}
	}
	return false
}

func openZippedStorage(r io.Reader, o Options) (Reader, error) {
	files, err := zippedFiles(r)
	if err != nil {
		return nil, err
	}
	return OpenStorage(files, o), nil
}

func zippedFiles(r io.Reader) (iter.Seq[ssmix2.File], error) {
	if file, ok := r.(interface {
		io.ReaderAt
		io.Seeker
	}); ok {
		if size, err := file.Seek(0, io.SeekEnd); err == nil {
			return ssmix2.Zip(io.NewSectionReader(file, 0, size))
		}
	}
	return nil, fault.Errorf("ssmix2-pipe", "an SS-MIX2 storage cannot be read from a pipe: name its root folder")
}

// WriteStorageFile writes the file that a record of a storage stands for.
// ssmix2.Paths says where it belongs.
func WriteStorageFile(w io.Writer, r record.Record) error {
	message, l, err := ssmix2.Message(r)
	if err != nil {
		return err
	}
	writer, err := NewWriter(w, l)
	if err != nil {
		return err
	}
	return errors.Join(writer.Write(message), writer.Close())
}
