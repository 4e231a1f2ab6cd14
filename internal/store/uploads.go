package store

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/riverqueue/river"

	"nanashi/internal/fault"
)

const (
	// MaxUploadBytes bounds one uploaded file.
	MaxUploadBytes = 4 << 30
	uploadChunk    = 1 << 20
	// An upload that no import has taken is deleted after uploadLife.
	uploadLife = 6 * time.Hour
)

// An Upload is a file that waits in the database to be imported.
type Upload struct {
	ID, Size int64
	Name     string
}

// AddUpload stores a file a chunk at a time.
func (s *Store) AddUpload(ctx context.Context, a Actor, project int64, name string, content io.Reader) (id int64, err error) {
	err = s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		return t.row(`INSERT INTO uploads (project_id, name, created_at) VALUES ($1, $2, $3) RETURNING id`, project, name, t.now).scan(&id)
	})
	if err != nil {
		return 0, err
	}
	if err := s.fillUpload(ctx, id, content); err != nil {
		return 0, errors.Join(err, s.DeleteUpload(context.WithoutCancel(ctx), Local, project, id))
	}
	return id, nil
}

func (s *Store) fillUpload(ctx context.Context, id int64, content io.Reader) error {
	for size := int64(0); ; {
		// Unlike io.ReadFull, this tells a connection that broke from a short last chunk.
		chunk, err := io.ReadAll(io.LimitReader(content, uploadChunk))
		if err != nil {
			return fault.New(fault.Invalid, "upload-broken", "the upload was broken off")
		}
		if len(chunk) == 0 {
			return s.writeUnlocked(ctx, func(t *tx) error { return t.exec(`UPDATE uploads SET size = $2 WHERE id = $1`, id, size) })
		}
		number := size / uploadChunk
		if size += int64(len(chunk)); size > MaxUploadBytes {
			return fault.New(fault.TooLarge, "too-large.upload", "the file is larger than the limit of %d GiB: split it, or use nanashi import", MaxUploadBytes>>30)
		}
		if err := s.writeUnlocked(ctx, func(t *tx) error {
			return t.exec(`INSERT INTO upload_chunks (upload_id, number, data) VALUES ($1, $2, $3)`, id, number, chunk)
		}); err != nil {
			return err
		}
	}
}

// DeleteUpload removes an upload that no import has taken.
func (s *Store) DeleteUpload(ctx context.Context, a Actor, project, id int64) error {
	return s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		return t.row(`DELETE FROM uploads WHERE id = $1 AND project_id = $2 AND import_id IS NULL RETURNING id`, id, project).scan(&id)
	})
}

// DeleteAbandonedUploads removes those that have waited too long for an import.
func (s *Store) DeleteAbandonedUploads(ctx context.Context) error {
	return s.writeUnlocked(ctx, func(t *tx) error {
		return t.exec(`DELETE FROM uploads WHERE import_id IS NULL AND created_at < $1`, t.now-uploadLife.Milliseconds())
	})
}

func uploadColumns(u *Upload) []any { return []any{&u.ID, &u.Size, &u.Name} }

// Uploads returns complete uploads, in the given order.
func (s *Store) Uploads(ctx context.Context, a Actor, project int64, ids []int64) ([]Upload, error) {
	return valueAs(ctx, s, a, project, Manager, func(t *tx) ([]Upload, error) { return t.uploads(project, ids) })
}

// ShowUploads returns uploads whose first records the actor is about to see.
func (s *Store) ShowUploads(ctx context.Context, a Actor, project int64, ids []int64) (uploads []Upload, err error) {
	if uploads, err = s.Uploads(ctx, a, project, ids); err != nil {
		return nil, err
	}
	return uploads, s.writeAs(ctx, a, project, Manager, func(t *tx) error { return t.audit(a, "preview-upload", project, 0, "") })
}

func (t *tx) uploads(project int64, ids []int64) ([]Upload, error) {
	found := map[int64]Upload{}
	if err := each(t, uploadColumns, func(u Upload) error { found[u.ID] = u; return nil },
		`SELECT id, size, name FROM uploads WHERE project_id = $1 AND size IS NOT NULL`, project); err != nil {
		return nil, err
	}
	uploads := make([]Upload, len(ids))
	for i, id := range ids {
		if uploads[i] = found[id]; uploads[i].ID == 0 {
			return nil, errUploadGone
		}
	}
	return uploads, nil
}

var errUploadGone = fault.New(fault.NotFound, "upload-gone", "an upload has been imported or deleted, as each is after %d hours", int(uploadLife.Hours()))

// An UploadedFile is an upload, or a file in one that is a zip.
type UploadedFile struct {
	Upload Upload
	// Entry is the file's number in the zip, from 1, where the names have NamesEncoding.
	Entry         int
	NamesEncoding string
	Name          string
	// Encoding is empty for that of the import.
	Encoding string
}

// ImportUploads starts an import of files, together with the job that reads them. It takes over the uploads that they came in.
func (s *Store) ImportUploads(ctx context.Context, a Actor, project int64, uploads []int64, files []UploadedFile, c Choices) (id int64, err error) {
	rows := given{columns: "number, name, upload_id, entry, encoding, names_encoding"}
	for number, f := range files {
		rows.add(number, f.Name, f.Upload.ID, f.Entry, f.Encoding, f.NamesEncoding)
	}
	err = s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		if len(files) == 0 {
			return fault.New(fault.Invalid, "no-files", "there is no file to read")
		}
		if id, err = t.createImport(a, project, "", nil, c); err != nil {
			return err
		}
		taken, err := t.idsGiven(givenKeys(uploads), `UPDATE uploads SET import_id = $2
			WHERE id IN (SELECT given_key FROM given) AND project_id = $1 AND size IS NOT NULL AND import_id IS NULL RETURNING id`, project, id)
		if err != nil || len(taken) < len(uploads) {
			return cmp.Or(err, errUploadGone)
		}
		t.execGiven(rows, `INSERT INTO import_files (import_id, `+rows.columns+`) SELECT CAST($1 AS BIGINT), `+rows.columns+` FROM given`, id)
		return t.enqueue(ReadJob{project, id}, river.InsertOpts{Queue: ReadQueue})
	})
	return id, err
}

// UploadsOf lists the files of an import of uploads, in order.
func (s *Store) UploadsOf(ctx context.Context, run *ImportRun) ([]UploadedFile, error) {
	return value(ctx, s, func(t *tx) ([]UploadedFile, error) {
		return list(t, func(f *UploadedFile) []any {
			return append(uploadColumns(&f.Upload), &f.Entry, &f.NamesEncoding, &f.Name, &f.Encoding)
		}, `SELECT u.id, u.size, u.name, f.entry, f.names_encoding, f.name, f.encoding
			FROM import_files f JOIN uploads u ON u.id = f.upload_id WHERE f.import_id = $1 ORDER BY f.number`, run.Import)
	})
}

// OpenUpload reads an upload with one chunk in memory. It is not safe for concurrent use.
func (s *Store) OpenUpload(ctx context.Context, u Upload) *io.SectionReader {
	return io.NewSectionReader(&uploadReader{ctx: ctx, store: s, upload: u, number: -1}, 0, u.Size)
}

type uploadReader struct {
	ctx    context.Context
	store  *Store
	upload Upload
	number int64
	chunk  []byte
}

func (r *uploadReader) load(number int64) error {
	return r.store.read(r.ctx, func(t *tx) error {
		return t.row(`SELECT data FROM upload_chunks WHERE upload_id = $1 AND number = $2`, r.upload.ID, number).scan(&r.chunk)
	})
}

// ReadAt leaves the bounds to the section reader around it.
func (r *uploadReader) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		at := offset + int64(n)
		if number := at / uploadChunk; number != r.number {
			// A format would take a database that is away for a damaged file.
			if err := Persist(r.ctx, func() error { return r.load(number) }); err != nil {
				return n, err
			}
			r.number = number
		}
		n += copy(p[n:], r.chunk[at%uploadChunk:])
	}
	return n, nil
}
