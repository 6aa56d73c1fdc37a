package action

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

// A Budget is the memory that running cooks share.
type Budget struct {
	total int64
	free  *semaphore.Weighted
}

// NewBudget returns a budget of this many bytes.
func NewBudget(total int64) *Budget { return &Budget{total: total, free: semaphore.NewWeighted(total)} }

// A Reservation is one cook's share of a budget. It starts empty.
type Reservation struct {
	budget *Budget
	mu     sync.Mutex
	held   int64
}

// NewReservation returns an empty share of the budget.
func (b *Budget) NewReservation() *Reservation { return &Reservation{budget: b} }

// Resize waits until the reservation can have this size. It gives back what it holds before it waits, so that no two
// cooks wait for each other. A cook that is larger than the budget takes all of it, and so runs alone.
func (r *Reservation) Resize(ctx context.Context, bytes int64) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.empty()
	bytes = min(bytes, r.budget.total)
	if bytes <= 0 {
		return nil
	}
	if err := r.budget.free.Acquire(ctx, bytes); err != nil {
		return err
	}
	r.held = bytes
	return nil
}

// Release empties the reservation, and returns how much it held.
func (r *Reservation) Release() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.empty()
}

func (r *Reservation) empty() (held int64) {
	held, r.held = r.held, 0
	if held > 0 {
		r.budget.free.Release(held)
	}
	return held
}
