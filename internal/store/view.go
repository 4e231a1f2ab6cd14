package store

import (
	"context"
	"strconv"

	"nanashi/internal/record"
	"nanashi/internal/workbench/review"
)

// A View is a project as it stood at one moment, for making output. It is not
// safe for concurrent use. Whoever passes its text on writes the audit log.
type View struct {
	// Secret is that of replace.Tokens.
	Secret string

	store   *Store
	t       *tx
	actor   Actor
	project int64
	// cursors counts those that are open.
	cursors int
	page    page
	// wellKnown has recent subjects with ManyValues, and overridden is nil or the whole project's.
	wellKnown  map[string]bool
	overridden map[string][]overridden
}

// View runs work for a member with at least the role. Work must not read the
// store in another way, which could wait for the connection that it holds.
func (s *Store) View(ctx context.Context, a Actor, project int64, needed Role, work func(*View) error) error {
	return s.readAs(ctx, a, project, needed, func(t *tx) error {
		v := &View{store: s, t: t, actor: a, project: project, wellKnown: map[string]bool{}}
		if err := t.row(`SELECT secret FROM projects WHERE id = $1`, project).scan(&v.Secret); err != nil {
			return err
		}
		return work(v)
	})
}

// viewEach is each for a visit that may use the view, though not to run the same query.
func viewEach[T any](v *View, columns func(*T) []any, visit func(T) error, query string, args ...any) error {
	if !v.t.postgres {
		return each(v.t, columns, visit, query, args...)
	}
	v.cursors++
	defer func() { v.cursors-- }()
	return eachByCursor(v.t, "cursor"+strconv.Itoa(v.cursors), columns, visit, query, args...)
}

// viewFew is viewEach for rows that fit in memory. It asks the database only once.
func viewFew[T any](v *View, columns func(*T) []any, visit func(T) error, query string, args ...any) error {
	items, err := list(v.t, columns, query, args...)
	for i := 0; i < len(items) && err == nil; i++ {
		err = visit(items[i])
	}
	return err
}

// A Stored is a record or heading with all that its output depends on.
type Stored struct {
	// ID, Digest and State are empty for a heading.
	ID     int64
	Digest string
	// Position is set only where a source is read in order.
	Position int64
	State    review.State
	Record   record.Record
	// Findings is nil until the machine has examined the record.
	Findings record.Findings
	// Preset, if any, takes the place of the machine's candidates.
	Preset *review.Result
	// Decision is set for a confirmed record.
	Decision *review.Result
}

const (
	// The findings stand between these two, so that a query can leave out what is costly to decode.
	beforeFindings = `r.id, r.digest, r.state, c.body, `
	afterFindings  = `, c.preset, CASE WHEN r.state = 'confirmed' THEN d.result END`
	storedColumns  = beforeFindings + `c.findings` + afterFindings
	storedTables   = ` FROM records r JOIN contents c ON c.record_id = r.id LEFT JOIN decisions d ON d.record_id = r.id `
	// released is true of the records that an export holds unless it is asked for more.
	released = `r.state IN ('confirmed', 'automatic')`
)

func storedInto(s *Stored) []any {
	return []any{&s.ID, &s.Digest, &s.State, asJSON(&s.Record), asJSON(&s.Findings), asJSON(&s.Preset), asJSON(&s.Decision)}
}
