package store

import (
	"context"
	"encoding/json"

	"nanashi/internal/format"
	"nanashi/internal/format/column"
	"nanashi/internal/record"
)

// A FilePart is the next stretch of one file of an import.
type FilePart struct {
	// File is the file's number in the import, and Digest identifies its content.
	File   int
	Digest string
	Layout format.Layout
	Gaps   *Gaps
	// Plans is by sheet number.
	Plans map[int]*column.Plan
	// Position is that of the first row.
	Position int64
	Rows     []ImportRow
	Last     bool
	// Error is why the file is left out.
	Error string
}

// An ImportRow is a heading, or a record with its identity.
type ImportRow struct {
	Record record.Record
	// Digest stands for the content. Key stands for the key column's value, or equals Digest.
	Key, Digest string
	// OwnDigest also stands for the subject, where only the path gives that.
	OwnDigest string
}

// AddParts stores parts of files, in order and one of each, together with the job that examines their new records.
func (s *Store) AddParts(ctx context.Context, run *ImportRun, parts []*FilePart) error {
	rows, err := s.incomingRows(parts)
	if err != nil {
		return err
	}
	files, err := describeParts(parts)
	if err != nil {
		return err
	}
	var added, total int
	err = s.writeRun(ctx, run, func(t *tx) error {
		sources, err := t.sourcesOf(run, files)
		if err != nil {
			return err
		}
		m, err := t.addRows(run, rows, sources)
		if err != nil {
			return err
		}
		if err := t.noteProgress(run, files, sources); err != nil {
			return err
		}
		added = m.added
		return t.row(`UPDATE imports SET added = added + $2, present = present + $3, changed = changed + $4 WHERE id = $1
			RETURNING (SELECT CAST(COALESCE(SUM(records), 0) AS BIGINT) FROM state_counts WHERE project_id = $5)`,
			run.Import, m.added, len(m.present), m.changed, run.Project).scan(&total)
	})
	if err == nil {
		s.noteGrowth(ctx, total-added, total)
	}
	return err
}

// A describedPart has its JSON ready.
type describedPart struct {
	*FilePart
	layout, plans, gaps string
}

func describeParts(parts []*FilePart) ([]describedPart, error) {
	described := make([]describedPart, len(parts))
	for i, part := range parts {
		d := &described[i]
		d.FilePart = part
		for into, value := range map[*string]any{&d.layout: part.Layout, &d.plans: part.Plans, &d.gaps: part.Gaps} {
			encoded, err := json.Marshal(value)
			if err != nil {
				return nil, err
			}
			*into = string(encoded)
		}
	}
	return described, nil
}

// sourcesOf returns the source that each part continues, or a new one for a file's start.
func (t *tx) sourcesOf(run *ImportRun, parts []describedPart) (map[*FilePart]int64, error) {
	sources := map[*FilePart]int64{}
	var starting []*FilePart
	fresh := given{columns: "turn, file, layout, plans, given_gaps"}
	for _, part := range parts {
		switch {
		case part.Error != "":
		case part.Position == 0:
			fresh.add(len(starting), part.File, part.layout, part.plans, part.gaps)
			starting = append(starting, part.FilePart)
		default:
			var source int64
			if err := t.row(`UPDATE sources SET plans = $3 WHERE id = (SELECT source_id FROM import_files WHERE import_id = $1 AND number = $2) RETURNING id`,
				run.Import, part.File, part.plans).scan(&source); err != nil {
				return nil, err
			}
			sources[part.FilePart] = source
		}
	}
	ids, err := t.idsGiven(fresh, `INSERT INTO sources (project_id, import_id, path, layout, plans, gaps)
		SELECT CAST($1 AS BIGINT), CAST($2 AS BIGINT), (SELECT name FROM import_files WHERE import_id = $2 AND number = file), layout, plans, given_gaps
		FROM given ORDER BY turn RETURNING id`, run.Project, run.Import)
	for i, id := range ids {
		sources[starting[i]] = id
	}
	return sources, err
}

// noteProgress stores how far each file has come, and drops the source of one that turns out to be a copy.
func (t *tx) noteProgress(run *ImportRun, parts []describedPart, sources map[*FilePart]int64) error {
	failed, read := given{columns: "file, why"}, given{columns: "file, given_digest, reached, open_source, given_gaps"}
	var ended []int64
	for _, part := range parts {
		if part.Error != "" {
			failed.add(part.File, part.Error)
			continue
		}
		open := sources[part.FilePart]
		if part.Last {
			ended, open = append(ended, open), 0
		}
		read.add(part.File, part.Digest, part.Position+int64(len(part.Rows)), open, part.gaps)
	}
	empty, err := t.idsGiven(givenKeys(ended), `SELECT given_key FROM given WHERE (SELECT MIN(position) FROM records WHERE source_id = given_key) IS NULL`)
	if err == nil {
		empty, err = t.copiesAmong(empty)
	}
	if err != nil {
		return err
	}
	for _, deletion := range []string{`DELETE FROM headings WHERE source_id`, `DELETE FROM sources WHERE id`} {
		t.execGiven(givenKeys(empty), deletion+` IN (SELECT given_key FROM given)`)
	}
	// The range keeps the database from going through all the import's files.
	const ofFile = ` FROM given WHERE import_id = $1 AND number = file AND number BETWEEN $2 AND $3`
	if len(parts) == 0 {
		return nil
	}
	first, last := parts[0].File, parts[len(parts)-1].File
	t.execGiven(failed, `UPDATE import_files SET error = why`+ofFile, run.Import, first, last)
	return t.execGiven(read, `UPDATE import_files SET digest = given_digest, position = reached, source_id = open_source,
		done = open_source = 0, error = '', gaps = given_gaps`+ofFile, run.Import, first, last)
}

// dropEmptySources deletes the sources that meet a condition and have no record.
func (t *tx) dropEmptySources(condition string, args ...any) {
	empty := `SELECT id FROM sources WHERE ` + condition + ` AND ` + emptySource
	t.exec(`DELETE FROM headings WHERE source_id IN (`+empty+`)`, args...)
	t.exec(`DELETE FROM sources WHERE id IN (`+empty+`)`, args...)
}
