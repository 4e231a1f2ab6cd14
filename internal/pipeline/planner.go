package pipeline

import (
	"fmt"
	"maps"
	"slices"

	"nanashi/internal/format/column"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

func reasonsOf(plans []*column.Plan) map[columnKey]string {
	reasons := map[columnKey]string{}
	for _, plan := range plans {
		for _, c := range plan.Columns {
			reasons[columnKey{c.Header, c.Treatment}] = c.Why
		}
	}
	return reasons
}

// unusedRules are the user's rules that have met no column yet. One that never
// does is a misspelling, which would leave the column that it meant unprotected.
type unusedRules column.Rules

func newUnusedRules(rules column.Rules) *unusedRules {
	return &unusedRules{Treatments: maps.Clone(rules.Treatments), Subject: rules.Subject}
}

func (u *unusedRules) empty() bool { return len(u.Treatments) == 0 && u.Subject == "" }

// strike takes out the rules that apply to a column of plans.
func (u *unusedRules) strike(plans []*column.Plan) {
	for _, plan := range plans {
		if text.Key(plan.Subject) == u.Subject {
			u.Subject = ""
		}
		for _, c := range plan.Columns {
			if c.Why != column.ByRule {
				continue
			}
			// A plan does not say which rule decided, so each is tried alone.
			probe := []record.Record{{Fields: []record.Field{{Column: c.Header}}}}
			maps.DeleteFunc(u.Treatments, func(header string, treatment record.Treatment) bool {
				alone := column.Rules{Treatments: map[string]record.Treatment{header: treatment}}
				return column.Settle(probe, alone).Columns[0].Why == column.ByRule
			})
		}
	}
}

func (u *unusedRules) err() error {
	flag, header := "--subject", u.Subject
	if len(u.Treatments) > 0 {
		flag, header = "--column", slices.Min(slices.Collect(maps.Keys(u.Treatments)))
	}
	return fmt.Errorf("%s: no column has the header %q, so nothing was written", flag, header)
}
