package store

import (
	"context"
	"crypto/rand"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/fault"
	"nanashi/internal/workbench/review"
)

// A Project is a set of records with its own members, dictionaries and tables.
type Project struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	// Role is that of whoever asked.
	Role Role `json:"role"`
	// Table names the replacement table in use.
	Table string `json:"table"`
	// Encoding is the one that the last import named.
	Encoding string               `json:"encoding"`
	Counts   map[review.State]int `json:"counts"`
	// Attention counts the flagged records and the terms that wait for a manager.
	Attention int `json:"attention"`
}

const maxTitleRunes = 100

// CheckedTitle trims the name of a project or table, which must fit on one line.
func CheckedTitle(name string) (string, error) {
	name = strings.TrimSpace(name)
	if name == "" || utf8.RuneCountInString(name) > maxTitleRunes || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return "", fault.New(fault.Invalid, "bad-name.title", "a name needs 1 to %d characters on one line", maxTitleRunes)
	}
	return name, nil
}

// CreateProject adds an empty project. It is for the workspace's administrators.
func (s *Store) CreateProject(ctx context.Context, a Actor, name string) (p Project, err error) {
	if err := a.requireAdmin(); err != nil {
		return p, err
	}
	if name, err = CheckedTitle(name); err != nil {
		return p, err
	}
	err = s.write(ctx, func(t *tx) error {
		var id int64
		err := t.row(`INSERT INTO projects (name, created_at, secret) VALUES ($1, $2, $3) ON CONFLICT (name) DO NOTHING RETURNING id`,
			name, t.now, rand.Text()).scan(&id)
		if fault.Is(err, fault.NotFound) {
			return fault.New(fault.Conflict, "name-taken.project", "there is a project of that name already")
		}
		if err != nil {
			return err
		}
		if p, err = t.projectFor(a, id); err != nil {
			return err
		}
		return t.audit(a, "create-project", id, 0, "")
	})
	return p, err
}

// Projects lists the actor's projects, the oldest first.
func (s *Store) Projects(ctx context.Context, a Actor) ([]Project, error) {
	if !a.Admin && a.UserID == 0 {
		return nil, errSignedOut
	}
	projects := []Project{}
	err := s.read(ctx, func(t *tx) error {
		ids, err := list(t, integer,
			`SELECT id FROM projects WHERE $1 OR id IN (SELECT project_id FROM members WHERE user_id = $2) ORDER BY id`, a.Admin, a.UserID)
		if err != nil {
			return err
		}
		for _, id := range ids {
			p, err := t.projectFor(a, id)
			if err != nil {
				return err
			}
			projects = append(projects, p)
		}
		return nil
	})
	return projects, err
}

// Project returns one of the actor's projects.
func (s *Store) Project(ctx context.Context, a Actor, id int64) (Project, error) {
	return value(ctx, s, func(t *tx) (Project, error) { return t.projectFor(a, id) })
}

// ProjectByName is Project for the command line. It fails with fault.NotFound if there is none.
func (s *Store) ProjectByName(ctx context.Context, a Actor, name string) (p Project, err error) {
	err = s.read(ctx, func(t *tx) error {
		var id int64
		if err = t.row(`SELECT id FROM projects WHERE name = $1`, strings.TrimSpace(name)).scan(&id); err == nil {
			p, err = t.projectFor(a, id)
		}
		return err
	})
	if fault.Is(err, fault.NotFound) {
		err = fault.New(fault.NotFound, "not-found.project", "there is no project %q", name)
	}
	return p, err
}

func (t *tx) projectFor(a Actor, id int64) (p Project, err error) {
	if p.Role, err = t.roleIn(a, id); err != nil {
		return p, err
	}
	if err := t.row(`SELECT id, name, table_name, encoding FROM projects WHERE id = $1`, id).scan(&p.ID, &p.Name, &p.Table, &p.Encoding); err != nil {
		return p, err
	}
	if p.Attention, err = t.attention(id); err != nil {
		return p, err
	}
	p.Counts, err = t.counts(id)
	return p, err
}

// counts returns how many of a project's records are in each state, zeros included.
func (t *tx) counts(project int64) (map[review.State]int, error) {
	return t.countsOf(`SELECT state, records FROM state_counts WHERE project_id = $1`, project)
}

// countsOf takes a query for states and their numbers.
func (t *tx) countsOf(query string, args ...any) (map[review.State]int, error) {
	type count struct {
		state   review.State
		records int
	}
	rows, err := list(t, func(c *count) []any { return []any{&c.state, &c.records} }, query, args...)
	counts := map[review.State]int{review.Detecting: 0, review.Pending: 0, review.Disputed: 0, review.Escalated: 0, review.Confirmed: 0, review.Held: 0, review.Automatic: 0}
	for _, c := range rows {
		counts[c.state] = c.records
	}
	return counts, err
}
