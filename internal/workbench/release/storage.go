package release

import (
	"cmp"
	"io"
	"path/filepath"

	"nanashi/internal/format"
	"nanashi/internal/format/ssmix2"
	"nanashi/internal/record"
	"nanashi/internal/store"
)

// setStoragesApart moves the SS-MIX2 storages out of the sources. Each of their
// records is a file, and together they make one tree.
func (p *plan) setStoragesApart(view *store.View, records map[int64]int) error {
	var others []int64
	for _, source := range p.sources {
		_, layout, err := view.SourceFile(source)
		if err != nil {
			return err
		}
		if layout.Format == format.SSMIX2 {
			p.storages, p.Files = append(p.storages, source), p.Files-1+records[source]
		} else {
			others = append(others, source)
		}
	}
	p.sources = others
	return nil
}

// eachStorageFile visits the replaced records of the storages with their paths,
// which are the same each time.
func (e *exporter) eachStorageFile(visit func(path string, r record.Record) error) error {
	e.Restart()
	defer e.Restart()
	var paths ssmix2.Paths
	for _, source := range e.storages {
		e.inventory.enter(source)
		err := e.exportable(source, func(s store.Stored) error {
			outputs, err := e.recordOutputs(s)
			if err = cmp.Or(err, e.err); err != nil {
				return err
			}
			s.Record.Put(outputs)
			path, err := paths.Claim(s.Record)
			if err != nil {
				return err
			}
			return visit(filepath.FromSlash(path), s.Record)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *exporter) storagePaths() (paths []string, err error) {
	err = e.eachStorageFile(func(path string, _ record.Record) error {
		paths = append(paths, path)
		return nil
	})
	return paths, err
}

func (e *exporter) writeStorages(to Destination) error {
	return e.eachStorageFile(func(path string, r record.Record) error {
		return to.Add(path, func(w io.Writer) error { return format.WriteStorageFile(w, r) })
	})
}
