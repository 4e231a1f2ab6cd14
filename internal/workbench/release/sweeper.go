package release

import (
	"maps"
	"slices"

	"nanashi/internal/detect"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/review"
)

// A sweeper holds what the last sweep seeks and has found, and what managers said of its matches.
// An owner's own identifiers are many, so they are held only while its records are searched.
type sweeper struct {
	index   *detect.Index
	removed removals
	sought  int
	// matches has what the search found in each record, if anything.
	matches map[int64][]store.Place
	// ofHeadings has the subjects that a heading names, and recent is the last that was needed.
	ofHeadings map[string]*detect.Owner
	recent     *detect.Owner
	decisions  map[string]store.MatchDecision
	kept       map[int64][]store.KeptMatch
	// masksReviewed is set if a decision changes the output of records that people decided.
	masksReviewed bool
}

func (s *sweeper) hasMatches(recordID int64) bool { return s.matches[recordID] != nil }

// mayMask reports whether a match could change what is written for a record or heading.
func (s *sweeper) mayMask(in store.Stored) bool {
	return in.State != review.Confirmed || s.masksReviewed
}

// prepareSweep searches the plan's records for the project's identifiers. Until then no output is swept.
func (e *exporter) prepareSweep() error {
	if err := e.gatherIdentifiers(); err != nil {
		return err
	}
	return e.search(func(store.Stored) bool { return true })
}

// prepareMasking is prepareSweep for a caller that wants the records' outputs, and no list or count of matches.
func (e *exporter) prepareMasking() error {
	if err := e.gatherIdentifiers(); err != nil || e.Automatic+e.Unreviewed == 0 && !e.sweeper.masksReviewed {
		return err
	}
	return e.search(e.sweeper.mayMask)
}

// gatherIdentifiers indexes those that are sought in everybody's text.
func (e *exporter) gatherIdentifiers() (err error) {
	s := &sweeper{index: detect.NewIndex(nil, false), matches: map[int64][]store.Place{}, ofHeadings: map[string]*detect.Owner{}}
	if s.decisions, err = e.view.MatchDecisions(); err != nil {
		return err
	}
	if s.kept, err = e.view.KeptMatches(); err != nil {
		return err
	}
	s.masksReviewed = slices.Contains(slices.Collect(maps.Values(s.decisions)), store.Masked)
	e.sweeper = s
	e.meter.begin("gathering", e.inProject())
	s.removed, err = e.eachSource(func(id identifier) {
		if id.subject == "" && id.record == 0 {
			s.index.AddListed(id.Value, id.trust, detect.LastRank)
		} else {
			s.index.Add(id.Value, id.trust, id.record)
		}
	})
	s.sought = s.index.Len()
	return err
}

// search finds the matches in the wanted records of the plan.
func (e *exporter) search(wanted func(store.Stored) bool) error {
	e.meter.begin("searching", e.inProject())
	return e.eachWithOwner(func(owner *detect.Owner, in store.Stored) error {
		e.meter.step()
		if !e.holds(in.ID) || !wanted(in) {
			return nil
		}
		return e.searchRecord(owner, in)
	})
}

// eachWithOwner visits all of the project's records, owner by owner.
func (e *exporter) eachWithOwner(visit func(*detect.Owner, store.Stored) error) error {
	inHeadings, err := e.view.HeadingSubjects()
	if err != nil {
		return err
	}
	s := e.sweeper
	// Once the owner is complete, the next record to learn from begins another.
	owner, complete := s.index.NewOwner(), false
	learn := func(in store.Stored) error {
		if complete {
			owner.Shrink()
			owner, complete = s.index.NewOwner(), false
		}
		for _, v := range detect.Marked(in.Record, marksOf(in)) {
			owner.Add(v, trustOf(v, detect.ByStatement))
		}
		return nil
	}
	return e.view.TwiceBySubject(learn, func(in store.Stored) error {
		if !complete {
			if err := e.addGuesses(owner, in); err != nil {
				return err
			}
			complete, s.sought = true, s.sought+owner.Len()
			if inHeadings[in.Record.Subject] {
				s.ofHeadings[in.Record.Subject] = owner
			}
		}
		return visit(owner, in)
	})
}

// addGuesses gives the owner of a record the guesses that eachSource has for it.
func (e *exporter) addGuesses(owner *detect.Owner, in store.Stored) (err error) {
	var guesses []record.Value
	if in.Record.Subject != "" {
		guesses, err = e.view.GuessesOf(in.Record.Subject)
	} else if in.State != review.Confirmed && in.State != review.Automatic {
		guesses = detect.Guessed(in.Record, in.Findings, nil)
	}
	for _, v := range guesses {
		if !e.sweeper.removed.has(v) {
			owner.Add(v, detect.ByGuess)
		}
	}
	return err
}

func (e *exporter) searchRecord(owner *detect.Owner, in store.Stored) error {
	result, err := e.reviewedResult(in)
	if err != nil {
		return err
	}
	for field, spans := range e.Detector.Sweep(owner, in.Record, in.Findings, result.Spans) {
		for _, span := range spans {
			e.sweeper.matches[in.ID] = append(e.sweeper.matches[in.ID], store.Place{Record: in.ID, Field: field, Span: span})
		}
	}
	e.addKeptMatches(in, result.Spans)
	return nil
}

// foundIn returns what Detector.Sweep does. Only a heading is searched now.
func (e *exporter) foundIn(in store.Stored, marks [][]record.Span) (found [][]record.Span) {
	if in.ID == 0 {
		return e.Detector.Sweep(e.sweeper.ownerOfHeading(in.Record.Subject), in.Record, in.Findings, marks)
	}
	for _, match := range e.sweeper.matches[in.ID] {
		if found == nil {
			found = make([][]record.Span, len(in.Record.Fields))
		}
		found[match.Field] = append(found[match.Field], match.Span)
	}
	return found
}

func (s *sweeper) ownerOfHeading(subject string) *detect.Owner {
	owner := s.ofHeadings[subject]
	if owner == nil {
		return s.index.NewOwner()
	}
	if s.recent != nil && s.recent != owner {
		s.recent.Shrink()
	}
	s.recent = owner
	return owner
}
