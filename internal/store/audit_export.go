package store

import (
	"context"
	"fmt"
	"strings"

	"nanashi/internal/workbench/audit"
)

// An AuditExport is an export that has been allowed and logged, and is yet to be written.
type AuditExport struct {
	store  *Store
	actor  Actor
	log    int64
	search *auditSearch
}

// ExportAudit starts an export from a project's log, or from WholeLog.
func (s *Store) ExportAudit(ctx context.Context, a Actor, log int64, filter AuditFilter) (*AuditExport, error) {
	e := &AuditExport{store: s, actor: a, log: log}
	err := s.writeUnlocked(ctx, func(t *tx) (err error) {
		if e.search, err = t.auditSearch(a, log, filter); err != nil {
			return err
		}
		selection, err := t.describeSearch(e.search, filter.Period)
		if err != nil {
			return err
		}
		return t.audit(a, "export-audit", log, 0, selection)
	})
	if err != nil {
		return nil, err
	}
	return e, s.writeUnlocked(ctx, func(t *tx) error {
		// Wait for the writers that hold lower ids than the last, or their entries could appear between two steps.
		if t.postgres {
			t.exec(`LOCK TABLE audit_heads IN SHARE MODE`)
		}
		var last int64
		err := t.row(`SELECT MAX(id) FROM audit`).scan(&last)
		e.search.last, e.search.exporting = min(e.search.last, last), true
		return err
	})
}

// describeSearch spells a search in numbers and codes.
func (t *tx) describeSearch(s *auditSearch, period audit.Period) (string, error) {
	var words []string
	for _, key := range s.keys {
		// Only an action that the log already holds is known to be a code, and not the user's own text.
		if key.column == "action" {
			var action string
			if err := t.row(`SELECT COALESCE((SELECT action FROM audit WHERE action >= $1 ORDER BY action LIMIT 1), '')`, key.value).scan(&action); err != nil {
				return "", err
			}
			if action != key.value {
				key.value = "unknown"
			}
		}
		words = append(words, fmt.Sprintf("%s=%v", strings.TrimSuffix(key.column, "_id"), key.value))
	}
	if period != (audit.Period{}) {
		words = append(words, fmt.Sprintf("from=%d until=%d", period.From, period.Until))
	}
	return strings.Join(words, " "), nil
}

// Write writes the entries, and then a checkpoint entry that sums them up. No
// transaction is open while it waits for w.
func (e *AuditExport) Write(ctx context.Context, w audit.Writer) (audit.Checkpoint, error) {
	tally := audit.NewTally()
	for !e.search.done() {
		var found []storedEntry
		err := e.store.read(ctx, func(t *tx) (err error) {
			found, err = e.search.step(t, entriesPerStep)
			return err
		})
		for i := 0; i < len(found) && err == nil; i++ {
			link := audit.Link{Entry: found[i].Entry, Previous: audit.HashOf(found[i].previous), Hash: audit.HashOf(found[i].sum)}
			tally.Add(link)
			err = w.Write(link)
		}
		if err != nil {
			return audit.Checkpoint{}, err
		}
	}
	last, err := e.store.writeCheckpoint(ctx, e.actor, e.log, tally.String())
	if err != nil {
		return audit.Checkpoint{}, err
	}
	return last.Checkpoint(), w.Finish(last)
}
