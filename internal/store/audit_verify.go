package store

import (
	"context"
	"fmt"

	"nanashi/internal/fault"
	"nanashi/internal/workbench/audit"
)

// VerifyAudit checks a project's log, or WholeLog, also against checkpoints as they
// were typed. It logs the result, which for a sound log is a new checkpoint.
func (s *Store) VerifyAudit(ctx context.Context, a Actor, log int64, checkpoints []string) (report audit.Report, err error) {
	var checker audit.Checker
	action := "verify-failed"
	err = s.read(ctx, func(t *tx) error {
		if err := t.requireLog(a, log); err != nil {
			return err
		}
		for _, typed := range checkpoints {
			checkpoint, err := audit.ParseCheckpoint(typed)
			if err != nil {
				return err
			}
			if log != WholeLog && checkpoint.Project != log {
				return fault.New(fault.Invalid, "foreign-checkpoint", "that checkpoint is not this project's: check it against the whole workspace's log")
			}
			checker.Pin(checkpoint)
		}
		if err := t.checkChains(log, &checker); err != nil || len(checkpoints) == 0 || len(checker.Report().Problems) == 0 {
			return err
		}
		// The log is sound by itself if only a checkpoint disagrees, and that may be mistyped.
		var alone audit.Checker
		err := t.checkChains(log, &alone)
		if len(alone.Report().Problems) == 0 {
			action = "verify-unmatched"
		}
		return err
	})
	if err != nil {
		return report, err
	}
	if report = checker.Report(); len(report.Problems) > 0 {
		return report, s.writeUnlocked(ctx, func(t *tx) error {
			return t.audit(a, action, log, 0, fmt.Sprintf("chains=%d", len(report.Problems)))
		})
	}
	last, err := s.writeCheckpoint(ctx, a, log, fmt.Sprintf("verified=%d", report.Entries))
	report.Checkpoint = last.Checkpoint().String()
	return report, err
}

func (t *tx) checkChains(log int64, checker *audit.Checker) error {
	// Making a project, or a user, starts a chain.
	expected, err := list(t, integer, `SELECT id FROM projects UNION SELECT 0 FROM users`)
	if err != nil {
		return err
	}
	for _, project := range expected {
		if log == WholeLog || project == log {
			checker.Expect(project)
		}
	}
	heads, err := t.auditHeads()
	if err != nil {
		return err
	}
	for _, head := range heads {
		if log == WholeLog || head.project == log {
			checker.ExpectEnd(head.project, head.Head)
		}
	}
	where, args := "", []any{}
	if log != WholeLog {
		where, args = `WHERE a.project_id = $1`, []any{log}
	}
	return each(t, entryInto, func(e storedEntry) error { checker.Add(&e.Entry, audit.HashOf(e.sum)); return nil },
		`SELECT `+entryColumns+` FROM audit a`+entryUser+where+` ORDER BY a.project_id, a.id`, args...)
}

type chainHead struct {
	project int64
	audit.Head
}

func (t *tx) auditHeads() ([]chainHead, error) {
	return list(t, func(h *chainHead) []any { return []any{&h.project, &h.Seq, &h.Hash} }, `SELECT project_id, seq, hash FROM audit_heads ORDER BY project_id`)
}

// writeCheckpoint appends an entry that is to be handed out as a checkpoint.
func (s *Store) writeCheckpoint(ctx context.Context, a Actor, log int64, detail string) (last audit.Link, err error) {
	err = s.writeUnlocked(ctx, func(t *tx) error {
		heads, err := t.auditHeads()
		if err != nil {
			return err
		}
		var others []audit.Checkpoint
		for _, head := range heads {
			if log == WholeLog && head.project != 0 {
				others = append(others, audit.CheckpointAt(head.project, head.Head))
			}
		}
		t.audit(a, audit.CheckpointAction, log, 0, detail+audit.ListHeads(others))
		last, err = t.writeAudit()
		return err
	})
	return last, err
}
