package cache

import (
	"sync"
	"time"
)

// patience is how long idle cores leave the work to the server.
//
// At first they wait only for a glance. A server that answers within it, or that has something, gets a longer head
// start, so that a quick one spares the machine all cooking. After that, idle cores cook what is still being looked up.
// Each time that the server is first, the wasted cook earns it a few times as long again. So a server that is quicker
// than cooking has the machine mostly to itself, and one that is slower costs little more than its head start, which a
// dev server gives only once.
type patience struct {
	// timeout is that of the server. It bounds what is earned, and the other times are parts of it.
	timeout time.Duration

	mu           sync.Mutex
	began, until time.Time
}

func (p *patience) glance() time.Duration    { return p.timeout / 100 }
func (p *patience) headStart() time.Duration { return p.timeout / 10 }

// begin is called before each look-up. The first begins the glance.
func (p *patience) begin() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.began.IsZero() {
		p.began = time.Now()
		p.until = p.began.Add(p.glance())
	}
}

func (p *patience) left() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return time.Until(p.until)
}

// heard takes the server's answer to a look-up.
func (p *patience) heard(found bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if found || time.Since(p.began) < p.glance() {
		p.extendTo(p.began.Add(p.headStart()))
	}
}

func (p *patience) earn(wasted time.Duration) {
	const reward = 3
	p.mu.Lock()
	defer p.mu.Unlock()
	p.extendTo(time.Now().Add(min(reward*wasted, p.timeout)))
}

func (p *patience) extendTo(until time.Time) {
	if until.After(p.until) {
		p.until = until
	}
}
