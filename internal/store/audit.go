package store

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"nanashi/internal/workbench/account"
	"nanashi/internal/workbench/audit"
)

// An AuditEntry is one line of the audit log.
type AuditEntry struct {
	ID int64 `json:"id"`
	audit.Entry
	Named string `json:"named,omitempty" doc:"The name of the user whom the detail gives by number."`
}

// An AuditFilter narrows the log. A zero field narrows nothing.
type AuditFilter struct {
	// Before is where the page before ended.
	Before          int64
	Project, Record int64
	User, Action    string
	audit.Period
}

// An AuditPage holds entries, newest first.
type AuditPage struct {
	Entries []AuditEntry `json:"entries" nullable:"false"`
	// Next is the Before of the next page, or 0 after the last.
	Next int64 `json:"next"`
}

// WholeLog stands in the place of a project for the log of the whole workspace, which
// is for its administrators. That of one project is for the project's admins.
const WholeLog int64 = 0

const (
	auditPageSize = 100
	// A search goes in steps, and hands back what it has after so long.
	entriesPerStep = 2000
	auditSearchFor = 200 * time.Millisecond
)

func (t *tx) requireLog(a Actor, log int64) error {
	if log == WholeLog {
		return a.requireAdmin()
	}
	return t.require(a, log, Admin)
}

// SearchAudit returns a page of a project's log, or of WholeLog. It may be short or empty without being the last.
func (s *Store) SearchAudit(ctx context.Context, a Actor, log int64, filter AuditFilter) (page AuditPage, err error) {
	page.Entries = []AuditEntry{}
	err = s.read(ctx, func(t *tx) error {
		search, err := t.auditSearch(a, log, filter)
		for began := time.Now(); err == nil && !search.done(); {
			var found []storedEntry
			found, err = search.step(t, auditPageSize-len(page.Entries))
			for _, e := range found {
				page.Entries = append(page.Entries, e.AuditEntry)
			}
			if !search.done() && (len(page.Entries) >= auditPageSize || time.Since(began) > auditSearchFor) {
				page.Next = search.last + 1
				break
			}
		}
		if err != nil {
			return err
		}
		return t.nameUsers(page.Entries)
	})
	return page, err
}

var userInDetail = regexp.MustCompile(`\buser=(\d+)`)

// nameUsers leaves the details as they are, since they are hashed.
func (t *tx) nameUsers(entries []AuditEntry) error {
	names := map[int64]string{}
	for i, entry := range entries {
		found := userInDetail.FindStringSubmatch(entry.Detail)
		if found == nil {
			continue
		}
		id, _ := strconv.ParseInt(found[1], 10, 64) // No user has a number that is too large.
		name, known := names[id]
		if !known {
			if err := t.row(`SELECT COALESCE((SELECT name FROM users WHERE id = $1), '')`, id).scan(&name); err != nil {
				return err
			}
		}
		names[id], entries[i].Named = name, name
	}
	return nil
}

// Audit is SearchAudit that goes on until its page is full or the log ends.
func (s *Store) Audit(ctx context.Context, a Actor, log int64, filter AuditFilter) ([]AuditEntry, error) {
	entries := []AuditEntry{}
	for {
		page, err := s.SearchAudit(ctx, a, log, filter)
		entries = append(entries, page.Entries...)
		if filter.Before = page.Next; err != nil || page.Next == 0 || len(entries) >= auditPageSize {
			return entries[:min(len(entries), auditPageSize)], err
		}
	}
}

// An auditKey is a column that starts an index, and the value that is sought in it.
type auditKey struct {
	column string
	value  any
}

// An auditSearch is a filter, and the ids from first to last that it has yet to look at.
type auditSearch struct {
	keys        []auditKey
	period      audit.Period
	first, last int64
	// releases has the ids of the entries that speak of a whole release with the record in it.
	releases []int64
	// exporting goes from the oldest entry up, and reads the hash before each.
	exporting bool
}

func (s *auditSearch) done() bool { return s.first > s.last }

// auditSearch checks the actor's access.
func (t *tx) auditSearch(a Actor, log int64, f AuditFilter) (*auditSearch, error) {
	if err := t.requireLog(a, log); err != nil {
		return nil, err
	}
	s := &auditSearch{period: f.Period, first: 1, last: math.MaxInt64 - 1}
	if log != WholeLog {
		f.Project = log
	}
	if f.Record != 0 {
		s.keys = append(s.keys, auditKey{"record_id", f.Record})
		var err error
		if s.releases, err = t.releaseEntries(f.Record); err != nil {
			return nil, err
		}
	}
	if action := strings.ToLower(strings.TrimSpace(f.Action)); action != "" {
		s.keys = append(s.keys, auditKey{"action", action})
	}
	if account.Name(f.User) != "" {
		user, err := t.userNamed(f.User)
		if err != nil {
			return nil, err
		}
		s.keys = append(s.keys, auditKey{"user_id", user.ID})
	}
	if f.Project != 0 {
		s.keys = append(s.keys, auditKey{"project_id", f.Project})
	}
	if s.period.Until == 0 {
		s.period.Until = math.MaxInt64
	}
	var err error
	if f.Period != (audit.Period{}) {
		s.first, s.last, err = t.idsOfPeriod(s.period)
	}
	if f.Before != 0 {
		s.last = min(s.last, max(f.Before, 1)-1)
	}
	return s, err
}

// releaseEntries finds the repeats of a record's releases, and those with a key of their own. They have no
// entry for each record: the log is never erased, and would say whose rows a finalised release holds.
func (t *tx) releaseEntries(record int64) ([]int64, error) {
	return list(t, integer, `SELECT a.id FROM exported_records x CROSS JOIN exports e CROSS JOIN audit a
		WHERE x.record_id = $1 AND e.id = x.export_id AND a.record_id = 0 AND a.project_id = e.project_id
		AND a.detail = '#' || CAST(e.id AS TEXT) AND a.action || '' IN (e.kind, 'repeat-release') ORDER BY a.id`, record)
}

// idsOfPeriod returns the lowest and highest id of the period's days. Clocks differ and
// get set back, so ids do not rise with time: it looks up both ends of each day that has entries.
func (t *tx) idsOfPeriod(p audit.Period) (first, last int64, err error) {
	const day, dayLength = `at / 86400000`, 86_400_000 // As in the index audit_by_day.
	err = t.row(`WITH RECURSIVE days (n) AS (
			SELECT (SELECT `+day+` FROM audit WHERE `+day+` >= $1 ORDER BY `+day+`, id LIMIT 1)
			UNION ALL SELECT (SELECT `+day+` FROM audit WHERE `+day+` > n ORDER BY `+day+`, id LIMIT 1) FROM days WHERE n < $2)
		SELECT COALESCE(MIN((SELECT id FROM audit WHERE `+day+` >= n ORDER BY `+day+`, id LIMIT 1)), 1),
			COALESCE(MAX((SELECT id FROM audit WHERE `+day+` <= n ORDER BY `+day+` DESC, id DESC LIMIT 1)), 0)
		FROM days WHERE n <= $2`, p.From/dayLength, (p.Until-1)/dayLength).scan(&first, &last)
	return first, last, err
}

// along returns the clauses that read the next step's entries from a key's index, and their arguments.
func (s *auditSearch) along(t *tx, key auditKey) (clauses string, args []any) {
	from, ahead, behind, order := s.last, "<=", ">=", " DESC"
	if s.exporting {
		from, ahead, behind, order = s.first, ">=", "<=", ""
	}
	switch {
	case key.column == "":
		return ` FROM audit WHERE id ` + ahead + ` $1 ORDER BY id` + order, []any{from}
	case t.postgres && key.column != "record_id":
		// Given an equality, PostgreSQL may expect a common value everywhere, and read the whole table by id.
		return fmt.Sprintf(` FROM audit WHERE (%[1]s, id) %[2]s ($2, $1) AND %[1]s %[3]s $2 ORDER BY %[1]s%[4]s, id%[4]s`, key.column, ahead, behind, order), []any{from, key.value}
	}
	return ` FROM audit WHERE ` + key.column + ` = $2 AND id ` + ahead + ` $1 ORDER BY id` + order, []any{from, key.value}
}

// widest returns the key whose next step covers the most ids, and the id at which that step ends.
func (s *auditSearch) widest(t *tx) (best auditKey, edge int64, err error) {
	keys, end := s.keys, s.first
	if len(keys) == 0 {
		keys = []auditKey{{}}
	}
	if s.exporting {
		end = s.last
	}
	further := func(a, b int64) bool { return a != b && (a > b) == s.exporting }
	for i, key := range keys {
		clauses, args := s.along(t, key)
		var reach int64
		if err := t.row(fmt.Sprintf(`SELECT COALESCE((SELECT id%s LIMIT 1 OFFSET %d), 0)`, clauses, entriesPerStep-1), args...).scan(&reach); err != nil {
			return best, 0, err
		}
		if reach == 0 || !further(end, reach) {
			return key, end, nil
		}
		if i == 0 || further(reach, edge) {
			best, edge = key, reach
		}
	}
	return best, edge, nil
}

// step looks at no more than entriesPerStep entries, and returns up to limit that match.
func (s *auditSearch) step(t *tx, limit int) ([]storedEntry, error) {
	key, edge, err := s.widest(t)
	if err != nil {
		return nil, err
	}
	clauses, args := s.along(t, key)
	found, err := s.matching(t, fmt.Sprintf(`%s LIMIT %d`, clauses, entriesPerStep), args, s.keys, limit)
	if len(found) == limit {
		edge = found[limit-1].ID
	}
	for _, id := range s.releases {
		if passed := id == edge || (id < edge) == s.exporting; passed && err == nil {
			var entry []storedEntry
			entry, err = s.matching(t, ` FROM audit WHERE id = $1`, []any{id}, s.keys[1:], 1)
			found = append(found, entry...)
		}
	}
	slices.SortFunc(found, func(a, b storedEntry) int { return cmp.Compare(a.ID, b.ID) })
	if s.exporting {
		s.first = edge + 1
	} else {
		s.last = edge - 1
		slices.Reverse(found)
	}
	return found, err
}

// matching returns up to limit of the entries that clauses select, and that have the keys and are still sought.
func (s *auditSearch) matching(t *tx, clauses string, args []any, keys []auditKey, limit int) ([]storedEntry, error) {
	where := "TRUE"
	narrow := func(condition string, value any) {
		args = append(args, value)
		where += fmt.Sprintf(" AND a.%s $%d", condition, len(args))
	}
	for _, key := range keys {
		narrow(key.column+" =", key.value)
	}
	narrow("id >=", s.first)
	narrow("id <=", s.last)
	narrow("at >=", s.period.From)
	narrow("at <", s.period.Until)
	previous, order := "NULL", " DESC"
	if s.exporting {
		previous, order = `(SELECT hash FROM audit p WHERE p.project_id = a.project_id AND p.id < a.id ORDER BY p.id DESC LIMIT 1)`, ""
		if t.postgres { // As in along.
			previous = `(SELECT hash FROM audit p WHERE (p.project_id, p.id) < (a.project_id, a.id) AND p.project_id >= a.project_id ORDER BY p.project_id DESC, p.id DESC LIMIT 1)`
		}
	}
	return list(t, func(e *storedEntry) []any { return append(entryInto(e), &e.previous) },
		fmt.Sprintf(`SELECT %s, %s FROM (SELECT *%s) a%s WHERE %s ORDER BY a.id%s LIMIT %d`, entryColumns, previous, clauses, entryUser, where, order, limit), args...)
}
