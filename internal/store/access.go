package store

import (
	"context"
	"slices"

	"nanashi/internal/fault"
)

// An Actor is whoever a call is made for. The zero Actor is signed out.
type Actor struct {
	UserID int64
	// Admin is set for an administrator of the whole workspace.
	Admin bool
}

// Local is the command line and the background jobs, which hold the database itself.
var Local = Actor{Admin: true}

// A Role is what a member may do in a project. Each includes the one before.
type Role string

// The roles.
const (
	// Reviewer reads and reviews records.
	Reviewer Role = "reviewer"
	// Manager also imports, exports and edits dictionaries and tables.
	Manager Role = "manager"
	// Admin also chooses the members and reads the audit log.
	Admin Role = "admin"
)

var roles = []Role{Reviewer, Manager, Admin}

// Includes reports whether r may do what other may.
func (r Role) Includes(other Role) bool { return slices.Index(roles, r) >= slices.Index(roles, other) }

var (
	errSignedOut = fault.New(fault.SignedOut, "signed-out", "sign in first")
	errForbidden = fault.New(fault.Forbidden, "forbidden", "your role does not allow this")
)

// requireAdmin admits the workspace's administrators.
func (a Actor) requireAdmin() error {
	switch {
	case a.Admin:
		return nil
	case a.UserID == 0:
		return errSignedOut
	}
	return errForbidden
}

// roleIn returns the actor's role. To an outsider a project does not exist.
func (t *tx) roleIn(a Actor, project int64) (Role, error) {
	var role Role
	switch {
	case a.Admin:
		return Admin, t.row(`SELECT id FROM projects WHERE id = $1`, project).scan(new(int64))
	case a.UserID == 0:
		return "", errSignedOut
	}
	err := t.row(`SELECT role FROM members WHERE project_id = $1 AND user_id = $2`, project, a.UserID).scan(&role)
	return role, err
}

// require admits members of a project who have at least the role.
func (t *tx) require(a Actor, project int64, needed Role) error {
	role, err := t.roleIn(a, project)
	if err == nil && !role.Includes(needed) {
		return errForbidden
	}
	return err
}

// Require is the access check alone, for work that should not start without it.
func (s *Store) Require(ctx context.Context, a Actor, project int64, needed Role) error {
	return s.read(ctx, func(t *tx) error { return t.require(a, project, needed) })
}

// writeAs is write for a member with at least the role.
func (s *Store) writeAs(ctx context.Context, a Actor, project int64, needed Role, work func(*tx) error) error {
	return s.writeIn(ctx, project, admitted(a, project, needed, work))
}

// readAs is read for a member with at least the role.
func (s *Store) readAs(ctx context.Context, a Actor, project int64, needed Role, work func(*tx) error) error {
	return s.read(ctx, admitted(a, project, needed, work))
}

func admitted(a Actor, project int64, needed Role, work func(*tx) error) func(*tx) error {
	return func(t *tx) error {
		if err := t.require(a, project, needed); err != nil {
			return err
		}
		return work(t)
	}
}

// valueAs is value for a member with at least the role.
func valueAs[T any](ctx context.Context, s *Store, a Actor, project int64, needed Role, work func(*tx) (T, error)) (T, error) {
	return value(ctx, s, func(t *tx) (none T, err error) {
		if err := t.require(a, project, needed); err != nil {
			return none, err
		}
		return work(t)
	})
}
