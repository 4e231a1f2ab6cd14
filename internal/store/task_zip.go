package store

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"io"
	"time"

	"nanashi/internal/fault"
)

// The zip of a release that nobody collects is deleted after zipLife, which outlasts a long weekend.
const zipLife = 4 * 24 * time.Hour

var errNoZip = fault.New(fault.NotFound, "release-not-waiting", "no release waits to be downloaded: use Download again in the list of releases")

// zipCipher has a key for each zip, so that scrubbing one small row makes all copies of the parts unreadable.
func zipCipher(secret []byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(secret)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func partNumber(n int64) []byte { return binary.AppendVarint(nil, n) }

// KeepZip stores the zip of the task's release. It can be collected once the task is done.
func (r *TaskRun) KeepZip(ctx context.Context, release int64, zip io.Reader) error {
	secret := make([]byte, 32)
	rand.Read(secret)
	sealer, err := zipCipher(secret)
	if err != nil {
		return err
	}
	var size int64
	for number := int64(0); ; number++ {
		part, err := io.ReadAll(io.LimitReader(zip, uploadChunk))
		if err != nil {
			return err
		}
		if len(part) == 0 {
			break
		}
		size += int64(len(part))
		if err := r.write(ctx, func(t *tx) error {
			return t.exec(`INSERT INTO task_parts (task_id, number, data) VALUES ($1, $2, $3)`, r.id, number, sealer.Seal(nil, nil, part, partNumber(number)))
		}); err != nil {
			return err
		}
	}
	return r.write(ctx, func(t *tx) error {
		// Finalising, which deletes the zip, may have come first.
		if made, err := t.release(r.project, release); err != nil || made.FinalisedAt != 0 {
			return errors.Join(err, errNoZip)
		}
		return t.exec(`UPDATE export_tasks SET export_id = $2, secret = $3, size = $4 WHERE id = $1`, r.id, release, secret, size)
	})
}

// CollectZip writes the zip that waits for a manager. Like a repeat, it
// refuses a release of which a record has been called back since.
func (s *Store) CollectZip(ctx context.Context, a Actor, project, release int64, to io.Writer) error {
	var maker int64
	err := s.readAs(ctx, a, project, Manager, func(t *tx) error {
		var id, size int64
		var secret []byte
		var choices TaskChoices
		err := t.row(`SELECT id, user_id, choices, secret, size FROM export_tasks WHERE project_id = $1 AND kind = $2 AND state = $3 AND export_id = $4`, project, MakingRelease, TaskDone, release).
			scan(&id, &maker, asJSON(&choices), &secret, &size)
		if errors.Is(err, errNotFound) {
			return errNoZip
		}
		if err == nil {
			err = t.refuseCalledBack(release, choices.Unreviewed)
		}
		if err != nil {
			return err
		}
		return t.writeZip(to, id, secret, size)
	})
	if err != nil || maker == a.UserID {
		return err
	}
	return s.writeAside(ctx, a, project, func(t *tx) error { return t.audit(a, "repeat-release", project, 0, exportNumber(release)) })
}

func (t *tx) refuseCalledBack(release int64, unreviewed bool) error {
	var n int
	err := t.row(`SELECT COUNT(*) FROM exported_records x JOIN records r ON r.id = x.record_id
		WHERE x.export_id = $1 AND (`+flagged+` OR NOT (`+released+` OR $2 AND r.state <> 'held'))`, release, unreviewed).scan(&n)
	if err != nil || n == 0 {
		return err
	}
	return fault.New(fault.Conflict, "release-called-back", "release %d is not handed out: %d of its records have been flagged, reopened or held since it was made. Make a new release", release, n)
}

func (t *tx) writeZip(to io.Writer, task int64, secret []byte, size int64) error {
	opener, err := zipCipher(secret)
	if err != nil {
		return err
	}
	for number := int64(0); number*uploadChunk < size; number++ {
		var part []byte
		if err := t.row(`SELECT data FROM task_parts WHERE task_id = $1 AND number = $2`, task, number).scan(&part); err != nil {
			return err
		}
		if part, err = opener.Open(nil, nil, part, partNumber(number)); err != nil {
			return errDamaged
		}
		if _, err := to.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// DeleteZip is for a manager who has saved the zip of a release.
func (s *Store) DeleteZip(ctx context.Context, a Actor, project, release int64) error {
	return s.writeAside(ctx, a, project, func(t *tx) error { return t.deleteZip(project, release) })
}

func (t *tx) deleteZip(project, release int64) error {
	return t.exec(`DELETE FROM export_tasks WHERE project_id = $1 AND export_id = $2 AND export_id <> 0`, project, release)
}

// DeleteOldTasks removes the zips that nobody collected, and what a task that lost its process has left.
func (s *Store) DeleteOldTasks(ctx context.Context) error {
	return s.writeUnlocked(ctx, func(t *tx) error {
		return t.exec(`DELETE FROM export_tasks WHERE alive_at < $1`, t.now-zipLife.Milliseconds())
	})
}
