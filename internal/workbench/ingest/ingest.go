// Package ingest reads files into a project.
//
// Each file is read twice: once to check all of it, so that one that fails late
// leaves nothing behind, and once to store it a batch at a time. A run that is
// broken off goes on from its last batch.
package ingest

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"time"

	"nanashi/internal/fault"
	"nanashi/internal/format/ssmix2"
	"nanashi/internal/store"
)

// A Service is safe for concurrent use.
type Service struct{ store *store.Store }

// New returns a Service.
func New(st *store.Store) *Service { return &Service{st} }

// A File is one file to import.
type File struct {
	// Path is below the imported folder, with slashes.
	Path string
	// Encoding, if set, outranks that of the Settings.
	Encoding string
	// Open is called more than once, and must give the same content each time.
	Open func() (io.ReadCloser, error)
	// Tree, if set, is read instead: the files of an SS-MIX2 storage.
	Tree iter.Seq[ssmix2.File]
}

// Import reads files into a project, or goes on where the same call was broken
// off. A file that cannot be read is left out and listed in the result; an error
// means that the whole import was refused or interrupted.
func (s *Service) Import(ctx context.Context, actor store.Actor, project int64, files []File, settings Settings) (store.Import, error) {
	given, choices, err := s.choices(ctx, actor, project, settings)
	if err != nil {
		return store.Import{}, err
	}
	if len(files) == 0 {
		return store.Import{}, fault.New(fault.Invalid, "no-files", "there is no file to read")
	}
	checks, err := checkFiles(ctx, files, given, choices)
	if err != nil {
		return store.Import{}, err
	}
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.Path
	}
	command := sha256.New()
	if err := json.NewEncoder(command).Encode([]any{names, given}); err != nil {
		return store.Import{}, err
	}
	var id int64
	if err := store.Persist(ctx, func() (err error) {
		id, err = s.store.BeginImport(ctx, actor, project, hex.EncodeToString(command.Sum(nil)), names, given)
		return err
	}); err != nil {
		return store.Import{}, err
	}
	var done store.Import
	err = store.Persist(ctx, func() (err error) {
		// The commit that ended the import may have gone through unanswered.
		if done, err = s.store.Import(ctx, actor, project, id); err != nil || done.State == store.ImportDone || done.State == store.ImportFailed {
			return err
		}
		if err := s.resume(ctx, project, id, files, checks); err != nil {
			return err
		}
		done, err = s.store.Import(ctx, actor, project, id)
		return err
	})
	return done, err
}

// resume stores the rest of an import. Only the database knows how far it has come.
func (s *Service) resume(ctx context.Context, project, id int64, files []File, checks []check) error {
	run, err := s.store.RunImport(ctx, project, id)
	if err != nil {
		return err
	}
	stop := s.keepAlive(ctx, run)
	err = s.storeFiles(ctx, run, files, checks)
	stop()
	if err != nil && !store.Unavailable(err) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		_ = s.store.InterruptImport(ctx, run) // Without it, the missing heartbeat tells.
	}
	return err
}

func (s *Service) keepAlive(ctx context.Context, run *store.ImportRun) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(store.Heartbeat):
				_ = s.store.KeepImportAlive(ctx, run) // The next batch meets the same error.
			}
		}
	}()
	return stop
}

// ReadUploads is the work of the job that ImportUploads starts.
func (s *Service) ReadUploads(ctx context.Context, job store.ReadJob) error {
	run, err := s.store.RunImport(ctx, job.Project, job.Import)
	if err == nil {
		err = s.readUploads(ctx, run)
	}
	if errors.Is(err, store.ErrImportOver) {
		return nil
	}
	return err
}

func (s *Service) readUploads(ctx context.Context, run *store.ImportRun) error {
	uploads, err := s.store.UploadsOf(ctx, run)
	if err != nil {
		return err
	}
	files, unpacker := make([]File, len(uploads)), s.unpacker(ctx, run.Choices)
	for i, upload := range uploads {
		files[i] = unpacker.file(upload)
	}
	checks, err := checkFiles(ctx, files, run.Given, run.Choices)
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Kind == fault.Invalid {
		// Nobody waits for this answer, so the refusal is listed with the files.
		checks = make([]check, len(files))
		for i := range checks {
			checks[i].err = refusal
		}
	} else if err != nil {
		return err
	}
	return s.storeFiles(ctx, run, files, checks)
}
