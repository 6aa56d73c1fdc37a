package store

import (
	"github.com/packcook/packcook/internal/sys/stamp"
	"github.com/packcook/packcook/pack"
)

// An Outcome is what Publish did with one entry.
type Outcome string

// The outcomes of Publish.
const (
	Published Outcome = "published"
	// Existing means that the key already holds this very entry.
	Existing Outcome = "existing"
	// Conflict means that the key holds a different entry, which stays.
	Conflict Outcome = "conflict"
)

// Publish makes the entries visible, and returns an outcome for each. An intact entry is replaced only by one that
// asks for it. Publish checks only the length of the staged bytes, since every reader verifies them.
func (st *Staged) Publish() (outcomes []Outcome, err error) {
	defer st.Discard()
	if err := st.segment.finish(); err != nil {
		return nil, err
	}
	err = st.store.locked(func() error {
		var accepted table
		outcomes, accepted = st.judge()
		if len(accepted.slots) == 0 {
			return nil
		}
		return st.install(accepted)
	})
	if err != nil {
		return nil, err
	}
	return outcomes, nil
}

// judge compares each entry with what its key holds by now. The caller holds the lock.
func (st *Staged) judge() (outcomes []Outcome, accepted table) {
	outcomes = make([]Outcome, 0, len(st.slots))
	winners := make(map[Key]pack.Digest, len(st.slots)) // A key may be staged more than once.
	accepted = st.where(func(entry *slot) bool {
		holder, held := winners[entry.key]
		if !held {
			holder, held = st.store.intactIntegrity(entry.key)
		}
		outcome := Published
		switch {
		case held && holder == entry.integrity:
			outcome = Existing
		case held && !st.replaces[len(outcomes)]:
			outcome = Conflict
		default:
			winners[entry.key] = entry.integrity
		}
		outcomes = append(outcomes, outcome)
		return outcome == Published
	})
	return outcomes, accepted
}

// intactIntegrity returns the integrity of a key's entry, if that is whole. The caller holds the lock.
func (s *Store) intactIntegrity(key Key) (pack.Digest, bool) {
	at, found := s.index.locate(key)
	return at.integrity, found && s.validate(at) == nil
}

// install moves the staged bytes into objects, and appends the accepted entries to the index.
func (st *Staged) install(accepted table) error {
	segment := st.segment
	if own, changed := st.reconcileBlobs(accepted); changed {
		repacked, err := st.store.newSegment()
		if err != nil {
			return err
		}
		defer repacked.discard()
		if err := st.openOwnSegment(); err != nil {
			return err
		}
		moved, err := repacked.gather(own, st.sources)
		if err != nil {
			return err
		}
		accepted.relocate(moved)
		segment = repacked
	}
	if err := segment.install(); err != nil {
		return err
	}
	st.store.trustWritten(accepted, segment.id)
	return st.store.index.add(accepted, segment)
}

// reconcileBlobs catches up with what others have done since the blobs were staged, and returns the spans that the
// new segment must hold. changed says that the staged segment will not do: another writer has stored one of its blobs
// meanwhile, or a collector has deleted a blob that it relied on. The caller holds the lock.
func (st *Staged) reconcileBlobs(accepted table) (own []span, changed bool) {
	for digest, staged := range accepted.blobs {
		written := staged.segment == st.segment.id
		indexed, found := st.store.index.blobs[digest]
		file := pack.FileInfo{Size: staged.size, Digest: digest}
		if found && (indexed == staged || st.sources.verifyFile(file, indexed) == nil) {
			accepted.blobs[digest] = indexed
			changed = changed || written
			continue
		}
		own = append(own, staged)
		changed = changed || !written
	}
	for i := range accepted.slots {
		own = append(own, accepted.slots[i].span)
	}
	return own, changed
}

// trustWritten spares the next entry that has one of a new segment's blobs from reading it back. A durable store does
// read it back, since Sync must not vouch for bytes that no one has verified.
func (s *Store) trustWritten(written table, segment id) {
	if s.index.file.Durable || len(written.blobs) == 0 {
		return
	}
	now, err := stamp.Of(s.segmentName(segment))
	if err != nil {
		return
	}
	for digest, at := range written.blobs {
		if at.segment == segment {
			s.verified.Store(storedBlob{digest: digest, span: at}, now)
		}
	}
}
