package ops

import (
	"context"
	"sync"
	"time"
)

// shortestKeep stops callers, who need no sign-in, from loading the database.
const shortestKeep = time.Second

// A cached is an answer of the database that callers share, a failure included.
type cached[T any] struct {
	load    func(context.Context) (T, error)
	timeout time.Duration
	// restFactor keeps an answer for that many times as long as it took.
	restFactor time.Duration

	mutex sync.Mutex
	until time.Time
	value T
	err   error
}

func (c *cached[T]) get() (T, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if began := time.Now(); !began.Before(c.until) {
		ctx, cancel := context.WithTimeout(context.Background(), c.timeout)
		defer cancel()
		c.value, c.err = c.load(ctx)
		keep := shortestKeep
		if c.err == nil {
			keep = max(keep, c.restFactor*time.Since(began))
		}
		c.until = time.Now().Add(keep)
	}
	return c.value, c.err
}
