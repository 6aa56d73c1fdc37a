package etc1s

import (
	"context"
	"sync"
	"sync/atomic"
)

// workers runs loops in parallel. Once the context ends, loops skip their remaining work, and err says why.
type workers struct {
	ctx  context.Context
	jobs int
	err  error
}

// each calls do for 0 to count-1, on the caller's goroutine and up to jobs-1 more.
func (w *workers) each(count int, do func(i int)) {
	var next atomic.Int64
	work := func() {
		for w.ctx.Err() == nil {
			i := int(next.Add(1)) - 1
			if i >= count {
				return
			}
			do(i)
		}
	}
	var helpers sync.WaitGroup
	for range min(w.jobs, count) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	w.err = w.ctx.Err()
}

// eachRange divides many small tasks into ranges, to share the cost of starting one.
func (w *workers) eachRange(count, size int, do func(from, to int)) {
	w.each((count+size-1)/size, func(i int) { do(i*size, min(count, (i+1)*size)) })
}
