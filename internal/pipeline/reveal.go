package pipeline

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"nanashi/internal/format"
	"nanashi/internal/format/column"
	"nanashi/internal/format/fhir"
	"nanashi/internal/format/hl7"
	"nanashi/internal/format/layout"
	"nanashi/internal/format/mail"
	"nanashi/internal/format/output"
	"nanashi/internal/format/ssmix2"
	"nanashi/internal/pipeline/reveal"
	"nanashi/internal/record"
)

// ErrSubjectNeeded leaves out a file that could be revealed only in part.
var ErrSubjectNeeded = errors.New("it does not say whose replacements these are, and several subjects have them: pass --subject ID")

// A RevealSummary says what Reveal has done.
type RevealSummary struct {
	// Files counts those that were written, and Restored the originals in them.
	Files, Restored int
	// Unplaced has the first of what could not be placed, and More counts the rest.
	Unplaced []UnplacedIn
	More     int
	Failures []Failure
}

// UnplacedIn is what could not be placed in a file. Line is 0 for its name.
type UnplacedIn struct {
	Path string
	Line int
	Text string
	Why  reveal.Why
}

const mostUnplaced = 1000

// A revealing is a run that goes the other way. It needs no second pass, since the mapping knows all.
type revealing struct {
	*run
	book   *reveal.Index
	given  *reveal.Subject
	result RevealSummary
	// names keeps the revealed paths distinct, and folderPaths has each folder's.
	names       output.Names
	folderPaths map[string]string
}

// Reveal writes a copy of each input with the originals of out.Mapping back. subject is for what names none.
func Reveal(ctx context.Context, in Input, out Output, subject string) (summary RevealSummary, err error) {
	if out.Path == "-" {
		out.Path = ""
	}
	r := &revealing{run: newRun(Tools{}, in, findInputs(in.Paths, out.Path, in.Format, in.Encoding)), folderPaths: map[string]string{}}
	if r.Output = out; len(r.sources) == 0 {
		return summary, errNoFiles
	}
	if err := r.checkDestination(); err != nil {
		return summary, err
	}
	if r.book, err = reveal.Load(ctx, out.Mapping); err != nil {
		return summary, err
	}
	if r.given, err = r.book.Subject(subject); err != nil {
		return summary, err
	}
	files, err := r.revealTargets()
	if err != nil {
		return summary, err
	}
	for _, s := range r.readable() {
		before := r.result.Restored
		if s.err = r.revealSource(ctx, s, files[s]); s.err == nil {
			r.result.Files++
		} else {
			r.result.Restored = before
		}
		if err := ctx.Err(); err != nil {
			return summary, err
		}
	}
	r.result.Failures = r.failures()
	return r.result, nil
}

// revealTargets settles every file's path, and checks them all before any is written.
func (r *revealing) revealTargets() (map[*source]*reveal.File, error) {
	files := map[*source]*reveal.File{}
	for _, s := range r.readable() {
		// The folder that was named may tell the subject, too.
		file, names := r.book.NewFile(append([]string{filepath.Base(s.root())}, s.place...), r.given)
		if files[s], s.target = file, r.Path; !r.toFolder || r.storages {
			continue
		}
		var path string
		for depth, name := range names[1:] {
			if s.err = cmp.Or(s.err, r.note(s, 0, name)); depth == len(s.place)-1 {
				extension := format.Ext(s.place[depth])
				if !strings.HasSuffix(name.Text, extension) {
					extension = ""
				}
				path = r.names.Claim(path, strings.TrimSuffix(name.Text, extension), extension)
				break
			}
			folder := filepath.Join(s.place[:depth+1]...)
			if r.folderPaths[folder] == "" {
				r.folderPaths[folder] = r.names.Claim(path, name.Text, "")
			}
			path = r.folderPaths[folder]
		}
		if s.target = filepath.Join(r.Path, path); r.guard.CheckFile(s.target) != nil {
			return nil, Failure{s.path, errTarget}
		}
	}
	return files, nil
}

// errTarget stands for the errors that would quote a revealed name.
var errTarget = errors.New("its revealed name is taken in the output: name another folder or, unless that is an input, pass --force")

// note counts what was restored and lists what was not.
func (r *revealing) note(s *source, line int, revealed reveal.Revealed) (err error) {
	r.result.Restored += len(revealed.Restored)
	rest, read := revealed.Text, 0
	for _, u := range revealed.Unplaced {
		if u.Why == reveal.SeveralSubjects {
			err = ErrSubjectNeeded
		}
		if len(r.result.Unplaced) == mostUnplaced {
			r.result.More++
			continue
		}
		for i, c := range rest {
			if read == u.Start {
				rest = rest[i:]
				break
			}
			if read++; c == '\n' && s.layout.Format == format.Text {
				line++
			}
		}
		r.result.Unplaced = append(r.result.Unplaced, UnplacedIn{s.path, line, u.Text, u.Why})
	}
	return err
}

func (r *revealing) revealSource(ctx context.Context, s *source, file *reveal.File) error {
	// The layout, which a writer needs first, is known only once the reading has begun.
	var readErr error
	next, stop := iter.Pull(func(yield func(record.Record) bool) {
		p := &column.Planner{Rules: r.Rules}
		p.Emit = func(rec record.Record) error {
			if rec.Subject == p.Subject || layout.IsFileSubject(rec.Subject) {
				rec.Subject = "" // A token's digits in the path, which may be another patient's ID.
			}
			if !yield(rec) {
				return errStopped
			}
			return ctx.Err()
		}
		readErr = r.read(s, new(countingReader), p)
	})
	defer stop()
	rec, more := next()
	if readErr != nil {
		return readErr
	}
	rows := func(emit func(record.Record, []record.Output) error) (needed error) {
		for more {
			records := []record.Record{rec}
			for rec, more = next(); more && s.layout.IsDocument(); rec, more = next() {
				records = append(records, rec)
			}
			// The rest is still read, so that all that needs a subject is listed.
			if err := r.revealRecords(s, file, records, emit); errors.Is(err, ErrSubjectNeeded) {
				needed, emit = err, func(record.Record, []record.Output) error { return nil }
			} else if err != nil {
				return err
			}
		}
		return cmp.Or(readErr, needed)
	}
	if r.storages {
		return rows(r.writeRevealedStorageFile)
	}
	if s.target != "" {
		s.layout.Gzip = format.IsGzip(s.target)
	}
	content := func(w io.Writer) error { return WriteFile(w, s.layout, rows) }
	if s.target == "" {
		return output.WriteWhole(r.Stdout, content)
	}
	return withoutPath(output.WriteFile(s.target, r.Force, content))
}

// writeRevealedStorageFile forgets no path, since nothing tells which of a patient's files is the last.
func (r *revealing) writeRevealedStorageFile(rec record.Record, outputs []record.Output) error {
	return withoutPath(r.writeStorageFile(&row{record: rec}, outputs))
}

// withoutPath keeps a revealed name out of an error.
func withoutPath(err error) error {
	if inPath, ok := errors.AsType[*fs.PathError](err); ok {
		return inPath.Err
	} else if inLink, ok := errors.AsType[*os.LinkError](err); ok {
		return inLink.Err
	}
	return err
}

// reframe undoes what a format's writer does for the sake of replacements.
func reframe(kind string, rec *record.Record, outputs []record.Output) error {
	switch kind {
	case format.FHIR:
		return fhir.Verbatim(rec, outputs)
	case format.EML, format.MBOX:
		return mail.Reframe(rec, outputs, reframe)
	case format.HL7:
		return hl7.SpreadNames(rec, outputs)
	case format.SSMIX2:
		return ssmix2.Reframe(rec, outputs, hl7.SpreadNames)
	}
	return nil
}

func (r *revealing) revealRecords(s *source, file *reveal.File, records []record.Record, emit func(record.Record, []record.Output) error) (needed error) {
	for i, fields := range file.Records(records) {
		rec, outputs := records[i], make([]record.Output, len(fields))
		for j, revealed := range fields {
			f := &rec.Fields[j]
			switch chosen := r.Rules.Chosen(f.Column); {
			case chosen == record.Drop:
				continue
			case chosen == record.Keep:
				outputs[j].Text = f.Text
				continue
			case f.Treatment == record.Drop: // What anonymize would leave out is no secret here.
				f.Treatment = record.Keep
			}
			outputs[j], needed = revealed.Output(), cmp.Or(r.note(s, rec.Line, revealed), needed)
		}
		if needed != nil {
			continue
		}
		if err := reframe(s.layout.Format, &rec, outputs); err != nil {
			return err
		}
		if err := emit(rec, outputs); err != nil {
			return err
		}
	}
	return needed
}
