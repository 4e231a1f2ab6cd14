package store

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"nanashi/internal/fault"
)

// A Member is a user with a role in a project.
type Member struct {
	UserID int64  `json:"userId"`
	Name   string `json:"name"`
	Role   Role   `json:"role"`
	// Disabled is set if the user cannot sign in.
	Disabled bool `json:"disabled"`
	// Role is the higher of what a person granted and what the identity provider's groups give.
	GrantedRole Role `json:"grantedRole,omitempty"`
	GroupRole   Role `json:"groupRole,omitempty"`
}

// A membership holds both sources of a role. Either may be empty.
type membership struct {
	project, user    int64
	granted, byGroup Role
}

func higher(a, b Role) Role {
	if a.Includes(b) {
		return a
	}
	return b
}

// membership fails with errNotFound, and both roles empty, for someone who is no member.
func (t *tx) membership(project, user int64) (membership, error) {
	m := membership{project: project, user: user}
	err := t.row(`SELECT granted_role, group_role FROM members WHERE project_id = $1 AND user_id = $2`, project, user).scan(&m.granted, &m.byGroup)
	return m, err
}

func (t *tx) saveMembership(m membership) error {
	role := higher(m.granted, m.byGroup)
	if role == "" {
		return t.exec(`DELETE FROM members WHERE project_id = $1 AND user_id = $2`, m.project, m.user)
	}
	return t.exec(`INSERT INTO members (project_id, user_id, role, granted_role, group_role) VALUES ($1, $2, $3, $4, $5) ON CONFLICT (project_id, user_id)
		DO UPDATE SET role = excluded.role, granted_role = excluded.granted_role, group_role = excluded.group_role`, m.project, m.user, role, m.granted, m.byGroup)
}

// Members lists a project's members by name, for its admins.
func (s *Store) Members(ctx context.Context, a Actor, project int64) ([]Member, error) {
	return valueAs(ctx, s, a, project, Admin, func(t *tx) ([]Member, error) {
		return list(t, func(m *Member) []any {
			return []any{&m.UserID, &m.Name, &m.Role, &m.Disabled, &m.GrantedRole, &m.GroupRole}
		},
			`SELECT u.id, u.name, m.role, u.disabled, m.granted_role, m.group_role FROM members m JOIN users u ON u.id = m.user_id WHERE m.project_id = $1 ORDER BY u.name`, project)
	})
}

// NonMembers lists by name the users who can sign in and are no members, for a project's admins.
func (s *Store) NonMembers(ctx context.Context, a Actor, project int64) ([]string, error) {
	return valueAs(ctx, s, a, project, Admin, func(t *tx) ([]string, error) {
		return list(t, func(name *string) []any { return []any{name} },
			`SELECT name FROM users WHERE NOT disabled AND id NOT IN (SELECT user_id FROM members WHERE project_id = $1) ORDER BY name`, project)
	})
}

// requireMembers refuses a number of reviews that the members who can sign in could never give a record.
func (t *tx) requireMembers(project int64, needed int) error {
	var members int
	err := t.row(`SELECT COUNT(*) FROM members m JOIN users u ON u.id = m.user_id WHERE m.project_id = $1 AND NOT u.disabled`, project).scan(&members)
	if err == nil && members < needed {
		return fault.New(fault.Conflict, "too-few-members", "%d reviews of a record need as many members who can sign in, and the project has %d: add members first", needed, members)
	}
	return err
}

// AddMember is SetMember for somebody who is not yet a member, and so never lowers a role.
func (s *Store) AddMember(ctx context.Context, a Actor, project int64, name string, role Role) error {
	return s.putMember(ctx, a, project, name, role, false)
}

// SetMember adds a user to a project or changes their role, for its admins. It cannot lower what their groups give.
func (s *Store) SetMember(ctx context.Context, a Actor, project int64, name string, role Role) error {
	return s.putMember(ctx, a, project, name, role, true)
}

func (s *Store) putMember(ctx context.Context, a Actor, project int64, name string, role Role, mayChange bool) error {
	return s.writeAs(ctx, a, project, Admin, func(t *tx) error {
		if !slices.Contains(roles, role) {
			return fault.New(fault.Invalid, "bad-role", "the roles are reviewer, manager and admin")
		}
		user, err := t.userNamed(name)
		if err != nil {
			return err
		}
		m, err := t.membership(project, user.ID)
		if err != nil && !errors.Is(err, errNotFound) {
			return err
		}
		if err == nil && !mayChange {
			return fault.New(fault.Conflict, "already-member", "that user is a member already, and keeps their role")
		}
		if m.granted = role; !role.Includes(m.byGroup) {
			return errFromProvider
		}
		if err := t.saveMembership(m); err != nil {
			return err
		}
		return t.audit(a, "set-member", project, 0, fmt.Sprintf("user=%d role=%s", user.ID, role))
	})
}

// RemoveMember takes back the role that a person granted, for the project's admins. The user's reviews stay.
func (s *Store) RemoveMember(ctx context.Context, a Actor, project, user int64) error {
	return s.writeAs(ctx, a, project, Admin, func(t *tx) error {
		m, err := t.membership(project, user)
		if err != nil {
			return err
		} else if m.granted == "" {
			return errFromProvider
		}
		m.granted = ""
		if err := t.saveMembership(m); err != nil {
			return err
		}
		t.markDisputesDue()
		return t.audit(a, "remove-member", project, 0, fmt.Sprintf("user=%d", user))
	})
}
