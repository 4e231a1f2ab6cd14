package pipeline

import (
	"context"
	"runtime"
)

// Jobs returns how many goroutines to work with: one for each core unless a number is asked for.
func Jobs(asked int) int {
	cores := runtime.GOMAXPROCS(0)
	if asked <= 0 {
		return cores
	}
	return min(asked, 4*cores) // More would only take memory.
}

// inOrder passes what produce emits through work, on jobs goroutines, and then
// to consume, on the caller's goroutine and in the order of emission. Only a few
// items are under way at a time, and emit returns false once the run has ended.
//
// When ctx ends or consume fails, it returns without waiting for produce or
// work, which may be blocked on a terminal or deep in a long text.
func inOrder[T any](ctx context.Context, jobs int, produce func(emit func(T) bool) error, work func(T), consume func(T) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type task struct {
		item T
		done chan struct{}
	}
	jobs = max(jobs, 1)
	waiting, started := make(chan task, 4*jobs), make(chan task, 4*jobs)
	for range jobs {
		go func() {
			for t := range waiting {
				if ctx.Err() == nil {
					work(t.item)
					close(t.done)
				}
			}
		}()
	}
	var produceErr error
	go func() {
		defer close(waiting)
		defer close(started)
		produceErr = produce(func(item T) bool {
			t := task{item, make(chan struct{})}
			select {
			case started <- t:
				waiting <- t
				return ctx.Err() == nil
			case <-ctx.Done():
				return false
			}
		})
	}()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case t, more := <-started:
			if !more {
				if ctx.Err() != nil {
					return ctx.Err()
				}
				return produceErr
			}
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-t.done:
			}
			if err := consume(t.item); err != nil {
				return err
			}
		}
	}
}

// A batch closes at either size: large enough to make its hand-over cheap, and
// small enough to keep every core busy on a short input.
const (
	batchBytes = 32 << 10
	batchItems = 256
)

// inBatches is inOrder for items too small to hand over one by one. Size gives
// an item's bytes.
func inBatches[T any](ctx context.Context, jobs int, size func(T) int, produce func(emit func(T) bool) error, work func(T), consume func(T) error) error {
	gather := func(emit func([]T) bool) error {
		var batch []T
		bytes := 0
		err := produce(func(item T) bool {
			batch = append(batch, item)
			if bytes += size(item); bytes < batchBytes && len(batch) < batchItems {
				return true
			}
			full := batch
			batch, bytes = nil, 0
			return emit(full)
		})
		if err == nil {
			emit(batch)
		}
		return err
	}
	return inOrder(ctx, jobs, gather, func(batch []T) {
		for _, item := range batch {
			work(item)
		}
	}, func(batch []T) error {
		for _, item := range batch {
			if err := consume(item); err != nil {
				return err
			}
		}
		return nil
	})
}
