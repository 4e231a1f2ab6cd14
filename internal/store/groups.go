package store

import (
	"context"
	"errors"
	"fmt"

	"nanashi/internal/record"
	"nanashi/internal/workbench/release/groups"
)

// GroupPlan returns the plan that a project's releases follow, or nil, for its managers.
func (s *Store) GroupPlan(ctx context.Context, a Actor, project int64) (plan *groups.Plan, err error) {
	err = s.View(ctx, a, project, Manager, func(v *View) error {
		plan, err = v.GroupPlan()
		return err
	})
	return plan, err
}

// GroupPlan returns nil if none is applied.
func (v *View) GroupPlan() (plan *groups.Plan, err error) {
	err = v.t.row(`SELECT plan FROM group_plans WHERE project_id = $1`, v.project).scan(asJSON(&plan))
	if errors.Is(err, errNotFound) {
		return nil, nil
	}
	return plan, err
}

// SetGroupPlan makes later releases follow a plan, which the caller has checked.
func (s *Store) SetGroupPlan(ctx context.Context, a Actor, project int64, plan groups.Plan) error {
	return s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		t.exec(`INSERT INTO group_plans (project_id, plan) VALUES ($1, $2)
			ON CONFLICT (project_id) DO UPDATE SET plan = excluded.plan`, project, asJSON(plan))
		return t.audit(a, "apply-groups", project, 0, fmt.Sprintf("k=%d columns=%d", plan.K, len(plan.Columns)))
	})
}

// WithdrawGroupPlan leaves later releases without a plan.
func (s *Store) WithdrawGroupPlan(ctx context.Context, a Actor, project int64) error {
	return s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		n, err := t.changed(`DELETE FROM group_plans WHERE project_id = $1`, project)
		if err != nil || n == 0 {
			return err
		}
		return t.audit(a, "withdraw-groups", project, 0, "")
	})
}

// WrittenHeaders lists the columns of the project's files that are not dropped. Typed fields have none.
func (v *View) WrittenHeaders() (headers []string, err error) {
	columns, err := v.t.columns(v.project)
	for _, c := range columns {
		if c.Treatment != record.Drop {
			headers = append(headers, c.Header)
		}
	}
	return headers, err
}

// RecordGroupCount notes that the actor sees examples of so many columns' values.
func (v *View) RecordGroupCount(columns int) error {
	return v.write(func(t *tx) error {
		return t.audit(v.actor, "count-groups", v.project, 0, fmt.Sprintf("columns=%d", columns))
	})
}
