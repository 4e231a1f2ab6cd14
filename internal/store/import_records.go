package store

import (
	"encoding/json"
	"strings"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// An incoming is a row with all that can be worked out before the write lock is taken.
type incoming struct {
	ImportRow
	part         *FilePart
	position     int64
	body, search string
	known        []record.Value
	ids          []string
	// added is set once the row has turned out to be a new record, and present if the project had it.
	added, present *identity
}

func (s *Store) incomingRows(parts []*FilePart) (rows []incoming, err error) {
	for _, part := range parts {
		for i, row := range part.Rows {
			body, err := json.Marshal(row.Record)
			if err != nil {
				return nil, err
			}
			in := incoming{ImportRow: row, part: part, position: part.Position + int64(i), body: string(body), ids: s.pipeline.IDs(row.Record)}
			if !row.Record.Heading {
				in.search, in.known = searchText(row.Record), s.pipeline.Known(row.Record, nil)
			}
			rows = append(rows, in)
		}
	}
	return rows, nil
}

func searchText(rec record.Record) string {
	var search strings.Builder
	for _, f := range rec.Fields {
		if f.Kind != record.KindKey {
			search.WriteString(text.Key(f.Text) + "\n")
		}
	}
	return search.String()
}

// An identity is what a record is known by. Its id is 0 until it is stored.
type identity struct {
	id          int64
	key, digest string
	subject     string
}

// A matching says what the rows of a batch are to the project.
type matching struct {
	byKey, byDigest map[string]*identity
	// present has a record for each row that the project had, and rekeyed those that took a new key.
	present, rekeyed []*identity
	added, changed   int
}

// match takes the rows in order, so that each meets those before it as if they were stored.
func (t *tx) match(project int64, rows []incoming) (*matching, error) {
	var keys, digests []string
	for _, row := range rows {
		if !row.Record.Heading {
			digests = append(digests, row.Digest)
		}
		if row.OwnDigest != "" {
			digests = append(digests, row.OwnDigest)
		}
		if row.Key != row.Digest {
			keys = append(keys, row.Key)
		}
	}
	m := &matching{byKey: map[string]*identity{}, byDigest: map[string]*identity{}}
	for column, values := range map[string][]string{"digest": digests, "record_key": keys} {
		err := eachGiven(t, givenKeys(values), func(r *identity) []any { return []any{&r.id, &r.key, &r.digest, &r.subject} },
			func(r identity) error { m.byKey[r.key], m.byDigest[r.digest] = &r, &r; return nil },
			`SELECT r.id, r.record_key, r.digest, r.subject FROM given CROSS JOIN records r WHERE r.project_id = $1 AND r.`+column+` = given_key`, project)
		if err != nil {
			return nil, err
		}
	}
	for i := range rows {
		if !rows[i].Record.Heading {
			m.take(&rows[i])
		}
	}
	return m, nil
}

// take looks by key and then by content, so that naming a key column for
// records that came without one does not double them.
func (m *matching) take(row *incoming) {
	keyed, underKey, same := row.Key != row.Digest, m.byKey[row.Key], m.byDigest[row.Digest]
	subject := Indexable(row.Record.Subject)
	// Two patients' own files may have an equal row.
	if own := m.byDigest[row.OwnDigest]; !keyed && row.OwnDigest != "" && (own != nil || same != nil && same.subject != "" && same.subject != subject) {
		row.Key, row.Digest, same = row.OwnDigest, row.OwnDigest, own
	}
	switch {
	case keyed && underKey != nil && underKey.digest != row.Digest:
		m.changed++
		return
	case keyed && underKey != nil:
		same = underKey
	case same == nil:
		row.added = &identity{key: row.Key, digest: row.Digest, subject: subject}
		m.byKey[row.Key], m.byDigest[row.Digest] = row.added, row.added
		m.added++
		return
	case keyed:
		delete(m.byKey, same.key)
		same.key, m.byKey[row.Key] = row.Key, same
		m.rekeyed = append(m.rekeyed, same)
	}
	row.present, m.present = same, append(m.present, same)
}

// addRows stores the headings and the new records, and has the import hold those that were present too.
func (t *tx) addRows(run *ImportRun, rows []incoming, sources map[*FilePart]int64) (*matching, error) {
	m, err := t.match(run.Project, rows)
	if err != nil {
		return nil, err
	}
	keys := given{columns: "given_id, given_key"}
	for _, r := range m.rekeyed {
		keys.add(r.id, r.key)
	}
	t.execGiven(keys, `UPDATE records SET record_key = given_key FROM given WHERE id = given_id`)
	if err := t.insertRecords(run.Project, rows, sources); err != nil {
		return nil, err
	}
	if err := t.addSharedRows(rows, sources); err != nil {
		return nil, err
	}
	w := t.recordWriter(run.Project)
	headings, contents := given{columns: "source_id, position, body"}, given{columns: "record_id, body, search"}
	var held []int64
	for _, row := range rows {
		if row.Record.Heading {
			// The IDs of a batch's or Bundle's header are numbered in their place, as anonymize does.
			w.numberIDs(0, row.ids)
			headings.add(sources[row.part], row.position, row.body)
		} else if r := row.added; r != nil {
			w.numberIDs(r.id, row.ids)
			w.learn(row.Record.Subject, row.known)
			w.needsDetection(r.id)
			contents.add(r.id, row.body, row.search)
			held = append(held, r.id)
		}
	}
	for _, r := range m.present {
		held = append(held, r.id)
	}
	t.execGiven(headings, `INSERT INTO headings (source_id, position, body) SELECT * FROM given`)
	t.execGiven(contents, `INSERT INTO contents (record_id, body, search) SELECT * FROM given`)
	t.execGiven(givenKeys(held), `INSERT INTO holdings (record_id, import_id)
		SELECT given_key, CAST($1 AS BIGINT) FROM given WHERE TRUE ON CONFLICT DO NOTHING`, run.Import)
	return m, w.finish()
}

// insertRecords gives the added rows their ids, in order.
func (t *tx) insertRecords(project int64, rows []incoming, sources map[*FilePart]int64) error {
	g := given{columns: "turn, source_id, position, record_key, digest, subject"}
	var added []*identity
	for _, row := range rows {
		if r := row.added; r != nil {
			g.add(len(added), sources[row.part], row.position, r.key, r.digest, r.subject)
			added = append(added, r)
		}
	}
	ids, err := t.idsGiven(g, `INSERT INTO records (project_id, source_id, position, record_key, digest, subject, state, updated_at)
		SELECT CAST($1 AS BIGINT), source_id, position, record_key, digest, subject, 'detecting', CAST($2 AS BIGINT) FROM given ORDER BY turn RETURNING id`, project, t.now)
	for i, id := range ids {
		added[i].id = id
	}
	return err
}
