package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"nanashi/internal/fault"
	"nanashi/internal/record"
	"nanashi/internal/workbench/release/rareterm"
)

// A RareTerm is a row of the analysis.
type RareTerm struct {
	Term string        `json:"term"`
	Kind rareterm.Kind `json:"kind" enum:"disease,drug,facility,value,other"`
	// Subjects hold the term in the project, and Released would show it in the release.
	Subjects int             `json:"subjects"`
	Released int             `json:"released"`
	Reason   rareterm.Reason `json:"reason" enum:"rare-list,few-in-project,few-in-release,accepted-earlier"`
	Status   rareterm.Status `json:"status"`
	Record   int64           `json:"record"`
	Excerpt  *Excerpt        `json:"excerpt,omitempty"`

	number int64
	place  Place
}

// A RareFilter narrows the analysis. What is empty narrows nothing.
type RareFilter struct {
	Query  string          `json:"query,omitempty" maxLength:"500" doc:"Part of the term."`
	Kind   rareterm.Kind   `json:"kind,omitempty" enum:"disease,drug,facility,value,other"`
	Reason rareterm.Reason `json:"reason,omitempty" enum:"rare-list,few-in-project,few-in-release,accepted-earlier"`
	Status rareterm.Status `json:"status,omitempty" enum:"undecided,accepted,cleared,replaced,unreleased"`
}

const (
	rareStatus = `COALESCE(d.status, t.status)`
	rareTables = ` FROM rare_terms t LEFT JOIN rare_decisions d ON d.project_id = t.project_id AND d.term_key = t.term_key `
	// rareMatching takes the arguments of RareFilter.of.
	rareMatching = rareTables + `WHERE t.project_id = $1 AND t.term_key LIKE $2 ESCAPE '\' AND $3 IN ('', t.kind) AND $4 IN ('', t.reason) AND $5 IN ('', ` + rareStatus + `)`
	rareRows     = `SELECT t.number, t.term, t.kind, t.subjects, t.released, t.reason, ` + rareStatus + `, t.record_id, t.field, t.span_start, t.span_end` + rareMatching
)

func (f RareFilter) of(project int64, more ...any) []any {
	return append([]any{project, "%" + termPattern.Replace(rareterm.Key(f.Query)) + "%", f.Kind, f.Reason, f.Status}, more...)
}

func rareInto(r *RareTerm) []any {
	return []any{&r.number, &r.Term, &r.Kind, &r.Subjects, &r.Released, &r.Reason, &r.Status, &r.Record, &r.place.Field, &r.place.Span.Start, &r.place.Span.End}
}

// A RarePage is part of the analysis.
type RarePage struct {
	Terms []RareTerm `json:"terms" nullable:"false"`
	// Total counts the matches on all pages.
	Total int `json:"total"`
	// After asks for the next page, and is 0 on the last.
	After int64 `json:"after"`
}

// SearchRareTerms returns a page of the analysis, with excerpts, for a manager.
func (s *Store) SearchRareTerms(ctx context.Context, a Actor, project int64, filter RareFilter, after int64) (page RarePage, err error) {
	const perPage = 50
	var shown []Excerpt
	err = s.readAs(ctx, a, project, Manager, func(t *tx) error {
		if err := t.row(`SELECT COUNT(*)`+rareMatching, filter.of(project)...).scan(&page.Total); err != nil {
			return err
		}
		if page.Terms, err = list(t, rareInto, rareRows+` AND t.number > $6 ORDER BY t.number LIMIT $7`, filter.of(project, after, perPage+1)...); err != nil {
			return err
		}
		if len(page.Terms) > perPage {
			page.Terms, page.After = page.Terms[:perPage], page.Terms[perPage-1].number
		}
		for i, term := range page.Terms {
			term.place.Record, term.place.Span.Label = term.Record, record.Rare
			excerpt, err := t.excerpt(term.place)
			if err != nil {
				return err
			}
			page.Terms[i].Excerpt, shown = &excerpt, append(shown, excerpt)
		}
		return nil
	})
	if err != nil {
		return page, err
	}
	return page, s.auditExcerpts(ctx, a, project, shown)
}

// EachRareTerm visits all the matching rows of the analysis, without excerpts, for a manager.
func (s *Store) EachRareTerm(ctx context.Context, a Actor, project int64, filter RareFilter, visit func(RareTerm) error) error {
	if err := s.writeAs(ctx, a, project, Manager, func(t *tx) error { return t.audit(a, "list-rare", project, 0, "") }); err != nil {
		return err
	}
	return s.readAs(ctx, a, project, Manager, func(t *tx) error {
		return each(t, rareInto, visit, rareRows+` ORDER BY t.number`, filter.of(project)...)
	})
}

// A RareDecision settles listed terms: those named, or all that match a filter.
type RareDecision struct {
	Status   rareterm.Status `json:"status" enum:"accepted,cleared,undecided" doc:"undecided takes a decision back."`
	Terms    []string        `json:"terms,omitempty" maxItems:"10000"`
	Matching *RareFilter     `json:"matching,omitempty"`
	Analysis int64           `json:"analysis,omitempty" doc:"If given, the decision is refused unless this analysis is still the latest."`
}

// DecideRare records a manager's decision, and counts the terms that it settles.
func (s *Store) DecideRare(ctx context.Context, a Actor, project int64, d RareDecision) (decided int, err error) {
	action := map[rareterm.Status]string{rareterm.Accept: "accept-rare", rareterm.Clear: "clear-rare", rareterm.Undecided: "undo-rare"}[d.Status]
	err = s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		if action == "" || (d.Matching == nil) == (len(d.Terms) == 0) {
			return fault.New(fault.Invalid, "bad-request.rare-decision", "a decision needs a status, and either terms or a filter")
		}
		terms, err := t.termsOf(project, d)
		if err != nil {
			return err
		}
		if err := t.putRareDecisions(project, terms, d.Status); err != nil {
			return err
		}
		if decided = len(terms); decided == 0 {
			return nil
		}
		t.exec(`UPDATE projects SET rare_revision = rare_revision + 1 WHERE id = $1`, project)
		return t.audit(a, action, project, 0, fmt.Sprint(decided))
	})
	return decided, err
}

type keyedTerm struct{ key, term string }

// termsOf returns the listed terms that a decision is about.
func (t *tx) termsOf(project int64, d RareDecision) ([]keyedTerm, error) {
	var latest int64
	if err := t.row(`SELECT COALESCE(MAX(id), 0) FROM rare_analyses WHERE project_id = $1`, project).scan(&latest); err != nil {
		return nil, err
	}
	if d.Analysis != 0 && d.Analysis != latest {
		return nil, fault.New(fault.Conflict, "rare-list-changed", "the terms were counted again meanwhile: look at the new list first")
	}
	filter := cmp.Or(d.Matching, &RareFilter{})
	terms, err := list(t, func(k *keyedTerm) []any { return []any{&k.key, &k.term} }, `SELECT t.term_key, t.term`+rareMatching, filter.of(project)...)
	if err != nil || d.Matching != nil {
		return terms, err
	}
	found := map[string]bool{}
	for _, term := range d.Terms {
		found[rareterm.Key(term)] = false
	}
	terms = slices.DeleteFunc(terms, func(k keyedTerm) bool {
		_, named := found[k.key]
		if named {
			found[k.key] = true
		}
		return !named
	})
	if i := slices.IndexFunc(d.Terms, func(term string) bool { return !found[rareterm.Key(term)] }); i >= 0 {
		return nil, fault.New(fault.Invalid, "not-listed", "term %d is not listed: to decide on a term that occurs, add it to the rare list", i+1)
	}
	return terms, nil
}

func (t *tx) putRareDecisions(project int64, terms []keyedTerm, status rareterm.Status) error {
	query := `INSERT INTO rare_decisions (project_id, term_key, term, status) VALUES ($1, $2, $3, $4)
		ON CONFLICT (project_id, term_key) DO UPDATE SET status = excluded.status`
	arguments := 4
	if status == rareterm.Undecided {
		query, arguments = `DELETE FROM rare_decisions WHERE project_id = $1 AND term_key = $2`, 2
	}
	var err error
	for i := 0; i < len(terms) && err == nil; i++ {
		err = t.exec(query, []any{project, terms[i].key, terms[i].term, status}[:arguments]...)
	}
	return err
}
