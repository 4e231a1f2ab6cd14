package pipeline

import (
	"bytes"
	"io/fs"
	"path/filepath"

	"nanashi/internal/format"
	"nanashi/internal/format/output"
	"nanashi/internal/format/ssmix2"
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

// A storageWriter writes the records of all storages as files of one tree.
type storageWriter struct {
	*writer
	// paths holds the subjects whose last record is still to come.
	paths map[int64]*ssmix2.Paths
	tally tally
}

// consume ends the run if a file cannot be written, as the rest would fail alike.
func (w *storageWriter) consume(row *row) error {
	if row.endOfFile {
		w.addToSummary(row.source, &w.tally)
		w.summary.Files, w.tally = w.summary.Records, tally{}
		return nil
	}
	w.replace(row, &w.tally)
	place, err := w.pathsOf(row).Claim(row.record)
	if err != nil {
		return err
	}
	var content bytes.Buffer
	if err := format.WriteStorageFile(&content, row.record); err != nil {
		return err
	}
	file, err := output.Create(filepath.Join(w.Path, filepath.FromSlash(place)), w.Force)
	if err != nil {
		return err
	}
	if _, err = content.WriteTo(file); err == nil {
		err = file.Commit()
	}
	if err != nil {
		file.Discard()
	}
	return err
}

func (w *storageWriter) pathsOf(row *row) *ssmix2.Paths {
	paths := w.paths[row.lastOfSubject]
	if paths == nil {
		paths = new(ssmix2.Paths)
	}
	if row.lastOfSubject == noEntry || row.lastOfSubject == row.entry.offset {
		delete(w.paths, row.lastOfSubject)
	} else {
		w.paths[row.lastOfSubject] = paths
	}
	return paths
}
