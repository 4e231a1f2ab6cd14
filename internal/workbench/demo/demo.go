// Package demo fills a workspace with fictional records to try the workbench on.
package demo

import (
	"context"
	"crypto/rand"
	"embed"
	"io"
	"strings"

	"nanashi/internal/store"
	"nanashi/internal/workbench/ingest"
)

//go:embed *.csv
var files embed.FS

// A sample is a project, with the mistakes to plant in its first records.
type sample struct {
	name, file string
	mistakes   []mistakes
}

var samples = []sample{
	{"サンプル（日本語）", "ja.csv", []mistakes{{"由香里", "バセドウ"}, {"カマド", "Homans"}}},
	{"Sample (English)", "en.csv", []mistakes{{"Graham", "Raynaud"}, {"Chidi", "Neulasta"}}},
}

// A Demo is how to get into a filled workspace, and what there is to find in it.
type Demo struct {
	Name, Password string
	// Entry is the secret of a link that signs in once.
	Entry string
	// Exercises has those of each project.
	Exercises map[int64][]Exercise
}

// Fill adds an administrator, and a project for each language. Jobs then examine the records that have no exercise.
func Fill(ctx context.Context, st *store.Store) (Demo, error) {
	demo := Demo{Name: "demo", Password: strings.ToLower(rand.Text()), Exercises: map[int64][]Exercise{}}
	user, err := st.AddUser(ctx, store.Local, demo.Name, demo.Password, true)
	if err != nil {
		return demo, err
	}
	for _, s := range samples {
		project, err := st.CreateProject(ctx, user.Actor(), s.name)
		if err != nil {
			return demo, err
		}
		file := ingest.File{Path: s.file, Open: func() (io.ReadCloser, error) { return files.Open(s.file) }}
		if _, err := ingest.New(st).Import(ctx, user.Actor(), project.ID, []ingest.File{file}, ingest.Settings{}); err != nil {
			return demo, err
		}
		if demo.Exercises[project.ID], err = plant(ctx, st, project.ID, s.mistakes); err != nil {
			return demo, err
		}
	}
	demo.Entry, err = st.EntryLink(ctx, user.ID)
	return demo, err
}
