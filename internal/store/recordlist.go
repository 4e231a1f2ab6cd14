package store

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"nanashi/internal/fault"
	"nanashi/internal/record"
	"nanashi/internal/text"
	"nanashi/internal/workbench/review"
)

// A RecordFilter chooses a page of a project's records.
type RecordFilter struct {
	Query string       `json:"query,omitempty"`
	State review.State `json:"state,omitempty"`
	// After is that of the page before.
	After int64 `json:"after,omitempty"`
}

// A ListedRecord is one row of the record list.
type ListedRecord struct {
	ID                         int64
	Record                     record.Record
	State                      review.State
	File, HoldReason, Reviewer string
	UpdatedAt                  int64
	Flagged                    bool
}

const (
	recordsPerPage     = 50
	longestRecordQuery = 200
	// A search reads the text itself, since no word index finds a two-character name.
	// It goes in steps, and hands back what it has after so many or so long.
	recordsPerStep  = 500
	recordSteps     = 100
	recordSearchFor = 80 * time.Millisecond
)

var recordQueryEscapes = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

// ListRecords returns a page in import order, and where the next starts or 0 after the
// last. A search may return a short or empty page that is not the last.
func (s *Store) ListRecords(ctx context.Context, a Actor, project int64, filter RecordFilter) (page []ListedRecord, after int64, err error) {
	err = s.readAs(ctx, a, project, Reviewer, func(t *tx) error {
		if utf8.RuneCountInString(filter.Query) > longestRecordQuery || strings.ContainsRune(filter.Query, 0) {
			return fault.New(fault.Invalid, "bad-query", "a search is text of at most %d characters", longestRecordQuery)
		}
		page, after, err = t.recordPage(project, filter)
		return err
	})
	if err != nil || len(page) == 0 {
		return page, after, err
	}
	return page, after, s.writeUnlocked(ctx, func(t *tx) error {
		for _, listed := range page {
			t.audit(a, "list", project, listed.ID, "")
		}
		return nil
	})
}

func (t *tx) recordPage(project int64, filter RecordFilter) (page []ListedRecord, after int64, err error) {
	where := `r.project_id = $1 AND r.id > $2 AND r.state = $3`
	if filter.State == "" {
		where = `r.project_id = $1 AND r.id > $2 AND $3 = ''`
	}
	pattern := "%" + recordQueryEscapes.Replace(text.Key(filter.Query)) + "%"
	after = filter.After
	for step, began := 0, time.Now(); step == 0 || step < recordSteps && time.Since(began) < recordSearchFor; step++ {
		var last, read int64
		if err := t.row(`SELECT COALESCE(MAX(id), 0), COUNT(*) FROM (SELECT r.id FROM records r WHERE `+where+` ORDER BY r.id LIMIT $4) step`,
			project, after, filter.State, recordsPerStep).scan(&last, &read); err != nil {
			return nil, 0, err
		}
		found, err := list(t, func(r *ListedRecord) []any {
			return []any{&r.ID, asJSON(&r.Record), &r.State, &r.UpdatedAt, &r.File, &r.HoldReason, &r.Reviewer, &r.Flagged}
		}, `SELECT r.id, c.body, r.state, r.updated_at, s.path, COALESCE(d.hold_reason, ''), COALESCE(u.name, ''), `+flagged+`
			FROM records r CROSS JOIN contents c LEFT JOIN sources s ON s.id = r.source_id
			LEFT JOIN decisions d ON d.record_id = r.id AND r.state IN ('confirmed', 'held') LEFT JOIN users u ON u.id = d.user_id
			WHERE `+where+` AND r.id <= $4 AND c.record_id = r.id AND c.search LIKE $5 ESCAPE '\' ORDER BY r.id LIMIT $6`,
			project, after, filter.State, last, pattern, recordsPerPage+1-len(page))
		if err != nil {
			return nil, 0, err
		}
		switch page, after = append(page, found...), last; {
		case len(page) > recordsPerPage:
			return page[:recordsPerPage], page[recordsPerPage-1].ID, nil
		case read < recordsPerStep:
			return page, 0, nil
		}
	}
	return page, after, nil
}
