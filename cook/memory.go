package cook

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

// A budget is the memory that running jobs share.
type budget struct {
	total int64
	free  *semaphore.Weighted
}

func newBudget(total int64) *budget { return &budget{total, semaphore.NewWeighted(total)} }

// A reservation is one job's share of a budget.
type reservation struct {
	budget *budget
	mu     sync.Mutex
	held   int64
}

// resize gives back what it holds before it waits, so that no two jobs wait for
// each other. A job larger than the budget takes all of it, and so runs alone.
func (r *reservation) resize(ctx context.Context, bytes int64) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.held > 0 {
		r.budget.free.Release(r.held)
		r.held = 0
	}
	if bytes = min(bytes, r.budget.total); bytes <= 0 {
		return nil
	}
	if err := r.budget.free.Acquire(ctx, bytes); err != nil {
		return err
	}
	r.held = bytes
	return nil
}

func (r *reservation) release() { _ = r.resize(context.Background(), 0) } // never waits
