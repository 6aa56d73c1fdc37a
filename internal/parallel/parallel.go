// Package parallel spreads numbered pieces of work over goroutines.
package parallel

import (
	"context"
	"sync"
	"sync/atomic"
)

// Each calls work for 0 to count-1 on at most jobs goroutines. It starts no
// more work after the first error or once ctx ends, and returns that cause.
func Each(ctx context.Context, jobs, count int, work func(i int) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(max(jobs, 1), count) {
		workers.Go(func() {
			for ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= count {
					return
				}
				if err := work(i); err != nil {
					stop(err)
				}
			}
		})
	}
	workers.Wait()
	return context.Cause(ctx)
}
