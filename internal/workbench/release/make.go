package release

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"nanashi/internal/fault"
	"nanashi/internal/replace"
	"nanashi/internal/store"
	"nanashi/internal/workbench/project"
	"nanashi/internal/workbench/release/manifest"
)

// Options say how a release is made. The zero value gives the confirmed records under the project's key.
type Options struct {
	// Unreviewed adds the pending records.
	Unreviewed bool
	// Key, from a key file, is used and never stored.
	Key *replace.Key
	// OwnKey asks for a key that no other release has.
	OwnKey bool
	// FinaliseTokumei finalises a release under that standard as soon as its files are written.
	FinaliseTokumei bool
	// DataOnly leaves out the manifest, the checksums and the report.
	DataOnly bool
	// Language is that of the report. Without one it is that of the records.
	Language manifest.Language
	// Zone names the time zone of the report. Without one it is the computer's.
	Zone string
}

// Made is a release that has been written.
type Made struct {
	Summary
	Manifest *manifest.Manifest
}

// Make records a release of the confirmed and automatic records as they stand at one
// moment, and writes it. If a check refuses it, nothing is recorded or written.
func (s *Service) Make(ctx context.Context, actor store.Actor, projectID int64, options Options, to Destination) (made Made, err error) {
	err = s.planned(ctx, actor, projectID, options.Unreviewed, func(e *exporter) error {
		m := maker{exporter: e, options: options, to: to, now: func() time.Time { return manifest.TimeIn(options.Zone, s.store.Now()) }}
		m.manifest.Project = projectID
		err := m.make()
		made = Made{e.Summary, &m.manifest}
		return err
	})
	if err != nil || options.DataOnly {
		return made, err
	}
	return made, writePapers(to, made.Manifest, options.Language)
}

// A maker takes one release from its checks to its record.
type maker struct {
	*exporter
	options  Options
	to       Destination
	now      func() time.Time
	table    store.Table
	manifest manifest.Manifest
}

func (m *maker) make() (err error) {
	if m.table, m.Table, err = tableOf(m.view); err != nil {
		return err
	}
	if err := m.chooseKey(); err != nil {
		return err
	}
	switch {
	case m.unreviewed && m.LeftOut.Detecting > 0:
		return fault.New(fault.Conflict, "still-detecting.release", "%d records are still being detected: wait for the server to finish, or run the import again", m.LeftOut.Detecting)
	case m.records.Len() == 0:
		return m.LeftOut.nothingConfirmed()
	}
	if m.Table.UsesSurrogates() {
		m.Real().Watch()
	}
	if m.manifest.Checks, err = m.check(); err != nil {
		return err
	}
	paths, err := m.paths()
	if err != nil {
		return err
	}
	expected := paths
	if !m.options.DataOnly {
		expected = slices.Concat(paths, paperNames)
	}
	if err := m.to.Expect(expected); err != nil {
		return err
	}
	if err = m.begin(); err == nil {
		err = m.finish(paths)
	}
	if err != nil && m.manifest.Release != 0 {
		return errors.Join(err, m.view.FailRelease(m.manifest.Release))
	}
	return err
}

// tableOf takes the table from a view, since the cache may be a moment behind it.
func tableOf(view *store.View) (stored store.Table, table *replace.Table, err error) {
	if stored, err = view.TableInUse(); err == nil {
		stored.Source = project.Source(stored)
		table, err = project.ParseTable(stored.Source)
	}
	return stored, table, err
}

func (m *maker) chooseKey() error {
	standard, today := m.Table.Standard(), m.key.Today
	switch given := m.options.Key; {
	case given != nil && standard.OneTimeKey():
		return fault.New(fault.Invalid, "key-not-allowed.release", "%v; leave out the key file", standard.CheckKey())
	case given != nil && m.options.OwnKey:
		return fault.New(fault.Invalid, "two-keys", "a release has either a key file or a new key of its own: leave one out")
	case given != nil:
		m.key, m.manifest.Key.Kind = *given, manifest.FileKey
	case m.options.OwnKey || standard.OneTimeKey():
		m.key, m.manifest.Key.Kind = replace.NewKey(replace.Shuffled), manifest.OwnKey
	default:
		m.manifest.Key.Kind = manifest.ProjectKey
	}
	m.key.Today = today
	return nil
}

// finalisedAtOnce is true of a release whose key and records need never reach the database.
func (m *maker) finalisedAtOnce() bool {
	return m.options.FinaliseTokumei && m.Table.Standard() == replace.Tokumei
}

func (m *maker) begin() (err error) {
	r := store.Release{Records: m.records.Len(), Unreviewed: m.Unreviewed, Standard: string(m.Table.Standard()), Key: m.manifest.Key.Kind}
	if r.Key == manifest.FileKey {
		r.Fingerprint = m.key.Fingerprint()
	}
	m.manifest.Created = m.now().Truncate(time.Second)
	kind, listed := store.ReviewedExport, m.records
	if m.unreviewed {
		kind = store.UnreviewedExport
	}
	if m.finalisedAtOnce() {
		listed = store.RecordSet{}
	}
	m.manifest.Release, err = m.view.BeginRelease(kind, r, listed)
	return err
}

func (m *maker) recipe() (r store.Recipe, err error) {
	r = store.Recipe{Table: m.table.Source, Unreviewed: m.unreviewed, Day: m.key.Today, People: true}
	if m.Table.UsesSurrogates() {
		r.Avoided = m.Real().Avoided()
	}
	if r.Groups, err = m.view.GroupPlan(); err != nil {
		return r, err
	}
	r.Decided, err = m.view.LastDecided()
	return r, err
}

func (m *maker) finish(paths []string) error {
	m.inventory = newInventory()
	m.meter.begin("writing", m.records.Len())
	err := m.write(checksummed{m.to, func(f manifest.File) error {
		m.manifest.Files = append(m.manifest.Files, f)
		return nil
	}}, paths)
	if err != nil {
		return err
	}
	slices.SortFunc(m.manifest.Files, func(a, b manifest.File) int { return strings.Compare(a.Path, b.Path) })
	if err := m.describe(); err != nil {
		return err
	}
	recipe, err := m.recipe()
	if err != nil {
		return err
	}
	var secret string
	if m.finalisedAtOnce() {
		m.manifest.Key.Destroyed = new(m.now().Truncate(time.Second))
	} else if m.manifest.Key.Kind == manifest.OwnKey {
		secret = m.key.Secret
	}
	return m.view.FinishRelease(m.manifest, recipe, secret)
}

// describe completes the manifest from what was written.
func (m *maker) describe() (err error) {
	d := &m.manifest
	d.Version, d.Program, d.MachineOnly, d.Language = manifest.Version, manifest.Program(), m.Unreviewed > 0, m.inventory.language()
	d.ReportLanguage = m.options.Language
	d.Records = manifest.Records{Confirmed: m.Confirmed, Automatic: m.Automatic, Unreviewed: m.Unreviewed, Repeated: m.Repeated,
		Subjects: m.last.Len(), WithoutSubject: m.inventory.withoutSubject}
	d.LeftOut = m.describeLeftOut()
	d.Table = manifest.Table{Standard: string(m.Table.Standard()), Labels: m.inventory.rules(m.Table), TypedDates: m.Table.TypedDateOperation(), Strings: len(m.Table.Entries())}
	if m.table.Builtin {
		d.Table.Builtin = m.table.Name
	}
	if d.Review, d.Models, err = m.view.ReviewOf(m.holds); err != nil {
		return err
	}
	// The live version examined the headings and file names.
	d.Models = append(d.Models, m.Version)
	slices.Sort(d.Models)
	d.Models = slices.Compact(d.Models)
	d.Remaining, err = m.remaining()
	return cmp.Or(err, m.err)
}

func (s Summary) describeLeftOut() manifest.LeftOut {
	l := s.LeftOut
	left := manifest.LeftOut{Detecting: l.Detecting, Pending: l.Pending, Disputed: l.Disputed, Escalated: l.Escalated, Held: l.Held,
		Flagged: l.Flagged, Suppressed: l.Suppressed, UnfinishedFiles: s.UnfinishedFiles, Parts: map[string]int{}}
	for _, file := range s.FilesWithGaps {
		left.Unreadable += file.Gaps.Unreadable
		for kind, n := range file.Gaps.Omitted {
			left.Parts[kind] += n
		}
	}
	return left
}
