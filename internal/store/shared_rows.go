package store

import (
	"reflect"
	"slices"
	"strings"

	"nanashi/internal/format"
	"nanashi/internal/record"
)

// emptySource is true of a row of sources that has nothing to write.
const emptySource = `NOT EXISTS (SELECT 1 FROM records WHERE source_id = sources.id) AND NOT EXISTS (SELECT 1 FROM shared_rows WHERE source_id = sources.id)`

// isSameFile is true of a path that was imported again, perhaps from a folder further up.
func isSameFile(a, b string) bool {
	return strings.HasSuffix("/"+a, "/"+b) || strings.HasSuffix("/"+b, "/"+a)
}

// addSharedRows stores the rows whose record another file brought, so that each file is written whole.
func (t *tx) addSharedRows(rows []incoming, sources map[*FilePart]int64) error {
	type home struct {
		id   int64
		path string
	}
	into := func(h *home) []any { return []any{&h.id, &h.path} }
	rows = slices.DeleteFunc(slices.Clone(rows), func(row incoming) bool { return row.present == nil || row.part.Layout.Format == format.SSMIX2 })
	var records, files []int64
	for _, row := range rows {
		records, files = append(records, row.present.id), append(files, sources[row.part])
	}
	pathOf, homes := map[int64]string{}, map[int64][]string{}
	err := eachGiven(t, givenKeys(distinct(files)), into, func(h home) error { pathOf[h.id] = h.path; return nil },
		`SELECT id, path FROM given CROSS JOIN sources WHERE id = given_key`)
	if err != nil {
		return err
	}
	err = eachGiven(t, givenKeys(distinct(records)), into, func(h home) error { homes[h.id] = append(homes[h.id], h.path); return nil },
		`SELECT given_key, s.path FROM given CROSS JOIN records r CROSS JOIN sources s WHERE r.id = given_key AND s.id = r.source_id
		UNION ALL SELECT given_key, s.path FROM given CROSS JOIN shared_rows h CROSS JOIN sources s WHERE h.record_id = given_key AND s.id = h.source_id`)
	if err != nil {
		return err
	}
	shared := given{columns: "source_id, position, record_id, body"}
	for _, row := range rows {
		id, path := row.present.id, pathOf[sources[row.part]]
		if !slices.ContainsFunc(homes[id], func(other string) bool { return isSameFile(path, other) }) {
			shared.add(sources[row.part], row.position, id, row.body)
			homes[id] = append(homes[id], path)
		}
	}
	return t.execGiven(shared, `INSERT INTO shared_rows (source_id, position, record_id, body) SELECT * FROM given`)
}

// copiesAmong returns those of some sources without records that have no shared row, or just all of one other file's.
func (t *tx) copiesAmong(sources []int64) (copies []int64, err error) {
	for _, source := range sources {
		var isCopy bool
		if err := t.row(`SELECT n = 0 OR first = last AND n = (SELECT COUNT(*) FROM records WHERE source_id = first)
			FROM (SELECT COUNT(*) n, MIN(r.source_id) AS first, MAX(r.source_id) AS last FROM shared_rows h JOIN records r ON r.id = h.record_id WHERE h.source_id = $1) homes`,
			source).scan(&isCopy); err != nil {
			return nil, err
		}
		if isCopy {
			copies = append(copies, source)
		}
	}
	return copies, nil
}

// handOverSharedRows follows the undoing of an import. Its own shared rows go, and a record of its
// files that stays moves to the next file that has it. One whose columns differ there cannot move.
func (t *tx) handOverSharedRows(undone int64) error {
	t.exec(`DELETE FROM shared_rows WHERE source_id IN (SELECT id FROM sources WHERE import_id = $1)`, undone)
	heirs, err := list(t, sharedRowInto, `SELECT h.source_id, h.position, h.record_id FROM sources s JOIN records r ON r.source_id = s.id JOIN shared_rows h ON h.record_id = r.id
		WHERE s.import_id = $1 ORDER BY h.record_id, h.source_id`, undone)
	heirs = slices.CompactFunc(heirs, func(a, b SharedRow) bool { return a.Record == b.Record })
	for i := 0; i < len(heirs) && err == nil; i++ {
		err = t.handOver(heirs[i])
	}
	return err
}

func (t *tx) handOver(to SharedRow) error {
	var own, shared record.Record
	if err := t.row(`SELECT body FROM contents WHERE record_id = $1`, to.Record).scan(asJSON(&own)); err != nil {
		return err
	}
	err := t.row(`DELETE FROM shared_rows WHERE source_id = $1 AND position = $2 RETURNING body`, to.Source, to.Position).scan(asJSON(&shared))
	if err != nil || own.Subject != shared.Subject || !reflect.DeepEqual(own.Fields, shared.Fields) {
		return err
	}
	t.exec(`UPDATE contents SET body = $2 WHERE record_id = $1`, to.Record, asJSON(shared))
	return t.exec(`UPDATE records SET source_id = $2, position = $3 WHERE id = $1`, to.Record, to.Source, to.Position)
}

// A SharedRow is a place in a file where a record of another file stands too.
type SharedRow struct{ Source, Position, Record int64 }

func sharedRowInto(r *SharedRow) []any { return []any{&r.Source, &r.Position, &r.Record} }

// SharedRows lists the project's, in the order of their files.
func (v *View) SharedRows() ([]SharedRow, error) {
	return list(v.t, sharedRowInto, `SELECT h.source_id, h.position, h.record_id FROM sources s JOIN shared_rows h ON h.source_id = s.id
		WHERE s.project_id = $1 ORDER BY h.source_id, h.position`, v.project)
}

// ReadSharedRow returns a shared row's record, and the row as its own file has it.
func (v *View) ReadSharedRow(at SharedRow) (s Stored, row record.Record, err error) {
	err = v.t.row(`SELECT `+storedColumns+`, h.body`+storedTables+`JOIN shared_rows h ON h.record_id = r.id WHERE h.source_id = $1 AND h.position = $2`,
		at.Source, at.Position).scan(append(storedInto(&s), asJSON(&row))...)
	return s, row, err
}
