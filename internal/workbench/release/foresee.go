package release

import (
	"errors"
	"maps"
	"strconv"
	"time"

	"nanashi/internal/replace"
	"nanashi/internal/store"
)

// A forecast is what forming the groups came to. It holds no value of a record.
type forecast struct {
	basis   forecastBasis
	decided map[string]store.MatchDecision
	plan    plan
	figures *GroupFigures
}

// A forecastBasis is all that the groups depend on, but for the decisions on the sweep's matches.
type forecastBasis struct {
	revision store.Revision
	// table is read before the view is, and so may be older than the revision.
	table *replace.Table
	// day counts since ages are worked out from dates of birth.
	day string
}

var errUnforeseen = errors.New("the groups are still to be formed")

// foreseeGroups leaves the exporter with the plan that a release would have, to count and not to write.
// It reads no record if the project has no group plan, or has not changed since it was last asked.
// Otherwise a quick call fails with errUnforeseen.
func (e *exporter) foreseeGroups(kept *recent[forecast], quick bool) (*GroupFigures, error) {
	if plan, err := e.view.GroupPlan(); err != nil || plan == nil || e.records.Len() == 0 {
		return nil, err
	}
	revision, counted, err := e.view.Revision(e.unreviewed)
	if err != nil {
		return nil, err
	}
	decided, err := e.view.MatchDecisions()
	if err != nil {
		return nil, err
	}
	key, basis := subjectKey{e.project, strconv.FormatBool(e.unreviewed)}, forecastBasis{revision, e.Table, e.key.Today.Format(time.DateOnly)}
	if last, found := kept.get(key); found && counted && last.basis == basis && maps.Equal(last.decided, decided) {
		e.plan = last.plan
		return last.figures, nil
	}
	if quick {
		return nil, errUnforeseen
	}
	figures, err := e.rehearseGroups()
	if err == nil && counted {
		kept.put(key, forecast{basis, decided, e.plan, figures})
	}
	return figures, err
}

// rehearseGroups forms the groups as a release would.
func (e *exporter) rehearseGroups() (_ *GroupFigures, err error) {
	if e.plan, err = newPlan(e.view, e.unreviewed, nil); err != nil {
		return nil, err
	}
	if err := e.prepareMasking(); err != nil {
		return nil, err
	}
	return e.formGroups()
}
