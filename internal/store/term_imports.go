package store

import (
	"context"
	"fmt"
	"slices"

	"nanashi/internal/fault"
	"nanashi/internal/lang/lexicon"
)

// termsPerWrite keeps a large list from holding up the reviewers' saves.
const termsPerWrite = 5000

// A TermImport is one file that was read into a dictionary.
type TermImport struct {
	ID        int64  `json:"id"`
	User      string `json:"user"`
	CreatedAt int64  `json:"createdAt"`
	// Terms counts those that the dictionary has of it, and Alone those that nothing else gave.
	Terms int `json:"terms"`
	Alone int `json:"alone"`
}

// NewTerms returns the entries that a dictionary lacks, each once. It refuses them all if one is faulty.
func (s *Store) NewTerms(ctx context.Context, a Actor, project int64, d Dictionary, entries []lexicon.Entry) (fresh []lexicon.Entry, err error) {
	err = s.readAs(ctx, a, project, Manager, func(t *tx) error {
		met := map[string]bool{}
		err := each(t, textColumn, func(key string) error { met[key] = true; return nil }, `SELECT term_key FROM terms WHERE project_id = $1 AND dictionary = $2`, project, d)
		for i, e := range entries {
			if err := d.check(e); err != nil {
				return fault.New(fault.Invalid, "bad-file.term", "term %d: %v", i+1, err)
			}
			if key := termKey(e.Term); !met[key] {
				met[key], fresh = true, append(fresh, e)
			}
		}
		return err
	})
	return fresh, err
}

// AddTerms adds the entries of a file as one import, and counts those that were new.
func (s *Store) AddTerms(ctx context.Context, a Actor, project int64, d Dictionary, entries []lexicon.Entry) (added int, err error) {
	fresh, err := s.NewTerms(ctx, a, project, d, entries)
	if err != nil {
		return 0, err
	}
	var id int64
	for part := range slices.Chunk(entries, termsPerWrite) {
		err := s.writeAs(ctx, a, project, Manager, func(t *tx) error {
			if id == 0 {
				if err := t.row(`INSERT INTO term_imports (project_id, dictionary, user_id, created_at) VALUES ($1, $2, $3, $4) RETURNING id`, project, d, a.UserID, t.now).scan(&id); err != nil {
					return err
				}
			}
			return t.addTerms(a, project, d, id, part)
		})
		if err != nil {
			return 0, err
		}
	}
	return len(fresh), nil
}

func (t *tx) addTerms(a Actor, project int64, d Dictionary, importID int64, entries []lexicon.Entry) error {
	terms := given{columns: "turn, given_term, given_key, given_label"}
	for i, e := range entries {
		terms.add(i, e.Term, termKey(e.Term), e.Label)
	}
	added, err := t.idsGiven(terms, `INSERT INTO terms (project_id, dictionary, term, term_key, label, from_file)
		SELECT CAST($1 AS BIGINT), CAST($2 AS TEXT), given_term, given_key, given_label, TRUE FROM given WHERE TRUE ORDER BY turn ON CONFLICT DO NOTHING RETURNING id`, project, d)
	if err != nil {
		return err
	}
	err = t.execGiven(terms, `INSERT INTO term_holdings (term_id, import_id) SELECT id, CAST($3 AS BIGINT) FROM given CROSS JOIN terms
		WHERE project_id = $1 AND dictionary = $2 AND term_key = given_key ON CONFLICT DO NOTHING`, project, d, importID)
	if err != nil || len(added) == 0 {
		return err
	}
	return t.reviseSetup(a, project, "add-terms", fmt.Sprint(d, " ", len(added)))
}

// givenAlone follows FROM, and selects as h the terms that nothing but the import i gave.
const givenAlone = `term_holdings h JOIN terms x ON x.id = h.term_id WHERE h.import_id = i.id AND x.from_file
	AND NOT EXISTS (SELECT 1 FROM term_holdings other WHERE other.term_id = h.term_id AND other.import_id <> i.id)`

// TermImports lists a dictionary's imports, newest first.
func (s *Store) TermImports(ctx context.Context, a Actor, project int64, d Dictionary) ([]TermImport, error) {
	return valueAs(ctx, s, a, project, Manager, func(t *tx) ([]TermImport, error) {
		return list(t, func(i *TermImport) []any { return []any{&i.ID, &i.User, &i.CreatedAt, &i.Terms, &i.Alone} },
			`SELECT i.id, COALESCE(u.name, ''), i.created_at, (SELECT COUNT(*) FROM term_holdings WHERE import_id = i.id), (SELECT COUNT(*) FROM `+givenAlone+`)
			FROM term_imports i LEFT JOIN users u ON u.id = i.user_id WHERE i.project_id = $1 AND i.dictionary = $2 ORDER BY i.id DESC`, project, d)
	})
}

// UndoTermImport removes the terms that nothing but an import gave, and counts them.
func (s *Store) UndoTermImport(ctx context.Context, a Actor, project int64, d Dictionary, id int64) (removed int64, err error) {
	err = s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		const mine = `i.id = $3 AND i.project_id = $1 AND i.dictionary = $2`
		if err := t.row(`SELECT id FROM term_imports i WHERE `+mine, project, d, id).scan(&id); err != nil {
			return err
		}
		if removed, err = t.changed(`DELETE FROM terms WHERE id IN (SELECT h.term_id FROM term_imports i, `+givenAlone+` AND `+mine+`)`, project, d, id); err != nil {
			return err
		}
		t.exec(`DELETE FROM term_imports WHERE id = $1`, id)
		return t.reviseSetup(a, project, "undo-terms", fmt.Sprint(d, " ", removed))
	})
	return removed, err
}
