package store

import (
	"context"
	"slices"

	"nanashi/internal/format/column"
	"nanashi/internal/lang"
	"nanashi/internal/record"
	"nanashi/internal/workbench/review"
)

// A ColumnEffect counts the records that a change of columns bears on.
type ColumnEffect struct {
	// Exposed records would be released with text that is now replaced or left out.
	Exposed int `json:"exposed"`
	// Reopened records are confirmed, and must be read again.
	Reopened int `json:"reopened"`
	// Restarted records are in review, and lose the reviews that are in.
	Restarted int `json:"restarted"`
}

// PreviewColumns counts what ChangeColumns would do.
func (s *Store) PreviewColumns(ctx context.Context, a Actor, project int64, rules column.Rules) (effect ColumnEffect, err error) {
	err = s.readAs(ctx, a, project, Manager, func(t *tx) error {
		revised, err := t.revisedPlans(project, rules)
		if err != nil {
			return err
		}
		type row struct {
			Stored
			reviewedBy string
		}
		for source, plans := range revised {
			err := each(t, func(r *row) []any { return append(storedInto(&r.Stored), &r.reviewedBy) }, func(r row) error {
				effect.add(r.Stored, plans, r.reviewedBy != "")
				return nil
			}, `SELECT `+storedColumns+`, r.reviewed_by`+storedTables+`WHERE r.source_id = $1`, source)
			if err != nil {
				return err
			}
		}
		return nil
	})
	return effect, err
}

func (e *ColumnEffect) add(s Stored, plans sheetPlans, hasReviews bool) {
	after, _ := treated(s.Record, plans)
	marks := s.Findings
	if s.Decision != nil {
		marks = s.Decision.Spans
	}
	var exposed, gained bool
	for i, f := range after.Fields {
		was := s.Record.Fields[i]
		gained = gained || isFreeText(f) && !isFreeText(was)
		if f.Treatment != record.Keep || was.Treatment == record.Keep || lang.IsPlaceholder(f.Text) {
			continue
		}
		exposed = exposed || !was.Treatment.Examined() ||
			i < len(marks) && slices.ContainsFunc(marks[i], func(m record.Span) bool { return m.Label.IsIdentifier() })
	}
	if exposed {
		e.Exposed++
	}
	if gained && s.State == review.Confirmed {
		e.Reopened++
	} else if gained && hasReviews {
		e.Restarted++
	}
}
