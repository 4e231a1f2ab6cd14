// Package demo fills a workspace with fictional records to try the workbench on.
package demo

import (
	"context"
	"crypto/rand"
	_ "embed"
	"io"
	"strings"

	"nanashi/internal/store"
	"nanashi/internal/workbench/ingest"
)

//go:embed notes.csv
var notes string

// Access is how to get into a demo.
type Access struct {
	Name, Password string
	// Entry is the secret of a link that signs in once.
	Entry string
}

// Fill adds a project of sample records, which jobs then examine, and an administrator.
func Fill(ctx context.Context, st *store.Store) (Access, error) {
	access := Access{Name: "demo", Password: strings.ToLower(rand.Text())}
	user, err := st.AddUser(ctx, store.Local, access.Name, access.Password, true)
	if err != nil {
		return access, err
	}
	project, err := st.CreateProject(ctx, user.Actor(), "サンプル / Sample")
	if err != nil {
		return access, err
	}
	file := ingest.File{Path: "notes.csv", Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(notes)), nil }}
	if _, err := ingest.New(st).Import(ctx, user.Actor(), project.ID, []ingest.File{file}, ingest.Settings{}); err != nil {
		return access, err
	}
	access.Entry, err = st.EntryLink(ctx, user.ID)
	return access, err
}
