package ingest

import (
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/ncruces/go-sqlite3"
)

// entriesInMemory is how many of a ledger's entries need no file.
const entriesInMemory = 20_000

// A ledger maps digests to numbers, in the same memory however many there are. The zero value is ready.
type ledger struct {
	first map[digest]int64
	// rest is a temporary database, which has no name and goes when it is closed.
	rest       *sqlite3.Conn
	read, keep *sqlite3.Stmt
	// salt keeps whoever recovers the file from trying IDs against it.
	salt string
}

// update stores and returns what change makes of a digest's number, which is 0 at first.
func (l *ledger) update(d digest, change func(int64) int64) (int64, error) {
	if l.first == nil {
		l.first = map[digest]int64{}
	}
	if n, found := l.first[d]; found || len(l.first) < entriesInMemory {
		l.first[d] = change(n)
		return l.first[d], nil
	}
	n, err := l.updateRest(d, change)
	if err != nil {
		return 0, fmt.Errorf("the temporary file failed (TMPDIR, or TMP on Windows, chooses its folder): %w", err)
	}
	return n, nil
}

func (l *ledger) updateRest(d digest, change func(int64) int64) (n int64, err error) {
	if l.rest == nil {
		if err := l.open(); err != nil {
			return 0, err
		}
	}
	d = digestOf(l.salt, string(d[:]))
	if err := l.read.BindBlob(1, d[:]); err != nil {
		return 0, err
	}
	if l.read.Step() {
		n = l.read.ColumnInt64(0)
	}
	n = change(n)
	if err := errors.Join(l.read.Reset(), l.keep.BindBlob(1, d[:]), l.keep.BindInt64(2, n)); err != nil {
		return 0, err
	}
	return n, l.keep.Exec()
}

func (l *ledger) open() (err error) {
	l.salt = rand.Text()
	if l.rest, err = sqlite3.Open(""); err != nil {
		return err
	}
	if err := l.rest.Exec(`PRAGMA journal_mode = off; CREATE TABLE entries (digest BLOB PRIMARY KEY, number INTEGER) WITHOUT ROWID; BEGIN`); err != nil {
		return err
	}
	if l.read, _, err = l.rest.Prepare(`SELECT number FROM entries WHERE digest = ?`); err != nil {
		return err
	}
	l.keep, _, err = l.rest.Prepare(`INSERT OR REPLACE INTO entries VALUES (?, ?)`)
	return err
}

// close ignores errors, since nothing in the file is needed any more. Each Close accepts nil.
func (l *ledger) close() { _, _, _ = l.read.Close(), l.keep.Close(), l.rest.Close() }
