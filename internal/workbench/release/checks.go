package release

import (
	"context"
	"errors"

	"nanashi/internal/fault"
	"nanashi/internal/replace"
	"nanashi/internal/store"
	"nanashi/internal/workbench/release/groups"
	"nanashi/internal/workbench/release/manifest"
	"nanashi/internal/workbench/review/estimate"
)

// Summarize says what a release would hold.
func (s *Service) Summarize(ctx context.Context, actor store.Actor, projectID int64, unreviewed bool) (summary Summary, err error) {
	err = s.counted(ctx, actor, projectID, unreviewed, func(e *exporter) error {
		_, err := e.foreseeGroups(&s.forecasts, false)
		summary = e.Summary
		return err
	})
	return summary, err
}

// Readiness is what a manager should know before a release, but for the sweep, which has Matches.
type Readiness struct {
	Summary
	Standard replace.Standard `json:"standard" enum:",kamei,tokumei,safe-harbor"`
	// OneTimeKey says that the release will have a key of its own, and takes no key file.
	OneTimeKey bool `json:"oneTimeKey"`
	// Rarity is given only where the standard requires the step.
	Rarity *RarityFigures `json:"rarity,omitempty"`
	Groups *GroupFigures  `json:"groups,omitempty"`
	// GroupsFail says that the project has a plan which cannot be followed.
	GroupsFail bool `json:"groupsFail"`
	// GroupsPending says that a quick answer leaves the plan out, and counts as if there were none.
	GroupsPending bool            `json:"groupsPending"`
	Estimate      estimate.Result `json:"estimate"`
}

// Readiness reads the records' text only for the steps that the project uses, and a quick call does not form the groups.
func (s *Service) Readiness(ctx context.Context, actor store.Actor, projectID int64, unreviewed, quick bool) (r Readiness, err error) {
	err = s.counted(ctx, actor, projectID, unreviewed, func(e *exporter) error {
		r.Groups, err = e.foreseeGroups(&s.forecasts, quick)
		r.GroupsPending = errors.Is(err, errUnforeseen)
		if _, r.GroupsFail = errors.AsType[*fault.Error](err); err != nil && !r.GroupsFail && !r.GroupsPending {
			return err
		}
		if r.Standard, r.OneTimeKey = e.Table.Standard(), e.Table.Standard().OneTimeKey(); r.Standard == replace.Tokumei {
			figures, err := e.rarityFigures()
			if r.Rarity = &figures; err != nil {
				return err
			}
		}
		r.Summary = e.Summary
		r.Estimate, err = e.estimate()
		return err
	})
	return r, err
}

// check takes a new release through the steps that come before it, of which any may refuse it.
func (e *exporter) check() (c manifest.Checks, err error) {
	if err := e.prepareSweep(); err != nil {
		return c, err
	}
	formed, err := e.formGroups()
	if err != nil {
		return c, err
	}
	c.Groups = (*manifest.Groups)(formed)
	// After the groups, since a suppressed subject hides nobody's rare term.
	if c.Rarity, err = e.checkRarity(); err != nil {
		return c, err
	}
	if c.Sweep, err = e.cleanSweep(); err != nil {
		return c, err
	}
	c.Estimate, err = e.estimate()
	return c, err
}

func (e *exporter) checkRarity() (*manifest.Rarity, error) {
	switch f, err := e.rarityFigures(); {
	case err != nil:
		return nil, err
	case e.Table.Standard() == replace.Tokumei && !f.Done:
		return nil, fault.New(fault.Conflict, "rarity-not-done", "a tokumei release needs a decision on the terms that single someone out: list them with nanashi rare list, or on the Rare terms page")
	case e.Table.Standard() == replace.Tokumei && f.Undecided > 0:
		return nil, fault.New(fault.Conflict, "rarity-undecided", "a tokumei release needs a decision on every term that singles someone out (undecided: %d): accept or clear them with nanashi rare, or on the Rare terms page", f.Undecided)
	case f.Done:
		return &manifest.Rarity{K: f.K, Accepted: f.Accepted, Cleared: f.Cleared, Undecided: f.Undecided}, nil
	}
	return nil, nil
}

// checkAgain is check for a repeat. It sweeps too, so that a leak which has come to light since does not leave twice.
func (e *exporter) checkAgain(plan *groups.Plan) error {
	if err := e.prepareSweep(); err != nil {
		return err
	}
	if _, err := e.followGroups(plan); err != nil {
		return err
	}
	_, err := e.cleanSweep()
	return err
}

func (e *exporter) cleanSweep() (manifest.Sweep, error) {
	figures, err := e.sweep()
	if err == nil {
		err = figures.refusal()
	}
	return manifest.Sweep{Sought: figures.Sought, Masked: figures.Masked, Cleared: figures.Cleared}, err
}

// Estimate says how many identifiers a release of the confirmed records would leave now.
func (s *Service) Estimate(ctx context.Context, actor store.Actor, projectID int64) (result estimate.Result, err error) {
	err = s.counted(ctx, actor, projectID, false, func(e *exporter) error {
		result, err = e.estimate()
		return err
	})
	return result, err
}

// estimate joins the project's catch rate with what people added in the records of the plan.
func (e *exporter) estimate() (estimate.Result, error) {
	counts, err := e.view.Catches()
	if err != nil {
		return estimate.Result{}, err
	}
	counts.Reviewed, counts.NotCovered = e.Confirmed, e.Unreviewed
	counts.Added, err = e.view.Additions(e.holds)
	return estimate.From(counts), err
}
