package store

import (
	"fmt"

	"nanashi/internal/workbench/erasure"
	"nanashi/internal/workbench/release/manifest"
)

// rewriteReleases takes the traces out of what is kept of releases. One that
// depended on them then no longer comes out the same, and refuses to be repeated.
func (e *eraser) rewriteReleases() error {
	type kept struct {
		id     int64
		recipe Recipe
	}
	releases, err := list(e.tx, func(k *kept) []any { return []any{&k.id, asJSON(&k.recipe)} },
		`SELECT id, recipe FROM exports WHERE project_id = $1 AND recipe IS NOT NULL`, e.project)
	if err != nil {
		return err
	}
	for _, k := range releases {
		k.recipe.Avoided = e.pipeline.Forget(k.recipe.Avoided, e.pointers.All())
		if k.recipe.Table, err = e.traces.Table(k.recipe.Table, e.pipeline.TableStrings); err != nil {
			return err
		}
		e.exec(`UPDATE exports SET recipe = $2 WHERE id = $1`, k.id, asJSON(k.recipe))
	}
	// The machine alone examined the headers, and may have missed a name.
	err = rewriteJSON(e.tx, "exports", "id", "manifest", `project_id = $1`, e.project, func(m *manifest.Manifest) {
		for i, c := range m.Remaining.Columns {
			m.Remaining.Columns[i].Header = e.traces.Cut(c.Header)
		}
	})
	if err != nil {
		return err
	}
	return e.rewriteReleasedPaths()
}

// rewriteReleasedPaths is for the names in which the machine missed an identifier.
func (e *eraser) rewriteReleasedPaths() error {
	type file struct {
		release int64
		path    string
	}
	var named []file
	err := each(e.tx, func(f *file) []any { return []any{&f.release, &f.path} }, func(f file) error {
		if e.pointers.In(f.path) {
			named = append(named, f)
		}
		return nil
	}, `SELECT f.export_id, f.path FROM exports x JOIN export_files f ON f.export_id = x.id WHERE x.project_id = $1`, e.project)
	for i := 0; i < len(named) && err == nil; i++ {
		err = e.exec(`UPDATE export_files SET path = $3 WHERE export_id = $1 AND path = $2`, named[i].release, named[i].path, fmt.Sprintf("%s-%d-%d", erasure.Erased, e.now, i))
	}
	return err
}
