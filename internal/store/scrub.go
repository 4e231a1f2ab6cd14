package store

import (
	"context"
	"errors"
)

// needScrub notes that what the transaction deletes must also leave the database's
// files. The note outlives a crash, and the server acts on it within a minute.
func (t *tx) needScrub() { t.exec(`INSERT INTO scrubs (rewritten) VALUES (FALSE)`) }

// needKeyScrub is needScrub for a release's key and its list of records.
func (t *tx) needKeyScrub() {
	t.exec(`INSERT INTO scrubs (rewritten, keys_only) VALUES (FALSE, TRUE)`)
}

// Scrub takes deleted data out of the database's files. It reports false while a
// long read, such as an export, keeps that from being completed.
func (s *Store) Scrub(ctx context.Context) (done bool, err error) {
	var last, unwritten, ofRecords int64
	err = s.read(ctx, func(t *tx) error {
		return t.row(`SELECT COALESCE(MAX(id), 0), COUNT(CASE WHEN NOT rewritten THEN 1 END), COUNT(CASE WHEN NOT keys_only THEN 1 END) FROM scrubs`).
			scan(&last, &unwritten, &ofRecords)
	})
	if err != nil || last == 0 {
		return err == nil, err
	}
	if s.postgres {
		done, err = s.rewriteTables(ctx, ofRecords > 0)
	} else {
		done, err = s.rewriteFile(ctx, last, unwritten > 0)
	}
	if err != nil || !done {
		return false, err
	}
	return true, s.writeUnlocked(ctx, func(t *tx) error { return t.exec(`DELETE FROM scrubs WHERE id <= $1`, last) })
}

func (s *Store) rewriteFile(ctx context.Context, last int64, pagesToo bool) (done bool, err error) {
	if pagesToo {
		// secure_delete zeroes a row where it lies, but not the copies that moving it between pages left.
		if _, err := s.writer.ExecContext(ctx, `VACUUM`); err != nil {
			return false, err
		}
		if err := s.writeUnlocked(ctx, func(t *tx) error { return t.exec(`UPDATE scrubs SET rewritten = TRUE WHERE id <= $1`, last) }); err != nil {
			return false, err
		}
	}
	return s.emptyLog(ctx)
}

// emptyLog waits only briefly for readers, since nobody can write meanwhile.
func (s *Store) emptyLog(ctx context.Context) (done bool, err error) {
	conn, err := s.writer.Conn(ctx)
	if err != nil {
		return false, err
	}
	var busy bool
	if _, err = conn.ExecContext(ctx, `PRAGMA busy_timeout = 2000`); err == nil {
		err = conn.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, new(int), new(int))
	}
	_, restored := conn.ExecContext(context.WithoutCancel(ctx), `PRAGMA busy_timeout = 60000`)
	return !busy, errors.Join(err, restored, conn.Close())
}
