package ddc

import (
	"errors"
	"maps"
	"slices"

	"github.com/packcook/packcook/ddc/store"
)

// batchBytes is how much of a generation shares one segment, and so one sync.
const batchBytes = 64 << 20

// A batch is the entries that a session has written since it last published any.
type batch struct {
	staged *store.Staged
	// owners has the candidate of each staged entry, in order.
	owners []*Candidate
	// unleased has the candidates of Add, by GUID, until they get their leases.
	unleased map[string]*Candidate
}

func (b *batch) dropEntries() {
	if b.staged != nil {
		b.staged.Discard()
	}
	b.staged = nil
	b.owners = nil
}

// Stage writes a candidate's entry, whose memory is then free. It sets the entry's Key and GUID.
func (s *Session) Stage(c *Candidate, entry Entry) error {
	entry.Key = c.Key
	entry.GUID = c.GUID
	return s.stage(c, entry)
}

// Add is Begin and Stage for one of many assets. Their leases are taken in one write, just before their entries
// become visible.
func (s *Session) Add(entry Entry) error {
	return s.stage(&Candidate{GUID: entry.GUID, Key: entry.Key, Generation: s.Generation}, entry)
}

func (s *Session) stage(c *Candidate, entry Entry) error {
	s.stagingMu.Lock()
	defer s.stagingMu.Unlock()
	if err := s.checkOpen(); err != nil {
		return err
	}
	err := s.writeEntry(entry)
	if errors.Is(err, ErrInvalid) {
		return err // The entry's Copy read from a damaged source. The batch is unharmed, and the caller may try again.
	}
	s.batch.owners = append(s.batch.owners, c)
	if !c.leased() {
		s.batch.unleased[c.GUID] = c
	}
	if err != nil {
		s.failEntries("ddc-entry-stage-failed", s.batch.owners)
		return err
	}
	if s.batch.staged.Size() >= batchBytes {
		return s.publishBatch()
	}
	return nil
}

func (s *Session) writeEntry(entry Entry) error {
	if s.batch.staged == nil {
		staged, err := s.scope.entries.Stage()
		if err != nil {
			return err
		}
		s.batch.staged = staged
	}
	entry.Replaces = false // A head may have accepted what the key holds.
	if err := s.batch.staged.Add(entry); err != nil {
		return err
	}
	// The disk then works while the next assets cook, and not only at the commit, when the cores are idle.
	const largeBytes = 1 << 20
	if entry.Size() >= largeBytes {
		s.batch.staged.StartSync()
	}
	return nil
}

// Flush makes the staged entries readable by their keys. None becomes current.
func (s *Session) Flush() error {
	s.stagingMu.Lock()
	defer s.stagingMu.Unlock()
	return s.publishBatch()
}

// publishBatch takes the leases first, so that no collector sees an entry without one. The caller holds stagingMu.
func (s *Session) publishBatch() error {
	if err := s.leaseAdded(); err != nil {
		return err
	}
	if s.batch.staged == nil {
		return nil
	}
	outcomes, err := s.batch.staged.Publish()
	if err != nil {
		s.failEntries("ddc-entry-publish-failed", s.batch.owners)
		return err
	}
	var conflicts []*Candidate
	for i, c := range s.batch.owners {
		if outcomes[i] == store.Conflict {
			conflicts = append(conflicts, c)
		}
	}
	if len(conflicts) == 0 {
		s.batch.dropEntries()
		return nil
	}
	s.failEntries("ddc-entry-publish-failed", conflicts)
	lease := conflicts[0].lease
	expected := "the stored entry of the key " + lease.DesiredKey.String()
	return s.scope.leaseFault(ErrObjectConflict, lease, lease.ExpectedRevision, expected, "other content")
}

func (s *Session) leaseAdded() error {
	if len(s.batch.unleased) == 0 {
		return nil
	}
	added := slices.Collect(maps.Values(s.batch.unleased))
	if err := s.scope.begin(added...); err != nil {
		return err
	}
	clear(s.batch.unleased)
	return s.admit(added...)
}

// failEntries ends the batch, and fails the candidates whose entries it has lost. They stay in the generation, so that
// it cannot commit without them.
func (s *Session) failEntries(code string, lost []*Candidate) {
	_ = s.scope.fail(code, "", lost...) // The disk may be full. The commit then finds no entry.
	s.batch.dropEntries()
}
