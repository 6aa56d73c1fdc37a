package store

import (
	"errors"
	"slices"

	"github.com/packcook/packcook/ddc/internal/logfile"
	"github.com/packcook/packcook/pack"
)

// An index mirrors the index file. The last record for a key holds, and so does the last link to a blob. So an append
// is enough to add or replace an entry, and only a removal rewrites the file.
type index struct {
	file logfile.Log
	table
	positions    map[Key]int // This finds a key in slots.
	segmentSizes map[id]int64

	// links are those that have been read since the last entry's record.
	links      []record
	superseded int
	damaged    bool
}

// refresh reads what others have added.
func (x *index) refresh() error {
	fresh, restarted, err := x.file.Read()
	count := len(fresh) / recordSize // A torn last record is left for the next append to overwrite.
	if restarted {
		*x = index{
			file:         x.file,
			table:        table{slots: make([]slot, 0, count), blobs: map[pack.SHA256]span{}},
			positions:    make(map[Key]int, count),
			segmentSizes: map[id]int64{},
		}
	}
	x.file.Advance(count * recordSize)
	x.absorb(fresh[:count*recordSize])
	return err
}

func (x *index) absorb(encoded []byte) {
	if count := len(encoded) / recordSize; len(x.slots)+count > cap(x.slots) {
		x.slots = slices.Grow(x.slots, max(count, len(x.slots))) // Doubling copies less than append would.
	}
	// Records of one segment come together, so only the farthest of each run is noted.
	var farthest span
	var r record
	for ; len(encoded) > 0; encoded = encoded[recordSize:] {
		fields, ok := cutChecksum(encoded[:recordSize])
		if !ok {
			x.damaged = true
			continue
		}
		r.parse(fields)
		if r.segment != farthest.segment {
			x.noteReach(farthest)
			farthest = r.span
		} else if r.end() > farthest.end() {
			farthest = r.span
		}
		switch {
		case r.isLink():
			x.blobs[r.digest] = r.span
			x.links = append(x.links, r)
		case r.isEntry():
			x.absorbEntry(&r)
		}
	}
	x.noteReach(farthest)
}

// noteReach records that a segment is long enough to hold a span.
func (x *index) noteReach(at span) {
	if at.end() > x.segmentSizes[at.segment] {
		x.segmentSizes[at.segment] = at.end()
	}
}

func (x *index) absorbEntry(r *record) {
	entry := slot{key: r.key, integrity: r.digest, span: r.span, preambleSize: r.preambleSize}
	for _, link := range x.links {
		if link.key == r.key { // A crash may have left the links of another entry.
			entry.blobs = append(entry.blobs, link.digest)
		}
	}
	x.links = x.links[:0]
	if position, known := x.positions[r.key]; known {
		x.slots[position] = entry
		x.superseded++
		return
	}
	x.positions[r.key] = len(x.slots)
	x.slots = append(x.slots, entry)
}

func (x *index) locate(key Key) (location, bool) {
	position, found := x.positions[key]
	if !found {
		return location{}, false
	}
	return x.locationOf(&x.slots[position]), true
}

// storedBytes returns the size of the index file and of all the segments that it has named.
func (x *index) storedBytes() int64 {
	total := x.file.End()
	for _, size := range x.segmentSizes {
		total += size
	}
	return total
}

// add appends the entries of a new segment. The caller holds the store's lock.
func (x *index) add(added table, segment *segmentWriter) error {
	encoded := added.encode(map[id]int64{segment.id: segment.size})
	if err := x.file.Append(encoded); err != nil {
		return err
	}
	x.absorb(encoded)
	return nil
}

// replace makes a table the whole index. The caller holds the store's lock.
func (x *index) replace(kept table) error {
	err := x.file.Replace(kept.encode(x.segmentSizes))
	return errors.Join(err, x.refresh())
}

// holdsMoreThan reports whether the file has any record that a part of its table does not need.
func (x *index) holdsMoreThan(kept table) bool {
	return x.damaged || x.superseded > 0 || len(x.slots) > len(kept.slots) || len(x.blobs) > len(kept.blobs)
}
