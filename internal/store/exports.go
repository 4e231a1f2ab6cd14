package store

import (
	"bytes"
	"math"

	"nanashi/internal/format"
	"nanashi/internal/record"
	"nanashi/internal/workbench/review"
)

// An Outline says where a record belongs.
type Outline struct {
	ID, Source, Position, Import int64
	Subject                      string
	State                        review.State
	// Flagged is set for a confirmed record that waits for another look.
	Flagged bool
}

// Outlines visits every record of the project, with those of a subject together.
// visit must not use the view.
func (v *View) Outlines(visit func(Outline)) error {
	return each(v.t, func(o *Outline) []any {
		return []any{&o.ID, &o.Source, &o.Position, &o.Import, &o.Subject, &o.State, &o.Flagged}
	},
		func(o Outline) error { visit(o); return nil },
		`SELECT r.id, s.id, r.position, s.import_id, r.subject, r.state, `+withheld+` FROM records r CROSS JOIN sources s
		WHERE r.project_id = $1 AND s.id = r.source_id ORDER BY r.subject, r.id`, v.project)
}

// UnfinishedFiles counts the files of which an import has stored only a part.
func (v *View) UnfinishedFiles() (count int, err error) {
	err = v.t.row(`SELECT COUNT(*) FROM imports i JOIN import_files f ON f.import_id = i.id WHERE i.project_id = $1 AND f.source_id <> 0`, v.project).scan(&count)
	return count, err
}

// SourceFile returns the path, which may hold identifiers, and the layout of a source.
func (v *View) SourceFile(source int64) (path string, layout format.Layout, err error) {
	err = v.t.row(`SELECT path, layout FROM sources WHERE project_id = CAST($1 AS BIGINT) AND id = CAST($2 AS BIGINT)`, v.project, source).scan(&path, asJSON(&layout))
	return path, layout, err
}

// sourceRows ends in the conditions on the records, and has the findings of confirmed ones if $4.
// It reads the positions from $5 to $6, since PostgreSQL sorts all that it is asked for.
// Here and below, "+ 0" keeps the database from choosing the project's index over the narrower one.
// Casts hide an argument from SQLite's planner, which would else compile the query again for each source.
const sourceRows = `SELECT h.position, 0, '', '', h.body, NULL, NULL, NULL FROM headings h JOIN sources s ON s.id = h.source_id
		WHERE s.project_id = CAST($1 AS BIGINT) AND h.source_id = CAST($2 AS BIGINT) AND h.position BETWEEN $5 AND $6
		UNION ALL SELECT r.position, ` + beforeFindings + `CASE WHEN $4 OR r.state <> 'confirmed' THEN c.findings END` + afterFindings +
	storedTables + `WHERE r.source_id = CAST($2 AS BIGINT) AND r.position BETWEEN $5 AND $6 AND r.project_id + 0 = $1`

const positionsPerQuery = 2000

func positionedInto(s *Stored) []any { return append([]any{&s.Position}, storedInto(s)...) }

// Wanted says which records Exportable reads.
type Wanted struct {
	// Pending adds the pending records.
	Pending bool
	// Only, unless it is nil, is true of the records to read.
	Only func(record int64) bool
}

// Exportable visits, in order, a source's headings and its confirmed and automatic records but for the
// flagged. The confirmed come without findings.
func (v *View) Exportable(source int64, wanted Wanted, visit func(Stored) error) error {
	var lastRecord, lastHeading int64
	err := v.t.row(`SELECT COALESCE((SELECT position FROM records WHERE source_id = CAST($1 AS BIGINT) ORDER BY position DESC LIMIT 1), 0),
		COALESCE((SELECT MAX(position) FROM headings WHERE source_id = CAST($1 AS BIGINT)), 0)`, source).scan(&lastRecord, &lastHeading)
	gather, flush := v.inPages(visit)
	for from := int64(0); from <= max(lastRecord, lastHeading) && err == nil; from += positionsPerQuery {
		query := sourceRows + ` AND (` + released + ` AND NOT ` + withheld + ` OR $3 AND r.state = 'pending')`
		args := []any{v.project, source, wanted.Pending, false, from, from + positionsPerQuery - 1}
		if wanted.Only != nil {
			chosen, err := v.chosenPositions(source, from, wanted.Only)
			if err != nil {
				return err
			}
			query, args = query+` AND substr($7, CAST(r.position - $5 + 1 AS INTEGER), 1) = '1'`, append(args, chosen)
		}
		err = viewEach(v, positionedInto, gather, query+` ORDER BY 1`, args...)
	}
	if err != nil {
		return err
	}
	return flush()
}

// chosenPositions has a character for each position of one query: 1 if its record is chosen.
func (v *View) chosenPositions(source, from int64, isChosen func(record int64) bool) (string, error) {
	chosen := bytes.Repeat([]byte{'0'}, positionsPerQuery)
	err := each(v.t, func(o *Outline) []any { return []any{&o.ID, &o.Position} }, func(o Outline) error {
		if isChosen(o.ID) {
			chosen[o.Position-from] = '1'
		}
		return nil
	}, `SELECT id, position FROM records WHERE source_id = CAST($1 AS BIGINT) AND position BETWEEN $2 AND $3`, source, from, from+positionsPerQuery-1)
	return string(chosen), err
}

// Opening visits the first headings and records of a source, whatever their state.
func (v *View) Opening(source int64, count int, visit func(Stored) error) error {
	var last int64
	if err := v.t.row(`SELECT COALESCE((SELECT position FROM records WHERE source_id = CAST($1 AS BIGINT) ORDER BY position LIMIT 1 OFFSET $2), $3)`,
		source, count, int64(math.MaxInt64)).scan(&last); err != nil {
		return err
	}
	return viewEach(v, positionedInto, visit, sourceRows+` ORDER BY 1 LIMIT CAST($3 AS BIGINT)`, v.project, source, count, true, 0, last)
}

// Marked visits each decision and draft of a source in which a person added a span.
func (v *View) Marked(source int64, visit func(record.Record, review.Result)) error {
	type work struct {
		record record.Record
		result review.Result
	}
	const ofSource = ` w ON w.record_id = r.id JOIN contents c ON c.record_id = r.id WHERE r.source_id = CAST($2 AS BIGINT) AND r.project_id + 0 = $1 AND `
	return viewEach(v, func(w *work) []any { return []any{asJSON(&w.record), asJSON(&w.result)} },
		func(w work) error { visit(w.record, w.result); return nil },
		`SELECT c.body, w.result FROM records r JOIN decisions`+ofSource+`w.result LIKE CAST($3 AS TEXT)
		UNION ALL SELECT c.body, w.draft FROM records r JOIN reviews`+ofSource+`r.state <> 'confirmed' AND w.draft LIKE CAST($3 AS TEXT)`,
		v.project, source, `%"`+string(record.ByReviewer)+`"%`)
}

// An ExportKind says what an export holds. It is also its action in the audit log.
type ExportKind string

// The kinds of export.
const (
	ReviewedExport   ExportKind = "export"
	UnreviewedExport ExportKind = "export-unreviewed"
	// LabelExport holds the original text.
	LabelExport ExportKind = "export-labels"
)

const exportedPerWrite = 1000

// write runs work for a manager outside the view, which does not see its changes. They must be none that a sweep reads.
func (v *View) write(work func(*tx) error) error {
	return v.store.writeAside(v.t.ctx, v.actor, v.project, work)
}

// RecordLabelExport notes that the original text of the records is about to leave the workspace.
func (v *View) RecordLabelExport(records RecordSet) error {
	var export int64
	err := v.write(func(t *tx) error {
		return t.row(`INSERT INTO exports (project_id, user_id, kind, created_at, records) VALUES ($1, $2, $3, $4, $5) RETURNING id`,
			v.project, v.actor.UserID, LabelExport, t.now, records.Len()).scan(&export)
	})
	if err != nil {
		return err
	}
	return v.listExported(export, LabelExport, records, true)
}

// listExported stores an export's records, and if logged gives each an entry in the audit log.
func (v *View) listExported(export int64, kind ExportKind, records RecordSet, logged bool) error {
	var part []int64
	left := records.Len()
	for id := range records.All() {
		if part, left = append(part, id), left-1; len(part) < exportedPerWrite && left > 0 {
			continue
		}
		err := v.write(func(t *tx) error {
			err := t.execGiven(givenKeys(part), `INSERT INTO exported_records (record_id, export_id) SELECT given_key, CAST($1 AS BIGINT) FROM given`, export)
			for i := 0; i < len(part) && err == nil && logged; i++ {
				err = t.audit(v.actor, string(kind), v.project, part[i], exportNumber(export))
			}
			if err != nil {
				return err
			}
			return t.giveWay(v.project)
		})
		if err != nil {
			return err
		}
		part = part[:0]
	}
	return nil
}
