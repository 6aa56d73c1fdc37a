package ddc

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"time"
)

// sessionSegmentBytes is how much of a generation shares one file, and so one sync.
const sessionSegmentBytes = 64 << 20

// A Session publishes many assets as one generation. It keeps their leases alive
// however long that takes. It is safe for concurrent use. Close it after use.
type Session struct {
	Generation uint64

	scope *Scope
	stop  func()

	staging  sync.Mutex // held before mu
	staged   *Staged
	inStaged []*Candidate
	unleased map[string]*Candidate // those of Add, by GUID

	mu      sync.Mutex
	pending map[string]*Candidate // by GUID
	closed  bool
	metrics Metrics
}

// A Candidate is one asset of a generation.
type Candidate struct {
	Rollback
	// Generation is the session's. The lease has its own.
	Generation uint64
	// Hit says that the key is current and intact already, so there is nothing to stage.
	Hit bool
}

// Metrics count what one session met.
type Metrics struct{ Hits, Misses, Corrupt, WriteFailures int }

// NewSession starts the requested generation, or for 0 the next.
func (sc *Scope) NewSession(generation uint64) (*Session, error) {
	generation, err := sc.AllocateGeneration(generation)
	if err != nil {
		return nil, err
	}
	s, done := &Session{Generation: generation, scope: sc, pending: map[string]*Candidate{}, unleased: map[string]*Candidate{}}, make(chan struct{})
	var beating sync.WaitGroup
	beating.Go(func() {
		for ticks := time.Tick(max(sc.LeaseTTL/3, time.Millisecond)); ; {
			select {
			case <-ticks:
				if leases := leasesOf(s.candidates()); len(leases) > 0 {
					_ = sc.Heartbeat(leases...) // a lost lease shows at the commit
				}
			case <-done:
				return
			}
		}
	})
	s.stop = sync.OnceFunc(func() {
		close(done)
		beating.Wait()
	})
	return s, nil
}

func (s *Session) candidates() (candidates []*Candidate) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.pending {
		candidates = append(candidates, c)
	}
	return candidates
}

func leasesOf(candidates []*Candidate) (leases []Lease) {
	for _, c := range candidates {
		leases = append(leases, c.Lease)
	}
	return leases
}

// update changes the session's own state, unless it is closed.
func (s *Session) update(change func()) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return s.scope.fault(ErrLeaseExpired, "an open session", "a closed one")
	}
	change()
	return nil
}

// forget stops the heartbeats of candidates.
func (s *Session) forget(candidates []*Candidate) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range candidates {
		if s.pending[c.GUID] == c {
			delete(s.pending, c.GUID)
		}
	}
}

// Metrics returns the counts so far.
func (s *Session) Metrics() Metrics {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.metrics
}

// Begin adds an asset to the generation, in place of any earlier candidate for it.
func (s *Session) Begin(guid string, key Key) (*Candidate, error) {
	if err := s.update(func() {}); err != nil {
		return nil, err
	}
	lease, snapshot, err := s.scope.Begin(guid, key)
	if err != nil {
		return nil, err
	}
	c := &Candidate{Rollback: Rollback{lease, snapshot}, Generation: s.Generation}
	if snapshot.before.Current.Key == key {
		head, err := s.scope.Inspect(guid, key)
		c.Hit = err == nil && head.State == Current
	}
	err = s.update(func() {
		if s.pending[guid] = c; c.Hit {
			s.metrics.Hits++
		} else {
			s.metrics.Misses++
		}
	})
	if err != nil {
		return nil, errors.Join(err, s.scope.Discard(lease))
	}
	return c, nil
}

// Stage writes a candidate's entry, whose memory is then free. It sets the entry's Key and GUID.
func (s *Session) Stage(c *Candidate, entry Entry) error {
	entry.Key, entry.GUID = c.DesiredKey, c.GUID
	return s.stage(c, entry)
}

// Add is Begin and Stage for many assets: their leases are taken together, just before their entries become visible.
func (s *Session) Add(entry Entry) error {
	return s.stage(&Candidate{Rollback: Rollback{Lease: Lease{GUID: entry.GUID, DesiredKey: entry.Key}}, Generation: s.Generation}, entry)
}

func (s *Session) stage(c *Candidate, entry Entry) (err error) {
	s.staging.Lock()
	defer s.staging.Unlock()
	if err := s.update(func() {}); err != nil {
		return err
	}
	if s.staged == nil {
		s.staged, err = s.scope.store.Stage()
	}
	if err == nil {
		err = s.staged.Add(entry)
	}
	if errors.Is(err, ErrInvalid) {
		return err
	}
	if s.inStaged = append(s.inStaged, c); c.Attempt == "" {
		s.unleased[c.GUID] = c
	}
	if err != nil {
		return s.failStaged("ddc-entry-stage-failed", err)
	} else if s.staged.size >= sessionSegmentBytes {
		return s.publish()
	}
	return nil
}

func (s *Session) lease() error {
	if len(s.unleased) == 0 {
		return nil
	}
	attempts := make([]*Rollback, 0, len(s.unleased))
	for _, c := range s.unleased {
		attempts = append(attempts, &c.Rollback)
	}
	if err := s.scope.begin(attempts...); err != nil {
		return err
	}
	defer clear(s.unleased)
	return s.update(func() {
		maps.Copy(s.pending, s.unleased)
		s.metrics.Misses += len(attempts)
	})
}

// Flush makes the staged entries readable by their keys. None becomes current.
func (s *Session) Flush() error {
	s.staging.Lock()
	defer s.staging.Unlock()
	return s.publish()
}

// Abandon discards every candidate. Their entries stay until a collection, so a later Begin may need no Stage.
func (s *Session) Abandon() error {
	err := s.Flush()
	clear(s.unleased)
	if candidates := s.candidates(); len(candidates) > 0 {
		return errors.Join(err, s.Discard(candidates...))
	}
	return err
}

// failStaged ends the candidates whose entries are lost. They stay in the generation, so that it cannot commit without them.
func (s *Session) failStaged(code string, cause error) error {
	for _, c := range s.inStaged {
		_ = s.scope.Fail(c.Lease, code, "") // the disk may be full; the commit then finds no entry
	}
	s.dropStaged()
	_ = s.update(func() { s.metrics.WriteFailures++ })
	return cause
}

func (s *Session) dropStaged() {
	if s.staged != nil {
		s.staged.Discard()
	}
	s.staged, s.inStaged = nil, nil
}

func (s *Session) publish() error {
	if err := s.lease(); err != nil || s.staged == nil {
		return err
	}
	outcomes, err := s.staged.Publish()
	if err == nil {
		var conflicts []*Candidate
		for i, c := range s.inStaged {
			if outcomes[i] == Conflict {
				conflicts = append(conflicts, c)
				err = s.scope.leaseFault(ErrObjectConflict, c.Lease, c.ExpectedRevision, "the stored entry of the key "+c.DesiredKey.String(), "other content")
			}
		}
		s.inStaged = conflicts
	}
	if err != nil {
		return s.failStaged("ddc-entry-publish-failed", err)
	}
	s.dropStaged()
	return nil
}

// Commit makes every pending candidate current, or none. After an error they
// are still pending: begin the failed ones again, or discard them.
func (s *Session) Commit() error {
	s.staging.Lock()
	defer s.staging.Unlock()
	if err := s.update(func() {}); err != nil {
		return err
	} else if err := s.publish(); err != nil {
		return err
	}
	candidates := s.candidates()
	results, err := s.scope.Commit(leasesOf(candidates)...)
	for i, result := range results {
		switch lease, revision := candidates[i].Lease, result.Head.Revision; result.State {
		case Stale:
			err = s.scope.leaseFault(ErrHeadConflict, lease, revision, "no newer attempt", "one that has superseded it")
		case LeaseLost:
			err = s.scope.leaseFault(ErrLeaseExpired, lease, revision, "a live lease", "one that has ended")
		case Invalid:
			err = errors.Join(ErrInvalid, s.update(func() { s.metrics.Corrupt++ }))
		}
	}
	if err == nil {
		s.forget(candidates)
	}
	return err
}

// Discard takes candidates out of the generation, and gives up their leases.
func (s *Session) Discard(candidates ...*Candidate) error {
	s.forget(candidates)
	return s.scope.Discard(leasesOf(candidates)...)
}

// Restore undoes candidates, committed or not, as Scope.Restore does. It reports whether it could undo them all.
func (s *Session) Restore(candidates ...*Candidate) (bool, error) {
	s.forget(candidates)
	rollbacks := make([]Rollback, len(candidates))
	for i, c := range candidates {
		rollbacks[i] = c.Rollback
	}
	restored, err := s.scope.Restore(rollbacks...)
	return err == nil && !slices.Contains(restored, false), err
}

// Close discards whatever is not committed.
func (s *Session) Close() error {
	s.stop()
	s.staging.Lock()
	defer s.staging.Unlock()
	if s.update(func() { s.closed = true }) != nil {
		return nil
	}
	s.dropStaged()
	return s.Discard(s.candidates()...)
}
