package store

import (
	"iter"

	"github.com/packcook/packcook/pack"
)

// A slot says where an entry lies.
type slot struct {
	key       Key
	integrity pack.Digest // This is the digest of the preamble.
	// The span holds the preamble, and then the files that are not blobs.
	span
	preambleSize uint32
	blobs        []pack.SHA256
}

// A table is some entries and the places of their blobs. Every blob of an entry has a place, and only one, so moving
// or healing a blob does so for all the entries that have it.
type table struct {
	slots []slot
	blobs map[pack.SHA256]span
}

// where returns the entries that keep accepts, with only the blobs that those have.
func (t *table) where(keep func(*slot) bool) table {
	kept := table{slots: make([]slot, 0, len(t.slots)), blobs: map[pack.SHA256]span{}}
	for i := range t.slots {
		entry := &t.slots[i]
		if !keep(entry) {
			continue
		}
		kept.slots = append(kept.slots, *entry)
		for _, digest := range entry.blobs {
			kept.blobs[digest] = t.blobs[digest]
		}
	}
	return kept
}

// spans yields the span of each entry and of each blob, once.
func (t *table) spans() iter.Seq[span] {
	return func(yield func(span) bool) {
		for i := range t.slots {
			if !yield(t.slots[i].span) {
				return
			}
		}
		for _, blob := range t.blobs {
			if !yield(blob) {
				return
			}
		}
	}
}

// needs reports whether an entry lies in, or has a blob in, a span that matches.
func (t *table) needs(entry *slot, matches func(span) bool) bool {
	for _, digest := range entry.blobs {
		if matches(t.blobs[digest]) {
			return true
		}
	}
	return matches(entry.span)
}

// bytesBySegment returns how much of each segment the table uses. A segment that it does not need is absent.
func (t *table) bytesBySegment() map[id]int64 {
	used := map[id]int64{}
	for at := range t.spans() {
		used[at.segment] += at.size
	}
	return used
}

// relocate follows spans that have been copied elsewhere.
func (t *table) relocate(moved map[span]span) {
	for i := range t.slots {
		if to, ok := moved[t.slots[i].span]; ok {
			t.slots[i].span = to
		}
	}
	for digest, from := range t.blobs {
		if to, ok := moved[from]; ok {
			t.blobs[digest] = to
		}
	}
}

// A location is all that a reader needs to know of one entry. Unlike a table, it may be used without the store's lock.
type location struct {
	slot
	blobSpans map[pack.SHA256]span
}

func (t *table) locationOf(entry *slot) location {
	at := location{slot: *entry}
	if len(entry.blobs) > 0 {
		at.blobSpans = make(map[pack.SHA256]span, len(entry.blobs))
	}
	for _, digest := range entry.blobs {
		at.blobSpans[digest] = t.blobs[digest]
	}
	return at
}
