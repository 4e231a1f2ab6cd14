package release

import (
	"context"
	"slices"

	"nanashi/internal/detect"
	"nanashi/internal/format/column"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/review"
)

// Erase erases subjects. Their names may stand unmarked in other people's records, and
// are known only from their own, so the sweep's matches are kept first.
func (s *Service) Erase(ctx context.Context, actor store.Actor, projectID int64, request store.ErasureRequest) (store.Erasure, error) {
	dry := request
	dry.DryRun = true
	planned, err := s.store.EraseSubjects(ctx, actor, projectID, dry)
	if err != nil || request.DryRun {
		return planned, err
	}
	if planned.Records > 0 {
		if err := s.keepMatches(ctx, actor, projectID, true); err != nil {
			return store.Erasure{}, err
		}
	}
	return s.store.EraseSubjects(ctx, actor, projectID, request)
}

// UndoImport is Store.UndoImport that leaves hidden what people have hidden. What only
// the import's columns made known may be its very mistake, and goes unless a manager masked it.
func (s *Service) UndoImport(ctx context.Context, actor store.Actor, projectID, importID int64, discardReviews bool) (removed int64, err error) {
	if err := s.keepMatches(ctx, actor, projectID, discardReviews); err != nil {
		return 0, err
	}
	return s.store.UndoImport(ctx, actor, projectID, importID, discardReviews)
}

// ChangeColumns is Store.ChangeColumns that leaves masked what only the columns made known.
func (s *Service) ChangeColumns(ctx context.Context, actor store.Actor, projectID int64, rules column.Rules) (reopened int, err error) {
	if err := s.keepMatches(ctx, actor, projectID, false); err != nil {
		return 0, err
	}
	return s.store.ChangeColumns(ctx, actor, projectID, rules)
}

// keepMatches stores the places of the masked matches, or of all, in records of every state.
func (s *Service) keepMatches(ctx context.Context, actor store.Actor, projectID int64, all bool) error {
	var matches []store.KeptMatch
	// With no dictionaries, this proposes only what a record shows by itself.
	alone := detect.New(detect.Options{})
	err := s.render(ctx, actor, projectID, store.Manager, func(r *renderer) error {
		e := newExporter(r, true)
		if decisions, err := r.view.MatchDecisions(); err != nil || !all && len(decisions) == 0 {
			return err
		}
		if err := e.gatherIdentifiers(); err != nil {
			return err
		}
		return e.eachWithOwner(func(owner *detect.Owner, in store.Stored) error {
			var marks [][]record.Span
			if in.State == review.Confirmed {
				marks = marksOf(in)
			} else if len(in.Findings) == len(in.Record.Fields) {
				marks = alone.Resolve(in.Record, in.Findings, new(detect.Known))
			}
			for field, spans := range e.Detector.Sweep(owner, in.Record, in.Findings, marks) {
				for _, span := range spans {
					place := store.Place{Record: in.ID, Field: field, Span: span}
					if digest := e.digestAt(in, place); all || e.sweeper.decisions[digest] == store.Masked {
						matches = append(matches, store.KeptMatch{Place: place, Digest: digest})
					}
				}
			}
			return nil
		})
	})
	if err != nil || len(matches) == 0 {
		return err
	}
	return s.store.KeepMatches(ctx, actor, projectID, matches)
}

// digestAt returns the digest of the string at a place, or "" if the record has no such place.
func (e *exporter) digestAt(in store.Stored, place store.Place) string {
	if place.Field >= len(in.Record.Fields) {
		return ""
	}
	runes := []rune(in.Record.Fields[place.Field].Text)
	if place.Span.End > len(runes) {
		return ""
	}
	return e.digestOf(match{Place: place, text: string(runes[place.Span.Start:place.Span.End])}, ownerOf(in.Record.Subject, in.ID))
}

// addKeptMatches adds to a record's matches the kept ones that its marks still leave readable.
func (e *exporter) addKeptMatches(in store.Stored, marks [][]record.Span) {
	s := e.sweeper
	for _, kept := range s.kept[in.ID] {
		if e.digestAt(in, kept.Place) != kept.Digest {
			continue // A later import has changed the text.
		}
		treatment := in.Record.Fields[kept.Field].Treatment
		found := slices.ContainsFunc(s.matches[in.ID], func(m store.Place) bool { return m.Field == kept.Field && m.Span.Contains(kept.Span) })
		marked := treatment.Examined() && kept.Field < len(marks) &&
			slices.ContainsFunc(marks[kept.Field], func(m record.Span) bool { return m.Label.IsIdentifier() && m.Contains(kept.Span) })
		if !found && !marked && (treatment.Examined() || treatment == record.Keep) {
			kept.Span.Score, kept.Span.Reason = 1, record.ByRepetition
			s.matches[in.ID] = append(s.matches[in.ID], kept.Place)
		}
	}
}
