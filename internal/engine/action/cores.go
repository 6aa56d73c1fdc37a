package action

import (
	"context"
	"sync"
)

// cores are the places of running cooks.
type cores struct {
	// taken has a value for each cook that is running.
	taken chan struct{}
	// freed wakes those who wait for an idle core.
	freed chan struct{}

	mu sync.Mutex
	// claims counts the cooks that run, that wait for a core, or that are about to ask for one.
	claims int
}

func newCores(count int) *cores {
	return &cores{taken: make(chan struct{}, count), freed: make(chan struct{}, count)}
}

func (c *cores) take() {
	c.mu.Lock()
	c.claims++
	c.mu.Unlock()
	c.taken <- struct{}{}
}

func (c *cores) release() {
	<-c.taken
	c.unclaim()
}

// claimIdle reports false unless there is a core that no cook wants.
func (c *cores) claimIdle() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.claims >= cap(c.taken) {
		return false
	}
	c.claims++
	return true
}

func (c *cores) unclaim() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.claims--
	if c.claims < cap(c.taken) {
		select {
		case c.freed <- struct{}{}:
		default: // Enough waiters are being woken already.
		}
	}
}

// ClaimIdleCore waits for a core that no other cook wants, for a cook that may turn out to be needless. It reports
// false if needless is closed first, or ctx ends. The claim keeps only other such cooks away. It lasts until the
// reader's cook begins, or until Unclaim.
func (r *Reader) ClaimIdleCore(ctx context.Context, needless <-chan struct{}) bool {
	cores := r.pipeline.cores
	for !cores.claimIdle() {
		select {
		case <-cores.freed:
		case <-needless:
			return false
		case <-ctx.Done():
			return false
		}
	}
	r.claimed.Store(true)
	return true
}

// Unclaim ends the reader's claim to an idle core, if it has one.
func (r *Reader) Unclaim() {
	if r.claimed.Swap(false) {
		r.pipeline.cores.unclaim()
	}
}
