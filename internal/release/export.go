package release

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"nanashi/internal/detect"
	"nanashi/internal/fault"
	"nanashi/internal/format"
	"nanashi/internal/lessons"
	"nanashi/internal/naming"
	"nanashi/internal/replace"
	"nanashi/internal/review"
	"nanashi/internal/store"
)

// A Summary counts what an export holds and what it leaves out.
type Summary struct {
	Confirmed  int     `json:"confirmed"`
	Automatic  int     `json:"automatic"`
	Unreviewed int     `json:"unreviewed"`
	Files      int     `json:"files"`
	LeftOut    LeftOut `json:"leftOut"`
	// UnfinishedFiles have rows that are not imported yet, and so in none of the counts.
	UnfinishedFiles int `json:"unfinishedFiles"`
	// FilesWithGaps had records or parts that could not be imported, and that no export holds.
	FilesWithGaps []store.ImportedFile `json:"filesWithGaps,omitempty"`
}

// LeftOut counts records by why they are not exported.
type LeftOut struct {
	Detecting int `json:"detecting"`
	Pending   int `json:"pending"`
	Disputed  int `json:"disputed"`
	Escalated int `json:"escalated"`
	Held      int `json:"held"`
	// Flagged records are confirmed, but leave a learned identifier unmarked.
	Flagged int `json:"flagged"`
}

// count takes in a record, and reports whether it is exported.
func (s *Summary) count(state review.State, unreviewed bool) bool {
	counter, exported := &s.LeftOut.Pending, false
	switch {
	case state == review.Confirmed:
		counter, exported = &s.Confirmed, true
	case state == review.Automatic:
		counter, exported = &s.Automatic, true
	case state == review.Pending && unreviewed:
		counter, exported = &s.Unreviewed, true
	case state == review.Detecting:
		counter = &s.LeftOut.Detecting
	case state == review.Disputed:
		counter = &s.LeftOut.Disputed
	case state == review.Escalated:
		counter = &s.LeftOut.Escalated
	case state == review.Held:
		counter = &s.LeftOut.Held
	}
	*counter++
	return exported
}

func (l LeftOut) nothingConfirmed() error {
	return fault.New(fault.Conflict, "nothing-confirmed", "no record is confirmed, so there is nothing to export (%d pending, %d held, %d flagged for another look, %d still being detected)",
		l.Pending+l.Disputed+l.Escalated, l.Held, l.Flagged, l.Detecting)
}

// A plan lists what an export will write.
type plan struct {
	Summary
	sources, storages, records []int64
	// lastOf gives each subject's last record, after which its scope is dropped.
	lastOf map[string]int64
}

func newPlan(view *store.View, unreviewed bool) (plan, error) {
	p, inSource := plan{lastOf: map[string]int64{}}, map[int64]int{}
	err := view.Outlines(func(o store.Outline) {
		if o.Flagged {
			p.LeftOut.Flagged++
		}
		if o.Flagged || !p.count(o.State, unreviewed) {
			return
		}
		if p.Files == 0 || p.sources[p.Files-1] != o.Source {
			p.sources, p.Files = append(p.sources, o.Source), p.Files+1
		}
		inSource[o.Source]++
		p.records, p.lastOf[o.Subject] = append(p.records, o.ID), o.ID
	})
	if err == nil {
		err = p.setStoragesApart(view, inSource)
	}
	if err == nil {
		p.UnfinishedFiles, err = view.UnfinishedFiles()
	}
	if err == nil {
		p.FilesWithGaps, err = view.FilesWithGaps()
	}
	return p, err
}

// catchUp flags what the background job has not got to, or would if a server ran.
func (s *Service) catchUp(ctx context.Context, actor store.Actor, projectID int64) error {
	if err := s.store.Require(ctx, actor, projectID, store.Manager); err != nil {
		return err
	}
	return lessons.Checker{Store: s.store, Projects: s.projects}.Check(ctx, projectID)
}

// Summarize says what Export would do.
func (s *Service) Summarize(ctx context.Context, actor store.Actor, projectID int64, unreviewed bool) (Summary, error) {
	if err := s.catchUp(ctx, actor, projectID); err != nil {
		return Summary{}, err
	}
	var p plan
	err := s.store.View(ctx, actor, projectID, store.Manager, func(view *store.View) (err error) {
		p, err = newPlan(view, unreviewed)
		return err
	})
	return p.Summary, err
}

// A Destination takes the files of an export.
type Destination interface {
	// Expect is told the relative paths of all the files first, and may refuse them.
	Expect(paths []string) error
	// Add has content write one of them.
	Add(path string, content func(io.Writer) error) error
}

// Export writes the confirmed and automatic records as they stand at one moment,
// each source as a file of its own format. unreviewed adds the pending ones.
func (s *Service) Export(ctx context.Context, actor store.Actor, projectID int64, unreviewed bool, to Destination) (Summary, error) {
	if err := s.catchUp(ctx, actor, projectID); err != nil {
		return Summary{}, err
	}
	e := &exporter{unreviewed: unreviewed, scopes: map[string]*replace.Scope{}}
	err := s.render(ctx, actor, projectID, store.Manager, func(r *renderer) error {
		e.renderer = r
		return e.export(to)
	})
	return e.Summary, err
}

type exporter struct {
	*renderer
	plan
	unreviewed bool
	// scopes holds the subjects whose last record is still to come.
	scopes map[string]*replace.Scope
}

func (e *exporter) export(to Destination) (err error) {
	if e.plan, err = newPlan(e.view, e.unreviewed); err != nil {
		return err
	}
	kind := store.ReviewedExport
	switch {
	case e.unreviewed && e.LeftOut.Detecting > 0:
		return fault.New(fault.Conflict, "still-detecting", "%d records are still being detected: wait for the server to finish, or run the import again", e.LeftOut.Detecting)
	case len(e.records) == 0:
		return e.LeftOut.nothingConfirmed()
	case e.unreviewed:
		kind = store.UnreviewedExport
	}
	paths, err := e.paths()
	if err != nil {
		return err
	}
	inStorages, err := e.storagePaths()
	if err != nil {
		return err
	}
	if err := to.Expect(append(paths, inStorages...)); err != nil {
		return err
	}
	if err := e.view.RecordExport(kind, e.records); err != nil {
		return err
	}
	for i, source := range e.sources {
		if err := to.Add(paths[i], func(w io.Writer) error { return e.writeSource(w, source) }); err != nil {
			return err
		}
	}
	return e.writeStorages(to)
}

// paths anonymizes the paths of the sources.
func (e *exporter) paths() ([]string, error) {
	places := make([]naming.Place, len(e.sources))
	for i, source := range e.sources {
		path, _, err := e.view.SourceFile(source)
		if err != nil {
			return nil, err
		}
		known, err := e.knownInFile(source)
		if err != nil {
			return nil, err
		}
		places[i] = naming.Mark(e.Detector, strings.Split(path, "/"), known)
	}
	paths := naming.Paths(e.Table.NewScope(e), places)
	return paths, e.err
}

func (e *exporter) writeSource(w io.Writer, source int64) error {
	_, layout, err := e.view.SourceFile(source)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriterSize(w, 32<<10)
	writer, err := format.NewWriter(buffer, layout)
	if err != nil {
		return err
	}
	var inFile *detect.Known
	err = e.view.Exportable(source, e.unreviewed, func(s store.Stored) (err error) {
		var outputs []replace.Output
		if s.ID != 0 {
			outputs, err = e.recordOutputs(s)
		} else {
			if inFile == nil {
				if inFile, err = e.knownInFile(source); err != nil {
					return err
				}
			}
			outputs = e.headingOutputs(s, inFile)
		}
		if err = cmp.Or(err, e.err); err != nil {
			return err
		}
		replace.Put(&s.Record, outputs)
		return writer.Write(s.Record)
	})
	// Closed also after a failure, since a workbook's writer has temporary files.
	if err := errors.Join(err, writer.Close()); err != nil {
		return err
	}
	return buffer.Flush()
}

func (e *exporter) headingOutputs(s store.Stored, inFile *detect.Known) []replace.Output {
	findings := e.Detector.Examine(s.Record)
	inFile.Learn(s.Record, findings)
	return e.Table.NewScope(e).Apply(s.Record, e.Detector.Resolve(s.Record, findings, inFile))
}

func (e *exporter) recordOutputs(s store.Stored) ([]replace.Output, error) {
	result, err := e.resultOf(s)
	if err != nil {
		return nil, err
	}
	if s.State == review.Pending {
		if s.Preset != nil {
			addIdentifiers(result, *s.Preset)
		}
		if err := e.view.Drafts(s.ID, func(draft review.Result) { addIdentifiers(result, draft) }); err != nil {
			return nil, err
		}
	}
	subject := s.Record.Subject
	scope := e.scopes[subject]
	if scope == nil {
		if scope, err = e.newScope(subject, s.ID, result.Overrides); err != nil {
			return nil, err
		}
	}
	if subject == "" || e.lastOf[subject] == s.ID {
		delete(e.scopes, subject)
	} else {
		e.scopes[subject] = scope
	}
	return scope.Apply(s.Record, result.Spans), nil
}
