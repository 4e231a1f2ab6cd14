package rig

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"nanashi/internal/detect"
	"nanashi/internal/store"
	"nanashi/internal/workbench/project"
	"nanashi/internal/workbench/review"
)

// ConfirmAll confirms the machine's candidates in the pending records of the first
// file, hundreds in a statement, where reviewers would need a transaction each.
func (w Workspace) ConfirmAll(ctx context.Context) error {
	const firstFile, perStatement = 1, 500
	db, err := w.SQL()
	if err != nil {
		return err
	}
	err = w.WithStore(ctx, func(st *store.Store) error {
		tools, err := project.NewCache(st, nil).Get(ctx, Project)
		if err != nil {
			return err
		}
		var decisions []any
		var subject string
		known := new(detect.Known)
		err = st.View(ctx, store.Local, Project, store.Manager, func(view *store.View) error {
			return view.Exportable(firstFile, store.Wanted{Pending: true}, func(s store.Stored) error {
				if s.State != review.Pending {
					return nil
				}
				if s.Record.Subject != subject {
					values, err := view.Known(s.Record.Subject)
					if err != nil {
						return err
					}
					subject, known = s.Record.Subject, detect.KnownOf(values)
				}
				result, err := json.Marshal(review.Result{Spans: tools.Detector.Resolve(s.Record, s.Findings, known)}.Fitted(s.Record))
				if decisions = append(decisions, s.ID, string(result)); err == nil && len(decisions) == 2*perStatement {
					err, decisions = decide(ctx, db, decisions), nil
				}
				return err
			})
		})
		if err != nil || len(decisions) == 0 {
			return err
		}
		return decide(ctx, db, decisions)
	})
	if err == nil {
		_, err = db.ExecContext(ctx, `UPDATE records SET state = 'confirmed' WHERE source_id = $1 AND state = 'pending'`, firstFile)
	}
	// Reviewers would take months, in which the database's own upkeep does this.
	if err == nil && w.Database != "" {
		_, err = db.ExecContext(ctx, `VACUUM ANALYZE records, decisions`)
	}
	return errors.Join(err, db.Close())
}

// decide takes pairs of a record and its result.
func decide(ctx context.Context, db *sql.DB, pairs []any) error {
	var rows []string
	for i := 1; i < len(pairs); i += 2 {
		rows = append(rows, fmt.Sprintf("($%d, 0, $%d, 1)", i, i+1))
	}
	_, err := db.ExecContext(ctx, `INSERT INTO decisions (record_id, user_id, result, decided_at) VALUES `+strings.Join(rows, ","), pairs...) //nolint:gosec // Only numbers are joined.
	return err
}
