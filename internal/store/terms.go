package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/fault"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A Dictionary is one of a project's lists of terms.
type Dictionary string

// The dictionaries.
const (
	// Protected terms survive.
	Protected Dictionary = "protected"
	// Identifiers are replaced wherever they occur.
	Identifiers Dictionary = "identifiers"
)

// DefaultLabel is the label of a term that is given without one.
func (d Dictionary) DefaultLabel() record.Label {
	switch d {
	case Protected:
		return record.Disease
	case RareList:
		return record.Rare
	}
	return record.Name
}

func (d Dictionary) check(e lexicon.Entry) error {
	labels := record.IdentifierLabels
	if d == Protected {
		labels = record.ProtectedLabels
	}
	if !slices.Contains(labels, e.Label) {
		return fault.New(fault.Invalid, "bad-label.term", "this dictionary takes the labels %v", labels)
	}
	breaksLine := func(r rune) bool { return unicode.IsControl(r) && r != '\t' }
	if text.Key(e.Term) == "" || utf8.RuneCountInString(e.Term) > lexicon.MaxTermRunes || !utf8.ValidString(e.Term) || strings.ContainsFunc(e.Term, breaksLine) {
		return fault.New(fault.Invalid, "bad-term", "a term needs 1 to %d characters on one line", lexicon.MaxTermRunes)
	}
	return nil
}

// termKey is equal for the terms that match the same text. Unlike text.Key it
// keeps "Ann A" apart from "Anna".
func termKey(term string) string {
	words := strings.Fields(term)
	for i, word := range words {
		words[i] = text.Key(word)
	}
	return strings.Join(words, " ")
}

// A Term is an entry of a dictionary.
type Term struct {
	ID    int64        `json:"id"`
	Term  string       `json:"term"`
	Label record.Label `json:"label"`
}

func termColumns(t *Term) []any { return []any{&t.ID, &t.Term, &t.Label} }

// A TermPage is part of a dictionary, the newest terms first.
type TermPage struct {
	Terms []Term `json:"terms" nullable:"false"`
	// Total counts the matches on all pages.
	Total int `json:"total"`
	// After asks for the next page, and is 0 on the last.
	After int64 `json:"after"`
}

const termsPerPage = 100

var termPattern = strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`)

// SearchTerms returns a page of the terms that contain query.
func (s *Store) SearchTerms(ctx context.Context, a Actor, project int64, d Dictionary, query string, after int64) (page TermPage, err error) {
	const matching = ` FROM terms WHERE project_id = $1 AND dictionary = $2 AND REPLACE(term_key, ' ', '') LIKE $3 ESCAPE '\'`
	pattern := "%" + termPattern.Replace(text.Key(query)) + "%"
	err = s.readAs(ctx, a, project, Reviewer, func(t *tx) error {
		if err := t.row(`SELECT COUNT(*)`+matching, project, d, pattern).scan(&page.Total); err != nil {
			return err
		}
		page.Terms, err = list(t, termColumns, `SELECT id, term, label`+matching+` AND ($4 = 0 OR id < $4) ORDER BY id DESC LIMIT $5`,
			project, d, pattern, after, termsPerPage+1)
		return err
	})
	if len(page.Terms) > termsPerPage {
		page.Terms, page.After = page.Terms[:termsPerPage], page.Terms[termsPerPage-1].ID
	}
	return page, err
}

// Terms returns a whole dictionary, the oldest terms first.
func (s *Store) Terms(ctx context.Context, a Actor, project int64, d Dictionary) ([]lexicon.Entry, error) {
	return valueAs(ctx, s, a, project, Reviewer, func(t *tx) ([]lexicon.Entry, error) { return t.termEntries(project, d) })
}

func (t *tx) termEntries(project int64, d Dictionary) ([]lexicon.Entry, error) {
	return list(t, func(e *lexicon.Entry) []any { return []any{&e.Term, &e.Label} },
		`SELECT term, label FROM terms WHERE project_id = $1 AND dictionary = $2 ORDER BY id`, project, d)
}

// AddTerm adds a term, or gives its label to an equal one that is there.
func (s *Store) AddTerm(ctx context.Context, a Actor, project int64, d Dictionary, e lexicon.Entry) (term Term, err error) {
	e.Term = strings.TrimSpace(e.Term)
	err = s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		if err := d.check(e); err != nil {
			return err
		}
		if err := t.row(`INSERT INTO terms (project_id, dictionary, term, term_key, label) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (project_id, dictionary, term_key) DO UPDATE SET label = excluded.label, from_file = FALSE RETURNING id, term, label`,
			project, d, e.Term, termKey(e.Term), e.Label).scan(termColumns(&term)...); err != nil {
			return err
		}
		return t.reviseSetup(a, project, "add-terms", fmt.Sprint(d, " ", 1))
	})
	return term, err
}

// DeleteTerm removes a term by its number.
func (s *Store) DeleteTerm(ctx context.Context, a Actor, project int64, d Dictionary, id int64) error {
	return s.deleteTerm(ctx, a, project, d, `id = $3`, id)
}

// DeleteEqualTerm removes a term by its text.
func (s *Store) DeleteEqualTerm(ctx context.Context, a Actor, project int64, d Dictionary, term string) error {
	return s.deleteTerm(ctx, a, project, d, `term_key = $3`, termKey(term))
}

func (s *Store) deleteTerm(ctx context.Context, a Actor, project int64, d Dictionary, condition string, value any) error {
	return s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		if err := t.row(`DELETE FROM terms WHERE project_id = $1 AND dictionary = $2 AND `+condition+` RETURNING id`,
			project, d, value).scan(new(int64)); err != nil {
			return err
		}
		return t.reviseSetup(a, project, "remove-term", string(d))
	})
}
