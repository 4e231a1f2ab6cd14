package release

import (
	"context"
	"io"
	"slices"

	"nanashi/internal/detect"
	"nanashi/internal/format/termlist"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/text"
	"nanashi/internal/workbench/project"
)

// TermCounts says what becomes of the terms of a file.
type TermCounts struct {
	Added   int `json:"added"`
	Present int `json:"present"`
	// Skipped counts the protected terms that could be a name, or that the project hides.
	Skipped int `json:"skipped"`
	// First holds the first of the new terms, in a dry run.
	First []store.Term `json:"first,omitempty"`
}

// ImportTerms adds a file's terms to a dictionary, or only counts them. A faulty file adds none.
// Nothing that the project takes for an identifier is protected in this way.
func (s *Service) ImportTerms(ctx context.Context, actor store.Actor, projectID int64, d store.Dictionary, file io.Reader, source termlist.Source, dryRun bool) (counts TermCounts, err error) {
	if err := s.store.Require(ctx, actor, projectID, store.Manager); err != nil {
		return counts, err
	}
	entries, skipped, err := project.ReadTerms(d, file, source)
	read := len(entries)
	if err == nil && d == store.Protected {
		entries, err = s.withoutIdentifiers(ctx, actor, projectID, entries)
	}
	if err != nil {
		return counts, err
	}
	counts.Skipped = skipped + read - len(entries)
	if dryRun {
		const shown = 12
		var fresh []lexicon.Entry
		fresh, err = s.store.NewTerms(ctx, actor, projectID, d, entries)
		for _, e := range fresh[:min(len(fresh), shown)] {
			counts.First = append(counts.First, store.Term{Term: e.Term, Label: e.Label})
		}
		counts.Added = len(fresh)
	} else if err = s.keepMatches(ctx, actor, projectID, false); err == nil {
		counts.Added, err = s.store.AddTerms(ctx, actor, projectID, d, entries)
	}
	counts.Present = len(entries) - counts.Added
	return counts, err
}

func (s *Service) withoutIdentifiers(ctx context.Context, actor store.Actor, projectID int64, entries []lexicon.Entry) ([]lexicon.Entry, error) {
	hidden := make(map[string]bool, len(entries))
	for _, e := range entries {
		hidden[text.Key(e.Term)] = false
	}
	err := s.render(ctx, actor, projectID, store.Manager, func(r *renderer) error {
		// A guess of the machine's is what a protected term is there to overrule.
		_, err := r.eachSource(func(id identifier) {
			key := text.Key(id.Text)
			if _, listed := hidden[key]; listed && id.trust != detect.ByGuess && id.Label != record.Rare {
				hidden[key] = true
			}
		})
		return err
	})
	return slices.DeleteFunc(entries, func(e lexicon.Entry) bool { return hidden[text.Key(e.Term)] }), err
}

// UndoTermImport is Store.UndoTermImport that leaves masked what only its terms made known.
func (s *Service) UndoTermImport(ctx context.Context, actor store.Actor, projectID int64, d store.Dictionary, id int64) (removed int64, err error) {
	if err := s.keepMatches(ctx, actor, projectID, false); err != nil {
		return 0, err
	}
	return s.store.UndoTermImport(ctx, actor, projectID, d, id)
}
