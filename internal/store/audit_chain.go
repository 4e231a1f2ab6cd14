package store

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nanashi/internal/workbench/audit"
)

// audit appends to the log when the transaction commits: until then no query sees the
// entry. action and detail are fixed codes and numbers, never text of a record.
func (t *tx) audit(a Actor, action string, project, record int64, detail string) error {
	t.entries = append(t.entries, audit.Entry{ProjectID: project, At: t.now, UserID: a.UserID, Action: action, RecordID: record, Detail: detail})
	return t.ctx.Err()
}

// writeAudit writes the transaction's entries, and returns the last. The chains' heads are
// the last locks that a transaction takes, and it takes them in order, so none deadlock.
func (t *tx) writeAudit() (last audit.Link, err error) {
	entries := t.entries
	t.entries = nil
	names := map[int64]string{0: ""}
	for i := range entries {
		e := &entries[i]
		if _, known := names[e.UserID]; !known {
			if err := t.row(`SELECT COALESCE((SELECT name FROM users WHERE id = $1), '')`, e.UserID).scan(&e.User); err != nil {
				return last, err
			}
			names[e.UserID] = e.User
		}
		e.User = names[e.UserID]
	}
	slices.SortStableFunc(entries, func(a, b audit.Entry) int { return cmp.Compare(a.ProjectID, b.ProjectID) })
	for len(entries) > 0 && err == nil {
		n := 1
		for n < len(entries) && entries[n].ProjectID == entries[0].ProjectID {
			n++
		}
		last, err = t.extendChain(entries[:n])
		entries = entries[n:]
	}
	return last, err
}

const entriesPerInsert = 50

// insertEntries holds the statement for each number of entries.
var insertEntries = func() (statements [entriesPerInsert + 1]string) {
	var rows []string
	for n := 1; n <= entriesPerInsert; n++ {
		at := 7*n - 5
		rows = append(rows, fmt.Sprintf("($1, $%d, $%d, $%d, $%d, $%d, $%d, $%d)", at, at+1, at+2, at+3, at+4, at+5, at+6))
		statements[n] = `INSERT INTO audit (project_id, seq, at, user_id, action, record_id, detail, hash) VALUES ` + strings.Join(rows, ", ")
	}
	return statements
}()

// extendChain appends entries of one project. They get their ids while the head
// is locked, so within a chain the order of ids is that of the chain.
func (t *tx) extendChain(entries []audit.Entry) (last audit.Link, err error) {
	project := entries[0].ProjectID
	if err := t.row(`INSERT INTO audit_heads (project_id, seq, hash) VALUES ($1, 0, '')
		ON CONFLICT (project_id) DO UPDATE SET seq = audit_heads.seq RETURNING seq, hash`, project).scan(&last.Seq, &last.Hash); err != nil {
		return last, err
	}
	var args []any
	for part := range slices.Chunk(entries, entriesPerInsert) {
		args = append(args[:0], project)
		for _, e := range part {
			e.Seq = last.Seq + 1
			sum := e.Sum(last.Hash)
			last = audit.Link{Entry: e, Previous: last.Hash, Hash: audit.HashOf(sum)}
			args = append(args, e.Seq, e.At, e.UserID, e.Action, e.RecordID, e.Detail, sum)
		}
		t.exec(insertEntries[len(part)], args...)
	}
	return last, t.exec(`UPDATE audit_heads SET seq = $2, hash = $3 WHERE project_id = $1`, project, last.Seq, string(last.Hash))
}

// A storedEntry is a row of the table audit.
type storedEntry struct {
	AuditEntry
	sum, previous []byte
}

const (
	entryColumns = `a.id, a.project_id, a.seq, a.at, a.user_id, COALESCE(u.name, ''), a.action, a.record_id, a.detail, a.hash`
	entryUser    = ` LEFT JOIN users u ON u.id = a.user_id `
)

func entryInto(e *storedEntry) []any {
	return []any{&e.ID, &e.ProjectID, &e.Seq, &e.At, &e.UserID, &e.User, &e.Action, &e.RecordID, &e.Detail, &e.sum}
}
