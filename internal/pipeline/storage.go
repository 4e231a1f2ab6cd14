package pipeline

import (
	"cmp"
	"io"
	"io/fs"
	"path/filepath"

	"nanashi/internal/format"
	"nanashi/internal/format/output"
	"nanashi/internal/format/ssmix2"
	"nanashi/internal/record"
)

// addFolder lists a folder that was named. An SS-MIX2 storage is one source,
// however many files it has. Unless it is declared, all of the folder is refused,
// since the index and the documents beside it would pass for ordinary files.
func (in *inputs) addFolder(path string, info fs.FileInfo, place []string, output fs.FileInfo) {
	whole := &source{path: path, place: []string{filepath.Base(absolute(path))}}
	if in.storages {
		whole.tree = ssmix2.Folder(path, output)
		in.folders = append(in.folders, info)
		in.add(whole)
		return
	}
	before := len(in.sources)
	if in.walk(path, info, place, output); in.metStorage {
		whole.err = format.ErrStorage
		in.sources, in.metStorage = in.sources[:before], false
		in.add(whole)
	}
}

// size is what progress is measured against: a file's bytes, or a tree's files.
func (s *source) size() (size int64) {
	if s.tree != nil {
		for range s.tree {
			size++
		}
	} else if s.zipped != nil {
		size = s.zipped.Size
	} else if s.info != nil {
		size = s.info.Size()
	}
	return size
}

// openTree counts the files as they are read.
func (r *run) openTree(s *source, input *countingReader) format.Reader {
	return format.OpenStorage(func(yield func(ssmix2.File) bool) {
		for file := range s.tree {
			if input.count++; !yield(file) {
				return
			}
		}
	}, r.formatOptions())
}

// writeStorageFile writes the records of all storages as files of one tree.
func (r *run) writeStorageFile(row *row, outputs []record.Output) error {
	subject := row.record.Subject
	paths := cmp.Or(r.storagePaths[subject], new(ssmix2.Paths))
	if r.storagePaths[subject] = paths; row.last {
		delete(r.storagePaths, subject)
	}
	row.record.Put(outputs)
	place, err := paths.Claim(row.record)
	if err != nil {
		return err
	}
	return output.WriteFile(filepath.Join(r.Path, filepath.FromSlash(place)), r.Force, func(w io.Writer) error { return format.WriteStorageFile(w, row.record) })
}
