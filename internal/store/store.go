// Package store keeps a workspace in SQLite or PostgreSQL. It owns the transactions
// and the access checks: every method that serves a person takes an Actor.
package store

import (
	"database/sql"
	"errors"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"
)

// A Store is safe for concurrent use, also beside other processes.
type Store struct {
	// SQLite has one writer at a time, so writes queue here and not in a busy loop.
	writer, readers *sql.DB
	postgres        bool
	pipeline        Pipeline
	// turns has a *semaphore.Weighted for each of PostgreSQL's write locks.
	turns sync.Map
	// away is set while the database does not answer.
	away atomic.Bool
	// Now is the clock, which tests replace.
	Now func() time.Time
	// Chance returns a number below n that nobody can foresee. Tests replace it.
	Chance func(n int) int
	// PasswordsOff leaves the identity provider as the only way to sign in. It is set before use.
	PasswordsOff bool
}

const maxReaders = 16

func emptyStore() *Store { return &Store{Now: time.Now, Chance: rand.IntN} }

// Close closes the database.
func (s *Store) Close() error { return errors.Join(s.readers.Close(), s.writer.Close()) }
