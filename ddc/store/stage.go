package store

import (
	"github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/pack"
)

// Staged entries are on disk, in one segment, but visible to no one. A Staged is for one goroutine at a time.
type Staged struct {
	store   *Store
	segment *segmentWriter
	// The table has the place of each blob: in the new segment, or where the store has it already.
	table
	replaces []bool // There is one for each slot.
	// sources keeps open the segments of the blobs that were not written again. If a collector deletes such a blob
	// before the entries are published, it can still be copied from there.
	sources segmentSet
}

// Stage starts a segment. Add entries to it, and then call Publish or Discard.
func (s *Store) Stage() (*Staged, error) {
	segment, err := s.newSegment()
	if err != nil {
		return nil, err
	}
	staged := &Staged{store: s, segment: segment, sources: s.newSegmentSet()}
	staged.blobs = map[pack.SHA256]span{}
	return staged, nil
}

// Size returns how many bytes have been written.
func (st *Staged) Size() int64 { return st.segment.size }

// Add writes an entry, whose memory is then free. If its Copy fails for a reason of its own, the earlier entries
// stand. After a failure to write, none can be published.
func (st *Staged) Add(entry Entry) error {
	var blobs []pack.SHA256
	for i, file := range entry.Files {
		if !isBlob(file.FileInfo) {
			continue
		}
		if err := st.addBlob(&entry, i); err != nil {
			return err
		}
		blobs = append(blobs, file.Digest)
	}

	start := st.segment.size
	preamble := entry.encodePreamble()
	if _, err := st.segment.Write(preamble); err != nil {
		return err
	}
	for i, file := range entry.Files {
		if isBlob(file.FileInfo) {
			continue
		}
		if err := entry.writeFile(i, st.segment); err != nil {
			return err
		}
	}
	st.slots = append(st.slots, slot{
		key:          entry.Key,
		integrity:    pack.DigestOf(preamble),
		span:         st.segment.since(start),
		preambleSize: uint32(len(preamble)),
		blobs:        blobs,
	})
	st.replaces = append(st.replaces, entry.Replaces)
	return nil
}

// StartSync has the disk start on what has been added, so that a later Sync waits for less.
func (st *Staged) StartSync() { st.segment.file.StartSync() }

// addBlob writes a blob unless there is a whole copy already. A damaged copy is superseded, which heals every entry
// that has it.
func (st *Staged) addBlob(entry *Entry, i int) error {
	file := entry.Files[i].FileInfo
	if _, staged := st.blobs[file.Digest]; staged {
		return nil
	}
	if at, found := st.store.findBlob(file.Digest); found && st.sources.verifyFile(file, at) == nil {
		st.blobs[file.Digest] = at
		return nil
	}
	start := st.segment.size
	if err := entry.writeFile(i, st.segment); err != nil {
		return err
	}
	st.blobs[file.Digest] = st.segment.since(start)
	return nil
}

// Validate ends the writing, reads the staged bytes back and verifies them.
func (st *Staged) Validate() error {
	if err := st.segment.finish(); err != nil {
		return err
	}
	if err := st.openOwnSegment(); err != nil {
		return err
	}
	defer st.closeOwnSegment()
	for i := range st.slots {
		stored, err := st.sources.entry(st.locationOf(&st.slots[i]))
		if err != nil {
			return err
		}
		if err := stored.Validate(); err != nil {
			return err
		}
	}
	return nil
}

// openOwnSegment lets sources read the staged segment, which is not in objects yet.
func (st *Staged) openOwnSegment() error {
	file, err := disk.OpenToRead(st.segment.name)
	if err == nil {
		st.sources.files[st.segment.id] = file
	}
	return err
}

// closeOwnSegment must precede a rename of the segment, which Windows refuses for an open file.
func (st *Staged) closeOwnSegment() {
	_ = st.sources.files[st.segment.id].Close()
	delete(st.sources.files, st.segment.id)
}

// Discard deletes the staged bytes. It does nothing after Publish.
func (st *Staged) Discard() {
	if st.segment == nil {
		return
	}
	_ = st.sources.close()
	st.segment.discard()
	st.segment = nil
}
