package store

import (
	"context"

	"nanashi/internal/record"
)

// A Risk says why a protected term waits for a manager.
type Risk string

// The risks.
const (
	// HidesText is a name, address or facility among a record's candidates or in its decision.
	HidesText Risk = "records"
	// HidesSubject is a known value of a subject.
	HidesSubject Risk = "subjects"
	// HidesDictionary is an entry of the identifier dictionary, or a learned one.
	HidesDictionary Risk = "dictionary"
	// HidesListedName is a personal name that later imports could hold.
	HidesListedName Risk = "name"
)

// A TermCheck is what a protected term would expose.
type TermCheck struct {
	Risks []Risk
	// Records counts those with something exposed, and Examples has a place in some of them.
	Records  int
	Examples []Place
}

// SettleTerm puts a checked term to use or, if it has a risk, before a manager.
func (s *Store) SettleTerm(ctx context.Context, project, id int64, check TermCheck) error {
	return s.writeIn(ctx, project, func(t *tx) error {
		due, err := t.changed(`UPDATE lessons SET checked = TRUE, risks = $2, exposed = $3 WHERE id = $1 AND NOT checked`, id, asJSON(check.Risks), check.Records)
		if err != nil || due == 0 {
			return err
		}
		if len(check.Risks) == 0 {
			return t.useLearnedTerm(project, id)
		}
		for _, p := range check.Examples {
			t.exec(`INSERT INTO exposures (lesson_id, `+placeColumns+`) SELECT $1, id, $3, $4, $5, $6 FROM records WHERE id = $2`,
				id, p.Record, p.Field, p.Span.Start, p.Span.End, p.Span.Label)
		}
		return nil
	})
}

// A WaitingTerm is a protected term that would expose something.
type WaitingTerm struct {
	ID    int64        `json:"id"`
	Term  string       `json:"term"`
	Label record.Label `json:"label"`
	Risks []Risk       `json:"risks" enum:"records,subjects,dictionary,name" nullable:"false"`
	// Records counts those with something exposed, of which Excerpts shows some.
	Records  int       `json:"records"`
	Excerpts []Excerpt `json:"excerpts" nullable:"false"`
}

const (
	waitingTerms  = ` FROM lessons WHERE project_id = $1 AND serial = 0 AND checked`
	waitingAtOnce = 50
)

// WaitingTerms returns the oldest of the terms that wait for a manager.
func (s *Store) WaitingTerms(ctx context.Context, a Actor, project int64) (terms []WaitingTerm, err error) {
	var shown []Excerpt
	err = s.readAs(ctx, a, project, Manager, func(t *tx) error {
		terms, err = list(t, func(w *WaitingTerm) []any { return []any{&w.ID, &w.Term, &w.Label, asJSON(&w.Risks), &w.Records} },
			`SELECT id, term, label, risks, exposed`+waitingTerms+` ORDER BY id LIMIT $2`, project, waitingAtOnce)
		if err != nil {
			return err
		}
		for i := range terms {
			places, err := list(t, (*Place).columns, `SELECT `+placeColumns+` FROM exposures WHERE lesson_id = $1 ORDER BY record_id`, terms[i].ID)
			if err != nil {
				return err
			}
			terms[i].Excerpts = make([]Excerpt, len(places))
			for j, place := range places {
				if terms[i].Excerpts[j], err = t.excerpt(place); err != nil {
					return err
				}
			}
			shown = append(shown, terms[i].Excerpts...)
		}
		return nil
	})
	if err != nil || len(terms) == 0 {
		return terms, err
	}
	if err := s.auditExcerpts(ctx, a, project, shown); err != nil {
		return nil, err
	}
	return terms, s.writeUnlocked(ctx, func(t *tx) error { return t.audit(a, "list-lessons", project, 0, "") })
}

// AcceptTerm puts a waiting term to use. One that waits no more is left as it is.
func (s *Store) AcceptTerm(ctx context.Context, a Actor, project, id int64) error {
	return s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		var waits bool
		if err := t.row(`SELECT EXISTS (SELECT 1`+waitingTerms+` AND id = $2)`, project, id).scan(&waits); err != nil || !waits {
			return err
		}
		if err := t.useLearnedTerm(project, id); err != nil {
			return err
		}
		return t.audit(a, "accept-term", project, 0, "")
	})
}
