package store

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"nanashi/internal/fault"
	"nanashi/internal/workbench/release/groups"
	"nanashi/internal/workbench/release/manifest"
)

// A ReleaseState says how far a release has come.
type ReleaseState string

// The states of a release.
const (
	// ReleaseStarted is being written, or its process was killed.
	ReleaseStarted ReleaseState = "started"
	ReleaseFailed  ReleaseState = "failed"
	ReleaseWritten ReleaseState = "written"
)

// A Release is one export of anonymized records.
type Release struct {
	PastExport
	State   ReleaseState `json:"state" enum:"started,failed,written"`
	Records int          `json:"records"`
	// Unreviewed counts those of the records that no person checked.
	Unreviewed int              `json:"unreviewed"`
	Standard   string           `json:"standard" enum:",kamei,tokumei,safe-harbor"`
	Key        manifest.KeyKind `json:"key" enum:",project,file,own"`
	// Fingerprint is that of a key file.
	Fingerprint string `json:"fingerprint"`
	// FinalisedAt is 0 until the release's own key is destroyed.
	FinalisedAt int64 `json:"finalisedAt"`
}

// A Recipe is what it takes, beside its records and its key, to write a release again.
type Recipe struct {
	// Table is TOML.
	Table string `json:"table"`
	// Unreviewed says that pending records were asked for.
	Unreviewed bool `json:"unreviewed"`
	// Day is the key's.
	Day time.Time `json:"day"`
	// Decided is the time of the project's last decision.
	Decided int64        `json:"decided"`
	Groups  *groups.Plan `json:"groups"`
	// People says that tags followed people. In the first format they followed strings.
	People bool `json:"people"`
	// Avoided is for surrogate.Replay. It is nil for a table without surrogates.
	Avoided []uint64 `json:"avoided"`
}

func releaseColumns(r *Release) []any {
	return []any{&r.ID, &r.At, &r.User, &r.State, &r.Records, &r.Unreviewed, &r.Standard, &r.Key, &r.Fingerprint, &r.FinalisedAt}
}

const projectReleases = `SELECT e.id, e.created_at, COALESCE(u.name, ''), e.state, e.records, e.unreviewed, e.standard, e.key_kind, e.key_fingerprint, e.finalised_at
	FROM exports e LEFT JOIN users u ON u.id = e.user_id WHERE e.project_id = $1 AND e.kind <> '` + string(LabelExport) + `'`

// Releases lists a project's releases for a manager, newest first.
func (s *Store) Releases(ctx context.Context, a Actor, project int64) ([]Release, error) {
	return valueAs(ctx, s, a, project, Manager, func(t *tx) ([]Release, error) {
		return list(t, releaseColumns, projectReleases+` ORDER BY e.id DESC`, project)
	})
}

func (t *tx) release(project, id int64) (r Release, err error) {
	err = t.row(projectReleases+` AND e.id = $2`, project, id).scan(releaseColumns(&r)...)
	if errors.Is(err, errNotFound) {
		err = fault.New(fault.NotFound, "not-found.release", "the project has no release %d", id)
	}
	return r, err
}

func exportNumber(id int64) string { return "#" + strconv.FormatInt(id, 10) }

// LastDecided returns the time of the project's last decision.
func (v *View) LastDecided() (at int64, err error) {
	err = v.t.row(`SELECT COALESCE(MAX(d.decided_at), 0) FROM records r JOIN decisions d ON d.record_id = r.id WHERE r.project_id = $1`, v.project).scan(&at)
	return at, err
}

// DecidedAfter lists, in order, the records that were decided after a time.
func (v *View) DecidedAfter(at int64) ([]int64, error) {
	return list(v.t, integer, `SELECT r.id FROM records r JOIN decisions d ON d.record_id = r.id WHERE r.project_id = $1 AND d.decided_at > $2 ORDER BY r.id`, v.project, at)
}

// BeginRelease notes that a release is about to leave the workspace, and returns its number.
func (v *View) BeginRelease(kind ExportKind, r Release, records RecordSet) (id int64, err error) {
	// The log is never erased. With an entry for each record, it would say whose rows the release holds.
	ownKey := r.Key == manifest.OwnKey
	err = v.write(func(t *tx) error {
		if err := t.row(`INSERT INTO exports (project_id, user_id, kind, created_at, state, records, unreviewed, standard, key_kind, key_fingerprint)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) RETURNING id`,
			v.project, v.actor.UserID, kind, t.now, ReleaseStarted, r.Records, r.Unreviewed, r.Standard, r.Key, r.Fingerprint).scan(&id); err != nil || !ownKey {
			return err
		}
		return t.audit(v.actor, string(kind), v.project, 0, exportNumber(id))
	})
	if err != nil {
		return id, err
	}
	return id, v.listExported(id, kind, records, !ownKey)
}

// FailRelease marks a release that was not written to its end, even if the view's work was cancelled.
func (v *View) FailRelease(id int64) error {
	return v.store.writeIn(context.WithoutCancel(v.t.ctx), v.project, func(t *tx) error {
		return t.exec(`UPDATE exports SET state = $2 WHERE id = $1 AND state = $3`, id, ReleaseFailed, ReleaseStarted)
	})
}

// FinishRelease stores the manifest of a release whose files are written, its recipe, and its own key
// unless that is empty. One whose manifest says that the key is destroyed is finalised instead of getting those two.
func (v *View) FinishRelease(m manifest.Manifest, recipe Recipe, ownSecret string) error {
	for part := range slices.Chunk(m.Files, exportedPerWrite) {
		err := v.write(func(t *tx) (err error) {
			for i := 0; i < len(part) && err == nil; i++ {
				err = t.exec(`INSERT INTO export_files (export_id, path, bytes, sha256) VALUES ($1, $2, $3, $4)`, m.Release, part[i].Path, part[i].Bytes, part[i].SHA256)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	m.Files = nil
	return v.write(func(t *tx) error {
		var finalised int64
		if err := t.row(`UPDATE exports SET state = $2, manifest = $3 WHERE id = $1 RETURNING finalised_at`, m.Release, ReleaseWritten, asJSON(m)).scan(&finalised); err != nil {
			return err
		}
		switch {
		case m.Key.Destroyed != nil:
			return t.finalise(v.actor, v.project, m.Release, m.Key.Destroyed.UnixMilli())
		case finalised != 0: // While it was written, and perhaps before all its records were listed.
			return t.exec(`DELETE FROM exported_records WHERE export_id = $1`, m.Release)
		case ownSecret != "":
			t.exec(`INSERT INTO export_keys (export_id, secret) VALUES ($1, $2)`, m.Release, ownSecret)
		}
		return t.exec(`UPDATE exports SET recipe = $2 WHERE id = $1`, m.Release, asJSON(recipe))
	})
}

// FinaliseRelease destroys a release's own key and the list of its records, in the
// database's files too. Calling it again only repeats that last step.
func (s *Store) FinaliseRelease(ctx context.Context, a Actor, project, id int64) error {
	err := s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		r, err := t.release(project, id)
		switch {
		case err != nil, r.FinalisedAt != 0:
			return err
		case r.Key != manifest.OwnKey:
			return fault.New(fault.Conflict, "release-shares-key", "release %d has no key of its own to destroy: make a new release with --new-key, or with the table tokumei", id)
		}
		t.needKeyScrub()
		return t.finalise(a, project, id, t.now)
	})
	if err != nil {
		return err
	}
	if done, err := s.Scrub(ctx); err != nil || done {
		return err
	}
	return fault.New(fault.Conflict, "release-not-scrubbed", "the key of release %d is deleted, but a long read such as an export keeps a copy in the database's log: finalise it again when that has ended", id)
}

func (t *tx) finalise(a Actor, project, id, at int64) error {
	for _, table := range []string{"export_keys", "exported_records"} {
		t.exec(`DELETE FROM `+table+` WHERE export_id = $1`, id)
	}
	if err := t.deleteZip(project, id); err != nil {
		return err
	}
	t.exec(`UPDATE exports SET finalised_at = $2, recipe = NULL WHERE id = $1`, id, at)
	return t.audit(a, "finalise-release", project, 0, exportNumber(id))
}

// Manifest returns that of a written release, for a manager.
func (s *Store) Manifest(ctx context.Context, a Actor, project, id int64) (m *manifest.Manifest, err error) {
	err = s.readAs(ctx, a, project, Manager, func(t *tx) error {
		_, m, err = t.manifest(project, id)
		return err
	})
	return m, err
}

func (t *tx) manifest(project, id int64) (r Release, m *manifest.Manifest, err error) {
	switch r, err = t.release(project, id); {
	case err != nil:
		return r, nil, err
	case r.State != ReleaseWritten:
		return r, nil, fault.New(fault.Conflict, "release-unfinished", "release %d was not written to its end: make a new release", id)
	}
	if err := t.row(`SELECT manifest FROM exports WHERE id = $1`, id).scan(asJSON(&m)); err != nil {
		return r, nil, err
	}
	if r.FinalisedAt != 0 {
		m.Key.Destroyed = new(time.UnixMilli(r.FinalisedAt).Truncate(time.Second).In(m.Created.Location()))
	}
	m.Files, err = list(t, func(f *manifest.File) []any { return []any{&f.Path, &f.Bytes, &f.SHA256} },
		`SELECT path, bytes, sha256 FROM export_files WHERE export_id = $1`, id)
	// The database's own order would depend on its collation.
	slices.SortFunc(m.Files, func(a, b manifest.File) int { return strings.Compare(a.Path, b.Path) })
	return r, m, err
}

// A KeptRelease is all that the workspace has of a release that can be repeated.
type KeptRelease struct {
	Release
	Recipe   Recipe
	Manifest *manifest.Manifest
	Held     RecordSet
	// Secret is that of the release's own key.
	Secret string
}

// KeptRelease refuses a release that is unfinished or finalised.
func (v *View) KeptRelease(id int64) (k KeptRelease, err error) {
	if k.Release, k.Manifest, err = v.t.manifest(v.project, id); err != nil {
		return k, err
	}
	if k.FinalisedAt != 0 {
		return k, fault.New(fault.Conflict, "release-finalised", "release %d is finalised: its key is destroyed, so it cannot be written again. Make a new release", id)
	}
	if err := v.t.row(`SELECT e.recipe, COALESCE(k.secret, '') FROM exports e LEFT JOIN export_keys k ON k.export_id = e.id WHERE e.id = $1`, id).scan(asJSON(&k.Recipe), &k.Secret); err != nil {
		return k, err
	}
	err = each(v.t, integer, func(record int64) error { k.Held.Add(record); return nil }, `SELECT record_id FROM exported_records WHERE export_id = $1`, id)
	return k, err
}

// RecordRepeat notes that a release is about to leave the workspace again.
func (v *View) RecordRepeat(id int64) error {
	return v.write(func(t *tx) error { return t.audit(v.actor, "repeat-release", v.project, 0, exportNumber(id)) })
}
