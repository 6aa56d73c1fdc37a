package cache

import (
	"sync"
	"time"
)

const (
	// slowFailure is the time from which a failure is too costly for a pass to risk meeting it again.
	slowFailure = 250 * time.Millisecond
	// probeWait bounds the wait for a probe that was expected to be quick.
	probeWait = time.Second
)

// A health is the first problem that one cache has had since it last worked.
type health struct {
	mu      sync.Mutex
	problem error
	// slow says that a failure cost a wait, as a stalled server or a stuck lock does.
	slow    bool
	probing bool
}

// note records a problem, which took this long to show.
func (h *health) note(problem error, took time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.problem == nil {
		h.problem = problem
	}
	h.slow = h.slow || took > slowFailure
}

func (h *health) current() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.problem
}

// recheck probes a cache that has a problem. If the probe works, it forgets the problem and calls resume.
//
// It waits for the probe only if the last failure was quick. A cache that stalls is thus probed in the background, and
// costs a dev server one wait rather than one for each edit.
func (h *health) recheck(probes *sync.WaitGroup, probe func() error, resume func()) {
	needed, slow := h.beginProbe()
	if !needed {
		return
	}
	done := make(chan struct{})
	probes.Go(func() {
		defer close(done)
		start := time.Now()
		err := probe()
		h.endProbe(err == nil, time.Since(start), resume)
	})
	if slow {
		return
	}
	select {
	case <-done:
	case <-time.After(probeWait):
	}
}

func (h *health) beginProbe() (needed, slow bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.problem == nil || h.probing {
		return false, false
	}
	h.probing = true
	return true, h.slow
}

func (h *health) endProbe(worked bool, took time.Duration, resume func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.probing = false
	h.slow = !worked && took > slowFailure
	if worked {
		h.problem = nil
		resume()
	}
}
