package store

import (
	"slices"
	"time"
)

// noteAge is how long a note outlasts its last write.
const noteAge = 30 * 24 * time.Hour

// Bounds say what a collection of a build cache keeps. A bound of zero is none.
type Bounds struct {
	Bytes int64
	// Age counts from the last use.
	Age    time.Duration
	DryRun bool
}

// Collect deletes abandoned staging, and then the least recently used segments and notes until the rest is within
// bounds. It spares whatever has been used since the oldest running use began, that of this Store included.
func (s *Store) Collect(bounds Bounds) (Garbage, error) {
	garbage := sweep{store: s, dryRun: bounds.DryRun}
	garbage.deleteAbandoned()
	err := s.lockedUnless(bounds.DryRun, func() error {
		objects := s.files(objectsFolder)
		residents := slices.Concat(s.residentSegments(objects), s.residentNotes())
		staying, leaving := s.choose(residents, bounds)

		stays := map[id]bool{}
		for _, r := range staying {
			stays[r.file.segment] = true
		}
		for _, r := range leaving {
			if r.isNote {
				garbage.deleteFiles(r.file)
			}
		}
		gone := func(at span) bool { return !stays[at.segment] }
		kept := s.index.where(func(entry *slot) bool { return !s.index.needs(entry, gone) })
		return garbage.keepOnly(kept, objects)
	})
	return garbage.Garbage, err
}

// A resident is a segment or a note that competes for space.
type resident struct {
	file   listedFile
	isNote bool
	// bytes includes a segment's share of the index.
	bytes    int64
	lastUsed time.Time
}

// residentSegments returns the objects that the index needs. A use of an entry marks only the entry's own segment, so
// the segment of a blob counts as used just after the latest entry that has the blob. A blob therefore never leaves
// before an entry that needs it.
func (s *Store) residentSegments(objects []listedFile) []resident {
	bySegment := make(map[id]*resident, len(objects))
	for _, file := range objects {
		bySegment[file.segment] = &resident{file: file, bytes: file.Size(), lastUsed: file.ModTime()}
	}
	needed := map[*resident]bool{}
	for i := range s.index.slots {
		entry := &s.index.slots[i]
		home := bySegment[entry.segment]
		if home == nil {
			continue
		}
		needed[home] = true
		home.bytes += int64(1+len(entry.blobs)) * recordSize
		for _, digest := range entry.blobs {
			holder := bySegment[s.index.blobs[digest].segment]
			if holder == nil || holder == home {
				continue
			}
			needed[holder] = true
			if used := home.file.ModTime().Add(time.Nanosecond); used.After(holder.lastUsed) {
				holder.lastUsed = used
			}
		}
	}
	residents := make([]resident, 0, len(needed))
	for r := range needed {
		residents = append(residents, *r)
	}
	return residents
}

func (s *Store) residentNotes() (residents []resident) {
	for _, file := range s.files(notesFolder) {
		residents = append(residents, resident{file: file, isNote: true, bytes: file.Size(), lastUsed: file.ModTime()})
	}
	return residents
}

// choose lets the most recently used residents stay, as far as the bounds allow, and all that a running use may need.
func (s *Store) choose(residents []resident, bounds Bounds) (staying, leaving []resident) {
	now := s.now()
	busySince := now.Add(time.Hour) // With no running use, this spares only what is dated far in the future.
	for _, began := range s.liveUsers(false) {
		if began.Before(busySince) {
			busySince = began
		}
	}
	slices.SortFunc(residents, func(a, b resident) int { return b.lastUsed.Compare(a.lastUsed) })
	var total int64
	for _, r := range residents {
		total += r.bytes
		age := now.Sub(r.lastUsed)
		tooLarge := bounds.Bytes > 0 && total > bounds.Bytes
		tooOld := bounds.Age > 0 && age > bounds.Age || r.isNote && age > noteAge
		if (tooLarge || tooOld) && r.lastUsed.Before(busySince) {
			leaving = append(leaving, r)
		} else {
			staying = append(staying, r)
		}
	}
	return staying, leaving
}

// Trim is Collect for the end of a build or a pass, and ends the Store's use as Close does. It does little while the
// store is within limit bytes. Past the limit it frees a tenth more, so that the next build need not trim again.
// inUse names entries that the caller relies on without having opened them; they go last.
func (s *Store) Trim(limit int64, inUse ...Key) error {
	if err := s.Close(); err != nil {
		return err
	}
	defer s.forget() // What follows belongs to no use.
	due, err := s.dueForCollection(limit)
	if err != nil {
		return err
	}
	if !due {
		garbage := sweep{store: s}
		garbage.deleteAbandoned()
		return nil
	}
	for _, key := range inUse {
		if at, err := s.locate(key); err == nil {
			s.touch(at.segment)
		}
	}
	_, err = s.Collect(Bounds{Bytes: limit - limit/10})
	return err
}

// toleratedRecords is how many more superseded records than entries an index may have before it is rewritten.
const toleratedRecords = 4096

// dueForCollection goes by the index, since listing the objects would cost every build too much.
func (s *Store) dueForCollection(limit int64) (due bool, err error) {
	notes := s.files(notesFolder)
	expired := slices.ContainsFunc(notes, func(note listedFile) bool { return s.now().Sub(note.ModTime()) > noteAge })
	err = s.look(func() error {
		tooLarge := s.index.storedBytes()+sizeOf(notes) > limit
		cluttered := s.index.damaged || s.index.superseded > len(s.index.slots)+toleratedRecords
		due = tooLarge || cluttered || expired
		return nil
	})
	return due, err
}
