package release

import (
	"cmp"
	"maps"
	"slices"

	"nanashi/internal/fault"
	"nanashi/internal/store"
	"nanashi/internal/workbench/review"
)

// A Summary counts what an export holds and what it leaves out.
type Summary struct {
	Confirmed  int `json:"confirmed"`
	Automatic  int `json:"automatic"`
	Unreviewed int `json:"unreviewed"`
	Files      int `json:"files"`
	// Repeated counts the rows that are written again, since another file has them too.
	Repeated int     `json:"repeated"`
	LeftOut  LeftOut `json:"leftOut"`
	// UnfinishedFiles have rows that are not imported yet, and so in none of the counts.
	UnfinishedFiles int `json:"unfinishedFiles"`
	// FilesWithGaps had records or parts that could not be imported, and that no export holds.
	FilesWithGaps []store.ImportedFile `json:"filesWithGaps,omitempty"`
}

// LeftOut counts records by why they are not exported.
type LeftOut struct {
	Detecting int `json:"detecting"`
	Pending   int `json:"pending"`
	Disputed  int `json:"disputed"`
	Escalated int `json:"escalated"`
	Held      int `json:"held"`
	// Flagged records are confirmed, but leave a learned identifier unmarked.
	Flagged int `json:"flagged"`
	// Suppressed records are those of subjects whose group is too small.
	Suppressed int `json:"suppressed"`
}

// Total is the number of records left out.
func (l LeftOut) Total() int {
	return l.Detecting + l.Pending + l.Disputed + l.Escalated + l.Held + l.Flagged + l.Suppressed
}

// count takes in a record, and reports whether it is exported.
func (s *Summary) count(state review.State, unreviewed bool) bool {
	counter, exported := &s.LeftOut.Pending, false
	switch {
	case state == review.Confirmed:
		counter, exported = &s.Confirmed, true
	case state == review.Automatic:
		counter, exported = &s.Automatic, true
	case state == review.Pending && unreviewed:
		counter, exported = &s.Unreviewed, true
	case state == review.Detecting:
		counter = &s.LeftOut.Detecting
	case state == review.Disputed:
		counter = &s.LeftOut.Disputed
	case state == review.Escalated:
		counter = &s.LeftOut.Escalated
	case state == review.Held:
		counter = &s.LeftOut.Held
	}
	*counter++
	return exported
}

func (l LeftOut) nothingConfirmed() error {
	return fault.New(fault.Conflict, "nothing-confirmed", "no record is confirmed, so there is nothing to export (%d pending, %d held, %d flagged for another look, %d still being detected)",
		l.Pending+l.Disputed+l.Escalated, l.Held, l.Flagged, l.Detecting)
}

// A plan lists what an export will write.
type plan struct {
	Summary
	sources, storages []int64
	// last has each subject's last record, after which its scope is dropped.
	records, last store.RecordSet
	// shared has, by source, the rows whose records are other files', and sharing the subjects of those.
	shared  map[int64][]store.SharedRow
	sharing map[string]bool
}

// newPlan passes over the records for which omit, unless it is nil, is true.
func newPlan(view *store.View, unreviewed bool, omit func(store.Outline) bool) (plan, error) {
	return planFrom(view.Outlines, view, unreviewed, omit)
}

func planFrom(outlines func(func(store.Outline)) error, view *store.View, unreviewed bool, omit func(store.Outline) bool) (plan, error) {
	p := plan{sharing: map[string]bool{}}
	shared, err := view.SharedRows()
	if err != nil {
		return p, err
	}
	var isShared store.RecordSet
	for _, row := range shared {
		isShared.Add(row.Record)
	}
	var last store.Outline
	endSubject := func() {
		if last.Subject != "" {
			p.last.Add(last.ID)
		}
	}
	inSource := map[int64]int{}
	err = outlines(func(o store.Outline) {
		if omit != nil && omit(o) {
			return
		}
		if o.Flagged {
			p.LeftOut.Flagged++
		}
		if o.Flagged || !p.count(o.State, unreviewed) {
			return
		}
		inSource[o.Source]++
		if p.records.Add(o.ID); isShared.Has(o.ID) {
			p.sharing[o.Subject] = true
		}
		if o.Subject != last.Subject {
			endSubject()
			last = o
		} else if cmp.Or(cmp.Compare(o.Source, last.Source), cmp.Compare(o.Position, last.Position)) > 0 {
			last = o
		}
	})
	endSubject()
	p.addSharedRows(shared, inSource)
	p.sources, p.Files = slices.Sorted(maps.Keys(inSource)), len(inSource)
	if err == nil {
		err = p.setStoragesApart(view, inSource)
	}
	if err == nil {
		p.UnfinishedFiles, err = view.UnfinishedFiles()
	}
	if err == nil {
		p.FilesWithGaps, err = view.FilesWithGaps()
	}
	return p, err
}

// holds reports whether a record is among those to be written.
func (p *plan) holds(record int64) bool { return p.records.Has(record) }
