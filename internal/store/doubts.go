package store

import (
	"context"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
)

// readable has the doubtful strings that a manager left readable. Unlike a protected
// term, such a string clears nothing but the machine's own doubt about just that string.
const readable Dictionary = "readable"

// DoubtKey is equal for the strings that one decision settles, and empty for one that no dictionary could hold.
func DoubtKey(written string) string {
	if Identifiers.check(lexicon.Entry{Term: written, Label: record.Name}) != nil {
		return ""
	}
	return termKey(written)
}

// A Doubt is a string that the machine is unsure of, as it was last counted.
type Doubt struct {
	Text     string         `json:"text"`
	Label    record.Label   `json:"label"`
	Records  int            `json:"records" doc:"The unopened records in which it is doubted."`
	Marked   int            `json:"marked" doc:"Those of them in which it is a candidate, and not only a near miss."`
	Contexts []DoubtContext `json:"contexts" nullable:"false"`
}

// A DoubtContext is one place of a Doubt.
type DoubtContext struct {
	Excerpt Excerpt `json:"excerpt"`
	Marked  bool    `json:"marked"`
}

// A DoubtPage is part of the list, the most frequent strings first.
type DoubtPage struct {
	Doubts []Doubt `json:"doubts" nullable:"false"`
	// After asks for the next page, and is 0 on the last.
	After int64 `json:"after"`
}

// Doubts returns a page of the strings that are not settled, for a manager.
func (s *Store) Doubts(ctx context.Context, a Actor, project, after int64) (page DoubtPage, err error) {
	const perPage = 25
	var shown []Excerpt
	page.Doubts = []Doubt{}
	err = s.readAs(ctx, a, project, Manager, func(t *tx) error {
		numbers, err := list(t, integer, `SELECT DISTINCT number FROM doubts d WHERE project_id = $1 AND number > $2
			AND NOT EXISTS (SELECT 1 FROM terms WHERE project_id = $1 AND dictionary IN ($3, $4) AND term_key = d.term_key)
			ORDER BY number LIMIT $5`, project, after, Identifiers, readable, perPage+1)
		if err != nil {
			return err
		}
		if len(numbers) > perPage {
			numbers, page.After = numbers[:perPage], numbers[perPage-1]
		}
		for _, number := range numbers {
			doubt, err := t.doubt(project, number)
			if err != nil {
				return err
			}
			page.Doubts = append(page.Doubts, doubt)
			for _, place := range doubt.Contexts {
				shown = append(shown, place.Excerpt)
			}
		}
		return nil
	})
	if err != nil {
		return page, err
	}
	return page, s.auditExcerpts(ctx, a, project, shown)
}

func (t *tx) doubt(project, number int64) (doubt Doubt, err error) {
	type row struct {
		Place
		isMarked int
	}
	rows, err := list(t, func(r *row) []any { return append(r.columns(), &r.isMarked, &doubt.Records, &doubt.Marked) },
		`SELECT `+placeColumns+`, is_marked, records, marked FROM doubts WHERE project_id = $1 AND number = $2 ORDER BY is_marked DESC, record_id`, project, number)
	if err != nil {
		return doubt, err
	}
	for _, r := range rows {
		excerpt, err := t.excerpt(r.Place)
		if err != nil {
			return doubt, err
		}
		doubt.Contexts = append(doubt.Contexts, DoubtContext{excerpt, r.isMarked == 1})
	}
	doubt.Text, doubt.Label = doubt.Contexts[0].Excerpt.Text, doubt.Contexts[0].Excerpt.Label
	return doubt, nil
}

// A Settlement is a manager's decision on a doubtful string.
type Settlement struct {
	Text     string       `json:"text"`
	Label    record.Label `json:"label" doc:"What it is masked as, or what it was taken for."`
	Readable bool         `json:"readable" doc:"Leave it readable, and do not mask it."`
}

// SettleDoubt changes what reviews start from. It changes no draft and no decision.
func (s *Store) SettleDoubt(ctx context.Context, a Actor, project int64, settlement Settlement) error {
	entry := lexicon.Entry{Term: strings.TrimSpace(settlement.Text), Label: settlement.Label}
	return s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		if err := Identifiers.check(entry); err != nil {
			return err
		}
		dictionary := Identifiers
		if settlement.Readable {
			dictionary = readable
		}
		added, err := t.changed(`INSERT INTO terms (project_id, dictionary, term, term_key, label, settled_at)
			SELECT CAST($1 AS BIGINT), CAST($2 AS TEXT), CAST($3 AS TEXT), CAST($4 AS TEXT), CAST($5 AS TEXT), CAST($6 AS BIGINT)
			WHERE NOT EXISTS (SELECT 1 FROM terms WHERE project_id = $1 AND dictionary IN ($7, $8) AND term_key = $4)`,
			project, dictionary, entry.Term, termKey(entry.Term), entry.Label, t.now, Identifiers, readable)
		switch {
		case err != nil:
			return err
		case added == 0:
			return fault.New(fault.Conflict, "already-settled", "the string is settled already, or is in the identifier dictionary")
		case settlement.Readable:
			return t.reviseSetup(a, project, "leave-doubt", "")
		}
		return t.reviseSetup(a, project, "mask-doubt", "")
	})
}

// A SettlementPage is part of the settled strings, the newest first.
type SettlementPage struct {
	Settled []Settled `json:"settled" nullable:"false"`
	// After asks for the next page, and is 0 on the last.
	After int64 `json:"after"`
}

// Settled is a Settlement that is in force.
type Settled struct {
	Settlement
	ID int64 `json:"id"`
	At int64 `json:"at"`
}

// Settlements is for a manager.
func (s *Store) Settlements(ctx context.Context, a Actor, project, after int64) (SettlementPage, error) {
	return valueAs(ctx, s, a, project, Manager, func(t *tx) (page SettlementPage, err error) {
		page.Settled, err = list(t, func(s *Settled) []any { return []any{&s.ID, &s.Text, &s.Label, &s.Readable, &s.At} },
			`SELECT id, term, label, dictionary = $2, settled_at FROM terms WHERE project_id = $1 AND settled_at > 0 AND ($3 = 0 OR id < $3) ORDER BY id DESC LIMIT $4`,
			project, readable, after, termsPerPage+1)
		if len(page.Settled) > termsPerPage {
			page.Settled, page.After = page.Settled[:termsPerPage], page.Settled[termsPerPage-1].ID
		}
		return page, err
	})
}

// UnsettleDoubt takes a settlement back, if it is in force. A string that a file has since brought stays in its dictionary.
func (s *Store) UnsettleDoubt(ctx context.Context, a Actor, project, id int64) error {
	const settled = ` WHERE project_id = $1 AND id = $2 AND settled_at > 0`
	return s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		kept, _ := t.changed(`UPDATE terms SET settled_at = 0, from_file = TRUE`+settled+` AND EXISTS (SELECT 1 FROM term_holdings WHERE term_id = $2)`, project, id)
		removed, err := t.changed(`DELETE FROM terms`+settled, project, id)
		if err != nil || kept+removed == 0 {
			return err
		}
		return t.reviseSetup(a, project, "unsettle-doubt", "")
	})
}

func (t *tx) readableKeys(project int64) (map[string]bool, error) {
	keys := map[string]bool{}
	return keys, each(t, textColumn, func(key string) error { keys[key] = true; return nil },
		`SELECT term_key FROM terms WHERE project_id = $1 AND dictionary = $2`, project, readable)
}
