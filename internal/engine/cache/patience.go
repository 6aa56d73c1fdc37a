package cache

import (
	"sync"
	"time"
)

// patience is how long idle cores leave the work to the server.
//
// At first the server has a head start, so that a quick one spares the machine all cooking. After that, idle cores
// cook what is still being looked up. Each time that the server is first, the wasted cook earns it a few times as long
// again. So a server that is quicker than cooking has the machine mostly to itself, and one that is slower costs
// little more than its head start, which a dev server gives only once.
type patience struct {
	// timeout is that of the server. It bounds what is earned, and the head start is a part of it.
	timeout time.Duration

	mu    sync.Mutex
	until time.Time
}

func (p *patience) headStart() time.Duration { return p.timeout / 10 }

// left begins the head start at its first call.
func (p *patience) left() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.until.IsZero() {
		p.until = time.Now().Add(p.headStart())
	}
	return time.Until(p.until)
}

func (p *patience) earn(wasted time.Duration) {
	const reward = 3
	p.mu.Lock()
	defer p.mu.Unlock()
	if until := time.Now().Add(min(reward*wasted, p.timeout)); until.After(p.until) {
		p.until = until
	}
}
