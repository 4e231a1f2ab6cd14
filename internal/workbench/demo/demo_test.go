package demo

import (
	"testing"

	"nanashi/internal/pipeline"
	"nanashi/internal/store"
	"nanashi/internal/workbench/review"
)

func TestFillImportsEverySampleAndLetsItsUserIn(t *testing.T) {
	ctx := t.Context()
	st, err := (store.Folder{Path: t.TempDir()}).Create(ctx, pipeline.Facts{})
	if err != nil {
		t.Fatal(err)
	}
	defer st.Close() //nolint:errcheck // A test.
	access, err := Fill(ctx, st)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := st.SignIn(ctx, access.Name, access.Password); err != nil {
		t.Error(err)
	}
	session, err := st.Enter(ctx, access.Entry)
	if err != nil {
		t.Fatal(err)
	}
	projects, err := st.Projects(ctx, session.User.Actor())
	if err != nil || len(projects) != 1 || projects[0].Counts[review.Detecting] != 20 {
		t.Errorf("got %+v, %v", projects, err)
	}
}
