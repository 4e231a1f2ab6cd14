package store

import (
	"cmp"
	"fmt"
)

// A Position is a record's place in an export. The zero value is before all records.
type Position struct{ Source, Row int64 }

// Compare orders positions as an export does.
func (p Position) Compare(other Position) int {
	return cmp.Or(cmp.Compare(p.Source, other.Source), cmp.Compare(p.Row, other.Row))
}

func (p *Position) columns() []any { return []any{&p.Source, &p.Row} }

// PositionOf returns a record's place.
func (v *View) PositionOf(recordID int64) (p Position, err error) {
	err = v.t.row(`SELECT source_id, position FROM records WHERE project_id = $1 AND id = $2`, v.project, recordID).scan(p.columns()...)
	return p, err
}

// Between visits the confirmed and automatic records of a subject that an export writes between two places, in that order.
func (v *View) Between(subject string, after, before Position, visit func(Position, Stored) error) error {
	type placed struct {
		at Position
		Stored
	}
	return viewFew(v, func(p *placed) []any { return append(p.at.columns(), storedInto(&p.Stored)...) }, func(p placed) error { return visit(p.at, p.Stored) },
		`SELECT r.source_id, r.position, `+beforeFindings+`CASE WHEN r.state = 'automatic' THEN c.findings END`+afterFindings+storedTables+
			`WHERE r.project_id = $1 AND r.subject = $2 AND `+released+` AND NOT `+flagged+`
		AND (r.source_id, r.position) > ($3, $4) AND (r.source_id, r.position) < ($5, $6) ORDER BY r.source_id, r.position`,
		v.project, Indexable(subject), after.Source, after.Row, before.Source, before.Row)
}

// A SubjectMark tells whether what Between gave for a subject still holds.
type SubjectMark struct {
	// Basis differs after any change but a confirmation or a reopening.
	Basis string
	// Logged is the project's last entry in the audit log, which has those two.
	Logged int64
	// Learned differs after a change in the learned terms.
	Learned int64
}

// Mark returns a subject's mark as of now.
func (v *View) Mark(subject string) (m SubjectMark, err error) {
	var revisions, automatic, flags, lastFlag int64
	err = v.t.row(`SELECT revision + rare_revision + subjects_revision, lessons_added + lessons_dropped,
		COALESCE((SELECT records FROM state_counts WHERE project_id = $1 AND state = 'automatic'), 0),
		COALESCE((SELECT id FROM audit WHERE project_id = $1 ORDER BY id DESC LIMIT 1), 0), open.number, open.last
		FROM projects, (SELECT COUNT(*) number, COALESCE(MAX(id), 0) AS last FROM flags
			WHERE project_id = $1 AND dismissed = FALSE AND (SELECT subject FROM records WHERE id = record_id) = $2) open
		WHERE id = $1`, v.project, Indexable(subject)).scan(&revisions, &m.Learned, &automatic, &m.Logged, &flags, &lastFlag)
	m.Basis = fmt.Sprint(revisions, automatic, flags, lastFlag)
	return m, err
}

// MovedSince returns the places of the subject's records that were confirmed or reopened
// after a mark. || keeps the database to the project's index.
func (v *View) MovedSince(subject string, m SubjectMark) ([]Position, error) {
	return list(v.t, (*Position).columns, `SELECT r.source_id, r.position FROM audit a CROSS JOIN records r
		WHERE a.project_id = $1 AND a.id > $2 AND a.action || '' IN ('confirm', 'reopen') AND r.id = a.record_id AND r.subject || '' = $3`,
		v.project, m.Logged, Indexable(subject))
}

// KnownMark differs whenever what Known returns does, and is much quicker to read.
func (v *View) KnownMark(subject string) (mark string, err error) {
	err = v.t.row(`SELECT COALESCE(string_agg(value || label || CAST(stated AS TEXT), ' '), '') FROM known_values WHERE project_id = $1 AND subject = $2`,
		v.project, Indexable(subject)).scan(&mark)
	return mark, err
}

// reviseSubjects changes the Basis of every subject's mark.
func (t *tx) reviseSubjects(project int64) {
	t.exec(`UPDATE projects SET subjects_revision = subjects_revision + 1 WHERE id = $1`, project)
}
