package pipeline

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"nanashi/internal/detect"
	"nanashi/internal/format"
	"nanashi/internal/record"
	"nanashi/internal/replace"
	"nanashi/internal/replace/mapping"
)

// Output says how to replace and where to write.
type Output struct {
	// Key links the output to that of other runs. Without it, the run has a key of its own.
	Key *replace.Key
	// Mapping, if set, is continued.
	Mapping *mapping.Mapping
	Scope   Scope
	// Corrections, if set, say what to replace in records in memory.
	Corrections *Corrections
	// Path is a file for one input file, and a folder otherwise or if it is one
	// already. Without it, or with "-", one input file goes to Stdout.
	Path   string
	Stdout io.Writer
	Force  bool
	// Spare lists files other than the input that must not be overwritten.
	Spare []string
}

// Anonymize writes a copy of each input in which the identifiers are replaced.
// A file that cannot be read or written is left out and listed in the summary;
// an error means that the whole run was refused or broken off.
func Anonymize(ctx context.Context, tools Tools, in Input, out Output) (Summary, error) {
	if out.Path == "-" {
		out.Path = ""
	}
	r := newRun(tools, in, findInputs(in.Paths, out.Path, in.Format, in.Encoding))
	defer r.finish()
	r.joinGaps = !in.Rules.NameAPlace()
	if err := r.prepareOutput(out); err != nil {
		return Summary{}, err
	}
	if err := r.checkDestination(); err != nil {
		return Summary{}, err
	}
	if err := r.start(ctx); err != nil {
		return Summary{}, err
	}
	if err := r.chooseTargets(ctx); err != nil {
		return Summary{}, err
	}
	// The files that have been written need their rows, whatever becomes of the others.
	err := r.writeFiles(ctx)
	if r.summary.Files > 0 || r.storages {
		err = errors.Join(err, r.saveMapping())
	}
	if err != nil {
		return Summary{}, err
	}
	r.summary.Failures, r.summary.Skipped = r.failures(), r.skipped
	return r.summary, nil
}

// AnonymizeRecords is Anonymize for records in memory, and returns the output of each one's fields.
// It touches no file.
func AnonymizeRecords(ctx context.Context, tools Tools, records []record.Record, jobs int, out Output) (outputs [][]record.Output, err error) {
	r := newRunInMemory(tools, records, jobs)
	defer r.finish()
	err = r.eachRecord(ctx, out, func(row *row) error {
		replaced, err := r.outputsOf(row)
		outputs = append(outputs, replaced)
		return err
	})
	if err == nil {
		err = r.saveMapping()
	}
	return outputs, err
}

func newRunInMemory(tools Tools, records []record.Record, jobs int) *run {
	return newRun(tools, Input{Jobs: jobs}, &inputs{sources: []*source{{records: records}}, inMemory: true})
}

// eachRecord takes records in memory through all the passes.
func (r *run) eachRecord(ctx context.Context, out Output, consume func(*row) error) error {
	if err := r.prepareOutput(out); err != nil {
		return err
	}
	if err := r.start(ctx); err != nil {
		return err
	}
	number := 0
	return r.eachRow(ctx, func(row *row) error {
		if row.endOfFile {
			return nil
		}
		row.number, number = number, number+1
		return consume(row)
	})
}

// prepareOutput readies a run to sweep and replace.
func (r *run) prepareOutput(out Output) error {
	key := replace.NewKey(replace.Numbered)
	if out.Key != nil {
		if err := r.Table.Standard().CheckKey(); err != nil {
			return err
		}
		key.Secret, key.Tokens = out.Key.Secret, out.Key.Tokens
	}
	r.Output, r.Replacer.Scope = out, out.Scope
	if err := r.beginMapping(&key); err != nil {
		return err
	}
	r.tokens = replace.NewKeyedTokens(key)
	r.Tokens = r.tokens
	if r.Table.UsesSurrogates() {
		r.Tokens.Real().Base = r.listedReal()
	}
	r.index = detect.NewIndex(r.listed(), r.inMemory && len(r.sources[0].records) < 100)
	r.Unread = func(rec record.Record, marks [][]record.Span) [][]record.Span {
		if rec.Subject == "" {
			return r.sweep(r.index.NewOwner(), rec, nil, marks)
		}
		return r.sweep(r.headingOwner, rec, nil, marks)
	}
	return nil
}

// checkDestination refuses what can be refused before the long work.
func (r *run) checkDestination() error {
	several := len(r.folders) > 0 || r.storages || len(r.sources) > 1
	if r.Path == "" {
		if several {
			return errors.New("a folder or several files need an output folder: pass -o FOLDER")
		}
		return nil
	}
	r.guardInputs()
	if err := r.checkMappingApart(); err != nil {
		return err
	}
	info, err := os.Stat(r.Path)
	r.toFolder = several || err == nil && info.IsDir() || os.IsPathSeparator(r.Path[len(r.Path)-1])
	if !r.toFolder {
		return r.guard.CheckFile(r.Path)
	}
	if err := r.guard.CheckFolder(r.Path); err != nil {
		return err
	}
	if len(r.folders) > 0 || r.storages {
		return r.guard.CheckEmpty(r.Path)
	}
	// Most files keep their names. The others are checked once they have one.
	for _, s := range r.readable() {
		if err := r.guard.CheckFile(filepath.Join(r.Path, s.place[0])); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) guardInputs() {
	r.guard.Overwrite = r.Force
	for _, folder := range r.folders {
		r.guard.AddInput(folder)
	}
	for _, s := range r.sources {
		info := s.info
		if file, ok := r.Stdin.(*os.File); ok && s.stdin {
			info, _ = file.Stat()
		}
		if info != nil {
			r.guard.AddInput(info)
		}
	}
	for _, path := range append(slices.Clip(r.Spare), r.mappingPath()) {
		if info, err := os.Stat(path); err == nil {
			r.guard.AddInput(info)
		}
	}
}

// chooseTargets settles every file's path, and checks them all before any is written.
func (r *run) chooseTargets(ctx context.Context) error {
	if r.storages {
		return nil
	}
	if !r.toFolder {
		s := r.sources[0]
		if s.target = r.Path; r.Path != "" {
			s.layout.Gzip = format.IsGzip(r.Path)
		}
		return nil
	}
	sources := r.readable()
	places, err := r.anonymizePlaces(ctx, sources)
	if err != nil {
		return err
	}
	for i, s := range sources {
		s.target = filepath.Join(r.Path, places[i])
		if places[i] != filepath.Join(s.place...) {
			r.summary.Renamed++
		}
		if err := r.guard.CheckFile(s.target); err != nil {
			return err
		}
	}
	return nil
}
