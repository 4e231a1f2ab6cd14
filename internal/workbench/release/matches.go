package release

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/store"
	"nanashi/internal/text"
	"nanashi/internal/workbench/release/manifest"
)

// The list of matches is kept in the store.
type (
	// A MatchGroup is all the matches on one string.
	MatchGroup = store.MatchGroup
	// A MatchQuery chooses among the groups.
	MatchQuery = store.MatchQuery
	// A MatchPage is part of the list.
	MatchPage = store.MatchPage
)

// Matches lists those in what an export would hold now. It sweeps if the project has
// changed since the last sweep, but not for a later page, which continues the stored list.
func (s *Service) Matches(ctx context.Context, actor store.Actor, projectID int64, q MatchQuery) (MatchPage, error) {
	if q.After <= 0 {
		if err := s.bringSweepUpToDate(ctx, actor, projectID, q.Unreviewed); err != nil {
			return MatchPage{}, err
		}
	}
	return s.StoredMatches(ctx, actor, projectID, q)
}

// StoredMatches is Matches that never sweeps. The page says whether it is current.
func (s *Service) StoredMatches(ctx context.Context, actor store.Actor, projectID int64, q MatchQuery) (MatchPage, error) {
	return s.store.StoredMatches(ctx, actor, projectID, s.detectorName(), q)
}

// A SweepState is the stored list's status, with the latest task that was to renew it.
type SweepState struct {
	store.SweepStatus
	Task store.Task `json:"task"`
}

// SweepState never sweeps.
func (s *Service) SweepState(ctx context.Context, actor store.Actor, projectID int64, unreviewed bool) (state SweepState, err error) {
	// In this order, a task that is done never comes with the list from before it.
	if state.Task, err = s.store.Task(ctx, actor, projectID, store.Sweeping(unreviewed)); err == nil {
		state.SweepStatus, err = s.store.SweepStatus(ctx, actor, projectID, unreviewed, s.detectorName())
	}
	return state, err
}

// detectorName names what a sweep depends on besides the workspace.
func (s *Service) detectorName() string {
	return manifest.Program() + " with " + s.projects.Base().String()
}

func (s *Service) bringSweepUpToDate(ctx context.Context, actor store.Actor, projectID int64, unreviewed bool) error {
	for {
		if status, err := s.store.SweepStatus(ctx, actor, projectID, unreviewed, s.detectorName()); err != nil || status.Current {
			return err
		}
		if err := s.store.WatchForSweep(ctx, actor, projectID, unreviewed); err != nil {
			return err
		}
		err := s.planned(ctx, actor, projectID, unreviewed, func(e *exporter) error {
			found, err := e.listMatches()
			if found.Detector = s.detectorName(); err != nil {
				return err
			}
			return e.view.SaveSweep(found)
		})
		if !errors.Is(err, store.ErrRecordsRemoved) {
			return err
		}
	}
}

// listMatches sweeps, and groups the matches by string and by record.
func (e *exporter) listMatches() (found store.Sweep, err error) {
	const examples = 3
	if err := e.prepareSweep(); err != nil {
		return found, err
	}
	groups := map[string]*MatchGroup{}
	figures, err := e.eachMatch(func(m match) {
		g := groups[m.digest]
		if g == nil {
			g = &MatchGroup{ID: m.digest, Text: m.text, Label: m.Span.Label, Decision: m.decision, Examples: []store.MatchExample{}}
			groups[m.digest] = g
		}
		if g.Matches++; m.decided {
			// The matches that block are the ones to show.
			if g.Decided++; g.Decided == 1 {
				g.Examples = g.Examples[:0]
			}
		}
		markable := m.decided && !m.kept
		if m.Record != 0 && len(g.Examples) < examples && m.decided == (g.Decided > 0) {
			g.Examples = append(g.Examples, store.MatchExample{Excerpt: m.ExcerptOf(m.field), Field: m.Field, Start: m.Span.Start, End: m.Span.End, Markable: markable, Kept: m.kept})
		}
		if markable {
			// A record's matches come together.
			if n := len(found.Records); n == 0 || found.Records[n-1].Record != m.Record {
				found.Records = append(found.Records, store.RecordMatches{Record: m.Record, Digest: m.content})
			}
			in := &found.Records[len(found.Records)-1]
			in.Places = append(in.Places, store.MatchPlace{Group: m.digest, Field: m.Field, Start: m.Span.Start, End: m.Span.End, Label: m.Span.Label})
		}
	})
	for _, g := range groups {
		found.Groups = append(found.Groups, *g)
	}
	slices.SortFunc(found.Groups, func(a, b MatchGroup) int {
		return cmp.Or(b.Matches-a.Matches, strings.Compare(a.Text, b.Text), strings.Compare(a.ID, b.ID))
	})
	found.Unreviewed, found.Sought = e.unreviewed, figures.Sought
	return found, err
}

// Judge gives a decision to the groups that names stand for, each a group's string or its ID,
// or without names to all that block a release. It counts them. If a name is faulty, it gives none.
func (s *Service) Judge(ctx context.Context, actor store.Actor, projectID int64, unreviewed bool, names []string, decision store.MatchDecision) (int, error) {
	var chosen []string
	byName := map[string][]string{}
	err := s.planned(ctx, actor, projectID, unreviewed, func(e *exporter) error {
		found, err := e.listMatches()
		for _, g := range found.Groups {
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
