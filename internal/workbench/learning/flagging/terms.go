package flagging

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/detect"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/text"
)

// examples is how many excerpts a manager gets for a term.
const examples = 5

// checkTerms finds what each protected term would expose.
func (c Checker) checkTerms(ctx context.Context, projectID int64, terms []store.Term) error {
	if len(terms) == 0 {
		return nil
	}
	checks, keys := make([]store.TermCheck, len(terms)), make([]string, len(terms))
	for i, term := range terms {
		keys[i] = text.Key(term.Term)
	}
	err := c.Store.ScanNames(ctx, projectID, func(name lexicon.Entry, risk store.Risk) {
		key := text.Key(name.Term)
		for i, term := range keys {
			// A part of a person's name stands for them alone. One character is part of too many words.
			hides := name.Label == record.Name && strings.Contains(key, term) || key == term || utf8.RuneCountInString(key) > 1 && strings.Contains(term, key)
			if hides && !slices.Contains(checks[i].Risks, risk) {
				checks[i].Risks = append(checks[i].Risks, risk)
			}
		}
	})
	if err != nil {
		return err
	}
	for i, term := range terms {
		if detect.HoldsListedName(term.Term) {
			checks[i].Risks = append(checks[i].Risks, store.HidesListedName)
		}
		if err := c.seekInRecords(ctx, projectID, term, &checks[i]); err != nil {
			return err
		}
		if err := c.Store.SettleTerm(ctx, projectID, term.ID, checks[i]); err != nil {
			return err
		}
	}
	return nil
}

func (c Checker) seekInRecords(ctx context.Context, projectID int64, term store.Term, check *store.TermCheck) error {
	tools, err := c.Projects.Get(ctx, projectID)
	if err != nil {
		return err
	}
	sought := lexicon.New([]lexicon.Entry{{Term: term.Term, Label: term.Label}})
	err = c.Store.ScanHolding(ctx, projectID, term.Term, func(s store.Stored) error {
		marks, err := c.marksOf(ctx, projectID, tools.Detector, s)
		if err != nil {
			return err
		}
		if place, found := exposedBy(sought, s, marks); found {
			if check.Records++; len(check.Examples) < examples {
				check.Examples = append(check.Examples, place)
			}
		}
		return nil
	})
	if check.Records > 0 {
		check.Risks = append(check.Risks, store.HidesText)
	}
	return err
}

// marksOf returns a record's decision or, for want of one, its candidates.
func (c Checker) marksOf(ctx context.Context, projectID int64, detector *detect.Detector, s store.Stored) ([][]record.Span, error) {
	if s.Decision != nil {
		return s.Decision.Fitted(s.Record).Spans, nil
	}
	values, err := c.Store.KnownOf(ctx, projectID, s.Record.Subject)
	if err != nil {
		return nil, err
	}
	known := detect.KnownOf(values)
	known.Learn(s.Record, s.Findings)
	return detector.Resolve(s.Record, s.Findings, known), nil
}

// exposedBy returns the first name, address or facility that lies within the term.
func exposedBy(term *lexicon.Lexicon, s store.Stored, marks [][]record.Span) (store.Place, bool) {
	for field, spans := range marks {
		folded := text.Fold(s.Record.Fields[field].Text)
		for _, match := range term.Find(folded.Runes) {
			match.Start, match.End = folded.Original(match.Start, match.End)
			i, _ := slices.BinarySearchFunc(spans, match.Start, func(s record.Span, start int) int { return s.Start - start })
			for ; i < len(spans) && match.Contains(spans[i]); i++ {
				if label := spans[i].Label; label == record.Name || label == record.Address || label == record.Facility {
					return store.Place{Record: s.ID, Field: field, Span: spans[i]}, true
				}
			}
		}
	}
	return store.Place{}, false
}
