package store

import (
	"context"
	"errors"

	"nanashi/internal/workbench/release/manifest"
	"nanashi/internal/workbench/release/rareterm"
)

// An Outlook has what, beside a project's counts, tells a person the next step. It reads no record.
type Outlook struct {
	Reading bool `json:"reading" doc:"Uploaded files are being read."`
	ForMe   bool `json:"forMe" doc:"A record waits that the caller may review now."`
	// Release is for managers.
	Release *ReleaseOutlook `json:"release,omitempty"`
}

// A ReleaseOutlook is what the latest counts and lists say of a release. The release itself checks again.
type ReleaseOutlook struct {
	OpenHits int `json:"openHits"`
	// RareUndecided is -1 if the rare terms were never counted.
	RareUndecided int       `json:"rareUndecided"`
	Task          TaskState `json:"task" enum:"none,waiting,running,done,failed"`
	Unfinalised   int       `json:"unfinalised" doc:"The tokumei releases that still have their key."`
	Last          int64     `json:"last" doc:"The latest written release, or 0."`
	Covered       int       `json:"covered" doc:"The records that it held, or left out for their group's size."`
	// NeedsRare is for the caller, who can read the table, to set.
	NeedsRare bool `json:"needsRare" doc:"The table requires a decision on each rare term."`
}

// Outlook is for any member.
func (s *Store) Outlook(ctx context.Context, a Actor, project int64) (outlook Outlook, err error) {
	next, _, err := s.NextRecord(ctx, a, project, nil)
	if outlook.ForMe = next != 0; err != nil {
		return outlook, err
	}
	err = s.readAs(ctx, a, project, Reviewer, func(t *tx) error {
		if err := t.row(`SELECT EXISTS (SELECT 1 FROM imports WHERE project_id = $1 AND state = 'reading' AND command = '')`, project).scan(&outlook.Reading); err != nil {
			return err
		}
		manages, err := t.manages(a, project)
		if err == nil && manages {
			outlook.Release, err = t.releaseOutlook(project)
		}
		return err
	})
	return outlook, err
}

func (t *tx) releaseOutlook(project int64) (*ReleaseOutlook, error) {
	task, err := t.task(project, MakingRelease)
	if err != nil {
		return nil, err
	}
	r := &ReleaseOutlook{Task: task.State}
	err = t.row(`SELECT COALESCE((SELECT open_hits FROM sweeps WHERE project_id = $1 AND NOT unreviewed), 0),
		CASE WHEN EXISTS (SELECT 1 FROM rare_analyses WHERE project_id = $1) THEN (SELECT COUNT(*)`+rareTables+`WHERE t.project_id = $1 AND `+rareStatus+` = $2) ELSE -1 END,
		(SELECT COUNT(*) FROM exports WHERE project_id = $1 AND standard = 'tokumei' AND finalised_at = 0)`, project, rareterm.Undecided).
		scan(&r.OpenHits, &r.RareUndecided, &r.Unfinalised)
	if err != nil {
		return nil, err
	}
	var m manifest.Manifest
	err = t.row(`SELECT id, records, manifest FROM exports WHERE project_id = $1 AND state = $2 ORDER BY id DESC LIMIT 1`, project, ReleaseWritten).scan(&r.Last, &r.Covered, asJSON(&m))
	if r.Covered += m.LeftOut.Suppressed; errors.Is(err, errNotFound) {
		err = nil
	}
	return r, err
}
