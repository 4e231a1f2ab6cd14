package release

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/text"
)

// A MatchGroup is all the sweep's matches on one string or, for a date, on one string in one subject's records.
type MatchGroup struct {
	// ID names the group in a decision.
	ID    string       `json:"id"`
	Text  string       `json:"text"`
	Label record.Label `json:"label"`
	// Decision is "none" until a manager gives one.
	Decision store.MatchDecision `json:"verdict" enum:"none,cleared,masked"`
	Matches  int                 `json:"hits"`
	// Decided counts the matches in confirmed records and kept columns, which block a release
	// for want of a decision. The others are then masked.
	Decided int `json:"decided"`
	// Examples has the first few matches in records. Headings and file names give none.
	Examples []MatchExample `json:"examples" nullable:"false"`

	places []match
}

// IsOpen reports whether the group blocks a release.
func (g *MatchGroup) IsOpen() bool { return g.Decision == store.Undecided && g.Decided > 0 }

// A MatchExample shows one match, and says where it is.
type MatchExample struct {
	Excerpt store.Excerpt `json:"excerpt"`
	Field   int           `json:"field"`
	Start   int           `json:"start"`
	End     int           `json:"end"`
	// Markable is set in the free text of a confirmed record, and Kept in a kept column.
	Markable bool `json:"markable"`
	Kept     bool `json:"kept"`
}

// A MatchQuery chooses among the groups, of which those with the most matches come first.
type MatchQuery struct {
	// Unreviewed is as for an export.
	Unreviewed bool
	// Settled asks for the groups that do not block a release, in place of those that do.
	Settled bool
	// After is that of the page before, and a Limit of 0 is none.
	After, Limit int
}

// A MatchPage is part of the sweep's matches.
type MatchPage struct {
	Figures SweepFigures `json:"figures"`
	Groups  []MatchGroup `json:"groups" nullable:"false"`
	// After asks for the next page, whatever decisions are given meanwhile. It is 0 on the last.
	After int `json:"after"`
}

// Matches sweeps what an export would hold now.
func (s *Service) Matches(ctx context.Context, actor store.Actor, projectID int64, q MatchQuery) (page MatchPage, err error) {
	page.Groups = []MatchGroup{}
	err = s.planned(ctx, actor, projectID, q.Unreviewed, func(e *exporter) error {
		groups, figures, err := e.matchGroups()
		if page.Figures = figures; err != nil {
			return err
		}
		for rank := max(q.After, 0); rank < len(groups) && page.After == 0; rank++ {
			switch {
			case groups[rank].IsOpen() == q.Settled:
			case q.Limit > 0 && len(page.Groups) == q.Limit:
				page.After = rank
			default:
				page.Groups = append(page.Groups, *groups[rank])
			}
		}
		return e.addExamples(page.Groups)
	})
	return page, err
}

func (e *exporter) matchGroups() ([]*MatchGroup, SweepFigures, error) {
	const examples = 3
	if err := e.prepareSweep(); err != nil {
		return nil, SweepFigures{}, err
	}
	groups := map[string]*MatchGroup{}
	figures, err := e.eachMatch(func(m match) {
		g := groups[m.digest]
		if g == nil {
			g = &MatchGroup{ID: m.digest, Text: m.text, Label: m.Span.Label, Decision: m.decision, Examples: []MatchExample{}}
			groups[m.digest] = g
		}
		if g.Matches++; m.decided {
			// The matches that block are the ones to show.
			if g.Decided++; g.Decided == 1 {
				g.places = nil
			}
		}
		if m.Record != 0 && len(g.places) < examples && m.decided == (g.Decided > 0) {
			g.places = append(g.places, m)
		}
	})
	return slices.SortedFunc(maps.Values(groups), func(a, b *MatchGroup) int {
		return cmp.Or(b.Matches-a.Matches, strings.Compare(a.Text, b.Text), strings.Compare(a.ID, b.ID))
	}), figures, err
}

func (e *exporter) addExamples(groups []MatchGroup) error {
	var places []store.Place
	for _, g := range groups {
		for _, m := range g.places {
			places = append(places, m.Place)
		}
	}
	excerpts, err := e.view.Excerpts(places)
	if err != nil {
		return err
	}
	for i, g := range groups {
		for _, m := range g.places {
			groups[i].Examples = append(groups[i].Examples, MatchExample{excerpts[0], m.Field, m.Span.Start, m.Span.End, m.decided && !m.kept, m.kept})
			excerpts = excerpts[1:]
		}
	}
	return nil
}

// Judge gives a decision to the groups that names stand for, each a group's string or its ID,
// or without names to all that block a release. It counts them. If a name is faulty, it gives none.
func (s *Service) Judge(ctx context.Context, actor store.Actor, projectID int64, unreviewed bool, names []string, decision store.MatchDecision) (int, error) {
	var chosen []string
	byName := map[string][]string{}
	err := s.planned(ctx, actor, projectID, unreviewed, func(e *exporter) error {
		groups, _, err := e.matchGroups()
		for _, g := range groups {
			if len(names) == 0 && g.IsOpen() {
				chosen = append(chosen, g.ID)
			}
			key := text.Key(g.Text)
			byName[g.ID], byName[key] = []string{g.ID}, append(byName[key], g.ID)
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	for i, name := range names {
		switch ids := byName[text.Key(name)]; len(ids) {
		case 0:
			return 0, fault.New(fault.NotFound, "not-found.match", "string %d has no match: give it as the list of matches does", i+1)
		case 1:
			chosen = append(chosen, ids[0])
		default:
			return 0, fault.New(fault.Invalid, "bad-request.shared-date", "string %d is a date of %d subjects: name each by its ID in the list of matches", i+1, len(ids))
		}
	}
	slices.Sort(chosen)
	chosen = slices.Compact(chosen)
	return len(chosen), s.store.DecideMatches(ctx, actor, projectID, chosen, decision)
}
