// Package parallel spreads numbered items of work over a bounded number of goroutines.
//
// Items start in order, but may end in any. Work that produces a result should store it by its number, so that the
// output does not depend on timing. No goroutine outlasts the call.
package parallel

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Each calls work for 0 to count-1 on at most jobs goroutines, the caller's among them. It starts no more work after
// the first error or once ctx ends, and returns that cause. A panic in work is raised again in the caller.
func Each(ctx context.Context, jobs, count int, work func(i int) error) error {
	if count == 0 {
		return context.Cause(ctx)
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var next atomic.Int64
	var crash atomic.Pointer[string]
	drain := func() {
		defer func() {
			if cause := recover(); cause != nil {
				// The caller's own stack would not show where this happened.
				report := fmt.Sprintf("%v\n%s", cause, debug.Stack())
				crash.Store(&report)
				stop(nil)
			}
		}()
		for ctx.Err() == nil {
			i := int(next.Add(1)) - 1
			if i >= count {
				return
			}
			if err := work(i); err != nil {
				stop(err)
			}
		}
	}
	var helpers sync.WaitGroup
	for range min(jobs, count) - 1 {
		helpers.Go(drain)
	}
	drain()
	helpers.Wait()
	if cause := crash.Load(); cause != nil {
		panic(*cause)
	}
	return context.Cause(ctx)
}

// Do is Each for work that cannot fail. It stops early only if ctx ends.
func Do(ctx context.Context, jobs, count int, work func(i int)) error {
	return Each(ctx, jobs, count, func(i int) error {
		work(i)
		return nil
	})
}
