package live

import (
	"maps"

	"github.com/packcook/packcook/ddc"
)

const (
	// A collection follows each time that collectAfterBytes have been written.
	collectAfterBytes = 128 << 20
	// entryWeight is the least that an entry counts for, so that many small edits are collected too.
	entryWeight = 256 << 10
)

// commit makes the entries of a generation current, all or none.
func (s *scope) commit(generation []published) error {
	changed, err := s.beginHeads(generation)
	if err == nil && len(changed) > 0 {
		err = s.session.Commit()
	}
	if err != nil {
		s.damaged.Store(true)
		return err
	}
	maps.Copy(s.heads, changed)
	s.pending.Clear()
	s.warm = nil
	s.recordFailures(generation)
	return nil
}

// beginHeads gives the session each entry of a generation that is not current yet, and returns those by their heads.
func (s *scope) beginHeads(generation []published) (map[string]ddc.Key, error) {
	changed := map[string]ddc.Key{}
	for _, part := range generation {
		if len(part.Bodies) == 0 {
			continue
		}
		head := headOf(part.Manifest)
		pendingKey, isPending := s.pending.Load(head)
		if !isPending && s.heads[head] == part.entry {
			continue
		}
		changed[head] = part.entry
		// An entry that this pass has placed is in the session already. One from an earlier pass is only in the store.
		if pendingKey == any(part.entry) {
			continue
		}
		if _, err := s.session.Begin(head, part.entry); err != nil {
			return nil, err
		}
	}
	return changed, nil
}

// recordFailures is only for whoever inspects the scope, so its own errors do not matter.
func (s *scope) recordFailures(generation []published) {
	for _, part := range generation {
		if len(part.failure) == 0 || len(part.Assets) == 0 {
			continue
		}
		fault := part.failure.FirstBlocking()
		head := headOf(part.Manifest)
		key := ddc.NewKey("failure", fault.Message)
		if s.heads[head] == key {
			continue
		}
		if candidate, err := s.session.Begin(head, key); err == nil {
			_ = s.session.Fail(candidate, string(fault.Code), fault.Message)
		}
		s.heads[head] = key
	}
}

// collect deletes what the committed generation does not need, if it is time to.
func (s *scope) collect(generation []published) {
	if s.written.Load() < collectAfterBytes {
		return
	}
	s.written.Store(0)
	exists := make(map[string]bool, len(generation))
	for _, part := range generation {
		if len(part.Assets) > 0 {
			exists[headOf(part.Manifest)] = true
		}
	}
	maps.DeleteFunc(s.heads, func(head string, _ ddc.Key) bool { return !exists[head] })
	if s.store.Retire(func(head string) bool { return exists[head] }) == nil {
		_, _ = s.store.Collect(false) // Garbage costs only space.
	}
}
