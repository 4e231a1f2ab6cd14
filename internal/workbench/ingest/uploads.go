package ingest

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format"
	"nanashi/internal/format/archive"
	"nanashi/internal/format/charset"
	"nanashi/internal/pipeline"
	"nanashi/internal/store"
)

// An Order says which uploads to read, and how. A zip stands for the files in it.
type Order struct {
	Uploads []int64      `json:"uploads" maxItems:"100000"`
	Files   []FileChoice `json:"files,omitempty" doc:"The files that are read in another encoding, or not at all."`
	Settings
}

// A FileID names an upload, or a file in one that is a zip.
type FileID struct {
	Upload int64 `json:"upload"`
	Entry  int   `json:"entry,omitempty" minimum:"0" doc:"The file's number in the zip, from 1."`
}

// A FileChoice sets one file apart from the Settings.
type FileChoice struct {
	FileID
	Encoding string `json:"encoding,omitempty" doc:"For a zip itself, that of the names in it."`
	LeaveOut bool   `json:"leaveOut,omitempty"`
}

// ImportUploads starts an import that a job reads.
func (s *Service) ImportUploads(ctx context.Context, actor store.Actor, project int64, order Order) (store.Import, error) {
	given, choices, err := s.choices(ctx, actor, project, order.Settings)
	if err != nil {
		return store.Import{}, err
	}
	uploads, err := s.store.Uploads(ctx, actor, project, order.Uploads)
	if err != nil {
		return store.Import{}, err
	}
	files, _, err := s.unpacker(ctx, choices).list(uploads, order.Files)
	if err != nil {
		return store.Import{}, err
	}
	id, err := s.store.ImportUploads(ctx, actor, project, order.Uploads, files, given)
	if err != nil {
		return store.Import{}, err
	}
	return s.store.Import(ctx, actor, project, id)
}

// An unpacker finds and opens the files of uploads. It keeps one zip open, and is not safe for concurrent use.
type unpacker struct {
	ctx     context.Context
	store   *store.Store
	choices store.Choices

	// folder and err are what came of reading the upload last.
	last   int64
	folder *archive.Folder
	err    error
}

func (s *Service) unpacker(ctx context.Context, choices store.Choices) *unpacker {
	return &unpacker{ctx: ctx, store: s.store, choices: choices}
}

// unzip returns no folder for an upload that is read as one file.
func (u *unpacker) unzip(f store.UploadedFile) (*archive.Folder, error) {
	named, _ := format.Of("", u.choices.Format) // It has been parsed before.
	if !archive.IsZip(f.Upload.Name) || slices.Contains([]string{format.SSMIX2, format.XLSX, format.DOCX}, named) {
		return nil, nil
	}
	if u.last != f.Upload.ID {
		u.last = f.Upload.ID
		if u.folder, u.err = archive.Read(f.Upload.Name, u.store.OpenUpload(u.ctx, f.Upload), f.NamesEncoding); errors.Is(u.err, archive.ErrStorage) {
			u.err = nil
		}
	}
	return u.folder, u.err
}

// list returns the files to read, and counts the clutter that came with them.
// A zip that cannot be read is listed itself, as a file that fails to open.
func (u *unpacker) list(uploads []store.Upload, choices []FileChoice) (files []store.UploadedFile, clutter int, err error) {
	chosen := make(map[FileID]FileChoice, len(choices))
	for _, choice := range choices {
		if choice.Encoding != "" {
			if choice.Encoding, err = charset.Canonical(choice.Encoding); err != nil {
				return nil, 0, FileFault(err)
			}
		}
		chosen[choice.FileID] = choice
	}
	for _, upload := range uploads {
		own := chosen[FileID{Upload: upload.ID}]
		if _, below, inFolder := strings.Cut(upload.Name, "/"); inFolder && archive.IsClutter(below) {
			clutter++
			continue
		} else if own.LeaveOut {
			continue
		}
		whole := store.UploadedFile{Upload: upload, Name: upload.Name, Encoding: own.Encoding, NamesEncoding: cmp.Or(own.Encoding, u.choices.Encoding)}
		folder, err := u.unzip(whole)
		if _, worded := errors.AsType[*fault.Error](err); err != nil && !worded {
			return nil, 0, err
		} else if folder == nil {
			files = append(files, whole)
			continue
		}
		clutter += folder.Clutter
		for i, file := range folder.Files {
			if choice := chosen[FileID{upload.ID, i + 1}]; !choice.LeaveOut {
				files = append(files, store.UploadedFile{Upload: upload, Entry: i + 1, Name: file.Path, Encoding: choice.Encoding, NamesEncoding: whole.NamesEncoding})
			}
		}
		if len(files) > archive.MaxFiles {
			return nil, 0, fault.New(fault.TooLarge, "import-too-many-files", "an import may have %d files: import them in parts", archive.MaxFiles)
		}
	}
	return files, clutter, nil
}

func (u *unpacker) file(f store.UploadedFile) File {
	return File{Path: f.Name, Encoding: f.Encoding, Open: func() (io.ReadCloser, error) {
		folder, err := u.unzip(f)
		switch {
		case err != nil:
			return nil, err
		case folder == nil:
			whole := u.store.OpenUpload(u.ctx, f.Upload)
			return archive.Section(whole), checkNoSecret(io.NewSectionReader(whole, 0, whole.Size()))
		case f.Entry < 1 || f.Entry > len(folder.Files):
			return nil, errNoSuchFile
		}
		open := folder.Files[f.Entry-1].Open
		start, err := open()
		if err != nil {
			return nil, err
		}
		defer start.Close() //nolint:errcheck // Only read.
		if err := checkNoSecret(start); err != nil {
			return nil, err
		}
		return open()
	}}
}

// checkNoSecret keeps out what may lie in one folder with the records.
func checkNoSecret(file io.Reader) error {
	if pipeline.CheckNoSecret(file) != nil {
		return fault.New(fault.Invalid, "secret-as-records", "a mapping or a key file is never imported: keep it apart from the records")
	}
	return nil
}

var errNoSuchFile = fault.New(fault.NotFound, "no-such-entry", "the upload has no such file")
