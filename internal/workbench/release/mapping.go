package release

import (
	"cmp"
	"context"
	"io"
	"strconv"

	"nanashi/internal/fault"
	"nanashi/internal/pipeline"
	"nanashi/internal/replace"
	"nanashi/internal/replace/mapping"
	"nanashi/internal/store"
)

// Mapping writes what replaced each identifier in a release's records, for the project's admin. It
// repeats the release to find out, and refuses what Repeat refuses. After an error, w must not be used.
func (s *Service) Mapping(ctx context.Context, actor store.Actor, projectID, id int64, key *replace.Key, w io.Writer) error {
	if err := s.store.Require(ctx, actor, projectID, store.Admin); err != nil {
		return err
	}
	if err := s.catchUp(ctx, actor, projectID); err != nil {
		return err
	}
	return s.goBack(ctx, actor, projectID, id, key, func(r repeater) error {
		if err := r.restorePlan(); err != nil {
			return err
		}
		paths, err := r.checkedPaths()
		if err != nil {
			return err
		}
		// Without a secret the file serves reveal, and cannot be continued.
		r.mapping = mapping.NewWriter(w, mapping.Settings{Standard: r.kept.Standard, Scope: string(pipeline.PerSubject)})
		if err := r.writeChecked(nowhere{}, paths); err != nil {
			return err
		}
		if err := r.mapping.Flush(); err != nil {
			return err
		}
		return r.view.RecordMapping(id)
	})
}

// goBack runs work for an admin, with the key of a release from which there may be a way back.
func (s *Service) goBack(ctx context.Context, actor store.Actor, projectID, id int64, key *replace.Key, work func(repeater) error) error {
	return s.render(ctx, actor, projectID, store.Admin, func(r *renderer) error {
		kept, err := r.view.KeptRelease(id)
		switch standard := replace.Standard(kept.Standard); {
		case standard == replace.Kamei:
			return fault.New(fault.Conflict, "release-kamei", "release %d was made under kamei, and the Act forbids matching 仮名加工情報 with other information to identify a person", id)
		case standard.CheckReveal() != nil:
			return fault.New(fault.Conflict, "release-no-way-back", "release %d was made under %s: nobody may find the way back from it", id, standard)
		case kept.FinalisedAt != 0:
			return fault.New(fault.Conflict, "release-key-destroyed", "release %d is finalised: its key is destroyed, so there is no way back from it", id)
		case err != nil:
			return err
		}
		again := repeater{kept: kept, exporter: newExporter(r, kept.Recipe.Unreviewed)}
		if err := again.restoreKey(key); err != nil {
			return err
		}
		return work(again)
	})
}

// trace has a record's scope write to the mapping. The tags of records without a subject
// start anew in each, so each stands for a subject there.
func (e *exporter) trace(scope *replace.Scope, s store.Stored) {
	id := s.ID
	scope.Trace(s.Record, func(row mapping.Row) {
		row.Subject = cmp.Or(row.Subject, "record#"+strconv.FormatInt(id, 10))
		e.mapping.Add(row)
	})
}

// nowhere is a Destination that keeps nothing.
type nowhere struct{}

func (nowhere) Expect([]string) error { return nil }

func (nowhere) Add(_ string, content func(io.Writer) error) error { return content(io.Discard) }
