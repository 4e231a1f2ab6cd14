package store

import (
	"maps"
	"slices"
	"strings"

	"nanashi/internal/format/column"
	"nanashi/internal/record"
	"nanashi/internal/text"
	"nanashi/internal/workbench/release/groups"
)

// noteColumns is for JSON, whose keys may be data and then stand in the file's plan.
func (e *eraser) noteColumns(id int64, rec record.Record) error {
	if !slices.ContainsFunc(rec.Fields, func(f record.Field) bool { return f.Kind == record.KindKey }) {
		return nil
	}
	sources, err := list(e.tx, integer, `SELECT source_id FROM records WHERE id = $1 UNION SELECT source_id FROM shared_rows WHERE record_id = $1`, id)
	for _, source := range sources {
		if e.columns[source] == nil {
			e.columns[source] = map[string]bool{}
		}
		for _, f := range rec.Fields {
			e.columns[source][f.Column] = true
		}
	}
	return err
}

// removeColumns drops the key paths that only the erased records had, and the choices made for them.
func (e *eraser) removeColumns() error {
	gone := map[string]bool{}
	for source, unused := range e.columns {
		err := each(e.tx, func(r *record.Record) []any { return []any{asJSON(r)} }, func(rec record.Record) error {
			for _, f := range rec.Fields {
				delete(unused, f.Column)
			}
			return nil
		}, `SELECT c.body FROM records r JOIN contents c ON c.record_id = r.id WHERE r.source_id = $1
			UNION ALL SELECT body FROM headings WHERE source_id = $1 UNION ALL SELECT body FROM shared_rows WHERE source_id = $1`, source)
		if err == nil {
			err = rewriteJSON(e.tx, "sources", "id", "plans", `id = $1`, source, func(plans *sheetPlans) {
				for _, plan := range *plans {
					plan.Columns = slices.DeleteFunc(plan.Columns, func(c column.Column) bool { return unused[c.Header] })
				}
			})
		}
		if err != nil {
			return err
		}
		for header := range unused {
			gone[text.Key(header)] = true
		}
	}
	if len(gone) == 0 {
		return nil
	}
	left, err := e.tx.columns(e.project)
	if err != nil {
		return err
	}
	for _, c := range left {
		delete(gone, text.Key(c.Header))
	}
	// A choice for a key such as "memo" must still hold for the next import.
	maps.DeleteFunc(gone, func(key string, _ bool) bool {
		return !e.traces.In(key) && !e.pointers.In(key) && !slices.ContainsFunc(strings.Split(key, "."), column.IsPersonName)
	})
	return e.removeChoices(gone)
}

func (e *eraser) removeChoices(gone map[string]bool) error {
	clean := func(rules column.Rules) {
		maps.DeleteFunc(rules.Treatments, func(key string, _ record.Treatment) bool { return gone[key] })
	}
	err := rewriteJSON(e.tx, "sources", "id", "plans", `project_id = $1`, e.project, func(plans *sheetPlans) {
		for _, plan := range *plans {
			clean(plan.Rules)
		}
	})
	if err != nil {
		return err
	}
	if err := rewriteJSON(e.tx, "choices", "id", "choices", `project_id = $1`, e.project, func(c *Choices) { clean(c.Rules) }); err != nil {
		return err
	}
	return rewriteJSON(e.tx, "group_plans", "project_id", "plan", `project_id = $1`, e.project, func(plan *groups.Plan) {
		plan.Columns = slices.DeleteFunc(plan.Columns, func(c groups.Choice) bool { return gone[text.Key(c.Header)] })
	})
}
