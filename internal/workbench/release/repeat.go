package release

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/replace"
	"nanashi/internal/replace/surrogate"
	"nanashi/internal/store"
	"nanashi/internal/workbench/project"
	"nanashi/internal/workbench/release/manifest"
)

// Repeat writes a release again, with its papers. key is the key file of a release that
// was made with one. No file is completed unless it has the checksum that it had then.
func (s *Service) Repeat(ctx context.Context, actor store.Actor, projectID, id int64, key *replace.Key, language manifest.Language, to Destination) (*manifest.Manifest, error) {
	m, err := s.repeatData(ctx, actor, projectID, id, key, to)
	if err != nil {
		return nil, err
	}
	return m, writePapers(to, m, language)
}

// RepeatAndFinalise writes a release for the last time, with papers that say that its key is destroyed.
func (s *Service) RepeatAndFinalise(ctx context.Context, actor store.Actor, projectID, id int64, language manifest.Language, to Destination) error {
	if _, err := s.repeatData(ctx, actor, projectID, id, nil, to); err != nil {
		return err
	}
	if err := s.store.FinaliseRelease(ctx, actor, projectID, id); err != nil {
		return err
	}
	m, err := s.store.Manifest(ctx, actor, projectID, id)
	if err != nil {
		return err
	}
	return writePapers(to, m, language)
}

func (s *Service) repeatData(ctx context.Context, actor store.Actor, projectID, id int64, key *replace.Key, to Destination) (m *manifest.Manifest, err error) {
	if err := s.catchUp(ctx, actor, projectID); err != nil {
		return nil, err
	}
	err = s.render(ctx, actor, projectID, store.Manager, func(r *renderer) error {
		kept, err := r.view.KeptRelease(id)
		if err != nil {
			return err
		}
		m = kept.Manifest
		again := repeater{kept: kept, exporter: newExporter(r, kept.Recipe.Unreviewed)}
		if err := again.restoreKey(key); err != nil {
			return err
		}
		if err := again.restorePlan(); err != nil {
			return err
		}
		return again.repeat(to)
	})
	return m, err
}

type repeater struct {
	*exporter
	kept store.KeptRelease
	// redecided counts the release's records that have been confirmed since it was made.
	redecided int
}

func (r *repeater) restoreKey(given *replace.Key) error {
	switch kind := r.kept.Key; {
	case kind != manifest.FileKey && given != nil:
		return fault.New(fault.Invalid, "release-takes-no-key", "release %d was made without a key file: leave it out", r.kept.ID)
	case kind == manifest.OwnKey:
		r.key = replace.Key{Secret: r.kept.Secret, Tokens: replace.Shuffled}
	case kind == manifest.ProjectKey:
	case given == nil || given.Fingerprint() != r.kept.Fingerprint:
		return fault.New(fault.Invalid, "release-needs-key", "release %d was made with the key file whose fingerprint is %s: give that file", r.kept.ID, r.kept.Fingerprint)
	default:
		r.key = *given
	}
	r.key.Today = r.kept.Recipe.Day
	return nil
}

// restorePlan plans the release's records under its table, as if no other had been confirmed since.
func (r *repeater) restorePlan() (err error) {
	if r.Table, err = project.ParseTable(r.kept.Recipe.Table); err != nil {
		return err
	}
	r.ByStrings = !r.kept.Recipe.People
	if avoided := r.kept.Recipe.Avoided; avoided != nil {
		r.real = surrogate.Replay(avoided)
	}
	released := r.kept.Held.Has
	r.omit = func(o store.Outline) bool { return !released(o.ID) }
	if r.plan, err = newPlan(r.view, r.unreviewed, r.omit); err != nil {
		return err
	}
	l, id := r.LeftOut, r.kept.ID
	switch gone := r.kept.Records - r.records.Len() - l.Total(); {
	case gone > 0:
		return fault.New(fault.Conflict, "release-records-gone", "release %d cannot be written again: %d of its records have been erased, or their import undone. Make a new release", id, gone)
	case l.Flagged > 0:
		return fault.New(fault.Conflict, "release-records-flagged", "release %d is not written again: %d of its records are flagged, since they may hold an identifier. Settle the flags on the Learning page", id, l.Flagged)
	case l.Total() > 0:
		return fault.New(fault.Conflict, "release-records-reopened", "release %d cannot be written again: %d of its records have been reopened or held. Confirm them as they were, or make a new release", id, l.Total())
	}
	since, err := r.view.DecidedAfter(r.kept.Recipe.Decided)
	all := len(since)
	r.disregarded = slices.DeleteFunc(since, released)
	r.redecided = all - len(r.disregarded)
	return err
}

func (r *repeater) repeat(to Destination) error {
	paths, err := r.checkedPaths()
	if err != nil {
		return err
	}
	if err := to.Expect(slices.Concat(paths, paperNames)); err != nil {
		return err
	}
	if err := r.view.RecordRepeat(r.kept.ID); err != nil {
		return err
	}
	return r.writeChecked(to, paths)
}

func (r *repeater) findFile(path string) (int, bool) {
	return slices.BinarySearchFunc(r.kept.Manifest.Files, filepath.ToSlash(path), func(f manifest.File, path string) int { return strings.Compare(f.Path, path) })
}

// checkedPaths makes the release's checks again, and returns its paths if they are what they were.
func (r *repeater) checkedPaths() ([]string, error) {
	if err := r.checkAgain(r.kept.Recipe.Groups); err != nil {
		return nil, err
	}
	paths, err := r.paths()
	if err != nil {
		return nil, err
	}
	if len(paths) != len(r.kept.Manifest.Files) || slices.ContainsFunc(paths, func(path string) bool { _, found := r.findFile(path); return !found }) {
		return nil, r.differs()
	}
	return paths, nil
}

// writeChecked completes no file unless it has the checksum that it had.
func (r *repeater) writeChecked(to Destination, paths []string) error {
	return r.write(checksummed{to, func(f manifest.File) error {
		if i, _ := r.findFile(f.Path); r.kept.Manifest.Files[i] != f {
			return r.differs()
		}
		return nil
	}}, paths)
}

// differs names the likely cause of a result that is not the same.
func (r *repeater) differs() error {
	const refusal = "release %d would not come out the same: "
	switch m := r.kept.Manifest; {
	case r.redecided > 0:
		return fault.New(fault.Conflict, "release-records-changed", refusal+"%d of its records have been confirmed since, with another result. Make a new release", m.Release, r.redecided)
	case m.Program != manifest.Program():
		return fault.New(fault.Conflict, "release-other-program", refusal+"it was made by %s, or the project's settings have changed. Use that version, or make a new release", m.Release, m.Program)
	}
	return fault.New(fault.Conflict, "release-differs", refusal+"the dictionaries, the model, the treatment of a column, or a decision on a rare term or a match of the sweep has changed since, or something was erased. Make a new release", r.kept.ID)
}
