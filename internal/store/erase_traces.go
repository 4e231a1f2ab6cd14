package store

import (
	"slices"

	"nanashi/internal/fault"
	"nanashi/internal/record"
	"nanashi/internal/workbench/erasure"
	"nanashi/internal/workbench/release/rareterm"
)

func (e *eraser) readListed() error {
	tables, err := e.ownTables(e.project)
	if err != nil {
		return err
	}
	for _, own := range tables {
		entries, err := e.pipeline.TableStrings(own.Source)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			e.listed.Add(entry.Term, entry.Label)
		}
	}
	err = each(e.tx, textColumn, func(key string) error { e.decided.Add(key, record.Rare); return nil },
		`SELECT term_key FROM rare_decisions WHERE project_id = $1`, e.project)
	if err != nil {
		return err
	}
	return e.eachTerm(func(term listedTerm) {
		if term.Label.IsProtected() {
			term.Label = record.Rare // It is a trace, but points at nobody.
		}
		e.listed.Add(term.Term.Term, term.Label)
	})
}

type listedTerm struct {
	Term
	fromFile bool
}

// eachTerm leaves out the protected terms of files: a published list tells nothing of anybody.
func (e *eraser) eachTerm(visit func(listedTerm)) error {
	return each(e.tx, func(t *listedTerm) []any { return append(termColumns(&t.Term), &t.fromFile) }, func(term listedTerm) error { visit(term); return nil },
		`SELECT id, term, label, from_file FROM terms WHERE project_id = $1 AND (dictionary = $2 OR dictionary IN ($3, $4) AND NOT from_file)`, e.project, Identifiers, Protected, readable)
}

// spareOthers leaves the traces that only the erased records hold.
func (e *eraser) spareOthers() error {
	type row struct {
		id     int64
		search string
	}
	err := each(e.tx, func(r *row) []any { return []any{&r.id, &r.search} }, func(r row) error {
		if e.erases(r.id) {
			return nil
		}
		if e.traces.Spare(r.search); !e.rare.Empty() {
			e.rare.Spare(rareterm.Key(r.search))
		}
		return nil
	}, `SELECT r.id, c.search FROM records r JOIN contents c ON c.record_id = r.id WHERE r.project_id = $1`, e.project)
	e.pointers = e.people.Pointers(&e.traces)
	return err
}

// removeListed takes the traces out of dictionaries, lists and tables, and drops the uploads.
func (e *eraser) removeListed() error {
	if err := e.row(`SELECT COUNT(*) FROM uploads WHERE project_id = $1`, e.project).scan(&e.Uploads); err != nil {
		return err
	}
	if err := e.change(`DELETE FROM uploads WHERE project_id = $1`, e.project); err != nil {
		return err
	}
	for _, step := range []func() error{e.removeTerms, e.removeRareTerms, e.rewriteTables} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// rewriteHoldReasons also cuts the relatives from a reason that names one of the people.
func (e *eraser) rewriteHoldReasons() error {
	type hold struct {
		record int64
		reason string
	}
	holds, err := list(e.tx, func(h *hold) []any { return []any{&h.record, &h.reason} },
		`SELECT d.record_id, d.hold_reason FROM records r JOIN decisions d ON d.record_id = r.id WHERE r.project_id = $1 AND d.hold_reason <> ''`, e.project)
	for _, h := range holds {
		if err == nil && e.pointers.In(h.reason) {
			err = e.exec(`UPDATE decisions SET hold_reason = $2 WHERE record_id = $1`, h.record, e.traces.Cut(e.pointers.Cut(h.reason)))
		}
	}
	return err
}

// removeFiles drops the files that have no record left, whose names may be anything.
func (e *eraser) removeFiles() error {
	const ofProject = `project_id = $1 AND id NOT IN (SELECT source_id FROM import_files)`
	e.exec(`UPDATE import_files SET name = $2, gaps = 'null' WHERE import_id IN (SELECT id FROM imports WHERE project_id = $1)
		AND name IN (SELECT path FROM sources WHERE `+ofProject+` AND `+emptySource+`)`,
		e.project, erasure.Erased)
	e.dropEmptySources(ofProject, e.project)
	return nil
}

func (e *eraser) rewriteFileNames() error {
	type file struct {
		id, number    int64
		name, failure string
		gaps          *Gaps
	}
	rewrite := func(query string, update func(file) error) error {
		var changed []file
		err := each(e.tx, func(f *file) []any { return []any{&f.id, &f.number, &f.name, &f.failure, asJSON(&f.gaps)} }, func(f file) error {
			inGaps := f.gaps != nil && slices.ContainsFunc(f.gaps.Places, e.pointers.In)
			if inGaps {
				f.gaps.Places = slices.DeleteFunc(f.gaps.Places, e.pointers.In)
				f.gaps.Causes = slices.DeleteFunc(f.gaps.Causes, func(c *fault.Error) bool { return e.pointers.In(c.Message) })
			}
			if message := fault.Decode(f.failure).Message; e.pointers.In(message) {
				f.failure, inGaps = e.pointers.Cut(message), true
			}
			if name := e.pointers.Cut(f.name); name != f.name || inGaps {
				f.name = name
				changed = append(changed, f)
			}
			return nil
		}, query, e.project)
		for i := 0; i < len(changed) && err == nil; i++ {
			err = update(changed[i])
		}
		return err
	}
	err := rewrite(`SELECT id, 0, path, '', gaps FROM sources WHERE project_id = $1`, func(f file) error {
		return e.exec(`UPDATE sources SET path = $2, gaps = $3 WHERE id = $1`, f.id, f.name, asJSON(f.gaps))
	})
	if err != nil {
		return err
	}
	return rewrite(`SELECT f.import_id, f.number, f.name, f.error, f.gaps FROM import_files f JOIN imports i ON i.id = f.import_id WHERE i.project_id = $1`, func(f file) error {
		return e.exec(`UPDATE import_files SET name = $3, error = $4, gaps = $5 WHERE import_id = $1 AND number = $2`, f.id, f.number, f.name, f.failure, asJSON(f.gaps))
	})
}

func (e *eraser) rewriteHeadings() error {
	type heading struct {
		source, position int64
		body             record.Record
	}
	var changed []heading
	err := each(e.tx, func(h *heading) []any { return []any{&h.source, &h.position, asJSON(&h.body)} }, func(h heading) error {
		_, own := slices.BinarySearch(e.subjects, Indexable(h.body.Subject))
		if own {
			h.body.Subject = ""
		}
		if e.pointers.Heading(&h.body) || own {
			changed = append(changed, h)
		}
		return nil
	}, `SELECT h.source_id, h.position, h.body FROM headings h JOIN sources s ON s.id = h.source_id WHERE s.project_id = $1`, e.project)
	for i := 0; i < len(changed) && err == nil; i++ {
		err = e.exec(`UPDATE headings SET body = $3 WHERE source_id = $1 AND position = $2`, changed[i].source, changed[i].position, asJSON(changed[i].body))
	}
	return err
}

func (e *eraser) removeTerms() error {
	var gone []int64
	err := e.eachTerm(func(term listedTerm) {
		// A roster's doctor stays on it, though only these records named them.
		if e.traces.Is(term.Term.Term) && (!term.fromFile || e.pointers.Is(term.Term.Term)) {
			gone = append(gone, term.ID)
		}
	})
	for i := 0; i < len(gone) && err == nil; i++ {
		err = e.change(`DELETE FROM terms WHERE id = $1`, gone[i])
	}
	e.Terms += len(gone)
	return err
}

// removeRareTerms also drops the last count, whose spellings may be the subject's.
func (e *eraser) removeRareTerms() error {
	for key := range e.rare.Keys() {
		e.Terms++
		if err := e.change(`DELETE FROM rare_decisions WHERE project_id = $1 AND term_key = $2`, e.project, key); err != nil {
			return err
		}
	}
	if err := e.change(`DELETE FROM rare_terms WHERE project_id = $1`, e.project); err != nil {
		return err
	}
	return e.change(`UPDATE projects SET rare_revision = rare_revision + 1 WHERE id = $1`, e.project)
}

func (e *eraser) rewriteTables() error {
	tables, err := e.ownTables(e.project)
	if err != nil {
		return err
	}
	for _, table := range tables {
		source, err := e.traces.Table(table.Source, e.pipeline.TableStrings)
		if err != nil {
			return fault.New(fault.Conflict, "table-names-subject", "a replacement table names the subject, and %v: remove the string from it first", err)
		}
		if source == table.Source {
			continue
		}
		e.Terms++
		if err := e.change(`UPDATE replacement_tables SET source = $3 WHERE project_id = $1 AND name = $2`, e.project, table.Name, source); err != nil {
			return err
		}
	}
	return nil
}
