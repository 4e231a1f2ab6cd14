package pipeline

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"nanashi/internal/format"
	"nanashi/internal/format/output"
	"nanashi/internal/format/ssmix2"
	"nanashi/internal/replace"
)

// A Scope says how far equal identifiers get equal replacements.
type Scope string

// The scopes. The empty one is PerSubject.
const (
	PerRecord  Scope = "record"
	PerSubject Scope = "subject"
	PerRun     Scope = "run"
)

// Output says how to replace and where to write.
type Output struct {
	Table *replace.Table
	// Key links the output to that of other runs. Without it, the run has a key of its own.
	Key   *replace.Key
	Scope Scope
	// Path is a file for one input file, and a folder otherwise or if it is one
	// already. Without it, or with "-", one input file goes to Stdout.
	Path   string
	Stdout io.Writer
	Force  bool
	// Spare lists files other than the input that must not be overwritten.
	Spare []string
}

// A writer replaces and writes the rows of the second pass.
type writer struct {
	*run
	Output
	guard    output.Guard
	toFolder bool
	tokens   replace.Tokens
	runScope *replace.Scope
	// subjectScopes holds the subjects whose last record is still to come.
	subjectScopes map[int64]*replace.Scope
	summary       Summary
	// file is the one being written, if any.
	file *openFile
}

// Anonymize writes a copy of each input in which the identifiers are replaced.
// A file that cannot be read or written is left out and listed in the summary;
// an error means that the whole run was refused or broken off.
func Anonymize(ctx context.Context, in Input, out Output) (Summary, error) {
	if out.Path == "-" {
		out.Path = ""
	}
	key := replace.NewKey(replace.Numbered)
	if out.Key != nil {
		if err := out.Table.Standard().CheckKey(); err != nil {
			return Summary{}, err
		}
		key = *out.Key
	}
	w := &writer{run: &run{Input: in, inputs: findInputs(in.Paths, out.Path, in.Format), open: format.Open}, Output: out, tokens: replace.NewKeyedTokens(key)}
	w.runScope, w.subjectScopes = w.Table.NewScope(w.tokens), map[int64]*replace.Scope{}
	defer w.finish()
	defer w.discardFile()
	if err := w.checkDestination(); err != nil {
		return Summary{}, err
	}
	if err := w.start(ctx); err != nil {
		return Summary{}, err
	}
	if err := w.gatherReal(ctx); err != nil {
		return Summary{}, err
	}
	consume := w.consume
	if w.storages {
		consume = (&storageWriter{writer: w, paths: map[int64]*ssmix2.Paths{}}).consume
	} else if err := w.chooseTargets(ctx); err != nil {
		return Summary{}, err
	}
	if err := w.eachRow(ctx, consume); err != nil {
		return Summary{}, err
	}
	w.summary.Failures, w.summary.Skipped = w.failures(), w.skipped
	return w.summary, nil
}

// checkDestination refuses what can be refused before the long work.
func (w *writer) checkDestination() error {
	several := len(w.folders) > 0 || w.storages || len(w.sources) > 1
	if w.Path == "" {
		if several {
			return errors.New("a folder or several files need an output folder: pass -o FOLDER")
		}
		return nil
	}
	w.guardInputs()
	info, err := os.Stat(w.Path)
	w.toFolder = several || err == nil && info.IsDir() || os.IsPathSeparator(w.Path[len(w.Path)-1])
	if !w.toFolder {
		return w.guard.CheckFile(w.Path)
	}
	if err := w.guard.CheckFolder(w.Path); err != nil {
		return err
	}
	if len(w.folders) > 0 || w.storages {
		return w.guard.CheckEmpty(w.Path)
	}
	// Most files keep their names. The others are checked once they have one.
	for _, s := range w.readable() {
		if err := w.guard.CheckFile(filepath.Join(w.Path, s.place[0])); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) guardInputs() {
	w.guard.Overwrite = w.Force
	for _, folder := range w.folders {
		w.guard.AddInput(folder)
	}
	for _, s := range w.sources {
		info := s.info
		if file, ok := w.Stdin.(*os.File); ok && s.stdin {
			info, _ = file.Stat()
		}
		if info != nil {
			w.guard.AddInput(info)
		}
	}
	for _, path := range w.Spare {
		if info, err := os.Stat(path); err == nil {
			w.guard.AddInput(info)
		}
	}
}

// chooseTargets settles every file's path, and checks them all before any is written.
func (w *writer) chooseTargets(ctx context.Context) error {
	if !w.toFolder {
		w.sources[0].target = w.Path
		return nil
	}
	sources := w.readable()
	places, err := w.anonymizePlaces(ctx, sources)
	if err != nil {
		return err
	}
	for i, s := range sources {
		s.target = filepath.Join(w.Path, places[i])
		if places[i] != filepath.Join(s.place...) {
			w.summary.Renamed++
		}
		if err := w.guard.CheckFile(s.target); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) consume(row *row) error {
	if s := row.source; s.err == nil {
		if s.err = w.write(row); s.err != nil || row.endOfFile {
			w.discardFile()
		}
	}
	return nil
}

func (w *writer) write(row *row) error {
	if w.file == nil {
		if err := w.openFile(row.source); err != nil {
			return err
		}
	}
	if row.endOfFile {
		if err := w.file.commit(); err != nil {
			return err
		}
		w.addToSummary(row.source, &w.file.tally)
		return nil
	}
	w.replace(row, &w.file.tally)
	return w.file.records.Write(row.record)
}

// replace puts the replacements into a row's record, and counts them.
func (w *writer) replace(row *row, t *tally) {
	outputs := w.scopeOf(row).Apply(row.record, row.spans)
	t.add(row.record, outputs)
	row.record.Put(outputs)
}

func (w *writer) scopeOf(row *row) *replace.Scope {
	switch {
	case w.Scope == PerRun:
		return w.runScope
	case w.Scope == PerRecord || row.lastOfSubject == noEntry:
		return w.Table.NewScope(w.tokens)
	}
	scope := w.subjectScopes[row.lastOfSubject]
	if scope == nil {
		scope = w.Table.NewScope(w.tokens)
		w.subjectScopes[row.lastOfSubject] = scope
	}
	if row.entry.offset == row.lastOfSubject {
		delete(w.subjectScopes, row.lastOfSubject)
	}
	return scope
}

// A destination shows nothing of what it was given until Commit.
type destination interface {
	io.Writer
	Commit() error
	Discard()
}

// heldOutput is the destination for standard output.
type heldOutput struct {
	*output.Scratch
	stdout io.Writer
}

func (h heldOutput) Commit() error {
	if _, err := h.Seek(0, io.SeekStart); err != nil {
		return err
	}
	_, err := io.Copy(h.stdout, h.File)
	return err
}

type openFile struct {
	destination destination
	buffer      *bufio.Writer
	records     format.Writer
	tally       tally
}

func (w *writer) openFile(s *source) error {
	var to destination
	if s.target == "" {
		scratch, err := output.NewScratch()
		if err != nil {
			return err
		}
		to = heldOutput{scratch, w.Stdout}
	} else {
		file, err := output.Create(s.target, w.Force)
		if err != nil {
			return err
		}
		to = file
	}
	w.file = &openFile{destination: to, buffer: bufio.NewWriterSize(to, 32<<10)}
	var err error
	w.file.records, err = format.NewWriter(w.file.buffer, s.layout)
	return err
}

func (f *openFile) commit() error {
	records := f.records
	f.records = nil
	if err := records.Close(); err != nil {
		return err
	}
	if err := f.buffer.Flush(); err != nil {
		return err
	}
	return f.destination.Commit()
}

func (w *writer) discardFile() {
	if w.file == nil {
		return
	}
	w.file.destination.Discard()
	if w.file.records != nil {
		_ = w.file.records.Close() // A workbook's writer has temporary files of its own.
	}
	w.file = nil
}
