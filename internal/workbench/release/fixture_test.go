package release_test

import (
	"bytes"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/testkit/storetest"
	"nanashi/internal/workbench/ingest"
	"nanashi/internal/workbench/project"
	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/desk"
)

// A fixture is a workspace with one project, whose records are numbered from 1.
type fixture struct {
	testing.TB
	*release.Service
	place   storetest.Place
	store   *store.Store
	cache   *project.Cache
	desk    *desk.Service
	project int64
	// actor reviews and manages.
	actor store.Actor
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f *fixture) ok(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func newFixture(t testing.TB, files map[string]string) *fixture {
	f := &fixture{TB: t, place: storetest.NewPlace(t), actor: store.Actor{UserID: 1, Admin: true}}
	f.store = f.place.Open(t)
	f.cache = project.NewCache(f.store, nil)
	f.Service = release.New(f.store, f.cache)
	f.desk = desk.New(f.store, f.Service)
	f.project = must(f.store.CreateProject(t.Context(), store.Local, "test")).ID
	if len(files) > 0 {
		f.read(files, "")
		f.examine()
	}
	return f
}

func (f *fixture) read(files map[string]string, encoding string) {
	f.readWith(files, ingest.Settings{Encoding: encoding})
}

func (f *fixture) readWith(files map[string]string, settings ingest.Settings) store.Import {
	var list []ingest.File
	for _, path := range slices.Sorted(maps.Keys(files)) {
		list = append(list, ingest.File{Path: path, Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(files[path])), nil }})
	}
	done := must(ingest.New(f.store).Import(f.Context(), store.Local, f.project, list, settings))
	if done.State != store.ImportDone {
		f.Fatalf("%+v", done)
	}
	return done
}

func (f *fixture) examine() {
	batch := must(f.store.Unexamined(f.Context(), store.DetectJob{Project: f.project, First: 1, Last: 1 << 30}))
	detector := must(f.cache.Get(f.Context(), f.project)).Detector
	for i := range batch {
		batch[i].Findings = detector.Examine(batch[i].Record)
		batch[i].Candidates = must(f.Candidates(f.Context(), f.project, batch[i].Record, batch[i].Findings)).Spans
	}
	f.ok(f.store.SaveFindings(f.Context(), f.project, batch))
}

func (f *fixture) open(id int64) *desk.Review {
	return must(f.desk.Open(f.Context(), f.actor, f.project, id))
}

// marked opens a record and marks words of its last field as names.
func (f *fixture) marked(id int64, words ...string) review.Draft {
	r := f.open(id)
	last := len(r.Fields) - 1
	for _, word := range words {
		before, _, _ := strings.Cut(r.Fields[last].Text, word)
		start := utf8.RuneCountInString(before)
		mark := record.Span{Start: start, End: start + utf8.RuneCountInString(word), Label: record.Name, Reason: record.ByReviewer}
		r.Result.Spans[last] = append(slices.DeleteFunc(r.Result.Spans[last], mark.Overlaps), mark)
	}
	return review.Draft{Version: r.Version, Result: r.Result}
}

func (f *fixture) confirm(id int64, overrides ...review.Override) {
	draft := f.marked(id)
	draft.Result.Overrides = overrides
	f.ok(f.store.Confirm(f.Context(), f.actor, f.project, id, draft))
}

// files is a Destination in memory.
type files map[string]string

func (files) Expect([]string) error { return nil }

func (to files) Add(path string, content func(io.Writer) error) error {
	var buffer bytes.Buffer
	err := content(&buffer)
	to[filepath.ToSlash(path)] = buffer.String()
	return err
}

func (f *fixture) export(unreviewed bool) (files, release.Summary) {
	f.Helper()
	written := files{}
	summary, err := f.Export(f.Context(), f.actor, f.project, unreviewed, written)
	f.ok(err)
	return written, summary
}

func (f *fixture) tables() project.Tables { return project.Tables{Store: f.store} }
