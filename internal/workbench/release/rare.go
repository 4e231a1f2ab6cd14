package release

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"sync"

	"nanashi/internal/store"
	"nanashi/internal/workbench/release/rareterm"
	"nanashi/internal/workbench/release/rarity"
)

// RarityFigures counts the terms that single someone out, and the decisions on them.
type RarityFigures struct {
	// Done is false, and the counts are 0, if the terms were never counted.
	Done bool `json:"done"`
	K    int  `json:"k"`
	// Listed is the sum of the others. It leaves out the terms that need no decision.
	Listed    int `json:"listed"`
	Accepted  int `json:"accepted"`
	Cleared   int `json:"cleared"`
	Undecided int `json:"undecided"`
}

// rarityFigures counts again unless the stored analysis is of the very records of
// the plan as they are now. The new one is stored, so that a manager sees what is open.
func (e *exporter) rarityFigures() (RarityFigures, error) {
	analysis, err := e.view.RareAnalysis()
	if err == nil && analysis != nil && !e.isCountedBy(analysis) {
		analysis, err = e.countRare()
	}
	if err != nil || analysis == nil {
		return RarityFigures{}, err
	}
	f := RarityFigures{Done: true, K: analysis.K, Accepted: analysis.Counts[rareterm.Accept], Cleared: analysis.Counts[rareterm.Clear], Undecided: analysis.Counts[rareterm.Undecided]}
	f.Listed = f.Accepted + f.Cleared + f.Undecided
	return f, nil
}

// CountRare brings the analysis of rare terms up to date for a release, and returns it.
func (s *Service) CountRare(ctx context.Context, actor store.Actor, projectID int64, unreviewed bool) (analysis *store.RareAnalysis, err error) {
	err = s.planned(ctx, actor, projectID, unreviewed, func(e *exporter) error {
		// Subjects whom the group plan suppresses hide nobody.
		if _, err := e.formGroups(); err != nil {
			return err
		}
		if analysis, err = e.view.RareAnalysis(); err == nil && (analysis == nil || !e.isCountedBy(analysis)) {
			analysis, err = e.countRare()
		}
		return err
	})
	return analysis, err
}

func (e *exporter) isCountedBy(analysis *store.RareAnalysis) bool {
	return !analysis.Stale && analysis.Unreviewed == e.unreviewed && analysis.Plan == e.planDigest()
}

func (e *exporter) planDigest() string {
	digest := sha256.New()
	var number [binary.MaxVarintLen64]byte
	for id := range e.records.All() {
		digest.Write(binary.AppendVarint(number[:0], id))
	}
	return hex.EncodeToString(digest.Sum(nil))
}

func (e *exporter) countRare() (*store.RareAnalysis, error) {
	settings, _, err := e.view.RareSettings()
	if err != nil {
		return nil, err
	}
	rareList, err := e.view.RareListTerms()
	if err != nil {
		return nil, err
	}
	accepted, err := e.view.AcceptedTerms()
	if err != nil {
		return nil, err
	}
	census := rarity.NewCensus(settings, e.Detector, rareList, accepted)
	for _, pass := range []func(rarity.Item){census.Gather, census.Count} {
		err := e.view.BySubject(func(s store.Stored) error {
			result, err := e.resultOf(s)
			if err == nil {
				pass(rarity.Item{ID: s.ID, Record: s.Record, Spans: result.Spans, Released: e.holds(s.ID)})
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return e.view.SaveRareAnalysis(store.RareAnalysis{K: settings.K, Unreviewed: e.unreviewed, Records: e.records.Len(), Plan: e.planDigest()}, census.Listed())
}

// acceptedTerms keeps each project's terms indexed, since every preview needs them.
type acceptedTerms struct{ projects sync.Map }

type acceptedAt struct {
	revision int64
	terms    *rarity.Accepted
}

func (c *acceptedTerms) of(view *store.View, projectID int64) (*rarity.Accepted, error) {
	settings, revision, err := view.RareSettings()
	if err != nil {
		return nil, err
	}
	if kept, ok := c.projects.Load(projectID); ok && kept.(acceptedAt).revision == revision {
		return kept.(acceptedAt).terms, nil
	}
	terms, err := view.AcceptedTerms()
	if err != nil {
		return nil, err
	}
	accepted := rarity.NewAccepted(terms, settings.Columns)
	c.projects.Store(projectID, acceptedAt{revision, accepted})
	return accepted, nil
}
