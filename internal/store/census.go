package store

import (
	"slices"
	"strconv"
	"strings"

	"nanashi/internal/workbench/review"
)

// numbers reads a column that joins integers with spaces. One such value comes several
// times sooner than a row for each, which tells once there are a hundred thousand.
type numbers []int64

func (n *numbers) Scan(stored any) error {
	joined, _ := stored.(string) // It is NULL for none.
	for field := range strings.FieldsSeq(joined) {
		number, err := strconv.ParseInt(field, 10, 64)
		if err != nil {
			return errDamaged
		}
		*n = append(*n, number)
	}
	return nil
}

// joined spells an aggregate for numbers. Their order is open.
func joined(column string) string { return `string_agg(CAST(` + column + ` AS TEXT), ' ')` }

// sortedIDs returns the column id of a query.
func (t *tx) sortedIDs(query string, args ...any) ([]int64, error) {
	var ids numbers
	err := t.row(`SELECT `+joined("id")+` FROM (`+query+`) chosen`, args...).scan(&ids)
	slices.Sort(ids)
	return ids, err
}

// withheldRecords lists those of which withheld is true, without reading the others.
func (v *View) withheldRecords() ([]int64, error) {
	return v.t.sortedIDs(`SELECT record_id AS id`+openFlags+` UNION SELECT record_id FROM unchecked_records
		WHERE project_id = $1 AND (SELECT state FROM records WHERE id = record_id) = 'confirmed'`, v.project)
}

// Census is Outlines for counting, and reads only indexes. It gives ID, Source, State and Flagged, in no order.
func (v *View) Census(visit func(Outline)) error {
	flagged, err := v.withheldRecords()
	if err != nil {
		return err
	}
	type inState struct {
		state review.State
		ids   numbers
		set   RecordSet
	}
	states, err := list(v.t, func(s *inState) []any { return []any{&s.state, &s.ids} },
		`SELECT state, `+joined("id")+` FROM records WHERE project_id = $1 GROUP BY state`, v.project)
	if err != nil {
		return err
	}
	for i, s := range states {
		for _, id := range s.ids {
			states[i].set.Add(id)
		}
	}
	type inSource struct {
		source int64
		ids    numbers
	}
	return each(v.t, func(s *inSource) []any { return []any{&s.source, &s.ids} }, func(s inSource) error {
		for _, id := range s.ids {
			_, isFlagged := slices.BinarySearch(flagged, id)
			at := slices.IndexFunc(states, func(s inState) bool { return s.set.Has(id) })
			visit(Outline{ID: id, Source: s.source, State: states[at].state, Flagged: isFlagged})
		}
		return nil
	}, `SELECT s.id, (SELECT `+joined("r.id")+` FROM records r WHERE r.source_id = s.id) FROM sources s WHERE s.project_id = $1`, v.project)
}
