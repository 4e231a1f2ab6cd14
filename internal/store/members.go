package store

import (
	"context"
	"fmt"
	"slices"

	"nanashi/internal/fault"
)

// A Member is a user with a role in a project.
type Member struct {
	UserID int64  `json:"userId"`
	Name   string `json:"name"`
	Role   Role   `json:"role"`
}

// Members lists a project's members by name, for its admins.
func (s *Store) Members(ctx context.Context, a Actor, project int64) (members []Member, err error) {
	err = s.readAs(ctx, a, project, Admin, func(t *tx) error {
		members, err = list(t, func(m *Member) []any { return []any{&m.UserID, &m.Name, &m.Role} },
			`SELECT u.id, u.name, m.role FROM members m JOIN users u ON u.id = m.user_id WHERE m.project_id = $1 ORDER BY u.name`, project)
		return err
	})
	return members, err
}

// SetMember adds a user to a project or changes their role, for its admins.
func (s *Store) SetMember(ctx context.Context, a Actor, project int64, name string, role Role) error {
	return s.writeAs(ctx, a, project, Admin, func(t *tx) error {
		if !slices.Contains(roles, role) {
			return fault.New(fault.Invalid, "bad-role", "the roles are reviewer, manager and admin")
		}
		user, err := t.userNamed(name)
		if err != nil {
			return err
		}
		if err := t.exec(`INSERT INTO members (project_id, user_id, role) VALUES ($1, $2, $3)
			ON CONFLICT (project_id, user_id) DO UPDATE SET role = excluded.role`, project, user.ID, role); err != nil {
			return err
		}
		return t.audit(a, "set-member", project, 0, fmt.Sprintf("user=%d role=%s", user.ID, role))
	})
}

// RemoveMember takes a user out of a project, for its admins. The user's reviews stay.
func (s *Store) RemoveMember(ctx context.Context, a Actor, project, user int64) error {
	return s.writeAs(ctx, a, project, Admin, func(t *tx) error {
		if err := t.row(`DELETE FROM members WHERE project_id = $1 AND user_id = $2 RETURNING user_id`, project, user).scan(&user); err != nil {
			return err
		}
		if err := t.markDisputesDue(); err != nil {
			return err
		}
		return t.audit(a, "remove-member", project, 0, fmt.Sprintf("user=%d", user))
	})
}
