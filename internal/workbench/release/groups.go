package release

import (
	"context"
	"slices"
	"sync"
	"time"

	"nanashi/internal/detect"
	"nanashi/internal/fault"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/text"
	"nanashi/internal/workbench/release/groups"
)

// GroupFigures describes the groups of a release, and holds no value.
type GroupFigures struct {
	groups.Figures
	// Columns have anonymized headers.
	Columns []groups.Choice `json:"columns"`
}

// formGroups follows the project's plan, if it has one: it takes the suppressed
// subjects out of the release, and has all later outputs generalised.
func (e *exporter) formGroups() (*GroupFigures, error) {
	applied, err := e.view.GroupPlan()
	if err != nil {
		return nil, err
	}
	return e.followGroups(applied)
}

// followGroups is formGroups with a given plan, or with none.
func (e *exporter) followGroups(applied *groups.Plan) (*GroupFigures, error) {
	if applied == nil {
		return nil, nil
	}
	data, firstRecords, err := e.countGroups(applied.Columns)
	if err != nil {
		return nil, err
	}
	outcome := data.Resolve(*applied)
	figures := &GroupFigures{outcome.Figures(), slices.Clone(applied.Columns)}
	if err := refuseEmpty(figures.Figures); err != nil {
		return nil, err
	}
	sourceOf := map[int64]int64{}
	kept, err := newPlan(e.view, e.unreviewed, func(o store.Outline) bool {
		if slices.Contains(firstRecords, o.ID) {
			sourceOf[o.ID] = o.Source
		}
		return e.omit != nil && e.omit(o) || e.holds(o.ID) && outcome.Suppresses(ownerOf(o.Subject, o.ID))
	})
	if err != nil {
		return nil, err
	}
	e.plan, e.grouping = kept, outcome
	e.LeftOut.Suppressed = figures.SuppressedRecords
	for i, first := range firstRecords {
		if figures.Columns[i].Header, err = e.anonymizedHeader(figures.Columns[i].Header, sourceOf[first]); err != nil {
			return nil, err
		}
	}
	return figures, e.err
}

// anonymizedHeader examines a header as a heading of a source, or of none if that is 0.
func (e *exporter) anonymizedHeader(header string, source int64) (_ string, err error) {
	inFile := new(detect.Known)
	if source != 0 {
		if inFile, err = e.knownInFile(source); err != nil {
			return "", err
		}
	}
	return e.Header(header, inFile), nil
}

func refuseEmpty(f groups.Figures) error {
	if f.Before.Subjects == 0 || f.After.Subjects > 0 {
		return nil
	}
	return fault.New(fault.Conflict, "all-suppressed", "the group plan would suppress all %d subjects, since no group has %d: generalise further, lower k or confirm more records", f.Before.Subjects, f.K)
}

// countGroups also returns, for each column, the first record that has it.
func (e *exporter) countGroups(columns []groups.Choice) (_ *groups.Data, firstRecords []int64, err error) {
	counter, firstRecords := groups.NewCounter(columns), make([]int64, len(columns))
	err = e.eachOutput(func(s store.Stored, outputs []record.Output) error {
		err := counter.Add(ownerOf(s.Record.Subject, s.ID), s.Record, outputs)
		for at, first := range firstRecords {
			if first == 0 && counter.Met(at) {
				firstRecords[at] = s.ID
			}
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	headers, err := e.view.WrittenHeaders()
	if err != nil {
		return nil, nil, err
	}
	// A repeat lacks the suppressed records, which may be the only ones with a typed field.
	if e.omit != nil {
		for _, c := range columns {
			headers = append(headers, c.Header)
		}
	}
	data, err := counter.Data(headers)
	return data, firstRecords, err
}

// A GroupColumn is one that a plan may name.
type GroupColumn struct {
	Header string `json:"header"`
	// Treatment is that of its first field.
	Treatment record.Treatment `json:"treatment"`
}

// mostGroupColumns bounds the list where JSON keys are data.
const mostGroupColumns = 2000

// GroupColumns lists the columns of the records that a release would hold, in order of appearance.
func (s *Service) GroupColumns(ctx context.Context, actor store.Actor, projectID int64, unreviewed bool) (columns []GroupColumn, err error) {
	columns = []GroupColumn{}
	err = s.counted(ctx, actor, projectID, unreviewed, func(e *exporter) error {
		met, listed := map[string]bool{}, map[string]bool{}
		return e.eachForColumns(func(s store.Stored) error {
			for _, f := range s.Record.Fields {
				if met[f.Column] || !groups.CanChoose(f) || len(columns) == mostGroupColumns {
					continue
				}
				met[f.Column] = true
				if key := text.Key(f.Column); !listed[key] {
					listed[key], columns = true, append(columns, GroupColumn{f.Column, f.Treatment})
				}
			}
			return nil
		})
	})
	return columns, err
}

// A GroupTrial asks what a plan would cost.
type GroupTrial struct {
	Plan       groups.Plan `json:"plan"`
	Unreviewed bool        `json:"unreviewed,omitempty" doc:"Count the pending records too."`
	Reuse      bool        `json:"reuse,omitempty" doc:"Use the last count of these columns, if it is under five minutes old."`
}

// TryGroups works out a plan on what a release would hold, and changes nothing.
func (s *Service) TryGroups(ctx context.Context, actor store.Actor, projectID int64, trial GroupTrial) (groups.Report, error) {
	if err := s.store.Require(ctx, actor, projectID, store.Manager); err != nil {
		return groups.Report{}, err
	}
	if err := trial.Plan.Check(); err != nil {
		return groups.Report{}, err
	}
	of := countKey{projectID, actor.UserID, trial.Unreviewed}
	data := s.lastCount.get(of)
	if !trial.Reuse || data == nil || !data.Counts(trial.Plan) {
		err := s.planned(ctx, actor, projectID, trial.Unreviewed, func(e *exporter) (err error) {
			if err := e.prepareMasking(); err != nil {
				return err
			}
			if data, _, err = e.countGroups(trial.Plan.Columns); err != nil {
				return err
			}
			return e.view.RecordGroupCount(len(trial.Plan.Columns))
		})
		if err != nil {
			return groups.Report{}, err
		}
		s.lastCount.put(of, data)
	}
	return data.Resolve(trial.Plan).Report(), nil
}

// ApplyGroups counts anew, and makes the plan that it reports the one that releases follow.
func (s *Service) ApplyGroups(ctx context.Context, actor store.Actor, projectID int64, trial GroupTrial) (groups.Report, error) {
	trial.Reuse = false
	report, err := s.TryGroups(ctx, actor, projectID, trial)
	if err == nil {
		err = refuseEmpty(report.Figures)
	}
	if err == nil {
		err = s.store.SetGroupPlan(ctx, actor, projectID, report.Plan)
	}
	return report, err
}

// countLifetime bounds how stale a reused count is, and how long its values stay in memory.
const countLifetime = 5 * time.Minute

type countKey struct {
	project, user int64
	unreviewed    bool
}

// A lastCount lets a manager try level after level without the records being read again.
type lastCount struct {
	mutex  sync.Mutex
	of     countKey
	data   *groups.Data
	expiry *time.Timer
}

func (c *lastCount) get(of countKey) *groups.Data {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.of != of {
		return nil
	}
	return c.data
}

func (c *lastCount) put(of countKey, data *groups.Data) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.expiry != nil {
		c.expiry.Stop()
	}
	if c.of, c.data = of, data; data != nil {
		c.expiry = time.AfterFunc(countLifetime, func() { c.put(countKey{}, nil) })
	}
}
