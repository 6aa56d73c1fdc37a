package ddc

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"time"
)

// A Session publishes many assets as one generation. It keeps their leases alive however long that takes. It is safe
// for concurrent use. Close it after use.
type Session struct {
	Generation uint64

	scope          *Scope
	stopHeartbeats func()

	// stagingMu guards batch. It is held while entries are written, and is taken before mu.
	stagingMu sync.Mutex
	batch     batch

	mu      sync.Mutex
	pending map[string]*Candidate // These are the leased candidates, by GUID.
	closed  bool
}

// A Candidate is one asset's attempt to become current with a generation.
type Candidate struct {
	GUID string
	Key  Key
	// Generation is the session's. Each lease has a number of its own.
	Generation uint64
	// Hit says that the key is current and intact already, so there is nothing to stage.
	Hit bool

	lease  Lease
	before headRecord // This is the head as it was when the lease began.
}

func (c *Candidate) leased() bool { return c.lease.Attempt != "" }

// NewSession starts the requested generation, or for 0 the next.
func (sc *Scope) NewSession(generation uint64) (*Session, error) {
	generation, err := sc.allocateGeneration(generation)
	if err != nil {
		return nil, err
	}
	s := &Session{Generation: generation, scope: sc, pending: map[string]*Candidate{}}
	s.batch.unleased = map[string]*Candidate{}

	stop := make(chan struct{})
	var beating sync.WaitGroup
	beating.Go(func() { s.beatUntil(stop) })
	s.stopHeartbeats = sync.OnceFunc(func() {
		close(stop)
		beating.Wait()
	})
	return s, nil
}

func (s *Session) beatUntil(stop <-chan struct{}) {
	ticks := time.Tick(s.scope.leaseTTL / 3)
	for {
		select {
		case <-ticks:
			_ = s.scope.heartbeat(s.candidates()...) // A lost lease shows at the commit.
		case <-stop:
			return
		}
	}
}

func (s *Session) candidates() []*Candidate {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.pending))
}

func (s *Session) checkOpen() error { return s.admit() }

// admit makes leased candidates pending, each in place of any earlier one for its asset, unless the session is closed.
func (s *Session) admit(candidates ...*Candidate) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return s.scope.fault(ErrLeaseExpired, "an open session", "a closed one")
	}
	for _, c := range candidates {
		s.pending[c.GUID] = c
	}
	return nil
}

// forget takes candidates out of the generation, which stops their heartbeats.
func (s *Session) forget(candidates ...*Candidate) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range candidates {
		if s.pending[c.GUID] == c {
			delete(s.pending, c.GUID)
		}
	}
}

// Begin adds an asset to the generation, in place of any earlier candidate for it. It takes the asset's lease from
// whoever has it.
func (s *Session) Begin(guid string, key Key) (*Candidate, error) {
	if err := s.checkOpen(); err != nil {
		return nil, err
	}
	c := &Candidate{GUID: guid, Key: key, Generation: s.Generation}
	if err := s.scope.begin(c); err != nil {
		return nil, err
	}
	if c.before.Current.Key == key {
		head, err := s.scope.Inspect(guid, key)
		c.Hit = err == nil && head.State == Current
	}
	if err := s.admit(c); err != nil {
		return nil, errors.Join(err, s.scope.discard(c))
	}
	return c, nil
}

// Commit makes every pending candidate current, or none. What it accepts outlasts a loss of power. After an error the
// candidates are still pending: begin the failed ones again, or discard them.
func (s *Session) Commit() error {
	s.stagingMu.Lock()
	defer s.stagingMu.Unlock()
	if err := s.checkOpen(); err != nil {
		return err
	}
	if err := s.publishBatch(); err != nil {
		return err
	}
	candidates := s.candidates()
	if err := s.scope.commit(candidates...); err != nil {
		return err
	}
	s.forget(candidates...)
	return nil
}

// Fail takes a candidate out of the generation, and records in its head why its cook failed. The current entry stays.
func (s *Session) Fail(c *Candidate, code, detail string) error {
	s.forget(c)
	return s.scope.fail(code, detail, c)
}

// Discard takes candidates out of the generation, and gives up their leases.
func (s *Session) Discard(candidates ...*Candidate) error {
	s.forget(candidates...)
	return s.scope.discard(candidates...)
}

// Abandon discards every candidate. Their entries stay until a collection, so a later Begin may need no Stage.
func (s *Session) Abandon() error {
	s.stagingMu.Lock()
	defer s.stagingMu.Unlock()
	err := s.publishBatch()
	clear(s.batch.unleased)
	return errors.Join(err, s.Discard(s.candidates()...))
}

// Restore undoes candidates, committed or not, and reports whether it could undo them all. It leaves alone a head that
// any other attempt has touched since.
func (s *Session) Restore(candidates ...*Candidate) (bool, error) {
	s.forget(candidates...)
	return s.scope.restore(candidates...)
}

// Close discards whatever is not committed.
func (s *Session) Close() error {
	s.stopHeartbeats()
	s.stagingMu.Lock()
	defer s.stagingMu.Unlock()
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.batch.dropEntries()
	return s.Discard(s.candidates()...)
}
