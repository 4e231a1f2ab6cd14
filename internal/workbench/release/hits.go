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

// A HitGroup is all the sweep's hits on one string or, for a date, on one string in one subject's records.
type HitGroup struct {
	// ID names the group in a verdict.
	ID    string       `json:"id"`
	Text  string       `json:"text"`
	Label record.Label `json:"label"`
	// Verdict is "none" until a manager gives one.
	Verdict store.Verdict `json:"verdict" enum:"none,cleared,masked"`
	Hits    int           `json:"hits"`
	// Decided counts the hits in confirmed records and kept columns, which block a release
	// for want of a verdict. The others are then masked.
	Decided int `json:"decided"`
	// Examples has the first few hits in records. Headings and file names give none.
	Examples []HitExample `json:"examples" nullable:"false"`

	places []hit
}

// IsOpen reports whether the group blocks a release.
func (g *HitGroup) IsOpen() bool { return g.Verdict == store.NoVerdict && g.Decided > 0 }

// A HitExample shows one hit, and says where it is.
type HitExample struct {
	Excerpt store.Excerpt `json:"excerpt"`
	Field   int           `json:"field"`
	Start   int           `json:"start"`
	End     int           `json:"end"`
	// Markable is set in the free text of a confirmed record, and Kept in a kept column.
	Markable bool `json:"markable"`
	Kept     bool `json:"kept"`
}

// A HitQuery chooses among the groups, of which those with the most hits come first.
type HitQuery struct {
	// Unreviewed is as for an export.
	Unreviewed bool
	// Settled asks for the groups that do not block a release, in place of those that do.
	Settled bool
	// After is that of the page before, and a Limit of 0 is none.
	After, Limit int
}

// A HitPage is part of the sweep's hits.
type HitPage struct {
	Figures SweepFigures `json:"figures"`
	Groups  []HitGroup   `json:"groups" nullable:"false"`
	// After asks for the next page, whatever verdicts are given meanwhile. It is 0 on the last.
	After int `json:"after"`
}

// Hits sweeps what an export would hold now.
func (s *Service) Hits(ctx context.Context, actor store.Actor, projectID int64, q HitQuery) (page HitPage, err error) {
	page.Groups = []HitGroup{}
	err = s.planned(ctx, actor, projectID, q.Unreviewed, func(e *exporter) error {
		groups, figures, err := e.hitGroups()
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

func (e *exporter) hitGroups() ([]*HitGroup, SweepFigures, error) {
	const examples = 3
	if err := e.prepareSweep(); err != nil {
		return nil, SweepFigures{}, err
	}
	groups := map[string]*HitGroup{}
	figures, err := e.eachHit(func(h hit) {
		g := groups[h.digest]
		if g == nil {
			g = &HitGroup{ID: h.digest, Text: h.text, Label: h.Span.Label, Verdict: h.verdict, Examples: []HitExample{}}
			groups[h.digest] = g
		}
		if g.Hits++; h.decided {
			// The hits that block are the ones to show.
			if g.Decided++; g.Decided == 1 {
				g.places = nil
			}
		}
		if h.Record != 0 && len(g.places) < examples && h.decided == (g.Decided > 0) {
			g.places = append(g.places, h)
		}
	})
	return slices.SortedFunc(maps.Values(groups), func(a, b *HitGroup) int {
		return cmp.Or(b.Hits-a.Hits, strings.Compare(a.Text, b.Text), strings.Compare(a.ID, b.ID))
	}), figures, err
}

func (e *exporter) addExamples(groups []HitGroup) error {
	var places []store.Place
	for _, g := range groups {
		for _, h := range g.places {
			places = append(places, h.Place)
		}
	}
	excerpts, err := e.view.Excerpts(places)
	if err != nil {
		return err
	}
	for i, g := range groups {
		for _, h := range g.places {
			groups[i].Examples = append(groups[i].Examples, HitExample{excerpts[0], h.Field, h.Span.Start, h.Span.End, h.decided && !h.kept, h.kept})
			excerpts = excerpts[1:]
		}
	}
	return nil
}

// Judge gives a verdict to the groups that names stand for, each a group's string or its ID,
// or without names to all that block a release. It counts them. If a name is faulty, it gives none.
func (s *Service) Judge(ctx context.Context, actor store.Actor, projectID int64, unreviewed bool, names []string, verdict store.Verdict) (int, error) {
	var chosen []string
	byName := map[string][]string{}
	err := s.planned(ctx, actor, projectID, unreviewed, func(e *exporter) error {
		groups, _, err := e.hitGroups()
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
			return 0, fault.New(fault.NotFound, "not-found", "string %d has no hit: give it as the list of hits does", i+1)
		case 1:
			chosen = append(chosen, ids[0])
		default:
			return 0, fault.New(fault.Invalid, "bad-request", "string %d is a date of %d subjects: name each by its ID in the list of hits", i+1, len(ids))
		}
	}
	slices.Sort(chosen)
	chosen = slices.Compact(chosen)
	return len(chosen), s.store.SetVerdict(ctx, actor, projectID, chosen, verdict)
}
